"""Results go to stdout; progress and warnings go to stderr. Text from a spec stays text."""

import contextlib
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from playspec.spec._shared import printable_lines

if TYPE_CHECKING:
    from rich.console import Console

JSON_FORMAT = 1
_PROGRESS_LINE_SEC = 10.0
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+|/\d+)?")
_EXCEL_KEEPS = re.compile(r"0|-?[1-9]\d{0,14}")
_EXCEL_READS = re.compile(
    r"(?=.{1,4000}$)(?=.*\d)([-+\d\s/.,:%$()]|(?<=\d)e|[ap]m|"
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+)++",
    re.IGNORECASE,
)
_LONGEST_LITERAL = 255


def say(text: str = "") -> None:
    print(printable_lines(text))


def warn(text: str) -> None:
    print(printable_lines(text), file=sys.stderr)


def json_text(result: Mapping[str, Any]) -> str:
    return json.dumps({"format": JSON_FORMAT, **result}, ensure_ascii=False, indent=2)


def print_json(result: Mapping[str, Any]) -> None:
    print(json_text(result))


def print_csv(rows: Iterable[Iterable[object]], excel: bool = False) -> None:
    """Excel takes a file for UTF-8 only if it begins with a byte order mark."""
    import csv

    print("\ufeff" * excel, end="")
    for row in rows:
        line = io.StringIO()
        # The writer quotes only the characters of its own line end, so let it have both.
        csv.writer(line, lineterminator="\r\n").writerow(
            map(excel_cell if excel else csv_cell, row)
        )
        print(line.getvalue().removesuffix("\r\n"), end="\r\n" if excel else "\n")


def excel_cell(value: object) -> str:
    """What Excel would turn into a date, or round, goes in as a formula that is only that text."""
    cell = csv_cell(value)
    if isinstance(value, float) or _EXCEL_KEEPS.fullmatch(cell) or not _EXCEL_READS.fullmatch(cell):
        return cell
    pieces = (cell[i : i + _LONGEST_LITERAL] for i in range(0, len(cell), _LONGEST_LITERAL))
    return "=" + "&".join(f'"{piece}"' for piece in pieces)


def csv_cell(value: object) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return "'" + value if is_formula and not _NUMBER.fullmatch(value) else value


def console(*, stderr: bool = False) -> "Console":
    """A Rich console that reads no markup: style with `rich.text.Text(printable_lines(...))`."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with 1, which blames the game.

    return PipeAwareConsole(
        stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True
    )


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Gives `show(label, done, total)`: a bar on a terminal, else a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress as bars

    columns = [
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    ]
    with bars.Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda label, done, total: bar.update(
            task, description=printable_lines(label), completed=done, total=total
        )


def _progress_lines() -> Callable[[str, int, int], None]:
    from time import monotonic

    last_label, last_time = "", 0.0

    def show(label: str, done: int, total: int) -> None:
        nonlocal last_label, last_time
        if label != last_label or monotonic() - last_time >= _PROGRESS_LINE_SEC:
            last_label, last_time = label, monotonic()
            warn(f"{label}: {done:,}/{total:,}")

    return show
