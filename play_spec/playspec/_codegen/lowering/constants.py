"""Params, cells, defaults and start values: what binding params computes."""

from playspec._codegen import ir
from playspec._codegen.ir import Const, Var
from playspec._codegen.lowering.builder import FALSE, number, op
from playspec._codegen.lowering.expressions import constant, expression, formula
from playspec._codegen.lowering.scope import Scope, Unit
from playspec.spec._shared import (
    MAX_INT,
    MAX_LENGTH,
    MAX_METRIC_RANGE,
    code as c,
    sections as s,
    types as t,
)

_LITERAL_DEPTH = 8


def declare(unit: Unit) -> None:
    """Declares every variable of the spec, and gives those made of literals their values."""
    spec = unit.spec
    for name, param in spec.params.items():
        var = unit.named[name] = unit.constant(
            param.type, name, op(param.type, "param", label=name)
        )
        low = -MAX_INT if param.min is None else param.min
        var.bounds = ir.Bounds(low, MAX_INT if param.max is None else param.max)
    for name, variable in spec.variables.items():
        unit.named[name] = unit.shared(variable.type, name)
    for table in spec.tables.values():
        for name, column in table.columns.items():
            unit.columns[table.name, name] = _column(unit, table, column)
    for record in spec.records.values():
        for name, field in record.fields.items():
            kept = _constant(unit, f"{record.name}_{name}", field.type, field.default.expr)
            unit.constants[record.name, name] = kept
    for name, variable in spec.variables.items():
        kept = _constant(unit, f"{name}_start", variable.type, variable.start.expr)
        unit.constants["", name] = kept


def _is_literal(node: c.Expr, depth: int = 0) -> bool:
    """Whether it is made of literals alone, in lists at most `depth` deep."""
    if isinstance(node, c.ListLiteral):
        fits = depth > 0 and len(node.items) <= MAX_LENGTH
        return fits and all(_is_literal(item, depth - 1) for item in node.items)
    if isinstance(node, c.Negate):
        return isinstance(node.operand, c.Literal)
    return isinstance(node, c.Literal | c.RowLiteral)


def _constant(unit: Unit, name: str, type_: t.Type, node: c.Expr) -> Var | None:
    is_empty = isinstance(node, c.ListLiteral) and not node.items
    is_short = is_empty or isinstance(node, c.ParamRef) or _is_literal(node)
    return None if is_short else unit.constant(type_, name)


def _column(unit: Unit, table: s.Table, column: s.Column) -> Var:
    type_ = t.MapType(table.name, column.type)
    if all(_is_literal(cell.expr, _LITERAL_DEPTH) for cell in column.cells):
        scope = Scope(unit, observed=False)
        cells = op(type_, "list", *(expression(scope, cell.expr) for cell in column.cells))
    else:
        cells = op(type_, "unfilled", number(len(column.cells)))
    return unit.constant(type_, f"{table.name}_{column.name}", cells)


def write_constants(unit: Unit) -> None:
    _prepare(unit)
    for name, record in unit.spec.records.items():
        scope = Scope(unit, record.at, observed=False)
        default = expression(scope, c.RecordLiteral(t.RecordType(name), name, ()))
        unit.tables["defaults"][name] = scope.finish_with(f"default_{name}", default)


def _prepare(unit: Unit) -> None:
    """Computes the rest in dependency order. A derived value waits until it is read."""
    scope = Scope(unit, observed=False)
    scope.once = True
    for it in unit.spec.constants:
        key = it.owner, it.name
        if it.kind == "cell":
            column = unit.columns[key]
            if isinstance(column.initial, ir.Op) and column.initial.name == "unfilled":
                value = formula(scope, it.value)
                scope.set(
                    op(value.type, "entry", column, Const(t.RowType(it.owner), it.row)), value
                )
        elif it.kind != "derived" and (kept := unit.constants[key]):
            scope.set(kept, formula(scope, it.value))
    if unit.seating and unit.spec.players:
        scope.set(unit.seating.seats, formula(scope, unit.spec.players.count))
    for metric in unit.spec.metrics.values():
        if metric.loop:
            count = op(t.INT, "len", formula(scope, metric.loop.source))
            too_many = op(t.BOOL, "gt", count, number(MAX_METRIC_RANGE))
            scope.when(too_many).append(ir.Fail(metric.loop.source.at, "limit"))
    scope.finish_entry("prepare")


def write_reset(unit: Unit) -> None:
    scope = Scope(unit)
    for name, variable in unit.spec.variables.items():
        scope.at = variable.start.at
        scope.set(unit.named[name], constant(scope, "", name, variable.start))
    scope.set(unit.steps, number(0))
    scope.set(unit.over, FALSE)
    scope.set(unit.won, FALSE)
    if unit.seating:
        scope.set(unit.seating.me, number(0))
    for items in (unit.events, *unit.kept_lists()):
        scope.do(op(ir.NOTHING, "clear", items))
    scope.finish_entry("reset")
