"""A machine that gives every outcome of a step, with its weight."""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from playspec.balance._exact.decks import LazyDecks
from playspec.balance._exact.intrinsics import methods_of
from playspec.balance._exact.meetings import MeetingPoints, with_meetings
from playspec.balance._exact.recall import Memory, with_recall
from playspec.balance._exact.reports import Reports
from playspec.balance._exact.streams import BranchingStream
from playspec.balance._exact.tree import Tree
from playspec.sim._shared import Action, CompiledMachine, Fault, Players, Stream, bind
from playspec.spec._shared import CheckedSpec

State: TypeAlias = tuple[Any, ...]
"""A machine's snapshot, which ends in `over` and `won`, followed by `steps`."""

OVER, WON, STEPS = -3, -2, -1
ME, WINNERS, QUESTIONS = "run.me", "run.winners", "run.questions"
_Result = TypeVar("_Result")
Tamper: TypeAlias = Callable[[dict[str, Any]], None] | None
"""Edits the state's fields before a step."""
Outcomes: TypeAlias = tuple[dict[State, int], int]
"""Each next State or Failure with its weight, and the total weight."""


class Failure(NamedTuple):
    """A fault, whatever its step."""

    code: str
    at: str


def with_shortcuts(spec: CheckedSpec) -> CheckedSpec:
    """The spec with all that saves work within a step, whatever is merged between steps."""
    return with_meetings(with_recall(spec))


def rules_only(spec: CheckedSpec) -> CheckedSpec:
    """The spec without what no step runs."""
    nothing: dict[str, Any] = {name: {} for name in ("digest", "metrics", "perceived", "policies")}
    return spec.replace(scenarios=(), targets=(), migrations=(), view=None, search=None, **nothing)


def sort_piles(values: list[Any], slots: Collection[int]) -> None:
    for slot in slots:
        values[slot] = tuple(sorted(values[slot]))


class Stepper:
    """Runs meet whatever the order of the lists in `piles`. `helpers` have further intrinsics."""

    def __init__(
        self,
        spec: CheckedSpec,
        params: Mapping[str, int],
        tree: Tree,
        piles: Collection[str] = (),
        helpers: Collection[object] = (),
    ) -> None:
        self.tree = tree
        self.streams = {"main": BranchingStream("main", tree)}
        self.reports = Reports()
        decks = LazyDecks(tree, self.streams["main"])
        methods = methods_of(decks, MeetingPoints(tree), Memory(), self.reports, *helpers)
        bound = bind(spec, params, probed=bool(spec.targets))
        self.machine = CompiledMachine(bound.blueprint, bound.params, self._branching, methods)
        self.rules = self.machine.rules
        *fields, over, won, steps = self.rules.read()
        kept = {ME: spec.players, QUESTIONS: spec.has_questions, WINNERS: spec.players}
        seating = filter(kept.get, kept)
        self.slots = {name: slot for slot, name in enumerate((*fields, *seating, over, won, steps))}
        """Where each name of `Rules.read` is in a State, and ME, WINNERS and QUESTIONS."""
        self._heard = {rule.on for rule in spec.rules}
        self._snapshot: Callable[[], Any] = self.rules.snapshot
        self._tampered = False
        self._piles = [self.slots[name] for name in piles]
        self.tree.situation = self._situation

    def _branching(self, stream: Stream) -> Stream:
        return self.streams.setdefault(stream.name, BranchingStream(stream.name, self.tree))

    def _situation(self) -> Hashable:
        events = self.rules.events
        heard = repr([it for it in events if it[0] in self._heard]) if events else ""
        # A snapshot cannot be taken of tripwires, nor before setup has noted the invariants.
        state = self._as_text() if self._tampered or not self.machine.steps else self._sorted()
        return state, len(events), heard

    def _as_text(self) -> str:
        values = [it for name, it in self.rules.read().items() if not name.startswith("noted.")]
        for slot in self._piles:
            if isinstance(values[slot], list):
                values[slot] = sorted(map(repr, values[slot]))
        return repr((values, self.rules.questions))

    def _sorted(self) -> State:
        values = list(self._snapshot())
        sort_piles(values, self._piles)
        return tuple(values)

    def forget_memory(self) -> None:
        """Keeps the machine from taking the growing graph for a run that hoards memory."""
        self.machine.reseed(self.machine.seed)

    def attempt(self, code: Callable[..., _Result], *args: Any) -> _Result | Failure:
        try:
            return self.machine.call(code, *args)
        except Fault as fault:
            return Failure(fault.code, fault.at)

    def mover(self, state: State) -> int:
        return int(state[self.slots[ME]]) if ME in self.slots else 0

    def enter(self, state: State) -> None:
        self.rules.restore(state, state[STEPS])

    def step(self, state: State | None, action: Action, tamper: Tamper = None) -> State:
        """One run of a step, for `attempt`; setup if there is no state."""
        if state is None:
            self.rules.setup()
            return (*self._snapshot(), 0)
        self.rules.restore(state, state[STEPS])
        self._tampered = tamper is not None
        if tamper:
            values = self.rules.read()
            tamper(values)
            self.rules.write(values)
        self.rules.act(action)
        return (*self._snapshot(), state[STEPS] + 1)

    def runner(
        self, state: State | None, action: Action, tamper: Tamper = None
    ) -> Callable[[], State]:
        """What the tree runs for each way that this step can go."""
        return partial(self.attempt, self.step, state, action, tamper)

    def choices(self, policy: Players) -> tuple[dict[Action, int], int]:
        """The weight of each action that a policy may choose in the state last entered."""
        return self.tree.outcomes(partial(self.attempt, self.machine.policy(policy)))
