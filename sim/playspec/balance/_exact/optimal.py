"""The best move in each state: backward induction, with policy iteration inside loops.

Iteration starts from a policy that is sure to leave the loop, and changes a move only for a
strictly better one. So a move that merely stalls is never taken, and a policy that stays for ever
can only turn up when staying gains without bound.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import mul

from playspec.balance._exact.graph import ROOT, Move
from playspec.balance._exact.limits import Budget
from playspec.balance._exact.linear import System
from playspec.balance._exact.odds import Ratio, reduced, weighted_sum
from playspec.spec._shared import components

Options = Sequence[Sequence[Move]]
"""The moves open to each node."""


class Unbounded(Exception):
    """Play can gain as much as it likes."""


class Optimum:
    """An end is worth `worth[end]`, and any other end, or never ending, `floor`.

    On the way, a move gains `slopes` times its gains.
    """

    def __init__(
        self,
        options: Options,
        worth: Mapping[int, int],
        floor: int,
        slopes: Sequence[int],
        budget: Budget,
    ) -> None:
        self._options = options
        self._slopes = slopes if any(slopes) else ()
        self._budget = budget
        self.values: dict[int, Ratio] = {}
        self.chosen: dict[int, Move] = {}
        for members in components([ROOT], self._successors):
            node = members[0]
            if not options[node]:
                self.values[node] = worth.get(node, floor), 1
            elif len(members) == 1 and all(node not in move.targets for move in options[node]):
                self._improve(node)
            elif order := self._leave(members):
                self._iterate(order)
            else:
                self.values |= dict.fromkeys(members, (floor, 1))
                self.chosen |= {node: options[node][0] for node in members}

    def _successors(self, node: int) -> Iterator[int]:
        return (target for move in self._options[node] for target in move.targets)

    def _side(self, node: int) -> int:
        """1 where the most is wanted, and -1 where the least."""
        return 1

    def _stay_for_ever(self, members: list[int]) -> None:
        raise Unbounded

    def _gain(self, move: Move) -> int:
        if not self._slopes:
            return 0
        rises = (sum(map(mul, self._slopes, gain)) for gain in move.gains)
        return sum(map(mul, move.weights, rises))

    def _worth(self, move: Move) -> Ratio:
        onward = map(self.values.__getitem__, move.targets)
        top, bottom = weighted_sum(move.weights, onward, self._gain(move))
        self._budget.spend(1 + bottom.bit_length() // 1000)
        return top, bottom * move.total

    def best_moves(self, node: int) -> list[Move]:
        """The chosen move and those that tie with it, which may be moves that only stall."""
        top, bottom = self.values[node]
        worths = [(move, self._worth(move)) for move in self._options[node]]
        return [it for it, (a, b) in worths if a * bottom == top * b or it is self.chosen[node]]

    def _improve(self, node: int) -> bool:
        best, better, side = self.values.get(node), None, self._side(node)
        for move in self._options[node]:
            top, bottom = self._worth(move)
            if best is None or (top * best[1] - best[0] * bottom) * side > 0:
                best, better = (top, bottom), move
        if best and better:
            self.values[node], self.chosen[node] = reduced(*best), better
        return better is not None

    def _leave(self, members: list[int]) -> list[int]:
        """Chooses moves that head for the exits. Gives the members, nearest to an exit first."""
        inside = set(members)
        exits = {to for node in members for to in self._successors(node) if to not in inside}
        ways = _ways_to(sorted(exits), members, self._options)
        self.chosen |= ways
        return list(ways)

    def _iterate(self, members: list[int]) -> None:
        self._evaluate_all(members)
        while sum(map(self._improve, members)):
            self._evaluate_all(members)

    def _evaluate_all(self, members: list[int]) -> None:
        inside = set(members)
        onward = {it: [to for to in self.chosen[it].targets if to in inside] for it in members}
        for part in components(members, onward.__getitem__):
            self._evaluate(part)

    def _evaluate(self, members: list[int]) -> None:
        if len(members) == 1 and members[0] not in self.chosen[members[0]].targets:
            self.values[members[0]] = reduced(*self._worth(self.chosen[members[0]]))
            return
        place = {node: index for index, node in enumerate(members)}
        if all(target in place for node in members for target in self.chosen[node].targets):
            self._stay_for_ever(members)
            return
        self.values |= dict.fromkeys(members, (0, 1))
        rows, right = [], []
        for node, index in place.items():
            move = self.chosen[node]
            row = {index: move.total}
            for target, weight in zip(move.targets, move.weights, strict=True):
                if target in place:
                    row[place[target]] = row.get(place[target], 0) - weight
            top, bottom = self._worth(move)
            rows.append(row)
            right.append(reduced(top * move.total, bottom))
        if len(members) == 1:
            solved = [(right[0][0], right[0][1] * rows[0][0])]
        else:
            solved = System(rows, self._budget).solve(right)
        self.values.update((node, reduced(*it)) for node, it in zip(members, solved, strict=True))


def _ways_to(goals: Iterable[int], nodes: Iterable[int], options: Options) -> dict[int, Move]:
    """For each of the nodes that can reach a goal, the first move of a shortest way."""
    leading: dict[int, list[tuple[int, Move]]] = defaultdict(list)
    for node in nodes:
        for move in options[node]:
            for target in move.targets:
                leading[target].append((node, move))
    ways: dict[int, Move] = {}
    queue = list(goals)
    for target in queue:
        for node, move in leading.pop(target, ()):
            if node not in ways:
                ways[node] = move
                queue.append(node)
    return ways


def sure_to_reach(goals: Collection[int], options: Options, budget: Budget) -> Options | None:
    """The moves after which a goal can still be reached for certain; None if setup has none."""
    nodes = {node for node, moves in enumerate(options) if moves}
    while True:
        budget.spend(len(options))
        safe = nodes | set(goals)
        options = [[move for move in it if safe.issuperset(move.targets)] for it in options]
        hopeful = set(_ways_to(goals, nodes, options))
        if ROOT not in hopeful:
            return None
        if hopeful == nodes:
            return options
        nodes = hopeful
