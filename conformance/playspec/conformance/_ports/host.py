"""A port as a host: it is handed the reference's actions, and its digests are compared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from playspec._workers.process import DEFAULT_TIMEOUT_SEC, JsonLinesProcess
from playspec.conformance._findings import Case, Difference, Params, Replay
from playspec.conformance._hosts.host import Verdict
from playspec.conformance._ports.outcome import (
    Outcome,
    SenselessReply,
    first_difference,
    read_reply,
)
from playspec.conformance._ports.prefixes import fill_trace
from playspec.conformance._ports.probes import probes_of
from playspec.conformance._ports.reference import actions_of, is_traceable, outcome_of
from playspec.sim._machine import Machine
from playspec.sim._program import bind
from playspec.sim._protocol import Run, RunRequest
from playspec.spec._model.spec import CheckedSpec

PROTOCOL = 1
# An engine, or a command that builds first, takes longer to start than to answer.
START_ALLOWANCE = 3


def run_request(replay: Replay, traced: bool = True) -> RunRequest:
    return {
        "cmd": "run",
        "seed": replay.seed,
        "params": dict(replay.params),
        "actions": replay.actions,
        "trace": traced,
    }


class PortHost:
    """After a HostError, the next call starts the port again and reloads the spec."""

    def __init__(
        self,
        name: str,
        argv: Sequence[str],
        cwd: Path | None = None,
        timeout_sec: float = DEFAULT_TIMEOUT_SEC,
    ) -> None:
        self.name = name
        self.can_refuse = False
        self._process = JsonLinesProcess(name, argv, cwd=cwd, timeout_sec=timeout_sec)
        self._spec: CheckedSpec | None = None
        self._bound: tuple[Params, Machine] | None = None

    @property
    def log(self) -> str:
        return self._process.log

    def load(self, spec: CheckedSpec) -> str | None:
        self._spec, self._bound = spec, None
        if not self._process.running:
            self._greet()
        reply = self._process.request({"cmd": "load", "spec": spec.flattened})
        if reply.get("skip"):
            return str(reply["skip"])
        if reply.get("ok") is not True:
            self._process.fail(f'could not load {spec.id}: expected "ok": true, or "skip": "why"')
        return None

    def screen(self, case: Case, runs: Sequence[Run]) -> Iterator[Verdict]:
        for run in runs:
            # Running into the same wall again would take as long as it did the first time.
            max_steps = run["steps"] - 1 if run["end"] == "gave_up" else case.max_steps
            agrees = max_steps < 0 or self._differing(case, run["seed"], max_steps) is None
            yield Verdict(run["seed"], agrees)

    def locate(self, case: Case, seed: int) -> tuple[Replay, Difference] | None:
        replay = self._differing(case, seed, case.max_steps)
        difference = replay and self.compare(replay)
        if not replay or not difference:
            return None
        # A guard that faults does so in the step before its action's.
        for length in (difference.step, difference.step + 1):
            shorter = replace(replay, actions=replay.actions[:length])
            if shorter == replay or self._play(shorter):
                return shorter, difference
        return replay, difference

    def compare(self, replay: Replay) -> Difference | None:
        found = self._play(replay)
        if found is None:
            return None
        expected, actual, difference = found
        ask = partial(self.ask, traced=is_traceable(expected))
        filled = fill_trace(ask, replay, actual, difference.step, expected.admits)
        return first_difference(expected, filled) or difference

    def notes(self) -> list[str]:
        if self.can_refuse:
            return []
        return [f'{self.name}: legality went untested, since its hello has no "can": ["refuse"]']

    def close(self) -> None:
        self._process.close()

    def ask(self, replay: Replay, traced: bool = True) -> Outcome:
        """What the port makes of these actions."""
        if not self._process.running and self.load(self._loaded) is not None:
            self._process.fail(f"skipped {self._loaded.id} after a restart")
        reply = self._process.request(run_request(replay, traced))
        try:
            return read_reply(reply, len(replay.actions))
        except SenselessReply as cause:
            self._process.fail(f"broke the protocol in its reply to a run: {cause}")

    @property
    def _loaded(self) -> CheckedSpec:
        assert self._spec is not None, "load a spec first"
        return self._spec

    def _greet(self) -> None:
        hello = {"cmd": "hello", "protocol": PROTOCOL}
        reply = self._process.request(hello, START_ALLOWANCE * self._process.timeout_sec)
        if reply.get("protocol") != PROTOCOL:
            self._process.fail(f'did not answer hello with "protocol": {PROTOCOL}')
        abilities = reply.get("can") or []
        if not isinstance(abilities, list):
            self._process.fail('answered hello with a "can" that is not an array')
        self.can_refuse = "refuse" in abilities

    def _machine(self, params: Mapping[str, int | bool]) -> Machine:
        if self._bound is None or self._bound[0] != params:
            self._bound = params, bind(self._loaded, params)
        return self._bound[1]

    def _differing(self, case: Case, seed: int, max_steps: int) -> Replay | None:
        """The policy's run if the port plays it differently, else a probe that it fails."""
        machine = self._machine(case.params)
        replay = Replay(seed, case.params, actions_of(machine, seed, case.policy, max_steps))
        if self._play(replay):
            return replay
        for probe in probes_of(self._loaded, machine, replay) if self.can_refuse else ():
            answer = self.ask(probe, traced=False)
            if (answer.end, answer.step) != ("refused", len(probe.actions)):
                return probe
        return None

    def _play(self, replay: Replay) -> tuple[Outcome, Outcome, Difference] | None:
        """The reference's outcome and the port's, if they differ. Raises GaveUp."""
        expected = outcome_of(self._machine(replay.params), replay)
        if expected.end == "refused" and not self.can_refuse:
            return None
        actual = self.ask(replay, is_traceable(expected))
        difference = first_difference(expected, actual)
        if difference is None and actual.ragged:
            self._process.fail(
                "sent a trace of the wrong length: it holds the digest after setup and after "
                f"each action, {len(replay.actions) + 1} in all"
            )
        return (expected, actual, difference) if difference else None
