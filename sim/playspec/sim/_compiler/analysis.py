"""Facts about a spec's code that are needed before any of it is written."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from graphlib import TopologicalSorter
from typing import TypeAlias

from playspec.sim._runtime.canonical import MAX_LENGTH
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model import types as t
from playspec.spec._model.spec import CheckedSpec

Routine: TypeAlias = tuple[str, str]
"""A function column as (table, column); a function or a derived value as ("", name)."""

_MAX_COUNTER_STEP = 1000


def routine_called(node: object) -> Routine | None:
    if isinstance(node, c.FunctionCall | c.DerivedRef):
        return "", node.name
    if isinstance(node, c.ColumnCall):
        return node.table, node.column
    return None


def _place_written(node: object) -> c.Expr | None:
    if isinstance(node, c.Assign | c.ListMethod):
        return node.target
    if isinstance(node, c.Draw) and node.method == "bag":
        return node.args[0]
    return None


def root_name(place: c.Expr) -> str:
    root = c.place_root(place)
    assert isinstance(root, c.LocalRef | c.StateRef)
    return root.name


class Analysis:
    """Which routine calls which, and what each may write."""

    def __init__(self, spec: CheckedSpec) -> None:
        self._spec = spec
        self._bodies = dict(_bodies(spec))
        self._calls = {key: _calls(body) for key, body in self._bodies.items()}
        self.order: list[Routine] = list(TopologicalSorter(self._calls).static_order())
        """Every routine, after those that it calls."""
        self.routine_writes: dict[Routine, frozenset[str]] = {}
        self._statement_writes: dict[int, frozenset[str]] = {}
        state = frozenset(spec.variables)
        for key in self.order:
            self.routine_writes[key] = self._writes(self._bodies[key]) & state

    def _writes(self, root: object) -> frozenset[str]:
        names: set[str] = set()
        for node in c.walk(root):
            if place := _place_written(node):
                names.add(root_name(place))
            elif routine := routine_called(node):
                names |= self.routine_writes[routine]
            elif isinstance(node, c.Intrinsic):
                roots = [c.place_root(node.args[position]) for position in node.changes]
                names |= {it.name for it in roots if isinstance(it, c.LocalRef | c.StateRef)}
        return frozenset(names)

    def writes(self, statement: c.Statement) -> frozenset[str]:
        """The locals and state that a statement may change, however deeply."""
        names = self._statement_writes.get(id(statement))
        if names is None:
            inner = _inner_statements(statement)
            names = (
                frozenset().union(*map(self.writes, inner)) if inner else self._writes(statement)
            )
            self._statement_writes[id(statement)] = names
        return names

    def is_constant(self, expr: c.Expr) -> bool:
        """Whether an expression has the same value wherever and whenever it runs."""
        bound: set[str | None] = set()
        read: set[str] = set()
        for node in c.walk(expr):
            if isinstance(
                node, c.StateRef | c.RunRef | c.Draw | c.Intrinsic | c.Legal | c.PerceivedRef
            ):
                return False
            if isinstance(node, c.ForClause):
                bound |= {node.name, node.index}
            elif isinstance(node, c.LocalRef):
                read.add(node.name)
            elif (routine := routine_called(node)) and not self._effects(routine).constant:
                return False
        return read <= bound

    def weighed_ids(self, draw: c.Draw) -> c.Expr | None:
        """The id of the row behind each weight of `weighted([row.weight for row in rows])`.

        None unless a scenario forces a row's id on that stream, and it is safe to loop again.
        """
        weights = draw.args[0]
        if draw.stream not in self._streams_forced_by_id or type(weights) is not c.Comprehension:
            return None
        loop, *others = [it for it in weights.clauses if isinstance(it, c.ForClause)]
        row = loop.source.type.item if isinstance(loop.source.type, t.ListType) else None
        if others or not isinstance(row, t.RowType) or self._draws(weights):
            return None
        id_ = c.IdOf(t.TEXT, c.LocalRef(row, loop.name), row.table)
        return c.Comprehension(t.ListType(t.TEXT), id_, weights.clauses)

    @cached_property
    def _streams_forced_by_id(self) -> set[str]:
        return {
            stream
            for scenario in self._spec.scenarios
            for stream, results in scenario.draws.items()
            if str in map(type, results)
        }

    def _draws(self, expr: c.Expr) -> bool:
        return any(
            isinstance(node, c.Draw) or ((it := routine_called(node)) and self._effects(it).draws)
            for node in c.walk(expr)
        )

    def _effects(self, routine: Routine) -> s.Effects:
        spec, (table, name) = self._spec, routine
        if table:
            return spec.tables[table].functions[name].effects
        return spec.derived[name].effects if name in spec.derived else spec.functions[name].effects

    def state_named(self, block: c.Block) -> set[str]:
        """The state that a block may read or write, however deeply."""
        names: set[str] = set()
        seen: set[Routine] = set()
        pending: list[object] = [block]
        while pending:
            for node in c.walk(pending.pop()):
                if isinstance(node, c.StateRef):
                    names.add(node.name)
                elif (routine := routine_called(node)) and routine not in seen:
                    seen.add(routine)
                    pending.append(self._bodies[routine])
        return names


def _inner_statements(statement: c.Statement) -> list[c.Statement]:
    """What a compound statement holds. Its header cannot change anything."""
    if isinstance(statement, c.If):
        return [*(it for branch in statement.branches for it in branch.body), *statement.otherwise]
    return list(statement.body) if isinstance(statement, c.For | c.While) else []


def _bodies(spec: CheckedSpec) -> Iterator[tuple[Routine, object]]:
    for name, derived in spec.derived.items():
        yield ("", name), derived.value
    for name, function in spec.functions.items():
        yield ("", name), function.body
    for table in spec.tables.values():
        for name, column in table.functions.items():
            yield (table.name, name), tuple({id(body): body for body in column.bodies}.values())


def _calls(body: object) -> list[Routine]:
    return sorted({routine for node in c.walk(body) if (routine := routine_called(node))})


def counters(block: c.Block) -> Mapping[str, set[str]]:
    """The locals that only ever move by small steps, each with the operators that move it.

    A host gives up long before such a local could overflow.
    """
    moves: dict[str, set[str]] = {}
    pending = list(block)
    while pending:
        statement = pending.pop()
        pending += _inner_statements(statement)
        if isinstance(statement, c.Assign) and isinstance(statement.target, c.LocalRef):
            operator = statement.operator if _is_small(statement.value) else "="
            moves.setdefault(statement.target.name, set()).add(operator)
    return {name: operators for name, operators in moves.items() if operators <= {"+=", "-="}}


def _is_small(expr: c.Expr) -> bool:
    if isinstance(expr, c.BuiltinCall):
        return expr.name == "int" and expr.args[0].type == t.BOOL
    return (
        isinstance(expr, c.Literal)
        and type(expr.value) is int
        and 0 <= expr.value <= _MAX_COUNTER_STEP
    )


def surely_indexes(node: object) -> Iterator[str]:
    """The locals that have been used as indexes, so are not negative, once this has run."""
    pending = [node]
    while pending:
        match node := pending.pop():
            case tuple():
                pending += node
            case c.While() | c.Conditional() | c.Comprehension():
                pass
            case c.If():
                pending.append(node.branches[0].condition)
            case c.Logic():
                pending.append(node.operands[0])
            case c.For():
                pending.append(node.source)
            case c.Comparison():
                pending += [node.first, node.rest[0]]
            case c.Expr() | c.Statement():
                if isinstance(node, c.ItemOf) and isinstance(node.index, c.LocalRef):
                    yield node.index.name
                pending += node.field_values()


def steady_policies(spec: CheckedSpec) -> list[str]:
    """Policies that are sure not to draw."""
    own = [
        name
        for name, policy in spec.policies.items()
        if not any(isinstance(node, c.Draw | c.HandOver) for node in c.walk(policy.body))
    ]
    return own if "first" in spec.policies else [*own, "first"]


def record_order(spec: CheckedSpec) -> list[str]:
    """Every record, after those that it holds."""
    held = {
        name: [it.record for field in record.fields.values() if (it := record_in(field.type))]
        for name, record in spec.records.items()
    }
    return list(TopologicalSorter(held).static_order())


def record_in(type_: t.Type) -> t.RecordType | None:
    while isinstance(type_, t.ListType | t.MapType):
        type_ = type_.item if isinstance(type_, t.ListType) else type_.value
    return type_ if isinstance(type_, t.RecordType) else None


def is_plain(expr: c.Expr, depth: int = 0) -> bool:
    """Whether a constant is made of literals alone, in lists at most `depth` deep."""
    if isinstance(expr, c.ListLiteral):
        fits = depth > 0 and len(expr.items) <= MAX_LENGTH
        return fits and all(is_plain(item, depth - 1) for item in expr.items)
    if isinstance(expr, c.Negate):
        return isinstance(expr.operand, c.Literal)
    return isinstance(expr, c.Literal | c.RowLiteral)
