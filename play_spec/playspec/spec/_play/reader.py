"""Reads a `.play` file into the tree that its JSON would give."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from .._errors import Problem
from .._hints import closest
from .._sources import Node, pointer
from .blocks import block_of, misindented
from .forms import ADDITIONS, FORMS, IN_A_TABLE, KEYWORDS, WHOLE, Form, is_block, kinds_of
from .lines import (
    Line,
    Token,
    body_end,
    check_tokens,
    find,
    heading_end,
    lines_of,
    outside_brackets,
    split,
    tokens_of,
)
from .text import Misread, PlayFile, as_code
from .values import code_of, name_of, put, value_of

_MAX_ERRORS = 200
_REQUIRE = re.compile(r"require\b(?!\s*(?:[-+*]?=|[.]))")
_LATE_REQUIRE = re.compile(r"require +\w")
_IN_CODE = ("if", "else", "for", "in", "and", "or", "not")
_SYNONYMS = {
    **dict.fromkeys(("def", "fn", "func"), "function"),
    **dict.fromkeys(("var", "let"), "state"),
    **{"action": "verb", "const": "param", "enum": "table", "struct": "record", "test": "scenario"},
    **{form.section: keyword for keyword, form in FORMS.items()},
}
_IN_JSON = ("spec_version", "id", "title", "version", "include", "extends", "view", "retired")


class Part(NamedTuple):
    """The sections of a file, and apart from them its `cells` and `streams`."""

    sections: Node
    additions: dict[str, Node]


class _Entry(NamedTuple):
    """A heading, with the `##` lines above it and the indented lines below."""

    doc: list[Line]
    line: Line
    tokens: list[Token]
    body: list[Line]


def parse_play(path: str, text: str, problems: list[Problem]) -> Part | None:
    """None if any declaration cannot be made out. Adds what is wrong to `problems`."""
    reader = _Reader(PlayFile(path, text))
    sections: dict[str, Node] = {}
    reader.declarations(_entries(lines_of(reader.file)), "", KEYWORDS, sections)
    problems += reader.problems
    if reader.problems:
        return None
    added = (form.section for form in ADDITIONS.values())
    additions = {key: sections.pop(key) for key in added if key in sections}
    return Part(Node(sections, reader.file, 0), additions)


def _entries(lines: list[Line]) -> Iterator[_Entry]:
    at, doc = 0, []
    while at < len(lines):
        line = lines[at]
        if not line.is_code:
            doc += [line] * (line.doc is not None)
            at += 1
            continue
        below = heading_end(lines, at)
        tokens = [token for each in lines[at:below] for token in tokens_of(each)]
        end = body_end(lines, below, line.indent)
        yield _Entry(doc, line, tokens, lines[below:end])
        at, doc = end, []


class _Reader:
    def __init__(self, file: PlayFile) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.at = ""

    def node(self, value: Any, start: int) -> Node:
        return Node(value, self.file, start)

    def declarations(
        self,
        entries: Iterator[_Entry],
        indent: str,
        forms: Mapping[str, Form],
        sections: dict[str, Node],
    ) -> None:
        above, last = self.at, None
        for entry in entries:
            keyword = entry.tokens[0]
            try:
                if last and is_block(last[0].keys.get(keyword.text, {})):
                    self.rest(entry, entry.tokens, *last)  # Such as `otherwise:`.
                    continue
                self.at, last = above, None
                if entry.line.indent != indent or entry.line.rest[0].isspace():
                    raise misindented(entry.line, indent)
                if keyword.text not in forms:
                    raise _unknown_keyword(entry, forms)
                last = forms[keyword.text], self.declaration(entry, forms[keyword.text], sections)
            except Misread as error:
                if len(self.problems) >= _MAX_ERRORS:
                    return
                place = self.file.locate(error.offset)
                self.problems.append(place.problem(self.at, error.message, error.hint))

    def declaration(self, entry: _Entry, form: Form, sections: dict[str, Node]) -> dict[str, Node]:
        """Adds it to its section, and gives its keys."""
        keyword, *tokens = entry.tokens
        keys: dict[str, Node] = {}
        name = self.node(form.section, keyword.start)
        self.at = pointer(self.at, form.section)
        if form.outline:
            if not tokens or tokens[0].kind not in ("word", "text"):
                check_tokens(tokens[:1] if tokens and not tokens[0].text.isascii() else [])
                message = f"a name must follow '{keyword.text}'"
                raise Misread(keyword.start, message, f"write it as in: {form.example}")
            name, tokens = name_of(self.file, tokens)
            identity = form.outline.identity
            earlier = sections[form.section].value if form.section in sections else ()
            self.at = pointer(self.at, len(earlier) if identity else name.value)
            if identity:
                is_int = kinds_of(form.keys[identity]) == ["integer"]
                keys[identity] = value_of(self.file, entry.tokens[1:2], {}) if is_int else name
        short = self.rest(entry, tokens, form, keys, is_heading=True)
        if entry.doc and "doc" in form.keys and "doc" not in keys:
            keys["doc"] = self.doc(entry.doc)
        value = self.node(keys, name.start)
        if WHOLE in (form.equals, form.listed, form.block):
            if WHOLE not in keys:
                message = f"this {keyword.text} is not complete"
                raise Misread(name.start, message, f"write it as in: {form.example}")
            value = keys[WHOLE]
        elif form.outline and short and short == form.outline.short_for and list(keys) == [short]:
            value = keys[short]
        self.store(sections, form, name, value)
        return keys

    def store(self, sections: dict[str, Node], form: Form, name: Node, value: Node) -> None:
        if form.outline is None:
            put(sections, form.section, value, name.start)
            return
        empty: Any = [] if form.outline.identity else {}
        items = sections.setdefault(form.section, self.node(empty, name.start)).value
        if type(items) is not type(empty):
            raise Misread(name.start, f"'{form.section}' is given in the heading already")
        if isinstance(items, list):
            items.append(value)
        else:
            put(items, name.value, value, name.start)

    def doc(self, lines: list[Line]) -> Node:
        return self.node("\n".join((line.doc or "").rstrip() for line in lines), lines[0].first)

    def rest(
        self,
        entry: _Entry,
        tokens: list[Token],
        form: Form,
        keys: dict[str, Node],
        *,
        is_heading: bool = False,
    ) -> str | None:
        """Reads what follows a name. Gives the key that was written without its own word."""
        is_typed = is_heading and form.typed and find(tokens, ":") == 0
        colon = find(tokens, ":", 1 if is_typed else 0)
        head, block, short = tokens[:colon], form.block, None
        check_tokens(head)
        if is_heading and form.outline:
            comma = find(head, ",")
            short = self.signature(head[:comma], form, keys)
            head = head[comma:]
        parts = split(head[1:] if head and head[0].text == "," else head)
        last = parts[-1] if parts and colon < len(tokens) else []
        if len(last) == 1 and is_block(form.keys.get(last[0].text, {})):
            block = parts.pop()[0].text
        for part in parts:
            self.key(part, form, keys)
        if colon < len(tokens):
            self.body(entry, tokens[colon], tokens[colon + 1 :], form, keys, block)
        elif under := next((line for line in entry.body if line.is_code), None):
            hint = "end the line above with ':' to open a block, or with ',' to go on"
            raise Misread(under.first, "unexpected indent", hint)
        return short

    def signature(self, tokens: list[Token], form: Form, keys: dict[str, Node]) -> str | None:
        """What stands between the name and the first comma."""
        if tokens and tokens[0].text == "(" and form.listed is not None:
            end = find(tokens, ")")
            if end > 1 or form.listed == WHOLE:
                keys[form.listed] = self.listed(tokens[: end + 1], form.listed)
            tokens = tokens[end + 1 :]
        if not tokens:
            return None
        mark, *value = tokens
        returns = "returns" if "returns" in form.keys else None
        key = {"=": form.equals, ":": form.typed, "->": returns}.get(mark.text)
        if key is None:
            if mark.text in form.keys:
                raise _missing_comma(mark)
            hint = f"write it as in: {form.example}"
            raise Misread(mark.start, f"unexpected '{mark.text}' after the name", hint)
        if not value:
            raise Misread(mark.start, f"a value must follow '{mark.text}'")
        keys[key] = self.value(value, form, key)
        return key

    def listed(self, tokens: list[Token], key: str) -> Node:
        parts = split(tokens[1:-1])
        if key != "columns":
            return self.node([code_of(self.file, part) for part in parts], tokens[0].start)
        columns: dict[str, Node] = {}
        for name, *rest in parts:
            if len(rest) < 2 or rest[0].text != ":":
                raise Misread(name.start, "expected a column and its type, as in 'cost: int'")
            put(columns, name.text, code_of(self.file, rest[1:]), name.start)
        return self.node(columns, tokens[0].start)

    def key(self, tokens: list[Token], form: Form, keys: dict[str, Node]) -> None:
        key, *value = tokens
        if key.kind != "word" or key.text[0].isdigit():
            hint = f"a value follows a comma and its key, as in: {form.example}"
            raise Misread(key.start, f"expected a key, but found {key.text!r}", hint)
        if "object" not in kinds_of(form.schema):
            hint = f"write it as in: {form.example}"
            raise Misread(key.start, f"unexpected '{key.text}': this takes no keys", hint)
        kinds = kinds_of(form.schema_of(key.text))
        if (value and value[0].text == "=") or (not value and kinds and "boolean" not in kinds):
            hint = f"write '{key.text} VALUE', with no '=' or ':' between them"
            raise Misread(key.start, f"'{key.text}' needs a value right after it", hint)
        node = self.value(value, form, key.text) if value else self.node(True, key.start)
        put(keys, key.text, node, key.start)

    def value(self, tokens: list[Token], form: Form, key: str) -> Node:
        for (_, before), (_, token) in pairwise(outside_brackets(tokens)):
            is_key = token.text in form.keys and token.text not in _IN_CODE
            ends_value = before.kind != "symbol" or before.text in (")", "]", "}")
            if is_key and ends_value and before.text not in _IN_CODE:
                raise _missing_comma(token)
        return value_of(self.file, tokens, form.schema_of(key), key)

    def body(
        self,
        entry: _Entry,
        colon: Token,
        inline: list[Token],
        form: Form,
        keys: dict[str, Node],
        block: str | None,
    ) -> None:
        lines = entry.body
        under = next((line for line in lines if line.is_code), None)
        if inline and block is None:
            hint = f"a key takes no colon; write it as in: {form.example}"
            raise Misread(colon.start, "unexpected ':'", hint)
        if inline and under:
            hint = "move what follows the colon to a line of its own"
            raise Misread(under.first, "unexpected indent", hint)
        if not inline and not lines:
            hint = "indent at least one line under it, or leave the colon out"
            raise Misread(colon.start, "nothing follows this ':'", hint)
        if block is None:
            self.members(lines, under.indent if under else "", form, keys)
        elif inline:
            is_one_line = inline[-1].end <= entry.line.end
            whole = self.file.cut(inline[0].start, entry.line.end)
            code = self.file.string(as_code(whole), inline[0].start) if is_one_line else None
            put(keys, block, code or code_of(self.file, inline), colon.start)
        else:
            if "requires" in form.keys and block == form.block:
                lines = self.requirements(lines, form, keys)
            if lines:
                put(keys, block, block_of(self.file, lines), colon.start)

    def requirements(self, lines: list[Line], form: Form, keys: dict[str, Node]) -> list[Line]:
        """Gives the lines that are left."""
        requirement = Form("requires", form.keys["requires"]["items"], 'require hp > 0, else "No."')
        items, done = [], 0
        for at, line in enumerate(lines):
            if at < done or not line.is_code:
                continue
            if not _REQUIRE.match(line.rest):
                break
            end = heading_end(lines, at)
            keyword, *tokens = (token for each in lines[at:end] for token in tokens_of(each))
            check_tokens(tokens)
            if not tokens:
                raise Misread(keyword.start, "a condition must follow 'require'")
            condition, *others = split(tokens)
            outer = [token for _, token in outside_brackets(condition)]
            words = [token.text for token in outer]
            if words.count("else") > words.count("if"):
                raise _missing_comma([token for token in outer if token.text == "else"][-1])
            members = {"that": self.value(condition, requirement, "that")}
            for part in others:
                self.key(part, requirement, members)
            if doc := [each for each in lines[done:at] if each.doc is not None]:
                members.setdefault("doc", self.doc(doc))
            items.append(self.node(members, keyword.start))
            done = end
        if late := next((line for line in lines[done:] if _LATE_REQUIRE.match(line.rest)), None):
            hint = "it is part of the guard, so it cannot read locals; move it up"
            raise Misread(late.first, "'require' must come before the block's statements", hint)
        if items:
            put(keys, "requires", self.node(items, items[0].start), items[0].start)
        return lines[done:]

    def members(self, lines: list[Line], indent: str, form: Form, keys: dict[str, Node]) -> None:
        """Further keys, a line each. The lines of a key that holds an array add up."""
        if form.section == "tables":
            self.declarations(_entries(lines), indent, IN_A_TABLE, keys)
            return
        for entry in _entries(lines):
            key, *tokens = entry.tokens
            schema = form.keys.get(key.text, {})
            if entry.line.indent != indent:
                raise misindented(entry.line, indent)
            if "array" not in kinds_of(schema) or is_block(schema) or not tokens:
                self.rest(entry, entry.tokens, form._replace(block=None, section=""), keys)
                continue
            check_tokens(tokens)
            if (colon := find(tokens, ":")) < len(tokens) or any(it.is_code for it in entry.body):
                hint = f"begin each line with '{key.text}', or end it with a comma to go on"
                start = tokens[colon].start if colon < len(tokens) else key.start
                raise Misread(start, f"'{key.text}' takes no block", hint)
            items = keys.setdefault(key.text, self.node([], key.start)).value
            if not isinstance(items, list):
                raise Misread(key.start, f"'{key.text}' is given in the heading already")
            if key.text == "play" and "expect" in keys and keys["expect"].key_start is None:
                # What is expected between two moves is checked there; in the heading, at the end.
                expected = keys.pop("expect")
                items.append(expected.holding({"expect": expected}))
            items += [value_of(self.file, it, schema.get("items", {})) for it in split(tokens)]


def _missing_comma(key: Token) -> Misread:
    return Misread(key.start, f"a comma is missing before '{key.text}'", "put ',' before each key")


def _unknown_keyword(entry: _Entry, forms: Mapping[str, Form]) -> Misread:
    kind, word, start = entry.tokens[0]
    if entry.line.rest.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return Misread(start, "a merge conflict marker", "resolve the conflict")
    if entry.line.rest.startswith(("//", "/*", "--")):
        return Misread(start, "expected a declaration", "a comment starts with #")
    if entry.line.rest.startswith("```"):
        return Misread(start, "a Markdown code fence is not a declaration", "delete both fences")
    if kind == "symbol" and not word.isascii():
        check_tokens(entry.tokens[:1])
    meant = _SYNONYMS.get(word) or closest(word, forms)
    hint = f"a line begins with one of: {', '.join(forms)}; indent the lines of a block"
    if word in _IN_JSON:
        hint = f"'{word}' belongs in a JSON file"
    elif word in IN_A_TABLE:
        hint = "indent it under its table, whose line ends with ':'"
    elif meant and meant in forms:
        hint = f"did you mean '{meant}', as in: {forms[meant].example}"
    return Misread(start, f"expected a declaration, but found {word[:40]!r}", hint)
