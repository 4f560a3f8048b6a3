"""An overlay's merge patch over its base, keeping where each value was written."""

from typing import Any

from ._errors import Problem
from ._hints import suggest
from ._outline import OUTLINES
from ._sources import Node, pointer

_Path = tuple[str | int, ...]

_MARKS = ("$before", "$remove")


def merge(base: Node, patch: Node, problems: list[Problem]) -> Node:
    return _Merger(problems).merge(base, patch, ())


def _identity_key(path: _Path) -> str | None:
    """The key by which the items of the array at `path` merge, if they do."""
    match path:
        case (str(section),) if section in OUTLINES:
            return OUTLINES[section].identity
        case ("tables", _, "rows") | ("tables" | "records", _) | ("retired",):
            return "id"
    return None


def _identity(item: Node, key: str, path: _Path) -> Any:
    value = item.value
    if isinstance(value, dict):
        value = value[key].value if key in value else None
    elif not isinstance(value, str) or path[0] not in ("tables", "records", "retired"):
        return None
    elif path[0] == "records":
        value = value.partition(":")[0].strip()
    return value if isinstance(value, str | int) else None


def _long_form(node: Node, key: str) -> Node:
    return node if isinstance(node.value, dict) else node.holding({key: node})


class _Merger:
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems

    def error(self, node: Node, path: _Path, message: str, hint: str | None = None) -> None:
        self.problems.append(node.locate().problem(pointer("", *path), message, hint))

    def merge(self, base: Node | None, patch: Node, path: _Path) -> Node:
        outline = OUTLINES.get(str(path[0])) if len(path) == 2 else None
        key = outline.short_for if outline else None
        if base and key and (isinstance(base.value, dict) or isinstance(patch.value, dict)):
            base, patch = _long_form(base, key), _long_form(patch, key)
        if isinstance(patch.value, dict):
            return self.merge_members(base, patch, path)
        if isinstance(patch.value, list) and (key := _identity_key(path)):
            items = base.value if base and isinstance(base.value, list) else []
            return patch.holding(self.merge_items(items, patch.value, key, path))
        return patch

    def merge_members(self, base: Node | None, patch: Node, path: _Path) -> Node:
        members = dict(base.value) if base and isinstance(base.value, dict) else {}
        for key, change in patch.value.items():
            if change.value is None:
                members.pop(key, None)
            else:
                members[key] = self.merge(members.get(key), change, (*path, key))
        return patch.holding(members)

    def merge_items(self, base: list[Node], patch: list[Node], key: str, path: _Path) -> list[Node]:
        # An item without an identity of its own gets a fresh one, and the checker refuses it.
        items: dict[Any, Node] = {}
        for item in base:
            name = _identity(item, key, path)
            items[object() if name is None or name in items else name] = item
        seen = set()
        for position, change in enumerate(patch):
            name = _identity(change, key, path)
            if name is None:
                items[object()] = change
            elif name in seen and path != ("retired",):
                self.error(change, (*path, position), f"duplicate: this overlay has '{name}' twice")
            else:
                seen.add(name)
                self.apply(items, name, change, (*path, position))
        return list(items.values())

    def apply(self, items: dict[Any, Node], name: Any, change: Node, path: _Path) -> None:
        if not isinstance(change.value, dict):
            if name not in items or path[0] == "records":
                items[name] = change
            return
        remove, before = change.value.get("$remove"), change.value.get("$before")
        if remove and remove.value is not True:
            self.error(remove, (*path, "$remove"), "'$remove' must be true", "or leave it out")
        elif remove:
            if items.pop(name, None) is None:
                self.absent(items, name, change, path, "$remove")
        else:
            rest = {key: item for key, item in change.value.items() if key not in _MARKS}
            items[name] = self.merge(items.get(name), change.holding(rest), path)
            if before:
                self.move(items, name, before, (*path, "$before"))

    def move(self, items: dict[Any, Node], name: Any, before: Node, path: _Path) -> None:
        if not isinstance(before.value, str) or before.value not in items or before.value == name:
            others = {key: item for key, item in items.items() if key != name}
            self.absent(others, before.plain(), before, path, "$before")
            return
        moved = items.pop(name)
        tail = [items.popitem()]
        while tail[-1][0] != before.value:
            tail.append(items.popitem())
        items[name] = moved
        items.update(reversed(tail))

    def absent(self, items: dict[Any, Node], name: Any, node: Node, path: _Path, mark: str) -> None:
        hint = suggest(str(name), (other for other in items if isinstance(other, str)))
        self.error(node, path, f"'{mark}' names '{name}', but there is no such item", hint)
