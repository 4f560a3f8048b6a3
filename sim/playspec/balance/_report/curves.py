"""The metric over the whole range of the params that move it most, with a closer look at flips."""

from dataclasses import replace

from playspec.balance._results import Result
from playspec.balance._sweep.axes import Axis, as_declared, whole_range
from playspec.balance._sweep.bench import Bench, Point
from playspec.balance._sweep.flips import find_flips, readings_of

MAX_CURVES = 8
COARSE_POINTS = 13
CLOSER_POINTS = 9
_CLOSER_LOOKS = (("from", "at", "to"), ("from", "at", "to"), ("low", "high"))
_SCANNED_POINTS = 2


def curves(bench: Bench) -> list[Result]:
    """Those that flip come first."""
    spec = bench.base.spec
    today = bench.base.machine().params
    axes = [
        Axis(name, whole_range(as_declared(bench.base, name)))
        for name in spec.params
        if type(today[name]) is int
    ]
    axes = [axis for axis in axes if len(axis.values) > 1]
    if len(axes) > MAX_CURVES:
        axes = _strongest(replace(bench, lines=bench.lines // 2), axes)
    each = replace(bench, lines=bench.lines // max(1, len(axes)))
    found = [_curve(each, axis, today[axis.name]) for axis in axes]
    return sorted(found, key=lambda curve: (not curve["flips"], -_span(bench, curve["points"])))


def _points(bench: Bench, name: str, values: set[int]) -> list[Point]:
    """Bounds are for one param at a time, so some values within them may not bind."""
    points = (({name: value}, bench.base.with_params({name: value})) for value in sorted(values))
    return [point for point in points if point[1].binds() and bench.metric in point[1].metrics]


def _span(bench: Bench, points: list[Result]) -> float:
    means = [point["metrics"][bench.metric]["mean"] for point in points]
    known: list[float] = [mean for mean in means if mean is not None]
    return max(known) - min(known) if known else 0


def _strongest(bench: Bench, axes: list[Axis]) -> list[Axis]:
    runs = bench.runs_each([({}, bench.base)], _SCANNED_POINTS * len(axes))
    ends = (_points(bench, a.name, {*a.thinned(_SCANNED_POINTS).values}) for a in axes)
    base, *played = bench.play([({}, bench.base), *(p for points in ends for p in points)], runs)

    def span(axis: Axis) -> float:
        return _span(bench, [base, *(point for point in played if axis.name in point["settings"])])

    return sorted(axes, key=span, reverse=True)[:MAX_CURVES]


def _curve(bench: Bench, axis: Axis, today: int) -> Result:
    name = axis.name
    tried = {today, *axis.thinned(COARSE_POINTS).values}
    points = _points(bench, name, tried)
    runs = bench.runs_each(points, COARSE_POINTS + CLOSER_POINTS)
    played = bench.play(points, runs)
    flips = find_flips(readings_of(played, name, bench.metric), bench.rate)
    for marks in _CLOSER_LOOKS if flips and bench.rate else ():
        ends = [end for end in map(flips[0].get, marks) if end is not None]
        low = max((value for value in tried if value <= min(ends)), default=min(tried))
        high = min((value for value in tried if value >= max(ends)), default=max(tried))
        window = Axis(name, range(low, high + 1))
        closer = {*window.thinned(CLOSER_POINTS).values} - tried
        tried |= closer
        played += bench.play(_points(bench, name, closer), runs)
        if not (flips := find_flips(readings_of(played, name, bench.metric), bench.rate)):
            break
    played.sort(key=lambda point: point["settings"][name])
    return {"param": name, "value": today, "flips": flips, "points": played}
