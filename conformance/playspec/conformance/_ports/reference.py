"""What the reference does, in the terms of the port protocol."""

import contextlib

from playspec.conformance._findings import Action, Replay
from playspec.conformance._ports.outcome import Outcome
from playspec.sim import Fault, GaveUp
from playspec.sim._machine import Machine

MAX_TRACE_CHARS = 4_000_000


def actions_of(machine: Machine, seed: int, policy: str, max_steps: int) -> list[Action]:
    """The actions that a policy takes, with the one that faults but not one that is given up on.

    A fault of the policy itself, or a deadlock, only ends the list: a port runs no policy.
    """
    actions: list[Action] = []
    with contextlib.suppress(Fault, GaveUp):
        machine.start(seed)
        while not machine.over and len(actions) < max_steps:
            action = machine.choose(policy)
            actions.append(list(action))
            try:
                machine.act(action)
            except GaveUp:
                return actions[:-1]
    return actions


def outcome_of(machine: Machine, replay: Replay) -> Outcome:
    """The trace leaves out any digest that faults, and stops at MAX_TRACE_CHARS. Raises GaveUp."""
    trace: dict[int, str] = {}
    try:
        machine.start(replay.seed)
        chars = _note_digest(machine, trace)
        for action in map(tuple, replay.actions):
            if not machine.allows(action):
                return Outcome("refused", machine.steps + 1, trace)
            machine.act(action)
            if chars <= MAX_TRACE_CHARS or machine.steps == len(replay.actions):
                chars += _note_digest(machine, trace)
        if machine.over and machine.steps not in trace:
            machine.digest()
    except Fault as fault:
        return Outcome("fault", fault.step, trace, detail=fault.code)
    return Outcome("played", machine.steps, trace, trace.get(machine.steps))


def _note_digest(machine: Machine, trace: dict[int, str]) -> int:
    with contextlib.suppress(Fault):
        trace[machine.steps] = machine.digest()
    return len(trace.get(machine.steps, ""))


def is_traceable(outcome: Outcome) -> bool:
    """Whether a digest for every step fits in a port's line, however it escapes them."""
    return sum(map(len, outcome.trace.values())) <= MAX_TRACE_CHARS
