"""What can happen in a game, and what cannot."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from playspec.balance._exact.limits import DEFAULT, Budget, Limits
from playspec.balance._exact.reach import Reach, Step
from playspec.balance._exact.stepper import OVER, WON, Failure, State
from playspec.balance._exact.witness import Witness
from playspec.sim._program import bind
from playspec.sim._runtime.canonical import Json
from playspec.spec._limits import deep_recursion
from playspec.spec._model.spec import CheckedSpec


class Finding(NamedTuple):
    """`kind` is `deadlock`, `invariant`, `fault` or `unwinnable`. `actions` are a shortest path."""

    kind: str
    fault: str | None
    at: str | None
    actions: list[str]
    scenario: dict[str, Json] | None

    def to_json(self) -> dict[str, Json]:
        return {**self._asdict(), "steps": len(self.actions)}


class Exploration(NamedTuple):
    """`never` has what did not fire, which proves that it cannot only if the search is complete."""

    states: int
    terminal: int
    won: int
    deadlocks: int
    unwinnable: int | None
    stopped: str | None
    findings: list[Finding]
    never: dict[str, list[str]]

    @property
    def complete(self) -> bool:
        return self.stopped is None

    @property
    def faults(self) -> int:
        """The places at which a fault other than deadlock can happen."""
        return sum(it.kind in ("invariant", "fault") for it in self.findings)

    def to_json(self) -> dict[str, Json]:
        counts = ("states", "terminal", "won", "deadlocks", "faults", "unwinnable")
        result = {name: getattr(self, name) for name in (*counts, "complete", "stopped")}
        return result | {"findings": [it.to_json() for it in self.findings], "never": self.never}


def explore(
    spec: CheckedSpec,
    preset: str | None = None,
    params: Mapping[str, Any] | None = None,
    limits: Limits = DEFAULT,
    max_steps: int | None = None,
) -> Exploration:
    """Raises SpecError for a bad preset or param, and GaveUp."""
    with deep_recursion():
        reach = Reach(spec, bind(spec, params, preset).params, Budget(limits))
        reach.search(max_steps)
        lost = reach.unwinnable()
        ends: list[tuple[list[Step], State]] = [
            ([*reach.path_to(step.node), step], failure) for failure, step in reach.failures.items()
        ]
        ends += [(reach.path_to(node), reach.states[node]) for node in lost[:1]]
        settings = {k: it for k, it in (("preset", preset), ("params", dict(params or {}))) if it}
        taken = {scenario.id for scenario in spec.scenarios}
        findings = [_finding(Witness(spec, reach, *it), it[1], settings, taken) for it in ends]
    fired = reach.stepper.streams["main"].fired
    return Exploration(
        states=len(reach.states),
        terminal=sum(state[OVER] for state in reach.states),
        won=sum(state[OVER] and state[WON] for state in reach.states),
        deadlocks=reach.deadlocks,
        unwinnable=None if reach.stopped else len(lost),
        stopped=reach.stopped,
        findings=findings,
        never={
            "verbs": [name for name in spec.verbs if name not in reach.verbs],
            "rules": [rule.id for rule in spec.rules if rule.at not in fired],
            "goals": [goal.id for goal in spec.goals if goal.at not in fired],
        },
    )


def _finding(
    witness: Witness, end: State, settings: Mapping[str, Json], taken: set[str]
) -> Finding:
    code, at = end if isinstance(end, Failure) else (None, None)
    kind = "unwinnable" if code is None else code if code in ("deadlock", "invariant") else "fault"
    scenario = witness.scenario()
    if scenario is not None:
        names = (f"reaches_{code or kind}{f'_{n}' if n > 1 else ''}" for n in count(1))
        name = next(it for it in names if it not in taken)
        taken.add(name)
        scenario = {"id": name, **settings, **scenario}
    return Finding(kind, code, at, witness.actions(), scenario)
