"""Puts a replay to a port, and finds where it first parts from what is right."""

import contextlib
import functools
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from playspec._workers.errors import HostError
from playspec.conformance._findings import Difference, Replay
from playspec.conformance._ports.connection import Connection
from playspec.conformance._ports.outcome import Outcome, first_difference
from playspec.conformance._ports.prefixes import fill_trace, shortest, untraced_steps
from playspec.conformance._ports.reference import Reference, wanted_for
from playspec.conformance._ports.saving import difference_after_saves

# Where a port sends no trace, it is asked for so many shorter runs.
SHORTER_RUNS = 64
_SPARE_DRAWS = 16


class Oracle(Protocol):
    """What says how a replay should go: the reference, or another port."""

    def outcome(self, replay: Replay, abilities: Collection[str] = ()) -> Outcome: ...

    def with_draws(self, replay: Replay) -> Replay:
        """The replay that was played last, with the draws to hand over."""


class _TooLarge(Exception):
    pass


class Examiner:
    def __init__(self, port: Connection, oracle: Oracle) -> None:
        self.traces: bool | None = None
        """Whether the port has sent every trace that it was asked for; None before the first."""
        self.unasked: set[str] = set()
        """What some run was too large to be asked for: `trace`, `legal` or `events`."""
        self.has_reloaded = False
        """Whether the port has been compared after a save."""
        self._port = port
        self._oracle = oracle

    def compare(self, replay: Replay) -> Difference | None:
        """A port that can save also plays the replay with saves, if it agrees without them."""
        return self.without_saves(replay) or self.with_saves(replay)

    def without_saves(self, replay: Replay) -> Difference | None:
        return self._first_parting(replace(replay, reloads=()))

    def with_saves(self, replay: Replay) -> Difference | None:
        """For a replay that agrees without them."""
        can_save = "save" in self._port.can
        return difference_after_saves(replay, self._first_parting) if can_save else None

    def probe(self, replay: Replay) -> Difference | None:
        """A quicker `compare`, for a replay of which only the last action is new."""
        return self._difference(replay) and self.compare(replay)

    def differing_part(self, replay: Replay, tries: int) -> tuple[Replay, Difference] | None:
        """Runs that end alike may differ on the way, which a port with no trace does not show."""
        difference, unseen = self._play(replay)
        if difference:
            return replay, difference
        chance = random.Random(f"{replay.seed}:{len(replay.actions)}")
        for step in sorted(chance.sample(unseen, min(tries, len(unseen)))):
            if difference := self._difference(replay.cut(step)):
                return replay.cut(step), difference
        return None

    def refusal(self, probe: Replay) -> Difference | None:
        """Asks only whether the last action is refused."""
        return first_difference(Outcome("refused", len(probe.actions), {}), self.ask(probe, ()))

    def ask(self, replay: Replay, wanted: Sequence[str] = ("trace",)) -> Outcome:
        """What the port makes of these actions."""
        if self._hands_draws(replay):
            self._oracle.outcome(replay)
        return self._port.run(self._as_sent(replay), wanted)

    def ask_as_given(
        self, replay: Replay, wanted: Collection[str], meanwhile: Callable[[], object]
    ) -> Outcome:
        """With the replay's own draws, which need not be those that the oracle would take."""
        return self._port.run(replay, wanted, meanwhile)

    def _hands_draws(self, replay: Replay) -> bool:
        return self._port.own_generator or replay.draws is not None

    def _as_sent(self, replay: Replay) -> Replay:
        """For the replay that the oracle played last."""
        return self._oracle.with_draws(replay) if self._hands_draws(replay) else replay

    def _first_parting(self, replay: Replay) -> Difference | None:
        found = self.differing_part(replay, SHORTER_RUNS)
        return found and shortest(*found, self._difference)

    def _difference(self, replay: Replay) -> Difference | None:
        return self._play(replay)[0]

    def _play(self, replay: Replay) -> tuple[Difference | None, list[int]]:
        """Also gives the steps whose digests the port did not show. Raises GaveUp."""
        can = self._port.can
        expect = functools.cache(lambda: self._oracle.outcome(replay, can))
        actual = self._side_by_side(replay, expect)
        expected = expect()
        if expected.end == "refused" and "refuse" not in can:
            return None, []
        wanted = wanted_for(expected)
        self.unasked |= self._lists.difference(wanted)
        actual = actual or self._port.run(self._as_sent(replay), wanted)
        self.has_reloaded |= bool(replay.reloads)
        if expected.end == actual.end == "played" and replay.actions and "trace" in wanted:
            self.traces = not untraced_steps(expected, actual) and self.traces is not False
        if replay.given is not None:
            expected = expected.after_setup()
        if difference := first_difference(expected, actual):
            return self._closer(replay, expected, actual, difference), []
        self._port.require_whole(actual)
        if expected.end == "refused":
            return self.refusal(replay.cut(expected.step)), []
        return None, untraced_steps(expected, actual)

    @property
    def _lists(self) -> set[str]:
        return {"trace", *self._port.can & {"legal", "events"}}

    def _side_by_side(self, replay: Replay, expect: Callable[[], Outcome]) -> Outcome | None:
        """The port's outcome, if the request is known before the reference has played."""
        is_known = "refuse" in self._port.can and not self._hands_draws(replay)
        is_small = self.traces is not None and not self.unasked
        if not (is_known and is_small and isinstance(self._oracle, Reference)):
            return None

        def meanwhile() -> None:
            if self._lists.difference(wanted_for(expect())):
                raise _TooLarge

        try:
            return self._port.run(replay, self._lists, meanwhile)
        except _TooLarge:
            return None

    def _closer(
        self, replay: Replay, expected: Outcome, actual: Outcome, found: Difference
    ) -> Difference:
        """Looks behind a difference, in what the reply left out."""
        wanted = wanted_for(expected)
        # A port that breaks on a shorter run has still differed on this one.
        with contextlib.suppress(HostError):
            if found.field == "error" and self._hands_draws(replay):
                self._oracle.outcome(replay)
                for spare in _with_spare_draws(self._as_sent(replay)):
                    drawn = first_difference(expected, self._port.run(spare, wanted))
                    if drawn and drawn.field == "draws" and drawn.step <= found.step:
                        return drawn
            filled = fill_trace(
                lambda it: self.ask(it, wanted), replay, actual, found.step, expected.admits
            )
            return first_difference(expected, filled) or found
        return found


def _with_spare_draws(replay: Replay) -> Iterator[Replay]:
    """A port that ran out of results can then finish the run, and say what it asked for."""
    for result in (0, 1) if replay.draws is not None else ():
        draws = {name: [*it, *[result] * _SPARE_DRAWS] for name, it in (replay.draws or {}).items()}
        yield replace(replay, draws=draws)
