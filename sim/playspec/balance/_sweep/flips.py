"""Where a game flips: its metric passes half way, between points that are clearly either side."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from playspec.balance._results import Result

EDGE = 0.1


class Reading(NamedTuple):
    x: int
    mean: float
    low: float
    high: float


def readings_of(points: Sequence[Result], param: str, metric: str) -> list[Reading]:
    found = ((point["settings"][param], point["metrics"][metric]) for point in points)
    return sorted(
        Reading(x, it["mean"], it["low"], it["high"]) for x, it in found if it["low"] is not None
    )


def find_flips(readings: Sequence[Reading], rate: bool) -> list[Result]:
    """Half way is 50 % for a rate, and else midway between the lowest and highest mean.

    `from` and `to` are where it stands at a tenth and nine tenths, if the sweep reaches those.
    """
    means = [reading.mean for reading in readings]
    bottom, top = (0, 1) if rate or not means else (min(means), max(means))
    level, margin = (bottom + top) / 2, (top - bottom) * EDGE
    sides = [(i, (it.low > level) - (it.high < level)) for i, it in enumerate(readings)]
    clear = [(i, side) for i, side in sides if side]
    turns = [(i, j) for (i, before), (j, after) in pairwise(clear) if before != after]
    flips = []
    for number, (i, j) in enumerate(turns):
        rises = readings[j].mean > level
        first = turns[number - 1][1] if number else 0
        last = turns[number + 1][0] if number + 1 < len(turns) else len(readings) - 1
        edges = (bottom + margin, top - margin)[:: 1 if rises else -1]
        starts = _crossings(readings[first : j + 1], edges[0])
        ends = _crossings(readings[i : last + 1], edges[1])
        between = readings[i : j + 1]
        band = _crossings(between, level, "low") + _crossings(between, level, "high")
        flips.append(
            {
                "at": fmean(_crossings(between, level)),
                "low": min(band),
                "high": max(band),
                "level": level,
                "direction": "rises" if rises else "falls",
                "from": starts[-1] if starts else None,
                "to": ends[0] if ends else None,
                "width": ends[0] - starts[-1] if starts and ends else None,
            }
        )
    return flips


def _crossings(readings: Sequence[Reading], level: float, line: str = "mean") -> list[float]:
    """Where straight lines between the readings meet the level."""
    places = []
    for before, after in pairwise(readings):
        a, b = getattr(before, line) - level, getattr(after, line) - level
        if a != b and min(a, b) <= 0 <= max(a, b):
            places.append(before.x + (after.x - before.x) * a / (a - b))
    return places
