"""One run of a game, for the program that hosts it."""

from collections.abc import Callable, Sequence
from typing import Self

from playspec.sim._runtime.actions import raw_arguments, read_action, write_action
from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.errors import Fault, GaveUp, IllegalAction, SaveError, SettingError
from playspec.sim._runtime.logs import write_log
from playspec.sim._runtime.machine import MAX_STEPS, CompiledMachine, Moment
from playspec.sim._runtime.saves import write_replay, write_save
from playspec.sim._runtime.settings import checked_seed, plain
from playspec.sim._runtime.showing import Event, Question, first_question, observation, shown_event

NOT_POSSIBLE = "That is not possible now."


class BaseGame:
    """All of a game but the way it gets its rules."""

    _machine: CompiledMachine
    _actions: list[Action]
    _restored_at: Moment | None = None
    _ended_by: Fault | GaveUp | None = None

    def _start(self, machine: CompiledMachine, seed: int | None) -> None:
        self._machine = machine
        self._actions = []
        machine.start(machine.blueprint.seed if seed is None else checked_seed(seed))

    @classmethod
    def _resume(cls, machine: CompiledMachine) -> Self:
        game = cls.__new__(cls)
        game._machine = machine
        game._actions = []
        game._restored_at = machine.moment()
        return game

    def clone(self) -> Self:
        """A game that goes on from here on its own, and would draw what this one would."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _machine=self._machine.clone(), _actions=list(self._actions))
        return twin

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __del__(self) -> None:
        if hasattr(self, "_machine") and self._ended_by is None:
            self._release()

    def _release(self) -> None:
        self._machine.release()

    @property
    def seed(self) -> int:
        return self._machine.seed

    @property
    def params(self) -> dict[str, int]:
        """Every param's value in this run."""
        return dict(self._machine.params)

    @property
    def state(self) -> dict[str, Json]:
        """A fresh JSON copy of the state and resources, hidden fields included."""
        return self._machine.state()

    @property
    def steps(self) -> int:
        return self._machine.steps

    @property
    def over(self) -> bool:
        return self._machine.over

    @property
    def won(self) -> bool:
        return self._machine.won

    @property
    def fault(self) -> Fault | None:
        """The fault that ended the run, if one did."""
        return self._ended_by if isinstance(self._ended_by, Fault) else None

    @property
    def seats(self) -> int:
        return self._machine.seats

    @property
    def mover(self) -> int | None:
        """The seat that is to move, or None once the run has ended."""
        return None if self._ended_by or self.over else self._machine.mover

    @property
    def question(self) -> Question | None:
        """The first waiting question, which the next action must answer."""
        return None if self._ended_by else first_question(self._machine)

    @property
    def winners(self) -> list[int]:
        return self._machine.winners

    def scores(self) -> list[int]:
        """Each seat's score as it reads now."""
        return self._machine.scores()

    def observe(self, seat: int) -> dict[str, Json]:
        """What a seat may know: open state, its item of each own field, and derived values."""
        return observation(self._showing(), self._seat(seat))

    def legal(self) -> list[list[Json]]:
        """The legal actions in order, such as `[["endTurn"], ["play", 0]]`."""
        return [] if self._ended_by else [list(action) for action in self._machine.legal()]

    def refusal(self, action: Json, *args: Json) -> str | None:
        """Why an action is illegal, in words for the player; None if it is legal."""
        try:
            return self._refusal(self._action(action, args))
        except IllegalAction:
            return NOT_POSSIBLE

    def act(self, action: Json, *args: Json) -> list[Event]:
        """Takes `act("play", 0)`, `act(["play", 0])` or `act("play(0)")`, and gives its events."""
        chosen, actor = self._action(action, args), self._machine.mover
        try:
            reason = self._refusal(chosen)
            if reason is not None:
                raise IllegalAction(write_action(self._machine.blueprint, chosen), reason)
            self._machine.act(chosen)
        except (Fault, GaveUp) as error:
            self._ended_by = error
            self._actions.append(chosen)
            raise
        self._actions.append(chosen)
        return [shown_event(self._machine, it, actor) for it in self._machine.rules.events]

    def choose(self, policy: str = "default") -> list[Json]:
        """The action that a policy would take. Only the `policy` stream moves."""
        choose = self._machine.policy(policy)
        if self._ended_by or self.over:
            raise IllegalAction(f"policy {policy}", NOT_POSSIBLE)
        return list(self._machine.call(choose))

    def play(
        self,
        policy: str = "default",
        max_steps: int = MAX_STEPS,
        *,
        seats: Sequence[str] | None = None,
    ) -> str:
        """Plays until the run is over or has `max_steps` steps, and gives the digest.

        `seats` names a policy for each seat, in place of one `policy` for all.
        """
        machine = self._machine
        if seats is not None and (policy != "default" or isinstance(seats, str)):
            raise SettingError("give either one policy, or a list of them as seats")
        choose = machine.policy(policy if seats is None else seats)
        if self._ended_by:
            raise self._ended_by
        try:
            return machine.call(self._play, choose, max_steps)
        except (Fault, GaveUp) as error:
            self._ended_by = error
            raise

    def digest(self) -> str:
        """One line of canonical JSON, the same from every host."""
        if isinstance(self._ended_by, GaveUp):
            raise self._ended_by
        if self._ended_by:
            return self._ended_by.digest()
        try:
            return self._machine.digest()
        except Fault as fault:
            if self.over:
                self._ended_by = fault
            return fault.digest()

    def metrics(self) -> dict[str, int | None]:
        """Each metric as it stands, or None where its `when` fails."""
        return self._machine.metrics()

    def perceived(self, seat: int | None = None) -> dict[str, float | None]:
        """Each value as a seat, by default the mover, perceives it; None if it is not finite."""
        return self._machine.as_seat(self._seat(seat), self._machine.perceived)

    def save(self) -> str:
        """The run as canonical JSON, for `restore` in any host."""
        if self._ended_by:
            raise SaveError(f"a run that has broken off cannot be saved: {self._ended_by}")
        return write_save(self._machine)

    def replay(self) -> str:
        """The seed, params and actions so far, as canonical JSON."""
        if self._restored_at:
            raise SaveError("a restored game does not know its earlier actions")
        return write_replay(self._machine.blueprint, self.seed, self.params, self._actions)

    def log(self) -> str:
        """A replay with each step's digest, for `playspec verify`. A restored game has one too."""
        return write_log(self._machine, self._restored_at, self._actions, self._ended_by)

    def _seat(self, given: int | None) -> int:
        seat = (self.mover or 0) if given is None else plain(given)
        if type(seat) is not int or not 0 <= seat < self.seats:
            raise SettingError(f"a seat is an integer from 0 to {self.seats - 1}")
        return seat

    def _showing(self) -> CompiledMachine:
        """This run in a build that has the derived values."""
        return self._machine

    def _action(self, action: Json, args: tuple[Json, ...]) -> Action:
        if isinstance(action, str) and not args:
            return read_action(self._machine.blueprint, action)
        head = action if isinstance(action, list | tuple) else [action]
        return tuple(map(plain, (*head, *args)))

    def _refusal(self, action: Action) -> str | None:
        machine = self._machine
        args = raw_arguments(machine.blueprint, action)
        if args is None or self._ended_by or machine.over:
            return NOT_POSSIBLE
        if machine.allows(action):
            return None
        reason = machine.shown(machine.rules.refusals.get(action[0]), *args)
        return NOT_POSSIBLE if reason is None else reason

    def _play(self, choose: Callable[[], Action], max_steps: int) -> str:
        rules, taken = self._machine.rules, self._actions
        steps, over = rules.progress()[:2]
        act = rules.act
        for _ in range(0 if over else max_steps - steps):
            action = choose()
            taken.append(action)
            if act(action):
                break
        return rules.digest()
