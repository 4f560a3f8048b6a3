"""Runs written down step by step."""

import contextlib
from dataclasses import dataclass, field

from playspec.balance._playing import Playing
from playspec.sim import Fault
from playspec.sim._shared import Action


@dataclass
class Trace:
    """`actions`, `choices` and `events` have an item a step. `levels` also has the start.

    `choices` counts the legal actions, `events` names those emitted, and `levels` is by resource.
    """

    actions: list[Action] = field(default_factory=list)
    choices: list[int] = field(default_factory=list)
    events: list[list[str]] = field(default_factory=list)
    levels: dict[str, list[int]] = field(default_factory=dict)


def trace_run(playing: Playing, seed: int, most_steps: int) -> Trace:
    """A run that faults is kept up to the step before."""
    machine = playing.machine
    trace = Trace(levels={name: [] for name in playing.setting.spec.resources})

    def note_levels() -> None:
        values = machine.rules.read()
        for name, levels in trace.levels.items():
            levels.append(values[name])

    with contextlib.suppress(Fault):
        playing.start(seed)
        note_levels()
        while not playing.ended and len(trace.actions) < most_steps:
            choices, action = len(machine.legal()), machine.choose(playing.setting.policy)
            machine.act(action)
            trace.actions.append(action)
            trace.choices.append(choices)
            trace.events.append([event[0] for event in machine.events()])
            note_levels()
    return trace
