"""Functions, function columns and derived values."""

from collections.abc import Sequence
from functools import partial

from playspec._codegen import ir
from playspec._codegen.ir import Function
from playspec._codegen.lowering import lists, seats
from playspec._codegen.lowering.expressions import expression, formula
from playspec._codegen.lowering.scope import Scope, Unit
from playspec._codegen.lowering.statements import block
from playspec.spec._shared import CURRENT, code as c, sections as s, types as t


def write_routines(unit: Unit) -> None:
    spec = unit.spec
    for owner in unit.analysis.routines:
        if owner.section == "columns":
            table, _, column = owner.name.partition(".")
            function = _column(unit, spec.tables[table], spec.tables[table].functions[column])
        elif owner.section == "derived":
            function = _derived(unit, spec.derived[owner.name])
        elif owner == CURRENT:
            function = seats.write_current(unit)
        else:
            it = spec.functions[owner.name]
            function = write_function(unit, it.name, it.body, it.args, it.returns)
        unit.routines[owner] = function


def write_function(
    unit: Unit,
    name: str,
    body: c.Block,
    args: Sequence[s.Argument] = (),
    returns: t.Type | None = None,
) -> Function:
    scope = Scope(unit)
    scope.take(args)
    block(scope, body)
    return scope.finish(name, returns or ir.NOTHING)


def _derived(unit: Unit, derived: s.Derived) -> Function:
    scope = Scope(unit)
    if derived.effects.constant:
        scope.reach(derived.value.at)
        value = partial(expression, scope, derived.value.expr)
        return lists.once(scope, derived.name, value)
    function = scope.finish_with(derived.name, formula(scope, derived.value))
    function.may_inline = not unit.options.readable
    return function


def _column(unit: Unit, table: s.Table, column: s.FunctionColumn) -> Function:
    """A function for each block, and one that picks among them by row."""
    args = (s.Argument("self", t.RowType(table.name)), *column.args)
    written: dict[int, Function] = {}
    for row, body in zip(table.rows, column.bodies, strict=True):
        if id(body) not in written:
            name = f"{table.name}_{column.name}_{'default' if body is column.default else row}"
            written[id(body)] = write_function(unit, name, body, args, column.returns)
    cases = {row: written[id(it)] for row, it in zip(table.rows, column.bodies, strict=True)}
    types, returns = [arg.type for arg in args], column.returns or ir.NOTHING
    return unit.switch(f"{table.name}_{column.name}", types, returns, cases)
