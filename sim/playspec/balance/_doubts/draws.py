"""Plays runs on the reference, noting each draw and, if asked, forcing some of them."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from playspec.balance._playing import Playing
from playspec.balance._setting import Setting
from playspec.sim import Fault
from playspec.sim._shared import Action, Observer, Source, Stream
from playspec.spec._shared import draws_in

Item = TypeVar("Item")
_MAX_KEPT_DRAWS = 5000


class Drawn(NamedTuple):
    """A draw of the game's own. Its outcomes count from `low`, and are even without weights."""

    number: int
    step: int
    at: str
    low: int
    size: int
    weights: tuple[int, ...] | None

    def odds(self, outcome: int) -> float:
        return (self.weights[outcome] if self.weights else 1) / self.size


Forcing = Callable[[Drawn], int | None]


@dataclass
class Record:
    """One run. `metrics` is empty if it faulted, and `draws` holds only the first thousands."""

    seed: int
    metrics: dict[str, int | None] = field(default_factory=dict)
    draws: list[Drawn] = field(default_factory=list)
    forced: dict[Drawn, int] = field(default_factory=dict)
    lines: dict[str, None] = field(default_factory=dict)


class DrawWatcher(Observer, Source):
    """Over all its runs, `work` counts lines and draws, and `used` each stream's draws.

    `largest` has the most outcomes that a draw had at each line.
    """

    def __init__(self, setting: Setting) -> None:
        self.work = 0
        self.used: Counter[str] = Counter()
        self.largest: Counter[str] = Counter()
        self._drawing_lines = {at for at, _ in draws_in(setting.spec)}
        self._at, self._step, self._count = "", 0, 0
        self._record = Record(0)
        self._forcing: Forcing | None = None
        self._playing = Playing(setting, self, self)

    def play(self, seed: int, forcing: Forcing | None = None) -> Record:
        record = self._record = Record(seed)
        self._forcing, self._count = forcing, 0
        with contextlib.suppress(Fault):
            self._playing.start(seed)
            self._playing.finish()
            record.metrics = self._playing.machine.metrics()
        return record

    def step(self, number: int, action: Action | None) -> None:
        self._step = number
        self.work += 1

    def line(self, at: str) -> None:
        self.work += 1
        self._record.lines[at] = None
        if at in self._drawing_lines:
            self._at = at

    def roll(self, stream: Stream, low: int, high: int) -> int:
        return self._answer(stream, stream.roll(low, high), high - low + 1, low=low)

    def pick(self, stream: Stream, items: Sequence[Item], ids: Sequence[str]) -> int:
        return self.roll(stream, 0, len(items) - 1)

    def chance(self, stream: Stream, numerator: int, denominator: int) -> bool:
        hits = min(max(numerator, 0), denominator)
        outcome = stream.chance(numerator, denominator)
        return bool(self._answer(stream, outcome, denominator, (denominator - hits, hits)))

    def weighted(self, stream: Stream, weights: Sequence[int], ids: Sequence[str] | None) -> int:
        return self._answer(stream, stream.weighted(weights), sum(weights), tuple(weights))

    def shuffle(self, stream: Stream, items: Sequence[Item]) -> list[Item]:
        self._note(stream, len(items), max(0, len(items) - 1))
        return stream.shuffle(items)

    def bag(self, stream: Stream, items: Sequence[Item], store: list[Item]) -> Item:
        if not store:
            store += self.shuffle(stream, items)
        return store.pop()

    def _note(self, stream: Stream, size: int, draws: int = 1) -> None:
        self.work += draws
        self.used[stream.name] += draws
        if size > self.largest[self._at]:
            self.largest[self._at] = size

    def _answer(
        self,
        stream: Stream,
        natural: int,
        size: int,
        weights: tuple[int, ...] | None = None,
        low: int = 0,
    ) -> int:
        """The generator has moved on either way, so the rest of the run keeps its draws."""
        self._note(stream, size)
        if stream.name == "policy" or self._count >= _MAX_KEPT_DRAWS:
            return natural
        drawn = Drawn(self._count, self._step, self._at, low, size, weights)
        self._count += 1
        self._record.draws.append(drawn)
        outcome = self._forcing(drawn) if self._forcing else None
        if outcome is None:
            return natural
        self._record.forced[drawn] = outcome
        return outcome
