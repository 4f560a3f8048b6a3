"""Illegal actions that are nearly legal, for a port that says it can refuse them."""

import contextlib
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from playspec.conformance._findings import Replay
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import MAX_INT, Action, Machine
from playspec.spec._shared import CheckedSpec, types as t

STEPS_PROBED = 2
MAX_CANDIDATES = 32


def probes_of(spec: CheckedSpec, machine: Machine, replay: Replay) -> list[Replay]:
    """The run cut short at a few steps and at its end, then an illegal action. Always the same."""
    chance = random.Random(f"{replay.seed}:{len(replay.actions)}")
    taken = [tuple(action) for action in replay.actions]
    steps = {*chance.sample(range(len(taken)), min(STEPS_PROBED, len(taken))), len(taken)}
    probes = []
    with contextlib.suppress(Fault, GaveUp):
        machine.start(replay.seed)
        for step in range(len(taken) + 1):
            if step in steps:
                for action in illegal_actions(spec, machine, taken, chance):
                    probes.append(replace(replay, actions=[*replay.actions[:step], list(action)]))
            if step < len(taken):
                machine.act(taken[step])
    return probes


def illegal_actions(
    spec: CheckedSpec, machine: Machine, taken: Sequence[Action], chance: random.Random
) -> list[Action]:
    """At most two: one that is legal at other times, and one an argument away from a legal one.

    All have a verb of the spec and arguments of the right types, which a port may rely on.
    """
    plain = [
        (verb.name, *(_plainest(spec, argument.type) for argument in verb.args))
        for verb in spec.verbs.values()
    ]
    try:
        legal = machine.legal()
    except Fault:
        legal = []
    near = [other for action in _some(legal, chance) for other in _neighbours(spec, action)]
    found = (_first_illegal(machine, _some(kind, chance)) for kind in ([*taken, *plain], near))
    return list(dict.fromkeys(action for action in found if action))


def _some(actions: Sequence[Action], chance: random.Random) -> list[Action]:
    distinct = list(dict.fromkeys(actions))
    return chance.sample(distinct, min(MAX_CANDIDATES, len(distinct)))


def _first_illegal(machine: Machine, actions: Iterable[Action]) -> Action | None:
    for action in actions:
        with contextlib.suppress(Fault):
            if not machine.allows(action):
                return action
    return None


def _plainest(spec: CheckedSpec, kind: t.Type) -> Any:
    if isinstance(kind, t.RowType):
        return spec.tables[kind.table].rows[0]
    return False if kind == t.BOOL else 0


def _neighbours(spec: CheckedSpec, action: Action) -> Iterator[Action]:
    for position, argument in enumerate(spec.verbs[action[0]].args, 1):
        value = action[position]
        others: Sequence[Any]
        if isinstance(argument.type, t.RowType):
            others = spec.tables[argument.type.table].rows[:MAX_CANDIDATES]
        elif argument.type == t.BOOL:
            others = [not value]
        else:
            others = [near for near in (value - 1, value + 1) if abs(near) <= MAX_INT]
        for other in others:
            yield (*action[:position], other, *action[position + 1 :])
