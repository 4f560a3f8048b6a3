"""Turns a path into a scenario, and plays it to be sure that it gets there.

A scenario can force draws, but not those of setup or of a shuffle. For those a seed is sought. If
none is found, the scenario starts from a `given` state further along the path.
"""

import contextlib
import time
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple, cast

from playspec.balance._exact.cards import arranged, is_scalar
from playspec.balance._exact.limits import TooWide
from playspec.balance._exact.reach import DEADLOCK, Reach, Step
from playspec.balance._exact.stepper import QUESTIONS, Failure, State
from playspec.balance._exact.values import Unwritable, assignments, literal
from playspec.sim._shared import (
    Action,
    Fault,
    ForcedDraws,
    Json,
    ScenarioFailed,
    action_text,
    batch_seed,
    bind,
)
from playspec.spec._shared import CheckedSpec

_STEPS_OF_SEARCH = 30_000
_MIN_SEEDS = 20
_SECONDS_OF_SEARCH = 2.0
_Script = dict[str, list[int | None]]


class _Move(NamedTuple):
    """An action, the draws that take it along the path, and the state that it really leads to."""

    action: Action
    script: _Script
    after: State


class _Found(Exception):
    """The draws just made lead where the path goes. The argument is the outcome."""


def _move(reach: Reach, before: State | None, step: Step, wanted: State) -> _Move:
    """A merged state may hold a list in another order, so the same choice has other arguments."""
    stepper = reach.stepper
    stepper.tree.may_skip = False  # The script needs every draw.
    actions = [step.action or ()]
    if reach.merging and before:
        stepper.enter(before)
        legal = stepper.attempt(stepper.rules.legal)
        actions = actions if isinstance(legal, Failure) else legal

    def run(action: Action) -> State:
        for stream in stepper.streams.values():
            stream.script = []
        outcome = stepper.runner(before, action)()
        if reach.merged(outcome) == wanted:
            raise _Found(outcome)
        return outcome

    for action in sorted(actions, key=lambda it: it != step.action):
        try:
            with contextlib.suppress(TooWide):
                reach.results(step, partial(run, action))
        except _Found as found:
            script = {name: it.script for name, it in stepper.streams.items() if it.script}
            return _Move(action, script, found.args[0])
    return _Move(step.action or (), {}, wanted)


class Witness:
    """`path` begins with setup. It ends in `end`: a fault, or a state."""

    def __init__(self, spec: CheckedSpec, reach: Reach, path: Sequence[Step], end: State) -> None:
        self._spec, self._reach, self._end = spec, reach, end
        self._lists = path[-1].action is None
        self._draws = ForcedDraws(spec)
        self._machine = bind(spec, reach.stepper.machine.params, source=self._draws)
        moves: list[_Move] = []
        later = [*(reach.states[step.node] for step in path[1:]), end]
        for step, wanted in zip(path, later, strict=True):
            if step.action is not None:
                moves.append(_move(reach, moves[-1].after if moves else None, step, wanted))
        self._actions, self._scripts, self._after = zip(*moves, strict=True)

    def actions(self) -> list[str]:
        return [action_text(self._spec, action) for action in self._actions[1:]]

    def scenario(self) -> dict[str, Json] | None:
        """All but its id and settings. None if no seed was found."""
        scripts = self._scripts
        shuffles = [at for at, it in enumerate(scripts) if any(None in x for x in it.values())]
        last = max(shuffles, default=0)
        for start in dict.fromkeys([0, 1, last, last + 1]):
            if start == 0 or not isinstance(self._after[start - 1], Failure):
                with contextlib.suppress(Unwritable):
                    if found := self._starting_at(start, scripts[max(start, 1) :]):
                        return found
        return None

    def _real(self, state: State | None, seed: int) -> State | None:
        """The state, with its lazy decks put in some order."""
        if state is None or not self._reach.merging:
            return state
        values, random = list(state), Random(seed)
        for name in sorted(self._reach.merging.decks):
            slot = self._reach.stepper.slots[name]
            values[slot] = arranged(state[slot], self._spec.state[name].type, random)
        return tuple(values)

    def _starting_at(self, start: int, scripts: Sequence[_Script]) -> dict[str, Json] | None:
        """Plays from step `start` on. The state before it is given, unless that step is setup."""
        before = self._after[start - 1] if start else None
        actions = self._actions[max(start, 1) :]
        draws: dict[str, list[int]] = {}
        for name, results in (item for script in scripts for item in script.items()):
            draws.setdefault(name, []).extend(it for it in results if it is not None)
        draws = {name: results for name, results in draws.items() if results}
        for seed in self._seeds(len(actions)):
            if self._arrives(seed, given := self._real(before, seed), draws, actions):
                break
        else:
            return None
        checks = self._checks()
        play: list[Json] = [action_text(self._spec, action) for action in actions]
        if self._lists and self._end != DEADLOCK:
            listing = [name for name in ("first", "random") if name not in self._spec.policies]
            if not listing:
                return None
            play.append({"policy": listing[0]})
        parts = {"given": self._given(seed, given) if given else [], "draws": draws, "play": play}
        return {"seed": seed, **{k: it for k, it in parts.items() if it}, **checks}

    def _seeds(self, steps: int) -> Iterator[int]:
        yield self._spec.seed
        deadline = time.thread_time() + _SECONDS_OF_SEARCH
        for index in range(max(_MIN_SEEDS, _STEPS_OF_SEARCH // (steps + 1))):
            if time.thread_time() > deadline:
                return
            yield batch_seed(self._spec.seed, index)

    def _arrives(
        self, seed: int, given: State | None, draws: dict[str, list[int]], actions: Sequence[Action]
    ) -> bool:
        machine, end = self._machine, self._end
        self._draws.force({}, "")
        try:
            machine.start(seed)
        except Fault as fault:
            return end == (fault.code, fault.at) and not (given or actions or self._lists)
        if given and machine.over:
            return False
        if given:
            queue = self._reach.stepper.slots.get(QUESTIONS)
            if queue is not None and given[queue] != cast(State, machine.snapshot())[queue]:
                return False  # A scenario cannot say which questions wait.
            machine.restore(given, 0)
        self._draws.force(draws, "")
        try:
            machine.call(machine.rules.check_seats)
            for action in actions:
                if not machine.allows(action):
                    return False
                machine.act(action)
            if self._lists and not machine.over and not machine.legal():
                raise Fault(*DEADLOCK, machine.steps)
        except ScenarioFailed:
            return False
        except Fault as fault:
            on_time = fault.step == len(actions)
            return on_time and end == (fault.code, fault.at) and not self._draws.unused()
        state = (*cast(State, machine.snapshot()), machine.steps)
        return (
            not isinstance(end, Failure)
            and self._reach.covers(end, state)
            and not self._draws.unused()
        )

    def _given(self, seed: int, state: State) -> list[str]:
        self._draws.force({}, "")
        self._machine.start(seed)
        fresh = cast(State, self._machine.snapshot())
        return [
            line
            for slot, (name, variable) in enumerate(self._spec.variables.items())
            if state[slot] != fresh[slot]
            for line in assignments(self._spec, name, variable.type, state[slot])
        ]

    def _checks(self) -> dict[str, Json]:
        """Of the run that has just arrived."""
        if isinstance(self._end, Failure):
            return {"fault": self._end.code}
        state = cast(State, self._machine.snapshot())
        values = [
            f"{name} == {literal(self._spec, variable.type, state[slot])}"
            for slot, (name, variable) in enumerate(self._spec.variables.items())
            if is_scalar(variable.type)
        ]
        return {"expect": ["not over", *values]}
