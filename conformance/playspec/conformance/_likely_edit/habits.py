"""Slips in the code around a game's rules, which a port has to write and a spec has no line for."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from playspec.sim._shared import Action, CompiledMachine
from playspec.spec._shared import CheckedSpec, Edit


class Habit(NamedTuple):
    """The edit leaves the spec as it is. The slip is in the `machine` that plays it."""

    edit: Edit
    machine: Callable[..., CompiledMachine]


def habits(spec: CheckedSpec) -> Iterator[Habit]:
    def habit(at: str, before: str, after: str, machine: Callable[..., CompiledMachine]) -> Habit:
        words = f"plays as if {before} {after}"
        edit = Edit("slip", None, at, before, f"as if they {after}", lambda: spec, words=words)
        return Habit(edit, machine)

    if spec.feedback:
        yield habit("/feedback", "the events", "were not cleared between steps", _KeepingEvents)
    if not spec.goals:
        return
    at = "/goals" if spec.goals[1:] else spec.goals[0].at
    yield habit(at, "the goals", "did not end the run", partial(_Unending, wins_only=False))
    yield habit(
        at, "the goals", "did not end a run that is won", partial(_Unending, wins_only=True)
    )
    if spec.players:
        yield habit(at, "the goals", "let only the first of several seats win", _OneWinner)
    for name, verb in spec.verbs.items():
        skipping = partial(_SkippingGoals, verb=name)
        yield habit(verb.at, "the goals", f"were not tried after `{name}`", skipping)


class _KeepingEvents(CompiledMachine):
    def start(self, seed: int, positions: Mapping[str, int] | None = None) -> None:
        self._earlier: list[list[Any]] = []
        super().start(seed, positions)

    def act(self, action: Action) -> None:
        self._earlier = self.events()
        super().act(action)

    def events(self) -> list[list[Any]]:
        return self._earlier + super().events()


class _Unending(CompiledMachine):
    """It notes who has won, and plays on."""

    def __init__(self, *args: Any, wins_only: bool) -> None:
        super().__init__(*args)
        self._wins_only = wins_only

    def act(self, action: Action) -> None:
        super().act(action)
        if self.over and (self.winners or not self._wins_only):
            _play_on(self, won=self.won)


class _OneWinner(CompiledMachine):
    def act(self, action: Action) -> None:
        super().act(action)
        del self.rules.winners[1:]


class _SkippingGoals(CompiledMachine):
    def __init__(self, *args: Any, verb: str) -> None:
        super().__init__(*args)
        self._verb = verb

    def act(self, action: Action) -> None:
        super().act(action)
        if self.over and action[0] == self._verb:
            self.rules.winners.clear()
            _play_on(self, won=False)


def _play_on(machine: CompiledMachine, *, won: bool) -> None:
    machine.rules.write(machine.rules.read() | {"over": False, "won": won})
    machine.call(machine.rules.check_seats)
