"""`solve` and `explore`, on a game whose states grow in step with a param."""

import json
from collections.abc import Iterator
from functools import partial

from benchmarks.growth import Growth
from benchmarks.processes import PLAYSPEC, Cost, cost_of
from benchmarks.timing import ROOT, Bench, Row, require


def _search(words: tuple[str, ...], lots: int) -> Cost:
    spec = ROOT / "benchmarks" / "lots.json"
    return cost_of(PLAYSPEC, *words, spec, "--set", f"lots={lots}", "--json")


def measure(bench: Bench) -> Iterator[Row]:
    for words, lots in ((("solve", "--maximize", "won"), 300), (("explore",), 55)):
        growth = Growth.measure(bench, 3, bench.size(lots), partial(_search, words))
        small, large = (json.loads(cost.output)["states"] for cost in (growth.small, growth.large))
        require(bench.smoke or large == 10 * small, f"{words[0]} did not do ten times the work")
        # Both must keep every state, so their memory may grow in proportion.
        yield from growth.rows(words[0], f"{large:,} against {small:,} states", most_memory=10)
