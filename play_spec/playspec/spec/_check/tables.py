"""Tables: their rows, cells and function columns."""

from typing import Any

from .._hints import closest, listed
from .._model import code as c, sections as s
from .._model.types import RowType
from .._sources import pointer
from .constants import Constants
from .effects import FUNCTION, Key
from .scope import Scope
from .statements import check_block
from .world import Shape, World, long_form

_Rows = list[tuple[dict[str, Any], str]]


def check_table(constants: Constants, name: str, given: Any, at: str) -> s.Table:
    world = constants.world
    shape = world.tables[name]
    given, rows_at = long_form(given, at, "rows")
    rows = [
        (long_form(row, "", "id")[0], f"{rows_at}/{index}")
        for index, row in enumerate(given["rows"] or ())
    ]
    if given.get("columns", ()) is not None:
        for row, row_at in rows:
            _refuse_unknown_columns(world, shape, row, row_at)
    columns = {column: constants.column(name, column, rows) for column in shape.values}
    functions = {
        column: _function_column(world, name, column, given["columns"][column], rows)
        for column in shape.functions
    }
    return s.Table(name, at, tuple(shape.rows), columns, functions)


def _refuse_unknown_columns(world: World, shape: Shape, row: dict[str, Any], at: str) -> None:
    for key in list(row):
        if key not in shape.values and key not in shape.functions and key not in ("id", "doc"):
            columns = [*shape.values, *shape.functions]
            meant = world.report.suggest(key, [*columns, "id", "doc"], closest)
            hint = f'declare it in "columns"{", which has: " if columns else ""}{listed(columns)}'
            if key in ("$before", "$remove"):
                hint = f"'{key}' works only in an overlay"
            elif meant:
                hint = f"did you mean '{meant}'?"
                row.setdefault(meant, None)
            world.report.error(pointer(at, key), f"unknown column '{key}'", hint, key=True)


def _function_column(
    world: World, table: str, name: str, given: dict[str, Any], rows: _Rows
) -> s.FunctionColumn:
    at = pointer("/tables", table, "columns", name)
    signature = world.tables[table].functions[name]
    scope = Scope(world, FUNCTION, world.graph.unit(Key("column", f"{table}.{name}")))
    scope.bind("self", RowType(table), "row")
    scope.bind_arguments(signature)
    default = check_block(scope, given.get("do"), f"{at}/do")
    bodies: list[c.Block] = []
    for row, row_at in rows:
        if name in row:
            bodies.append(_row_block(scope, row[name], pointer(row_at, name)))
            continue
        bodies.append(default)
        if signature.returns and "do" not in given and row["id"] is not None:
            message = f"row '{row['id']}' is missing its '{name}', which must return a value"
            world.report.error(row_at, message, 'give the row a block, or the column a "do"')
    args = signature.args or ()
    return s.FunctionColumn(name, at, args, signature.returns, tuple(bodies), default, s.Effects())


def _row_block(scope: Scope, block: Any, at: str) -> c.Block:
    lines = block if isinstance(block, list) else [block]
    if all(line is None or isinstance(line, str) for line in lines):
        return check_block(scope, block, at)
    hint = "write an array of lines, or one line, as text"
    scope.world.report.error(at, "a function column's cell must be a block", hint)
    return ()
