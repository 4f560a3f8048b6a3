"""What a host really does on some runs: the facts that an explanation has to reproduce."""

import operator
from dataclasses import dataclass, replace
from itertools import takewhile

from playspec._workers.errors import HostError
from playspec.conformance._findings import Case, Replay
from playspec.conformance._ports.outcome import (
    Outcome,
    SenselessReply,
    by_value,
    first_difference,
    plain,
)
from playspec.conformance._ports.prefixes import Ask, fill_trace
from playspec.conformance._ports.reference import Reference, actions_of
from playspec.sim import GaveUp
from playspec.sim._shared import batch_seed, bind
from playspec.spec._shared import CheckedSpec

MAX_SAMPLE_STEPS = 100
MAX_CRASHES = 2
_BASE_SEED = 1


@dataclass(frozen=True, eq=False)
class Sighting:
    """One run on the host. Its digests are by value, since spelling is judged apart."""

    replay: Replay
    outcome: Outcome
    parts_at: int | None
    """The first step at which it differs from the reference, if any."""


def sample_of(case: Case, index: int) -> tuple[int, str]:
    """The seed and policy of one of an endless series of runs, every other one at random."""
    return batch_seed(_BASE_SEED, index), "random" if index % 2 else case.policy


class Witness:
    """Puts runs to a host until it has crashed or hung too often."""

    def __init__(self, spec: CheckedSpec, ask: Ask, *, hands_draws: bool = False) -> None:
        self._hands_draws = hands_draws
        self._spec = spec
        self._ask = ask
        self._reference = Reference(spec)
        self._crashes = 0

    def sample(self, case: Case, index: int, max_steps: int = MAX_SAMPLE_STEPS) -> Replay:
        return self.play(case, *sample_of(case, index), max_steps)

    def play(self, case: Case, seed: int, policy: str, max_steps: int = MAX_SAMPLE_STEPS) -> Replay:
        machine = bind(self._spec, case.params)
        return Replay(seed, case.params, actions_of(machine, seed, policy, max_steps))

    def first_wrong_digest(self, replay: Replay) -> tuple[str, str] | None:
        """The reference's bytes and the host's, if that is how the two first part."""
        outcomes = self._outcomes(replay, self._ask)
        difference = outcomes and first_difference(*outcomes)
        if outcomes and difference:
            expected, actual = outcomes
            for step, digest in actual.digests():
                if step == difference.step and expected.trace.get(step, digest) != digest:
                    return expected.trace[step], digest
        return None

    def see(self, replay: Replay) -> Sighting | None:
        outcomes = self._outcomes(replay, self._ask_by_value)
        if outcomes is None:
            return None
        difference = first_difference(*outcomes)
        if difference and self._hands_draws:
            # Once it asks for other draws, it gets results that its own mistake would not give.
            ours = self._reference.outcome(replay, ["draws"]).lists["asked"]
            theirs = outcomes[1].lists.get("asked", ())
            alike = sum(takewhile(bool, map(operator.eq, plain(ours), plain(theirs))))
            has_stopped = outcomes[1].end != "error" and alike == len(theirs)
            if alike <= len(replay.actions) and not has_stopped:
                return self.see(replay.cut(alike - 1)) if alike else None
        return Sighting(replay, outcomes[1], difference.step if difference else None)

    def outcome(self, replay: Replay, *, traces: bool) -> Outcome | None:
        """As `see` gives it. For a host that `traces`, the reference seldom has to play."""
        if traces and self._crashes < MAX_CRASHES:
            try:
                outcome = self._ask_by_value(replay)
            except (HostError, SenselessReply):
                self._crashes += 1
                return None
            if outcome.end == "played" and outcome.trace:
                return outcome
        sighting = self.see(replay)
        return sighting.outcome if sighting else None

    def _outcomes(self, replay: Replay, ask: Ask) -> tuple[Outcome, Outcome] | None:
        if self._crashes >= MAX_CRASHES:
            return None
        try:
            expected = self._reference.outcome(replay)
            actual = ask(replay)
            if difference := first_difference(expected, actual):
                actual = fill_trace(ask, replay, actual, difference.step, expected.admits)
        except (HostError, SenselessReply, GaveUp):
            self._crashes += 1
            return None
        return expected, actual

    def _ask_by_value(self, replay: Replay) -> Outcome:
        outcome = self._ask(replay)
        trace = {step: by_value(digest) for step, digest in outcome.trace.items()}
        return replace(outcome, trace=trace, digest=outcome.digest and by_value(outcome.digest))
