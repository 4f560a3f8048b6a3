"""Which statements can be dropped, and how far they can be moved."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .._analysis import Analysis, Owner, Site, rewrite
from .._check.statements import always_returns
from .._model import code as c, sections as s
from .._model.spec import CheckedSpec
from .._model.types import Type
from .nodes import nothing

_JUMPS = (c.Return, c.Break, c.Continue, c.Choose, c.HandOver)
_FURTHEST = 8


def place_in_block(root: Any, site: Site) -> tuple[c.Block, int]:
    """The block that a statement stands in, and its position there."""
    blocks = site.outer.field_values() if site.outer else (root,)
    return next(
        (block, index)
        for block in blocks
        if isinstance(block, tuple)
        for index, statement in enumerate(block)
        if statement is site.node
    )


def signature_of(spec: CheckedSpec, owner: Owner) -> s.Function | s.FunctionColumn | None:
    if owner.section == "columns":
        table, _, column = owner.name.partition(".")
        return spec.tables[table].functions[column]
    return spec.functions[owner.name] if owner.section == "functions" else None


def returned_type(spec: CheckedSpec, owner: Owner) -> Type | None:
    signature = signature_of(spec, owner)
    return signature.returns if signature else None


def locals_in(code: object) -> set[str | None]:
    """Those that it names or declares."""
    names: set[str | None] = set()
    for node in c.walk(code):
        if isinstance(node, c.For | c.ForClause):
            names |= {node.name, node.index}
        elif isinstance(node, c.LocalRef | c.Let):
            names.add(node.name)
    return names - {None}


def jumps(code: object) -> bool:
    return any(isinstance(node, _JUMPS) for node in c.walk(code))


def acts(analysis: Analysis, code: object) -> bool:
    """Whether it changes something or emits. Such a call may not be part of a larger formula."""
    if analysis.changed_by(code):
        return True
    effects = (analysis.effects(it) for it in analysis.used_in(code) if it.role == "routine")
    return any(it.changes or it.emits for it in effects)


class Move(NamedTuple):
    """Neighbouring statements. If `is_later` the first goes last, and else the last goes first."""

    lines: c.Block
    is_later: bool

    @property
    def moved(self) -> c.Block:
        turn = 1 if self.is_later else -1
        return (*self.lines[turn:], *self.lines[:turn])

    def changes(self) -> tuple[tuple[c.Statement, c.Block], ...]:
        """What takes the place of the first statement, and of the last."""
        first, last = self.lines[0], self.lines[-1]
        if self.is_later:
            return (first, ()), (last, (last, first))
        return (first, (last, first)), (last, ())


class Blocks:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def left_by_dropping(self, owner: Owner, root: Any, site: Site) -> c.Block | None:
        """What takes the statement's place, or None if the code cannot do without it."""
        block, index = place_in_block(root, site)
        statement, spec = block[index], self._analysis.spec
        if isinstance(statement, c.Let) and statement.name in locals_in(block[index + 1 :]):
            return None
        left = () if block[1:] else (nothing(spec, statement.at),)
        if returned_type(spec, owner) and not always_returns(
            rewrite(root, lambda node: left if node is statement else None)
        ):
            return None
        return left

    def swaps(self, root: Any, site: Site) -> Iterator[Move]:
        """With the next statement, if the two can change places and their order could matter."""
        block, index = place_in_block(root, site)
        pair = block[index : index + 2]
        if pair[1:] and _can_cross(*pair) and self.matters(*pair):
            yield Move(pair, is_later=not isinstance(pair[0], c.Let))

    def far_moves(self, root: Any, site: Site) -> Iterator[Move]:
        """This statement past two or more of those after it, or one of those ahead of it.

        Also a swap that changes only the order in which a port asks for its draws.
        """
        block, index = place_in_block(root, site)
        pair = block[index : index + 2]
        both_draw = pair[1:] and all(self._analysis.facts(it).streams for it in pair)
        if both_draw and _can_cross(*pair) and not self.matters(*pair):
            yield Move(pair, is_later=not isinstance(pair[0], c.Let))
        for end in range(index + 3, min(index + _FURTHEST, len(block)) + 1):
            first, *between, last = lines = block[index:end]
            if self.matters(first, last) and not jumps(last):
                if not jumps(first) and all(_can_cross(first, it) for it in lines[1:]):
                    yield Move(lines, is_later=True)
                if all(_can_cross(it, last) for it in (first, *between)):
                    yield Move(lines, is_later=False)

    def matters(self, one: c.Statement, other: c.Statement) -> bool:
        return self._affects(one, other) or self._affects(other, one)

    def _affects(self, one: c.Statement, other: c.Statement) -> bool:
        mine, theirs = self._analysis.facts(one), self._analysis.facts(other)
        return bool(
            self._analysis.changed_by(one) & (theirs.state | locals_in(other))
            or mine.streams & theirs.streams
            or (mine.events and theirs.events)
            or (mine.asks and (theirs.asks or "questions" in theirs.run))
            or jumps(one)
        )


def _can_cross(first: c.Statement, second: c.Statement) -> bool:
    pairs = ((first, second), (second, first))
    return not any(isinstance(one, c.Let) and one.name in locals_in(other) for one, other in pairs)
