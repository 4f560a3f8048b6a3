"""Edits that get the port's first wrong step right, and yet do not reproduce the port.

They show where to look further. A line that the port skips only at times, say, is found by way
of the edit that drops it.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

from playspec.conformance._findings import Replay
from playspec.conformance._likely_edit.candidate import Candidate
from playspec.conformance._likely_edit.trial import Fact, Judge
from playspec.spec._shared import Edit

_RUNS_SCORED = 8
_FINALISTS = 6
# The share of runs that the closest has to reproduce.
_MOST = 0.8
_JUDGING_SEC = 1.5


class Closest(NamedTuple):
    """An edit reproduces `right` of `runs`, and `missed` is one of the rest."""

    edit: Edit
    runs: int
    right: int
    missed: Replay


class NearMisses:
    def __init__(self, judge: Judge, facts: Sequence[Fact]) -> None:
        self.warmth: dict[str, float] = {}
        """For some lines, cells and params: the most runs, as a share, that an edit passed."""
        self._judge, self._facts = judge, facts
        self._shares: list[tuple[float, Candidate]] = []

    def note(self, candidate: Candidate) -> None:
        facts = self._diverging()[:_RUNS_SCORED]
        share = sum(self._passes(candidate, it) for it in facts) / len(facts)
        place = candidate.suspect.lead.place
        self.warmth[place] = max(share, self.warmth.get(place, 0))
        self._shares.append((share, candidate))

    def closest(self, least: int) -> Closest | None:
        """It reproduces most runs of each sort, and at least `least` that differ from the spec."""
        plain = (
            it
            for it in self._shares
            if it[0] > _MOST and not (it[1].is_addition or it[1].is_fitted)
        )
        deadline = time.process_time() + _JUDGING_SEC
        found: list[Closest] = []
        for _, it in sorted(plain, key=lambda it: (-it[0], -it[1].held, it[1].rank))[:_FINALISTS]:
            if time.process_time() > deadline:
                break
            if missed := self._missed(it, least):
                runs = len(self._facts)
                found.append(Closest(it.edit, runs, runs - len(missed), missed[0].replay))
        return max(found, key=lambda it: it.right, default=None)

    def _missed(self, candidate: Candidate, least: int) -> list[Fact] | None:
        """None if they are too many."""
        missed: list[Fact] = []
        diverging = self._diverging()
        for facts in (diverging, [it for it in self._facts if it.parts_at is None]):
            spare = min(len(facts) * (1 - _MOST), len(diverging) - least)
            for fact in facts:
                if not fact.is_met_by(self._judge.verdict(candidate.player, fact)):
                    missed.append(fact)
                    if (spare := spare - 1) < 0:
                        return None
        return missed

    def _diverging(self) -> list[Fact]:
        return [it for it in self._facts if it.parts_at is not None]

    def _passes(self, candidate: Candidate, fact: Fact) -> bool:
        verdict = self._judge.verdict(candidate.player, fact, fact.last_start, until=fact.parts_at)
        return verdict.kind == "agrees"
