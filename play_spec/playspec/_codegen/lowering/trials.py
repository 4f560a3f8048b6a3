"""What tools ask of a run: each piece of code in scenarios and targets."""

from collections.abc import Iterator, Sequence

from playspec._codegen.ir import Function
from playspec._codegen.lowering import queue
from playspec._codegen.lowering.builder import json_list
from playspec._codegen.lowering.expressions import expression, operands
from playspec._codegen.lowering.scope import Scope, Unit
from playspec._codegen.lowering.statements import block
from playspec._codegen.program import sides_of
from playspec.spec._shared import code as c, sections as s


def write_probes(unit: Unit) -> None:
    """A formula's probe gives its value, and any other a JSON list, as text."""
    probes = unit.tables["probes"]
    for scenario in unit.spec.scenarios:
        if scenario.given is not None:
            scope = Scope(unit)
            queue.begin_step(scope)
            block(scope, scenario.given)
            probes[f"{scenario.at}/given"] = scope.finish("_given")
        for piece in _pieces(scenario):
            probes.update(_probes(unit, piece))
    for target in unit.spec.targets:
        if target.until:
            probes.update(_probes(unit, target.until))


def _pieces(scenario: s.Scenario) -> Iterator[c.Formula | c.Action | s.EventPattern]:
    for step in scenario.play:
        if isinstance(step, s.Expect):
            yield from step.checks
        elif isinstance(step, s.Chooses | c.Action):
            yield step.action if isinstance(step, s.Chooses) else step
    yield from scenario.expect
    yield from (*scenario.events, *scenario.no_events)
    yield from scenario.refused


def _probes(
    unit: Unit, piece: c.Formula | c.Action | s.EventPattern
) -> Iterator[tuple[str, Function]]:
    if not isinstance(piece, c.Formula):
        yield piece.at, _values(unit, piece.at, piece.args or ())
        return
    scope = Scope(unit, piece.at, observed=False)
    yield piece.at, scope.finish_with("_probe", expression(scope, piece.expr))
    if isinstance(piece.expr, c.Comparison) and len(piece.expr.rest) == 1:
        yield sides_of(piece.at), _values(unit, piece.at, (piece.expr.first, piece.expr.rest[0][1]))


def _values(unit: Unit, at: str, nodes: Sequence[c.Expr]) -> Function:
    scope = Scope(unit, at, observed=False)
    return scope.finish_with("_probe", json_list(map(unit.helpers.json, operands(scope, nodes))))
