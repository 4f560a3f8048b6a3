"""Sparse linear systems, solved exactly by Dixon's method.

Eliminating with fractions is slow, as every entry swells to the size of the answer. So the matrix
is factored once modulo a prime, the answer is lifted digit by digit in that base, and fractions
are recovered from it and checked against the system.
"""

import heapq
from collections.abc import Sequence
from math import isqrt, lcm
from operator import mul
from typing import NamedTuple

from playspec.balance._exact.limits import Budget
from playspec.balance._exact.odds import Ratio

# Of no special form: games do produce pivots such as 2^127 - 1.
_PRIME = 0x9E3779B97F4A7C15F39CC0605CEDC8341082276BF3A27251F86C6A11D127
_ENTRIES_A_UNIT_OF_WORK = 32


class _Pivot(NamedTuple):
    row: int
    inverse: int
    below: list[tuple[int, int]]
    columns: list[int]
    entries: list[int]


class System:
    """Rows map columns to integers. Pivots are diagonal, as a chain that can be left allows."""

    def __init__(self, rows: Sequence[dict[int, int]], budget: Budget) -> None:
        self._rows = rows
        self._budget = budget
        self._pivots: list[_Pivot] = []
        self._size = 0
        self._factor([row.copy() for row in rows])

    def _factor(self, rows: list[dict[int, int]]) -> None:
        """Always takes the pivot that can fill in least (Markowitz's rule)."""
        users: list[set[int]] = [set() for _ in rows]
        for index, row in enumerate(rows):
            for column in row:
                users[column].add(index)

        def fill(index: int) -> int:
            return (len(rows[index]) - 1) * (len(users[index]) - 1)

        queue = sorted((fill(index), index) for index in range(len(rows)))
        while queue:
            cost, index = heapq.heappop(queue)
            if not users[index] or cost != fill(index):
                continue
            pivot = self._eliminate(index, rows, users)
            for changed in {*pivot.columns, *(other for other, _ in pivot.below)}:
                heapq.heappush(queue, (fill(changed), changed))

    def _eliminate(self, index: int, rows: list[dict[int, int]], users: list[set[int]]) -> _Pivot:
        row = rows[index]
        inverse = pow(row.pop(index), -1, _PRIME)
        scaled = {column: entry * inverse % _PRIME for column, entry in row.items()}
        others, users[index] = users[index] - {index}, set()
        below = [(other, rows[other].pop(index) % _PRIME) for other in others]
        for other, factor in below:
            self._budget.spend(1 + len(scaled) // _ENTRIES_A_UNIT_OF_WORK)
            changed = rows[other]
            for column, entry in scaled.items():
                changed[column] = changed.get(column, 0) - factor * entry
        for column in scaled:
            users[column] |= others
            users[column].remove(index)
        row.clear()
        self._size += 1 + len(below) + len(scaled)
        self._pivots.append(_Pivot(index, inverse, below, list(scaled), list(scaled.values())))
        return self._pivots[-1]

    def _digit(self, right: list[int]) -> list[int]:
        self._budget.spend(1 + self._size // _ENTRIES_A_UNIT_OF_WORK)
        values = [value % _PRIME for value in right]
        for index, inverse, below, _, _ in self._pivots:
            value = values[index] = values[index] * inverse % _PRIME
            for other, factor in below:
                values[other] -= factor * value
        for index, _, _, columns, entries in reversed(self._pivots):
            known = sum(map(mul, entries, map(values.__getitem__, columns)))
            values[index] = (values[index] - known) % _PRIME
        return values

    def _times(self, values: list[int]) -> list[int]:
        return [sum(map(mul, row.values(), map(values.__getitem__, row))) for row in self._rows]

    def solve(self, right: Sequence[Ratio]) -> list[Ratio]:
        scale = lcm(*{bottom for _, bottom in right})
        wanted = [top * (scale // bottom) for top, bottom in right]
        rest, lifted, modulus = wanted, [0] * len(wanted), 1
        next_try = 2 * max(map(abs, wanted)).bit_length()
        while True:
            digit = self._digit(rest)
            lifted = [value + modulus * it for value, it in zip(lifted, digit, strict=True)]
            rest = [(a - b) // _PRIME for a, b in zip(rest, self._times(digit), strict=True)]
            modulus *= _PRIME
            if modulus.bit_length() >= next_try:
                next_try = modulus.bit_length() * 5 // 4
                tops, bottom = self._recovered(lifted, modulus)
                if tops and self._times(tops) == [it * bottom for it in wanted]:
                    return [(top, bottom * scale) for top in tops]

    def _recovered(self, residues: list[int], modulus: int) -> tuple[list[int], int]:
        """Small fractions with these residues, over one denominator; none if there are none."""
        bound, bottom = isqrt(modulus // 2), 1
        found = []
        for residue in residues:
            self._budget.spend()
            top, factor = _small_fraction(residue * bottom % modulus, modulus, bound)
            bottom *= factor
            if bottom > bound:
                return [], 1
            found.append((top, bottom))
        return [top * (bottom // own) for top, own in found], bottom


def _small_fraction(residue: int, modulus: int, bound: int) -> Ratio:
    """Euclid's algorithm, stopped halfway."""
    previous, top, before, bottom = modulus, residue, 0, 1
    while top > bound:
        quotient, remainder = divmod(previous, top)
        previous, top, before, bottom = top, remainder, bottom, before - quotient * bottom
    return (top, bottom) if bottom > 0 else (-top, -bottom)
