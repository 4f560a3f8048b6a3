"""A compiled expression, and what is known about its value."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH

# How tightly an expression binds, as in Python's grammar.
TERNARY, OR, AND, NOT, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(9)

FRESH: frozenset[str] = frozenset()
CONSTANT = frozenset({"$constant"})

_HARMLESS = re.compile(r"(?:(?<=\blen)\(|(?<![\w)])\(|[\w)+*<>=!. -]){1,160}")


class Code(NamedTuple):
    """Python source for one value.

    `low` and `high` bound an int, or every int in a list, and `size` bounds a list's length.
    `roots` names the variables whose lists and records the value may share; a value with none
    is fresh, and can be kept without a copy. No value ever shares a part with itself.
    `lazy` is a cheaper form for a list that is only looped over or searched, and `ends` are
    the bounds of a range, where a comparison with them runs just as the range would.
    """

    text: str
    binds: int = ATOM
    low: int = -MAX_INT
    high: int = MAX_INT
    size: int = MAX_LENGTH
    roots: frozenset[str] = FRESH
    depth: int = 0
    lazy: str | None = None
    distinct: bool = False
    ends: tuple[str, str] | None = None

    def within(self, binds: int) -> str:
        """The text, for a place that needs at least this binding."""
        return self.text if self.binds >= binds else f"({self.text})"

    @property
    def simple(self) -> bool:
        """A name or a number: it cannot fault, and may be written twice."""
        return self.text.isidentifier() or self.text.removeprefix("-").isdecimal()

    @property
    def harmless(self) -> bool:
        """Short, and made of names, numbers, `len` and operators that cannot fault."""
        return _HARMLESS.fullmatch(self.text) is not None

    @property
    def iterable(self) -> str:
        return self.lazy or self.within(OR)

    def renamed(self, text: str, binds: int = ATOM) -> "Code":
        """The same value, reached through other text."""
        return Code(text, binds, self.low, self.high, self.size, self.roots, 0, None, self.distinct)

    def part(self, text: str) -> "Code":
        """An item of this list."""
        return Code(text, ATOM, self.low, self.high, roots=self.roots)


def number(value: int) -> Code:
    return Code(str(value), ATOM if value >= 0 else UNARY, value, value)


def either(text: str, binds: int, choices: Iterable[Code]) -> Code:
    """A value that is one of the choices."""
    codes = list(choices)
    if not codes:
        return Code(text, binds, 0, 0, 0)
    low, high = min(code.low for code in codes), max(code.high for code in codes)
    roots = FRESH.union(*(code.roots for code in codes))
    return Code(text, binds, low, high, max(code.size for code in codes), roots)


def call(function: str, *args: Code | str) -> str:
    return f"{function}({', '.join(arg if isinstance(arg, str) else arg.text for arg in args)})"


def string(text: str) -> str:
    """A literal in which any text stays text."""
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'


def tuple_of(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


def dict_of(entries: Iterable[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{string(key)}: {value}" for key, value in entries) + "}"
