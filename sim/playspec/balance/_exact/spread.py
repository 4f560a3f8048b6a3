"""A metric's distribution. Where counters were folded away, it is rebuilt one total at a time."""

import heapq
from collections.abc import Iterator, Mapping
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from playspec.balance._exact.chain import Basin, Chain
from playspec.balance._exact.graph import ROOT, Move, Reading, common_slopes
from playspec.balance._exact.odds import Ratio, add_to, total
from playspec.spec._shared import components

NEGLIGIBLE = 1e-6
MAX_ENDLESS_VALUES = 1000
_LEAST_WORK = 1_000_000
_BITS_A_UNIT_OF_WORK = 256


class Spread(NamedTuple):
    """Values with their exact probabilities. Any that are left out lie beyond all of these:
    above them if `side` is 1, below them if it is -1."""

    odds: dict[int, Ratio]
    side: int = 1


def spread_of(chain: Chain, readings: Mapping[int, Reading]) -> Spread:
    odds: dict[int, Ratio] = {}
    sloped = {node: it for node, it in readings.items() if any(it.slopes)}
    for node in readings.keys() - sloped.keys():
        add_to(odds, readings[node].value, *chain.reached[node])
    if not sloped:
        return Spread(odds)
    slopes = common_slopes(sloped.values(), chain.counters)
    return Spread({}) if slopes is None else _Totals(chain, slopes, sloped).spread(odds)


class _Totals:
    """Flows probability through (total, state) pairs. A move that adds to the total is a jump.

    While jumps all go one way, totals are finished in order, so that stopping early leaves only
    a tail. Otherwise states are finished in order, which needs the loops to be free of jumps.
    """

    def __init__(self, chain: Chain, slopes: tuple[int, ...], ends: Mapping[int, Reading]) -> None:
        self._chain = chain
        self._ends = ends
        self._level: dict[int, Move] = {}
        self._edges: dict[int, list[tuple[int, int, int]]] = {}
        for node, move in chain.moves.items():
            rises = [sum(map(mul, slopes, gain)) for gain in move.gains]
            edges = self._edges[node] = list(zip(move.targets, move.weights, rises, strict=True))
            level = [it for it in edges if not it[2] and it[0] in chain.moves]
            targets, weights = tuple(it[0] for it in level), tuple(it[1] for it in level)
            self._level[node] = Move(targets, weights, move.total, ())
        self._group(chain.order)
        ways = {rise > 0 for node, _, rise in self._jumps() if node != ROOT}
        self._endless = any(self._rank[a] == self._rank.get(b) for a, b, _ in self._jumps())
        self._one_way = len(ways) < 2
        self._side = -1 if ways == {False} else 1
        if self._one_way:
            self._group(list(components(chain.moves, lambda it: self._level[it].targets))[::-1])
        self._basins: dict[int, Basin] = {}
        self._waiting: dict[tuple[int, int], dict[int, Ratio]] = {}
        self._queue: list[tuple[int, int]] = []
        self._work = max(_LEAST_WORK, 2 * sum(map(len, self._edges.values())))

    def _group(self, order: list[list[int]]) -> None:
        self._order = order
        self._rank = {node: rank for rank, members in enumerate(order) for node in members}

    def _jumps(self) -> Iterator[tuple[int, int, int]]:
        for node, edges in self._edges.items():
            yield from ((node, target, rise) for target, _, rise in edges if rise)

    def spread(self, odds: dict[int, Ratio]) -> Spread:
        if self._endless and not self._one_way:
            return Spread({})
        due = total(self._chain.reached[node] for node in self._ends)
        ended, current = 0.0, None
        self._arrive(0, ROOT, 1, 1)
        while self._queue:
            stage = self._queue[0][0]
            if current is not None and stage != current:
                enough = ended > 1 - NEGLIGIBLE or len(odds) > MAX_ENDLESS_VALUES
                if self._work < 0 or (self._endless and enough):
                    return self._cut(odds, stage)
            current = stage
            for end, so_far, top, bottom in self._advance():
                add_to(odds, self._ends[end].value + so_far, top, bottom)
                ended += top * due.denominator / (bottom * due.numerator)
        return Spread(odds, self._side)

    def _arrive(self, so_far: int, node: int, top: int, bottom: int) -> None:
        rank = self._rank[node]
        key = (so_far * self._side, rank) if self._one_way else (rank, so_far)
        if key not in self._waiting:
            self._waiting[key] = {}
            heapq.heappush(self._queue, key)
        add_to(self._waiting[key], node, top, bottom)

    def _advance(self) -> Iterator[tuple[int, int, int, int]]:
        """Passes one component at one total. Gives what reaches an end, and with what total."""
        key = heapq.heappop(self._queue)
        so_far, rank = (key[0] * self._side, key[1]) if self._one_way else (key[1], key[0])
        if rank not in self._basins:
            self._basins[rank] = Basin(self._order[rank], self._level, self._chain.budget)
        for node, (top, bottom) in self._basins[rank].shares(self._waiting.pop(key)):
            edges = self._edges[node]
            self._work -= (2 + len(edges)) * (1 + bottom.bit_length() // _BITS_A_UNIT_OF_WORK)
            self._chain.budget.spend()
            for target, weight, rise in edges:
                if target in self._ends:
                    yield target, so_far + rise, top * weight, bottom
                elif target in self._rank and (rise or self._rank[target] != rank):
                    self._arrive(so_far + rise, target, top * weight, bottom)

    def _cut(self, odds: dict[int, Ratio], stage: int) -> Spread:
        """Keeps the values to which nothing more can be added."""
        if not self._one_way:
            return Spread({})
        side = self._side
        nearest = min(
            self._ends[target].value * side + rise * side
            for node, edges in self._edges.items()
            for target, _, rise in edges
            if target in self._ends
        )
        return Spread({v: it for v, it in odds.items() if v * side < stage + nearest}, side)


def fractions_of(spread: Spread, counted: Fraction) -> dict[int, Fraction]:
    """The probabilities among the runs that count, in order of value."""
    return {value: Fraction(*spread.odds[value]) / counted for value in sorted(spread.odds)}
