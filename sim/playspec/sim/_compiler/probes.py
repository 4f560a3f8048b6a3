"""The code in scenarios and targets: one function for each piece, found by its pointer."""

from collections.abc import Iterator, Sequence

from playspec.sim._compiler.code import dict_of, string
from playspec.sim._compiler.expressions import expression
from playspec.sim._compiler.routines import write_function
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.unit import Unit
from playspec.spec._model import code as c
from playspec.spec._model import sections as s


def sides_of(at: str) -> str:
    """The key of the probe that gives both sides of a comparison."""
    return f"{at}#sides"


def write_probes(unit: Unit) -> str:
    """Gives the table. A formula's probe gives its value; any other a JSON list, as text."""
    entries: list[tuple[str, str]] = []
    for scenario in unit.spec.scenarios:
        if scenario.given is not None:
            given = write_function(unit, unit.part_name(), scenario.given)
            entries.append((f"{scenario.at}/given", given.result.text))
        for piece in _pieces(scenario):
            entries += _probes(unit, piece)
    for target in unit.spec.targets:
        if target.until:
            entries += _probes(unit, target.until)
    return dict_of(entries)


def _pieces(scenario: s.Scenario) -> Iterator[c.Formula | c.Action | s.EventPattern]:
    for step in scenario.play:
        if isinstance(step, s.Expect):
            yield from step.checks
        elif isinstance(step, s.Chooses | c.Action):
            yield step.action if isinstance(step, s.Chooses) else step
    yield from scenario.expect
    yield from (*scenario.events, *scenario.no_events)
    yield from scenario.refused


def _probes(unit: Unit, piece: c.Formula | c.Action | s.EventPattern) -> Iterator[tuple[str, str]]:
    if not isinstance(piece, c.Formula):
        yield piece.at, _values(unit, piece.at, piece.args or ())
        return
    scope = Scope(unit, piece.at, observed=False)
    scope.line(f"return {expression(scope, piece.expr).text}")
    yield piece.at, scope.finish(unit.part_name(), "bool").result.text
    if isinstance(piece.expr, c.Comparison) and len(piece.expr.rest) == 1:
        yield sides_of(piece.at), _values(unit, piece.at, (piece.expr.first, piece.expr.rest[0][1]))


def _values(unit: Unit, at: str, nodes: Sequence[c.Expr]) -> str:
    scope = Scope(unit, at, observed=False)
    values = "".join(f"{unit.values.json(it.type, expression(scope, it))}, " for it in nodes)
    scope.line(f"return {string('[' + ','.join(['%s'] * len(nodes)) + ']')} % ({values})")
    return scope.finish(unit.part_name(), "str").result.text
