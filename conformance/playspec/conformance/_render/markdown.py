"""Markdown in which text from a spec stays text."""

import re
from collections.abc import Iterable, Sequence

from playspec.spec._shared import printable


def escaped(text: str) -> str:
    """Also keeps `@name` and `#1` from becoming a mention or a link."""
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[@#]|:(?=//)|(?<=www)(?=\.)", r"\g<0>&#8203;", text)


def fenced(lines: Iterable[str], language: str = "text") -> str:
    body = "\n".join(map(printable, lines))
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{fence}{language}\n{body}\n{fence}"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [list(head), ["---"] * len(head), *([escaped(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
