"""A table of text, which the terminal lines up and the page marks up."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """`aligns` has `<` or `>` for each column."""

    heads: Sequence[str]
    aligns: str
    rows: Sequence[Sequence[str]]

    def lines(self) -> list[str]:
        rows = [self.heads, *self.rows] if any(self.heads) else self.rows
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [
            "  ".join(
                f"{cell:{align}{width or ''}}"
                for cell, align, width in zip(row, self.aligns, widths, strict=True)
            ).rstrip()
            for row in rows
        ]


def text_of(*parts: "str | Table | Sequence[str]") -> str:
    """Paragraphs and tables, a blank line apart. Empty ones are left out."""
    blocks = [part.lines() if isinstance(part, Table) else part for part in parts]
    return "\n\n".join(b if isinstance(b, str) else "\n".join(b) for b in blocks if b)
