"""`--without`: what each rule or row adds to a metric, alone and in pairs."""

import contextlib
from collections.abc import Sequence
from itertools import combinations

from playspec.balance._ranking import rank
from playspec.balance._results import Result
from playspec.balance._statistics import contrast, estimate_json
from playspec.balance._sweep.bench import Bench, Point, by_size, interaction
from playspec.balance._sweep.removal import mechanics_named, without
from playspec.sim import GaveUp
from playspec.spec import SpecError

PAIRED_MECHANICS = 6
_SCREENING_RUNS = 20


def sweep_mechanics(bench: Bench, names: Sequence[str]) -> Result:
    """What the game cannot do without is left out of its group, and listed under `skipped`."""
    points: list[Point] = [({"without": []}, bench.base)]
    skipped, stand_ins = [], {}
    mechanics = mechanics_named(bench.base.spec, names)
    for name, is_named in mechanics.items():
        try:
            reduced, stand_ins[name] = without(bench.base, [name], bench.metric)
            points.append(({"without": [name]}, reduced))
        except SpecError as error:
            if is_named:
                raise
            skipped.append({"name": name, "reason": error.errors[0].message})
    endless = _endless(bench, [it for it in points[1:] if not mechanics[it[0]["without"][0]]])
    skipped += [{"name": name, "reason": reason} for name, reason in endless.items()]
    points = [point for point in points if not endless.keys() & point[0]["without"]]
    runs = bench.runs_each(points[:1], 2 * len(points))
    played, tally = bench.compare(points, runs)
    adds = [
        {
            "name": changed["without"][0],
            "with": played[0]["metrics"][bench.metric]["mean"],
            "without": played[i]["metrics"][bench.metric]["mean"],
            **estimate_json(contrast(tally, {0: 1, i: -1}), "adds"),
            "faulted": played[i]["faulted"],
            "unfinished": played[i]["unfinished"],
            "stand_ins": stand_ins[changed["without"][0]],
        }
        for i, (changed, _) in enumerate(points[1:], 1)
    ]
    chosen = {it["name"] for it in by_size(adds, "adds")[:PAIRED_MECHANICS]}
    chosen |= {name for name, is_named in mechanics.items() if is_named}
    alone = [point for point in points[1:] if point[0]["without"][0] in chosen]
    paired, pairs = _pairs(bench, [points[0], *alone], runs, bench.budget - len(points))
    adds.sort(key=lambda found: (found["adds"] is None, -(found["adds"] or 0)))
    ranking = rank(adds, "name", "adds", runs)
    return bench.result(
        played + paired, without=adds, ranking=ranking, skipped=skipped, pairs=pairs
    )


def _endless(bench: Bench, points: Sequence[Point]) -> dict[str, str]:
    """The mechanics without which over half of the runs that end no longer do, and the evidence."""

    def ended(point: Point) -> int:
        [found] = bench.play([point], _SCREENING_RUNS)
        return int(found["runs"] - found["faulted"] - found["unfinished"])

    usual, found = ended(({}, bench.base)) if points else 0, {}
    for point in points:
        [name] = point[0]["without"]
        refusal = f"the game cannot end without {name}"
        try:
            if 2 * (count := ended(point)) < usual:
                found[name] = f"{refusal}: {count} of {_SCREENING_RUNS} runs did, against {usual}"
        except GaveUp as error:
            found[name] = f"{refusal}: {error}"
    return found


def _point(bench: Bench, mechanics: list[str]) -> Point:
    return {"without": mechanics}, without(bench.base, mechanics, bench.metric)[0]


def _pairs(
    bench: Bench, points: list[Point], runs: int, room: int
) -> tuple[list[Result], list[Result]]:
    """`points` is the whole game, and then the game without each mechanic."""
    first, places = len(points), []
    for i, j in list(combinations(range(1, first), 2))[: max(0, room)]:
        with contextlib.suppress(SpecError):
            points.append(_point(bench, points[i][0]["without"] + points[j][0]["without"]))
            places.append((i, j))
    if not places:
        return [], []
    played, tally = bench.compare(points, runs)
    pairs = []
    for index, (i, j) in enumerate(places, first):
        together = contrast(tally, {0: 1, index: -1})
        pair = {"pair": points[index][0]["without"], "adds": together and together.value}
        pairs.append(pair | interaction(tally, index, i, j, 0))
    return played[first:], by_size(pairs, "interaction")
