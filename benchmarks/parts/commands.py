"""`validate`, `run`, `check` and `simulate` on Ashdeck, from the command line."""

import compileall
import importlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.growth import MAX_MEMORY_GROWTH, Growth
from benchmarks.handwritten import ashdeck
from benchmarks.hosts import handwritten_python
from benchmarks.processes import PLAYSPEC, Cost, cost_of
from benchmarks.timing import ASHDECK, Bench, Row, require, versus


def _run(runs: int) -> Cost:
    return cost_of(PLAYSPEC, "run", ASHDECK, "--seeds", f"1..{runs}")


def _check(runs: int) -> Cost:
    """On three hosts, the very runs that `_run` plays."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ASHDECK / "play_spec.json", folder)
        Path(folder, "playspec.toml").write_text('policies = ["default"]\npresets = []\n')
        flags = ("--seeds", f"1..{runs}", "--no-playthrough", "--jobs", 1)
        return cost_of(PLAYSPEC, "check", folder, "--hosts", "py,ts,web", *flags)


def _simulate(runs: int, jobs: int = 1) -> Cost:
    flags = ("--runs", runs, "--no-targets", "--json", "--jobs", jobs)
    return cost_of(PLAYSPEC, "simulate", ASHDECK, *flags)


def measure(bench: Bench) -> Iterator[Row]:
    yield _validate(bench)
    yield from _check_against_run(bench)
    yield from _simulate_against_python(bench)


def _validate(bench: Bench) -> Row:
    # An installed package has its bytecode, even where Python is told to write none.
    for folder in importlib.import_module("playspec").__path__:
        compileall.compile_dir(folder, quiet=1)
    turns = bench.take_turns(
        9,
        lambda: cost_of(PLAYSPEC, "validate", ASHDECK),
        lambda: cost_of(sys.executable, "-c", "import jsonschema, lark"),
    )
    ours, imports = (Cost.median(costs).wall_sec for costs in turns)
    return Row("validate / import jsonschema, lark", ours / imports, versus(ours, imports), 2)


def _check_against_run(bench: Bench) -> Iterator[Row]:
    played, checked = bench.size(15_000), bench.size(6000)
    turns = bench.take_turns(3, *Growth.turns(played, _run), *Growth.turns(checked, _check))
    costs = list(map(Cost.median, turns))
    run, check = Growth(played, *costs[:3]), Growth(checked, *costs[3:])
    by_hand = list(map(ashdeck.run, range(1, 101)))
    require(run.large.output.decode().splitlines()[:100] == by_hand, "`run` prints other digests")
    ours, theirs = check.further_wall_sec, run.further_wall_sec
    yield Row("a further run of check / of run on py", ours / theirs, versus(ours, theirs), 8)
    ours, theirs = check.further_cpu_sec, run.further_cpu_sec
    yield Row("the same, in CPU time of all processes", ours / theirs, versus(ours, theirs), 8)
    yield from run.rows("run", f"1x is {played:,} seeds", MAX_MEMORY_GROWTH)
    yield from check.rows("check", f"1x is {checked:,} seeds", MAX_MEMORY_GROWTH)


def _simulate_against_python(bench: Bench) -> Iterator[Row]:
    runs, by_hand = bench.size(300_000), []

    def with_a_lap_by_hand(amount: int) -> Cost:
        by_hand.append(handwritten_python(bench.size(5000)).each)
        return _simulate(amount)

    alone = Growth.measure(bench, 3, runs, with_a_lap_by_hand)
    ours, theirs = alone.further_cpu_sec, sorted(by_hand)[len(by_hand) // 2]
    label = "simulate ahead of hand-written Python"
    yield Row(label, theirs / ours, versus(ours, theirs), at_least=10)
    yield from alone.rows("simulate", f"1x is {runs:,} runs", MAX_MEMORY_GROWTH)
    turns = bench.take_turns(2, *(partial(_simulate, 10 * runs, jobs) for jobs in (1, 2)))
    one, two = map(Cost.median, turns)
    require(one.output == two.output, "the result of `simulate` depends on --jobs")
    detail = versus(two.wall_sec, one.wall_sec)
    yield Row("simulate: --jobs 2 ahead of --jobs 1", one.wall_sec / two.wall_sec, detail)
