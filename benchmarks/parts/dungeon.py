"""300 perfect-player runs of Dungeon Sweeper's level 1, against 200,000 of Ashdeck by hand."""

from collections.abc import Iterator

from benchmarks.hosts import Node, handwritten_python, on_py
from benchmarks.timing import DUNGEON, Bench, Row, require, versus
from playspec.spec._load import load_file


def measure(bench: Bench) -> Iterator[Row]:
    spec, runs = load_file(DUNGEON), bench.size(300)
    with Node(spec) as kernel:
        py, ts, ashdeck = bench.race(
            1,
            lambda: on_py(spec, runs, "perfect", "level1"),
            lambda: kernel.lap(
                "digests", runs, policy="perfect", params={**spec.presets["level1"]}
            ),
            lambda: handwritten_python(bench.size(20_000)),
        )
    require(py.outcome == ts.outcome, "the digests of Dungeon Sweeper differ")
    allowed = 200_000 * ashdeck.each
    for host, lap in (("py", py), ("ts", ts)):
        label, taken = f"300 runs on {host} / 200,000 of hand-written Ashdeck", 300 * lap.each
        yield Row(label, taken / allowed, versus(taken, allowed), 1)
