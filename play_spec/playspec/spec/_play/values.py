"""The value of a key, read by its schema: code as it stands, and data much as in JSON."""

import math
import re
from itertools import pairwise
from typing import Any

from .._limits import MAX_NESTING
from .._schema.shapes import Schema
from .._sources import Node
from .forms import is_expression, kinds_of, member_schema
from .lines import Token, find, is_enclosed, split
from .text import Cut, Misread, PlayFile, as_code, as_template, unquoted

TEMPLATES = ("text", "else")
# The kernel counts the sections and rows around a value too.
_DEEPEST = MAX_NESTING - 10
_INT = re.compile(r"0|-?[1-9](?:_?[0-9]){0,15}")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_BOOLS = {"true": True, "false": False}


def code_of(file: PlayFile, tokens: list[Token]) -> Node:
    """Where it goes on in another line, one space stands for the break and any comment."""
    start = tokens[0].start
    gaps = ((before.end, after.start) for before, after in pairwise(tokens))
    breaks = ((a - start, b - start, " ") for a, b in gaps if file.text[a:b].strip(" \t"))
    return file.string(as_code(file.cut(start, tokens[-1].end).changed(breaks)), start)


def text_of(file: PlayFile, token: Token) -> Cut:
    return unquoted(file.cut(token.start, token.end))


def name_of(file: PlayFile, tokens: list[Token]) -> tuple[Node, list[Token]]:
    """A name, which may hold `.` and `-` or stand in quotes, and the tokens after it."""
    first = tokens[0]
    if first.kind == "text":
        return file.string(text_of(file, first), first.start), tokens[1:]
    if first.kind != "word":
        raise Misread(first.start, f"expected a name, but found '{first.text}'")
    count = 1
    for before, token in pairwise(tokens):
        if token.start > before.end or not (token.kind == "word" or token.text in (".", "-")):
            break
        count += 1
    return code_of(file, tokens[:count]), tokens[count:]


def value_of(
    file: PlayFile, tokens: list[Token], schema: Schema, key: str = "", depth: int = 0
) -> Node:
    first, kinds = tokens[0], kinds_of(schema)
    is_data = not is_expression(schema) and kinds not in (["string"], ["string", "integer"])
    if is_data and is_enclosed(tokens, "[{(" if kinds == ["array"] else "[{"):
        if depth >= _DEEPEST:
            message = f"this value nests more than {_DEEPEST} deep, which is the limit"
            raise Misread(first.start, message)
        return Node(_collection(file, tokens, schema, depth + 1), file, first.start)
    if len(tokens) == 1 and first.kind == "text" and not is_expression(schema):
        text = text_of(file, first)
        return file.string(as_template(text) if key in TEMPLATES and kinds else text, first.start)
    node = code_of(file, tokens)
    return node if kinds == ["string"] else node.holding(_literal(node.value, kinds))


def _literal(text: str, kinds: list[str]) -> Any:
    if _INT.fullmatch(text):
        return int(text)
    if "string" not in kinds and _DECIMAL.fullmatch(text) and math.isfinite(float(text)):
        return float(text) if text.strip("-0123456789") else text
    return _BOOLS.get(text, text)


def _collection(file: PlayFile, tokens: list[Token], schema: Schema, depth: int) -> Any:
    parts = split(tokens[1:-1])
    if tokens[0].text != "{":
        return [value_of(file, part, schema.get("items", {}), depth=depth) for part in parts]
    members: dict[str, Node] = {}
    for part in parts:
        name, rest = name_of(file, part)
        if find(rest, ":") or len(rest) < 2:
            raise Misread(name.start, "expected 'key: value' inside braces")
        inner = member_schema(schema, name.value)
        put(members, name.value, value_of(file, rest[1:], inner, name.value, depth), name.start)
    return members


def put(members: dict[str, Node], key: str, value: Node, key_start: int) -> None:
    if key in members:
        hint = f"it is also on line {members[key].locate(key=True).line}; keep one"
        raise Misread(key_start, f"duplicate: '{key}' is given twice", hint)
    members[key] = value._replace(key_start=key_start)
