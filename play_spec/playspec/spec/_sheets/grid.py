"""A sheet as rows of text, in which a place is a cell."""

from typing import NamedTuple

from .._files import file_error
from .._hints import clipped
from .._limits import MAX_LENGTH, MAX_SHEET_CELLS
from .._sources import Location, Node, SourceFile

_SHOWN_AROUND = 3


class Number(str):
    """The digits of a value that the file stores as a number, so that its point is a point."""


class Unusable(str):
    """A cell that no column can take, and why."""

    message: str
    hint: str

    @staticmethod
    def of(shown: str, message: str, hint: str) -> "Unusable":
        cell = Unusable(shown)
        cell.message, cell.hint = message, hint
        return cell


class Row(NamedTuple):
    line: int
    """Where it begins in a text file, whose cells may hold line breaks."""
    cells: list[str]


class Grid(SourceFile):
    """`rows` has the rows that are not empty, by their numbers from 1."""

    def __init__(self, path: str, sheet: str = "", delimiter: str = "") -> None:
        super().__init__(path, "")
        self.sheet = sheet
        self.delimiter = delimiter
        self.rows: dict[int, Row] = {}
        self._cells = 0

    def add(self, number: int, line: int, cells: list[str]) -> None:
        self._cells += len(cells)
        if any(cells):
            self.rows[number] = Row(line, cells)
        if len(self.rows) > MAX_LENGTH or self._cells > MAX_SHEET_CELLS:
            limits = f"{MAX_LENGTH:,} rows or {MAX_SHEET_CELLS:,} cells"
            raise file_error(self.path, f"the sheet has more than {limits}, which is the limit")

    def node(self, row: int, column: int) -> Node:
        cells = self.rows[row].cells
        value = cells[column] if column < len(cells) else ""
        return Node(value, self, row * MAX_SHEET_CELLS + column)

    def offset_in_value(self, start: int, index: int) -> int:
        return start

    def locate(self, offset: int, value: object = None) -> Location:
        row, column = divmod(offset, MAX_SHEET_CELLS)
        line, cells = self.rows[row]
        first = max(0, column - _SHOWN_AROUND)
        shown = [clipped(" ".join(it.split()), 30) for it in cells[first : column + _SHOWN_AROUND]]
        shown += [""] * (column - first + 1 - len(shown))
        excerpt = " | ".join(shown)
        caret = sum(len(cell) + 3 for cell in shown[: column - first])
        name = f"{self.sheet}{'!' * bool(self.sheet)}{_letters(column)}{row}"
        text = value if isinstance(value, str) else excerpt
        return Location(self.path, line, column + 1, text, excerpt, caret, name)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()
