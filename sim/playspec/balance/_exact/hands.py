"""The hands that can be dealt from some kinds of card, numbered without being listed."""

from functools import lru_cache
from math import comb, prod


class Hands:
    """`stock` has the number of cards of each kind, and a hand has `size` cards in all."""

    def __init__(self, stock: tuple[int, ...], size: int) -> None:
        self._stock = stock
        self._size = size
        # For the kinds from each one on: how many hands of each size they make.
        self._completions = [[1] + [0] * size]
        for cards in reversed(stock):
            later = self._completions[-1]
            row = [sum(later[max(0, n - cards) : n + 1]) for n in range(size + 1)]
            self._completions.append(row)
        self._completions.reverse()
        self.count = self._completions[0][size]
        self.deals = comb(sum(stock), size)

    def held(self, number: int) -> list[int]:
        """How many of each kind the hand with this number has."""
        counts, wanted = [], self._size
        for later in self._completions[1:]:
            taken = 0
            while number >= later[wanted - taken]:
                number -= later[wanted - taken]
                taken += 1
            counts.append(taken)
            wanted -= taken
        return counts

    def ways(self, number: int) -> int:
        """How many of all `deals` give that hand."""
        return prod(map(comb, self._stock, self.held(number)))


hands_of = lru_cache(maxsize=64)(Hands)
