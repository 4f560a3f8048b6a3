"""The way from a JSON pointer back to a place in a real file."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from ._errors import Problem
from ._model.frozen import Frozen

_EXCERPT_REACH = 70
_LINE_BREAK = re.compile(r"\r\n?|\n")
_ESCAPE_OR_END = re.compile(
    r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.|\""
)


class Location(Frozen):
    """`text` is the value there if it is a string (a line of a block, say), else the excerpt."""

    file: str
    line: int
    column: int
    text: str
    excerpt: str
    caret: int
    cell: str = ""
    """In a sheet, as a spreadsheet names it: `C5`."""

    def problem(self, at: str, message: str, hint: str | None = None) -> Problem:
        message = f"cell {self.cell}: {message}" if self.cell else message
        return Problem(
            message, self.file, self.line, self.column, at, hint, self.excerpt, self.caret
        )


class SourceFile:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._escapes: dict[int, list[tuple[int, int]]] = {}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_BREAK.finditer(self.text))]

    def locate(self, offset: int, value: object = None) -> Location:
        starts = self._line_starts
        line = bisect_right(starts, offset)
        line_start = starts[line - 1]
        line_end = starts[line] if line < len(starts) else len(self.text)
        start = max(line_start, offset - _EXCERPT_REACH)
        end = min(line_end, offset + _EXCERPT_REACH)
        before = ("..." if start > line_start else "") + self.text[start:offset].lstrip()
        after = self.text[offset:end].rstrip() + ("..." if end < line_end - 2 else "")
        text = value if isinstance(value, str) else before + after
        return Location(self.path, line, offset - line_start + 1, text, before + after, len(before))

    def offset_in_value(self, start: int, index: int) -> int:
        """Where character `index` of the value at `start` is written."""
        return self.offset_in_string(start, index) if self.text.startswith('"', start) else start

    def offset_in_string(self, quote: int, index: int) -> int:
        """Where character `index` of the JSON string that opens at `quote` is written."""
        if quote not in self._escapes:
            self._escapes[quote] = self._find_escapes(quote)
        escapes = self._escapes[quote]
        known_index, offset = escapes[bisect_right(escapes, index, key=itemgetter(0)) - 1]
        return min(offset + index - known_index, len(self.text))

    def _find_escapes(self, quote: int) -> list[tuple[int, int]]:
        """The index and offset of the string's first character, and of each after an escape."""
        marks = [(0, quote + 1)]
        for match in _ESCAPE_OR_END.finditer(self.text, quote + 1):
            if match[0] == '"':
                break
            index, offset = marks[-1]
            marks.append((index + match.start() - offset + 1, match.end()))
        return marks


class Node(NamedTuple):
    """A JSON value and where it is written. The items of a dict or list `value` are Nodes."""

    value: Any
    file: SourceFile
    start: int
    key_start: int | None = None

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        return self.value

    def holding(self, value: Any) -> "Node":
        """Another value, said to be written at the same place."""
        return Node(value, self.file, self.start, self.key_start)

    def locate(self, index: int | None = None, *, key: bool = False) -> Location:
        """The place of the value, of a character in it, or of its key."""
        offset = self.start
        if key and self.key_start is not None:
            offset = self.key_start
        elif index is not None and index >= 0:
            offset = self.file.offset_in_value(offset, index)
        return self.file.locate(offset, self.value)


class Sources(Frozen):
    root: str
    files: Mapping[str, str | bytes]
    """The text of each file, but the bytes of a sheet."""
    tree: Node
    warnings: tuple[Problem, ...] = ()
    is_json: bool = True
    """Whether the kernel can read the files as they are."""

    def locate(self, at: str, index: int | None = None, *, key: bool = False) -> Location:
        node, is_there = self._nearest(at)
        return node.locate(index, key=key) if is_there else node.locate(key=True)

    def node_at(self, at: str) -> Node:
        """The value at a pointer or, if there is none, its nearest parent."""
        return self._nearest(at)[0]

    def _nearest(self, at: str) -> tuple[Node, bool]:
        node = self.tree
        for name in pointer_parts(at):
            value = node.value
            if isinstance(value, dict) and name in value:
                node = value[name]
            elif isinstance(value, list) and name.isdecimal() and int(name) < len(value):
                node = value[int(name)]
            else:
                return node, False
        return node, True


def members(node: Node | None) -> dict[str, Node]:
    """Of an object; anything else has none."""
    return node.value if node and isinstance(node.value, dict) else {}


def pointer_parts(at: str) -> list[str]:
    return [part.replace("~1", "/").replace("~0", "~") for part in at.split("/")[1:]]


def pointer(parent: str, *parts: str | int) -> str:
    return parent + "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in parts)
