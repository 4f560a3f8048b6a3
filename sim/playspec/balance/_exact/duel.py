"""Best play by two seats, of which one gains what the other loses. Endless play is worth 0.

Inside a loop, the seat that wants more improves its moves, and after each change the other finds
its best answer. A move is changed for a strictly better one or, when there is none, for one that
keeps a losing game going for ever. When neither can be done, no better play exists.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from operator import mul

from playspec.balance._exact.graph import Move
from playspec.balance._exact.limits import Budget
from playspec.balance._exact.optimal import Optimum, Options

_MOST_GUESSES = 200
_WORTH_A_CHANGE = 1e-12
_CLOSE_ENOUGH = 1e-3


class Duel(Optimum):
    """At the nodes in `minimizing`, the seat that wants less is to move."""

    def __init__(
        self,
        options: Options,
        worth: Mapping[int, int],
        minimizing: Collection[int],
        budget: Budget,
    ) -> None:
        self._minimizing = minimizing
        super().__init__(options, worth, 0, (), budget)

    def _side(self, node: int) -> int:
        return -1 if node in self._minimizing else 1

    def _stay_for_ever(self, members: list[int]) -> None:
        self.values |= dict.fromkeys(members, (0, 1))

    def _iterate(self, members: list[int]) -> None:
        self._guess(members)
        self._evaluate_all(members)
        while True:
            while self._change_moves(members, -1):
                self._evaluate_all(members)
            if not self._change_moves(members, 1):
                return
            self._evaluate_all(members)

    def _guess(self, members: list[int]) -> None:
        """Finds good moves in floating point, which only saves rounds of the exact search."""
        exits = {to for node in members for to in self._successors(node)}.difference(members)
        values = {it: self.values[it][0] / self.values[it][1] for it in exits}
        values |= dict.fromkeys(members, 0.0)
        odds = {
            id(move): [weight / move.total for weight in move.weights]
            for node in members
            for move in self._options[node]
        }

        def worth(move: Move) -> float:
            return float(sum(map(mul, odds[id(move)], map(values.__getitem__, move.targets))))

        for _ in range(_MOST_GUESSES):
            self._budget.spend(len(members))
            change = 0.0
            for node in members:
                side, best = self._side(node), worth(self.chosen[node])
                for move in self._options[node]:
                    if ((value := worth(move)) - best) * side > _WORTH_A_CHANGE:
                        best, self.chosen[node] = value, move
                change, values[node] = max(change, abs(best - values[node])), best
            if change < _CLOSE_ENOUGH:
                return

    def _change_moves(self, members: list[int], side: int) -> bool:
        """Whether that side could do better. The side that wants less only answers `chosen`."""
        own = [node for node in members if self._side(node) == side]
        if sum(map(self._improve, own)):
            return True
        losing = {node for node in members if self.values[node][0] * side < 0}
        best = {
            node: self.best_moves(node) if side in (1, self._side(node)) else [self.chosen[node]]
            for node in losing
        }
        endless = self._can_stall(best, side)
        for node in endless.intersection(own):
            self.chosen[node] = next(it for it in best[node] if endless.issuperset(it.targets))
        return bool(endless)

    def _can_stall(self, best: Mapping[int, Sequence[Move]], side: int) -> set[int]:
        """The nodes of `best` that the side can keep play among, if only those moves are made.

        Everywhere else, the other side is given a move that makes progress.
        """
        staying = {node: set(range(len(moves))) for node, moves in best.items()}
        leading: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for node, moves in best.items():
            for position, move in enumerate(moves):
                for target in move.targets:
                    leading[target].append((node, position))
        left = [target for target in leading if target not in best]
        progress: dict[int, Move] = {}
        for target in left:
            for node, position in leading.get(target, ()):
                if node in staying:
                    staying[node].discard(position)
                    if self._side(node) != side:
                        progress[node] = best[node][position]
                    if node in progress or not staying[node]:
                        del staying[node]
                        left.append(node)
        if not staying:
            self.chosen |= progress
        return set(staying)
