"""A game as a graph: its merged states, their moves, and what its metrics say where runs end."""

from collections.abc import Iterable, Mapping, Sequence
from math import lcm
from typing import Any, NamedTuple

from playspec.balance._exact.dice import Dice
from playspec.balance._exact.limits import Budget
from playspec.balance._exact.merging import Exemptions, Merging
from playspec.balance._exact.reuse import Reuse
from playspec.balance._exact.stepper import OVER, STEPS, Failure, State
from playspec.balance._exact.tree import Tree
from playspec.sim._shared import Action, Players
from playspec.spec._shared import CheckedSpec

ROOT = 0
"""The node before setup."""

_OUTCOMES_A_STATE = 4
_STATES_BETWEEN_RESETS = 64
_TARGETS_WORTH_A_JUNCTION = 8
_Gains = tuple[int, ...]


class Move(NamedTuple):
    """`gains` has, for each target, what is added to each carried counter on the way there."""

    targets: tuple[int, ...]
    weights: tuple[int, ...]
    total: int
    gains: tuple[_Gains, ...]


class Reading(NamedTuple):
    """A metric is `value`, plus each slope times what was carried of that counter.

    A slope is None where nothing can have been carried.
    """

    value: int
    slopes: tuple[int | None, ...]


class End(NamedTuple):
    """`readings` has each metric, or None where its `when` fails. A fault has none."""

    readings: tuple[Reading | None, ...] = ()
    failure: Failure | None = None
    unfinished: bool = False


class Setting(NamedTuple):
    """`spec` is cut down to what runs. Without a `policy`, every legal action is a move.

    `metrics` are those wanted, by the names that they have under these params.
    """

    spec: CheckedSpec
    params: Mapping[str, int]
    policy: Players | None
    origin: State | None
    max_steps: int | None
    metrics: tuple[str, ...]


class Graph:
    """`build` may raise CounterFell."""

    def __init__(self, setting: Setting, exempt: Exemptions, budget: Budget) -> None:
        self.setting = setting
        self.budget = budget
        spec, params, policy, _, max_steps, _ = setting
        tree = Tree(budget, budget.limits.states * _OUTCOMES_A_STATE)
        merging = self.merging = Merging(
            spec, params, tree, exempt, player_sees=policy is None, max_steps=max_steps
        )
        self.carried = merging.carried
        stepper = self.stepper = merging.stepper
        self._dice = Dice(merging)
        self._reuse = Reuse(merging, self._dice, self._move, self._joined)
        self._until = [stepper.rules.probes[it.until.at] for it in spec.targets if it.until]
        self.states: list[State] = [()]
        self.moves: list[tuple[Move, ...]] = []
        self.actions: list[Sequence[Action]] = []
        """Of each move, when there is no policy."""
        self.ends: dict[int, End] = {}
        self.junctions: dict[int, Move] = {}
        """Nodes that are no state, but stand for a wide move that many states share."""
        self._ways_in: dict[int, Move] = {}
        self._nodes: dict[State, int] = {}
        self._shared: dict[Any, Any] = {}

    def build(self) -> None:
        origin = self.setting.origin
        first = self._dice.outcomes(None, ()) if origin is None else ({origin: 1}, 1)
        self.moves.append((self._move(*first),))
        self.actions.append(())
        while (node := len(self.moves)) < len(self.states):
            if node % _STATES_BETWEEN_RESETS == 0:
                self.stepper.forget_memory()
            self.budget.spend()
            if node in self.junctions:
                self.moves.append((self.junctions[node],))
                self.actions.append(())
                continue
            state = self.states[node]
            end = self._end(state)
            if end:
                self.ends[node] = self._share(end)
            actions, moves = ((), ()) if end else self._moves(state)
            self.moves.append(moves)
            self.actions.append(self._share(actions))
        self._nodes.clear()
        self._reuse.known.clear()

    @property
    def size(self) -> int:
        return len(self.states) - len(self.junctions) - 1

    def _joined(self, move: Move) -> Move:
        """The same move by way of a junction, so that it is weighed once for all who share it."""
        if len(move.targets) < _TARGETS_WORTH_A_JUNCTION:
            return move
        if id(move) not in self._ways_in:
            node = len(self.states)
            self.states.append(())
            self.junctions[node] = move
            self._ways_in[id(move)] = self._packed({(node, (0,) * len(self.carried)): 1}, 1)
        return self._ways_in[id(move)]

    def _share(self, value: Any) -> Any:
        """One copy serves for all equal values."""
        return self._shared.setdefault(value, value)

    def _end(self, state: State) -> End | None:
        """How a run ends here, if it does. Otherwise the machine is left in this state."""
        if isinstance(state, Failure):
            return End(failure=state)
        if state[OVER]:
            return self.read(state)
        self.stepper.enter(state)
        for until in self._until:
            if stops := self.stepper.attempt(until):
                return End(failure=stops) if isinstance(stops, Failure) else self.read(state)
        limit = self.setting.max_steps
        if limit is not None and state[STEPS] >= limit:
            end = self.read(state)
            return end._replace(unfinished=end.failure is None)
        return None

    def _moves(self, state: State) -> tuple[tuple[Action, ...], tuple[Move, ...]]:
        stepper = self.stepper
        if self.setting.policy is not None:
            chosen, total = stepper.choices(self.setting.policy)
            moves = [self._taking(state, action) for action in chosen]
            return (), (
                moves[0] if len(moves) == 1 else self._mixed(moves, chosen.values(), total),
            )
        legal = stepper.attempt(stepper.rules.legal) or Failure("deadlock", "/verbs")
        if isinstance(legal, Failure):
            return (), (self._move({legal: 1}, 1),)
        return tuple(legal), tuple([self._taking(state, action) for action in legal])

    def _taking(self, state: State, action: Action) -> Move:
        if isinstance(action, Failure):
            return self._move({action: 1}, 1)
        return self._reuse.move(state, action)

    def _move(self, outcomes: Mapping[State, int], total: int) -> Move:
        edges: dict[tuple[int, _Gains], int] = {}
        for outcome, weight in outcomes.items():
            edge = self._edge(outcome)
            edges[edge] = edges.get(edge, 0) + weight
        return self._packed(edges, total)

    def _mixed(self, moves: Sequence[Move], shares: Iterable[int], total: int) -> Move:
        whole = lcm(*{move.total for move in moves})
        edges: dict[tuple[int, _Gains], int] = {}
        for move, share in zip(moves, shares, strict=True):
            for target, gains, weight in zip(move.targets, move.gains, move.weights, strict=True):
                held = edges.get((target, gains), 0)
                edges[target, gains] = held + weight * share * (whole // move.total)
        return self._packed(edges, whole * total)

    def _packed(self, edges: Mapping[tuple[int, _Gains], int], total: int) -> Move:
        targets, gains = zip(*edges, strict=True)
        return Move(targets, self._share(tuple(edges.values())), total, self._share(gains))

    def _edge(self, outcome: State) -> tuple[int, _Gains]:
        """The node that stands for an outcome, and what folding took off the carried counters."""
        if isinstance(outcome, Failure):
            state: State = outcome
            gains = (0,) * len(self.carried)
        else:
            state, gains = self.merging.merged(outcome)
        node = self._nodes.setdefault(state, len(self.states))
        if node == len(self.states):
            if self.size >= self.budget.limits.states:
                raise self.budget.too_many_states()
            self.states.append(state)
        return node, gains

    def read(self, state: State) -> End:
        """The metrics of a run that stops in this state."""
        values = self._metrics(state)
        if isinstance(values, Failure):
            return End(failure=values)
        slopes: list[list[int | None]] = [[] for _ in values]
        for counter in self.carried:
            slot = self.stepper.slots[counter.name]
            is_whole = counter.cap is not None and state[slot] <= counter.cap
            raised = (*state[:slot], state[slot] + counter.period, *state[slot + 1 :])
            later = values if is_whole else self._metrics(raised)
            if isinstance(later, Failure):
                return End(failure=later)
            for found, before, after in zip(slopes, values, later, strict=True):
                found.append(None if is_whole else ((after or 0) - (before or 0)) // counter.period)
        pairs = zip(values, slopes, strict=True)
        return End(tuple(None if v is None else Reading(int(v), tuple(it)) for v, it in pairs))

    def _metrics(self, state: State) -> list[int | None] | Failure:
        self.stepper.enter(state)
        values = self.stepper.attempt(self.stepper.rules.metrics)
        if isinstance(values, Failure):
            return values
        return [values[name] for name in self.setting.metrics]


def common_slopes(readings: Iterable[Reading], counters: int) -> tuple[int, ...] | None:
    """The slopes that all these readings agree on, if they do."""
    distinct = {reading.slopes for reading in readings}
    options = [{it[k] for it in distinct} - {None} for k in range(counters)]
    if any(len(it) > 1 for it in options):
        return None
    return tuple(next(iter(it), 0) or 0 for it in options)
