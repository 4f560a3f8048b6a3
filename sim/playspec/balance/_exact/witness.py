"""Turns a path into a scenario, and plays it to be sure that it gets there.

A scenario can force draws, but not those of setup or of a shuffle. For those a seed is sought. If
none is found, the scenario starts from a `given` state further along the path.
"""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import cast

from playspec.balance._exact.reach import DEADLOCK, Reach, Step
from playspec.balance._exact.stepper import Failure, State
from playspec.balance._exact.values import Unwritable, assignments, literal
from playspec.sim._actions import action_text
from playspec.sim._compiler.values import is_mutable
from playspec.sim._forced import ForcedDraws, ScenarioFailed
from playspec.sim._program import bind
from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.errors import Fault
from playspec.sim._runtime.streams import batch_seed
from playspec.spec._model.spec import CheckedSpec

_STEPS_OF_SEARCH = 30_000
_MIN_SEEDS = 20
_SECONDS_OF_SEARCH = 2.0
_Script = dict[str, list[int | None]]


class _Found(Exception):
    """The draws just made lead where the path goes."""


class Witness:
    """`path` begins with setup. It ends in `end`: a fault, or a state."""

    def __init__(self, spec: CheckedSpec, reach: Reach, path: Sequence[Step], end: State) -> None:
        self._spec, self._reach, self._end = spec, reach, end
        self._path = [step for step in path if step.action is not None]
        self._lists = path[-1].action is None
        self._actions = [step.action or () for step in self._path]
        self._draws = ForcedDraws(spec)
        self._machine = bind(spec, reach.stepper.machine.params, source=self._draws)
        later = [reach.states[step.node] for step in path[1:]]
        self._after: list[State] = [*later, end][: len(self._path)]

    def actions(self) -> list[str]:
        return [action_text(self._spec, action) for action in self._actions[1:]]

    def scenario(self) -> dict[str, Json] | None:
        """All but its id and settings. None if no seed was found."""
        steps = zip(self._path, self._actions, self._after, strict=True)
        scripts = [self._script(step.node, action, after) for step, action, after in steps]
        shuffles = [at for at, it in enumerate(scripts) if any(None in x for x in it.values())]
        last = max(shuffles, default=0)
        for start in dict.fromkeys([0, 1, last, last + 1]):
            if start == 0 or not isinstance(self._after[start - 1], Failure):
                with contextlib.suppress(Unwritable):
                    if found := self._starting_at(start, scripts[max(start, 1) :]):
                        return found
        return None

    def _script(self, node: int, action: Action, wanted: State) -> _Script:
        reach, streams = self._reach, self._reach.stepper.streams
        take = reach.runner(node, action)

        def run() -> State:
            for stream in streams.values():
                stream.script = []
            outcome = take()
            if wanted == (outcome if isinstance(outcome, Failure) else reach.merged(outcome)):
                raise _Found
            return outcome

        with contextlib.suppress(_Found):
            reach.results(node, action, run)
        return {name: stream.script for name, stream in streams.items() if stream.script}

    def _starting_at(self, start: int, scripts: Sequence[_Script]) -> dict[str, Json] | None:
        """Plays from step `start` on. The state before it is given, unless that step is setup."""
        given = self._after[start - 1] if start else None
        actions = self._actions[max(start, 1) :]
        draws: dict[str, list[int]] = {}
        for name, results in (item for script in scripts for item in script.items()):
            draws.setdefault(name, []).extend(it for it in results if it is not None)
        draws = {name: results for name, results in draws.items() if results}
        seeds = self._seeds(len(actions))
        seed = next((it for it in seeds if self._arrives(it, given, draws, actions)), None)
        if seed is None:
            return None
        play: list[Json] = [action_text(self._spec, action) for action in actions]
        if self._lists and self._end != DEADLOCK:
            listing = [name for name in ("first", "random") if name not in self._spec.policies]
            if not listing:
                return None
            play.append({"policy": listing[0]})
        parts = {"given": self._given(seed, given) if given else [], "draws": draws, "play": play}
        return {"seed": seed, **{k: it for k, it in parts.items() if it}, **self._checks()}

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
            machine.restore(given, 0)
        self._draws.force(draws, "")
        try:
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
        return self._reach.merged(state) == end and not self._draws.unused()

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
        if isinstance(self._end, Failure):
            return {"fault": self._end.code}
        values = [
            f"{name} == {literal(self._spec, variable.type, self._end[slot])}"
            for slot, (name, variable) in enumerate(self._spec.variables.items())
            if not is_mutable(variable.type)
        ]
        return {"expect": ["not over", *values]}
