"""A scenario as replays, which is all that a port can be handed."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from playspec.conformance._findings import Action, Replay
from playspec.sim import Fault
from playspec.sim._shared import (
    CompiledMachine,
    ForcedDraws,
    Item,
    ScenarioPlay,
    Stream,
    bind,
    write_given,
)
from playspec.spec._shared import CheckedSpec, sections


@dataclass(frozen=True)
class ScenarioRun:
    replay: Replay
    refused: list[Action]
    """The actions that are illegal at its end."""

    def probes(self) -> list[Replay]:
        return [replace(self.replay, actions=[*self.replay.actions, it]) for it in self.refused]


def scenario_runs(
    spec: CheckedSpec, ids: Sequence[str]
) -> Iterator[tuple[str, ScenarioRun | None]]:
    """For scenarios that pass. None for one whose `given` faults, and so leaves no state."""
    draws = _NotedDraws(spec)
    machines: dict[str, CompiledMachine] = {}
    for scenario in spec.scenarios:
        if scenario.id in ids:
            key = repr((scenario.preset, dict(scenario.params)))
            if key not in machines:
                settings = (scenario.params, scenario.preset)
                machines[key] = bind(spec, *settings, source=draws, probed=True)
            yield scenario.id, _Recording(scenario, machines[key], draws).run()


class _NotedDraws(ForcedDraws):
    def __init__(self, spec: CheckedSpec) -> None:
        super().__init__(spec)
        self.noted: list[tuple[str, Any]] = []

    def _note(self, stream: Stream, result: int) -> int:
        self.noted.append((stream.name, result))
        return result

    def roll(self, stream: Stream, low: int, high: int) -> int:
        return self._note(stream, super().roll(stream, low, high))

    def pick(self, stream: Stream, items: Sequence[Item], ids: Sequence[str]) -> int:
        return self._note(stream, super().pick(stream, items, ids))

    def chance(self, stream: Stream, numerator: int, denominator: int) -> bool:
        return self._note(stream, int(super().chance(stream, numerator, denominator))) == 1

    def weighted(self, stream: Stream, weights: Sequence[int], ids: Sequence[str] | None) -> int:
        return self._note(stream, super().weighted(stream, weights, ids))

    def shuffle(self, stream: Stream, items: Sequence[Item]) -> list[Item]:
        order = stream.shuffle(range(len(items)))
        self.noted.append((stream.name, order))
        return [items[place] for place in order]

    def bag(self, stream: Stream, items: Sequence[Item], store: list[Item]) -> Item:
        if not store:
            store += self.shuffle(stream, items)
        return store.pop()


class _Recording(ScenarioPlay):
    def __init__(
        self, scenario: sections.Scenario, machine: CompiledMachine, draws: _NotedDraws
    ) -> None:
        super().__init__(scenario, machine, draws)
        self._noted = draws.noted
        self._noted.clear()
        self._actions: list[Action] = []
        self._reloads: list[int] = []
        self._given: dict[str, Any] | None = None
        self._is_giving = False
        self._handed = any(scenario.draws.values())

    def run(self) -> ScenarioRun | None:
        scenario, machine = self._scenario, self._machine
        refused: list[Action] = []
        with contextlib.suppress(Fault):
            self.play()
            refused = [list(self._action(action)) for action in scenario.refused]
        draws: dict[str, list[Any]] = {name: [] for name in machine.blueprint.streams}
        for name, result in self._noted:
            if name in draws:
                draws[name].append(result)
        replay = Replay(scenario.seed, dict(machine.params), self._actions)
        replay = replace(replay, given=self._given, reloads=tuple(self._reloads))
        run = ScenarioRun(replace(replay, draws=draws) if self._handed else replay, refused)
        return None if self._is_giving else run

    def _give(self) -> None:
        before = len(self._noted)
        self._is_giving = True
        super()._give()
        self._is_giving = False
        self._given = write_given(self._machine)
        # The port does not run the block, so its generator would be behind from here on.
        self._handed |= len(self._noted) > before
        del self._noted[before:]

    def _take(self, step: sections.ScenarioStep) -> None:
        if isinstance(step, sections.Reload):
            self._reloads.append(len(self._actions))
        super()._take(step)

    def _act(self, action: tuple[Any, ...]) -> None:
        self._actions.append(list(action))
        super()._act(action)
