"""`--vary`: every combination of some values, or as many as the budget allows."""

import math
import random
from collections.abc import Sequence
from itertools import product
from typing import Any

from playspec._workers.shard import WHOLE, Shard
from playspec.balance._results import Result
from playspec.balance._statistics import contrast, estimate_json
from playspec.balance._sweep.axes import Axis, applied, is_knob
from playspec.balance._sweep.bench import Bench, Point, interaction
from playspec.balance._sweep.flips import find_flips, readings_of


def sweep_grid(bench: Bench, axes: Sequence[Axis], shard: Shard = WHOLE) -> Result:
    """A shard has only some of the points, so it looks for no flips, pairs or differences."""
    names = [axis.name for axis in axes]
    combinations = _within_budget(axes, bench.budget, bench.seed)
    changes = [dict(zip(names, values, strict=True)) for values in combinations]
    points = [(changed, applied(bench.base, changed)) for changed in changes]
    runs = bench.runs_each(points)
    size = math.prod(len(axis.values) for axis in axes)
    whole = shard == WHOLE
    differences: list[Result] = []
    if whole and len(axes) == 1 and not axes[0].is_numeric:
        played, tally = bench.compare(points, runs)
        differences = [
            {"settings": changed, **estimate_json(contrast(tally, {i: 1, 0: -1}), "difference")}
            for i, changed in enumerate(changes[1:], 1)
        ]
    else:
        played = bench.play([points[n - 1] for n in shard.dealt(range(1, len(points) + 1))], runs)
    return bench.result(
        played,
        **({} if whole else {"shard": str(shard)}),
        varied=names,
        grid={"size": size, "budget": bench.budget, "sampled": len(points) < size},
        flips=_flips(bench, axes, played) if whole else [],
        pairs=_corners(bench, axes, runs) if whole else [],
        differences=differences,
    )


def _within_budget(axes: Sequence[Axis], budget: int, seed: int) -> list[tuple[Any, ...]]:
    """Thins the longest ranges first. If even their ends are too many, draws from those."""

    def thinned(count: int) -> list[Sequence[Any]]:
        return [(axis.thinned(count) if axis.is_numeric else axis).values for axis in axes]

    def size(count: int) -> int:
        return math.prod(min(len(a.values), count) if a.is_numeric else len(a.values) for a in axes)

    longest = min(budget, max(len(axis.values) for axis in axes))
    count = next((count for count in range(longest, 2, -1) if size(count) <= budget), 2)
    values = thinned(count)
    if size(count) <= budget:
        return list(product(*values))
    chance = random.Random(seed)
    drawn: set[tuple[int, ...]] = set()
    while len(drawn) < budget:
        drawn.add(tuple(int(chance.random() * len(each)) for each in values))
    return [tuple(map(lambda each, i: each[i], values, places)) for places in sorted(drawn)]


def _flips(bench: Bench, axes: Sequence[Axis], points: list[Result]) -> list[Result]:
    """Along the first range, for each combination of the rest."""
    param = next((a.name for a in axes if a.is_numeric and len(a.values) > 1), None)
    if param is None:
        return []
    lines: dict[tuple[tuple[str, Any], ...], list[Result]] = {}
    for point in points:
        rest = tuple(item for item in point["settings"].items() if item[0] != param)
        lines.setdefault(rest, []).append(point)
    return [
        {"param": param, "settings": dict(rest), **flip}
        for rest, line in lines.items()
        for flip in find_flips(readings_of(line, param, bench.metric), bench.rate)
    ]


def _corners(bench: Bench, axes: Sequence[Axis], runs: int) -> list[Result]:
    """Whether two params, each going from its first value to its last, help each other."""
    if len(axes) != 2 or any(
        not is_knob(bench.base.spec, a.name) or not a.values[1:] for a in axes
    ):
        return []
    names = [axis.name for axis in axes]
    ends = product(*((axis.values[0], axis.values[-1]) for axis in axes))
    changes = [dict(zip(names, values, strict=True)) for values in ends]
    points: list[Point] = [(changed, applied(bench.base, changed)) for changed in changes]
    _, tally = bench.compare(points, runs)
    return [{"pair": names, "settings": changes[-1], **interaction(tally, 0, 1, 2, 3)}]
