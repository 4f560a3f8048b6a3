"""`--sensitivity`: nudges every param both ways, and then the strongest two at a time."""

from itertools import combinations

from playspec.balance._results import Result
from playspec.balance._setting import Setting, bad_input
from playspec.balance._statistics import contrast, estimate_json
from playspec.balance._sweep.axes import whole_range
from playspec.balance._sweep.bench import Bench, Point, by_size, interaction

DEFAULT_NUDGE = 10
PAIRED_PARAMS = 6


def sweep_sensitivity(bench: Bench, nudge: int = DEFAULT_NUDGE) -> Result:
    """`nudge` is in per cent of a param's value."""
    base = bench.base
    if not base.spec.params:
        raise bad_input(base.spec, "the spec has no params to rank")
    values = base.machine().params
    points: list[Point] = [({}, base)]
    ends: dict[str, list[int]] = {}
    for name in base.spec.params:
        ends[name] = [0, 0]
        for side, value in enumerate(_nudged(base, name, values[name], nudge)):
            if value != values[name] and (moved := base.with_params({name: value})).binds():
                ends[name][side] = len(points)
                points.append(({name: value}, moved))
    runs = bench.runs_each(points[:1], len(points))
    played, tally = bench.compare(points, runs)

    def end(name: str, index: int) -> Result:
        mean = played[index]["metrics"][bench.metric]["mean"]
        return {"value": points[index][0].get(name, values[name]), "mean": mean}

    effects = [
        {
            "param": name,
            "value": values[name],
            "down": end(name, down),
            "up": end(name, up),
            **estimate_json(contrast(tally, {up: 1, down: -1}) if up != down else None, "effect"),
        }
        for name, (down, up) in ends.items()
    ]
    ranked = by_size(effects, "effect")
    paired, pairs = _pairs(bench, ranked, runs, bench.budget - len(points))
    return bench.result(played + paired, nudge=nudge, sensitivity=ranked, pairs=pairs)


def _nudged(setting: Setting, name: str, value: int, nudge: int) -> tuple[int, int]:
    """At least 1 each way, within the bounds. From 0, it goes by the param's range instead."""
    param = setting.spec.params[name]
    if isinstance(value, bool):
        return False, True
    step = max(1, ((abs(value) or len(whole_range(setting.spec, name)) - 1) * nudge + 50) // 100)
    down, up = value - step, value + step
    least = min(0, value) if param.min is None and value >= 0 else param.min
    return (
        down if least is None else max(down, least),
        up if param.max is None else min(up, param.max),
    )


def _pairs(
    bench: Bench, ranked: list[Result], runs: int, room: int
) -> tuple[list[Result], list[Result]]:
    """Each param is moved the way that raises the metric, unless it already stands there."""
    moves = []
    for found in filter(_matters, ranked):
        worse, better = (found[side]["value"] for side in ("down", "up")[:: _sign(found)])
        moves.append({found["param"]: worse if better == found["value"] else better})
    moves = moves[:PAIRED_PARAMS]
    both = [(i, j, {**a, **b}) for (i, a), (j, b) in combinations(enumerate(moves, 1), 2)]
    both = [each for each in both if bench.base.with_params(each[2]).binds()][: max(0, room)]
    if not both:
        return [], []
    changes = [{}, *moves, *(changed for _, _, changed in both)]
    played, tally = bench.compare([(it, bench.base.with_params(it)) for it in changes], runs)
    first = len(moves) + 1
    pairs = [
        {"pair": [*changed], "settings": changed, **interaction(tally, 0, i, j, index)}
        for index, (i, j, changed) in enumerate(both, first)
    ]
    return played[first:], by_size(pairs, "interaction")


def _matters(found: Result) -> bool:
    return bool(found["effect"])


def _sign(found: Result) -> int:
    return 1 if found["effect"] > 0 else -1
