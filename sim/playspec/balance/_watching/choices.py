"""`--choices`: how often each row is offered and taken, and how runs end either way."""

import contextlib
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from playspec._workers.jobs import Kept
from playspec.balance._playing import Playing
from playspec.balance._ranking import rank
from playspec.balance._results import Result
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Tally
from playspec.balance._statistics import Estimate, contrast, estimate_json, is_rate, wilson
from playspec.balance._watching.batches import Batch, watched
from playspec.balance._watching.offers import RowArgument, row_arguments
from playspec.sim import Fault

_FEWEST_RUNS = 5
# Standard deviations from a fair share of the picks, beyond which a policy favours a row.
_FAVOURED = 4
_TAKEN, _PASSED = 0, 1

_Key = tuple[RowArgument, str]


@dataclass
class _Count:
    """Of one row. `products` is a Tally's, for the metric where it was taken and passed over.

    `fair` is how often picks by lot would have taken it, and `spread` the variance of that.
    """

    offered: int = 0
    taken: int = 0
    fair: float = 0
    spread: float = 0
    unlotted: int = 0
    runs: Counter[int] = field(default_factory=Counter)
    products: list[list[int]] = field(default_factory=lambda: [[0] * 5 for _ in range(5)])

    def end_run(self, taken: int, passed: int, value: int) -> None:
        self.runs.update(side for side, times in enumerate((taken, passed)) if times)
        terms = (value * taken, taken, value * passed, passed, 1)
        for row, a in zip(self.products, terms, strict=True):
            if a:
                row[:] = [total + a * b for total, b in zip(row, terms, strict=True)]

    def absorb(self, other: "_Count") -> None:
        self.offered += other.offered
        self.taken += other.taken
        self.fair += other.fair
        self.spread += other.spread
        self.unlotted += other.unlotted
        self.runs.update(other.runs)
        for ours, theirs in zip(self.products, other.products, strict=True):
            ours[:] = map(int.__add__, ours, theirs)

    @property
    def shows_taste(self) -> bool:
        return (
            bool(self.unlotted)
            or abs(self.taken - self.fair) > _FAVOURED * math.sqrt(self.spread) + 1
        )


def choices(sampler: Sampler, batch: Batch, metric: str) -> list[Result]:
    """One result for each argument that takes a row, its rows best first."""
    setting, spec = batch.setting, batch.setting.spec
    if not (arguments := row_arguments(spec)):
        return []
    measuring = replace(setting, spec=spec.replace(metrics={metric: spec.metrics[metric]}))
    counts: defaultdict[_Key, _Count] = defaultdict(_Count)
    for more in watched(sampler, batch._replace(setting=measuring), _watch, "watching choices"):
        for key, count in more.items():
            counts[key].absorb(count)
    runs, rate = len(batch.indexes), is_rate(spec, metric)
    by_lot = setting.policy_name == "random" and "random" not in spec.policies
    results = []
    for argument in arguments:
        own = {row: counts.get((argument, row)) for row in spec.tables[argument.table].rows}
        rows = [_row_json(f"{argument.table}.{row}", it, rate) for row, it in own.items() if it]
        rows.sort(key=lambda it: (it["difference"] is None, -(it["difference"] or 0), -it["share"]))
        results.append(
            {
                "verb": argument.verb,
                "argument": argument.name,
                "table": argument.table,
                "metric": metric,
                "rate": rate,
                "runs": runs,
                "policy": setting.policy_name,
                "confounded": not by_lot and any(it and it.shows_taste for it in own.values()),
                "rows": rows,
                "never_offered": [f"{argument.table}.{row}" for row, it in own.items() if not it],
                "ranking": rank(rows, "row", "difference", runs),
            }
        )
    return results


def _row_json(name: str, count: _Count, rate: bool) -> Result:
    """A run's decisions share its result, so the intervals go by runs."""
    tally = Tally(0, [], count.products)

    def side(which: int) -> Result:
        found, runs = contrast(tally, {which: 1}), count.runs[which]
        if found and rate:
            found = _as_rate(found, runs)
        elif found and runs < _FEWEST_RUNS:
            found = Estimate(found.value)
        return {**estimate_json(found, "mean"), "runs": runs}

    taken, passed = side(_TAKEN), side(_PASSED)
    difference = contrast(tally, {_TAKEN: 1, _PASSED: -1})
    if difference and min(taken["runs"], passed["runs"]) < _FEWEST_RUNS:
        difference = Estimate(difference.value)
    elif difference and rate and {taken["mean"], passed["mean"]} & {0, 1}:
        # A side whose runs all ended alike shows no spread, but has some: Newcombe's interval.
        down = math.hypot(taken["mean"] - taken["low"], passed["high"] - passed["mean"])
        up = math.hypot(taken["high"] - taken["mean"], passed["mean"] - passed["low"])
        difference = Estimate(difference.value, difference.value - down, difference.value + up)
    return {
        "row": name,
        "offered": count.offered,
        "taken": count.taken,
        "share": count.taken / count.offered,
        "when_taken": taken,
        "when_passed": passed,
        **estimate_json(difference, "difference"),
    }


def _as_rate(found: Estimate, runs: int) -> Estimate:
    if found.value in (0, 1) or found.low is None or found.high is None:
        return replace(wilson(round(found.value * runs), runs), value=found.value)
    return Estimate(found.value, max(0, found.low), min(1, found.high))


def _watch(batch: Batch, _: Kept) -> dict[_Key, _Count]:
    """Only decisions with two or more legal actions count, in runs that do not fault."""
    spec, playing = batch.setting.spec, Playing(batch.setting)
    machine, arguments = playing.machine, row_arguments(spec)
    lots = machine.streams["policy"]
    has_slots = any(argument.slots_of for argument in arguments)
    counts: defaultdict[_Key, _Count] = defaultdict(_Count)
    for seed in batch.seeds:
        offers: list[tuple[_Key, bool, float, bool]] = []
        with contextlib.suppress(Fault):
            playing.start(seed)
            position = lots.position
            for action in playing.choices():
                drew, position = lots.position != position, lots.position
                if len(legal := machine.legal()) < 2:
                    continue
                state = machine.rules.read() if has_slots else {}
                for argument in arguments:
                    rows = argument.rows(spec, legal, state)
                    taken = argument.row(spec, action, state) if action[0] == argument.verb else ""
                    share = 1 / rows.total() if taken else 0
                    offers += [
                        ((argument, it), it == taken, n * share, drew) for it, n in rows.items()
                    ]
            [value] = machine.metrics().values()
            _add_run(counts, offers, value)
    return dict(counts)


def _add_run(
    counts: defaultdict[_Key, _Count],
    offers: list[tuple[_Key, bool, float, bool]],
    value: int | None,
) -> None:
    times: defaultdict[_Key, list[int]] = defaultdict(lambda: [0, 0])
    for key, is_taken, fair_share, drew in offers:
        count = counts[key]
        count.offered += 1
        count.taken += is_taken
        count.fair += fair_share
        count.spread += fair_share * (1 - fair_share)
        count.unlotted += not drew
        times[key][not is_taken] += 1
    if value is not None:
        for key, (taken, passed) in times.items():
            counts[key].end_run(taken, passed, int(value))
