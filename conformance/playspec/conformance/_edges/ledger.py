"""What the search has reached, and which run came closest to each edge that it has not."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playspec.conformance._edges.probe import MEASURED, Edge, Probe, Site
from playspec.conformance._edges.runs import EdgeRun, Edges, Missed
from playspec.conformance._edges.trials import HORIZON, Felt, Trial
from playspec.sim._shared import Action

_FAR = 2**55
# A mistake that the search did not think of may take a few steps longer to show.
_STEPS_AFTER = 6
_GAP_TEXTS = {-1: "its left side one less", 0: "its sides equal", 1: "its left side one more"}


class Near(NamedTuple):
    """`by` is what the edge's gap lacked at that step."""

    trial: Trial
    step: int
    by: int


class Ledger:
    """An edge is open until a run feels it, or it has been tried too often."""

    def __init__(self, sites: Sequence[Site], probe: Probe) -> None:
        self.sites = sites
        self.open = {(n, value) for n, site in enumerate(sites) for value in site.values}
        self.nearest: dict[Edge, Near] = {}
        self.reached: dict[Edge, tuple[Trial, Felt]] = {}
        self.further: list[tuple[Trial, Felt]] = []
        """Runs that are kept for something else than an edge."""
        self.felt: set[Edge] = set()
        self.tries: Counter[Edge] = Counter()
        self._probe = probe
        for number, site in enumerate(sites):
            probe.wanted[number] = set(site.values)
            self._listen(number)

    def approach(self, trial: Trial, heard: Edge, step: int) -> Iterator[Edge]:
        """Notes a value heard at a site. Gives the edges that no run had come as close to."""
        site, value = heard
        measured = self.sites[site].kind in MEASURED
        for gap in self.sites[site].values if measured else (value,):
            if (edge := (site, gap)) in self.open:
                best = self.nearest.get(edge)
                closer = best is None or abs(gap - value) < abs(best.by)
                if closer or (best and abs(gap - value) == abs(best.by) and step <= best.step):
                    self.nearest[edge] = Near(trial, step, gap - value)
                    self._listen(site)
                if closer:
                    yield edge

    def reach(self, edge: Edge, trial: Trial, step: int) -> None:
        self.reached.setdefault(edge, (trial, Felt(step + HORIZON // 2)))

    def settle(self, edge: Edge, trial: Trial, felt: Felt) -> None:
        self.reached[edge] = trial, felt
        self.felt.add(edge)
        self.close(edge)

    def close(self, edge: Edge) -> None:
        self.open.discard(edge)
        self.nearest.pop(edge, None)
        wanted = self._probe.wanted[edge[0]]
        if isinstance(wanted, set):
            wanted.discard(edge[1])
        self._listen(edge[0])

    def close_all(self) -> None:
        for edge in list(self.open):
            self.close(edge)

    @contextlib.contextmanager
    def apart(self, edges: Iterable[Edge]) -> Iterator[list[tuple[Trial, Felt]]]:
        """Opens only these edges, on a page of their own. The list gets the runs that felt them."""
        self.close_all()
        kept, self.reached, self.felt = (self.reached, self.felt), {}, set()
        self.tries.clear()
        for site, value in edges:
            self.open.add((site, value))
            if isinstance(wanted := self._probe.wanted[site], set):
                wanted.add(value)
            self._listen(site)
        found: list[tuple[Trial, Felt]] = []
        yield found
        found += [claim for edge, claim in self.reached.items() if edge in self.felt]
        self.close_all()
        self.reached, self.felt = kept

    def lengths(self) -> dict[Trial, int]:
        """How many steps of each trial are kept."""
        return {trial: len(taken) for trial, taken, _ in self._cut()}

    def _listen(self, site: int) -> None:
        if self.sites[site].kind in MEASURED:
            ends = [
                gap + side * (abs(near.by) if (near := self.nearest.get((site, gap))) else _FAR)
                for gap in self.sites[site].values
                if (site, gap) in self.open
                for side in (-1, 1)
            ]
            self._probe.wanted[site] = range(min(ends, default=1), max(ends, default=0) + 1)

    def result(self) -> Edges:
        listed = [
            ((number, value), Missed(site.at, text))
            for number, site in enumerate(self.sites)
            for value in site.values
            if (text := _text(site, value))
        ]
        missed = [it for edge, it in listed if not self._counts(edge)]
        return Edges(self._runs(), len(listed), missed)

    def _counts(self, edge: Edge) -> bool:
        """A clause is the only reason for a refusal if the refusal goes when it is flipped."""
        return edge in (self.felt if self.sites[edge[0]].kind == "guard" else self.reached)

    def _cut(self) -> list[tuple[Trial, list[Action], list[Felt]]]:
        """Each trial, cut short after its last edge."""
        claims: dict[Trial, list[Felt]] = {}
        for trial, felt in (*self.reached.values(), *self.further):
            claims.setdefault(trial, []).append(felt)
        return [
            (trial, trial.actions[: max(it.step for it in felts) + _STEPS_AFTER], felts)
            for trial, felts in claims.items()
        ]

    def _runs(self) -> list[EdgeRun]:
        """One that is the beginning of another is left out."""
        runs: dict[tuple[object, ...], list[EdgeRun]] = {}
        for trial, taken, felts in sorted(self._cut(), key=lambda it: -len(it[1])):
            actions = [list(action) for action in taken]
            alike = runs.setdefault((trial.seed, *sorted(trial.overrides.items())), [])
            run = next((it for it in alike if it.actions[: len(actions)] == actions), None)
            if run is None:
                alike.append(run := EdgeRun(trial.seed, trial.overrides, actions))
            for felt in felts:
                if felt.action and (ask := (felt.step, list(felt.action))) not in run.asks:
                    run.asks.append(ask)
        found = [run for alike in runs.values() for run in alike]
        return sorted(found, key=lambda run: (len(run.overrides), len(run.actions), run.seed))


def _text(site: Site, value: int) -> str | None:
    if site.kind == "compare":
        return f"`{site.name}` with {_GAP_TEXTS[value]}"
    if site.kind == "limit":
        return f"{site.name} with {_GAP_TEXTS[value]}"
    if site.kind == "branch":
        return f"{site.name} {'true' if value else 'false'}"
    if site.kind == "guard" and not value:
        return f"the guard, with {site.name} as the only reason to refuse"
    return None
