"""JSON with positions. Slips whose meaning is plain are reported, and reading goes on."""

import json
import math
import re
from typing import Any, NoReturn

from ._errors import Problem
from ._hints import SMART_QUOTES, ascii_lookalike, odd_character
from ._limits import MAX_NESTING
from ._sources import Node, SourceFile, pointer

_MAX_DIGITS = 400
_MAX_SLIPS = 200
_SPACE = re.compile(r"[ \t\r\n]*+")
_COMMENT = re.compile(r"(?://|#)[^\r\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING = re.compile(r'"((?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+)("?)')
_MISQUOTED = re.compile(
    rf"""'([^'\r\n]*+)'|[{SMART_QUOTES}]([^\r\n]*?)["{SMART_QUOTES}](?=\s*[,:\]}}，：])"""
)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(\.[0-9]++)?([eE][+-]?[0-9]++)?")
_WORD = re.compile(r"[\w$.+-]++")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DOUBTFUL = re.compile(r"[\ud800-\udfff]|\\u[dD][89a-fA-F]|[0-9]{300}")
_SMART_END = re.compile(rf"[{SMART_QUOTES}](?=[\s,\]}}]*+\Z|\s*+:)")
_WORDS = {"true": True, "false": False, "null": None}
_CLOSERS = {"{": "}", "[": "]"}


class _Unreadable(Exception):
    """Reading cannot go on."""


def parse_json(
    file: SourceFile, problems: list[Problem], nesting: int = MAX_NESTING
) -> Node | None:
    """The file's value, or None if it cannot be made out. Adds what is wrong to `problems`."""
    reader = _Reader(file, nesting)
    try:
        return reader.document()
    except _Unreadable:
        return None
    finally:
        problems += reader.problems


def parse_plain_json(text: str, nesting: int = MAX_NESTING) -> Any:
    """A quick way for big saves and replays. Raises ValueError where `parse_json` might object."""
    if _DOUBTFUL.search(text):
        raise ValueError
    value = json.loads(text, object_pairs_hook=_distinct, parse_constant=int, parse_float=_finite)
    level = [value]
    for _ in range(nesting + 1):
        holders = [item for item in level if isinstance(item, dict | list)]
        if not holders:
            return value
        level = [x for item in holders for x in (item.values() if isinstance(item, dict) else item)]
    raise ValueError


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError
    return members


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError
    return value


class _Reader:
    def __init__(self, file: SourceFile, nesting: int) -> None:
        self.nesting = nesting
        self.file = file
        self.text = file.text
        self.offset = 0
        self.path: list[str | int] = []
        self.problems: list[Problem] = []

    def slip(self, offset: int, message: str, hint: str | None = None) -> None:
        at = pointer("", *self.path)
        self.problems.append(self.file.locate(offset).problem(at, message, hint))
        if len(self.problems) >= _MAX_SLIPS:
            raise _Unreadable

    def fail(self, offset: int, message: str, hint: str | None = None) -> NoReturn:
        self.slip(offset, message, hint)
        raise _Unreadable

    def document(self) -> Node:
        if not self.peek():
            self.fail(0, "the file is empty", "it should hold JSON")
        node = self.value(None)
        if self.peek():
            hint = "look for a bracket that closes too early"
            self.fail(self.offset, "there is more text after the end of the JSON", hint)
        return node

    def peek(self) -> str:
        """The next character that counts, or "" at the end."""
        while True:
            space = _SPACE.match(self.text, self.offset)
            assert space
            offset = self.offset = space.end()
            char = self.text[offset : offset + 1]
            if char in ("/", "#") and (comment := _COMMENT.match(self.text, offset)):
                self.slip(offset, "JSON has no comments", 'delete it, or move it to a "doc" key')
                self.offset = comment.end()
            elif char <= "~" or char in SMART_QUOTES:
                return char
            elif char.isspace() or char in "\ufeff\u200b":
                self.slip(offset, *odd_character(char))
                self.offset += 1
            else:
                plain = ascii_lookalike(char)
                return plain if plain and plain in "{}[]:," else char

    def take(self) -> None:
        """Steps over the punctuation that `peek` gave."""
        if (char := self.text[self.offset]) > "~":
            self.slip(self.offset, *odd_character(char))
        self.offset += 1

    def value(self, key_start: int | None) -> Node:
        char = self.peek()
        start = self.offset
        value: Any
        if char in _CLOSERS:
            if len(self.path) >= self.nesting:
                self.fail(start, f"JSON nests more than {self.nesting} deep, which is the limit")
            value = self.members() if char == "{" else self.items()
        else:
            value = self.string() if self.at_string(char) else self.scalar(char)
        return Node(value, self.file, start, key_start)

    def members(self) -> dict[str, Node]:
        members: dict[str, Node] = {}
        opened = self.offset
        self.take()
        while self.more("{", opened, first=not members):
            start = self.offset
            key = self.key()
            self.path.append(key)
            if self.peek() != ":":
                self.unexpected("':' after the key")
            self.take()
            if key in members:
                line = members[key].locate(key=True).line
                self.slip(start, f"duplicate key '{key}'", f"it is also on line {line}; keep one")
            node = self.value(start)
            members.setdefault(key, node)
            self.path.pop()
        return members

    def items(self) -> list[Node]:
        items: list[Node] = []
        opened = self.offset
        self.take()
        while self.more("[", opened, first=not items):
            self.path.append(len(items))
            items.append(self.value(None))
            self.path.pop()
        return items

    def more(self, opener: str, opened: int, *, first: bool) -> bool:
        """Steps over a comma or the closing bracket, and tells whether an item follows."""
        closer = _CLOSERS[opener]
        end_of_last = self.offset
        char = self.peek()
        if char == "," and not first:
            comma = self.offset
            self.take()
            char = self.peek()
            if char == closer:
                self.slip(comma, f"trailing comma before '{closer}'", "delete the comma")
        elif char not in ("", "}", "]") and not first:
            self.missing_comma(end_of_last, closer)
        if char == closer:
            self.take()
            return False
        if not char:
            self.fail(
                opened, f"this '{opener}' is never closed", f"the file ends before its '{closer}'"
            )
        if char in "}]":
            line = self.file.locate(opened).line
            hint = f"the '{opener}' on line {line} is still open"
            self.fail(self.offset, f"expected '{closer}', but found '{char}'", hint)
        return True

    def missing_comma(self, end_of_last: int, closer: str) -> None:
        gap = self.text[end_of_last : self.offset]
        char = self.text[self.offset]
        if gap and char in '"{[':
            self.slip(end_of_last, "a comma is missing", "put ',' between items")
        elif char == ":" and closer == "]":
            self.unexpected("',' or ']'", "an array holds no keys: is a ']' missing before this?")
        elif self.text[end_of_last - 1] == '"' and not gap:
            hint = "a double quote ends a JSON string; in code, write text in 'single quotes'"
            self.unexpected(f"a comma or '{closer}'", hint)
        else:
            self.unexpected(f"a comma or '{closer}'")

    def unexpected(self, wanted: str, hint: str | None = None) -> NoReturn:
        char = self.text[self.offset : self.offset + 1]
        if not char:
            self.fail(len(self.text.rstrip()), f"the file ends where {wanted} should be")
        if self.text.startswith(("<<<<<<<", "=======", ">>>>>>>"), self.offset):
            self.fail(self.offset, "a merge conflict marker", "resolve the conflict")
        if self.text.startswith("```", self.offset):
            self.fail(self.offset, "a Markdown code fence is not JSON", "delete both fence lines")
        if not (char.isascii() and char.isprintable()) and not char.isalnum():
            self.fail(self.offset, *odd_character(char))
        self.fail(self.offset, f"expected {wanted}, but found '{char}'", hint)

    def key(self) -> str:
        if self.at_string(self.text[self.offset]):
            return self.string()
        word = _WORD.match(self.text, self.offset)
        if not word:
            self.unexpected("a key in double quotes")
        self.slip(self.offset, "a key must be in double quotes", f'write "{word[0]}"')
        self.offset = word.end()
        return word[0]

    @staticmethod
    def at_string(char: str) -> bool:
        return char == '"' or (char != "" and char in "'" + SMART_QUOTES)

    def string(self) -> str:
        start = self.offset
        match = _STRING.match(self.text, start)
        if not match:
            return self.misquoted()
        if not match[2]:
            self.broken_string(start, match.end())
        self.offset = match.end()
        value: str = json.loads(match[0]) if "\\" in match[1] else match[1]
        if not value.isascii() and (half := _SURROGATE.search(value)):
            self.slip(
                self.file.offset_in_string(start, half.start()),
                f"lone surrogate \\u{ord(half[0]):04x}",
                "it is half of a character: write both halves, or the character itself",
            )
            return _SURROGATE.sub("\ufffd", value)
        return value

    def misquoted(self) -> str:
        start, char = self.offset, self.text[self.offset]
        kind = "a single quote" if char == "'" else f"a smart quote ({char})"
        self.slip(start, f"{kind} cannot open a JSON string", 'use the straight double quote "')
        match = _MISQUOTED.match(self.text, start)
        if not match:
            raise _Unreadable
        self.offset = match.end()
        return match[1] or match[2] or ""

    def broken_string(self, start: int, stop: int) -> NoReturn:
        char = self.text[stop : stop + 1]
        if char == "\\":
            hint = "write a backslash as \\\\, and a code point as \\u and four hex digits"
            self.fail(stop, f"JSON has no escape '{self.text[stop : stop + 2]}'", hint)
        if char not in ("", "\r", "\n"):
            name = "a tab" if char == "\t" else f"control character U+{ord(char):04X}"
            self.fail(stop, f"{name} inside a JSON string", f"write {json.dumps(char)[1:-1]}")
        if smart := _SMART_END.search(self.text, start, stop):
            message = f"a smart quote ({smart[0]}) cannot close a JSON string"
            self.fail(smart.start(), message, 'use the straight double quote "')
        self.fail(start, "this string is never closed", 'end it with " on the same line')

    def scalar(self, char: str) -> Any:
        start = self.offset
        match = _WORD.match(self.text, start)
        if not match:
            self.unexpected("a value", "delete the extra comma" if char == "," else None)
        word = match[0]
        self.offset = match.end()
        if word in _WORDS:
            return _WORDS[word]
        if number := _NUMBER.fullmatch(word):
            if len(word) > _MAX_DIGITS or not math.isfinite(float(word)):
                self.fail(start, "this number is out of range")
            return float(word) if number[1] or number[2] else int(word)
        if word.lower() in ("true", "false"):
            self.slip(start, f"'{word}' is not JSON", f"write {word.lower()}")
            return word.lower() == "true"
        self.slip(start, *_not_a_value(word))
        raise _Unreadable


def _not_a_value(word: str) -> tuple[str, str | None]:
    if ascii_lookalike(word[0]):
        return odd_character(word[0])
    if word.lower() in ("none", "null", "nil", "undefined"):
        return f"'{word}' is not JSON", "give a value, or leave the key out"
    if word[0] in "+-.0123456789" or word in ("NaN", "Infinity"):
        return f"'{word}' is not a JSON number", "write digits, with no leading zero, '+' or '_'"
    return f"'{word}' is not JSON", "put text and expressions in double quotes"
