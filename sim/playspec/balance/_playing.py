"""Runs on the reference, a step at a time, for what must be watched as it happens."""

from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from playspec.balance._setting import Setting
from playspec.sim._shared import Action, Observer, Source


class Position(NamedTuple):
    """All that decides how a run goes on."""

    snapshot: Hashable
    steps: int
    streams: tuple[int, ...]


class Playing:
    """Holds one run of a setting at a time. Any method may raise Fault or GaveUp."""

    def __init__(
        self, setting: Setting, observer: Observer | None = None, source: Source | None = None
    ) -> None:
        self.setting = setting
        self.machine = setting.machine(observer, source)
        part = setting.part
        self._origin = self.position() if part and part.from_scenario else None
        self._until = self.machine.rules.probes[part.until.at] if part and part.until else None

    def start(self, seed: int, streams: Mapping[str, int] | None = None) -> None:
        if self._origin:
            self.machine.reseed(seed, streams)
            self.machine.restore(self._origin.snapshot, self._origin.steps)
        else:
            self.machine.start(seed, streams)

    @property
    def ended(self) -> bool:
        machine = self.machine
        if machine.over or machine.steps >= self.setting.max_steps:
            return True
        return bool(self._until and machine.call(self._until))

    def choices(self, policy: str | None = None) -> Iterator[Action]:
        """Gives each action before it is taken."""
        while not self.ended:
            action = self.machine.choose(policy or self.setting.policy)
            yield action
            self.machine.act(action)

    def finish(self, policy: str | None = None) -> None:
        if self._until:
            for _ in self.choices(policy):
                pass
        else:
            self.machine.run(policy or self.setting.policy, self.setting.max_steps)

    def position(self) -> Position:
        streams = tuple(stream.position for stream in self.machine.streams.values())
        return Position(self.machine.snapshot(), self.machine.steps, streams)

    def go_to(self, position: Position) -> None:
        self.machine.restore(position.snapshot, position.steps)
        for stream, place in zip(self.machine.streams.values(), position.streams, strict=True):
            stream.position = place
