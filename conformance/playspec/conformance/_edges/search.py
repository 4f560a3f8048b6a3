"""Finds edge runs by feedback: a run that reaches something new, or comes closer, is grown from.

Reaching an edge is not enough, since what happens there may change nothing that a host shows. So
the search plays the step again with that edge taken the wrong way, and goes on looking until it
has a run that feels the difference.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from playspec.conformance._cases import all_policies
from playspec.conformance._edges.extremes import Extremes, Hits
from playspec.conformance._edges.instrument import instrumented
from playspec.conformance._edges.ledger import Ledger
from playspec.conformance._edges.probe import MEASURED, Edge
from playspec.conformance._edges.runs import EdgeRun, Edges
from playspec.conformance._edges.trials import HORIZON, Branching, Felt, Player, Trial
from playspec.conformance._edges.variation import Knobs, style
from playspec.conformance._findings import Params
from playspec.sim._shared import MODULUS, Action, SettingError, Stream
from playspec.spec._shared import Analysis, CheckedSpec

MAX_RUN_STEPS = 2000
_STEPS_FELT_IN_A_RUN = 3
_LEAST_FURTHER_WORK = 2_000_000
_SECOND_LOOKS = 2
_GAPS_HEARD = range(-12, 13)


class Allowance(NamedTuple):
    """`patience` is how many runs in a row may gain nothing, in general or toward one edge."""

    work_for_each_edge: int
    max_work: int
    patience: int
    seeks_extremes: bool = False


FULL = Allowance(30_000, 50_000_000, 40, seeks_extremes=True)
SMALL = Allowance(3_000, 1_000_000, 8)


def find_edges(
    spec: CheckedSpec,
    allowance: Allowance,
    max_steps: int | None = None,
    policies: Sequence[str] | None = None,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> Edges:
    """The same on any machine. `policies` are those that may lead a run."""
    search = _Search(spec, allowance, max_steps, policies or all_policies(spec))
    search.run(progress)
    if allowance.seeks_extremes:
        search.extremes()
    return search.ledger.result()


def survey(spec: CheckedSpec, runs: Iterable[EdgeRun]) -> Edges:
    """What these runs reach."""
    search = _Search(spec, FULL, None, ())
    for run in runs:
        search.follow(run)
    return search.ledger.result()


def runs_near(
    spec: CheckedSpec, places: Collection[str], starts: Iterable[EdgeRun], work: int
) -> list[EdgeRun]:
    """Many varied runs, grown from `starts`, that pass the code at or under these pointers."""
    search = _Search(spec, Allowance(work, work, FULL.patience), None, all_policies(spec))
    trials = search.around(places, starts)
    return [EdgeRun(it.seed, it.overrides, list(map(list, it.actions))) for it in trials]


class _Search:
    def __init__(
        self,
        spec: CheckedSpec,
        allowance: Allowance,
        max_steps: int | None,
        policies: Sequence[str],
    ) -> None:
        analysis = Analysis(spec)
        probed, sites = instrumented(analysis)
        self._player = Player(probed, sites)
        self._probe = self._player.probe
        self.ledger = Ledger(sites, self._probe)
        self._chance = Stream("edges")
        self._knobs = Knobs(analysis, self._chance)
        self._presets = [it for it in map(self._knobs.overrides, spec.presets.values()) if it]
        own = [name for name in policies if name in spec.policies]
        self._policies: list[str | None] = [*own, *[None] * max(1, len(own) // 2)]
        self._patience = allowance.patience
        self._work = min(allowance.max_work, allowance.work_for_each_edge * len(self.ledger.open))
        self._max_steps = MAX_RUN_STEPS if max_steps is None else min(max_steps, MAX_RUN_STEPS)
        self._gainful: list[tuple[Trial, int]] = []
        self._failures: Counter[Edge] = Counter()
        self._moves: Counter[Edge] = Counter()
        self._spent: Counter[Edge] = Counter()
        self._feeling = 0
        self._on_trial: Callable[[Trial, Hits], None] = lambda *_: None
        self._work_for_an_edge = self._work // max(1, len(self.ledger.open))

    def run(self, progress: Callable[[int, int], None]) -> None:
        """Plain params, then presets, then any: an edge stays with the first that feels it."""
        rounds: list[tuple[Sequence[Params], bool, int]] = [([{}], False, 3)]
        rounds += [(self._presets, False, 1)] if self._presets else []
        rounds += [([{}, {}, *self._presets], True, 4)] if self._knobs.bounds else []
        shares = sum(share for *_, share in rounds)
        for settings, free, share in rounds:
            end = self._probe.work + (self._work - self._probe.work) * share // shares
            shares -= share
            self._round(settings, free, end, progress)

    def extremes(self) -> None:
        def attempt(trial: Trial, script: Sequence[Action], steps: int) -> Hits:
            heard: Hits = {}
            self._on_trial = lambda _, hits: heard.update(hits)
            self._try(trial, script, steps)
            return heard

        work = min(max(self._work, _LEAST_FURTHER_WORK), FULL.max_work // 3)
        extremes = Extremes(self._player, self.ledger, self._knobs, self._chance, attempt)
        for _ in range(_SECOND_LOOKS if self._knobs.bounds else 0):
            extremes.claim(self._look_again(work // (2 * _SECOND_LOOKS)))
        extremes.search(work, self._patience)

    def _look_again(self, work: int) -> list[tuple[Trial, Felt]]:
        """Feels each threshold once more, with every param a little off its plain value.

        Round values hide mistakes: under them, two params may be equal and a division exact.
        """
        ledger, end = self.ledger, self._probe.work + work
        thresholds = [it for it in ledger.felt if ledger.sites[it[0]].kind in ("compare", "limit")]
        self._spent.clear()
        self._moves.clear()
        self._gainful.clear()
        with ledger.apart(sorted(thresholds)) as found:
            self._round([self._knobs.uneven() for _ in range(8)], True, end, lambda *_: None)
        return found

    def around(self, places: Collection[str], starts: Iterable[EdgeRun]) -> list[Trial]:
        """Closes in on the edges at these places, and then varies the runs that pass there."""
        ledger, probe, chance = self.ledger, self._probe, self._chance
        folders = tuple(f"{at}/" for at in places)
        here = {n for n, site in enumerate(ledger.sites) if f"{site.at}/".startswith(folders)}
        for edge in [it for it in ledger.open if it[0] not in here]:
            ledger.close(edge)
        tried: list[Trial] = []
        leads: dict[Edge, tuple[Trial, int]] = {}

        def note(trial: Trial, hits: Hits) -> None:
            tried.append(trial)
            for edge, steps in hits.items():
                if edge not in leads or chance.chance(1, 3):
                    leads[edge] = trial, chance.pick(steps)

        self._on_trial = note
        self._work_for_an_edge = self._work // (8 * max(1, len(ledger.open)))
        for run in starts:
            self._try(Trial(run.seed, run.overrides), list(map(tuple, run.actions)), HORIZON // 4)
        probe.work = 0
        settings = [{}, {}, *self._presets]
        self._round([{}], False, self._work // 6, lambda *_: None)
        self._round(settings, bool(self._knobs.bounds), self._work // 2, lambda *_: None)
        ledger.close_all()
        for number in here:
            site = ledger.sites[number]
            probe.wanted[number] = _GAPS_HEARD if site.kind in MEASURED else set(site.values)
        while probe.work < self._work and not self._player.stalled:
            probe.work += 1
            free = bool(self._knobs.bounds) and chance.chance(1, 2)
            if not tried or chance.chance(1, 4):
                self._explore(chance.pick(settings), free)
                continue
            if leads and chance.chance(3, 4):
                trial, step = chance.pick(list(leads.values()))
            else:
                trial = chance.pick(tried)
                step = chance.roll(0, len(trial.actions))
            if free:
                other = Trial(trial.seed, self._knobs.scattered(trial.overrides))
                self._try(other, trial.actions[:step], HORIZON)
            else:
                back = chance.pick((0, 1, 2, 4, 8))
                self._grow(trial, step - back, back + HORIZON)
        return tried

    def follow(self, run: EdgeRun) -> None:
        script = iter(map(tuple, run.actions))

        def choose(_: object, legal: list[Action]) -> Action | None:
            return action if (action := next(script, None)) in legal else None

        trial = Trial(run.seed, run.overrides)
        try:
            hits = self._player.play(trial, choose)
        except SettingError:
            return
        for edge, steps in (hits or {}).items():
            felt = (Branching(self._player, trial, step).feel(edge, 1) for step in steps)
            is_guard = self.ledger.sites[edge[0]].kind == "guard"
            if edge in self.ledger.open and (not is_guard or any(felt)):
                self.ledger.settle(edge, trial, Felt(steps[0]))

    def _round(
        self, settings: Sequence[Params], free: bool, end: int, progress: Callable[[int, int], None]
    ) -> None:
        """Shares the work between new ground and the edges that are near."""
        self._failures.clear()
        idle = lead = 0
        patience = self._patience * (1 + len(self.ledger.sites) // 40)
        while self.ledger.open and self._probe.work < end and not self._player.stalled:
            progress(100 * self._probe.work // self._work, 100)
            near = [it for it in self.ledger.nearest if self._failures[it] < self._patience]
            before = self._probe.work
            if near and (lead > 0 or idle >= patience):
                edge = min((self._chance.pick(near) for _ in range(4)), key=self._turn)
                self._failures[edge] += 1
                self._close_in(edge, free)
                lead -= self._probe.work - before
            elif idle < patience:
                idle = 0 if self._explore(self._chance.pick(settings), free) else idle + 1
                lead += self._probe.work - before
            else:
                return

    def _seed(self) -> int:
        """Mostly short, for people to read. Small seeds alone would give related first draws."""
        return self._chance.roll(1, self._chance.pick((999, 999, MODULUS - 2)))

    def _turn(self, edge: Edge) -> int:
        """An edge that is reached and not felt often cannot be, so it waits longer."""
        return (1 + self._failures[edge]) * (3 if edge in self.ledger.reached else 1)

    def _explore(self, params: Params, free: bool) -> bool:
        chance = self._chance
        if self._gainful and chance.chance(1, 2):
            trial, step = chance.pick(self._gainful[-20:] if chance.chance(1, 2) else self._gainful)
            return self._grow(trial, step - chance.roll(0, 2), chance.pick((HORIZON, 4 * HORIZON)))
        overrides = self._knobs.scattered(params) if free else params
        return self._try(Trial(self._seed(), overrides), (), self._max_steps)

    def _close_in(self, edge: Edge, free: bool) -> None:
        chance = self._chance
        trial, step, by = self.ledger.nearest[edge]
        self._moves[edge] += free
        if free and (by or chance.chance(1, 2)) and self._moves[edge] % 5:
            site = self.ledger.sites[edge[0]]
            overrides = self._knobs.toward(trial.overrides, site, by, self._moves[edge] - 1)
            if overrides != trial.overrides:
                self._try(Trial(trial.seed, overrides), trial.actions[:step], HORIZON // 2)
                return
        back = chance.pick((0, 1, 1, 2, 4, 8, chance.roll(0, min(step, 4 * HORIZON))))
        if back >= step and chance.chance(1, 2):
            fresh = Trial(self._seed(), trial.overrides)
            self._try(fresh, (), step + HORIZON // 2)
        else:
            self._grow(trial, step - back, back + HORIZON // 2)

    def _grow(self, parent: Trial, step: int, steps: int) -> bool:
        trial = parent.cut(step := max(step, 0))
        return self._try(trial, parent.actions[len(trial.actions) : step], steps)

    def _try(self, trial: Trial, script: Sequence[Action], steps: int) -> bool:
        """Whether the run gained anything."""
        steps = min(steps, self._max_steps - len(trial.actions) - len(script))
        max_work = self._probe.work + self._work // 12
        policy = self._chance.pick(self._policies)
        hits = self._player.play(
            trial, style(self._player, self._chance, policy, script, steps, max_work)
        )
        if hits is not None:
            self._on_trial(trial, hits)
        ledger, gained = self.ledger, []
        due: dict[int, list[Edge]] = {}
        for heard, at in (hits or {}).items():
            for edge in ledger.approach(trial, heard, at[0]):
                self._failures[edge] = 0
                gained.append(at[0])
            if heard not in ledger.open:
                continue
            ledger.reach(heard, trial, at[0])
            if not ledger.sites[heard[0]].flips:
                ledger.settle(heard, trial, Felt(at[0]))
                continue
            some = [self._chance.pick(at) for _ in range(_STEPS_FELT_IN_A_RUN - 1)]
            for step in {*some, at[-1] if ledger.tries[heard] else at[0]}:
                due.setdefault(step, []).append(heard)
        gained += self._feel(trial, due)
        if gained:
            self._gainful.append((trial, max(gained)))
        return bool(gained)

    def _feel(self, trial: Trial, due: dict[int, list[Edge]]) -> list[int]:
        """Gives the steps at which edges were felt. An edge that costs too much is given up."""
        ledger, probe = self.ledger, self._probe
        gained: list[int] = []
        for step, heard in sorted(due.items()):
            branching = None
            for edge in heard:
                # Half the work at most goes on feeling, so that there is some left to reach with.
                if edge not in ledger.open or self._feeling > self._work // 20 + probe.work // 2:
                    continue
                if self._player.stalled:
                    return gained
                before = probe.work
                branching = branching or Branching(self._player, trial, step)
                ledger.tries[edge] += 1
                felt = branching.feel(edge, min(HORIZON, 2 ** ledger.tries[edge]))
                self._spent[edge] += probe.work - before
                self._feeling += probe.work - before
                if felt:
                    ledger.settle(edge, trial, felt)
                    gained.append(step)
                elif self._spent[edge] > 2 * self._work_for_an_edge:
                    ledger.close(edge)
        return gained
