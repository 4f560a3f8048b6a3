"""Optimal play, for one metric or by two rivals, and what it is fair to say about it."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from playspec.balance._exact.cards import all_face_down
from playspec.balance._exact.duel import Duel
from playspec.balance._exact.graph import ROOT, Graph, Move, common_slopes
from playspec.balance._exact.optimal import Optimum, sure_to_reach
from playspec.balance._exact.solution import BestMove, Play
from playspec.balance._exact.stepper import QUESTIONS, State
from playspec.balance._exact.values import json_of
from playspec.sim._shared import Json, write_action

SCORES = ("score.0", "score.1")


class NotOpposite(Exception):
    """The arguments are the scores of two endings, whose totals differ."""


class SlopesDiffer(Exception):
    """What a counter is worth depends on how the run ends, so it has to be part of the state."""


class BestPlay:
    """`sign` is 1 to maximize and -1 to minimize. Raises Unbounded.

    A run fails if it faults, never ends, or does not count for the metric. `floor` is what such
    a run was taken to be worth, or None if play is sure to avoid them.
    """

    def __init__(self, graph: Graph, metric: str, sign: int) -> None:
        self._graph, self._metric, self._sign = graph, metric, sign
        position = graph.setting.metrics.index(metric)
        readings = {
            node: reading
            for node, end in graph.ends.items()
            if end.readings and (reading := end.readings[position])
        }
        slopes = common_slopes(readings.values(), len(graph.carried))
        if slopes is None:
            raise SlopesDiffer
        worth = {node: reading.value * sign for node, reading in readings.items()}
        floor = min([0, *worth.values()])
        # Failing must not be a way to stop a cost from growing.
        has_costs = any(slopes) or floor < 0
        safe = sure_to_reach(worth, graph.moves, graph.budget) if has_costs else None
        self.floor = None if safe else floor * sign
        signed = [slope * sign for slope in slopes]
        self._optimum = Optimum(safe or graph.moves, worth, floor, signed, graph.budget)
        self.chosen: Mapping[int, Move] = self._optimum.chosen
        if safe is None and self._may_fail(worth):
            self._avoid_failing(worth)

    def _may_fail(self, worth: Mapping[int, int]) -> bool:
        graph = self._graph
        played = [(self.chosen[n],) if n in self.chosen else () for n in range(len(graph.moves))]
        return sure_to_reach(worth, played, graph.budget) is None

    def _avoid_failing(self, worth: Mapping[int, int]) -> None:
        """Among the best moves, takes those that fail least."""
        graph, best = self._graph, self._optimum.best_moves
        tied = [best(node) if node in self.chosen else [] for node in range(len(graph.moves))]
        careful = Optimum(tied, dict.fromkeys(worth, 1), 0, (), graph.budget)
        self.chosen = {**self.chosen, **careful.chosen}

    def _value(self, node: int) -> Fraction:
        return Fraction(*self._optimum.values[node]) * self._sign

    def play(self) -> Play:
        moves = _Moves(self._graph, self._optimum, self.chosen, self._value)
        return Play(self._metric, self._sign > 0, self._value(ROOT), moves.count, moves.listed)


class Rivals:
    """Two seats that each play for their own score. Raises NotOpposite.

    A run that faults or never ends is taken to be a tie, in which each seat scores `floor`.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        positions = [graph.setting.metrics.index(name) for name in SCORES]
        scores: dict[int, tuple[int, ...]] = {}
        for node, end in graph.ends.items():
            if readings := [it for at in positions if end.readings and (it := end.readings[at])]:
                if any(slope for it in readings for slope in it.slopes):
                    raise SlopesDiffer
                scores[node] = tuple(it.value for it in readings)
        totals = {sum(it): it for it in scores.values()}
        if len(totals) > 1:
            raise NotOpposite(*list(totals.values())[:2])
        self.floor = Fraction(sum(totals), 2)
        self._second = {
            node
            for node, actions in enumerate(graph.actions)
            if actions and graph.stepper.mover(graph.states[node])
        }
        leads = {node: first - second for node, (first, second) in scores.items()}
        self._duel = Duel(graph.moves, leads, self._second, graph.budget)
        self.chosen: Mapping[int, Move] = self._duel.chosen

    def _value(self, node: int) -> Fraction:
        """For the seat that is to move."""
        lead = Fraction(*self._duel.values[node]) / 2
        return self.floor + (-lead if node in self._second else lead)

    def play(self) -> Play:
        moves = _Moves(self._graph, self._duel, self.chosen, self._value)
        return Play(SCORES[0], True, self._value(ROOT), moves.count, moves.listed, has_rivals=True)


class _Moves:
    def __init__(
        self,
        graph: Graph,
        optimum: Optimum,
        chosen: Mapping[int, Move],
        value: Callable[[int], Fraction],
    ) -> None:
        self._graph, self._optimum, self._chosen, self._value = graph, optimum, chosen, value
        self.count = sum(bool(graph.actions[node]) for node in chosen)

    def listed(self) -> Iterator[BestMove]:
        graph = self._graph
        blueprint = graph.stepper.machine.blueprint
        graph.budget.lift()
        for node, actions in enumerate(graph.actions):
            if actions and node in self._chosen:
                state, best = graph.states[node], self._optimum.best_moves(node)
                pairs = zip(actions, graph.moves[node], strict=True)
                ranked = [
                    (move is not self._chosen[node], it) for it, move in pairs if move in best
                ]
                ranked.sort(key=lambda pair: pair[0])
                action, *ties = (write_action(blueprint, action) for _, action in ranked)
                seat = graph.stepper.mover(state) if blueprint.players else None
                shown, waiting = self._shown(state), self._questions(state)
                yield BestMove(shown, action, ties, self._value(node), seat, waiting)

    def _shown(self, state: State) -> dict[str, Json]:
        graph = self._graph
        spec, slots = graph.setting.spec, graph.stepper.slots
        flat = {k for k, it in graph.merging.counters.items() if it.cap is None and it.period == 1}
        shown = {
            name: json_of(spec, variable.type, state[slots[name]])
            for name, variable in spec.variables.items()
            if name in graph.merging.live and name not in flat
        }
        return shown if "steps" in flat else shown | {"steps": state[slots["steps"]]}

    def _questions(self, state: State) -> list[Json] | None:
        stepper = self._graph.stepper
        if QUESTIONS not in stepper.slots:
            return None
        stepper.enter(state)
        return stepper.machine.questions()


def hidden_notes(graph: Graph, has_rivals: bool) -> list[str]:
    """What optimal play knew that a player would not."""
    state = graph.setting.spec.state
    hidden = [name for name, it in state.items() if it.hidden and name in graph.merging.live]
    choosing = [graph.states[node] for node, actions in enumerate(graph.actions) if actions]
    unordered = [
        name
        for name in hidden
        if name in graph.merging.decks
        and all(all_face_down(at[graph.stepper.slots[name]], state[name].type) for at in choosing)
    ]
    notes, who = [], "both seats" if has_rivals else "optimal play"
    if seen := [name for name in hidden if name not in unordered]:
        names = ", ".join(seen)
        outcome = "real play may differ" if has_rivals else "a real player may do worse"
        notes.append(f"{who} saw hidden state ({names}), so {outcome}")
    if unordered:
        names = ", ".join(unordered)
        notes.append(f"{who} saw what is left in hidden state ({names}), but not its order")
    return notes
