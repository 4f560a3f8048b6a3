"""How far the runs can put findings in order: two whose intervals overlap are not told apart."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from playspec.balance._results import Result


class _Entry(NamedTuple):
    value: float
    low: float
    high: float
    found: Result


def rank(
    findings: Sequence[Result], name: str, key: str, runs: int, by_size: bool = False
) -> Result:
    """Gives each finding its `rank`: the best and worst place that the intervals allow it.

    `groups` are clearly in order, highest first. `next` is the overlap that the fewest further
    runs would settle, and `runs_to_settle` would settle all, if the figures stay as they are.
    """
    entries = []
    for found in findings:
        found["rank"] = None
        if found["low"] is not None:
            value, low, high = found[key], found["low"], found["high"]
            if by_size:
                value, low, high = abs(value), max(0, low, -high), max(high, -low)
            entries.append(_Entry(value, low, high, found))
    entries.sort(key=lambda entry: -entry.value)
    for entry in entries:
        others = [other for other in entries if other is not entry]
        best = 1 + sum(other.low > entry.high for other in others)
        entry.found["rank"] = [best, best + sum(_overlap(entry, other) for other in others)]
    groups: list[list[str]] = []
    for i, entry in enumerate(entries):
        if not i or min(it.low for it in entries[:i]) > max(it.high for it in entries[i:]):
            groups.append([])
        groups[-1].append(entry.found[name])
    overlaps: list[Result] = [
        {"pair": [a.found[name], b.found[name]], "runs": needed}
        for a, b in pairwise(entries)
        if _overlap(a, b) and (needed := _runs_to_part(a, b, runs))
    ]
    return {
        "runs": runs,
        "settled": len(entries) == len(findings)
        and all(it.found["rank"][0] == it.found["rank"][1] for it in entries),
        "groups": groups,
        "next": min(overlaps, key=lambda it: it["runs"], default=None),
        "runs_to_settle": max((it["runs"] for it in overlaps), default=None),
    }


def _overlap(a: _Entry, b: _Entry) -> bool:
    """Two equal figures with no spread are a tie, which is settled."""
    return a.low <= b.high and b.low <= a.high and not a.low == a.high == b.low == b.high


def _runs_to_part(upper: _Entry, lower: _Entry, runs: int) -> int | None:
    """An interval narrows with the square root of the runs."""
    if upper.value == lower.value:
        return None
    reach = upper.value - upper.low + lower.high - lower.value
    needed = max(runs + 1, runs * (reach / (upper.value - lower.value)) ** 2)
    step: int = 10 ** max(0, math.floor(math.log10(needed)) - 1)
    return math.ceil(needed / step) * step
