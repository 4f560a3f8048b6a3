import os
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from playspec._workers.errors import HostError
from playspec._workers.jobs import Jobs
from playspec.balance import _statistics as statistics
from playspec.balance._exact.solve import Question, solve
from playspec.balance._results import describe
from playspec.balance._sampling import chunks, tally
from playspec.balance._sampling.chunks import Chunk, Job, Ratio, play_chunk
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Column, exact_products
from playspec.balance._setting import Setting
from support.balancing import DIE
from support.games import example, spec_of

MAX = 2**53 - 1
BASE_SEEDS = int(os.environ.get("PLAYSPEC_BASE_SEEDS", 300))


def column_of(values):
    return Column.of(np.array(values, dtype=np.int64))


@pytest.fixture
def processes():
    with Jobs(1) as jobs:
        yield jobs


def test_any_chunks_in_any_order_on_any_host_give_one_result(processes):
    setting = Setting(example("ashdeck"), preset="hard")
    job = Job([setting], 300, 7, [Ratio(0, "hpLeft", "turns")], ledger=True)
    whole = play_chunk(Chunk(job, 0, 0, 300), processes.kept)
    parts = [(170, 130, "ts"), (0, 1, "py"), (1, 169, "ts")]
    played = [play_chunk(Chunk(job, 0, *part), processes.kept) for part in parts]
    first, *rest = pickle.loads(pickle.dumps(played))
    for part in rest:
        first.absorb(part)
    assert first.products == whole.products
    assert describe(setting, first.samples[0], 7) == describe(setting, whole.samples[0], 7)


def test_a_kernel_that_differs_is_not_believed(processes, monkeypatch):
    honest = chunks._on_kernel

    def lying(kernel, setting, job, *part, **form):
        return honest(kernel, setting, replace(job, seed=job.seed + 1), *part, **form)

    monkeypatch.setattr(chunks, "_on_kernel", lying)
    monkeypatch.setattr("playspec.balance._sampling.sampler._WORTH_STARTING_NODE_SEC", 0)
    job, warnings = Job([Setting(spec_of(**DIE))], 200, 1), []
    found = Sampler(processes, warn=warnings.append).sample([job])[0].samples[0]
    expected = Sampler(processes, "py").sample([job])[0].samples[0]
    assert found.columns["face"].total == expected.columns["face"].total
    assert "differs" in warnings[0]
    with pytest.raises(HostError):
        Sampler(processes, "ts").sample([job])


def test_sums_are_exact_at_the_ends_of_the_int_range():
    chance = random.Random(1)
    rows = [[chance.choice([MAX, -MAX, MAX - 1, 3]) for _ in range(5000)] for _ in range(2)]
    expected = [[sum(x * y for x, y in zip(a, b, strict=True)) for b in rows] for a in rows]
    assert exact_products(np.array(rows)) == expected
    column = column_of(rows[0])
    assert (column.total, column.squares) == (sum(rows[0]), expected[0][0])
    assert statistics.variance_of(column_of([MAX, MAX - 2])) == 2


def test_many_distinct_values_are_rounded_alike_in_any_order(monkeypatch):
    monkeypatch.setattr(tally, "MAX_DISTINCT_VALUES", 500)
    chance = random.Random(2)
    parts = [[chance.randrange(-(10**9), 10**12) for _ in range(400)] for _ in range(8)]
    folded = []
    for order in (parts, parts[::-1]):
        column = column_of([])
        for part in order:
            column.absorb(column_of(part))
        assert len(column.values) <= 500
        folded.append(statistics.summary(column, rate=False))
    values = sorted(value for part in parts for value in part)
    assert folded[0] == folded[1]
    assert folded[0]["rounded"]
    assert (folded[0]["total"], folded[0]["max"]) == (sum(values), values[-1])
    assert folded[0]["p50"] == pytest.approx(values[1599], rel=0.02)


@pytest.mark.parametrize(("hits", "count"), [(0, 20), (7, 20), (20, 20), (1, 1)])
def test_wilson_is_scipys(hits, count):
    found = statistics.wilson(hits, count)
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("freedom", [1, 9, 199, 200, 10**6])
def test_student_is_scipys(freedom):
    assert statistics.student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-8)


def test_a_percentile_is_a_value_that_a_run_gave():
    column = column_of(range(1, 101))
    assert [statistics.percentile(column, p).value for p in (1, 10, 50, 99)] == [1, 10, 50, 99]
    assert statistics.percentile(column, 50) == statistics.Estimate(50, 40, 61)
    assert statistics.percentile(column, 1).low is None


def test_a_histogram_holds_every_run_once():
    bins = statistics.histogram(column_of([-MAX, -1, 0, 0, MAX]))
    assert sum(each["runs"] for each in bins) == 5
    assert len(bins) <= statistics.MAX_BINS
    assert [each["runs"] for each in bins if each["from"] <= 0 <= each["to"]] == [2]


def test_intervals_cover_the_exact_values_nineteen_times_in_twenty(processes):
    spec = example("treasure_dive")
    exact = {name: it.mean for name, it in solve(spec, Question()).metrics.items()}
    ratios = [Ratio(0, "banked", "won")]
    jobs = [Job([Setting(spec)], 400, seed, ratios) for seed in range(BASE_SEEDS)]
    covered = dict.fromkeys(("won", "banked", "ratio"), 0)
    for found in Sampler(processes, "ts").sample(jobs):
        columns = found.samples[0].columns
        estimates = {name: statistics.mean_of(columns[name], name == "won") for name in columns}
        estimates["ratio"] = statistics.contrast(found, {0: 1})
        for name, truth in {**exact, "ratio": exact["banked"] / exact["won"]}.items():
            covered[name] += estimates[name].low <= truth <= estimates[name].high
    print(f"covered, of {BASE_SEEDS}: {covered}")
    assert all(0.92 <= count / len(jobs) <= 0.98 for count in covered.values()), covered
