"""When rewards and penalties come, going by the tone of each event."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playspec.balance._experience.jackknife import Estimates, Values, jackknifed
from playspec.balance._experience.traces import Trace
from playspec.balance._statistics import wilson
from playspec.spec._shared import CheckedSpec

PERIODS = np.arange(2, 33)
_AS_STRONG = 0.8
_NO_POWER = 1e-9


class _Beat(NamedTuple):
    gaps: list[int]
    power: NDArray[np.float64]
    longest_streak: int


class Rhythm:
    def __init__(self, spec: CheckedSpec, traces: Sequence[Trace], budget: int) -> None:
        self._tones = {name: event.tone for name, event in spec.feedback.items()}
        self._beats = [self._beat(trace) for trace in traces]
        self._budget = budget

    def measures(self) -> Estimates:
        found = jackknifed(_measure, self._beats)
        if "penalty" not in self._tones.values():
            return found | {"penalty_streak": None, "frustration": None}
        over = sum(beat.longest_streak > self._budget for beat in self._beats)
        return found | {"frustration": wilson(over, len(self._beats))}

    def spectrum(self) -> list[dict[str, float]]:
        """Each period's share of the power. Empty if rewards never come, or never pause."""
        power = np.trim_zeros(_power(self._beats), "b")
        shares = zip(PERIODS.tolist(), power.tolist(), strict=False)
        return [{"period": p, "power": round(share / float(power.sum()), 6)} for p, share in shares]

    def gaps(self) -> list[dict[str, int]]:
        steps, counts = np.unique(_gaps(self._beats), return_counts=True)
        return [{"steps": int(n), "count": int(c)} for n, c in zip(steps, counts, strict=True)]

    def _beat(self, trace: Trace) -> _Beat:
        tones = [[self._tones[name] for name in events] for events in trace.events]
        rewarded = np.array(["reward" in step for step in tones], dtype=float)
        times = np.flatnonzero(rewarded).tolist()
        streak = longest = 0
        for tone in chain.from_iterable(tones):
            streak = 0 if tone == "reward" else streak + (tone == "penalty")
            longest = max(longest, streak)
        return _Beat([b - a for a, b in pairwise(times)], _periodogram(rewarded), longest)


def _periodogram(rewarded: NDArray[np.float64]) -> NDArray[np.float64]:
    """Nothing for a period that does not fit into the run twice."""
    steps = len(rewarded)
    if not steps:
        return np.zeros(len(PERIODS))
    waves = np.exp(-2j * np.pi * np.arange(steps) / PERIODS[:, None])
    power: NDArray[np.float64] = np.abs(waves @ (rewarded - rewarded.mean())) ** 2 / steps
    return np.where(steps >= 2 * PERIODS, power, 0)


def _gaps(beats: Sequence[_Beat]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(beat.gaps for beat in beats), np.int64)


def _power(beats: Sequence[_Beat]) -> NDArray[np.float64]:
    power = sum((beat.power for beat in beats), np.zeros(len(PERIODS)))
    return power if power.max() > _NO_POWER else np.zeros(0)


def _period(power: NDArray[np.float64]) -> int | None:
    """A steady beat is as strong at each period that divides its own, so take the longest."""
    if not len(power):
        return None
    is_multiple = PERIODS % PERIODS[power.argmax()] == 0
    return int(PERIODS[is_multiple & (power >= _AS_STRONG * power.max())].max())


def _measure(beats: Sequence[_Beat]) -> Values:
    gaps = _gaps(beats)
    return {
        "reward_gap": float(gaps.mean()) if len(gaps) else None,
        "reward_irregularity": float(gaps.std() / gaps.mean()) if len(gaps) else None,
        "reward_period": _period(_power(beats)),
        "penalty_streak": sum(beat.longest_streak for beat in beats) / len(beats)
        if beats
        else None,
    }
