"""Which statements can be dropped, or swapped with the next."""

from typing import Any

from .._analysis import Analysis, Owner, Site, rewrite
from .._check.statements import always_returns
from .._model import code as c, sections as s
from .._model.spec import CheckedSpec
from .._model.types import Type
from .nodes import nothing

_JUMPS = (c.Return, c.Break, c.Continue, c.Choose, c.HandOver)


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


def _locals_in(code: object) -> set[str | None]:
    """Those that it names or declares."""
    names: set[str | None] = set()
    for node in c.walk(code):
        if isinstance(node, c.For | c.ForClause):
            names |= {node.name, node.index}
        elif isinstance(node, c.LocalRef | c.Let):
            names.add(node.name)
    return names - {None}


class Blocks:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def left_by_dropping(self, owner: Owner, root: Any, site: Site) -> c.Block | None:
        """What takes the statement's place, or None if the code cannot do without it."""
        block, index = place_in_block(root, site)
        statement, spec = block[index], self._analysis.spec
        if isinstance(statement, c.Let) and statement.name in _locals_in(block[index + 1 :]):
            return None
        left = () if block[1:] else (nothing(spec, statement.at),)
        if returned_type(spec, owner) and not always_returns(
            rewrite(root, lambda node: left if node is statement else None)
        ):
            return None
        return left

    def swappable_with(self, root: Any, site: Site) -> c.Statement | None:
        """The next statement, if the two can change places and their order could matter."""
        block, index = place_in_block(root, site)
        if not block[index + 1 :]:
            return None
        first, second = block[index : index + 2]
        for one, other in ((first, second), (second, first)):
            if isinstance(one, c.Let) and one.name in _locals_in(other):
                return None
        return second if self._affects(first, second) or self._affects(second, first) else None

    def _affects(self, one: c.Statement, other: c.Statement) -> bool:
        mine, theirs = self._analysis.facts(one), self._analysis.facts(other)
        return bool(
            self._analysis.changed_by(one) & (theirs.state | _locals_in(other))
            or mine.streams & theirs.streams
            or (mine.events and theirs.events)
            or (mine.asks and (theirs.asks or "questions" in theirs.run))
            or any(isinstance(node, _JUMPS) for node in c.walk(one))
        )
