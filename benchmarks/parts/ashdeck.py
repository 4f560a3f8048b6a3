"""Ashdeck from its spec, against the same game written by hand."""

from collections.abc import Iterator

from benchmarks.hosts import Node, handwritten_python, on_py
from benchmarks.timing import ASHDECK, Bench, Row, require, versus
from playspec.spec._load import load_file


def measure(bench: Bench) -> Iterator[Row]:
    spec, few, many = load_file(ASHDECK), bench.size(10_000), bench.size(100_000)
    with Node(spec) as kernel, Node() as by_hand:
        py, python, ts, javascript = bench.race(
            7,
            lambda: on_py(spec, few),
            lambda: handwritten_python(few),
            lambda: kernel.lap("digests", many),
            lambda: by_hand.lap("handwritten", many),
        )
        same = py.outcome == python.outcome == kernel.lap("digests", few).outcome
    require(same and ts.outcome == javascript.outcome, "the digests of Ashdeck differ")
    yield Row("py / hand-written Python", py.each / python.each, versus(py.each, python.each), 1.5)
    detail = versus(ts.each, javascript.each)
    yield Row("ts / hand-written JavaScript", ts.each / javascript.each, detail, 2)
