"""What is wrong with a spec or another input file, as plain data."""

from collections.abc import Iterable
from typing import Any

from ._model.frozen import Frozen
from ._render import render_problem


class Problem(Frozen):
    """An error or a warning. Lines and columns count from 1, in code points; None if unknown.

    `excerpt` is the source line around the column, and `caret` the column's offset in it.
    """

    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    at: str = ""
    hint: str | None = None
    excerpt: str | None = None
    caret: int = 0

    def to_json(self) -> dict[str, Any]:
        return {key: self[key] for key in ("file", "line", "column", "at", "message", "hint")}

    def render(self, severity: str = "error") -> str:
        """Plain text, safe for a terminal: place, cause, source line, caret, pointer and hint."""
        return render_problem(self, severity)

    def __getitem__(self, key: str) -> Any:
        """A problem also reads like its JSON form: `error["line"]`."""
        return self.__dict__[key]

    def __str__(self) -> str:
        return self.render()


class SpecError(Exception):
    """Bad input. `errors` holds every problem that was found."""

    def __init__(self, errors: Iterable[Problem]) -> None:
        self.errors = list(errors)
        super().__init__(self.errors)

    def __str__(self) -> str:
        return "\n\n".join(error.render() for error in self.errors)
