"""Looks for a jackpot: a draw whose rare outcome gives a value that no run of the sample gave.

A few of the sample's runs are played again with the draws of one step forced. So what is found
can really happen, and has been seen to move the metric.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from playspec.balance._doubts.draws import Drawn, DrawWatcher, Forcing, Record
from playspec.balance._results import Result
from playspec.spec._shared import CheckedSpec, code as c, code_of

_RARE = 0.01
_NEVER = 1e-12
_ROUNDS = 40
# A line that fewer runs than this have missed may be an everyday one.
_ENOUGH_WATCHED = 20
_MOST_UNDONE = 16
# The part of an interval's width by which a rare outcome must move the mean.
_NOTICEABLE = 0.05


class Jackpot(NamedTuple):
    """`at` is the line of the rarest forced draw, and `branch` a line that only forcing reached."""

    value: int
    odds: float
    at: str
    branch: str | None


class JackpotSearch:
    """`seen` has the sample's summary of each metric to look at, and `played` some of its runs."""

    def __init__(
        self,
        watcher: DrawWatcher,
        played: Sequence[Record],
        seen: Mapping[str, Result],
        numbers: Sequence[int],
    ) -> None:
        self._watcher = watcher
        self._played = played
        self._seen = seen
        self._numbers = numbers
        self._lines = {at for run in played for at in run.lines}

    def find(self, most_work: int) -> dict[str, list[Jackpot]]:
        """For each metric, at most one jackpot above what was seen and one below."""
        found: dict[tuple[str, bool], Jackpot] = {}
        for seed, forcing in self._trials():
            if self._watcher.work > most_work:
                break
            run = self._watcher.play(seed, forcing)
            for name, seen in self._seen.items():
                value = run.metrics.get(name)
                key = name, value is not None and value > seen["max"]
                if key not in found and self._jackpot(run, name):
                    found[key] = self._with_fewest_forced(run, name)
        return {name: [it for key, it in found.items() if key[0] == name] for name, _ in found}

    def _trials(self) -> Iterator[tuple[int, Forcing]]:
        """Each line's first and last draw, with its rarest outcome first."""
        first: dict[str, tuple[Record, Drawn]] = {}
        last = {}
        for run in self._played:
            for drawn in run.draws:
                if (drawn.at not in first) or self._rarity(drawn) < self._rarity(
                    first[drawn.at][1]
                ):
                    first[drawn.at] = run, drawn
                last[drawn.at] = run, drawn
        starts = {(run.seed, drawn): run for run, drawn in (*first.values(), *last.values())}
        ordered = sorted(starts, key=lambda start: self._rarity(start[1]))
        for rank in range(_ROUNDS):
            for seed, start in ordered:
                outcomes = self._outcomes(start)
                if rank < len(outcomes):
                    if start.odds(outcomes[rank]) <= _RARE:
                        yield seed, {start: outcomes[rank]}.get
                    yield seed, self._rest_of_step(start, rank)

    def _rest_of_step(self, start: Drawn, rank: int) -> Forcing:
        """Like draws get like outcomes, as three sevens need."""

        def forcing(drawn: Drawn) -> int | None:
            if drawn.step != start.step or not 0 <= drawn.number - start.number < _MOST_UNDONE:
                return None
            outcomes = self._outcomes(drawn)
            return outcomes[rank % len(outcomes)]

        return forcing

    def _rarity(self, drawn: Drawn) -> float:
        return min(filter(None, drawn.weights or (1,))) / drawn.size

    def _outcomes(self, drawn: Drawn) -> list[int]:
        """Those worth trying. Of a large roll, its ends and the numbers that the spec names."""
        if weights := drawn.weights:
            return sorted((i for i, it in enumerate(weights) if it), key=weights.__getitem__)
        every = range(drawn.low, drawn.low + drawn.size)
        named = (number for number in self._numbers if number in every)
        return [*dict.fromkeys([every[-1], every[0], *named, *every[:_ROUNDS]])]

    def _jackpot(self, run: Record, name: str) -> Jackpot | None:
        """A value just past the extremes, reached by the usual lines, is only the tail's end."""
        value, seen = run.metrics.get(name), self._seen[name]
        if value is None or not run.forced or seen["min"] <= value <= seen["max"]:
            return None
        odds = math.prod(drawn.odds(outcome) for drawn, outcome in run.forced.items())
        branch = next((at for at in run.lines if at not in self._lines), None)
        is_far = max(value - seen["max"], seen["min"] - value) > seen["max"] - seen["min"]
        width = 0 if seen["rate"] or seen["low"] is None else seen["high"] - seen["low"]
        matters = odds * abs(value - seen["mean"]) > max(_NEVER, width * _NOTICEABLE)
        is_rare = odds <= _RARE and len(self._played) >= _ENOUGH_WATCHED
        is_new = branch and odds > _NEVER and (is_far or is_rare)
        if not (is_new or (is_far and matters and odds <= _RARE)):
            return None
        rarest = min(run.forced, key=lambda drawn: drawn.odds(run.forced[drawn]))
        return Jackpot(int(value), odds, rarest.at, branch)

    def _with_fewest_forced(self, run: Record, name: str) -> Jackpot:
        for drawn in reversed(run.forced):
            fewer = {other: outcome for other, outcome in run.forced.items() if other != drawn}
            tried = self._watcher.play(run.seed, fewer.get)
            run = tried if self._jackpot(tried, name) else run
        jackpot = self._jackpot(run, name)
        assert jackpot is not None
        return jackpot


def numbers_named(spec: CheckedSpec, params: Mapping[str, int]) -> list[int]:
    """Those that code compares with come first."""
    nodes = list(c.walk(code_of(spec)))
    compared = c.walk(tuple(node for node in nodes if isinstance(node, c.Comparison)))
    values = (
        params[it.name] if isinstance(it, c.ParamRef) else it.value
        for it in (*compared, *nodes)
        if isinstance(it, c.Literal | c.ParamRef)
    )
    return [*dict.fromkeys(value for value in values if type(value) is int)]
