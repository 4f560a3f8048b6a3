"""A target's names for the spec's names, and the characters that it must not print."""

import re
from collections.abc import Container

UNPRINTED = re.compile("[\0-\x1f\x7f-\xa0\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
"""What a literal escapes. `str.isprintable` would make exports vary with the Python release."""


class Names:
    """Hands out names that differ from each other, and from those of an outer scope."""

    def __init__(self, outer: Container[str]) -> None:
        self._outer = outer
        self._taken: set[str] = set()
        self._clashes: dict[str, int] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._taken or name in self._outer

    def take(self, wanted: str) -> str:
        name = wanted = wanted if wanted.isidentifier() else re.sub(r"\W", "_", wanted)
        while name in self:
            count = self._clashes[wanted] = self._clashes.get(wanted, 0) + 1
            name = f"{wanted}_{count if count > 1 else ''}"
        self._taken.add(name)
        return name
