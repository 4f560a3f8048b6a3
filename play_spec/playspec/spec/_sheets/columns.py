"""What a table declares, as far as reading a sheet needs it. The checker reports what is wrong."""

import re
import unicodedata
from typing import NamedTuple

from .._sources import Node, members

FUNCTION = "()"


class Column(NamedTuple):
    type: str
    """As written, without spaces; FUNCTION for a function column."""
    required: bool


def columns_of(table: Node | None) -> dict[str, Column]:
    columns = {}
    for name, node in members(members(table).get("columns")).items():
        if isinstance(node.value, str):
            kind, default, _ = node.value.partition("=")
            columns[name] = Column("".join(kind.split()), not default)
        elif isinstance(node.value, dict):
            columns[name] = Column(FUNCTION, False)
    return columns


def folded(name: str) -> str:
    """Headers and names are compared without regard to case, spaces and `_`."""
    return re.sub(r"[\s_\u200b\ufeff]", "", unicodedata.normalize("NFKC", name)).casefold()
