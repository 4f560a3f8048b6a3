"""Puts the edits in the order in which they are worth trying, and makes them playable."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from playspec.conformance._likely_edit.trial import Fact, Player
from playspec.sim._shared import Observer, blueprint_of, reachable_lines
from playspec.spec._shared import KINDS, Catalogue, CheckedSpec, Edit, Kind, Switched

_BATCH = 400
_SOLVING_COST = 8
# Of a line or cell of which the runs say nothing.
_UNKNOWN = 0.6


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


@dataclass(frozen=True, eq=False)
class Suspect:
    lead: Lead
    switched: Switched
    number: int

    @cached_property
    def _alone(self) -> CheckedSpec:
        return self.lead.edit.apply()

    @property
    def line(self) -> str | None:
        """The first line that it changes, which runs before any other that it changes."""
        site = self.lead.edit.site
        return site.at if site else None

    def edit(self, value: int | None) -> Edit:
        """Raises ValueError for a value out of bounds."""
        edit = self.lead.edit
        return edit.with_value(value) if edit.with_value and value is not None else edit

    def player(self, value: int | None) -> Player:
        if self.number in self.switched.left_out:
            spec = self._alone if value is None else self.edit(value).apply()
            return Player(blueprint_of(spec), {})
        return Player(blueprint_of(self.switched.spec), self.switched.params(self.number, value))


class _Lines(Observer):
    def __init__(self) -> None:
        self.run: set[str] = set()

    def line(self, at: str) -> None:
        self.run.add(at)


def suspects(spec: CheckedSpec, facts: Sequence[Fact]) -> Iterator[Suspect]:
    """Leaves out the lines that some diverging run did not come to. Fills in `Fact.starts`."""
    catalogue = Catalogue(spec)
    batch: list[Lead] = []
    cost = 0
    for lead in _leads(catalogue, _suspicions(spec, facts)):
        batch.append(lead)
        cost += _SOLVING_COST if lead.solves else 1
        if cost >= _BATCH:
            yield from _playable(catalogue, batch)
            batch, cost = [], 0
    yield from _playable(catalogue, batch)


def _playable(catalogue: Catalogue, leads: Sequence[Lead]) -> Iterator[Suspect]:
    switched = Switched(catalogue.analysis, [lead.edit for lead in leads])
    return (Suspect(lead, switched, number) for number, lead in enumerate(leads))


def _leads(catalogue: Catalogue, suspicions: dict[str, float]) -> Iterator[Lead]:
    lines = {at: suspicions.get(at, _UNKNOWN) for at in ("", *catalogue.lines)}
    # A swap of two rules or goals is as suspect as the lines of the first.
    swaps = {edit.at: edit for edit in catalogue.beyond_lines("order")}
    for at in swaps:
        lines[at] = max((lines[it] for it in catalogue.lines if it.startswith(f"{at}/")), default=0)
    turns = [(tier, at) for tier in _TIERS for at, suspicion in lines.items() if suspicion]

    def edits(kind: Kind, at: str) -> Iterable[Edit]:
        if kind == "order" and at in swaps:
            return [swaps[at], *catalogue.in_line(kind, at)]
        if at:
            return catalogue.in_line(kind, at)
        return () if kind == "order" else catalogue.beyond_lines(kind)

    for tier, at in sorted(turns, key=lambda it: -it[0].weight * lines[it[1]]):
        ints: set[object] = set()
        for kind in tier.kinds:
            for edit in edits(kind, at):
                if edit.with_value not in ints and (edit.with_value or not tier.solves):
                    ints.update(filter(None, [edit.with_value]))
                    yield Lead(edit, lines[at], tier.solves)


def _suspicions(spec: CheckedSpec, facts: Sequence[Fact]) -> dict[str, float]:
    """From 0 to 1. A line is suspect if it runs where the port parts, and seldom where it agrees.

    Steps and whole runs both count, since a mistake may show only some steps later.
    """
    lines = _Lines()
    player = Player(blueprint_of(spec, observed=True), {}, lines)
    good_steps, bad_steps, good_runs, bad_runs = (Counter[str]() for _ in range(4))
    for fact in facts:
        replay, start = fact.replay, None
        lines.run = set()
        fact.starts = {}
        for step in player.steps(replay, fact.lists):
            for at in lines.run:
                fact.starts.setdefault(at, start)
            (bad_steps if step.number == fact.parts_at else good_steps).update(lines.run)
            if step.number == fact.parts_at or step.digest is None:
                break
            lines.run = set()
            is_plain = replay.draws is None and not (step.illegal or step.fault)
            if is_plain and step.number < fact.usual.step:
                start = step.number, player.machine(replay.params).moment()
        else:
            lines.run = set()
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
        return (by_run + by_step + bad_steps[at] / diverging) / 3

    return {at: suspicion(at) for at in reachable_lines(spec)}
