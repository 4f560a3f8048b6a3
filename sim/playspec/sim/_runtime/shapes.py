"""Types at run time: between JSON and the values that compiled code holds.

A row is its position, a map is a list with an item for each row, and a record is a dataclass.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NoReturn, Protocol

from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH, Json, quoted
from playspec.sim._runtime.errors import SaveError


@dataclass(frozen=True)
class Reading:
    """What reading a saved value needs. Each rename maps `"Owner.old"` to `"Owner.new"`."""

    defaults: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    renames: Sequence[Mapping[str, str]] = ()
    retired: Collection[str] = ()

    def row(self, table: str, name: str) -> str:
        for renames in self.renames:
            name = renames.get(f"{table}.{name}", name).rpartition(".")[2]
        return name

    def entries(self, owner: str, saved: dict[str, Json]) -> dict[str, Json]:
        """A record's or a map's entries under today's names, without the retired ones."""
        for renames in self.renames:
            moves = {key: renames.get(f"{owner}.{key}") for key in saved}
            kept = {key: value for key, value in saved.items() if moves[key] is None}
            moved = {new.rpartition(".")[2]: saved[key] for key, new in moves.items() if new}
            saved = kept | moved
        return {key: value for key, value in saved.items() if f"{owner}.{key}" not in self.retired}


class Shape(Protocol):
    def write(self, value: Any) -> Json:
        """The value's JSON form."""

    def read(self, saved: Json, at: str, reading: Reading) -> Any:
        """The value of a JSON form, or a SaveError."""

    def default(self, reading: Reading) -> Any:
        """The type's default."""


def mismatch(at: str, wanted: str, found: Json) -> NoReturn:
    if isinstance(found, list | dict):
        shown = "a list" if isinstance(found, list) else "an object"
    elif type(found) is int and abs(found) > 10**30:
        shown = "a huge number"
    elif isinstance(found, Decimal):
        shown = str(found)
    else:
        shown = json.dumps(found, default=repr)
    raise SaveError(f"expected {wanted}, not {shown[:60]}", at)


def pointer(at: str, key: object) -> str:
    return f"{at}/{str(key).replace('~', '~0').replace('/', '~1')}"


def read_object(saved: Json, at: str) -> dict[str, Json]:
    if not isinstance(saved, dict) or not all(isinstance(key, str) for key in saved):
        mismatch(at, "an object", saved)
    return saved


def read_int(saved: Json, at: str, low: int = -MAX_INT, high: int = MAX_INT) -> int:
    if type(saved) is not int or not low <= saved <= high:
        mismatch(at, f"an integer from {low} to {high}", saved)
    return saved


class _Scalar:
    def __init__(self, default: int | str, wanted: str, fits: Callable[[Any], bool]) -> None:
        self._default = default
        self._wanted = wanted
        self._fits = fits

    def write(self, value: Any) -> Json:
        return value

    def read(self, saved: Json, at: str, reading: Reading) -> Any:
        if type(saved) is not type(self._default) or not self._fits(saved):
            mismatch(at, self._wanted, saved)
        return saved

    def default(self, reading: Reading) -> Any:
        return self._default


def _is_text(text: str) -> bool:
    return len(text) <= MAX_LENGTH and text.encode(errors="replace").decode() == text


INT = _Scalar(0, "an integer within ±(2^53 - 1)", lambda number: abs(number) <= MAX_INT)
BOOL = _Scalar(False, "true or false", lambda _: True)
TEXT = _Scalar("", "well-formed text of at most 100,000 characters", _is_text)


class Rows:
    """A table's rows: `ids[row]`, `rows[id]`, and `json[row]`, the id in quotes."""

    __slots__ = ("ids", "json", "json_of", "name", "rows")

    def __init__(self, name: str, ids: Sequence[str]) -> None:
        self.name = name
        self.ids = tuple(ids)
        self.json = list(map(quoted, ids))
        self.json_of: Callable[[int], str] = self.json.__getitem__
        self.rows = {name: row for row, name in enumerate(ids)}

    def write(self, value: Any) -> Json:
        return self.ids[value]

    def read(self, saved: Json, at: str, reading: Reading) -> Any:
        name = reading.row(self.name, saved) if isinstance(saved, str) else None
        if name is None or name not in self.rows:
            mismatch(at, f"a row of {self.name}", saved)
        return self.rows[name]

    def default(self, reading: Reading) -> Any:
        return 0


class ListOf:
    def __init__(self, item: Shape) -> None:
        self._item = item

    def write(self, value: Any) -> Json:
        return [self._item.write(item) for item in value]

    def read(self, saved: Json, at: str, reading: Reading) -> Any:
        if not isinstance(saved, list):
            mismatch(at, "a list", saved)
        if len(saved) > MAX_LENGTH:
            raise SaveError("a list holds at most 100,000 items", at)
        return [self._item.read(item, f"{at}/{i}", reading) for i, item in enumerate(saved)]

    def default(self, reading: Reading) -> Any:
        return []


class MapOf:
    def __init__(self, table: Rows, value: Shape) -> None:
        self._table = table
        self._value = value

    def write(self, value: Any) -> Json:
        return dict(zip(self._table.ids, map(self._value.write, value), strict=True))

    def read(self, saved: Json, at: str, reading: Reading) -> Any:
        entries = reading.entries(self._table.name, read_object(saved, at))
        for key in entries:
            if key not in self._table.rows:
                mismatch(pointer(at, key), f"a row of {self._table.name}", key)
        return [
            self._value.read(entries[key], f"{at}/{key}", reading)
            if key in entries
            else self._value.default(reading)
            for key in self._table.ids
        ]

    def default(self, reading: Reading) -> Any:
        return [self._value.default(reading) for _ in self._table.ids]


class RecordOf:
    """`fields` is in the order of the dataclass's slots, whose names may differ from the spec's."""

    def __init__(self, name: str, dataclass: Any, fields: Mapping[str, Shape]) -> None:
        self._name = name
        self._fields = dict(
            zip(fields, zip(dataclass.__slots__, fields.values(), strict=True), strict=True)
        )

    def write(self, value: Any) -> Json:
        return {
            key: shape.write(getattr(value, slot)) for key, (slot, shape) in self._fields.items()
        }

    def read(self, saved: Json, at: str, reading: Reading) -> Any:
        record = self.default(reading)
        for key, value in reading.entries(self._name, read_object(saved, at)).items():
            if key not in self._fields:
                raise SaveError(f"{self._name} has no field {json.dumps(key)}", pointer(at, key))
            slot, shape = self._fields[key]
            setattr(record, slot, shape.read(value, f"{at}/{key}", reading))
        return record

    def default(self, reading: Reading) -> Any:
        return reading.defaults[self._name]()
