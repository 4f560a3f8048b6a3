"""Visits and rewrites any node, tuple or dict of the model, whatever kinds of node there are."""

from collections.abc import Callable, Iterator
from operator import is_
from typing import Any, NamedTuple, TypeAlias, TypeVar

from .._limits import deep_recursion
from .._model import code as c
from .._model.frozen import Frozen
from .._model.types import Type

Code = TypeVar("Code")
Change: TypeAlias = Callable[[Any], Any]
"""Gives a node's replacement, or None to keep the node and go on into its parts."""


def children(root: object) -> list[Frozen]:
    """The nodes directly inside a node, tuple or dict, in order."""
    found: list[Frozen] = []
    pending = [root.field_values() if isinstance(root, Frozen) else root]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            pending.extend(reversed(item))
        elif isinstance(item, dict):
            pending.extend(reversed(item.values()))
        elif isinstance(item, Frozen) and not isinstance(item, Type):
            found.append(item)
    return found


class Site(NamedTuple):
    """A node, and the way up from it."""

    node: Frozen
    parent: "Site | None"

    @property
    def outer(self) -> Frozen | None:
        return self.parent.node if self.parent else None

    @property
    def at(self) -> str:
        """The pointer of the line, formula or item that the node stands in."""
        pointers = (getattr(it, "at", "") for it in (self.node, *self.ancestors()))
        return next(filter(None, pointers), "")

    def ancestors(self) -> Iterator[Frozen]:
        """The nodes around this one, innermost first."""
        site = self.parent
        while site:
            yield site.node
            site = site.parent


def sites(root: object) -> Iterator[Site]:
    """What `walk` gives, in the same order, each with its parents."""
    pending = [Site(node, None) for node in reversed(children((root,)))]
    while pending:
        site = pending.pop()
        yield site
        pending += [Site(node, site) for node in reversed(children(site.node))]


def rewrite(root: Code, change: Change) -> Code:
    """Offers each node to `change`, parents first. What does not change stays the same object.

    A replacement is not entered: `change` calls `rewrite_parts` if it wants that. A statement may
    be replaced by a tuple of statements, which take its place in the block.
    """
    with deep_recursion():
        result: Code = _rewritten(root, change)
    return result


def rewrite_parts(node: Code, change: Change) -> Code:
    """As `rewrite`, but the node itself is not offered."""
    with deep_recursion():
        result: Code = (_rebuilt if isinstance(node, Frozen) else _rewritten)(node, change)
    return result


def _rewritten(item: Any, change: Change) -> Any:
    if isinstance(item, tuple):
        parts: list[Any] = []
        for old in item:
            new = _rewritten(old, change)
            parts += new if isinstance(new, tuple) and isinstance(old, c.Statement) else (new,)
        return item if len(parts) == len(item) and all(map(is_, parts, item)) else tuple(parts)
    if isinstance(item, dict):
        entries = {key: _rewritten(old, change) for key, old in item.items()}
        return item if all(map(is_, entries.values(), item.values())) else entries
    if not isinstance(item, Frozen) or isinstance(item, Type):
        return item
    replacement = change(item)
    return _rebuilt(item, change) if replacement is None else replacement


def _rebuilt(node: Any, change: Change) -> Any:
    before = node.field_values()
    after = [_rewritten(part, change) for part in before]
    if all(map(is_, after, before)):
        return node
    return node.replace(**dict(zip(node.__match_args__, after, strict=True)))
