"""`--sensitivity`: nudges each param or cell both ways, and then the strongest two at a time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, islice

from playspec.balance._knobs import Knob, cells_of, is_cell
from playspec.balance._ranking import rank
from playspec.balance._results import Result
from playspec.balance._setting import bad_input, unknown_name
from playspec.balance._statistics import contrast, estimate_json
from playspec.balance._sweep.axes import as_declared, whole_range
from playspec.balance._sweep.bench import Bench, Point, by_size, interaction
from playspec.spec._shared import INT, CheckedSpec

DEFAULT_NUDGE = 10
PAIRED_PARAMS = 6


def sweep_sensitivity(
    bench: Bench, nudge: int = DEFAULT_NUDGE, names: Sequence[str] = ()
) -> Result:
    """`nudge` is in per cent of a value. With no `names`, it takes every param."""
    knobs = bench.base.knobs(_knobs_named(bench.base.spec, names))
    base = bench.base.with_dials(knobs)
    bench = replace(bench, base=base)
    values = {name: knob.value for name, knob in knobs.items()}
    points: list[Point] = [({}, base)]
    ends: dict[str, list[int]] = {}
    for name, knob in knobs.items():
        ends[name] = [0, 0]
        declared = knob if is_cell(name) else as_declared(base, name)
        for side, value in enumerate(_nudged(knob, whole_range(declared), nudge)):
            moved = base if value == knob.value else base.with_params({name: value})
            if moved is not base and moved.binds() and bench.metric in moved.metrics:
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
    ranking = rank(ranked, "param", "effect", runs, by_size=True)
    return bench.result(
        played + paired, nudge=nudge, sensitivity=ranked, ranking=ranking, pairs=pairs
    )


def _knobs_named(spec: CheckedSpec, names: Sequence[str]) -> list[str]:
    """A table, a row (`Card.bash`) or a column (`Card.damage`) stands for its int cells."""
    if not names and not spec.params:
        hint = "name a table to rank its cells, as in --sensitivity " + next(iter(spec.tables), "")
        raise bad_input(spec, "the spec has no params to rank", hint if spec.tables else None)
    groups = {name: [name] for name in spec.params}
    for cell, formula in cells_of(spec).items():
        table, row, column = cell.split(".")
        groups[cell] = [cell]
        for group in {table, f"{table}.{row}", f"{table}.{column}"}:
            if formula.expr.type == INT:
                groups.setdefault(group, []).append(cell)
    chosen = [part.strip() for listed in names for part in listed.split(",")] or [*spec.params]
    for name in chosen:
        if name in spec.tables and name not in groups:
            raise bad_input(spec, f"the table {name} has no int cells to rank")
        if name not in groups:
            known = sorted(groups, key=lambda it: it.count("."))
            raise unknown_name(spec, "param, table, row, column or cell", name, known)
    return [*dict.fromkeys(knob for name in chosen for knob in groups[name])]


def _nudged(param: Knob, whole: range, nudge: int) -> tuple[int, int]:
    """At least 1 each way, within the bounds. From 0, it goes by the `whole` range instead."""
    value = param.value
    if isinstance(value, bool):
        return False, True
    step = max(1, ((abs(value) or len(whole) - 1) * nudge + 50) // 100)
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
    playable = (each for each in both if bench.base.with_params(each[2]).binds())
    both = list(islice(playable, max(0, room)))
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
