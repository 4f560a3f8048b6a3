"""What the word at a place in a file names, and where that is declared."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playspec.spec._shared import (
    KEYWORDS,
    SPEC,
    TOKEN,
    CheckedSpec,
    Location,
    Node,
    Position,
    code as c,
    code_of,
    definition_of,
    name_span,
    pointer,
    site_at,
)

from .project import real
from .symbols import BUILT_INS, Symbol, symbols_of

# What the word before a name says that it is.
_LED_BY = {"on": "event", "emit": "event", "ask": "question", "rollout": "policy"}


class Found(NamedTuple):
    symbol: Symbol
    declared: Location | None


def word_at(text: str, offset: int) -> tuple[int, int]:
    """Its start and end; they are equal if there is none."""
    near = max(0, offset - 200)
    words = re.compile(r"[A-Za-z0-9_]+").finditer(text, near, offset + 200)
    return next((it.span() for it in words if it.start() <= offset <= it.end()), (offset, offset))


def look_up(spec: CheckedSpec, file: Path, text: str, offset: int) -> Found | None:
    start, end = word_at(text, offset)
    word, symbols = text[start:end], symbols_of(spec)
    path = next((path for path in spec.paths if real(path) == file), None)
    if not word or path is None:
        return None
    position = _position(spec, path, start) if spec.sources.files[path] == text else None
    site = position and site_at(spec, position)
    span = site and name_span(spec, site.node)
    if site and span and span.text == word:
        node, declared = site.node, definition_of(spec, site.node)
        if isinstance(node, c.LocalRef | c.Let | c.RunRef | c.AskedValue | c.IdOf):
            return Found(Symbol(word, "local", f"{word}: {node.type}"), declared)
        if declared:
            here = (it for it in symbols if it.name == word and _place(spec, it) == declared)
            if symbol := next(here, None):
                return Found(symbol, declared)
        if isinstance(node, c.BuiltinCall | c.Draw | c.ListMethod):
            return next((Found(it, None) for it in BUILT_INS if it.name == word), None)
    line = text[max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1 : start]
    if file.suffix == ".play":
        if any(token["comment"] for token in TOKEN.finditer(line)):
            return None
        if key := _key(line, word):
            return Found(key, None)
    local = position and _local_declared(spec, position, word)
    return local or _by_name(spec, symbols, path, line[-100:], word, start)


def _key(line: str, word: str) -> Symbol | None:
    """A declaration's keyword, or one of its keys, as the schema describes it."""
    if not line and word in KEYWORDS:
        form = KEYWORDS[word]
        section = SPEC["properties"].get(form.section, {})
        return Symbol(word, "keyword", form.example, section.get("description", ""))
    above = KEYWORDS.get(re.split(r"\W", line, maxsplit=1)[0])
    is_outside = line.count("(") == line.count(")")
    if above and is_outside and word in above.keys and line.rstrip().endswith(","):
        return Symbol(word, "keyword", word, above.keys[word].get("description", ""))
    return None


def _local_declared(spec: CheckedSpec, position: Position, word: str) -> Found | None:
    """An argument or a loop variable is no node, but its uses lead to it and have its type."""
    here = spec.sources.locate(*position)
    for node in c.walk(code_of(spec)):
        if isinstance(node, c.LocalRef) and node.name == word and definition_of(spec, node) == here:
            return Found(Symbol(word, "local", f"{word}: {node.type}"), here)
    return None


def _place(spec: CheckedSpec, symbol: Symbol) -> Location | None:
    return spec.sources.locate(symbol.at, key=True) if symbol.at else None


def _by_name(
    spec: CheckedSpec, symbols: list[Symbol], path: str, before: str, word: str, start: int
) -> Found | None:
    """For a name outside checked code: a declaration, a type, or in a line that has an error."""
    named = [it for it in symbols if it.name == word]
    lead = re.search(r"(\w+)(\.|\"?:? +\"?)$", before)

    def declared_here(symbol: Symbol) -> bool:
        node = spec.sources.node_at(symbol.at or "")
        return node.file.path == path and 0 <= start - (node.key_start or node.start) <= 1

    fitting = [it for it in named if declared_here(it)]
    if lead and lead[2] == ".":
        members = [it for it in named if it.owner]
        fitting = fitting or [it for it in members if it.owner == lead[1]] or members
    else:
        keyword = _LED_BY.get(lead[1], lead[1]) if lead else ""
        fitting = fitting or [it for it in named if it.keyword == keyword]
        fitting = fitting or [it for it in named if not it.owner] or named
    # With several of one name, any answer would be a guess.
    return Found(fitting[0], _place(spec, fitting[0])) if len(fitting) == 1 else None


def _position(spec: CheckedSpec, path: str, offset: int) -> Position | None:
    """The character of the spec's strings that is written at an offset."""
    strings = (
        (node.start, at, node)
        for at, node in _strings(spec.sources.tree, "")
        if node.file.path == path and node.start <= offset
    )
    start, at, node = max(strings, key=lambda it: it[0], default=(0, "", None))
    if node is None:
        return None
    indexes = range(len(node.value) + 1)
    index = bisect_right(indexes, offset, key=lambda it: node.file.offset_in_value(start, it)) - 1
    return Position(at, index) if 0 <= index < len(node.value) else None


def _strings(node: Node, at: str) -> Iterator[tuple[str, Node]]:
    if isinstance(node.value, str):
        yield at, node
    elif isinstance(node.value, dict | list):
        items = node.value.items() if isinstance(node.value, dict) else enumerate(node.value)
        for key, item in items:
            yield from _strings(item, pointer(at, key))
