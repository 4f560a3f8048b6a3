"""Optimal play for one metric, and what it is fair to say about it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from playspec.balance._exact.cards import all_face_down
from playspec.balance._exact.graph import ROOT, Graph, Move, common_slopes
from playspec.balance._exact.optimal import Optimum, sure_to_reach
from playspec.balance._exact.solution import BestMove, Play
from playspec.balance._exact.values import json_of
from playspec.sim._runtime.actions import write_action
from playspec.sim._runtime.canonical import Json


class SlopesDiffer(Exception):
    """What a counter is worth depends on how the run ends, so it has to be part of the state."""


class BestPlay:
    """`sign` is 1 to maximize and -1 to minimize. Raises Unbounded.

    A run fails if it faults, never ends, or does not count for the metric. `floor` is what such
    a run was taken to be worth, or None if play is sure to avoid them.
    """

    def __init__(self, graph: Graph, metric: str, sign: int) -> None:
        self._graph, self._metric, self._sign = graph, metric, sign
        position = list(graph.setting.spec.metrics).index(metric)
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
        choices = sum(bool(self._graph.actions[node]) for node in self.chosen)
        return Play(self._metric, self._sign > 0, self._value(ROOT), choices, self._moves)

    def _moves(self) -> Iterator[BestMove]:
        graph = self._graph
        blueprint = graph.stepper.machine.blueprint
        graph.budget.lift()
        for node, actions in enumerate(graph.actions):
            if actions and node in self.chosen:
                best, pairs = (
                    self._optimum.best_moves(node),
                    zip(actions, graph.moves[node], strict=True),
                )
                ranked = [(move is not self.chosen[node], it) for it, move in pairs if move in best]
                ranked.sort(key=lambda pair: pair[0])
                action, *ties = (write_action(blueprint, action) for _, action in ranked)
                yield BestMove(self._shown(node), action, ties, self._value(node))

    def _shown(self, node: int) -> dict[str, Json]:
        graph = self._graph
        spec, state, slots = graph.setting.spec, graph.states[node], graph.stepper.slots
        flat = {k for k, it in graph.merging.counters.items() if it.cap is None and it.period == 1}
        shown = {
            name: json_of(spec, variable.type, state[slots[name]])
            for name, variable in spec.variables.items()
            if name in graph.merging.live and name not in flat
        }
        return shown if "steps" in flat else shown | {"steps": state[slots["steps"]]}


def hidden_notes(graph: Graph) -> list[str]:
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
    notes = []
    if seen := [name for name in hidden if name not in unordered]:
        names = ", ".join(seen)
        notes.append(f"optimal play saw hidden state ({names}), so a real player may do worse")
    if unordered:
        names = ", ".join(unordered)
        notes.append(f"optimal play saw what is left in hidden state ({names}), but not its order")
    return notes
