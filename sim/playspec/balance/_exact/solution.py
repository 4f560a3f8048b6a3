"""What solving finds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from playspec.balance._exact.odds import fraction_text
from playspec.balance._exact.stepper import Failure
from playspec.sim._shared import Json

MOVES_IN_JSON = 10_000
# A stream has some 2 * 10^9 positions to start from.
_REMOTE = Fraction(1, 10**12)


class Measure(NamedTuple):
    """One metric, among the runs that count for it, whose probability is `counted`.

    `tail` is the probability of the values that `distribution` leaves out. They lie above the
    listed ones if `tail_side` is 1, and below if it is -1. `note` says why there is no `mean`.
    """

    mean: Fraction | None
    counted: Fraction | None = None
    distribution: Mapping[int, Fraction] = {}
    tail: Fraction = Fraction(0)
    tail_side: int = 1
    note: str | None = None

    def percentile(self, percent: int) -> int | None:
        """The least value that so many runs do not exceed, unless that is in the tail."""
        share = Fraction(percent, 100)
        below = self.tail if self.tail_side < 0 else Fraction(0)
        if below and below >= share:
            return None
        for value, probability in self.distribution.items():
            below += probability
            if below >= share:
                return value
        return None

    def to_json(self) -> dict[str, Json]:
        side = "above" if self.tail_side > 0 else "below"
        edge = (max if self.tail_side > 0 else min)(self.distribution, default=None)
        return {
            **number_json(self.mean),
            "counted": number_json(self.counted),
            "distribution": [{"value": k, **number_json(p)} for k, p in self.distribution.items()],
            "tail": {side: edge, **number_json(self.tail)} if self.tail else None,
            "note": self.note,
        }


class BestMove(NamedTuple):
    """`state` has only what matters to the choice. `ties` are worth as much, but may stall."""

    state: Mapping[str, Json]
    action: str
    ties: list[str]
    value: Fraction
    seat: int | None = None
    questions: list[Json] | None = None

    @property
    def situation(self) -> dict[str, Json]:
        """The seat to move and the waiting questions, in a game that has such."""
        both = {"seat": self.seat, "questions": self.questions}
        return {key: it for key, it in both.items() if it is not None}

    def to_json(self) -> dict[str, Json]:
        move = {"state": dict(self.state), "action": self.action, "ties": self.ties}
        return self.situation | move | number_json(self.value)


class Play(NamedTuple):
    """Optimal play. `value` is None when it has no bound. `moves` start nearest to setup."""

    metric: str
    maximized: bool
    value: Fraction | None
    choices: int = 0
    moves: Callable[[], Iterator[BestMove]] = lambda: iter(())
    has_rivals: bool = False


@dataclass
class Solution:
    """`left_out` is the probability of runs too rare to follow. With any, nothing is exact."""

    states: int
    policy: str | None
    metrics: dict[str, Measure]
    faults: dict[Failure, Fraction] = field(default_factory=dict)
    unfinished: Fraction = Fraction(0)
    play: Play | None = None
    saw_hidden: bool = False
    notes: list[str] = field(default_factory=list)
    left_out: Fraction = Fraction(0)
    seats: list[str] | None = None

    @property
    def faulted(self) -> Fraction:
        return sum(self.faults.values(), Fraction(0))

    def is_remote(self, failure: Failure) -> bool:
        """Whether it is only a limit, such as a loop's, that no seed can be expected to reach."""
        return failure.code == "limit" and self.faults[failure] < _REMOTE

    def to_json(self, most_moves: int | None = MOVES_IN_JSON) -> dict[str, Json]:
        faults = self.faults.items()
        result: dict[str, Json] = {
            "states": self.states,
            "policy": self.policy,
            "metrics": {name: measure.to_json() for name, measure in self.metrics.items()},
            "faulted": number_json(self.faulted),
            "faults": [{"fault": it.code, "at": it.at, **number_json(p)} for it, p in faults],
            "unfinished": number_json(self.unfinished),
            "saw_hidden": self.saw_hidden,
            "notes": self.notes,
        }
        if self.seats:
            result["seats"] = self.seats
        if play := self.play:
            goal = "maximize" if play.maximized else "minimize"
            moves = [move.to_json() for move in islice(play.moves(), most_moves)]
            best = {goal: play.metric, **number_json(play.value), "choices": play.choices}
            result["optimal"] = best | {"moves": moves}
        if self.left_out:
            return {**_inexact(result), "left_out": as_float(self.left_out)}
        return result


def _inexact(value: Any) -> Any:
    if isinstance(value, list):
        return [_inexact(it) for it in value]
    if not isinstance(value, dict):
        return value
    is_number = isinstance(value.get("exact"), str) and "mean" in value
    return {k: it if k == "state" and is_number else _inexact(it) for k, it in value.items()} | (
        {"exact": None} if is_number else {}
    )


def as_float(value: Fraction) -> float | None:
    """None for a value that is too large for a float."""
    try:
        return float(value)
    except OverflowError:
        return None


def number_json(value: Fraction | None) -> dict[str, Json]:
    if value is None:
        return {"exact": None, "mean": None}
    return {"exact": fraction_text(value), "mean": as_float(value)}
