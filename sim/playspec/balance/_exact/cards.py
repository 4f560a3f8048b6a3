"""The items of a lazy deck. One whose place is still open lies face down.

That is marked by wrapping it in a tuple, or for a record its first field, since the compiled
code carries either through copies and snapshots untouched.
"""

from copy import copy
from typing import Any

from playspec.sim._compiler.values import is_mutable
from playspec.spec._model import types as t
from playspec.spec._model.spec import CheckedSpec


def is_flat(type_: t.Type) -> bool:
    return isinstance(type_, t.ListType) and not is_mutable(type_.item)


def holds_cards(spec: CheckedSpec, type_: t.Type) -> bool:
    """Whether it is a list of scalars, or of records of scalars."""
    if isinstance(type_, t.ListType) and isinstance(type_.item, t.RecordType):
        fields = spec.records[type_.item.record].fields.values()
        return bool(fields) and not any(is_mutable(it.type) for it in fields)
    return is_flat(type_)


def _first_field(card: Any) -> str | None:
    return None if isinstance(card, int | str | tuple) else card.__slots__[0]


def is_face_down(card: Any) -> bool:
    field = _first_field(card)
    return type(getattr(card, field) if field else card) is tuple


def face_down(card: Any) -> Any:
    if field := _first_field(card):
        card = copy(card)
        setattr(card, field, (getattr(card, field),))
        return card
    return (card,)


def face_up(card: Any) -> Any:
    """A record is copied, as the compiled code takes what a draw gives for its own."""
    if field := _first_field(card):
        card = copy(card)
        setattr(card, field, face_up(getattr(card, field)))
        return card
    return card[0] if type(card) is tuple else card


def all_face_down(deck: tuple[Any, ...], type_: t.Type) -> bool:
    """For a deck in a snapshot, where a record is a tuple too."""
    marks = deck if is_flat(type_) else [it[0] for it in deck]
    return all(type(it) is tuple for it in marks)
