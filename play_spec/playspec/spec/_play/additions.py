"""`cell` and `stream`, which add to what any file of a spec, or its base, declares."""

from collections.abc import Iterable

from .._errors import Problem
from .._hints import suggest
from .._sheets.columns import FUNCTION, columns_of
from .._sources import Node, members, pointer
from .forms import ADDITIONS
from .reader import Part


def add_to(tree: Node, parts: Iterable[Part], inherited: set[str], problems: list[Problem]) -> None:
    """Changes the tree in place. A cell from one of the `inherited` files may be replaced."""
    tables = members(tree.value.get("tables"))
    positions = {name: _positions(table) for name, table in tables.items()}
    for part in parts:
        for name, place in members(part.additions.get("streams")).items():
            random = tree.value.setdefault("random", place.holding({}))
            streams = members(random).setdefault("streams", place.holding([]))
            if isinstance(streams.value, list):
                streams.value.append(place.holding(name))
        for name, block in members(part.additions.get("cells")).items():
            if failure := _fill(tables, positions, name.split("."), block, inherited):
                at = pointer("/tables", name.partition(".")[0])
                problems.append(block.locate(key=True).problem(at, *failure))


def _positions(table: Node) -> dict[str, int]:
    rows = members(table).get("rows", table).value
    listed: list[Node] = rows if isinstance(rows, list) else []
    names = [members(row).get("id", row).value for row in listed]
    return {name: index for index, name in enumerate(names) if isinstance(name, str)}


def _fill(
    tables: dict[str, Node],
    positions: dict[str, dict[str, int]],
    names: list[str],
    block: Node,
    inherited: set[str],
) -> tuple[str, str | None] | None:
    """Gives a message and a hint if the cell cannot be filled."""
    if len(names) != 3:
        return "a cell is named Table.row.column", f"write it as in: {ADDITIONS['cell'].example}"
    table, name, column = names
    if table not in tables:
        return f"there is no table '{table}'", suggest(table, tables)
    if name not in positions[table]:
        return f"table {table} has no row '{name}'", suggest(name, positions[table])
    functions = [key for key, it in columns_of(tables[table]).items() if it.type == FUNCTION]
    if column not in functions:
        hint = suggest(column, functions) or "declare one in the table's columns"
        return f"table {table} has no function column '{column}'", hint
    rows, index = tables[table].value["rows"].value, positions[table][name]
    cells = members(rows[index]) or {"id": rows[index]}
    if column in cells and cells[column].file.path not in inherited:
        place = cells[column].locate()
        where = f"{place.file}, cell {place.cell}" if place.cell else f"{place.file}:{place.line}"
        return f"row '{name}' has its '{column}' already", f"it is also at {where}; keep one"
    rows[index] = rows[index].holding({**cells, column: block})
    return None
