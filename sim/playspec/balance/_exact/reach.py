"""A breadth-first search of every state, over all actions and all chance."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from sys import maxsize
from typing import NamedTuple

from playspec.balance._exact.cards import stands_for
from playspec.balance._exact.limits import Budget, TooLarge, TooWide
from playspec.balance._exact.merging import Exemptions, Merging
from playspec.balance._exact.reports import with_firing_reports
from playspec.balance._exact.stepper import (
    OVER,
    WINNERS,
    WON,
    Failure,
    State,
    Stepper,
    rules_only,
    with_shortcuts,
)
from playspec.balance._exact.tree import Tree
from playspec.balance._exact.uses import Uses
from playspec.sim._shared import Action
from playspec.spec._shared import CheckedSpec

BEFORE_SETUP = -1
DEADLOCK = Failure("deadlock", "/verbs")
DEPTH_FLAG = "--max-steps"

_SAMPLES = 8
_STATES_ONCE_SAMPLING = 20_000
_SECONDS_ONCE_SAMPLING = 3.0
_STATES_BETWEEN_RESETS = 64


class Step(NamedTuple):
    """From a node, by an action. Setup's action is empty, and None lists the legal actions.

    With a `seed`, its draws were made at random from that seed, and not listed.
    """

    node: int
    action: Action | None
    seed: int | None = None


class Reach:
    """Nodes are numbered in order of their distance from setup.

    With `exempt`, states are merged as the solver does, but for those exemptions. Otherwise a step
    that is too wide to list is sampled. The search can then never be complete, so it only goes on
    for a short while. `stopped` says why it is not complete, and `flag` what would let it go on.
    """

    def __init__(
        self,
        spec: CheckedSpec,
        params: Mapping[str, int],
        budget: Budget,
        exempt: Exemptions | None = None,
    ) -> None:
        rules = self._spec = with_firing_reports(rules_only(spec))
        uses, tree = Uses(rules), Tree(budget, budget.limits.states)
        self._counts_steps = any(
            uses.owner(it) in uses.after_setup and not uses.only_shown(it)
            for it in uses.state["steps"]
        )
        self._budget = budget
        self._most_states = budget.limits.states
        self.merging: Merging | None = None
        if exempt is None:
            self.stepper = Stepper(with_shortcuts(rules), params, tree)
        else:
            self.merging = Merging(rules, params, tree, exempt, every_action=True)
            self.stepper = self.merging.stepper
        self.flag: str | None = None
        self.states: list[State] = []
        self.stopped: str | None = None
        self.failures: dict[Failure, Step] = {}
        self.deadlocked: set[int] = set()
        self.verbs: set[str] = set()
        self._nodes: dict[State, int] = {}
        self._parents = array("q")
        self._actions: list[Action] = []
        self._seeds: dict[int, int] = {}
        self._known_actions: dict[Action, Action] = {}
        self._targets = array("q")
        self._ends = array("q")
        """Where each expanded node's targets end in `_targets`."""
        self._sampled: dict[Action, int] = {}
        """The first node at which each verb was sampled."""
        self._partial: set[int] = set()

    def search(self, max_steps: int | None) -> None:
        depth = next_level = 0
        try:
            self._take(BEFORE_SETUP, ())
            del self._targets[:]
            while (node := len(self._ends)) < len(self.states):
                if node % _STATES_BETWEEN_RESETS == 0:
                    self.stepper.forget_memory()
                if node == next_level:
                    depth, next_level = depth + 1, len(self.states)
                if not self.states[node][OVER]:
                    if max_steps is not None and depth > max_steps:
                        raise TooLarge(f"runs go on beyond {max_steps:,} steps", DEPTH_FLAG)
                    for action in self.legal(node):
                        self._take(node, action)
                self._ends.append(len(self._targets))
        except TooLarge as error:
            self.stopped, self.flag = self.stopped or error.reason, self.flag or error.flag
        self._budget.lift()

    def legal(self, node: int) -> list[Action]:
        stepper = self.stepper
        stepper.enter(self.states[node])
        legal = stepper.attempt(stepper.rules.legal)
        if isinstance(legal, Failure):
            self.failures.setdefault(legal, Step(node, None))
            self.stopped = self.stopped or "a guard faults, so some actions could not be listed"
            self._partial.add(node)
            return []
        if not legal:
            self.deadlocked.add(node)
            self.failures.setdefault(DEADLOCK, Step(node, None))
        self.verbs.update([action[0] for action in legal])
        return legal

    def _take(self, node: int, action: Action) -> None:
        step = Step(node, action)
        run = self.stepper.runner(self._before(step), action)
        try:
            outcomes = self.results(step, run)
        except TooWide as error:
            if self.merging:
                raise
            self.stopped = self.stopped or f"{error.reason}, so it was only sampled"
            self.flag = error.flag
            self._most_states = min(self._most_states, len(self.states) + _STATES_ONCE_SAMPLING)
            self._budget.shorten(_SECONDS_ONCE_SAMPLING)
            self._sampled[action[:1]] = node
            outcomes = self.results(step, run)
        if action[:1] in self._sampled:
            self._partial.add(node)
        for outcome in outcomes:
            if (target := self._arrive(outcome, step, self._most_states)) is not None:
                self._targets.append(target)

    def take_one(self, step: Step) -> int | None:
        """Where a step with a seed leads, once the search has stopped. None is a fault."""
        (outcome,) = self.results(step, self.stepper.runner(self._before(step), step.action or ()))
        return self._arrive(outcome, step, maxsize)

    def _before(self, step: Step) -> State | None:
        return None if step.node == BEFORE_SETUP else self.states[step.node]

    def results(self, step: Step, run: Callable[[], State]) -> Iterable[State]:
        tree = self.stepper.tree
        if step.seed is not None:
            return tree.sample(run, 1, step.seed)
        if step.node >= self._sampled.get((step.action or ())[:1], maxsize):
            return tree.sample(run, _SAMPLES)
        return tree.outcomes(run)[0]

    def merged(self, outcome: State) -> State:
        if isinstance(outcome, Failure):
            return outcome
        if self.merging:
            return self.merging.merged(outcome)[0]
        return outcome if self._counts_steps else (*outcome[:-1], 0)

    def covers(self, state: State, real: State) -> bool:
        """Whether a state of the search, which may hold lazy decks, stands for this real one."""
        values = list(real)
        for name in self.merging.decks & self.merging.live if self.merging else ():
            slot = self.stepper.slots[name]
            if stands_for(state[slot], self._spec.state[name].type, real[slot]):
                values[slot] = state[slot]
        return self.merged(tuple(values)) == self.merged(state)

    def _arrive(self, outcome: State, step: Step, most_states: int) -> int | None:
        if isinstance(outcome, Failure):
            self.failures.setdefault(outcome, step)
            return None
        state = self.merged(outcome)
        node = self._nodes.get(state)
        if node is None:
            if (node := len(self.states)) >= most_states:
                raise self._budget.too_many_states()
            self._nodes[state] = node
            self.states.append(state)
            self._parents.append(step.node)
            action = step.action or ()
            self._actions.append(self._known_actions.setdefault(action, action))
            if step.seed is not None:
                self._seeds[node] = step.seed
        return node

    def path_to(self, node: int) -> list[Step]:
        """Setup included. It is a shortest one unless a step has a seed."""
        steps = []
        while node != BEFORE_SETUP:
            steps.append(Step(self._parents[node], self._actions[node], self._seeds.get(node)))
            node = self._parents[node]
        return steps[::-1]

    def unwinnable(self) -> list[int]:
        """The nodes, not over, from which no seat can win. What was not searched may win."""
        searched = len(self._ends)
        sources: list[list[int]] = [[] for _ in self.states]
        start = 0
        for node, end in enumerate(self._ends):
            for target in self._targets[start:end]:
                sources[target].append(node)
            start = end
        winning = self.stepper.slots.get(WINNERS, WON)
        hopeful = [
            bool(state[winning]) if state[OVER] else node >= searched or node in self._partial
            for node, state in enumerate(self.states)
        ]
        pending = [node for node, hope in enumerate(hopeful) if hope]
        while pending:
            for source in sources[pending.pop()]:
                if not hopeful[source]:
                    hopeful[source] = True
                    pending.append(source)
        return [n for n, hope in enumerate(hopeful) if not hope and not self.states[n][OVER]]
