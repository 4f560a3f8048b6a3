"""A port as a host: it is handed the reference's actions, and compared on all that it can do."""

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playspec._workers.errors import HostError
from playspec._workers.process import DEFAULT_TIMEOUT_SEC
from playspec.conformance._findings import Case, Difference, Replay
from playspec.conformance._hosts.host import Verdict
from playspec.conformance._ports.connection import Connection
from playspec.conformance._ports.outcome import Outcome, first_difference
from playspec.conformance._ports.prefixes import fill_trace, shortest, untraced_steps
from playspec.conformance._ports.probes import probes_of
from playspec.conformance._ports.reference import Reference, actions_of, wanted_for
from playspec.conformance._ports.saving import difference_after_saves
from playspec.sim._protocol import Run
from playspec.spec._model.spec import CheckedSpec

# Where a port sends no trace, it is asked for so many shorter runs: of a seed's, and of any other.
SHORTER_RUNS_SCREENED = 3
SHORTER_RUNS_COMPARED = 64
_SPARE_DRAWS = 16


class PortHost:
    """After a HostError, the next call starts the port again and reloads the spec."""

    _reference: Reference

    def __init__(
        self,
        name: str,
        argv: Sequence[str],
        cwd: Path | None = None,
        timeout_sec: float = DEFAULT_TIMEOUT_SEC,
    ) -> None:
        self.name = name
        self.traces: bool | None = None
        """Whether it has sent every trace that it was asked for; None before the first."""
        self.unasked: set[str] = set()
        """What some run was too large to be asked for: `trace`, `legal` or `events`."""
        self._port = Connection(name, argv, cwd, timeout_sec)

    @property
    def log(self) -> str:
        return self._port.process.log

    @property
    def can(self) -> frozenset[str]:
        return self._port.can

    @property
    def own_generator(self) -> bool:
        return self._port.own_generator

    def load(self, spec: CheckedSpec) -> str | None:
        self._reference, self.traces, self.unasked = Reference(spec), None, set()
        return self._port.load(spec.flattened)

    def lacks(self, replay: Replay) -> list[str]:
        """The abilities that it would need to play all of the replay."""
        return [it for it in self._reference.from_setup(replay).needs if it not in self.can]

    def screen(self, case: Case, runs: Sequence[Run]) -> Iterator[Verdict]:
        for run in runs:
            # Running into the same wall again would take as long as it did the first time.
            max_steps = run["steps"] - 1 if run["end"] == "gave_up" else case.max_steps
            agrees = max_steps < 0 or self._differing(case, run["seed"], max_steps) is None
            yield Verdict(run["seed"], agrees)

    def locate(self, case: Case, seed: int) -> tuple[Replay, Difference] | None:
        replay = self._differing(case, seed, case.max_steps)
        difference = replay and self.compare(replay)
        return (replay.showing(difference), difference) if replay and difference else None

    def compare(self, replay: Replay) -> Difference | None:
        """A port that can save also plays the replay with saves, if it agrees without them."""
        replay = self._reference.from_setup(replay)
        found = self._first_parting(replace(replay, reloads=()))
        if found is None and "save" in self.can:
            return difference_after_saves(replay, self._first_parting)
        return found

    def probe(self, replay: Replay) -> Difference | None:
        """A quicker `compare`, for a replay of which only the last action is new."""
        return self._difference(replay) and self.compare(replay)

    def notes(self) -> list[str]:
        untested = f'{self.name}: legality went untested, since its hello has no "can": ["refuse"]'
        return self._port.warnings + [untested] * self.can.isdisjoint(("refuse", "legal"))

    def close(self) -> None:
        self._port.process.close()

    def ask(self, replay: Replay, wanted: Sequence[str] = ("trace",)) -> Outcome:
        """What the port makes of these actions."""
        if self.own_generator or replay.draws is not None:
            self._reference.outcome(replay)
        return self._port.run(self._as_sent(replay), wanted)

    def _as_sent(self, replay: Replay) -> Replay:
        """For the replay that the reference played last."""
        handed = self.own_generator or replay.draws is not None
        return self._reference.with_draws(replay) if handed else replay

    def _differing(self, case: Case, seed: int, max_steps: int) -> Replay | None:
        """The policy's run, or a part of it, if the port differs there; else a failed probe."""
        machine = self._reference.machine(case.params)
        replay = Replay(seed, case.params, actions_of(machine, seed, case.policy, max_steps))
        if differing := self._differing_part(replay, SHORTER_RUNS_SCREENED):
            return differing[0]
        machine = self._reference.machine(case.params)
        probes = probes_of(self._reference.spec, machine, replay) if "refuse" in self.can else []
        return next((probe for probe in probes if self._refusal(probe)), None)

    def _first_parting(self, replay: Replay) -> Difference | None:
        found = self._differing_part(replay, SHORTER_RUNS_COMPARED)
        return found and shortest(*found, self._difference)

    def _differing_part(self, replay: Replay, tries: int) -> tuple[Replay, Difference] | None:
        """Runs that end alike may differ on the way, which a port with no trace does not show."""
        difference, unseen = self._play(replay)
        if difference:
            return replay, difference
        chance = random.Random(f"{replay.seed}:{len(replay.actions)}")
        for step in sorted(chance.sample(unseen, min(tries, len(unseen)))):
            if difference := self._difference(replay.cut(step)):
                return replay.cut(step), difference
        return None

    def _difference(self, replay: Replay) -> Difference | None:
        return self._play(replay)[0]

    def _refusal(self, probe: Replay) -> Difference | None:
        """Asks only whether the last action is refused."""
        expected = Outcome("refused", len(probe.actions), {})
        return first_difference(expected, self.ask(probe, ()))

    def _play(self, replay: Replay) -> tuple[Difference | None, list[int]]:
        """Also gives the steps whose digests the port did not show. Raises GaveUp."""
        expected = self._reference.outcome(replay, self.can)
        if expected.end == "refused" and "refuse" not in self.can:
            return None, []
        sent, wanted = self._as_sent(replay), wanted_for(expected)
        self.unasked |= {"trace", *self.can & {"legal", "events"}}.difference(wanted)
        actual = self._port.run(sent, wanted)
        if replay.given is not None:
            expected = expected.after_setup()
        difference = first_difference(expected, actual)
        if difference:
            return self._closer(replay, expected, actual, difference), []
        self._port.require_whole(actual)
        if expected.end == "refused":
            return self._refusal(replay.cut(expected.step)), []
        unseen = untraced_steps(expected, actual)
        if expected.end == "played" and replay.actions and "trace" in wanted:
            self.traces = not unseen and self.traces is not False
        return None, unseen

    def _closer(
        self, replay: Replay, expected: Outcome, actual: Outcome, found: Difference
    ) -> Difference:
        """Looks behind a difference, in what the reply left out."""
        wanted = wanted_for(expected)
        # A port that breaks on a shorter run has still differed on this one.
        with contextlib.suppress(HostError):
            if found.field == "error" and (self.own_generator or replay.draws is not None):
                self._reference.outcome(replay)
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
    for result in (0, 1):
        draws = {name: [*it, *[result] * _SPARE_DRAWS] for name, it in (replay.draws or {}).items()}
        yield replace(replay, draws=draws)
