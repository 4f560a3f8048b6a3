"""A port as a host: it is handed the reference's actions, and compared on all that it can do."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from playspec._workers.process import DEFAULT_TIMEOUT_SEC
from playspec.conformance._findings import Case, Difference, Replay
from playspec.conformance._hosts.host import Verdict
from playspec.conformance._ports.connection import Connection
from playspec.conformance._ports.examiner import Examiner
from playspec.conformance._ports.outcome import Outcome
from playspec.conformance._ports.probes import probes_of
from playspec.conformance._ports.reference import Reference, actions_of
from playspec.sim._shared import Run
from playspec.spec._shared import CheckedSpec

# Of each seed's run, where a port sends no trace.
SHORTER_RUNS_SCREENED = 3


class PortHost:
    """After a HostError, the next call starts the port again and reloads the spec."""

    examiner: Examiner
    _reference: Reference

    def __init__(
        self,
        name: str,
        argv: Sequence[str],
        cwd: Path | None = None,
        timeout_sec: float = DEFAULT_TIMEOUT_SEC,
    ) -> None:
        self.name = name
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
        self._reference = Reference(spec)
        self.examiner = Examiner(self._port, self._reference)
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
        return self.examiner.compare(self._reference.from_setup(replay))

    def probe(self, replay: Replay) -> Difference | None:
        """A quicker `compare`, for a replay of which only the last action is new."""
        return self.examiner.probe(replay)

    def ask(self, replay: Replay, wanted: Sequence[str] = ("trace",)) -> Outcome:
        """What the port makes of these actions. `wanted` holds `trace`, `legal` or `events`."""
        return self.examiner.ask(replay, wanted)

    def notes(self) -> list[str]:
        untested = f'{self.name}: legality went untested, since its hello has no "can": ["refuse"]'
        return self._port.warnings + [untested] * self.can.isdisjoint(("refuse", "legal"))

    def close(self) -> None:
        self._port.process.close()

    def _differing(self, case: Case, seed: int, max_steps: int) -> Replay | None:
        """The policy's run, or a part of it, if the port differs there; else a failed probe."""
        machine = self._reference.machine(case.params)
        replay = Replay(seed, case.params, actions_of(machine, seed, case.policy, max_steps))
        if differing := self.examiner.differing_part(replay, SHORTER_RUNS_SCREENED):
            return differing[0]
        machine = self._reference.machine(case.params)
        probes = probes_of(self._reference.spec, machine, replay) if "refuse" in self.can else []
        return next((probe for probe in probes if self.examiner.refusal(probe)), None)
