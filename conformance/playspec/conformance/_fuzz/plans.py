"""A run as the fuzzer chooses it. Any plan can be played, so any change that shrinks it can too."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

from playspec.conformance._findings import Action, Replay
from playspec.conformance._ports.probes import illegal_actions
from playspec.conformance._seeds import BOUNDARY_SEEDS, MAX_SEED
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import ChecksFailed, CompiledMachine, Machine, bind
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, Param

MAX_POLICY_STEPS = 200
MAX_CHOICE = 2**16
MAX_SAVES = 4


@dataclass(frozen=True)
class Plan:
    seed: int
    settings: tuple[tuple[str, int | bool], ...]
    moves: tuple[int | tuple[str, int], ...] = ()
    """A position among the legal actions, or a policy and how many steps it plays."""
    save_at: tuple[int, ...] = ()
    probe: int | None = None
    """Picks an illegal action to end with."""


@dataclass(frozen=True)
class Trouble:
    """A fault, or (with no code) a step given up on or params that cannot be bound."""

    message: str
    code: str | None
    at: str
    step: int
    policy: str | None = None
    gave_up: bool = False

    @property
    def kind(self) -> tuple[str, str]:
        return self.code or "", self.at


@dataclass(frozen=True)
class Played:
    replay: Replay
    fault: Trouble | None = None

    @property
    def comparable(self) -> bool:
        return self.fault is None or self.fault.code is not None


def plans(spec: CheckedSpec, policies: Sequence[str], max_steps: int) -> st.SearchStrategy[Plan]:
    longest = min(max_steps, MAX_POLICY_STEPS)
    stretch = st.tuples(st.sampled_from(policies), st.integers(0, longest))
    saves = st.sets(st.integers(0, 10) | st.integers(0, longest), max_size=MAX_SAVES)
    return st.builds(
        Plan,
        seed=st.integers(0, MAX_SEED) | st.sampled_from(list(BOUNDARY_SEEDS)),
        settings=_settings(spec),
        moves=st.lists(st.integers(0, MAX_CHOICE) | stretch).map(tuple),
        save_at=saves.map(lambda steps: tuple(sorted(steps))),
        probe=st.none() | st.integers(0, MAX_CHOICE),
    )


def _settings(spec: CheckedSpec) -> st.SearchStrategy[tuple[tuple[str, int | bool], ...]]:
    presets = st.sampled_from([{}, *map(dict, spec.presets.values())])
    changes = st.fixed_dictionaries({name: _values(param) for name, param in spec.params.items()})
    return st.builds(
        lambda preset, changed: tuple(
            (preset | {name: value for name, value in changed.items() if value is not None}).items()
        ),
        presets,
        changes,
    )


def _values(param: Param) -> st.SearchStrategy[int | None]:
    """None keeps the value. Without a bound, nothing says how far the designer means it to go."""
    if isinstance(param.value, bool):
        return st.none() | st.booleans()
    low = param.value if param.min is None else param.min
    high = param.value if param.max is None else param.max
    offsets = st.integers(low - param.value, high - param.value)
    return (
        st.none() | offsets.map(lambda offset: param.value + offset) | st.sampled_from([low, high])
    )


def _bind_allowed(spec: CheckedSpec, settings: dict[str, int]) -> CompiledMachine:
    """Params that the spec's own checks refuse are no fault, so they go back to their defaults."""
    while True:
        try:
            return bind(spec, settings)
        except ChecksFailed:
            if not settings:
                raise
            settings.popitem()


def play(spec: CheckedSpec, plan: Plan, max_steps: int, opening: Sequence[Action] = ()) -> Played:
    """Plays the plan on the reference, after the legal actions of `opening`."""
    try:
        machine = _bind_allowed(spec, dict(plan.settings))
    except SpecError as error:
        problem = error.errors[0]
        defaults = {name: param.value for name, param in spec.params.items()}
        message = f"with params in bounds, {problem.message}"
        gave_up = isinstance(error.__cause__, GaveUp)
        trouble = Trouble(message, None, problem.at or "", 0, gave_up=gave_up)
        return Played(Replay(plan.seed, defaults | dict(plan.settings), []), trouble)
    player = _Player(machine, max_steps)
    replay = Replay(plan.seed, dict(machine.params), player.actions)
    try:
        machine.start(plan.seed)
        for action in opening:
            player.take(action)
        for move in plan.moves:
            player.move(move)
        player.finish()
        if plan.probe is not None:
            player.probe(spec, plan.probe)
    except Fault as fault:
        message = f"{fault.code} fault at {fault.at}"
        return Played(replay, Trouble(message, fault.code, fault.at, fault.step, player.policy))
    except GaveUp as error:
        trouble = Trouble(str(error), None, error.at, machine.steps, player.policy, gave_up=True)
        return Played(replay, trouble)
    return Played(replay)


class _Player:
    def __init__(self, machine: Machine, max_steps: int) -> None:
        self.actions: list[Action] = []
        self.policy: str | None = None
        """The policy that is choosing just now."""
        self._machine = machine
        self._max_steps = max_steps

    def take(self, action: Sequence[object]) -> None:
        self.actions.append(list(action))
        self._machine.act(tuple(action))

    def move(self, move: int | tuple[str, int]) -> None:
        machine = self._machine
        for _ in range(1 if isinstance(move, int) else move[1]):
            if machine.over or machine.steps >= self._max_steps:
                return
            if isinstance(move, int):
                legal = self._legal()
                self.take(legal[move % len(legal)])
            else:
                self.policy = move[0]
                action = machine.choose(move[0])
                self.policy = None
                self.take(action)

    def finish(self) -> None:
        """Meets any fault that waits in the digest or in the next choice."""
        if self._machine.over:
            self._machine.digest()
        else:
            self._legal()

    def probe(self, spec: CheckedSpec, choice: int) -> None:
        taken = [tuple(action) for action in self.actions]
        if illegal := illegal_actions(spec, self._machine, taken, random.Random(choice)):
            self.actions.append(list(illegal[choice % len(illegal)]))

    def _legal(self) -> Sequence[Sequence[object]]:
        if legal := self._machine.legal():
            return legal
        raise Fault("deadlock", "/verbs", self._machine.steps)
