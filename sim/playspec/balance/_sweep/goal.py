"""`--goal`: the value of a param or cell that brings a metric's mean nearest to a figure."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from playspec.balance._results import Result
from playspec.balance._setting import bad_input
from playspec.balance._sweep.axes import Axis, applied
from playspec.balance._sweep.bench import Bench, Point

SCANNED_VALUES = 9
# Whole numbers seldom hit a goal exactly. This much of it, or of what a rate lacks, is near enough.
NEAR_ENOUGH = 0.1


def sweep_goal(bench: Bench, axes: Sequence[Axis], wanted: float) -> Result:
    """Searches the one range of ints, once for each combination of the other axes."""
    spec = bench.base.spec
    ranges = [axis for axis in axes if axis.is_numeric]
    if len(ranges) != 1:
        given = " and ".join(axis.name for axis in ranges or axes)
        cause = f"and is given {given}" if ranges else f"which {given} is not"
        raise bad_input(spec, f"--goal needs one int param or cell to vary, {cause}")
    if bench.rate and not 0 <= wanted <= 1:
        hint = f"write {bench.metric}=0.4 or {bench.metric}=40%"
        raise bad_input(spec, f"{bench.metric} is a rate, so its goal lies from 0 to 1", hint)
    others = [axis for axis in axes if not axis.is_numeric]
    names, goals, points = [axis.name for axis in others], [], []
    for values in product(*(axis.values for axis in others)):
        changed = dict(zip(names, values, strict=True))
        goal, played = _find(replace(bench, base=applied(bench.base, changed)), ranges[0], wanted)
        goals.append({"settings": changed, **goal})
        points += [point | {"settings": changed | point["settings"]} for point in played]
    alone = {"goal": goals[0]} if len(goals) == 1 else {}
    return bench.result(points, varied=[*names, ranges[0].name], **alone, goals=goals)


def _find(bench: Bench, axis: Axis, wanted: float) -> tuple[Result, list[Result]]:
    """Scans the range, then halves the stretch nearest to today's value that holds the goal."""
    search = _Search(bench, axis, wanted)
    today = bench.base.knobs([axis.name])[axis.name].value
    stretches = [ends for ends in pairwise(search.known()) if search.holds_goal(*ends)]
    near = search.known()
    if stretches:
        low, high = min(stretches, key=lambda ends: _distance(today, axis, *ends))
        near = search.narrow(low, high)
    best = min(
        near, key=lambda i: (abs(search.miss(i) or 0), abs(axis.values[i] - today)), default=None
    )
    found = {} if best is None else search.points[best]["metrics"][bench.metric]
    is_within = found.get("low") is not None and found["low"] <= wanted <= found["high"]
    room = NEAR_ENOUGH * (min(wanted, 1 - wanted) if bench.rate else abs(wanted))
    reached = is_within or (bool(stretches) and abs(found["mean"] - wanted) <= room)
    sides = [{"value": axis.values[i], "mean": search.mean(i)} for i in near]
    goal = {
        "param": axis.name,
        "wanted": wanted,
        "value": None if best is None else axis.values[best],
        **{key: found.get(key) for key in ("mean", "low", "high")},
        "reached": reached,
        "between": search.clear_around(*near) if stretches else None,
        "jump": sides if stretches and not reached else None,
    }
    return goal, [point for _, point in sorted(search.points.items())]


def _distance(value: int, axis: Axis, low: int, high: int) -> int:
    return int(max(0, axis.values[low] - value, value - axis.values[high]))


class _Search:
    """Knows each value by its position on the axis."""

    def __init__(self, bench: Bench, axis: Axis, wanted: float) -> None:
        self._bench, self._axis, self._wanted = bench, axis, wanted
        scanned = Axis("", range(len(axis.values))).thinned(SCANNED_VALUES).values
        points = [*map(self._point, scanned)]
        self._runs = bench.runs_each(points, len(points) + len(axis.values).bit_length())
        self.points = dict(zip(scanned, bench.play(points, self._runs), strict=True))

    def mean(self, position: int) -> float | None:
        mean: float | None = self.points[position]["metrics"][self._bench.metric]["mean"]
        return mean

    def miss(self, position: int) -> float | None:
        mean = self.mean(position)
        return None if mean is None else mean - self._wanted

    def known(self) -> list[int]:
        return [position for position in sorted(self.points) if self.miss(position) is not None]

    def holds_goal(self, low: int, high: int) -> bool:
        misses = (self.miss(low) or 0, self.miss(high) or 0)
        return min(misses) <= 0 <= max(misses)

    def clear_around(self, low: int, high: int) -> list[int] | None:
        """The nearest values played, outwards from a stretch, that are clearly on either side."""
        sides = {position: side for position in self.known() if (side := self._side(position))}
        before = max((position for position in sides if position <= low), default=None)
        after = min((position for position in sides if position >= high), default=None)
        if before is None or after is None or sides[before] == sides[after]:
            return None
        return sorted(self._axis.values[position] for position in (before, after))

    def _side(self, position: int) -> int:
        found = self.points[position]["metrics"][self._bench.metric]
        if found["low"] is None:
            return 0
        return int(found["low"] > self._wanted) - int(found["high"] < self._wanted)

    def narrow(self, low: int, high: int) -> list[int]:
        while high - low > 1:
            middle = (low + high) // 2
            self.points[middle] = self._bench.play([self._point(middle)], self._runs)[0]
            if self.miss(middle) is None:
                break
            # Where one end is already on the goal, look for the edge of that plateau.
            goes_low = (
                self.miss(middle) != 0 if self.miss(low) == 0 else self.holds_goal(low, middle)
            )
            low, high = (low, middle) if goes_low else (middle, high)
        return [low, high]

    def _point(self, position: int) -> Point:
        changed = {self._axis.name: self._axis.values[position]}
        return changed, applied(self._bench.base, changed)
