"""Intervals for measures that have no formula for one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import pvariance
from typing import TypeVar

from playspec.balance._statistics import Estimate, around

GROUPS = 10
_PLACES = 9
_WHOLE_NUMBERS = ("loop_delay", "reward_period")
_SIGNED = "loop_gain"
_Unit = TypeVar("_Unit")

Values = Mapping[str, float | None]
Estimates = dict[str, Estimate | None]


def jackknifed(measure: Callable[[Sequence[_Unit]], Values], units: Sequence[_Unit]) -> Estimates:
    """Measures again without each tenth of the units, to see how much they matter."""
    groups = min(GROUPS, len(units))
    parts = [
        measure([unit for i, unit in enumerate(units) if i % groups != left_out])
        for left_out in range(groups)
    ]

    def estimate(name: str, value: float) -> Estimate:
        others = [round(other, _PLACES) for part in parts if (other := part.get(name)) is not None]
        if not 1 < len(others) == groups:
            return Estimate(value)
        if name.startswith(_WHOLE_NUMBERS):
            return Estimate(value, min(value, *others), max(value, *others))
        found = around(value, (groups - 1) * pvariance(others), groups)
        return found if name.startswith(_SIGNED) else replace(found, low=max(0.0, found.low or 0))

    return {
        name: None if value is None else estimate(name, round(value, _PLACES) + 0.0)
        for name, value in measure(units).items()
    }
