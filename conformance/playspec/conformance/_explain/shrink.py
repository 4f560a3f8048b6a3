"""Makes a list of actions as short as it can be while a host still differs on it."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

from playspec._workers.errors import HostError
from playspec.conformance._difference import field_path
from playspec.conformance._findings import Action, Difference, Replay
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import bind
from playspec.spec._shared import CheckedSpec

MAX_TRIES = 1500
_MAX_OTHER_ENDINGS = 100


def shrink(
    spec: CheckedSpec,
    replay: Replay,
    difference: Difference,
    compare: Callable[[Replay], Difference | None],
    deadline: float,
) -> tuple[Replay, Difference]:
    """Stops at `deadline` (of `time.monotonic`) with the best so far."""
    return shrink_on(bind(spec, replay.params), replay, difference, compare, deadline)


class Rules(Protocol):
    """What knows which actions are legal: the reference, or a port."""

    def start(self, seed: int) -> None: ...

    def legal(self) -> Sequence[tuple[Any, ...]]: ...

    def allows(self, action: tuple[Any, ...]) -> bool: ...

    def act(self, action: tuple[Any, ...]) -> None: ...


def shrink_on(
    machine: Rules,
    replay: Replay,
    difference: Difference,
    compare: Callable[[Replay], Difference | None],
    deadline: float,
) -> tuple[Replay, Difference]:
    shrinker = _Shrinker(machine, replay, difference, compare, deadline)
    # A host that breaks on a candidate has still differed on what came before.
    with contextlib.suppress(_OutOfBudget, HostError):
        shrinker.run()
    return shrinker.replay, shrinker.difference


class _OutOfBudget(Exception):
    pass


class _Shrinker:
    def __init__(
        self,
        machine: Rules,
        replay: Replay,
        difference: Difference,
        compare: Callable[[Replay], Difference | None],
        deadline: float,
    ) -> None:
        self.replay = replay
        self.difference = difference
        self._compare = compare
        self._deadline = deadline
        self._machine = machine
        self._tried: set[str] = set()
        self._ends_illegally = len(self._legal_part(replay.actions)) < len(replay.actions)

    def run(self) -> None:
        self._drop_spans()
        while not self._ends_illegally and any(map(self._try, self._earlier_endings())):
            self._drop_spans()

    def _drop_spans(self) -> None:
        size = len(self.replay.actions) - 1
        while size >= 1:
            before, start = len(self.replay.actions), 0
            while start < len(actions := self.replay.actions) - 1:
                end = min(start + size, len(actions) - 1)
                if not self._try(actions[:start] + actions[end:]):
                    start += size if size > 2 else 1
            if size > 1 or len(self.replay.actions) == before:
                size = size // 2 if size > 4 else size - 1

    def _earlier_endings(self) -> Iterator[list[Action]]:
        """The last verb, tried sooner with other arguments: a card's slot moves as others go."""
        actions = self.replay.actions
        for length in range(len(actions) - 1):
            self._legal_part(actions[:length])
            with contextlib.suppress(Fault, GaveUp):
                endings = [each for each in self._machine.legal() if each[0] == actions[-1][0]]
                yield from ([*actions[:length], list(e)] for e in endings[:_MAX_OTHER_ENDINGS])

    def _try(self, actions: list[Action]) -> bool:
        if len(self._tried) >= MAX_TRIES or time.monotonic() > self._deadline:
            raise _OutOfBudget
        if self._ends_illegally:
            actions = self._legal_part(actions[:-1]) + actions[-1:]
        else:
            actions = self._legal_part(actions)
        if (key := repr(actions)) in self._tried:
            return False
        self._tried.add(key)
        try:
            found = self._compare(replace(self.replay, actions=actions))
        except GaveUp:
            raise _OutOfBudget from None
        # Another field could be another bug.
        if found is None or field_path(found.field)[:1] != field_path(self.difference.field)[:1]:
            return False
        self.replay, self.difference = replace(self.replay, actions=actions).showing(found), found
        return True

    def _legal_part(self, actions: list[Action]) -> list[Action]:
        """Plays the actions on the reference, leaving out those that are illegal when they come."""
        kept: list[Action] = []
        with contextlib.suppress(Fault, GaveUp):
            self._machine.start(self.replay.seed)
            for action in actions:
                kept.append(action)
                if self._machine.allows(tuple(action)):
                    self._machine.act(tuple(action))
                else:
                    kept.pop()
        return kept
