"""Puts the edits in the order in which they are worth trying, and makes them playable."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from playspec.conformance._likely_edit.habits import Habit, habits
from playspec.conformance._likely_edit.trial import Fact, Player, Step
from playspec.sim._shared import Observer, blueprint_of, reachable_lines
from playspec.spec._shared import KINDS, Catalogue, CheckedSpec, Edit, Kind, Switched

_BATCH = 400
_SOLVING_COST = 8
# Of a line or cell of which the runs say nothing.
_UNKNOWN = 0.6
# Of a cell or param that some diverging run was not seen to read.
_UNREAD = 0.05
# The share of the blame for a line that ran before an event which the port has right.
_BEFORE_AGREEING = 0.5


class _Tier(NamedTuple):
    """`weight` is how readily its edits are tried: the common and the cheap go first."""

    kinds: tuple[Kind, ...]
    weight: float
    solves: bool = False


_TIERS = (
    _Tier(tuple(kind for kind in KINDS if kind != "name"), 1),
    _Tier(("cell", "param", "constant"), 0.6, solves=True),
    _Tier(("slip",), 0.55),
    _Tier(("name",), 0.5),
    _Tier(("mix-up",), 0.3),
    _Tier(("slip",), 0.2, solves=True),
)


class Lead(NamedTuple):
    """One that `solves` stands for every value of its int, and any other for the two nearest."""

    edit: Edit
    suspicion: float
    solves: bool
    place: str = ""
    """Its line, column or param, if it has one."""


@dataclass(frozen=True, eq=False)
class Suspect:
    lead: Lead
    player: Callable[[int | None], Player]
    """Given a value, if the edit takes one."""

    @property
    def line(self) -> str:
        """The first line that it changes, which runs before any other that it changes."""
        site = self.lead.edit.site
        return site.at if site else ""

    def edit(self, value: int | None) -> Edit:
        """Raises ValueError for a value out of bounds."""
        return _valued(self.lead.edit, value)


def _valued(edit: Edit, value: int | None) -> Edit:
    return edit.with_value(value) if edit.with_value and value is not None else edit


class _Lines(Observer):
    def __init__(self) -> None:
        self.run: set[str] = set()
        self.between_events: list[set[str]] = [set()]

    def line(self, at: str) -> None:
        self.run.add(at)
        self.between_events[-1].add(at)

    def event(self, at: str, event: list[Any]) -> None:
        self.between_events.append(set())

    def clear(self) -> None:
        self.run, self.between_events = set(), [set()]

    def blame(self, step: Step, fact: Fact) -> dict[str, float]:
        """For the step at which the port parts. The first event that differs says when it did."""
        ours = step.lists.get("events")
        theirs = next(iter(fact.lists.get("events", ())[step.number :]), None)
        if ours is None or theirs is None or ours == theirs:
            return dict.fromkeys(self.run, 1)
        alike = sum(1 for _ in takewhile(bool, map(operator.eq, ours, theirs)))
        earlier = dict.fromkeys(set().union(*self.between_events[:alike]), _BEFORE_AGREEING)
        return earlier | dict.fromkeys(self.between_events[alike], 1)


def suspects(catalogue: Catalogue, facts: Sequence[Fact], fed: Set[str]) -> Iterator[Suspect]:
    """Leaves out the lines that some diverging run did not come to. Fills in the facts' starts."""
    spec = catalogue.analysis.spec
    suspicions = _suspicions(spec, facts, _kinship(catalogue, fed))
    _note_settings(catalogue, facts[0], suspicions.keys())
    batches = _batches(_leads(catalogue, suspicions))
    yield from _playable(catalogue, next(batches))
    yield from (_with_habit(spec, it) for it in habits(spec))
    for batch in batches:
        yield from _playable(catalogue, batch)


def _note_settings(catalogue: Catalogue, fact: Fact, observed: Set[str]) -> None:
    """A column or a param matters from the first line that reads it."""
    for name, lines in catalogue.readers.items():
        starts = [fact.starts[at] for at in lines if at in fact.starts]
        if lines <= observed and starts and all(starts):
            fact.starts[name] = min(filter(None, starts), key=lambda it: it.step)
        if lines & fact.blamed:
            fact.blamed.add(name)


def _batches(leads: Iterable[Lead]) -> Iterator[list[Lead]]:
    batch: list[Lead] = []
    cost = 0
    for lead in leads:
        batch.append(lead)
        cost += _SOLVING_COST if lead.solves else 1
        if cost >= _BATCH:
            yield batch
            batch, cost = [], 0
    yield batch


def _playable(catalogue: Catalogue, leads: Sequence[Lead]) -> Iterator[Suspect]:
    switched = Switched(catalogue.analysis, [lead.edit for lead in leads])

    def player(number: int, value: int | None) -> Player:
        if number in switched.left_out:
            return Player(blueprint_of(_valued(leads[number].edit, value).apply()), {})
        return Player(blueprint_of(switched.spec), switched.params(number, value))

    return (Suspect(lead, partial(player, number)) for number, lead in enumerate(leads))


def _with_habit(spec: CheckedSpec, habit: Habit) -> Suspect:
    player = Player(blueprint_of(spec), {}, build=habit.machine)
    return Suspect(Lead(habit.edit, 0, solves=False), lambda _: player)


def _leads(catalogue: Catalogue, suspicions: dict[str, float]) -> Iterator[Lead]:
    lines = {at: suspicions.get(at, _UNKNOWN) for at in ("", *catalogue.lines)}
    # A swap of two rules or goals is as suspect as the lines of the first.
    swaps = {edit.at: edit for edit in catalogue.beyond_lines("order")}
    for at in swaps:
        lines[at] = max((lines[it] for it in catalogue.lines if it.startswith(f"{at}/")), default=0)
    settings: dict[tuple[Kind, str], list[Edit]] = {}
    for edit in (*catalogue.beyond_lines("cell"), *catalogue.beyond_lines("param")):
        name = edit.owner.name if edit.owner else edit.subject or ""
        settings.setdefault((edit.kind, name), []).append(edit)
    # A column or a param is about as suspect as the lines that read it.
    for _, name in settings:
        most = max((lines[at] for at in catalogue.readers[name]), default=_UNKNOWN)
        lines[name] = max(most, (most + _UNKNOWN) / 2) if most else _UNREAD
    turns = [(tier, at) for tier in _TIERS for at, suspicion in lines.items() if suspicion]

    def edits(kind: Kind, at: str) -> Iterable[Edit]:
        if kind == "order" and at in swaps:
            return [swaps[at], *catalogue.in_line(kind, at)]
        if kind in ("cell", "param"):
            return settings.get((kind, at), ())
        if at:
            return catalogue.in_line(kind, at)
        return () if kind == "order" else catalogue.beyond_lines(kind)

    for tier, at in sorted(turns, key=lambda it: -it[0].weight * lines[it[1]]):
        ints: set[object] = set()
        for kind in tier.kinds:
            for edit in edits(kind, at):
                if edit.with_value not in ints and (edit.with_value or not tier.solves):
                    ints.update(filter(None, [edit.with_value]))
                    yield Lead(edit, lines[at], tier.solves, at)


def _kinship(catalogue: Catalogue, fed: Set[str]) -> dict[str, float]:
    """From 0 to 1: how rare a name each line shares with those that fed the differing field."""
    kin = dict.fromkeys(fed, 1.0)
    for lines in catalogue.readers.values():
        for at in lines if lines & fed else ():
            kin[at] = max(kin.get(at, 0), math.sqrt(1 / len(lines)))
    return kin


def _suspicions(
    spec: CheckedSpec, facts: Sequence[Fact], kin: Mapping[str, float]
) -> dict[str, float]:
    """From 0 to 1. A line is suspect if it runs where the port parts, and seldom where it agrees.

    Steps and whole runs both count, since a mistake may show only some steps later.
    """
    lines = _Lines()
    player = Player(blueprint_of(spec, observed=True), {}, lines)
    good_steps, good_runs, bad_runs = (Counter[str]() for _ in range(3))
    bad_steps = defaultdict[str, float](float)
    for fact in facts:
        replay, start = fact.replay, None
        lines.clear()
        fact.starts = {}
        for step in player.steps(replay, fact.lists):
            for at in lines.run:
                fact.starts.setdefault(at, start)
            if step.number == fact.parts_at:
                blame = lines.blame(step, fact)
                fact.last_start, fact.blamed = start, set(blame)
                for at, share in blame.items():
                    bad_steps[at] += share
                break
            good_steps.update(lines.run)
            if step.digest is None:
                break
            lines.clear()
            if not (step.illegal or step.fault) and step.number < fact.usual.step:
                start = player.start_after(step.number, replay.params)
        else:
            lines.clear()
        if fact.parts_at is not None and fact.outcome.end == "fault":
            # The fault may be that of the next action's guard.
            for _ in player.steps(replay.cut(fact.parts_at + 1), ()):
                fact.starts |= {at: None for at in lines.run if at not in fact.starts}
        (good_runs if fact.parts_at is None else bad_runs).update(fact.starts.keys())
    diverging = sum(fact.parts_at is not None for fact in facts)

    def suspicion(at: str) -> float:
        if bad_runs[at] < diverging:
            return 0
        by_run = math.sqrt(diverging / (diverging + good_runs[at]))
        by_step = bad_steps[at] / math.sqrt(diverging * (bad_steps[at] + good_steps[at]) or 1)
        return (by_run + by_step + bad_steps[at] / diverging + kin.get(at, 0)) / 4

    return {at: suspicion(at) for at in reachable_lines(spec)}
