"""Params, cells, defaults and start values: what binding params computes."""

from collections.abc import Sequence

from playspec.sim._compiler.analysis import is_plain
from playspec.sim._compiler.code import ATOM, CONSTANT, FRESH, Code, dict_of, either, string
from playspec.sim._compiler.expressions import expression, formula
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.unit import Unit
from playspec.sim._compiler.values import is_mutable
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model import types as t


def declare(unit: Unit) -> None:
    """Declares every shared variable, and gives those made of literals their values."""
    spec, annotation = unit.spec, unit.values.annotation
    for name, param in spec.params.items():
        unit.declare(f"{unit.name[name]}: {annotation(param.type)} = params[{string(name)}]")
    for name in (*spec.streams, "policy"):
        unit.declare(f"{unit.name[name]} = streams[{string(name)}]")
    for table in spec.tables.values():
        for column in table.columns.values():
            unit.columns[table.name, column.name] = _column(unit, table, column)
    for record in spec.records.values():
        for name, field in record.fields.items():
            default = _constant(unit, f"{record.name}_{name}", field.type, field.default)
            unit.field_defaults[record.name, name] = default
    for name, variable in spec.variables.items():
        unit.starts[name] = _constant(unit, f"{name}_start", variable.type, variable.start)
    for name, variable in spec.variables.items():
        unit.declare(f"{unit.name[name]}: {annotation(variable.type)}")
    for line in ("steps = 0", "over = won = False", "events: list[tuple[Any, ...]] = []"):
        unit.declare(line)


def _is_inlined(value: c.Formula) -> bool:
    if isinstance(value.expr, c.ListLiteral):
        return not value.expr.items
    return isinstance(value.expr, c.ParamRef) or is_plain(value.expr)


def _constant(unit: Unit, wanted: str, type_: t.Type, value: c.Formula) -> Code:
    if _is_inlined(value):
        return expression(Scope(unit, observed=False), value.expr)
    name = unit.take(wanted)
    unit.declare(f"{name}: {unit.values.annotation(type_)}")
    return Code(name, roots=CONSTANT if is_mutable(type_) else FRESH)


def _is_literal(cells: Sequence[c.Formula]) -> bool:
    return all(is_plain(cell.expr, depth=8) for cell in cells)


def _column(unit: Unit, table: s.Table, column: s.Column) -> Code:
    """The list's name, with what is known of any one cell."""
    name = unit.take(f"{table.name}_{column.name}")
    declared = f"{name}: list[{unit.values.annotation(column.type)}]"
    if not _is_literal(column.cells):
        unit.declare(f"{declared} = unfilled({len(column.cells)})")
        return Code(name, roots=CONSTANT)
    cells = [expression(Scope(unit, observed=False), cell.expr) for cell in column.cells]
    unit.declare(f"{declared} = [{', '.join(cell.text for cell in cells)}]")
    return either(name, ATOM, cells)._replace(roots=CONSTANT)


def write_prepare(unit: Unit) -> None:
    """Computes the rest in dependency order. A derived value waits until it is read."""
    scope = Scope(unit, observed=False)
    scope.once = True
    computed = {
        (table.name, name)
        for table in unit.spec.tables.values()
        for name, column in table.columns.items()
        if not _is_literal(column.cells)
    }
    for constant in unit.spec.constants:
        key = (constant.owner, constant.name)
        if constant.kind == "cell" and key in computed:
            text = formula(scope, constant.value).text
            scope.line(f"{unit.columns[key].text}[{constant.row}] = {text}")
        elif constant.kind in ("default", "start") and not _is_inlined(constant.value):
            kept = unit.field_defaults[key] if constant.owner else unit.starts[constant.name]
            scope.assign(kept.text, formula(scope, constant.value).text)
    scope.finish("prepare")


def write_reset(unit: Unit) -> None:
    scope = Scope(unit)
    for name, variable in unit.spec.variables.items():
        scope.at = variable.start.at
        scope.assign(unit.name[name], scope.own(unit.starts[name], variable.type).text)
    for name, value in (("steps", "0"), ("over", "False"), ("won", "False")):
        scope.assign(name, value)
    scope.line("events.clear()")
    scope.finish("reset")


def write_defaults(unit: Unit) -> str:
    """A function for each record's default, for saves that lack a field."""
    entries = []
    for name, record in unit.spec.records.items():
        scope = Scope(unit, record.at, observed=False)
        type_ = t.RecordType(name)
        scope.line(f"return {expression(scope, c.RecordLiteral(type_, name, ())).text}")
        entries.append((name, unit.take(f"default_{name}")))
        scope.finish(entries[-1][1], unit.name[name])
    return dict_of(entries)
