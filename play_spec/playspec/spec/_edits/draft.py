"""A spec that is being changed. Whatever changes in its tree is printed into its JSON."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from .._analysis import SECTIONS, Owner, rewrite, rewrite_code, rewrite_parts
from .._limits import deep_recursion
from .._model import code as c, sections as s, types as t
from .._model.frozen import Frozen
from .._model.origins import origin_of
from .._model.spec import CheckedSpec
from .._sources import Node, pointer, pointer_parts
from .._spelling import Line, lines_of, spell, spell_call, spell_template
from .nodes import value_of


class Draft:
    def __init__(self, spec: CheckedSpec) -> None:
        self.spec = spec
        self._sources = spec.sources

    def done(self) -> CheckedSpec:
        with deep_recursion():
            flattened = self._sources.tree.plain()
        return self.spec.replace(sources=self._sources, flattened=flattened, edited=True)

    def update(self, **sections: Any) -> None:
        """Changes the tree alone."""
        self.spec = self.spec.replace(**sections)

    def json(self, at: str) -> Node:
        return self._sources.node_at(at)

    def put(self, at: str, value: Any) -> None:
        """Changes the JSON alone. None takes the value out; a Node keeps its place in a file."""
        self._sources = self._sources.replace(
            tree=_put(self._sources.tree, pointer_parts(at), value)
        )

    def change_code(
        self, change: Callable[[Owner, Any], Any], sections: Collection[str] = SECTIONS
    ) -> None:
        """As `rewrite_code`, and changes the JSON to match."""
        with deep_recursion():
            self.spec = rewrite_code(
                self.spec,
                lambda owner, root: self.printed(owner, root, change(owner, root)),
                sections,
            )

    def printed(self, owner: Owner, old: Any, new: Any) -> Any:
        """Prints what differs. Gives `new` with the texts and pointers that it now has."""
        if new is old:
            return new
        match new:
            case c.Formula():
                return self._formula(owner, new)
            case s.VerbArgument():
                text = spell(new.source.expr)
                self.put(new.source.at, f"{new.name} in {text}")
                return new.replace(source=new.source.replace(text=text))
            case c.Template():
                self.put(new.at, spell_template(new))
                return new
            case c.Action():
                self.put(new.at, text := spell_call(new.verb, new.args))
                return new.replace(text=text)
            case [c.Statement(), *_]:
                return self._block(old[0].at, tuple(new))
            case tuple():
                return tuple([self.printed(owner, *pair) for pair in zip(old, new, strict=True)])
            case Frozen():
                parts = self.printed(owner, old.field_values(), new.field_values())
                return new.replace(**dict(zip(new._fields, parts, strict=True)))
        raise TypeError(f"an edit cannot change {old!r} in {owner.section}")

    def _formula(self, owner: Owner, formula: c.Formula) -> c.Formula:
        at, expr = formula.at, formula.expr
        path = pointer_parts(at)
        if owner.section == "cells" and path[2] == "rows":
            self.put(at, value := cell_json(expr))
            text = spell(expr) if expr.type in (t.INT, t.BOOL) else value
            return formula.replace(text=text if isinstance(text, str) else "")
        if path[0] == "metrics":
            expr = self._with_loop_variable(path[1], expr)
        text = written = spell(expr)
        if path[0] == "resources" and len(path) == 2:
            at += "/start"
        elif owner.role == "constant" and path[0] not in ("resources", "players"):
            written = f"{self.json(at).value.partition('=')[0].rstrip()} = {text}"
        self.put(at, written)
        return formula.replace(at=at, text=text)

    def _with_loop_variable(self, metric: str, expr: c.Expr) -> c.Expr:
        """The checker has put each row in the place of the variable of a metric's `for`."""

        def variable(node: Frozen) -> c.Expr | None:
            if isinstance(node, c.RowLiteral) and (origin := origin_of(node)) and origin.declared:
                loop = self.json(pointer("/metrics", metric, "for")).value
                return c.LocalRef(node.type, loop.split()[0])
            return None

        return rewrite(expr, variable)

    def _block(self, first_at: str, block: c.Block) -> c.Block:
        """Lines keep their numbers where they can, so that faults are placed as they were."""
        parent = first_at.rpartition("/")[0]
        is_list = isinstance(self.json(parent).value, list)
        at = parent if is_list else first_at
        whole = self.json(at)
        lines = lines_of(block)
        olds = (line.node.at for line in lines if line.node)
        wanted = iter(sorted(int(old.rpartition("/")[2]) if is_list else 0 for old in olds))
        texts: list[Node] = []
        numbers: dict[int, int] = {}
        for index, line in enumerate(lines):
            number = next(wanted) if line.node else 0
            if line.node and number < len(texts) and _can_follow_its_colon(lines, index):
                texts[-1] = texts[-1].holding(f"{texts[-1].value} {line.text}")
            else:
                texts += [whole.holding("")] * (number - len(texts))
                written = next(it.node for it in lines[index : index + 2] if it.node)
                texts.append(self.json(written.at).holding("  " * line.depth + line.text))
            numbers[id(line.node)] = len(texts) - 1
        is_list = is_list or len(texts) > 1
        self.put(at, whole.holding(texts) if is_list else texts[0])

        def numbered(node: Any) -> Any:
            if isinstance(node, c.Expr):
                return node
            if isinstance(node, c.If):
                numbers[id(node.branches[0])] = numbers[id(node)]
            now = f"{at}/{numbers[id(node)]}" if is_list else at
            return rewrite_parts(node, numbered).replace(at=now)

        return rewrite(block, numbered)


def _can_follow_its_colon(lines: Sequence[Line], index: int) -> bool:
    depth = lines[index].depth
    is_first = index > 0 and lines[index - 1].depth < depth
    return is_first and all(line.depth < depth for line in lines[index + 1 : index + 2])


def cell_json(expr: c.Expr) -> Any:
    match expr:
        case c.Literal(value=value):
            return value
        case c.RowLiteral():
            return expr.id
        case c.ListLiteral():
            return [cell_json(item) for item in expr.items]
        case c.RecordLiteral(fields=parts) | c.MapLiteral(entries=parts):
            return {name: cell_json(part) for name, part in parts}
    number = value_of(expr)
    return spell(expr) if number is None else number


def repointed(root: Any, moves: Mapping[str, str]) -> Any:
    """The code with its pointers following JSON values that have moved."""
    depth = next(iter(moves), "").count("/")

    def change(node: Any) -> Any:
        if isinstance(node, c.Expr):
            return node
        at = getattr(node, "at", "")
        head = "/".join(at.split("/")[: depth + 1])
        if head not in moves:
            return None
        return rewrite_parts(node, change).replace(at=moves[head] + at[len(head) :])

    return rewrite(root, change)


def _put(node: Node, path: Sequence[str], value: Any) -> Node:
    """A new key is said to be written where its object is."""
    if not path:
        return _as_node(value, node)
    items = node.value.copy()
    key = int(path[0]) if isinstance(items, list) else path[0]
    is_there = isinstance(items, list) or key in items
    if value is not None or path[1:]:
        items[key] = _put(items[key] if is_there else node.holding({}), path[1:], value)
    elif is_there:
        del items[key]
    return node.holding(items)


def _as_node(value: Any, place: Node) -> Node:
    if isinstance(value, Node):
        return value
    if isinstance(value, dict):
        return place.holding({key: _as_node(item, place) for key, item in value.items()})
    if isinstance(value, list):
        return place.holding([_as_node(item, place) for item in value])
    return place.holding(value)
