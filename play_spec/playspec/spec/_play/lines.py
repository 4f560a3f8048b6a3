"""Cuts a `.play` file into declarations: a heading's tokens, and the lines indented under it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._hints import SMART_QUOTES, odd_character
from .._limits import MAX_NESTING
from .forms import KEYWORDS
from .text import TOKEN, Misread, PlayFile, never_closed

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LINE = re.compile(r"([ \t]*+)([^\r\n]*+)(?:\r\n?|\n|\Z)")
_DECLARATION = re.compile(rf"(?:{'|'.join(KEYWORDS)})(?: +(?!(?:if|for|in|and|or)\b)[\w\"]|:)")
_DOC = re.compile(r"##(?!#) ?(.*)")


class Line(NamedTuple):
    start: int
    indent: str
    rest: str

    @property
    def first(self) -> int:
        return self.start + len(self.indent)

    @property
    def end(self) -> int:
        return self.first + len(self.rest)

    @property
    def is_code(self) -> bool:
        return bool(self.rest.strip()) and not self.rest.startswith("#")

    @property
    def doc(self) -> str | None:
        found = _DOC.fullmatch(self.rest)
        return found[1] if found else None


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def lines_of(file: PlayFile) -> list[Line]:
    return [Line(it.start(), it[1], it[2]) for it in _LINE.finditer(file.text)]


def tokens_of(line: Line) -> Iterator[Token]:
    for found in TOKEN.finditer(line.rest.rstrip(" \t")):
        kind = found.lastgroup or ""
        if kind != "comment":
            yield Token(kind, found[kind], line.first + found.start(kind))


def depth_change(line: Line) -> int:
    marks = [token.text for token in tokens_of(line)]
    return sum(mark in CLOSERS for mark in marks) - sum(mark in (")", "]", "}") for mark in marks)


def _begins_declaration(line: Line) -> bool:
    """Such a line ends a bracket that was left open, which would swallow the rest of the file."""
    return not line.indent and _DECLARATION.match(line.rest) is not None


def heading_end(lines: list[Line], at: int) -> int:
    """Past the line at `at`, and those onto which a comma or an open bracket carries it."""
    depth = 0
    for index in range(at, len(lines)):
        line = lines[index]
        if index > at and _begins_declaration(line):
            return index
        depth += depth_change(line)
        if line.is_code and depth <= 0 and [it.text for it in tokens_of(line)][-1:] != [","]:
            return index + 1
    return len(lines)


def body_end(lines: list[Line], at: int, indent: str) -> int:
    """Past the last line from `at` on that is indented further than `indent`."""
    end, depth = at, 0
    for index in range(at, len(lines)):
        line = lines[index]
        is_inside = len(line.indent) > len(indent) or (depth > 0 and not _begins_declaration(line))
        if line.is_code and not is_inside:
            break
        if line.is_code or (len(line.indent) > len(indent) and line.rest.strip()):
            end, depth = index + 1, max(0, depth + depth_change(line))
    return end


def check_tokens(tokens: list[Token]) -> None:
    """Raises Misread unless quotes and brackets pair up, and all else is ASCII."""
    opened: list[Token] = []
    for token in tokens:
        kind, text, start = token
        if kind == "unclosed":
            raise never_closed(start, text[0])
        if kind != "symbol":
            continue
        if text in SMART_QUOTES:
            raise Misread(start, f"a smart quote ({text})", 'use straight quotes: "text"')
        if not (text.isascii() and text.isprintable()):
            message, hint = odd_character(text)
            raise Misread(start, message, hint or 'names are ASCII, and text goes in "quotes"')
        if text in CLOSERS:
            opened.append(token)
            if len(opened) > MAX_NESTING + 1:
                message = f"brackets nest more than {MAX_NESTING} deep, which is the limit"
                raise Misread(start, message)
        elif text in (")", "]", "}"):
            if not opened:
                raise Misread(start, f"unexpected '{text}': no bracket is open", "delete it")
            if CLOSERS[opener := opened.pop().text] != text:
                message = f"'{text}' does not match the open bracket '{opener}'"
                raise Misread(start, message, f"close it with '{CLOSERS[opener]}'")
    if opened:
        _, text, start = opened[-1]
        raise Misread(start, f"the bracket '{text}' is never closed", f"add '{CLOSERS[text]}'")


def outside_brackets(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    """The outermost brackets themselves are among them."""
    depth = 0
    for index, token in enumerate(tokens):
        depth -= token.text in (")", "]", "}")
        if depth <= 0:
            yield index, token
        depth += token.text in CLOSERS


def find(tokens: list[Token], mark: str, start: int = 0) -> int:
    """Where the mark first stands outside brackets, or else the end."""
    found = (at for at, token in outside_brackets(tokens) if token.text == mark and at >= start)
    return next(found, len(tokens))


def split(tokens: list[Token]) -> list[list[Token]]:
    """At the commas outside brackets. The last may have nothing after it."""
    commas = [at for at, token in outside_brackets(tokens) if token.text == ","]
    parts = [tokens[a + 1 : b] for a, b in zip([-1, *commas], [*commas, len(tokens)], strict=True)]
    for part, comma in zip(parts, commas, strict=False):
        if not part:
            raise Misread(tokens[comma].start, "nothing stands before this comma", "delete it")
    return [part for part in parts if part]


def is_enclosed(tokens: list[Token], openers: str) -> bool:
    """Whether the first token is a bracket that the last closes."""
    opens = tokens[0].text in CLOSERS and tokens[0].text in openers
    return opens and len(list(outside_brackets(tokens))) == 2
