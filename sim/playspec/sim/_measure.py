"""Metrics over a batch of mixed seeds, as columns."""

from collections.abc import Callable, Mapping
from typing import Any

from playspec.sim._observer import Observer
from playspec.sim._program import bind, metrics_of, settings_checked
from playspec.sim._protocol import MeasuredAccount, MeasuredFault, Measurement
from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.errors import Fault, GaveUp
from playspec.sim._runtime.machine import MAX_STEPS, CompiledMachine, Players
from playspec.sim._runtime.settings import unknown
from playspec.sim._runtime.streams import batch_seed
from playspec.sim._scenarios import machine_after
from playspec.spec._shared import CheckedSpec, sections as s


class _Ledger(Observer):
    """Each resource's gains and losses by line. With its start, they add up to its end."""

    def __init__(self, spec: CheckedSpec) -> None:
        self._values = dict.fromkeys(spec.resources, 0)
        self._starts = dict(self._values)
        self._ends = dict(self._values)
        self._lines: dict[str, dict[str, list[int]]] = {name: {} for name in spec.resources}

    def open(self, values: Mapping[str, int]) -> None:
        for name in self._values:
            self._values[name] = values[name]
            self._starts[name] += values[name]

    def close(self) -> None:
        for name, value in self._values.items():
            self._ends[name] += value

    def write(self, at: str, path: tuple[str | int, ...], value: int | bool | str | None) -> None:
        name = path[0]
        if isinstance(name, str) and isinstance(value, int) and name in self._values:
            change, self._values[name] = value - self._values[name], value
            if change:
                self._lines[name].setdefault(at, [0, 0])[change < 0] += abs(change)

    def to_json(self) -> dict[str, MeasuredAccount]:
        return {
            name: {
                "start": str(self._starts[name]),
                "end": str(self._ends[name]),
                "lines": {at: [str(gains), str(losses)] for at, (gains, losses) in lines.items()},
            }
            for name, lines in self._lines.items()
        }


def find_target(spec: CheckedSpec, target_id: str) -> s.Target:
    targets = {target.id: target for target in spec.targets}
    with settings_checked(spec):
        if target_id not in targets:
            raise unknown("target", target_id, targets, "/targets")
    return targets[target_id]


def measure(
    spec: CheckedSpec,
    base_seed: int,
    start: int,
    count: int,
    *,
    params: Mapping[str, Any] | None = None,
    preset: str | None = None,
    policy: Players = "default",
    max_steps: int = MAX_STEPS,
    target: str | None = None,
    ledger: bool = False,
    sample: int = 0,
    seed_of: Callable[[int], int] | None = None,
) -> Measurement:
    """Runs `start` to `start + count - 1` of a batch, or of the seeds that `seed_of` gives.

    Of a target, it uses `from` and `until`. It gives the actions of the first `sample` runs.
    """
    book = _Ledger(spec) if ledger else None
    runner = _Runner(spec, find_target(spec, target) if target else None, params, preset, book)
    choose, reseed = runner.machine.policy(policy), runner.machine.seeder(policy)
    ends: list[str] = []
    steps: list[int] = []
    names = metrics_of(spec, runner.machine.params)
    metrics: dict[str, list[int | None]] = {name: [] for name in names}
    faults: list[MeasuredFault] = []
    found: Measurement = {"ends": "", "steps": steps, "metrics": metrics, "faults": faults}
    for index in range(start, start + count):
        values: Mapping[str, int | None] = {}
        chooser = choose
        if index - start < sample:
            found.setdefault("actions", []).append([])
            chooser = _noting(choose, found["actions"][-1])
        try:
            reseed(seed_of(index) if seed_of else batch_seed(base_seed, index))
            end = runner.machine.call(runner.run, chooser, max_steps)
            values = runner.machine.metrics()
        except Fault as fault:
            end = "f"
            faults.append({"index": index, "fault": fault.code, "at": fault.at, "step": fault.step})
        except GaveUp as error:
            end, found["gave_up_at"] = "g", error.at
        if book:
            book.close()
        ends.append(end)
        steps.append(runner.machine.steps)
        for name, column in metrics.items():
            value = values.get(name)
            column.append(None if value is None else int(value))
        if end == "g":
            break  # Each further run could take as long.
    if book:
        found["ledger"] = book.to_json()
    found["ends"] = "".join(ends)
    return found


def _noting(choose: Callable[[], Action], taken: list[list[Json]]) -> Callable[[], Action]:
    def noted() -> Action:
        taken.append(list(action := choose()))
        return action

    return noted


class _Runner:
    def __init__(
        self,
        spec: CheckedSpec,
        target: s.Target | None,
        params: Mapping[str, Any] | None,
        preset: str | None,
        ledger: _Ledger | None,
    ) -> None:
        until = target.until if target else None
        self._origin = None
        if target and target.from_scenario:
            settings = {**target.params, **(params or {})}
            machine = machine_after(
                spec, target.from_scenario, settings, preset or target.preset, observer=ledger
            )
            self._origin = (machine.snapshot(), machine.steps)
        else:
            machine = bind(spec, params, preset, observer=ledger, probed=until is not None)
        self.machine: CompiledMachine = machine
        self._until = machine.rules.probes[until.at] if until else None
        self._ledger = ledger
        self._first_values = machine.rules.read()

    def run(self, choose: Callable[[], Action], max_steps: int) -> str:
        """The letter for how the run ends."""
        rules, until = self.machine.rules, self._until
        if self._ledger:
            self._ledger.open(self._first_values)
        if self._origin:
            rules.restore(*self._origin)
        else:
            rules.setup()
        act = rules.act
        steps, over, _ = rules.progress()
        while not over:
            if until and until():
                return "t"
            if steps >= max_steps:
                return "u"
            over = act(choose())
            steps += 1
        return "o"
