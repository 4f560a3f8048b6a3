"""Chance as a parameter: a source that is asked for each draw."""

from collections.abc import Sequence
from typing import TypeVar

from playspec.sim._runtime.errors import Trap
from playspec.sim._runtime.streams import MODULUS, Stream, total_weight

Item = TypeVar("Item")


class Source:
    """Answers draws. Each method draws from the seeded generator until it is overridden.

    `stream` is that generator, and `stream.name` its name. Arguments are already checked, so a
    draw that faults never gets here. Items are the machine's own values (rows are ints): compare
    them with `==`, and do not change them. An exception raised here passes through the machine,
    unless it is an IndexError, a ValueError or a ZeroDivisionError, which read as faults.
    """

    def roll(self, stream: Stream, low: int, high: int) -> int:
        return stream.roll(low, high)

    def pick(self, stream: Stream, items: Sequence[Item], ids: Sequence[str]) -> int:
        """The position picked. When the items are rows, `ids[item]` is an item's id."""
        return stream.roll(0, len(items) - 1)

    def chance(self, stream: Stream, numerator: int, denominator: int) -> bool:
        return stream.chance(numerator, denominator)

    def weighted(self, stream: Stream, weights: Sequence[int], ids: Sequence[str] | None) -> int:
        """`ids` names the row behind each weight, where a scenario may need that."""
        return stream.weighted(weights)

    def shuffle(self, stream: Stream, items: Sequence[Item]) -> list[Item]:
        """A new list."""
        return stream.shuffle(items)

    def bag(self, stream: Stream, items: Sequence[Item], store: list[Item]) -> Item:
        """Refills `store` in place when it is empty, then removes an item and gives it."""
        return stream.bag(items, store)


class SourcedStream(Stream):
    """Checks each draw's arguments, then hands it to a source."""

    __slots__ = ("_generator", "_source")

    def __init__(self, generator: Stream, source: Source) -> None:
        self.name = generator.name
        self._generator = generator
        self._source = source

    @property
    def position(self) -> int:
        return self._generator.position

    @position.setter
    def position(self, position: int) -> None:
        self._generator.position = position

    def roll(self, low: int, high: int) -> int:
        if not 0 < high - low + 1 < MODULUS:
            raise Trap("domain")
        return self._source.roll(self._generator, low, high)

    def pick(self, items: Sequence[Item], ids: Sequence[str] = ()) -> Item:
        if not items:
            raise Trap("index")
        return items[self._source.pick(self._generator, items, ids)]

    def chance(self, numerator: int, denominator: int) -> bool:
        if not 0 < denominator < MODULUS:
            raise Trap("domain")
        return self._source.chance(self._generator, numerator, denominator)

    def weighted(self, weights: Sequence[int], ids: Sequence[str] | None = None) -> int:
        total_weight(weights)
        return self._source.weighted(self._generator, weights, ids)

    def shuffle(self, items: Sequence[Item]) -> list[Item]:
        return self._source.shuffle(self._generator, items)

    def bag(self, items: Sequence[Item], store: list[Item]) -> Item:
        if not store and not items:
            raise Trap("index")
        return self._source.bag(self._generator, items, store)
