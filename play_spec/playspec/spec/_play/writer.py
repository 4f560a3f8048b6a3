"""Writes a JSON file's sections as `.play` text. What does not read back the same is left out."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from .._schema.shapes import Schema
from .additions import add_to
from .forms import FORMS, IN_A_TABLE, WHOLE, Form, is_block, is_expression, kinds_of, member_schema
from .reader import parse_play
from .text import quoted

# They hold little code, and editors check them against the schema.
_LEFT_IN_JSON = ("presets", "random", "targets", "migrations")
_INDENT = "    "
_WIDTH = 110
_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_PROSE = ("text", "else", "doc", "rows")
_DATA = re.compile(r"""[-\d.eE+_]*|true|false|[\[{"'].*""")
_TEXT_TYPE = re.compile(r"[\[\s]*text\b")


def split_off(document: Mapping[str, Any]) -> tuple[str, dict[str, Any], list[str]]:
    """The `.play` text, the JSON that is left, and the names of what could not be moved."""
    rest, groups, kept = dict(document), [], list[str]()
    for keyword, form in FORMS.items():
        section = document.get(form.section)
        if not section or form.section in _LEFT_IN_JSON:
            continue
        items: list[tuple[Any, Any]] = [(None, section)]
        if form.outline and (identity := form.outline.identity):
            items = [(item[identity], item) for item in section]
        elif form.outline:
            items = list(section.items())
        texts = [_exact(keyword, form, name, item) for name, item in items]
        if isinstance(section, list) and form.outline:
            # The JSON's items come first, so all those before one that stays must stay too.
            stay = max((at + 1 for at, text in enumerate(texts) if text is None), default=0)
            texts[:stay] = [None] * stay
        left = [item for item, text in zip(items, texts, strict=True) if text is None]
        kept += [form.section + ("" if name is None else f".{name}") for name, _ in left]
        if not left:
            del rest[form.section]
        elif form.outline:
            rest[form.section] = [it for _, it in left] if form.outline.identity else dict(left)
        groups.append(_spaced([text for text in texts if text]))
    return "\n".join(group + "\n" for group in groups if group), rest, kept


def _spaced(texts: list[str]) -> str:
    """Declarations of one line stand together."""
    pieces = texts[:1]
    for before, text in pairwise(texts):
        pieces += ["\n\n" if "\n" in before + text else "\n", text]
    return "".join(pieces)


def _exact(keyword: str, form: Form, name: Any, item: Any) -> str | None:
    wanted = {form.section: item}
    if form.outline:
        wanted[form.section] = [item] if form.outline.identity else {name: item}
    for is_careful in (False, True):
        text = "\n".join(_Writer(is_careful).declaration(keyword, form, name, item))
        if part := parse_play("", text, []):
            add_to(part.sections, [part], set(), [])
            if same(part.sections.plain(), wanted):
                return text
    return None


def same(one: Any, other: Any) -> bool:
    """Unlike ==, this tells true from 1."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


class _Writer:
    def __init__(self, is_careful: bool) -> None:
        """A careful writer quotes all text, and gives `doc` as a key."""
        self.is_careful = is_careful

    def declaration(
        self, keyword: str, form: Form, name: Any, item: Any, texts: frozenset[str] = frozenset()
    ) -> Iterator[str]:
        """`texts` are the keys, of a row, that hold text."""
        short = form.outline.short_for if form.outline else None
        is_long = isinstance(item, dict)
        keys = dict(item) if is_long else {short or WHOLE: item}
        head = keyword
        if form.outline:
            keys.pop(form.outline.identity or "(none)", None)
            head += f" {name if _NAME.fullmatch(str(name)) else quoted(name)}"
        yield from self.doc(keys)
        after: list[str] = []
        if form.section == "tables" and is_long:
            head, body, after = self.table(head, name, keys)
        else:
            # `= e` alone would read back as the short form.
            head += "" if is_long and list(item) == [short] else self.signature(form, keys)
            body = [*self.requirements(form, keys), *self.members(form, keys)]
        blocks = {k: keys.pop(k) for k in list(keys) if keys[k] and is_block(form.schema_of(k))}
        block = blocks.pop(form.block, None) if form.block is not None else None
        if isinstance(block, str) and body:
            keys[str(form.block)], block = block, None
        parts = [
            key
            if value is True and kinds_of(form.schema_of(key)) == ["boolean"]
            else f"{key} {self.value(value, form.schema_of(key), key in (*_PROSE, *texts))}"
            for key, value in keys.items()
        ]
        lines = _wrapped(head, parts)
        yield from lines[:-1]
        yield from _with_block(lines[-1], block if isinstance(block, str) else body + (block or []))
        for key, other in blocks.items():
            yield from _with_block(key, other)
        yield from after

    def doc(self, keys: dict[str, Any]) -> list[str]:
        if self.is_careful or not isinstance(keys.get("doc"), str):
            return []
        return [f"## {line}".rstrip() for line in keys.pop("doc").split("\n")]

    def signature(self, form: Form, keys: dict[str, Any]) -> str:
        text = ""
        if form.listed == WHOLE or (form.listed == "args" and keys.get("args")):
            text = f"({', '.join(keys.pop(str(form.listed)))})"
        elif form.listed == "args" and form.section != "feedback":
            text = "()"
        for mark, key in ((" -> ", "returns"), (": ", form.typed), (" = ", form.equals)):
            if key is not None and key in keys and (key == WHOLE or key in form.keys):
                text += mark + self.value(keys.pop(key), form.schema_of(key), False)
        return text

    def requirements(self, form: Form, keys: dict[str, Any]) -> Iterator[str]:
        if "requires" in form.keys and keys.get("requires"):
            for requirement in map(dict, keys.pop("requires")):
                yield from self.doc(requirement)
                head = f"require {_scalar(requirement.pop('that'))}"
                yield from _wrapped(head, [f"{k} {quoted(it)}" for k, it in requirement.items()])

    def members(self, form: Form, keys: dict[str, Any]) -> Iterator[str]:
        """In the schema's order, which is the order in which a scenario uses them."""
        for key, schema in form.keys.items() if form.section == "scenarios" else ():
            value = keys.get(key)
            if value and is_block(schema):
                yield from _with_block(key, keys.pop(key))
            elif value and isinstance(value, list):
                items = [self.value(it, schema["items"], False) for it in keys.pop(key)]
                first, *others = items
                rows = [[it] for it in items] if key == "expect" else _filled(first, others)
                yield from (f"{key} {', '.join(row)}" for row in rows)
            elif value and key in ("draws", "digest"):
                yield f"{key} {self.value(keys.pop(key), schema, key == 'digest')}"

    def table(self, head: str, name: str, keys: dict[str, Any]) -> tuple[str, list[str], list[str]]:
        """The heading, the lines under it, and the `cell` declarations after it."""
        columns = keys.pop("columns") if keys.get("columns") else {}
        data = {key: it for key, it in columns.items() if isinstance(it, str)}
        texts = frozenset(key for key, it in data.items() if _TEXT_TYPE.match(it))
        if declared := [f"{key}: {it}" for key, it in data.items()]:
            first, *others = declared
            head += "(" + f",\n{_INDENT * 2}".join(map(", ".join, _filled(first, others))) + ")"
        functions = [key for key in columns if key not in data]
        body, cells = list[str](), list[str]()
        for key in functions:
            body += self.declaration("column", IN_A_TABLE["column"], key, columns[key])
        rows = keys["rows"]
        if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            for row in map(dict, keys.pop("rows")):
                for key in (key for key in functions if row.get(key)):
                    cells += ["", *_with_block(f"cell {name}.{row['id']}.{key}", row.pop(key))]
                prose = texts | {*functions}
                body += self.declaration("row", IN_A_TABLE["row"], row["id"], row, prose)
        return head, body, cells

    def value(self, value: Any, schema: Schema, is_prose: bool) -> str:
        if isinstance(value, list):
            items = (self.value(it, schema.get("items", {}), is_prose) for it in value)
            return f"[{', '.join(items)}]"
        if isinstance(value, dict):
            members = (
                f"{key if _NAME.fullmatch(key) else quoted(key)}: "
                + self.value(it, member_schema(schema, key), is_prose)
                for key, it in value.items()
            )
            return f"{{{', '.join(members)}}}"
        if not isinstance(value, str) or is_expression(schema):
            return _scalar(value)
        is_data = kinds_of(schema) != ["string"] and _DATA.fullmatch(value)
        return quoted(value) if is_prose or is_data or self.is_careful else value


def _scalar(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _with_block(head: str, block: str | list[str]) -> list[str]:
    if isinstance(block, str):
        return [f"{head}: {block}"]
    return [head + ":" * bool(block), *(line and _INDENT + line for line in block)]


def _filled(first: str, others: list[str]) -> list[list[str]]:
    rows, width = [[first]], len(first)
    for part in others:
        width += len(part) + 2
        if width > _WIDTH - 2 * len(_INDENT):
            rows.append([])
            width = len(part)
        rows[-1].append(part)
    return rows


def _wrapped(head: str, parts: list[str]) -> list[str]:
    rows = map(", ".join, _filled(head, parts))
    return f",\n{_INDENT * 2}".join(rows).split("\n")
