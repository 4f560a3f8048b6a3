"""Streams whose draws are noted, and whose results may be handed over in place of drawn."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from playspec.sim._runtime.canonical import Json, canonical
from playspec.sim._runtime.streams import Stream

_Dealt = TypeVar("_Dealt")


class BadDraw(Exception):
    """The results that were handed over do not fit the draws that the game asks for."""


class Dealer:
    """Stands between a machine and its game's streams, in the terms of the port protocol."""

    def __init__(self) -> None:
        self.results: dict[str, list[Json]] = {}
        self._asked: list[Json] = []
        self._handed: dict[str, deque[Json]] | None = None

    def wrap(self, stream: Stream) -> Stream:
        return stream if stream.name == "policy" else _DealtStream(stream, self)

    def begin(self, handed: Mapping[str, Sequence[Json]] | None = None) -> None:
        self.results, self._asked = {}, []
        self._handed = None if handed is None else {k: deque(it) for k, it in handed.items()}

    def take_asked(self) -> list[Json]:
        """The draws since the last call."""
        asked, self._asked = self._asked, []
        return asked

    def dealt(self, streams: Iterable[str]) -> dict[str, list[Json]]:
        """The results since `begin`, as they would be handed over."""
        return {name: self.results.get(name, []) for name in streams}

    def left(self) -> dict[str, list[Json]] | None:
        """The results that were handed over and are yet to be drawn."""
        return None if self._handed is None else {k: list(it) for k, it in self._handed.items()}

    def unused(self) -> dict[str, int]:
        return {name: len(left) for name, left in (self._handed or {}).items() if left}

    def deal(self, draw: list[Json], drawn: Json, can_give: Callable[[Json], bool]) -> Json:
        self._asked.append(draw)
        name = draw[0]
        if self._handed is not None:
            if not self._handed.get(name):
                raise BadDraw(f"there is no result left for the draw {canonical(draw)}")
            drawn = self._handed[name].popleft()
            if not can_give(drawn):
                raise BadDraw(f"the draw {canonical(draw)} cannot give {canonical(drawn)}")
        self.results.setdefault(name, []).append(drawn)
        return drawn


class _DealtStream(Stream):
    """The generator draws all the same, since it is what checks a draw's arguments."""

    __slots__ = ("_dealer", "_generator")

    def __init__(self, generator: Stream, dealer: Dealer) -> None:
        super().__init__(generator.name)
        self._generator = generator
        self._dealer = dealer

    def _number(self, draw: list[Json], drawn: int, possible: Callable[[int], bool]) -> int:
        dealt: int = self._dealer.deal(
            [self.name, *draw], drawn, lambda it: type(it) is int and possible(it)
        )
        return dealt

    def roll(self, low: int, high: int) -> int:
        drawn = self._generator.roll(low, high)
        return self._number(["roll", low, high], drawn, lambda it: low <= it <= high)

    def pick(self, items: Sequence[_Dealt], ids: Sequence[str] = ()) -> _Dealt:
        places = range(len(items))
        drawn = self._generator.pick(places)
        return items[self._number(["pick", len(items)], drawn, places.__contains__)]

    def chance(self, numerator: int, denominator: int) -> bool:
        drawn = int(self._generator.chance(numerator, denominator))
        possible = (int(numerator >= denominator), int(numerator > 0))
        return self._number(["chance", numerator, denominator], drawn, possible.__contains__) == 1

    def weighted(self, weights: Sequence[int], ids: Sequence[str] | None = None) -> int:
        return self._number(
            ["weighted", list(weights)],
            self._generator.weighted(weights),
            lambda it: 0 <= it < len(weights) and weights[it] > 0,
        )

    def shuffle(self, items: Sequence[_Dealt]) -> list[_Dealt]:
        places = list(range(len(items)))

        def is_order(it: Json) -> bool:
            return type(it) is list and all(type(n) is int for n in it) and sorted(it) == places

        draw = [self.name, "shuffle", len(items)]
        order = self._dealer.deal(draw, self._generator.shuffle(places), is_order)
        return [items[place] for place in order]
