"""Loading, compiling and running a spec of ten Dungeon Sweepers, against one."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.growth import MAX_TIME_GROWTH
from benchmarks.hosts import Node, on_py
from benchmarks.multiply import multiplied
from benchmarks.processes import PLAYSPEC, cost_of
from benchmarks.timing import DUNGEON, Bench, Lap, Row, require, timed, versus
from playspec.sim._program import bind
from playspec.spec._load import load_file
from playspec.spec._model.spec import CheckedSpec

RUNS = 20


def _load(path: Path) -> Lap:
    return timed(1, lambda: len(load_file(path).verbs))


def _compile(spec: CheckedSpec) -> Lap:
    fresh = spec.replace()  # Code is kept for each object.
    return timed(1, lambda: len(bind(fresh).policies))


def _run_on_ts(kernel: Node, spec: CheckedSpec, runs: int) -> Lap:
    return kernel.lap("digests", runs, policy="perfect", params={**spec.presets["level1"]})


def measure(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("one.json", "ten.json")]
        for path, copies in zip(paths, (1, 2 if bench.smoke else 10), strict=True):
            path.write_text(json.dumps(multiplied(load_file(DUNGEON).flattened, copies), indent=1))
        yield from _stages(bench, paths)
        small, large = (
            cost_of(PLAYSPEC, "run", path, "--max-steps", 500).peak_mb for path in paths
        )
    detail = f"{large:,.0f} MB against {small:,.0f} MB"
    yield Row("peak memory of run at 10x / 1x", large / small, detail, 10)


def _stages(bench: Bench, paths: list[Path]) -> Iterator[Row]:
    one, ten = map(load_file, paths)

    def compare(stage: str, small: Callable[[], Lap], large: Callable[[], Lap]) -> Row:
        first, second = (min(laps).each for laps in bench.take_turns(2, small, large))
        return Row(f"{stage} at 10x / 1x", second / first, versus(second, first), MAX_TIME_GROWTH)

    yield compare("py: load", *(partial(_load, path) for path in paths))
    yield compare("py: compile", partial(_compile, one), partial(_compile, ten))
    runs = bench.size(RUNS)
    play = partial(on_py, runs=runs, policy="perfect", preset="level1")
    yield compare("py: a run", partial(play, one), partial(play, ten))
    with Node() as small, Node() as large:
        yield compare("ts: load and compile", partial(small.load, one), partial(large.load, ten))
        first, second = partial(_run_on_ts, small, one), partial(_run_on_ts, large, ten)
        yield compare("ts: a run", partial(first, 5 * runs), partial(second, 5 * runs))
        require(second(runs).outcome == play(ten).outcome, "the large spec's digests differ")
