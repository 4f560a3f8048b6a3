"""A run on the reference, reduced to what a player would notice: its actions and its digest."""

import contextlib
import hashlib
from dataclasses import dataclass

from playspec.conformance._findings import Action
from playspec.sim import Fault
from playspec.sim._machine import Machine
from playspec.sim._runtime.canonical import canonical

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
        text = f"{canonical(self.actions)}\n{self.ending}"
        return hashlib.sha256(text.encode()).hexdigest()[:HASH_LENGTH]


def play(machine: Machine, seed: int, policy: str, max_steps: int) -> Played:
    """Raises GaveUp."""
    actions: list[Action] = []
    try:
        machine.start(seed)
        while not machine.over and len(actions) < max_steps:
            action = machine.choose(policy)
            actions.append(list(action))
            machine.act(action)
        digest = machine.digest()
    except Fault as fault:
        return Played(actions, fault.digest(), fault, {})
    metrics: dict[str, int | bool | None] = {"won": machine.won, "steps": machine.steps}
    with contextlib.suppress(Fault):
        metrics |= machine.metrics()
    return Played(actions, digest, None, metrics)
