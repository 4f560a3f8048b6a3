"""A run on the reference, reduced to what a player would notice."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from playspec.conformance._findings import Action
from playspec.sim import Fault
from playspec.sim._shared import CompiledMachine, Machine, canonical

HASH_LENGTH = 8


@dataclass(frozen=True)
class Played:
    actions: list[Action]
    digest: str
    fault: Fault | None
    metrics: dict[str, int | bool | None]
    """The spec's, with `won` and `steps`; none after a fault."""

    @property
    def ending(self) -> str:
        """Leaves out a fault's place, which moves when a comment is added above it."""
        return f"{self.fault.code} {self.fault.step}" if self.fault else self.digest

    def short_hash(self) -> str:
        """As a lock of format 1 has it."""
        text = f"{canonical(self.actions)}\n{self.ending}"
        return hashlib.sha256(text.encode()).hexdigest()[:HASH_LENGTH]


def play(
    machine: Machine,
    seed: int,
    policy: str,
    max_steps: int,
    after_step: Callable[[Action | None], object] = lambda _: None,
) -> Played:
    """Raises GaveUp."""
    actions: list[Action] = []
    try:
        machine.start(seed)
        after_step(None)
        while not machine.over and len(actions) < max_steps:
            action = machine.choose(policy)
            actions.append(list(action))
            machine.act(action)
            after_step(actions[-1])
        digest = machine.digest()
    except Fault as fault:
        return Played(actions, fault.digest(), fault, {})
    metrics: dict[str, int | bool | None] = {"won": machine.won, "steps": machine.steps}
    with contextlib.suppress(Fault):
        metrics |= machine.metrics()
    return Played(actions, digest, None, metrics)


class Step(NamedTuple):
    """All that a step shows. Two runs play differently if any of it differs.

    Locks store hashes of these, so a later field must add nothing for specs that do not use it.
    A fault is given by its code alone, since its place moves when a comment is added above it.
    """

    action: Action | None = None
    legal: Sequence[tuple[Any, ...]] = ()
    """After the step."""
    events: str = ""
    digest: str = ""
    over: bool = False
    won: bool = False
    fault: str | None = None
    """Of the step or of a guard after it, or `refused` for an action that is not legal."""
    turn: str = ""
    """With players or questions, the `mover`, `questions` and `winners` as JSON."""


def step_now(machine: CompiledMachine, action: Action | None = None) -> Step:
    """The step that the machine has just taken. Raises GaveUp."""
    try:
        digest = machine.digest()
    except Fault as fault:
        digest = fault.code
    try:
        legal, code = machine.legal(), None
    except Fault as fault:
        legal, code = [], fault.code
    events = machine.call(machine.rules.events_json)
    return Step(action, legal, events, digest, machine.over, machine.won, code, _turn(machine))


def _turn(machine: CompiledMachine) -> str:
    if not machine.blueprint.players and machine.blueprint.questions is None:
        return ""
    turn = {"mover": machine.mover, "questions": machine.questions(), "winners": machine.winners}
    return canonical(turn)


def steps_of(machine: CompiledMachine, seed: int, actions: Iterable[Action]) -> Iterator[Step]:
    """Setup and then each action, up to one that faults or is refused. Raises GaveUp."""
    action = None
    try:
        machine.start(seed)
        yield step_now(machine)
        for action in actions:
            if not machine.allows(tuple(action)):
                yield Step(action, fault="refused")
                return
            machine.act(tuple(action))
            yield step_now(machine, action)
    except Fault as fault:
        yield Step(action, fault=fault.code)


class RunHash:
    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self._hash = hashlib.sha256()
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self._hash.update(json.dumps(step if step.turn else step[:-1]).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()[:HASH_LENGTH]


def play_hashed(
    machine: CompiledMachine, seed: int, policy: str, max_steps: int
) -> tuple[Played, str]:
    """With a hash of all its steps. Raises GaveUp."""
    steps = RunHash()
    run = play(machine, seed, policy, max_steps, lambda it: steps.add(step_now(machine, it)))
    if run.fault:
        steps.add(Step(run.actions[-1] if run.actions else None, fault=run.ending))
    return run, str(steps)
