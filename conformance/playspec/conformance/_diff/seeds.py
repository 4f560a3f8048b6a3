"""The unit of work of `diff`: some seeds under one policy, in the old spec and in the new."""

import contextlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from playspec._workers.jobs import Kept
from playspec.balance._shared import Chunk, runs_of
from playspec.conformance._diff.paired import Pairs
from playspec.conformance._findings import Action
from playspec.conformance._playing import steps_of
from playspec.sim import Fault
from playspec.sim._shared import CompiledMachine, Measurement

STORED_RUNS = 20
"""Of each case, how many runs are also tried as an old save and an old replay."""
PARTINGS_TRACED = 5


class Run(NamedTuple):
    seed: int
    actions: list[Action]
    fault: tuple[int, str] | None
    """Its step and code."""


@dataclass
class Compared:
    job: int
    runs: int = 0
    differing: int = 0
    old_faults: int = 0
    new_faults: int = 0
    metrics: defaultdict[str, Pairs] = field(default_factory=lambda: defaultdict(Pairs))
    first_runs: list[Run] = field(default_factory=list)
    """Of the old spec."""
    first_differing: list[tuple[Run, Run]] = field(default_factory=list)

    def absorb(self, other: "Compared") -> None:
        self.runs += other.runs
        self.differing += other.differing
        self.old_faults += other.old_faults
        self.new_faults += other.new_faults
        for name, pairs in other.metrics.items():
            self.metrics[name].absorb(pairs)
        self.first_runs = (self.first_runs + other.first_runs)[:STORED_RUNS]
        self.first_differing = (self.first_differing + other.first_differing)[:PARTINGS_TRACED]


def compare_chunk(chunk: Chunk, kept: Kept) -> Compared:
    """The sampler plays the policy. The reference then follows its actions, step by step."""
    sides = [
        _Side(setting.machine(), runs_of(setting, chunk, kept), chunk)
        for setting in chunk.job.settings
    ]
    result = Compared(chunk.number, chunk.count)
    for index in range(chunk.count):
        old, new = runs = [side.run(index) for side in sides]
        steps = (steps_of(side.machine, old.seed, old.actions) for side in sides)
        differs = old.actions != new.actions or any(map(tuple.__ne__, *steps))
        if differs:
            for side, run in zip(sides, runs, strict=True):
                side.follow(run)
        # Once a run is over, only a metric can fault, and that is no part of play.
        if differs or (old.fault != new.fault and not sides[0].machine.over):
            result.differing += 1
            result.first_differing += [(old, new)] * (result.differing <= PARTINGS_TRACED)
        result.first_runs += [old] * (index < STORED_RUNS)
        result.old_faults += old.fault is not None
        result.new_faults += new.fault is not None
        before, after = (side.metrics(index) for side in sides)
        for name, value in before.items():
            if name in after:
                result.metrics[name].add(value, after[name])
    return result


class _Side:
    def __init__(self, machine: CompiledMachine, measured: Measurement, chunk: Chunk) -> None:
        self.machine = machine
        self._measured = measured
        self._chunk = chunk
        self._faults = {
            fault["index"] - chunk.start: (fault["step"], fault["fault"])
            for fault in measured["faults"]
        }

    def run(self, index: int) -> Run:
        seed = self._chunk.job.seed_of(self._chunk.start + index)
        return Run(seed, self._measured["actions"][index], self._faults.get(index))

    def follow(self, run: Run) -> None:
        with contextlib.suppress(Fault):
            self.machine.start(run.seed)
            for action in run.actions:
                self.machine.act(tuple(action))

    def metrics(self, index: int) -> dict[str, int]:
        """Those that count, once the machine has followed the run."""
        if index in self._faults:
            return {}
        own = {name: column[index] for name, column in self._measured["metrics"].items()}
        values = {"won": int(self.machine.won), "steps": self.machine.steps, **own}
        return {name: value for name, value in values.items() if value is not None}
