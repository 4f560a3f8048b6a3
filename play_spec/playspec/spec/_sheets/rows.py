"""Finds a sheet's header, and makes a row of each line below it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .._errors import Problem, SpecError
from .._files import decode, file_error
from .._hints import closest, listed, suggest
from .._json import parse_json
from .._sources import Node, SourceFile
from .cells import Written, WrittenId, row_id
from .columns import FUNCTION, Column, folded
from .delimited import read_delimited
from .grid import Grid, Unusable
from .link import Link

_MAX_ERRORS = 200
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|NUM|NULL|DIV/0)!|NAME\?)")


class _Record(NamedTuple):
    """A row's place, and its cells by folded header."""

    place: Node
    cells: dict[str, Node]


def read_rows(
    link: Link,
    path: str,
    data: str | bytes,
    columns: Mapping[str, Column],
    expected: Collection[str],
    warnings: list[Problem],
) -> Node:
    """Warns of each `expected` column that the sheet lacks. Raises SpecError."""
    reader = _Reader(link, path, columns)
    reader.check_options()
    headers, records = (
        reader.from_json(data) if path.lower().endswith(".json") else reader.from_grid(data)
    )
    rows = reader.rows(records)
    warnings += reader.absent_columns(headers, expected)
    return link.node.holding(rows)


@dataclass
class _Reader:
    link: Link
    path: str
    columns: Mapping[str, Column]
    errors: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.readings = {name: self.link.reading(name) for name in self.columns}
        self.headers = {name: reading["from"] for name, reading in self.readings.items()}
        self.keys = {name: folded(header) for name, header in self.headers.items()}
        self.id_header = self.link.options.get("id", "id")
        self.id_key = folded(self.id_header)
        required = (self.headers[name] for name, it in self.columns.items() if it.required)
        self.required = {folded(header): header for header in (self.id_header, *required)}
        self.wanted = {self.id_key, *self.keys.values()}

    def error(self, node: Node, message: str, hint: str | None = None) -> None:
        self.errors.append(node.locate().problem(self.link.at, message, hint))
        if len(self.errors) >= _MAX_ERRORS:
            raise SpecError(self.errors)

    def check_options(self) -> None:
        suffix = self.path.lower().rpartition(".")[2]
        for key, kinds in (
            ("sheet", "xlsx"),
            ("skip", "csv tsv xlsx"),
            ("encoding", "csv tsv json"),
        ):
            if key in self.link.options and suffix not in kinds.split():
                raise self.link.error((key,), f"a .{suffix} file takes no '{key}'", "leave it out")

    def text(self, data: str | bytes) -> str:
        if isinstance(data, str):
            return data
        encoding = self.link.options.get("encoding")
        hint = 'save it as UTF-8, or name its encoding in "rows": '
        hint += '{"from": ..., "encoding": "gbk"}, or "cp1252", "shift_jis", ...'
        try:
            return decode(data, self.path, encoding=encoding, hint=hint)
        except (LookupError, ValueError):
            message = f"there is no text encoding '{encoding}'"
            raise self.link.error(("encoding",), message, "try gbk, cp1252 or shift_jis") from None

    def fit(self, cells: list[str]) -> int:
        return len(self.wanted.intersection(map(folded, cells)))

    def header_row(self, grid: Grid) -> int | None:
        rows = grid.rows.items()
        return next(
            (n for n, row in rows if self.required.keys() <= {*map(folded, row.cells)}), None
        )

    def from_grid(self, data: str | bytes) -> tuple[list[str], Iterator[_Record]]:
        if self.path.lower().endswith(".xlsx"):
            grid = self.sheet_of(data.encode() if isinstance(data, str) else data)
        else:
            grid = read_delimited(self.path, self.text(data), self.fit)
        if not grid.rows:
            raise file_error(self.path, "the sheet is empty", "it needs a header and a row")
        top = self.header_row(grid)
        if top is None:
            nearest = max(grid.rows, key=lambda n: self.likeness(grid.rows[n].cells))
            raise self.no_header(grid.node(nearest, 0), grid.rows[nearest].cells)
        return grid.rows[top].cells, self.records(grid, top)

    def likeness(self, cells: list[str]) -> tuple[int, int]:
        return self.fit(cells), sum(map(bool, cells))

    def sheet_of(self, data: bytes) -> Grid:
        from .workbook import Workbook

        book = Workbook(self.path, data)
        if (name := self.link.options.get("sheet")) is not None:
            alike = [it for it in book.names if folded(it) == folded(name)]
            if name not in alike and len(alike) != 1:
                message = f"{self.path} has no sheet '{name}'"
                raise self.link.error(("sheet",), message, suggest(name, book.names))
            return book.grid(name if name in alike else alike[0])
        grids = [book.grid(name) for name in book.names] or [Grid(self.path)]
        fitting = [grid for grid in grids if self.header_row(grid)]
        if len(fitting) > 1:
            message = f"several sheets have these columns: {listed(it.sheet for it in fitting)}"
            hint = f'name one: {{"from": ..., "sheet": "{fitting[0].sheet}"}}'
            raise self.link.error(("from",), message, hint)
        return max(
            fitting or grids,
            key=lambda it: max((self.likeness(row.cells) for row in it.rows.values()), default=()),
        )

    def no_header(self, place: Node, headers: list[str]) -> SpecError:
        present = {folded(header) for header in headers}
        for key, header in self.required.items():
            if key in present:
                continue
            if key == self.id_key:
                cure = 'name the column of the ids in "rows": {"from": ..., "id": HEADER}'
                if self.link.node.locate().file.endswith(".play"):
                    cure = 'name the column of the ids: rows {from: "FILE", id: "HEADER"}'
            else:
                name = next(name for name in self.keys if self.keys[name] == key)
                cure = f'give it a default, or its header: "read": {{"{name}": {{"from": HEADER}}}}'
            hint = f"{self.nearest_header(header, headers)}; {cure}"
            self.error(place, f"the header has no column '{header}'", hint)
        return SpecError(self.errors)

    def nearest_header(self, header: str, headers: list[str]) -> str:
        near = closest(header, (it for it in headers if folded(it) not in self.wanted))
        if near:
            return f"the nearest header is '{near}'"
        return f"the headers are: {listed(filter(None, headers))}"

    def absent_columns(self, headers: list[str], expected: Collection[str]) -> Iterator[Problem]:
        present = {folded(header) for header in headers}
        for name, column in self.columns.items():
            is_named = name in self.link.options.get("read", ())
            is_data = name in expected and column.type != FUNCTION
            if self.keys[name] not in present and (is_named or is_data):
                header = self.headers[name]
                message = f"{self.path} has no column '{header}', so every row takes the default"
                place = self.link.part("read", name).locate()
                yield place.problem(self.link.at, message, self.nearest_header(header, headers))

    def records(self, grid: Grid, top: int) -> Iterator[_Record]:
        header = grid.rows[top].cells
        positions: dict[str, int] = {}
        for position, key in enumerate(map(folded, header)):
            if positions.setdefault(key, position) != position and key in self.wanted:
                first = grid.node(top, positions[key]).locate().cell
                message = f"the header '{header[position]}' stands twice"
                self.error(grid.node(top, position), message, f"it is also in {first}; rename one")
        used = {key: at for key, at in positions.items() if key in self.wanted or key == "name"}
        for number, (_, cells) in grid.rows.items():
            is_comment = cells[0].startswith("#") and not _FORMULA_ERROR.fullmatch(cells[0])
            if number <= top + self.link.options.get("skip", 0) or is_comment:
                continue
            if grid.delimiter and any(cells[len(header) :]):
                message = f"this row has {len(cells)} cells, but the header has {len(header)}"
                hint = f"put a cell that holds {grid.delimiter!r} in double quotes, or add a header"
                self.error(grid.node(number, len(header)), message, hint)
                continue
            row = {key: grid.node(number, position) for key, position in used.items()}
            yield _Record(row[self.id_key], row)

    def from_json(self, data: str | bytes) -> tuple[list[str], Iterator[_Record]]:
        tree = parse_json(SourceFile(self.path, self.text(data)), self.errors)
        if tree is None:
            raise SpecError(self.errors)
        if not isinstance(tree.value, list):
            self.error(tree, "a file of rows must hold a JSON array of objects")
            raise SpecError(self.errors)
        records, headers = [], dict[str, None]()
        for item in tree.value:
            if not isinstance(item.value, dict):
                self.error(item, "a row must be a JSON object", 'write {"id": ...}')
                continue
            cells: dict[str, Node] = {}
            for header, cell in item.value.items():
                headers[header] = None
                key = folded(header)
                if cells.setdefault(key, cell) is not cell and key in self.wanted:
                    self.error(cell, f"the key '{header}' stands twice", "rename one")
            records.append(_Record(item, cells))
        if records and not self.required.keys() <= {*map(folded, headers)}:
            raise self.no_header(records[0].place, list(headers))
        return list(headers), iter(records)

    def rows(self, records: Iterator[_Record]) -> list[Node]:
        rows: dict[str, Node] = {}
        for place, cells in records:
            filled = {key: cell for key, cell in cells.items() if cell.value not in ("", None)}
            if not self.wanted & filled.keys():
                continue
            name = self.id_of(place, filled)
            if name is None:
                continue
            if name.value in rows:
                first = rows[name.value].locate()
                where = f"cell {first.cell}" if first.cell else f"line {first.line}"
                message = f"duplicate: the row id '{name.value}' is also that of {where}"
                self.error(name, message, "give each row its own id")
                continue
            row = {"id": name}
            for column, declared in self.columns.items():
                if cell := filled.get(self.keys[column]):
                    row[column] = cell.holding(Written(cell, self.readings[column]))
                elif declared.required:
                    message = f"row '{name.value}' is missing its '{column}'"
                    hint = f'fill it in, or give the column a default: "{declared.type} = ..."'
                    self.error(cells.get(self.keys[column], place), message, hint)
            rows[name.value] = place.holding(row)
        if self.errors:
            raise SpecError(self.errors)
        if not rows:
            hint = "rows that are skipped, or whose first cell begins with #, do not count"
            raise file_error(self.path, "the sheet has no rows below its header", hint)
        return list(rows.values())

    def id_of(self, place: Node, filled: dict[str, Node]) -> Node | None:
        cell = filled.get(self.id_key)
        if cell is None:
            hint = "give it one, or begin the row with # to leave it out"
            self.error(place, f"this row has no '{self.id_header}'", hint)
        elif isinstance(cell.value, Unusable):
            self.error(cell, cell.value.message, cell.value.hint)
        elif type(cell.value) in (list, dict, bool):
            self.error(cell, "a row's id must be text or a number")
        elif name := row_id(str(cell.value)):
            written = WrittenId(name)
            written.label = str(filled["name"].value) if "name" in filled else ""
            return cell.holding(written)
        else:
            hint = "an id begins with an ASCII letter or digit, and has no other letters; "
            hint += "add a column of such ids, and keep this one as the rows' name"
            self.error(cell, f"'{cell.value}' cannot be a row's id", hint)
        return None
