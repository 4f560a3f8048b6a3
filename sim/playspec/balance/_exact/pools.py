"""The odds of sums of independent dice, and of some dice picked from a pool by size."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import comb, prod

from playspec.balance._exact.limits import Budget

_Counts = tuple[int, ...]
_PRODUCTS_A_UNIT_OF_WORK = 20


class Die:
    """Values with their weights. Dice are told apart by identity, so each is made only once."""

    def __init__(self, weights: Mapping[int, int]) -> None:
        self.weights = weights
        self.values = sorted(weights)
        self.ways = [weights[value] for value in self.values]
        self.total = sum(self.ways)


def _add_shifted(sums: dict[int, int], weights: Mapping[int, int], shift: int, factor: int) -> None:
    for value, weight in weights.items():
        sums[value + shift] += weight * factor


def scaled(die: Die, factor: int, shift: int) -> Die:
    return Die({value * factor + shift: weight for value, weight in die.weights.items()})


def summed(first: Die, second: Die, budget: Budget) -> Die:
    sums: dict[int, int] = defaultdict(int)
    for value, weight in first.weights.items():
        budget.spend(1 + len(second.values) // _PRODUCTS_A_UNIT_OF_WORK)
        _add_shifted(sums, second.weights, value, weight)
    return Die(dict(sums))


def ranks_needed(factors: Sequence[int]) -> tuple[int, bool]:
    """How many dice must be placed to reach all that count, and whether to start at the top."""
    counting = [rank for rank, factor in enumerate(factors) if factor]
    return min((counting[-1] + 1, False), (len(factors) - counting[0], True))


def ranked_sum(dice: Sequence[Die], factors: Sequence[int], budget: Budget) -> Die:
    """The odds of each factor times the die of that rank, added up. The lowest die has rank 0.

    Values are taken in order, from one end. For each it is chosen how many of the dice not yet
    placed show it, until all the ranks that count are filled.
    """
    needed, from_top = ranks_needed(factors)
    factors = factors[::-1] if from_top else factors
    kinds, counts = zip(*Counter(dice).items(), strict=True)
    later = [die.total for die in kinds]
    # For the dice of each kind that are still to be placed: the weight of each sum so far.
    partial: dict[_Counts, dict[int, int]] = defaultdict(lambda: defaultdict(int), {counts: {0: 1}})
    finished: dict[int, int] = defaultdict(int)
    for value in sorted({it for die in kinds for it in die.values}, reverse=from_top):
        here = [die.weights.get(value, 0) for die in kinds]
        later = [weight - taken for weight, taken in zip(later, here, strict=True)]
        for waiting in sorted(partial, key=sum):
            sums, placed, finishing = partial[waiting], len(dice) - sum(waiting), 0
            for left, ways in _placings(waiting, here):
                budget.spend(1 + len(sums) // _PRODUCTS_A_UNIT_OF_WORK)
                if (filled := len(dice) - sum(left)) >= needed:
                    finishing += ways * prod(map(pow, later, left))
                else:
                    _add_shifted(partial[left], sums, value * sum(factors[placed:filled]), ways)
            if finishing:
                _add_shifted(finished, sums, value * sum(factors[placed:]), finishing)
    return Die(dict(finished))


def _placings(waiting: _Counts, weights: Sequence[int]) -> Iterator[tuple[_Counts, int]]:
    """Each way for one or more dice to show a value: the dice then left, and its weight."""
    choices = [range(n + 1 if weight else 1) for n, weight in zip(waiting, weights, strict=True)]
    for taken in product(*choices):
        if any(taken):
            left = tuple(n - k for n, k in zip(waiting, taken, strict=True))
            yield left, prod(map(comb, waiting, taken)) * prod(map(pow, weights, taken))
