"""Functions, function columns and derived values."""

from collections.abc import Sequence

from playspec.sim._compiler import statements
from playspec.sim._compiler.code import ATOM, CONSTANT, FRESH, TERNARY, Code, call, either
from playspec.sim._compiler.expressions import formula
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.unit import Summary, Unit
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model import types as t


def write_routines(unit: Unit) -> None:
    spec = unit.spec
    for key in unit.analysis.order:
        table, name = key
        if table:
            summary = _column(unit, spec.tables[table], spec.tables[table].functions[name])
        elif name in spec.derived:
            summary = _derived(unit, spec.derived[name])
        else:
            function = spec.functions[name]
            summary = write_function(
                unit, unit.name[name], function.body, function.args, function.returns
            )
        unit.summaries[key] = summary._replace(writes=unit.analysis.routine_writes[key])


def write_function(
    unit: Unit,
    name: str,
    body: c.Block,
    args: Sequence[s.Argument] = (),
    returns: t.Type | None = None,
) -> Summary:
    scope = Scope(unit)
    for arg in args:
        scope.argument(arg.name, arg.type)
    gives = unit.values.annotation(returns)
    statements.body(scope, body, gives)
    return scope.finish(name, gives, paced=True)


def _derived(unit: Unit, derived: s.Derived) -> Summary:
    scope = Scope(unit)
    scope.once = derived.effects.constant
    name, value = unit.name[derived.name], formula(scope, derived.value)
    gives = unit.values.annotation(derived.value.expr.type)
    inlines = not (unit.options.readable or unit.options.observed)
    if not derived.effects.constant:
        statements.give(scope, value)
        summary = scope.finish(name, gives, paced=True)
        # Code that cannot fault need not say where it stands.
        return summary._replace(inlined=value) if inlines and value.harmless else summary
    kept = unit.take(f"{derived.name}_value")
    unit.declare(f"{kept}: {gives} | None = None")
    with scope.nested(f"if {kept} is None:"):
        scope.line("next(pulse)")
        scope.assign(kept, value.text)
    known = value.renamed(kept)._replace(roots=CONSTANT)
    statements.give(scope, known)
    summary = scope.finish(name, gives)._replace(weight=0)
    if not inlines:
        return summary
    return summary._replace(
        inlined=known.renamed(f"{kept} if {kept} is not None else {name}()", TERNARY)
    )


def _column(unit: Unit, table: s.Table, column: s.FunctionColumn) -> Summary:
    """A function for each block, and one that picks among them by row."""
    args = (s.Argument("self", t.RowType(table.name)), *column.args)
    written: dict[int, Summary] = {}
    for row, body in zip(table.rows, column.bodies, strict=True):
        if id(body) not in written:
            owner = "default" if body is column.default else row
            name = unit.take(f"{table.name}_{column.name}_{owner}")
            written[id(body)] = write_function(unit, name, body, args, column.returns)
    blocks = unit.take(f"{table.name}_{column.name}_blocks")
    unit.define(f"{blocks} = [{', '.join(written[id(it)].result.text for it in column.bodies)}]")
    scope = Scope(unit)
    names = [scope.argument(arg.name, arg.type) for arg in args]
    scope.line(f"{'return ' * bool(column.returns)}{call(f'{blocks}[{names[0]}]', *names)}")
    summaries = written.values()
    scope.callee_frames = max(summary.frames for summary in summaries)
    name = unit.take(f"{table.name}_{column.name}")
    frames = scope.finish(name, unit.values.annotation(column.returns)).frames
    result: Code = either(name, ATOM, (summary.result for summary in summaries))
    shares_args = any(summary.shares_args for summary in summaries)
    return Summary(result, shares_args, FRESH, max(it.weight for it in summaries), frames)
