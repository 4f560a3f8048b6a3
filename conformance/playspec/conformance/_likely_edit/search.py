"""Finds the edits that reproduce a port, and then tries to prove each of them wrong."""

import contextlib
import random
import time
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, zip_longest

from playspec.conformance._check.plan import Plan
from playspec.conformance._edges import EdgeRun
from playspec.conformance._findings import Replay
from playspec.conformance._likely_edit.candidate import Candidate, distinct
from playspec.conformance._likely_edit.near_misses import Closest, NearMisses
from playspec.conformance._likely_edit.runs import Runs
from playspec.conformance._likely_edit.suspects import News, Suspect, suspects
from playspec.conformance._likely_edit.trial import WATCHING, Fact, Judge, Player, Start
from playspec.conformance._likely_edit.turns import in_turns
from playspec.conformance._likely_edit.values import Miss, fitting_values, ints_at_odds
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.outcome import Outcome
from playspec.conformance._ports.reference import Reference
from playspec.conformance._quirks.evidence import MAX_SAMPLE_STEPS, Witness
from playspec.sim import GaveUp
from playspec.sim._shared import blueprint_of
from playspec.spec._shared import Catalogue, Edit

FIRST_SAMPLES = 12
FRESH_SAMPLES = 24
DECIDING_SAMPLES = 2000
NEAR_RUNS_PUT = 60
# Divergences reproduced: past which no more are looked for, which will do, and the least.
THOROUGH, CONVINCING, ENOUGH = 60, 12, 3
MAX_RIVALS = 8
# In CPU seconds: for the search, and for rivals once an edit fits.
SEARCH_SEC = 15.0
RIVAL_SEC = 2.0
# For testing those that fit: on new seeds or params, on edge runs, and on runs made for them.
FIRST_TESTS_SEC = 1.0
EDGE_TESTS_SEC = 6.0
LAST_TESTS_SEC = 1.5
# After this much testing, no runs are made for an edit that is convincing already.
LONG_TESTS_SEC = 4.0
LAST_SIFTING_SEC = 1.0
MAX_PORT_WAIT_SEC = 60.0


class EditSearch:
    """For one port on one spec. The port is judged on `abilities` alone."""

    def __init__(self, plan: Plan, port: PortHost, abilities: frozenset[str]) -> None:
        self.abilities = abilities
        self.fits: list[Edit] = []
        """Simplest first."""
        self.lost = 0
        """In how many runs those break, and the port plays on."""
        self.closest: Closest | None = None
        """If none fits."""
        self.tried = 0
        self.is_cut_short = False
        self.is_unproven = False
        """Whether edits were left that the runs say too little for."""
        self.spec, self._port = plan.spec, port
        self._witness = Witness(plan.spec, self._ask)
        self._runs = Runs(plan, port, abilities)
        self._reference = Reference(plan.spec)
        refuses = "refuse" in abilities
        self._lists_wrongly = "refuse" in port.can and not refuses
        self._judge = Judge(plan.spec, refuses=refuses, lists_wrongly=self._lists_wrongly)
        self._usual = Player(blueprint_of(plan.spec), {})
        self._facts: list[Fact] = []
        self._near_misses = NearMisses(self._judge, self._facts)
        self._news: list[Fact] = []
        """Those that are yet to be judged."""
        self._solved: list[Suspect] = []
        self._asked: dict[str, Fact | None] = {}
        self._candidates: list[Candidate] = []
        self._waited = 0.0
        self._is_haste_enough = False
        """Whether the first fact parts from the spec in more than its legal actions."""

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self.spec)

    @property
    def runs(self) -> int:
        return len(self._facts)

    @property
    def diverging(self) -> list[Replay]:
        return [fact.replay for fact in self._facts if fact.parts_at is not None]

    @property
    def _only_faults(self) -> bool:
        """Unlike edits may break one invariant at the same steps, so an untried one may fit too."""
        parted = (fact for fact in self._facts if fact.parts_at is not None)
        return all(it.outcome.end == "fault" and it.outcome.step == it.parts_at for it in parted)

    def concerns(self, replay: Replay) -> bool:
        """Whether the run shows what an edit might cause, which spelling and saves do not."""
        fact = self._put(replay, is_reported=True)
        self._sift()
        return fact is not None and fact.parts_at is not None

    def concerns_scenario(self, name: str) -> bool:
        return any(map(self.concerns, self._runs.scenarios([name])))

    def run(self, edge_runs: Sequence[EdgeRun], scenarios: Sequence[str], fed: Set[str]) -> None:
        """After `concerns` has been true of some run. `fed` has the lines that fed its field."""
        deadline = time.process_time() + SEARCH_SEC
        self._runs.favour(self.diverging)
        samples = self._runs.fresh(FIRST_SAMPLES, self._leader)
        for replay in _until(time.process_time() + 1, samples):
            self._put(replay)
        self._sift()
        # A wrong edit falls soonest on a short run that diverges.
        self._facts.sort(key=lambda fact: (fact.parts_at is None, fact.usual.step))
        first = self._facts[0]
        hasty = self._judge.verdict(self._usual, first, hasty=True)
        self._is_haste_enough = hasty == first.usual
        news = News(
            self._near_misses.warmth, lambda: any(not it.is_addition for it in self._candidates)
        )
        waiting = in_turns(suspects(self._catalogue, self._facts, fed, news), first, self._try_out)
        edges = self._runs.of(sorted(edge_runs, key=lambda it: len(it.actions)))
        played = self._runs.scenarios(scenarios)
        while self._search(waiting, deadline):
            began = time.process_time()
            self._test(played, edges)
            deadline += time.process_time() - began
            if self._candidates:
                break
        held = self._held()
        proven = [it for it in held if it.explained >= ENOUGH and not it.is_addition]
        # There are so many additions that one may fit a few runs by chance.
        if all(it.is_fitted for it in proven):
            proven += [it for it in held if it.is_addition and it.explained >= CONVINCING]
        if self.is_cut_short and self._only_faults and len({it.edit.at for it in proven}) > 1:
            proven = []
        self.is_unproven = bool(self._candidates) and not proven
        self.lost = min((it.lost for it in proven), default=0)
        self.fits = distinct(it.edit for it in proven if it.lost == self.lost)
        if not self._candidates:
            self.closest = self._near_misses.closest(ENOUGH)

    def _held(self) -> list[Candidate]:
        """Those that meet every fact, as far as there is time to see."""
        deadline = time.process_time() + LAST_SIFTING_SEC
        held: list[Candidate] = []
        # A run on which one rival has fallen is likely to fell the next.
        felling: list[Fact] = []
        for it in self._candidates:
            if held and time.process_time() > deadline:
                break
            if all(fact.is_met_by(self._judge.verdict(it.player, fact)) for fact in felling):
                missed = self._miss(it)
                felling += missed[:1] if missed else ()
                held += () if missed else (it,)
        return sorted(held, key=lambda it: it.rank)

    def _search(self, waiting: Iterator[bool | None], deadline: float) -> bool:
        """Goes on through the suspects, and says whether any fit."""
        while time.process_time() < deadline:
            if (is_settled := next(waiting, None)) is None:
                break
            self.tried += is_settled
            if self._candidates and not self._only_faults:
                deadline = min(deadline, time.process_time() + RIVAL_SEC)
        else:
            self.is_cut_short = True
            return bool(self._candidates)
        self.is_cut_short = False
        return bool(self._candidates)

    def _try_out(self, suspect: Suspect, start: Start | None) -> bool:
        """Keeps it if it fits. From `start` on, the first fact gives it a quick test."""
        made: dict[int | None, Candidate] = {}
        old, first = suspect.lead.edit.value, self._facts[0]

        passing: list[Candidate] = []

        def miss(value: int | None) -> Miss | None:
            it = made[value] = Candidate(suspect, value, suspect.player(value))
            verdict = self._judge.verdict(it.player, first, start, hasty=self._is_haste_enough)
            if verdict.kind == "agrees" or verdict.step > first.usual.step:
                passing.append(it)
            return (first, verdict) if verdict.kind == "differs" else self._miss(it)

        values: Iterable[int | None]
        if old is not None and suspect.lead.solves:
            values = fitting_values(old, ints_at_odds(first, first.usual), miss)
        else:
            values = [it for it in ([None] if old is None else [old + 1, old - 1]) if not miss(it)]
        fits = []
        for value in values:
            with contextlib.suppress(ValueError):
                suspect.edit(value)
                fits += [made[value]] if made[value].explained else []
        for it in passing[:1]:
            with contextlib.suppress(ValueError):
                suspect.edit(it.value)
                self._near_misses.note(it)
        self._candidates += fits
        return bool(fits)

    def _miss(self, candidate: Candidate) -> Miss | None:
        """Holds it to the facts that are new to it."""
        while candidate.held < len(self._facts):
            fact = self._facts[candidate.held]
            start = fact.starts.get(candidate.suspect.line)
            verdict = self._judge.verdict(candidate.player, fact, start)
            if not fact.is_met_by(verdict):
                return fact, verdict
            candidate.held += 1
            candidate.explained += fact.is_explained_by(verdict)
            candidate.lost += verdict.kind in ("lost", "misdealt")
        return None

    def _test(self, scenarios: Iterator[Replay], edges: Iterator[Replay]) -> None:
        """Puts new runs to the port, above all those on which the candidates disagree."""
        began = time.process_time()
        self._solved = [it.suspect for it in self._candidates if it.suspect.lead.solves]
        self._sift()
        first = _by_turns(self._runs.fresh(FRESH_SAMPLES, self._leader), scenarios)
        # These are many, so no time goes to playing rivals on them.
        for seconds, replays in ((FIRST_TESTS_SEC, first), (EDGE_TESTS_SEC, edges)):
            for replay in _until(time.process_time() + seconds, replays):
                self._put(replay)
                if not self._candidates:
                    break
            self._sift()
            if not self._candidates:
                return
        edits = [it.edit for it in self._candidates[:MAX_RIVALS]]
        shown = self.diverging[:CONVINCING]
        read = self._catalogue.analysis.facts(tuple(it.site.node for it in edits if it.site))
        nudged = self._runs.nudged(read.params, shown)
        for replay in _until(time.process_time() + FIRST_TESTS_SEC, nudged):
            if not self._try(replay, is_wanted=True):
                break
        if not self._candidates:
            return
        is_late = time.process_time() > began + LONG_TESTS_SEC
        if is_late and self._candidates[0].explained >= CONVINCING and not self._candidates[1:]:
            return
        near = self._runs.near({it.at for it in edits}, shown)
        further = chain(shown, _by_turns(near, self._runs.fresh(DECIDING_SAMPLES, self._leader)))
        deadline = time.process_time() + LAST_TESTS_SEC
        for count, replay in enumerate(_until(deadline, further)):
            if not self._try(replay, is_wanted=count < NEAR_RUNS_PUT):
                return

    def _leader(self) -> Player:
        """Whose rules the port takes actions by. They are the spec's if it only lists wrongly."""
        is_edited = self._candidates and not self._lists_wrongly
        return self._candidates[0].player if is_edited else self._usual

    def _try(self, replay: Replay, is_wanted: bool) -> bool:
        """Says whether further runs could still decide anything."""
        rivals, others = self._candidates[:1], self._candidates[1:]
        rivals += random.Random(replay.seed).sample(others, min(MAX_RIVALS - 1, len(others)))
        groups = [[it.player for it in rivals]] if rivals[1:] else []
        if rivals and rivals[0].explained < THOROUGH:
            groups.append([rivals[0].player, self._usual])
        telling = [self._runs.telling_apart(group, replay) for group in groups]
        for each in filter(None, [*telling, replay if is_wanted else None]):
            self._put(each)
        self._sift(rivals if any(telling[:1]) else [])
        return bool(self._candidates) and (is_wanted or bool(groups))

    def _sift(self, due: Sequence[Candidate] = ()) -> None:
        """Holds those that are `due`, and the simplest, to every fact. The rest can wait."""
        while self._news:
            self._note(self._news.pop(0))
        due = [it for it in due if it in self._candidates]
        while True:
            fallen = [it for it in due if self._miss(it)]
            self._candidates = [it for it in self._candidates if it not in fallen]
            left = {it.suspect for it in self._candidates}
            # An int whose value falls may yet have another.
            for suspect in dict.fromkeys(it.suspect for it in fallen):
                if suspect in self._solved and suspect not in left:
                    self._try_out(suspect, self._facts[0].starts.get(suspect.lead.place))
            self._candidates.sort(key=lambda it: it.rank)
            if not (due := [it for it in self._candidates[:1] if it.held < len(self._facts)]):
                return

    def _put(self, replay: Replay, is_reported: bool = False) -> Fact | None:
        key = repr(replay)
        if key not in self._asked and self._waited < MAX_PORT_WAIT_SEC:
            began, worked = time.monotonic(), time.process_time()
            self._asked[key] = fact = self._fact(replay, is_reported)
            self._waited += time.monotonic() - began - (time.process_time() - worked)
            self._news += [fact] if fact else []
        return self._asked.get(key)

    def _ask(self, replay: Replay) -> Outcome:
        """While the port plays this run, the last one is judged."""
        is_hasty = self._is_haste_enough and len(replay.actions) > MAX_SAMPLE_STEPS
        wanted = {"trace", *self.abilities & ({"events"} if is_hasty else {"events", "legal"})}
        return self._port.examiner.ask_as_given(replay, wanted, self._sift)

    def _fact(self, replay: Replay, is_reported: bool) -> Fact | None:
        if self._port.own_generator and replay.draws is None:
            try:
                self._reference.outcome(replay)
            except GaveUp:
                return None
            replay = self._reference.with_draws(replay)
        outcome = self._witness.outcome(replay, traces=bool(self._port.examiner.traces))
        return Fact(replay, outcome, is_reported) if outcome else None

    def _note(self, fact: Fact) -> None:
        self._facts.append(fact)
        judged, code = [fact], fact.outcome.detail
        if fact.outcome.end == "fault" and code in WATCHING and code not in self._judge.watched:
            self._judge.watched.add(code)
            judged = self._facts
            for candidate in self._candidates:
                candidate.held = candidate.explained = candidate.lost = 0
        for each in judged:
            each.usual = self._judge.verdict(self._usual, each)


def _by_turns(*series: Iterable[Replay]) -> Iterator[Replay]:
    return filter(None, chain.from_iterable(zip_longest(*series)))


def _until(deadline: float, replays: Iterator[Replay]) -> Iterator[Replay]:
    while time.process_time() < deadline and (replay := next(replays, None)):
        yield replay
