"""A breadth-first search of every state, over all actions and all chance."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from playspec.balance._exact.limits import Budget, TooLarge, TooWide
from playspec.balance._exact.rewriting import with_firing_reports
from playspec.balance._exact.stepper import OVER, WON, Failure, State, Stepper, rules_only
from playspec.balance._exact.uses import Uses
from playspec.sim._runtime.canonical import Action
from playspec.spec._model.spec import CheckedSpec

BEFORE_SETUP = -1
DEADLOCK = Failure("deadlock", "/verbs")

_SAMPLES = 8
_STATES_ONCE_SAMPLING = 20_000
_SECONDS_ONCE_SAMPLING = 3.0
_STATES_BETWEEN_RESETS = 64


class Step(NamedTuple):
    """From a node, by an action. Setup's action is empty, and None lists the legal actions."""

    node: int
    action: Action | None


class Reach:
    """Nodes are numbered in order of their distance from setup.

    A step that is too wide to list is sampled. The search can then never be complete, so it only
    goes on for a short while. `stopped` says why it is not complete.
    """

    def __init__(self, spec: CheckedSpec, params: Mapping[str, int], budget: Budget) -> None:
        rules = rules_only(spec)
        uses = Uses(rules)
        self.counts_steps = any(
            it.owner in uses.after_setup and not uses.only_shown(it) for it in uses.state["steps"]
        )
        self._budget = budget
        self._most_states = budget.limits.states
        self.stepper = Stepper(with_firing_reports(rules), params, budget, budget.limits.states)
        self.states: list[State] = []
        self.stopped: str | None = None
        self.failures: dict[Failure, Step] = {}
        self.deadlocks = 0
        self.verbs: set[str] = set()
        self._nodes: dict[State, int] = {}
        self._parents = array("q")
        self._actions: list[Action] = []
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
                        raise TooLarge(f"runs go on beyond {max_steps:,} steps")
                    self._expand(node)
                self._ends.append(len(self._targets))
        except TooLarge as error:
            self.stopped = self.stopped or error.reason
        self._nodes.clear()
        self._budget.lift()

    def _expand(self, node: int) -> None:
        stepper = self.stepper
        stepper.enter(self.states[node])
        legal = stepper.attempt(stepper.rules.legal)
        if isinstance(legal, Failure):
            self.failures.setdefault(legal, Step(node, None))
            self.stopped = self.stopped or "a guard faults, so some actions could not be listed"
            self._partial.add(node)
            return
        if not legal:
            self.deadlocks += 1
            self.failures.setdefault(DEADLOCK, Step(node, None))
        for action in legal:
            self.verbs.add(action[0])
            self._take(node, action)

    def _take(self, node: int, action: Action) -> None:
        run = self.runner(node, action)
        try:
            outcomes = self.results(node, action, run)
        except TooWide as error:
            self.stopped = self.stopped or f"{error.reason}, so it was only sampled"
            self._most_states = min(self._most_states, len(self.states) + _STATES_ONCE_SAMPLING)
            self._budget.shorten(_SECONDS_ONCE_SAMPLING)
            self._sampled[action[:1]] = node
            outcomes = self.results(node, action, run)
        if action[:1] in self._sampled:
            self._partial.add(node)
        for outcome in outcomes:
            if isinstance(outcome, Failure):
                self.failures.setdefault(outcome, Step(node, action))
            else:
                self._targets.append(self._node(self.merged(outcome), node, action))

    def runner(self, node: int, action: Action) -> Callable[[], State]:
        state = None if node == BEFORE_SETUP else self.states[node]
        return partial(self.stepper.attempt, self.stepper.step, state, action)

    def results(self, node: int, action: Action, run: Callable[[], State]) -> Iterable[State]:
        if node >= self._sampled.get(action[:1], node + 1):
            return self.stepper.tree.sample(run, _SAMPLES)
        return self.stepper.tree.outcomes(run)[0]

    def merged(self, outcome: State) -> State:
        return outcome if self.counts_steps else (*outcome[:-1], 0)

    def _node(self, state: State, parent: int, action: Action) -> int:
        node = self._nodes.setdefault(state, len(self.states))
        if node == len(self.states):
            if node >= self._most_states:
                raise self._budget.too_many_states()
            self.states.append(state)
            self._parents.append(parent)
            self._actions.append(self._known_actions.setdefault(action, action))
        return node

    def path_to(self, node: int) -> list[Step]:
        """A shortest one, setup included."""
        steps = []
        while node != BEFORE_SETUP:
            steps.append(Step(self._parents[node], self._actions[node]))
            node = self._parents[node]
        return steps[::-1]

    def unwinnable(self) -> list[int]:
        """The nodes, not over, from which no win can be reached. What was not searched may win."""
        searched = len(self._ends)
        sources: list[list[int]] = [[] for _ in self.states]
        start = 0
        for node, end in enumerate(self._ends):
            for target in self._targets[start:end]:
                sources[target].append(node)
            start = end
        hopeful = [
            state[WON] if state[OVER] else node >= searched or node in self._partial
            for node, state in enumerate(self.states)
        ]
        pending = [node for node, hope in enumerate(hopeful) if hope]
        while pending:
            for source in sources[pending.pop()]:
                if not hopeful[source]:
                    hopeful[source] = True
                    pending.append(source)
        return [n for n, hope in enumerate(hopeful) if not hope and not self.states[n][OVER]]
