"""`record`: requests and their right replies, for an engine's own test runner."""

import contextlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from playspec.conformance._check.edge_check import edge_runs_of
from playspec.conformance._check.plan import Plan
from playspec.conformance._findings import Replay
from playspec.conformance._ports.connection import run_request
from playspec.conformance._ports.outcome import Outcome
from playspec.conformance._ports.probes import probes_of
from playspec.conformance._ports.reference import Reference, actions_of, wanted_for
from playspec.conformance._ports.saving import with_saves
from playspec.conformance._ports.scenarios import scenario_runs
from playspec.conformance._seeds import Seeds
from playspec.sim._shared import action_text, canonical, run_scenarios
from playspec.spec import SpecError

RECORDED_SEEDS = Seeds.parse("1..5")


@dataclass
class Recording:
    lines: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """How many cases, by the reason."""
    failing: list[str] = field(default_factory=list)
    """The scenarios that the spec itself fails."""


def record(plan: Plan, abilities: Collection[str]) -> Recording:
    """The same plan always gives the same lines. Raises GaveUp."""
    return _Recorder(plan, abilities).record()


class _Recorder:
    def __init__(self, plan: Plan, abilities: Collection[str]) -> None:
        self._plan = plan
        self._spec = plan.spec
        self._can = abilities
        self._reference = Reference(plan.spec)
        self._recording = Recording()
        self._names: set[str] = set()

    def record(self) -> Recording:
        for cases in (self._scenarios(), self._edge_runs(), self._seeds()):
            for name, replay in cases:
                if name not in self._names:
                    self._names.add(name)
                    self._add(name, replay)
        return self._recording

    def _scenarios(self) -> Iterator[tuple[str, Replay]]:
        results = run_scenarios(self._spec)
        self._recording.failing = [it["id"] for it in results if not it["ok"]]
        for name, run in scenario_runs(self._spec, [it["id"] for it in results if it["ok"]]):
            if run is None:
                self._recording.left_out["for a given that faults"] += 1
                continue
            yield f"scenario {name}", run.replay
            yield from self._last_actions(f"scenario {name}", run.probes())

    def _edge_runs(self) -> Iterator[tuple[str, Replay]]:
        usual = [case.params for case, _ in self._plan.plays]
        for number, run in enumerate(edge_runs_of(self._plan), 1):
            with contextlib.suppress(SpecError):
                params = self._reference.params_with(run.overrides)
                if "params" not in self._can and params not in usual:
                    self._recording.left_out['for want of "params"'] += 1
                    continue
                whole, *asks = run.replays(params)
                yield from self._with_saves(f"edge run {number}, {run.label}", whole)
                yield from self._last_actions(f"edge run {number}", asks)

    def _seeds(self) -> Iterator[tuple[str, Replay]]:
        for case, seeds in self._plan.plays:
            for index, seed in enumerate(seeds):
                name = f"seed {seed}, {case.label}"
                machine = self._reference.machine(case.params)
                run = Replay(
                    seed, case.params, actions_of(machine, seed, case.policy, case.max_steps)
                )
                probes = probes_of(self._spec, machine, run) if "refuse" in self._can else []
                yield from self._with_saves(name, run) if index == 0 else [(name, run)]
                yield from self._last_actions(name, probes)

    def _with_saves(self, name: str, run: Replay) -> Iterator[tuple[str, Replay]]:
        yield name, run
        if "save" in self._can:
            yield f"{name}, with reloads", with_saves(run)

    def _last_actions(self, name: str, runs: list[Replay]) -> Iterator[tuple[str, Replay]]:
        for run in runs:
            action = action_text(self._spec, run.actions[-1])
            yield f"{name}: {action} at step {len(run.actions)}", run

    def _add(self, name: str, replay: Replay) -> None:
        outcome = self._reference.outcome(replay, self._can)
        needs = [*replay.needs, *["refuse"] * (outcome.end == "refused")]
        if lacking := [it for it in needs if it not in self._can]:
            self._recording.left_out[f'for want of "{lacking[0]}"'] += 1
        elif outcome.end == "played" and outcome.digest is None:
            self._recording.left_out["for a last digest that faults"] += 1
        else:
            sent = self._reference.with_draws(replay) if "draws" in self._can else replay
            wanted = wanted_for(outcome)
            request = {"id": 1, **run_request(sent, wanted)}
            expect = _reply(outcome, traced="trace" in wanted)
            parts = f'"request":{canonical(request)},"expect":{canonical(expect)}'
            self._recording.lines.append(f'{{"name":{canonical(name)},{parts}}}')


def _reply(outcome: Outcome, *, traced: bool) -> dict[str, Any]:
    reply: dict[str, Any] = dict(outcome.lists)
    if traced:
        reply["trace"] = [outcome.trace.get(step) for step in range(outcome.completed)]
    if outcome.end == "played":
        return reply | {"digest": outcome.digest}
    if outcome.end == "refused":
        return reply | {"refused": outcome.step}
    return reply | {"fault": outcome.detail, "step": outcome.step}
