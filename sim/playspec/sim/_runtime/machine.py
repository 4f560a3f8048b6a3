"""Drives compiled rules, and turns what escapes from them into faults."""

import json
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from playspec.sim._runtime.actions import raw_arguments
from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.errors import Fault, GaveUp, SettingError, Trap
from playspec.sim._runtime.rules import FAULTS, Blueprint
from playspec.sim._runtime.settings import unknown
from playspec.sim._runtime.streams import Stream, first_position
from playspec.sim._runtime.watch import Exhausted, Watch

MAX_STEPS = 10_000
MAX_SEATS = 16
MAX_QUESTIONS = 1000

Players = str | Sequence[str]
"""One policy for all seats, or one for each."""

_SPARE_FRAMES = 500
_MAX_SPARE_MACHINES = 256
_STOPS = (*FAULTS, Exhausted, MemoryError, RecursionError)
_Result = TypeVar("_Result")


class Moment(NamedTuple):
    """All of a run between two steps. It never changes, and fits any build of the same game."""

    seed: int
    positions: tuple[int, ...]
    snapshot: Hashable
    steps: int


class CompiledMachine:
    """A game's rules with every param bound, holding one run at a time.

    `wrap` stands between the rules and each stream. `observer` is for an observed build.
    """

    def __init__(
        self,
        blueprint: Blueprint,
        params: Mapping[str, int],
        wrap: Callable[[Stream], Stream] | None = None,
        observer: object = None,
    ) -> None:
        self.blueprint = blueprint
        self.params = params
        self.seed = blueprint.seed
        self._wrap = wrap
        self._observer = observer
        self._spares: list[CompiledMachine] = []
        self.streams = {name: Stream(name) for name in (*blueprint.streams, "policy")}
        if blueprint.frames > _SPARE_FRAMES:
            needed = blueprint.frames + 4 * _SPARE_FRAMES
            sys.setrecursionlimit(max(sys.getrecursionlimit(), needed))
        watch = self._watch = Watch()
        streams = {name: wrap(it) if wrap else it for name, it in self.streams.items()}
        self.rules = self.call(blueprint.build, params, streams, watch.pulse, observer)
        progress = self.rules.progress
        watch.steps = lambda: progress()[0]
        self.seats = self.rules.seats
        if not 1 <= self.seats <= MAX_SEATS:
            message = f"the number of seats must be from 1 to {MAX_SEATS}, not {self.seats}"
            raise SettingError(message, "/players/count")

    def rebound(self, params: Mapping[str, int]) -> "CompiledMachine":
        """This machine if it has these params, else another like it."""
        if params == self.params:
            return self
        return CompiledMachine(self.blueprint, params, self._wrap, self._observer)

    def give_up_after(self, seconds: float) -> None:
        """Sets the CPU time that one step may take."""
        self._watch.step_seconds = seconds

    def moment(self) -> Moment:
        positions = tuple([stream.position for stream in self.streams.values()])
        return Moment(self.seed, positions, self.snapshot(), self.steps)

    def go_to(self, moment: Moment) -> None:
        """Takes up a run from a machine with the same spec and params."""
        self.seed = moment.seed
        self._watch.memory_floor = None
        for stream, position in zip(self.streams.values(), moment.positions, strict=True):
            stream.position = position
        self.restore(moment.snapshot, moment.steps)

    def clone(self) -> "CompiledMachine":
        """Another machine with a copy of this run. It is quick once one has been released."""
        try:
            twin = self._spares.pop()
        except IndexError:
            twin = CompiledMachine(self.blueprint, self.params, self._wrap, self._observer)
            twin._spares = self._spares
        twin.go_to(self.moment())
        return twin

    def release(self) -> None:
        """Hands this machine, which nothing may use again, to its relatives' next `clone`."""
        if len(self._spares) < _MAX_SPARE_MACHINES:
            self._spares.append(self)

    def call(self, function: Callable[..., _Result], *args: Any) -> _Result:
        """Runs compiled code. Raises Fault or GaveUp."""
        self._watch.calls += 1
        try:
            return function(*args)
        except _STOPS as error:
            problem = self._explain(error)
        # Raised out here, it keeps no hold on the frames and all that they piled up.
        raise problem

    def _explain(self, error: Exception) -> Exception:
        at = self._place(error)
        if isinstance(error, Exhausted):
            return GaveUp(at or "", str(error))
        if isinstance(error, MemoryError | RecursionError):
            return GaveUp(at or "", "the run needs too much memory")
        if isinstance(error, Trap):
            return Fault(error.code, error.at or at or "", self._watch.steps())
        if at is None:
            return error
        code = "division_by_zero" if isinstance(error, ZeroDivisionError) else "index"
        return Fault(code, at, self._watch.steps())

    def _place(self, error: Exception) -> str | None:
        """The pointer of the innermost line that was running."""
        build = self.blueprint.build.__code__
        at = None
        entry = error.__traceback__
        while entry is not None:
            if entry.tb_frame.f_code.co_filename == build.co_filename and entry.tb_lineno:
                at = self.blueprint.places.get(entry.tb_lineno - build.co_firstlineno, at)
            entry = entry.tb_next
        return at

    @property
    def steps(self) -> int:
        return self.rules.progress()[0]

    @property
    def over(self) -> bool:
        return self.rules.progress()[1]

    @property
    def won(self) -> bool:
        return self.rules.progress()[2]

    @property
    def mover(self) -> int:
        """The seat to move, or 0 once the run is over."""
        return self.rules.seat()

    @property
    def winners(self) -> list[int]:
        return list(self.rules.winners) if self.blueprint.players else [0] * self.won

    def scores(self) -> list[int]:
        if self.rules.score is None:
            return [int(self.won)]
        return [self.as_seat(seat, self.call, self.rules.score) for seat in range(self.seats)]

    def as_seat(self, seat: int, function: Callable[..., _Result], *args: Any) -> _Result:
        """Calls a function with that seat as `me`."""
        before = self.rules.seat()
        self.rules.look(seat)
        try:
            return function(*args)
        finally:
            self.rules.look(before)

    @property
    def policies(self) -> list[str]:
        return sorted(self.rules.policies)

    @property
    def default_policy(self) -> str:
        return "default" if "default" in self.rules.policies else "random"

    def policy(self, name: Players) -> Callable[[], Action]:
        if not isinstance(name, str):
            if len(name) != self.seats:
                raise SettingError(f"give one policy a seat: {self.seats}, not {len(name)}")
            choosers, seat = [self.policy(str(it)) for it in name], self.rules.seat
            return lambda: choosers[seat()]()
        if name.startswith("search:"):
            raise SettingError(
                f"only the TypeScript kernel can play {name}: Python does not search"
            )
        chooser = self.rules.policies.get(self.default_policy if name == "default" else name)
        if chooser is None:
            raise unknown("policy", name, self.rules.policies, "/policies")
        return chooser

    def reseed(self, seed: int, positions: Mapping[str, int] | None = None) -> None:
        """Starts every stream from the seed, but for those given a position."""
        self.seed = seed
        self._watch.memory_floor = None
        for name, stream in self.streams.items():
            stream.position = first_position(seed, name)
        for name, position in (positions or {}).items():
            self.streams[name].position = position

    def seeder(self, policy: Players) -> Callable[[int], None]:
        """A faster `reseed`, for runs by this policy that will never be saved."""
        names = {policy} if isinstance(policy, str) else set(policy)
        is_steady = names.issubset(self.blueprint.steady_policies)
        streams = [it for name, it in self.streams.items() if name != "policy" or not is_steady]

        def reseed(seed: int) -> None:
            self.seed = seed
            self._watch.memory_floor = None
            for stream in streams:
                stream.position = first_position(seed, stream.name)

        return reseed

    def start(self, seed: int, positions: Mapping[str, int] | None = None) -> None:
        self.reseed(seed, positions)
        self.call(self.rules.setup)

    def legal(self) -> list[Action]:
        return [] if self.over else self.call(self.rules.legal)

    def allows(self, action: Action) -> bool:
        args = raw_arguments(self.blueprint, action)
        return args is not None and not self.over and self.call(self.rules.guards[action[0]], *args)

    def act(self, action: Action) -> None:
        self.call(self.rules.act, action)

    def choose(self, policy: Players) -> Action:
        return self.call(self.policy(policy))

    def run(self, policy: Players = "default", max_steps: int = MAX_STEPS) -> None:
        """Lets a policy play until the run is over, or `steps` reaches `max_steps`."""
        choose = self.policy(policy)
        steps, over, _ = self.rules.progress()
        if not over:
            self.call(_play_out, choose, self.rules.act, max_steps - steps)

    def events(self) -> list[list[Json]]:
        return cast("list[list[Json]]", json.loads(self.call(self.rules.events_json)))

    def digest(self) -> str:
        return self.call(self.rules.digest)

    def metrics(self) -> dict[str, int | None]:
        return self.as_seat(self.mover, self.call, self.rules.metrics)

    def perceived(self) -> dict[str, float | None]:
        return {name: self.shown(compute) for name, compute in self.rules.perceived.items()}

    def shown(self, compute: Callable[..., _Result] | None, *args: Any) -> _Result | None:
        """Something for players' eyes only, or None where it is absent or faults."""
        try:
            return self.call(compute, *args) if compute else None
        except Fault:
            return None

    def state(self) -> dict[str, Json]:
        return cast("dict[str, Json]", json.loads(self.call(self.rules.state_json)))

    def full_state(self) -> dict[str, Json]:
        steps, over, won = self.rules.progress()
        streams = {name: self.streams[name].position for name in self.blueprint.streams}
        full = {"over": over, "state": self.state(), "steps": steps, "streams": streams, "won": won}
        if self.blueprint.questions is not None:
            full["questions"] = self.questions()
        if self.blueprint.players:
            full["winners"] = self.winners
        return full

    def questions(self) -> list[dict[str, Json]]:
        """Those that wait, each as `{"name", "seat", "with"}`."""
        as_json = self.rules.questions_json
        return cast("list[dict[str, Json]]", json.loads(self.call(as_json)) if as_json else [])

    def snapshot(self) -> Hashable:
        return self.call(self.rules.snapshot)

    def restore(self, snapshot: Hashable, steps: int) -> None:
        self.call(self.rules.restore, snapshot, steps)


def _play_out(choose: Callable[[], Action], act: Callable[[Action], bool], count: int) -> None:
    for _ in range(count):
        if act(choose()):
            return
