"""How likely each line, cell and param is to hold a port's mistake, going by the runs."""

import contextlib
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from functools import cache
from itertools import takewhile
from typing import Any

from playspec.conformance._likely_edit.trial import Fact, Player, Start, Step
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import Observer, SettingError, blueprint_of, reachable_lines
from playspec.spec._shared import Catalogue, CheckedSpec

# Of a line or cell of which the runs say nothing.
_UNKNOWN = 0.6
# Of a cell or param that some diverging run was not seen to read.
_UNREAD = 0.05
# The share of the blame for a line that ran before an event which the port has right.
_BEFORE_AGREEING = 0.5
# Rows are scored as lines are, under this and their name.
_ROW = "row "


class _Lines(Observer):
    def __init__(self) -> None:
        self.run: set[str] = set()
        self.between_events: list[set[str]] = [set()]
        # A loop reports its lines millions of times, and a cache passes over the repeats quickly.
        self._caches = {"line": cache(self.line), "row": cache(self.row)}
        vars(self).update(self._caches)

    def line(self, at: str) -> None:
        self.run.add(at)
        self.between_events[-1].add(at)

    def row(self, table: str, name: str) -> None:
        self.line(f"{_ROW}{table}.{name}")

    def event(self, at: str, event: list[Any]) -> None:
        self.between_events.append(set())
        for it in self._caches.values():
            it.cache_clear()

    def clear(self) -> None:
        self.run, self.between_events = set(), []
        self.event("", [])

    def blame(self, step: Step, fact: Fact) -> dict[str, float]:
        """For the step at which the port parts. The first event that differs says when it did."""
        ours = step.lists.get("events")
        theirs = next(iter(fact.lists.get("events", ())[step.number :]), None)
        if ours is None or theirs is None or ours == theirs:
            return dict.fromkeys(self.run, 1)
        alike = sum(1 for _ in takewhile(bool, map(operator.eq, ours, theirs)))
        earlier = dict.fromkeys(set().union(*self.between_events[:alike]), _BEFORE_AGREEING)
        return earlier | dict.fromkeys(self.between_events[alike], 1)


class Suspicion:
    """Gives figures from 0 to 1. It also fills in the facts' starts."""

    def __init__(self, catalogue: Catalogue, facts: Sequence[Fact], fed: Set[str]) -> None:
        self._readers, self._first = catalogue.readers, facts[0]
        self._diverging = [it for it in facts if it.parts_at is not None]
        spec, lines = catalogue.analysis.spec, _Lines()
        # Constants are worked out once for many runs, and bear on each from its start.
        _bind(Player(blueprint_of(spec, observed=True), {}, lines), self._first)
        self._at_binding = {it for it in lines.run if not it.startswith(_ROW)}
        self._scores = _scores(spec, self._at_binding, facts, _kinship(catalogue, fed))

    def of_line(self, at: str) -> float:
        return self._scores.get(at, _UNKNOWN)

    def of_setting(self, name: str) -> float:
        """A param is about as suspect as the lines that read it. For a cell, its row counts too."""
        row, _, column = name.rpartition(".")
        readers = self._readers[f"{row.partition('.')[0]}.{column}" if row else name]
        most = max(map(self.of_line, readers), default=_UNKNOWN)
        # No one line need be on every diverging run.
        if not most and all(readers & it.starts.keys() for it in self._diverging):
            most = _UNKNOWN
        score = max(most, (most + _UNKNOWN) / 2) if most else _UNREAD
        fact, is_blamed = self._first, bool(readers & self._first.blamed)
        if readers <= self._scores.keys() and readers.isdisjoint(self._at_binding):
            # It matters from the first line that reads it, and not before its row is used.
            starts = [fact.starts[at] for at in readers if at in fact.starts]
            start = min(starts, key=_step, default=None)
            if row:
                start = max(start, fact.starts.get(_ROW + row), key=_step)
                is_blamed &= _ROW + row in fact.blamed
                score = max(
                    _UNREAD, min(score, (score + _UNKNOWN) * self._scores.get(_ROW + row, 0))
                )
            fact.starts[name] = start
        if is_blamed:
            fact.blamed.add(name)
        return score


def _step(start: Start | None) -> int:
    return start.step if start else -1


def _bind(player: Player, fact: Fact) -> None:
    with contextlib.suppress(Fault, GaveUp, SettingError):
        player.machine(fact.replay.params)


def _kinship(catalogue: Catalogue, fed: Set[str]) -> dict[str, float]:
    """From 0 to 1: how rare a name each line shares with those that fed the differing field."""
    kin = dict.fromkeys(fed, 1.0)
    for lines in catalogue.readers.values():
        for at in lines if lines & fed else ():
            kin[at] = max(kin.get(at, 0), math.sqrt(1 / len(lines)))
    return kin


def _scores(
    spec: CheckedSpec, at_binding: Set[str], facts: Sequence[Fact], kin: Mapping[str, float]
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
        _bind(player, fact)
        lines.clear()
        fact.starts = dict.fromkeys(at_binding)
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

    return {at: suspicion(at) for at in (*reachable_lines(spec), *bad_runs)}
