"""A snapshot's values as JSON, and as the spec's own code."""

from collections.abc import Iterator
from typing import Any

from playspec.balance._exact.cards import face_up
from playspec.sim._shared import Json
from playspec.spec._shared import CheckedSpec, types as t


class Unwritable(Exception):
    """The language has no way to spell a list of maps."""


def json_of(spec: CheckedSpec, type_: t.Type, value: Any) -> Json:
    match type_:
        case t.ListType(item):
            return [json_of(spec, item, it) for it in value]
        case t.MapType(table, item):
            pairs = zip(spec.tables[table].rows, value, strict=True)
            return {row: json_of(spec, item, it) for row, it in pairs}
        case t.RecordType(record):
            fields = zip(spec.records[record].fields.values(), value, strict=True)
            return {field.name: json_of(spec, field.type, it) for field, it in fields}
        case t.RowType(table):
            return spec.tables[table].rows[face_up(value)]
    return face_up(value)


def literal(spec: CheckedSpec, type_: t.Type, value: Any) -> str:
    """The value as an expression. Maps have no literal, so those in records are left out."""
    match type_:
        case t.ListType(item):
            return f"[{', '.join(literal(spec, item, it) for it in value)}]"
        case t.MapType():
            raise Unwritable
        case t.RecordType(record):
            fields = zip(spec.records[record].fields.values(), value, strict=True)
            given = [(field, it) for field, it in fields if not isinstance(field.type, t.MapType)]
            named = ", ".join(f"{f.name}={literal(spec, f.type, it)}" for f, it in given)
            return f"{record}({named})"
        case t.RowType(table):
            return f"{table}.{spec.tables[table].rows[value]}"
        case t.TextType():
            escaped = value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
            return f"'{escaped}'"
    return str(value).lower()


def assignments(spec: CheckedSpec, place: str, type_: t.Type, value: Any) -> Iterator[str]:
    """The lines that give a place this value."""
    if not isinstance(type_, t.MapType):
        yield f"{place} = {literal(spec, type_, value)}"
    yield from _map_entries(spec, place, type_, value)


def _map_entries(spec: CheckedSpec, place: str, type_: t.Type, value: Any) -> Iterator[str]:
    match type_:
        case t.MapType(table, item):
            for row, it in zip(spec.tables[table].rows, value, strict=True):
                yield from assignments(spec, f"{place}[{table}.{row}]", item, it)
        case t.ListType(item):
            for index, it in enumerate(value):
                yield from _map_entries(spec, f"{place}[{index}]", item, it)
        case t.RecordType(record):
            for field, it in zip(spec.records[record].fields.values(), value, strict=True):
                yield from _map_entries(spec, f"{place}.{field.name}", field.type, it)
