"""A problem as plain text."""

import re
import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._errors import Problem

_LONGEST_SENTENCE = 600
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# CI runners obey `::error` at the start of a line of a log, and `##[error]` or `##vso[` anywhere.
_LOG_COMMAND = re.compile(r"^\s*:(?=:)|#(?=#(?:vso)?\[)")


def printable(text: str) -> str:
    """Spells out whatever could steer a terminal or a CI log, or fail to encode."""
    if not text.isprintable():
        text = "".join(
            ascii(char)[1:-1] if unicodedata.category(char) in _UNPRINTABLE else char
            for char in text.replace("\t", " ")
        )
    return _LOG_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def render_problem(problem: "Problem", severity: str) -> str:
    place = ":".join(str(part) for part in (problem.file, problem.line, problem.column) if part)
    lines = [f"{place}{': ' if place else ''}{severity}: {_shorten(problem.message)}"]
    if problem.excerpt:
        number = str(problem.line)
        indent = _width(printable(problem.excerpt[: problem.caret]))
        lines.append(f"  {number} | {problem.excerpt}")
        lines.append(f"  {' ' * len(number)} | {' ' * indent}^")
    if problem.at:
        lines.append(f"  at {_shorten(problem.at)}")
    if problem.hint:
        lines.append(f"  hint: {_shorten(problem.hint)}")
    return "\n".join(map(printable, lines))


def _shorten(text: str) -> str:
    half = _LONGEST_SENTENCE // 2
    return text if len(text) <= _LONGEST_SENTENCE else f"{text[:half]} ... {text[-half:]}"


def _width(text: str) -> int:
    """Terminal cells: wide characters take two, and combining marks none."""
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me")
    )
