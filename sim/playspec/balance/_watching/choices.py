"""`--choices`: how often each row is offered and taken, and how runs end either way."""

import contextlib
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playspec._workers.jobs import Kept
from playspec.balance._playing import Playing
from playspec.balance._ranking import rank
from playspec.balance._results import Result
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Tally
from playspec.balance._setting import Setting
from playspec.balance._statistics import Estimate, as_rate, contrast, estimate_json, is_rate
from playspec.balance._variants import focused
from playspec.balance._watching.batches import Batch, watched
from playspec.balance._watching.offers import RowArgument, row_arguments
from playspec.sim import Fault
from playspec.sim._shared import names_in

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

    def end_run(self, sums: list[int]) -> None:
        """For taken and then for passed over: the metric summed over those times, and how many."""
        self.runs.update(side for side, times in enumerate(sums[1::2]) if times)
        terms = (*sums, 1)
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


class _Offer(NamedTuple):
    key: _Key
    seat: int
    is_taken: bool
    fair_share: float
    drew: bool


def choices(sampler: Sampler, batch: Batch, metric: str | None) -> list[Result]:
    """One result for each argument that takes a row, its rows best first."""
    setting, metric, read = _read_by_seat(batch.setting, metric)
    spec = setting.spec
    if not (arguments := row_arguments(spec)):
        return []
    first = next(iter(read.values()))
    entry = setting.metrics[first]
    measuring = replace(setting, spec=spec.replace(metrics={entry.name: entry}))
    watching = batch._replace(setting=measuring, names=read)
    counts: defaultdict[_Key, _Count] = defaultdict(_Count)
    for more in watched(sampler, watching, _watch, "watching choices"):
        for key, count in more.items():
            counts[key].absorb(count)
    runs, rate = len(batch.indexes), is_rate(spec, first)
    by_lot = {*names_in(setting.policy_name)} == {"random"} and "random" not in spec.policies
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


def _read_by_seat(setting: Setting, metric: str | None) -> tuple[Setting, str, dict[int, str]]:
    """The metric that judges each seat's choices: `wins` is its own, `wins.1` only seat 1's."""
    seats = range(setting.seats)
    if setting.spec.players and metric in (None, "won"):
        metric = "wins"
    own = setting.metrics.get(f"{metric}.0")
    if metric and metric not in setting.metrics and own and own.per_seat:
        return setting, metric, {seat: f"{metric}.{seat}" for seat in seats}
    setting, metric = focused(setting, metric)
    setting.require(metric)
    if setting.metrics[metric].per_seat:
        return setting, metric, {int(metric.rpartition(".")[2]): metric}
    return setting, metric, dict.fromkeys(seats, metric)


def _row_json(name: str, count: _Count, rate: bool) -> Result:
    """A run's decisions share its result, so the intervals go by runs."""
    tally = Tally(0, [], count.products)

    def side(which: int) -> Result:
        found, runs = contrast(tally, {which: 1}), count.runs[which]
        if found and rate:
            found = as_rate(found, runs)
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


def _watch(batch: Batch, _: Kept) -> dict[_Key, _Count]:
    """Only decisions with two or more legal actions count, in runs that do not fault."""
    spec, playing = batch.setting.spec, Playing(batch.setting)
    machine, arguments = playing.machine, row_arguments(spec)
    lots = machine.streams["policy"]
    counts: defaultdict[_Key, _Count] = defaultdict(_Count)
    for seed in batch.seeds:
        offers: list[_Offer] = []
        with contextlib.suppress(Fault):
            playing.start(seed)
            position = lots.position
            for action in playing.choices():
                drew, position = lots.position != position, lots.position
                seat = machine.mover
                if seat not in batch.names or len(legal := machine.legal()) < 2:
                    continue
                for argument in arguments:
                    rows, taken = argument.rows(spec, machine, legal, action)
                    share = 1 / rows.total() if taken else 0
                    offers += [
                        _Offer((argument, it), seat, it == taken, n * share, drew)
                        for it, n in rows.items()
                    ]
            metrics = machine.metrics()
            _add_run(counts, offers, {seat: metrics[name] for seat, name in batch.names.items()})
    return dict(counts)


def _add_run(
    counts: defaultdict[_Key, _Count], offers: list[_Offer], values: dict[int, int | None]
) -> None:
    sums: defaultdict[_Key, list[int]] = defaultdict(lambda: [0] * 4)
    for key, seat, is_taken, fair_share, drew in offers:
        count = counts[key]
        count.offered += 1
        count.taken += is_taken
        count.fair += fair_share
        count.spread += fair_share * (1 - fair_share)
        count.unlotted += not drew
        if (value := values[seat]) is not None:
            side = 2 * (_TAKEN if is_taken else _PASSED)
            sums[key][side] += value
            sums[key][side + 1] += 1
    for key, each in sums.items():
        counts[key].end_run(each)
