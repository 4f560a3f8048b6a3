"""Runs at the ends of a game's ranges: each param at its bounds, and each number at its records.

A cap or a floor that a later change brings in has no edge in today's code. It shows only in a run
that goes far enough.
"""

from collections.abc import Callable, Iterable, Sequence

from playspec.conformance._edges.ledger import Ledger
from playspec.conformance._edges.probe import AT_BOUNDS, Edge
from playspec.conformance._edges.trials import HORIZON, Felt, Player, Trial
from playspec.conformance._edges.variation import Knobs
from playspec.sim._shared import Action, Stream

Hits = dict[Edge, list[int]]
Attempt = Callable[[Trial, Sequence[Action], int], Hits]
"""Plays a script and then so many more steps, and settles the open edges that the run feels."""

_TRIES_AT_A_BOUND = 6
_LONGEST_RUN = 10 * HORIZON
_STEPS_KEPT = 4000
_NO_RECORD = range(2**60, 2**60 + 1)


class Extremes:
    def __init__(
        self, player: Player, ledger: Ledger, knobs: Knobs, chance: Stream, attempt: Attempt
    ) -> None:
        self._player, self._probe, self._ledger = player, player.probe, ledger
        self._knobs, self._chance, self._attempt = knobs, chance, attempt
        self._held = ledger.lengths()
        self._claims: list[tuple[Trial, int]] = []
        self._records: dict[Edge, tuple[Trial, int]] = {}

    def claim(self, found: Iterable[tuple[Trial, Felt]]) -> None:
        """Offers runs to keep."""
        self._claims += [(trial, felt.step) for trial, felt in found]

    def search(self, work: int, patience: int) -> None:
        """Adds runs to the ledger: as many steps as it has already, or a few thousand."""
        began, ledger = self._probe.work, self._ledger
        ledger.close_all()
        for number, site in enumerate(ledger.sites):
            if site.kind == "span":
                self._probe.wanted[number] = _NO_RECORD
        self._try_bounds(began + work // 2)
        self._break_records(began + work, patience)
        self._keep(max(_STEPS_KEPT, sum(self._held.values())))

    def _may_go_on(self, end: int) -> bool:
        return self._probe.work < end and not self._player.stalled

    def _try_bounds(self, end: int) -> None:
        """A run that feels a param is played again with that param at a bound."""
        ledger, knobs = self._ledger, self._knobs
        leads = {
            (site, side): lead
            for (site, _), lead in ledger.reached.items()
            if ledger.sites[site].kind == "param"
            for side in AT_BOUNDS
        }
        settings = [(name, side) for name in knobs.read_by_constants for side in (0, 1)]
        longest: dict[Edge, Trial] = {}
        with ledger.apart(leads) as found:
            for tries in range(_TRIES_AT_A_BOUND):
                for name, side in settings[:]:
                    if self._may_go_on(end) and self._feels_setting(name, side, tries):
                        settings.remove((name, side))
                for (site, side), (trial, felt) in leads.items():
                    if (site, side) in ledger.open and self._may_go_on(end):
                        others = knobs.scattered(trial.overrides) if tries > 1 else trial.overrides
                        at = knobs.at_bound(others, ledger.sites[site].name, AT_BOUNDS.index(side))
                        more = 4 * HORIZON if tries % 2 else HORIZON // 2
                        self._play(new := Trial(trial.seed, at), trial.actions[: felt.step], more)
                        if (site, side) in ledger.reached:
                            both = longest.get((site, side), new), new
                            longest[site, side] = max(both, key=lambda it: len(it.actions))
            # A bound that no run feels is still worth a run that goes some way toward it.
            found += [
                (it, Felt(len(it.actions)))
                for edge, it in longest.items()
                if edge not in ledger.felt
            ]
        self.claim(found)

    def _feels_setting(self, name: str, side: int, tries: int) -> bool:
        """Cells and start values are not instrumented, so the whole run is played one short."""
        at, short = (self._knobs.at_bound({}, name, side, inset) for inset in (0, 1))
        trial = Trial(self._chance.roll(1, 999), at)
        if self._play(trial, (), min(_LONGEST_RUN, HORIZON << tries)) is None:
            return False
        count = len(trial.actions) + 1
        with self._player.hearing(None):
            right = list(self._player.steps(trial, None, 0, count))
            wrong = self._player.steps(Trial(trial.seed, short, trial.actions), None, 0, count)
            differing = (n for n, (a, b) in enumerate(zip(right, wrong, strict=False)) if a != b)
            if (step := next(differing, None)) is not None:
                self._claims.append((trial, step))
        return step is not None

    def _break_records(self, end: int, patience: int) -> None:
        chance, knobs, idle = self._chance, self._knobs, 0
        for trial, steps in self._held.items():
            if self._may_go_on((self._probe.work + end) // 2):
                self._play(Trial(trial.seed, trial.overrides), trial.actions[:steps], 0)
        while self._records and idle < patience + 20 * len(self._records) and self._may_go_on(end):
            trial, step = chance.pick(list(self._records.values()))
            step = max(0, min(step, _LONGEST_RUN) - chance.pick((0, 1, 2, 8, step)))
            if knobs.bounds and chance.chance(2, 3):
                child = Trial(trial.seed, knobs.scattered(trial.overrides))
            else:
                child = trial.cut(step) if step else Trial(chance.roll(1, 999), trial.overrides)
            more = min(_LONGEST_RUN - step, chance.pick((HORIZON, 4 * HORIZON)))
            broke = self._play(child, trial.actions[len(child.actions) : step], more)
            idle = 0 if broke else idle + 1

    def _play(self, trial: Trial, script: Sequence[Action], more: int) -> bool | None:
        """Whether the run broke a record, or None if it cannot be played."""
        hits, broke, wanted = self._attempt(trial, script, more), False, self._probe.wanted
        for (site, value), steps in hits.items():
            seen = wanted[site]
            if self._ledger.sites[site].kind == "span" and isinstance(seen, range):
                low, high = (value + 1, value - 1) if seen is _NO_RECORD else (seen[0], seen[-1])
                for side, beats in enumerate((value < low, value > high)):
                    if beats:
                        self._records[site, side], broke = (trial, steps[0]), True
                wanted[site] = range(min(low, value), max(high, value) + 1)
        return broke if hits or trial.actions else None

    def _keep(self, allowed: int) -> None:
        """The runs that hold most for their length come first."""
        steps: dict[Trial, list[int]] = {}
        for trial, step in (*self._claims, *self._records.values()):
            steps.setdefault(trial, []).append(step)
        for trial, at in sorted(steps.items(), key=lambda it: (max(it[1]) + HORIZON) / len(it[1])):
            last = max(at) + HORIZON // 4
            if (cost := min(last, len(trial.actions)) + HORIZON // 4) <= allowed:
                allowed -= cost
                self._ledger.further.append((trial, Felt(last)))
