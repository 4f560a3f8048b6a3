"""CSV and TSV."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from .._errors import Problem, SpecError
from .grid import Grid, tidy

_DELIMITERS = ",;\t"
_ROWS_COMPARED = 200


def read_delimited(path: str, text: str, fit: Callable[[list[str]], int]) -> Grid:
    """The delimiter is the one that gives the row which, by `fit`, is most like the header."""

    def best_fit(delimiter: str) -> int:
        best = 0
        with suppress(csv.Error):
            for _, cells in islice(_records(text, delimiter, strict=False), _ROWS_COMPARED):
                best = max(best, fit(cells))
        return best

    delimiter = max(_DELIMITERS, key=lambda it: (best_fit(it), text.count(it)))
    grid = Grid(path, delimiter=delimiter)
    line = 1
    try:
        for number, (last_line, cells) in enumerate(_records(text, delimiter, strict=True), 1):
            grid.add(number, line, [tidy(cell) for cell in cells])
            line = last_line + 1
    except csv.Error as error:
        hint = 'a cell that begins with " ends with one, and has "" for each one inside it'
        message = f"the row that begins here cannot be read: {error}"
        raise SpecError([Problem(message, path, line, 1, hint=hint)]) from None
    return grid


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return ((reader.line_num, cells) for cells in reader)
