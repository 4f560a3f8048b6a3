"""Estimates and their 95 % intervals, from exact tallies."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from playspec.balance._sampling.tally import Column, Tally
from playspec.spec._shared import BOOL, CheckedSpec, Metric

Z = 1.959963984540054
MAX_BINS = 30
_SERIES_FREEDOM = 200


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are None where the runs are too few to give a bound."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def sign(self) -> int:
        """1 or -1 if it is clearly above or below zero, else 0."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)

    def to_json(self, key: str = "value") -> dict[str, float | None]:
        return {key: self.value, "low": self.low, "high": self.high}


def estimate_json(estimate: Estimate | None, key: str = "value") -> dict[str, float | None]:
    return estimate.to_json(key) if estimate else {key: None, "low": None, "high": None}


def metric_of(spec: CheckedSpec, name: str) -> Metric | None:
    """The metric that has this name, or stands for it as `wins` does for `wins.1`."""
    for metric in filter(None, [spec.metrics.get(name), *spec.metrics.values()]):
        endings = bool(metric.loop) + metric.per_seat
        if name.startswith(metric.name) and re.fullmatch(
            r"\.-?[0-9]+" * endings, name.removeprefix(metric.name)
        ):
            return metric
    return None


def is_rate(spec: CheckedSpec, name: str) -> bool:
    metric = metric_of(spec, name)
    return metric.value.expr.type == BOOL if metric else name == "won"


def as_rate(found: Estimate, runs: int) -> Estimate:
    """Within 0 and 1. Runs that all ended alike show no spread, but have some."""
    if found.value in (0, 1) or found.low is None or found.high is None:
        return wilson(found.value * runs, runs)
    return Estimate(found.value, max(0, found.low), min(1, found.high))


def wilson(hits: float, count: float) -> Estimate:
    middle = (hits + Z * Z / 2) / (count + Z * Z)
    reach = Z * math.sqrt(hits * (count - hits) / count + Z * Z / 4) / (count + Z * Z)
    low, high = middle - reach if hits else 0.0, middle + reach if hits < count else 1.0
    return Estimate(hits / count, low, high)


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t."""
    if freedom < _SERIES_FREEDOM:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, 0.975))
    # Fisher's series is good to nine places here, and importing scipy takes longer than most jobs.
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def around(value: float, variance: float, count: int) -> Estimate:
    """`variance` is the estimate's own."""
    if count < 2:
        return Estimate(value)
    reach = student(count - 1) * math.sqrt(variance)
    return Estimate(value, value - reach, value + reach)


def variance_of(column: Column) -> float:
    count = column.count
    return (count * column.squares - column.total**2) / (count * max(1, count - 1))


def mean_of(column: Column, rate: bool, repeats: int = 1) -> Estimate | None:
    """Where each seed was played so many times, the interval counts it once."""
    if not column.count:
        return None
    mean, seeds = column.total / column.count, column.count / repeats
    if rate:
        return replace(wilson(column.total / repeats, seeds), value=mean)
    return around(mean, variance_of(column) / seeds, int(seeds))


def ranked(column: Column, rank: int) -> int | None:
    """The value of the run at that place from the lowest, which is 1."""
    if not 1 <= rank <= column.count or column.lowest is None:
        return None
    value = int(column.values[np.searchsorted(np.cumsum(column.counts), rank)])
    return min(max(value, column.lowest), column.highest or 0)


def percentile(column: Column, percent: int) -> Estimate | None:
    """The least value that so many per cent of runs do not exceed, between order statistics."""
    value = ranked(column, -(-column.count * percent // 100))
    if value is None:
        return None
    middle = column.count * percent / 100
    reach = Z * math.sqrt(middle * (1 - percent / 100))
    low, high = math.floor(middle - reach), math.ceil(middle + reach) + 1
    return Estimate(value, ranked(column, low), ranked(column, high))


def contrast(tally: Tally, weights: Mapping[int, int]) -> Estimate | None:
    """A weighted sum of a job's ratios, with the delta method's interval.

    Runs on one seed move together, and the interval gains by it.
    """
    products = tally.products
    runs, totals = products[-1][-1], products[-1]
    value = Fraction(0)
    slopes: dict[int, Fraction] = {}
    for ratio, weight in weights.items():
        top, bottom = totals[2 * ratio], totals[2 * ratio + 1]
        if not bottom:
            return None
        value += Fraction(weight * top, bottom)
        slopes[2 * ratio] = Fraction(weight, bottom)
        slopes[2 * ratio + 1] = Fraction(-weight * top, bottom**2)
    spread = sum(a * b * products[i][j] for i, a in slopes.items() for j, b in slopes.items())
    return around(float(value), float(spread * runs / max(1, runs - 1)), runs)


def histogram(column: Column) -> list[dict[str, int]]:
    """Bins of one round width. Each holds the runs from `from` to `to`, both included."""
    if column.lowest is None or column.highest is None:
        return []
    lowest, highest = column.lowest, column.highest
    widths = (digit * 10**power for power in range(17) for digit in (1, 2, 5))
    width = next(width for width in widths if highest // width - lowest // width < MAX_BINS)
    first = lowest // width
    places = np.clip(column.values, lowest, highest) // width - first
    counts = np.bincount(places, column.counts, highest // width - first + 1)
    return [
        {"from": place * width, "to": (place + 1) * width - 1, "runs": int(count)}
        for place, count in enumerate(counts, first)
    ]


def summary(column: Column, rate: bool, repeats: int = 1) -> dict[str, Any]:
    """All that `simulate` says of a metric."""
    percentiles = {f"p{p}": percentile(column, p) for p in (10, 50, 90)}
    return {
        **estimate_json(mean_of(column, rate, repeats), "mean"),
        **{name: found and found.value for name, found in percentiles.items()},
        "min": column.lowest,
        "max": column.highest,
        "sd": math.sqrt(variance_of(column)) if column.count > 1 else None,
        "runs": column.count,
        "total": column.total,
        "rate": rate,
        "rounded": column.is_rounded,
        "histogram": histogram(column),
    }
