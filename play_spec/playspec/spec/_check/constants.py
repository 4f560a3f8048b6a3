"""What is computed when params are bound: cells, field defaults and start values."""

from typing import Any

from .._model import code as c, sections as s
from .._model.types import BOOL, INT, TEXT, ListType, MapType, RecordType, RowType, Type
from .._sources import pointer
from .._syntax.tree import Snippet, Syntax
from .calls import record_literal
from .effects import CONSTANT, Key, seatless
from .expressions import check, literal
from .formulas import formula, optional, source_text
from .inference import BROKEN, BROKEN_EXPR
from .names import cell_key
from .scope import Scope
from .world import Declared, Shape, World

# Stands for a whole JSON value, where an error or a use needs a node to point at.
_WHOLE = Syntax("literal", -1)


class Constants:
    """Checks constants, and remembers them so as to list them in dependency order."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.found: dict[Key, s.Constant] = {}

    def in_order(self, derived: dict[str, s.Derived]) -> tuple[s.Constant, ...]:
        for name, value in derived.items():
            if value.effects.constant:
                self.found[Key("derived", name)] = s.Constant(
                    "derived", "", name, None, value.value
                )
        return tuple(self.found[key] for key in self.world.graph.order if key in self.found)

    def scope(self, key: Key) -> Scope:
        return Scope(self.world, CONSTANT, self.world.graph.unit(key))

    def record(self, name: str, at: str) -> s.Record:
        fields = {}
        for field, declared in self.world.records[name].values.items():
            key = Key("default", f"{name}.{field}")
            default = declared_value(self.scope(key), declared, f"the default of '{field}'")
            self.found[key] = s.Constant("default", name, field, None, default)
            fields[field] = s.Field(field, declared.type, default)
        return s.Record(name, at, fields)

    def state(self, name: str, at: str) -> s.Variable:
        declared, key = self.world.variables[name], Key("start", name)
        start = declared_value(self.scope(key), declared, f"the start value of '{name}'")
        self.found[key] = s.Constant("start", "", name, None, start)
        hidden, own = name in self.world.hidden, name in self.world.own
        return s.Variable(name, at, declared.type, start, hidden, own=own)

    def resource(self, name: str, given: dict[str, Any], at: str) -> s.Variable:
        key = Key("start", name)
        start = optional(self.scope(key), given, "start", at, INT) or c.Formula(literal(0), at, "0")
        self.found[key] = s.Constant("start", "", name, None, start)
        scope = Scope(self.world, seatless("a resource's bound"))
        least, most = (optional(scope, given, bound, at, INT) for bound in ("min", "max"))
        return s.Variable(name, at, INT, start, False, least, most)

    def column(self, table: str, name: str, rows: list[tuple[dict[str, Any], str]]) -> s.Column:
        declared = self.world.tables[table].values[name]
        default_key = Key("default", f"the default of {table}'s {name}")
        default = declared_value(self.scope(default_key), declared, f"the default of '{name}'")
        whole_column = self.scope(cell_key(table, name, None))
        whole_column.snippet = Snippet(declared.at)
        cells = []
        for index, (row, row_at) in enumerate(rows):
            key = cell_key(table, name, str(row["id"]))
            scope, at = self.scope(key), pointer(row_at, name)
            whole_column.use(key, _WHOLE)
            if name in row:
                text = source_text(row[name]) if isinstance(row[name], int | str) else ""
                cells.append(c.Formula(_cell(scope, row[name], at, declared.type), at, text))
            else:
                self._require_default(declared, row, row_at, name)
                scope.snippet = Snippet(declared.at)
                scope.use(default_key, _WHOLE)
                cells.append(default)
            self.found[key] = s.Constant("cell", table, name, index, cells[-1])
        return s.Column(name, declared.at, declared.type, tuple(cells))

    def _require_default(self, column: Declared, row: dict[str, Any], at: str, name: str) -> None:
        if column.value is None and column.type is not BROKEN and row["id"] is not None:
            hint = f'fill it in, or give the column a default: "{column.type} = ..."'
            self.world.report.error(at, f"row '{row['id']}' is missing its '{name}'", hint)


def declared_value(scope: Scope, declared: Declared, what: str) -> c.Formula:
    """What follows the `=` of a declaration, or else the type's own default."""
    scope.snippet = Snippet(declared.at)
    if declared.value is None:
        return c.Formula(_type_default(scope, declared.type), declared.at, "")
    expr = check(scope, declared.value, declared.type, what)
    return c.Formula(expr, declared.at, declared.text.partition("=")[2].strip())


def _type_default(scope: Scope, wanted: Type) -> c.Expr:
    match wanted:
        case RecordType(record) if wanted is not BROKEN:
            return record_literal(scope, record, {}, _WHOLE)
        case RowType(table):
            return c.RowLiteral(wanted, table, next(iter(scope.world.tables[table].rows), ""), 0)
        case ListType():
            return c.ListLiteral(wanted, ())
        case MapType(table, value):
            return c.MapLiteral(wanted, table, (), _type_default(scope, value))
    return literal("" if wanted == TEXT else False if wanted == BOOL else 0)


def _cell(scope: Scope, value: Any, at: str, wanted: Type) -> c.Expr:
    if value is None or wanted is BROKEN:
        return BROKEN_EXPR
    match wanted, value:
        case RowType(table), str():
            return row_by_id(scope.world, table, value, at)
        case ListType(item), list():
            cells = [_cell(scope, part, f"{at}/{index}", item) for index, part in enumerate(value)]
            return c.ListLiteral(wanted, tuple(cells))
        case RecordType(record), dict():
            return _record_cell(scope, record, value, at)
        case MapType() as map_type, dict():
            return _map_cell(scope, map_type, value, at)
        case _, str() if wanted == TEXT:
            return literal(value)
        case _, str() | int() if wanted in (INT, BOOL):
            return formula(scope, value, at, wanted, "this cell").expr
    scope.world.report.error(at, f"this cell must be {wanted}", f"write {_cell_form(wanted)}")
    return BROKEN_EXPR


def _cell_form(wanted: Type) -> str:
    match wanted:
        case RowType():
            return "a row's id, in quotes"
        case ListType():
            return "a JSON array"
        case RecordType() | MapType():
            return "a JSON object"
    return (
        "the text in quotes" if wanted == TEXT else f"a JSON {wanted}, or an expression in quotes"
    )


def row_by_id(world: World, table: str, name: str, at: str, *, key: bool = False) -> c.Expr:
    shape = world.tables[table]
    if name in shape.rows:
        return c.RowLiteral(RowType(table), table, name, shape.rows[name])
    if shape.whole:
        hint = world.report.suggest(name.removeprefix(f"{table}."), shape.rows)
        world.report.error(at, f"table {table} has no row '{name}'", hint, key=key)
    return BROKEN_EXPR


def _record_cell(scope: Scope, record: str, value: dict[str, Any], at: str) -> c.Expr:
    shape: Shape = scope.world.records[record]
    fields = {}
    for name, part in sorted(value.items()):
        if name in shape.values:
            fields[name] = _cell(scope, part, pointer(at, name), shape.values[name].type)
        elif shape.whole:
            hint = scope.world.report.suggest(name, shape.values)
            message = f"record {record} has no field '{name}'"
            scope.world.report.error(pointer(at, name), message, hint, key=True)
    scope.snippet = Snippet(at)
    return record_literal(scope, record, fields, _WHOLE)


def _map_cell(scope: Scope, wanted: MapType, value: dict[str, Any], at: str) -> c.Expr:
    entries = []
    for name, part in sorted(value.items()):
        row_by_id(scope.world, wanted.table, name, pointer(at, name), key=True)
        entries.append((name, _cell(scope, part, pointer(at, name), wanted.value)))
    scope.snippet = Snippet(at)
    full = len(entries) == len(scope.world.tables[wanted.table].rows)
    fill = None if full else _type_default(scope, wanted.value)
    return c.MapLiteral(wanted, wanted.table, tuple(entries), fill)
