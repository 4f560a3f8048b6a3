"""Strings cut from a `.play` file, which remember where each character is written."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._sources import Node, SourceFile

TOKEN = re.compile(
    r"""[ \t]*+(?:
      (?P<word>[A-Za-z0-9_$]++)
    | (?P<text>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")
    | (?P<unclosed>['"].*)
    | (?P<comment>\#.*)
    | (?P<symbol>->|[=!<>]=|[^ \t])
    )""",
    re.VERBOSE | re.DOTALL,
)
_QUOTE_OR_ESCAPE = re.compile(r"""\\.|['"]""", re.DOTALL)
_REQUOTED = {'"': "'", "'": "\\'", '\\"': '"'}
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_ESCAPES = {"\\n": "\n", "\\\\": "\\", "\\'": "'", '\\"': '"'}
_HOLE = re.compile(r"\{\{|\{[^{}]*+\}")


class Misread(Exception):
    """A declaration cannot be made out."""

    def __init__(self, offset: int, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.offset, self.message, self.hint = offset, message, hint


class Cut(NamedTuple):
    """`offsets` has one more item than `text`, for its end."""

    text: str
    offsets: Sequence[int]

    def part(self, start: int, end: int) -> "Cut":
        return Cut(self.text[start:end], self.offsets[start : end + 1])

    def changed(self, changes: Iterable[tuple[int, int, "str | Cut"]]) -> "Cut":
        """With each stretch replaced. They come in order."""
        pieces, offsets, done = [], list[int](), 0
        for start, end, new in changes:
            if isinstance(new, str):
                new = Cut(new, [self.offsets[start]] * (len(new) + 1))
            pieces += [self.text[done:start], new.text]
            offsets += [*self.offsets[done:start], *new.offsets[:-1]]
            done = end
        if not pieces:
            return self
        return Cut("".join(pieces) + self.text[done:], [*offsets, *self.offsets[done:]])


class PlayFile(SourceFile):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self._offsets: dict[int, Sequence[int]] = {}

    def cut(self, start: int, end: int) -> Cut:
        return Cut(self.text[start:end], range(start, end + 1))

    def string(self, cut: Cut, start: int) -> Node:
        self._offsets[start] = cut.offsets
        return Node(cut.text, self, start)

    def offset_in_value(self, start: int, index: int) -> int:
        offsets = self._offsets.get(start, (start,))
        return offsets[min(index, len(offsets) - 1)]


def as_code(cut: Cut) -> Cut:
    """Hosts know only single quotes, so "Bob's" becomes 'Bob\\'s'."""
    if '"' not in cut.text:
        return cut
    changes = []
    for token in TOKEN.finditer(cut.text):
        if (token["unclosed"] or "").startswith('"'):
            raise never_closed(cut.offsets[token.start("unclosed")], '"')
        if token["text"]:
            known = _REQUOTED if token["text"][0] == '"' else {'\\"': '"'}
            marks = _QUOTE_OR_ESCAPE.finditer(cut.text, *token.span("text"))
            changes += [(*mark.span(), known[mark[0]]) for mark in marks if mark[0] in known]
    return cut.changed(changes)


def never_closed(offset: int, quote: str) -> Misread:
    hint = f"end it with {quote} on the same line"
    if quote == "'":
        hint += '; text with an apostrophe goes in double quotes: "Bob\'s turn"'
    return Misread(offset, "this text is never closed", hint)


def unquoted(cut: Cut) -> Cut:
    inner = cut.part(1, len(cut.text) - 1)
    changes = []
    for escape in _ESCAPE.finditer(inner.text):
        if escape[0] not in _ESCAPES:
            hint = "the only escapes are \\', \\\", \\\\ and \\n"
            raise Misread(inner.offsets[escape.start()], f"unknown escape '{escape[0]}'", hint)
        changes.append((*escape.span(), _ESCAPES[escape[0]]))
    return inner.changed(changes)


def as_template(cut: Cut) -> Cut:
    holes = (hole for hole in _HOLE.finditer(cut.text) if hole[0].count('"') > 1)
    return cut.changed((*hole.span(), as_code(cut.part(*hole.span()))) for hole in holes)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
