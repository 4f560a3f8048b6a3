"""xlsx, through openpyxl."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from .._errors import SpecError
from .._files import file_error
from .._limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from .grid import Grid, Number, Unusable, tidy

_LAST_ROW = 2**20
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)""")


class Workbook:
    """Raises SpecError. openpyxl gives either a formula or its value, so it is opened twice."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        if data.startswith(b"version ") and b"\noid sha256:" in data[:200]:
            hint = "check the file out with Git LFS; to compare revisions, use two checkouts"
            raise file_error(path, "it is a Git LFS pointer, and not the workbook itself", hint)
        with self._reading():
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if size > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES // 2**20} MB"
                raise file_error(path, f"unpacked, it is larger than the limit of {limit}")
            self._values, self._formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=it, keep_links=False)
                for it in (True, False)
            )
            self.names = [sheet.title for sheet in self._values.worksheets]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles and drawings.
                yield
        except (SpecError, MemoryError):
            raise
        except Exception as error:  # A damaged file can make openpyxl raise nearly anything.
            hint = "save it again as .xlsx, without a password"
            raise file_error(self.path, f"it is not a readable workbook ({error})", hint) from None

    def grid(self, name: str) -> Grid:
        grid = Grid(self.path, name)
        with self._reading():
            values: Any = self._values[name]
            formulas: Any = self._formulas[name]
            # Some programs state a wrong size, which would cut the rows short.
            values.reset_dimensions()
            formulas.reset_dimensions()
            rows = zip(range(1, _LAST_ROW + 1), values.rows, formulas.rows, strict=False)
            for number, stored, written in rows:
                grid.add(number, number, list(map(_text, stored, written)))
            with values._get_source() as source:  # A read-only sheet does not list merged cells.
                _fill_merged(grid, source.read())
        return grid


def _text(stored: Any, written: Any) -> str:
    value = stored.value
    if value is None:
        if written.data_type != "f" or stored.data_type == "str":
            return ""
        hint = "open the workbook in a spreadsheet program and save it, or type the value"
        shown = str(getattr(written.value, "text", written.value))
        return Unusable.of(shown, "this formula has no stored value", hint)
    if stored.data_type == "e":
        return Unusable.of(value, f"this cell holds the error {value}", "mend its formula")
    if isinstance(value, str):
        return tidy(unescape(value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        # A spreadsheet shows 15 digits, and the rest is noise: 0.35000000000000003.
        return Number(int(value) if value % 1 == 0 else f"{value:.15g}")
    hint = "spreadsheets make dates of entries such as 2-5: format the cell as text, and retype it"
    return Unusable.of(str(value), "this cell holds a date or a time", hint)


def _fill_merged(grid: Grid, xml: bytes) -> None:
    """A cell that is merged down over several rows counts in each."""
    filled = 0
    for found in _MERGED.finditer(xml):
        left, top, _, bottom = (bound or 1 for bound in range_boundaries(found[1].decode()))
        if top in grid.rows and (value := grid.node(top, left - 1).value):
            filled += max(0, bottom - top)
            if filled > MAX_SHEET_CELLS:
                message = f"more than {MAX_SHEET_CELLS:,} cells are merged, which is the limit"
                raise file_error(grid.path, message)
            for number in grid.rows.keys() & range(top + 1, bottom + 1):
                cells = grid.rows[number].cells
                cells += [""] * (left - len(cells))
                cells[left - 1] = value
