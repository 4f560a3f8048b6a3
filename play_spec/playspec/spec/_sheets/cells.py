"""Gives each cell of a sheet the type of its column."""

import re
import string
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .._errors import Problem
from .._hints import clipped, did_you_mean, listed, suggest
from .._json import parse_plain_json
from .._sources import Node, members, pointer
from .columns import FUNCTION, columns_of, folded
from .grid import Grid, Number, Unusable
from .numbers import Refused, whole_number

_MAX_ERRORS = 200
# Spreadsheets put curly quotes and dashes for the plain ones as people type.
_PUNCTUATION = re.compile(rf"[\s{re.escape(string.punctuation)}‘’“”–—…]+")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_]*")
_BOOLS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Written:
    """A cell as its file has it, and its column's options."""

    node: Node
    reading: Mapping[str, Any]


class WrittenId(str):
    """The id of a sheet's row, with its `name` cell, which the table need not declare."""

    label: str


def row_id(text: str) -> str | None:
    name = _PUNCTUATION.sub("_", text.strip())
    return ("n" * name[0].isdigit() + name) if _ID.fullmatch(name) else None


def settle_cells(tree: Node, problems: list[Problem]) -> bool:
    """Changes the tree in place, and tells whether every cell fits."""
    settler = _Settler(tree)
    errors = 0
    for name, table in settler.tables.items():
        columns = columns_of(table)
        for index, row in enumerate(_rows(table)):
            cells = members(row)
            for column, cell in cells.items():
                if isinstance(cell.value, WrittenId):
                    cells[column] = cell.holding(str(cell.value))
                elif isinstance(written := cell.value, Written):
                    kind = columns[column].type if column in columns else ""
                    try:
                        cells[column] = settler.cell(written.node, kind, column, written.reading)
                    except Refused as refusal:
                        at = pointer("/tables", name, "rows", index, column)
                        problems.append(cell.locate().problem(at, *refusal.args))
                        if (errors := errors + 1) >= _MAX_ERRORS:
                            return False
    return not errors


def _rows(table: Node) -> list[Node]:
    rows = members(table).get("rows", table).value
    return rows if isinstance(rows, list) else []


class _Names:
    """The ways in which a cell may name the rows of one table."""

    def __init__(self, table: Node) -> None:
        self.ids: dict[str, None] = {}
        self.labels: dict[str, list[str]] = {}
        self.loose: dict[str, list[str]] = {}
        for row in _rows(table):
            name = members(row).get("id", row).value
            if not isinstance(name, str):
                continue
            label = members(row).get("name", row.holding(None)).value
            label = str(label.node.value) if isinstance(label, Written) else label
            label = label if isinstance(label, str) else getattr(name, "label", "")
            self.ids[str(name)] = None
            self.labels.setdefault(label, []).append(str(name))
            for key in {folded(name), folded(label)}:
                self.loose.setdefault(key, []).append(str(name))

    def find(self, text: str) -> list[str]:
        name = row_id(text) or text
        exact = [it for it in (text, name) if it in self.ids][:1] or self.labels.get(text)
        return exact or self.loose.get(folded(text) or text) or self.loose.get(folded(name), [])


class _Settler:
    def __init__(self, tree: Node) -> None:
        self.tables = members(tree.value.get("tables"))
        self.params = members(tree.value.get("params"))
        self.names = {name: _Names(table) for name, table in self.tables.items()}

    def cell(self, node: Node, kind: str, column: str, reading: Mapping[str, Any]) -> Node:
        value = node.value
        if isinstance(value, Unusable):
            raise Refused(value.message, value.hint)
        if isinstance(value, list) and kind.startswith("["):
            return node.holding([self.cell(it, kind[1:-1], column, reading) for it in value])
        if isinstance(value, list | dict) or value is None:
            return node  # It is JSON already, and the checker knows what to say of it.
        if not isinstance(value, str):
            value = str(value).lower() if isinstance(value, bool) else Number(value)
        if kind == FUNCTION and "\n" in value:
            return node.holding([node.holding(line) for line in value.split("\n")])
        if kind == "int":
            return node.holding(self.int_of(value, node, column, reading.get("scale")))
        if kind == "bool":
            return node.holding(self.bool_of(value))
        if kind in self.tables:
            return node.holding(self.row_of(value, kind))
        if kind in ("text", FUNCTION):
            return node.holding(str(value))
        if kind[:1] == "[" and kind[1:-1] in ("int", "bool", "text", *self.tables):
            split = reading["split"]
            parts = [value] if isinstance(value, Number) and split != "." else value.split(split)
            items = [it if isinstance(it, Number) else it.strip() for it in parts]
            return self.cell(
                node.holding([node.holding(it) for it in items if it]), kind, column, reading
            )
        # A record, a map or a list of lists is written as JSON.
        with suppress(ValueError, RecursionError):
            return _placed(parse_plain_json(value), node)
        return node.holding(str(value))

    def int_of(self, text: str, node: Node, column: str, scale: int | None) -> int | str:
        if text in self.params:
            return str(text)
        point = "." if isinstance(text, Number) else ""
        if scale and isinstance(node.file, Grid) and node.file.delimiter:
            point = "," if node.file.delimiter == ";" else "."
        number = whole_number(text.strip(), column, scale, point)
        if number is None:
            hint = did_you_mean(text, self.params) or (
                "write one number or a param's name, or leave the cell empty for the default; "
                '"skip" drops rows of types or labels below the header'
            )
            raise Refused(f"'{column}' must be an int, but this is '{clipped(text, 60)}'", hint)
        return number

    def bool_of(self, text: str) -> bool | str:
        found = _BOOLS.get(folded(text).removesuffix(".0"))
        if found is None and text not in self.params:
            hint = "write true, false, yes, no, 1 or 0"
            raise Refused(f"'{clipped(text, 60)}' is not a bool", hint)
        return str(text) if found is None else found

    def row_of(self, text: str, table: str) -> str:
        names = self.names[table]
        found = names.find(text)
        if len(found) > 1:
            raise Refused(
                f"'{text}' names several rows of {table}", f"write one of {listed(found)}"
            )
        if not found:
            hint = suggest(text, [*names.ids, *filter(None, names.labels)])
            raise Refused(f"table {table} has no row '{clipped(text, 60)}'", hint)
        return str(found[0])


def _placed(value: Any, place: Node) -> Node:
    if isinstance(value, dict):
        return place.holding({key: _placed(item, place) for key, item in value.items()})
    if isinstance(value, list):
        return place.holding([_placed(item, place) for item in value])
    return place.holding(value)
