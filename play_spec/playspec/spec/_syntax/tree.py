"""Syntax trees, and the way back from a place in one to the spec."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from .._limits import MAX_NESTING

ExpressionKind: TypeAlias = Literal[
    "name", "literal", "attribute", "index", "prefix", "sum", "product", "comparison", "logic",
    "conditional", "list", "comprehension", "call", "method", "named",
]  # fmt: skip
StatementKind: TypeAlias = Literal[
    "if", "elif", "else", "for", "while", "let", "assign", "perform", "jump", "return", "emit",
    "choose", "choose_bare", "ask",
]  # fmt: skip
PartKind: TypeAlias = Literal["operator", "loop", "filter", "typed", "list_type", "map_type"]
Kind: TypeAlias = ExpressionKind | StatementKind | PartKind


class Mistake(Exception):
    """Text that cannot be parsed. `offset` is into its snippet."""

    def __init__(self, offset: int, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.offset = offset
        self.message = message
        self.hint = hint


def too_deep(offset: int) -> Mistake:
    message = f"this expression nests more than {MAX_NESTING} deep, which is the limit"
    return Mistake(offset, message, "give parts of it names, with 'let' or derived values")


class Snippet:
    """One string of a spec, or a line of a block with the lines that continue it."""

    def __init__(self, at: str) -> None:
        self.at = at
        self._starts = [0]
        self.pointers = [at]

    def continue_at(self, at: str, offset: int) -> None:
        self._starts.append(offset)
        self.pointers.append(at)

    def place(self, offset: int) -> tuple[str, int]:
        """The pointer of the string that holds an offset, and the index in that string."""
        part = max(bisect_right(self._starts, offset) - 1, 0)
        return self.pointers[part], offset - self._starts[part]


class Syntax:
    """A node. `offset` is where its own `text` (a name, literal or operator) is written.

    | kind | text | parts |
    | name, literal, operator | itself | |
    | call, emit, choose | the name | the arguments |
    | ask | the name | the question as a call, and the seat if there is one |
    | named | the field | the value |
    | attribute, method | the name after the dot | what is before it, then the arguments |
    | index | | the list or map, the index |
    | prefix | `not` or `-` | the operand |
    | sum, product, comparison | | operands, with operators between them |
    | logic | `and` or `or` | the operands |
    | conditional | | value, condition, value, condition, ..., the last value |
    | list | | the items |
    | comprehension | | the item, then `loop` and `filter` clauses |
    | loop | | one or two names, the list |
    | list_type, map_type | the table of a map | the item's type |
    | typed, let | the name, if any | the type and the value, whichever are there |
    | assign | the operator | the target, the value |
    """

    __slots__ = ("height", "kind", "last", "offset", "parts", "start", "text")

    def __init__(
        self, kind: Kind, offset: int, text: str = "", parts: Sequence["Syntax"] = (), rise: int = 0
    ) -> None:
        """`rise` is how much deeper than this node its first part nests."""
        self.kind = kind
        self.offset = offset
        self.text = text
        self.parts = parts
        self.height: int = 0
        # Where its first and last tokens begin, leaving aside the brackets that the grammar drops.
        self.start: int = offset
        self.last: int = offset
        if parts:
            self.start, self.last = min(offset, parts[0].start), max(offset, parts[-1].last)
            self.height = max(parts[0].height + rise, *[part.height for part in parts])
            if self.height > MAX_NESTING:
                raise too_deep(offset)

    def names(self) -> Iterator[str]:
        """Every bare name in this tree."""
        pending = [self]
        while pending:
            node = pending.pop()
            if node.kind == "name":
                yield node.text
            pending.extend(node.parts)
