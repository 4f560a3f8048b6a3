"""Where runs end, once each state has one move: probability flows forward from setup."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import mul

from playspec.balance._exact.graph import ROOT, End, Graph, Move, Reading
from playspec.balance._exact.limits import Budget
from playspec.balance._exact.linear import System
from playspec.balance._exact.odds import Ratio, add_to, reduced
from playspec.spec._shared import components


class Basin:
    """A strongly connected component that can be left."""

    def __init__(self, members: Sequence[int], moves: Mapping[int, Move], budget: Budget) -> None:
        self._members = members
        self._moves = moves
        self._system = self._loops(budget) if len(members) > 1 else None

    def _loops(self, budget: Budget) -> System:
        place = {node: index for index, node in enumerate(self._members)}
        rows = [{index: self._moves[node].total} for node, index in place.items()]
        for node, index in place.items():
            move = self._moves[node]
            for target, weight in zip(move.targets, move.weights, strict=True):
                if target in place:
                    row = rows[place[target]]
                    row[index] = row.get(index, 0) - weight
        return System(rows, budget)

    def shares(self, arriving: dict[int, Ratio]) -> Iterable[tuple[int, Ratio]]:
        """Takes out what arrives at the members. Gives what flows along each unit of weight."""
        if self._system:
            right = [reduced(*arriving.pop(node, (0, 1))) for node in self._members]
            return zip(self._members, self._system.solve(right), strict=True)
        node = self._members[0]
        top, bottom = arriving.pop(node, (0, 1))
        targets, weights, leaving, _ = self._moves[node]
        if node in targets:
            leaving -= sum(it for to, it in zip(targets, weights, strict=True) if to == node)
        return [(node, reduced(top, bottom * leaving))] if top else []


class Chain:
    """`reached` is the probability of each end. `carried` has, for each carried counter, the sum
    over runs to that end of probability times what was carried.

    A component that cannot be left becomes an unfinished end. `unsettled` are the metrics, by
    position, that keep changing in one.
    """

    def __init__(self, graph: Graph, chosen: Mapping[int, Move]) -> None:
        self.budget = graph.budget
        self.counters = len(graph.carried)
        self.moves: dict[int, Move] = {}
        self.ends: dict[int, End] = {}
        self.unsettled: set[int] = set()
        self.order: list[list[int]] = []
        """The components that can be left, each before all that it leads to."""
        for members in components([ROOT], lambda it: chosen[it].targets if it in chosen else ()):
            self.budget.spend(len(members))
            inside = set(members)
            if members[0] in graph.ends:
                self.ends[members[0]] = graph.ends[members[0]]
            elif all(inside.issuperset(chosen[node].targets) for node in members):
                self.ends |= dict.fromkeys(members, self._endless(graph, members, chosen))
            else:
                self.order.append(members)
                self.moves.update((node, chosen[node]) for node in members)
        self.order.reverse()
        self.reached: dict[int, Ratio] = {ROOT: (1, 1)}
        self.carried: list[dict[int, Ratio]] = [{} for _ in graph.carried]
        for members in self.order:
            self._pass_through(members)

    def _endless(self, graph: Graph, members: list[int], chosen: Mapping[int, Move]) -> End:
        ends = {graph.read(graph.states[node]) for node in members if node not in graph.junctions}
        gains = {gain for node in members for gain in chosen[node].gains}
        readings: list[Reading | None] = []
        for metric in range(len(graph.setting.metrics)):
            reading, *others = {None if end.failure else end.readings[metric] for end in ends}
            slopes = [slope or 0 for slope in reading.slopes] if reading else []
            if others or any(sum(map(mul, slopes, gain)) for gain in gains):
                self.unsettled.add(metric)
                reading = None
            readings.append(reading)
        return End(tuple(readings), unfinished=True)

    def _pass_through(self, members: list[int]) -> None:
        basin, inside = Basin(members, self.moves, self.budget), set(members)
        visits = list(basin.shares(self.reached))
        self._send(visits, inside, self.reached)
        for counter, carried in enumerate(self.carried):
            for target, top, bottom in self._gained(visits, counter):
                add_to(carried, target, top, bottom)
            self._send(basin.shares(carried), inside, carried)

    def _gained(self, visits: list[tuple[int, Ratio]], k: int) -> Iterator[tuple[int, int, int]]:
        for node, (top, bottom) in visits:
            targets, weights, _, gains = self.moves[node]
            for target, weight, gain in zip(targets, weights, gains, strict=True):
                if gain[k]:
                    yield target, top * weight * gain[k], bottom

    def _send(
        self, shares: Iterable[tuple[int, Ratio]], inside: set[int], arriving: dict[int, Ratio]
    ) -> None:
        for node, (top, bottom) in shares:
            targets, weights, _, _ = self.moves[node]
            self.budget.spend(1 + bottom.bit_length() // 1000)
            for target, weight in zip(targets, weights, strict=True):
                if target not in inside:
                    add_to(arriving, target, top * weight, bottom)
