"""The items of a lazy deck. One whose place is still open lies face down.

That is marked by wrapping it in a tuple, or for a record its first field, since the compiled
code carries either through copies and snapshots untouched.
"""

from copy import copy
from random import Random
from typing import Any

from playspec.spec._shared import CheckedSpec, types as t


def is_scalar(type_: t.Type) -> bool:
    return not isinstance(type_, t.ListType | t.MapType | t.RecordType)


def is_flat(type_: t.Type) -> bool:
    return isinstance(type_, t.ListType) and is_scalar(type_.item)


def holds_cards(spec: CheckedSpec, type_: t.Type) -> bool:
    """Whether it is a list of scalars, or of records of scalars."""
    if isinstance(type_, t.ListType) and isinstance(type_.item, t.RecordType):
        fields = spec.records[type_.item.record].fields.values()
        return bool(fields) and all(is_scalar(it.type) for it in fields)
    return is_flat(type_)


def _first_field(card: Any) -> str | None:
    is_record = not isinstance(card, int | str | tuple) and not hasattr(card, "__index__")
    return card.__slots__[0] if is_record else None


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


# In a snapshot, a record is a tuple too.


def _open_places(deck: tuple[Any, ...], type_: t.Type) -> list[int]:
    marks = deck if is_flat(type_) else [it[0] for it in deck]
    return [place for place, mark in enumerate(marks) if type(mark) is tuple]


def all_face_down(deck: tuple[Any, ...], type_: t.Type) -> bool:
    return len(_open_places(deck, type_)) == len(deck)


def arranged(deck: tuple[Any, ...], type_: t.Type, random: Random) -> tuple[Any, ...]:
    """One of the real decks that a lazy one stands for."""
    cards, places = list(deck), _open_places(deck, type_)
    for place, source in zip(places, random.sample(places, len(places)), strict=True):
        card = deck[source]
        cards[place] = card[0] if is_flat(type_) else (*card[0], *card[1:])
    return tuple(cards)


def stands_for(deck: tuple[Any, ...], type_: t.Type, real: tuple[Any, ...]) -> bool:
    if sorted(arranged(deck, type_, Random(0))) != sorted(real):
        return False
    settled = set(range(len(deck))).difference(_open_places(deck, type_))
    return all(deck[place] == real[place] for place in settled)
