"""Metrics, and the names by which a target can mean one."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from .._limits import MAX_SEATS
from .._model import code as c, sections as s
from .._model.types import BOOL, INT, RowType
from .._sources import pointer
from .._syntax.tree import Snippet
from .effects import CONSTANT, Key, pure
from .expressions import infer
from .formulas import formula, optional
from .inference import BROKEN, BROKEN_EXPR
from .scope import Scope
from .values import is_one_of, run_value
from .world import World, long_form

_AN_INT = r"\.(?:0|-?[1-9][0-9]*)"
_A_SEAT = rf"\.(?:{'|'.join(map(str, range(MAX_SEATS)))})"


def check_metrics(world: World) -> dict[str, s.Metric]:
    if "metrics" not in world.data:
        return {it: s.Metric(it, run_value(it, "/metrics"), None) for it in ("steps", "won")}
    metrics = {}
    for name, entry, at in world.named("metrics"):
        given, value_at = long_form(entry, at, "value")
        scope = Scope(world, pure("a metric"), world.graph.unit(Key("metric", name)))
        for suffix, loop in _passes(scope, given, f"{at}/for"):
            value = formula(scope, given["value"], value_at)
            is_one_of(world, value, (INT, BOOL), "a metric must be an int or a bool")
            when = optional(scope, given, "when", at, BOOL)
            metrics[name + suffix] = s.Metric(name + suffix, value, when, loop)
    return dict(sorted(metrics.items()))


def _passes(
    scope: Scope, given: dict[str, Any], at: str
) -> Iterator[tuple[str, s.VerbArgument | None]]:
    """One for each row of a table, with the variable set to that row. Else just one."""
    if "for" not in given:
        yield "", None
        return
    scope.snippet = Snippet(at)
    node = scope.world.parse(given["for"], at, "loop")
    with scope.under(CONSTANT):
        source = infer(scope, node.parts[-1]) if node else BROKEN_EXPR
    if node is None or source.type is BROKEN:
        return
    variable = node.parts[0]
    match source:
        case c.AllRows(table=table) if len(node.parts) == 2:
            scope.declare(variable, RowType(table), "loop variable")
            for row, index in scope.world.tables[table].rows.items():
                scope.locals[variable.text].value = c.RowLiteral(RowType(table), table, row, index)
                yield f".{row}", None
        case c.BuiltinCall(name="range") if len(node.parts) == 2:
            scope.declare(variable, INT, "loop variable")
            text = given["for"][node.parts[1].start :].strip()
            yield "", s.VerbArgument(variable.text, INT, c.Formula(source, at, text))
        case _:
            message = "a metric's 'for' must run through a table or a range"
            scope.error(0, message, "write 'r in Table' or 'i in range(n)'")


def with_seats(world: World, metrics: Mapping[str, s.Metric]) -> dict[str, s.Metric]:
    """Marks those that read `me`, once effects are known."""
    marked = {}
    for name, metric in metrics.items():
        written = name.partition(".")[0]
        per_seat = world.graph.effects(Key("metric", written)).reads_me
        marked[name] = metric.replace(per_seat=per_seat)
        is_several = per_seat or metric.loop or written != name
        if is_several and world.has_players and written in ("wins", "score"):
            message = (
                f"'{written}.0' and the like exist already, so this may not be several metrics"
            )
            hint = "choose another name, or neither read 'me' nor use 'for'"
            world.report.error(pointer("/metrics", written), message, hint, key=True)
    return marked


def require_metric(world: World, name: str, at: str, metrics: Mapping[str, s.Metric]) -> None:
    if name in ("won", "steps") or world.lost("metrics"):
        return
    for metric in metrics.values():
        if name.startswith(metric.name):
            ending = _AN_INT * bool(metric.loop) + _A_SEAT * metric.per_seat
            if re.fullmatch(ending, name.removeprefix(metric.name)):
                return
    examples = [it.name + ".0" * (bool(it.loop) + it.per_seat) for it in metrics.values()]
    hint = world.report.suggest(name, sorted({"won", "steps", *examples}))
    world.report.error(at, f"unknown metric '{name}'", hint or 'define it in the "metrics" section')
