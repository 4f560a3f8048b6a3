"""Dice that have been rolled and not yet looked at.

A step gets a `Pending` in place of the number. It can be stored, added, scaled and sorted as it
is. Comparing one die with a number branches two ways, and leaves it pending with fewer faces. Any
other use settles it: the run branches once, over the odds of the whole sum.
"""

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from playspec.balance._exact.pools import Die, ranked_sum, ranks_needed, scaled, summed
from playspec.balance._exact.tree import TooLong, Tree

_MOST_PRODUCTS = 4_000_000
_MOST_COMBINATIONS = 1_000_000


class NotIndependent(Exception):
    """The step uses a die again after settling a sum that it was part of."""


class TooCostly(Exception):
    """Odds would take seconds to work out, unless the rarest runs are left out."""


class _Pool:
    """Dice rolled together in one run. `members` are the sums that were sorted to make it."""

    __slots__ = ("dice", "high", "low", "members", "used")

    def __init__(self, dice: tuple[Die, ...], members: Sequence["tuple[_Terms, int]"] = ()) -> None:
        self.dice = dice
        self.members = members
        self.low = min(die.values[0] for die in dice)
        self.high = max(die.values[-1] for die in dice)
        self.used = False


class _Rank(NamedTuple):
    """One die of a pool, counted from the lowest."""

    pool: _Pool
    rank: int


_Terms = Mapping[_Rank, int]
_Comparison = Callable[[int, int], bool]


def _settling(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    if reflected:
        return lambda self, other: operation(other, int(self))
    return lambda self, *others: operation(int(self), *others)


def _comparing(operation: _Comparison) -> Callable[["Pending", Any], bool]:
    """A comparison that every value would pass, or fail, settles nothing. Range checks are such."""
    is_order = operation not in (operator.eq, operator.ne)

    def compare(self: "Pending", other: Any) -> bool:
        if type(other) is int:
            answer = operation(self.low, other)
            if is_order and answer == operation(self.high, other):
                return answer
            if len(self.terms) == 1:
                ((rank, factor),) = self.terms.items()
                if len(rank.pool.dice) == 1 and not rank.pool.used:
                    return self.table.test(rank.pool, factor, operation, other - self.constant)
        return operation(int(self), other)

    return compare


class Pending:
    """`constant` plus each term's die times its factor."""

    __slots__ = ("constant", "high", "low", "table", "terms")

    def __init__(self, table: "Table", terms: _Terms, constant: int = 0) -> None:
        self.table = table
        self.terms = terms
        self.constant = self.low = self.high = constant
        for (pool, _), factor in terms.items():
            ends = factor * pool.low, factor * pool.high
            self.low += min(ends)
            self.high += max(ends)

    def __index__(self) -> int:
        if self.terms:
            self.constant = self.low = self.high = self.constant + self.table.settle(self.terms)
            self.terms = {}
        return self.constant

    def __add__(self, other: object) -> Any:
        if isinstance(other, int):
            return Pending(self.table, self.terms, self.constant + other)
        if not isinstance(other, Pending):
            return NotImplemented
        terms = dict(self.terms)
        for rank, factor in other.terms.items():
            terms[rank] = terms.get(rank, 0) + factor
        terms = {rank: factor for rank, factor in terms.items() if factor}
        return Pending(self.table, terms, self.constant + other.constant)

    def __mul__(self, other: object) -> Any:
        if not isinstance(other, int | Pending):
            return NotImplemented
        times = int(other)
        terms = {rank: factor * times for rank, factor in self.terms.items() if times}
        return Pending(self.table, terms, self.constant * times)

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __abs__(self) -> Any:
        return self if self.low >= 0 else abs(int(self))

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__ = _comparing(operator.lt), _comparing(operator.le)
    __gt__, __ge__ = _comparing(operator.gt), _comparing(operator.ge)
    __eq__, __ne__, __hash__ = _comparing(operator.eq), _comparing(operator.ne), _settling(hash)
    __bool__, __repr__, __format__ = _settling(bool), _settling(repr), _settling(format)
    __floordiv__, __rfloordiv__ = _settling(operator.floordiv), _settling(operator.floordiv, True)
    __mod__, __rmod__ = _settling(operator.mod), _settling(operator.mod, True)
    __divmod__, __rdivmod__ = _settling(divmod), _settling(divmod, True)
    __pow__, __rpow__ = _settling(pow), _settling(pow, True)


class Table:
    """The dice of one run, and the odds that earlier runs have worked out.

    It raises TooCostly only while `may_refuse`.
    """

    def __init__(self, tree: Tree) -> None:
        self.may_refuse = True
        self._tree = tree
        self._dice: dict[Hashable, Die] = {}
        self.clear()

    def clear(self) -> None:
        self._pools: dict[Hashable, _Pool] = {}
        self._settled: dict[frozenset[tuple[_Rank, int]], int] = {}
        self._combinations = 1

    def made(self, make: Callable[..., Die], *args: Hashable) -> Die:
        """What `make` gives, which is only worked out once."""
        if (make, args) not in self._dice:
            self._dice[make, args] = make(*args)
        return self._dice[make, args]

    def roll(self, die: Die) -> Pending | int:
        if len(die.values) == 1:
            return die.values[0]
        return Pending(self, {_Rank(_Pool((die,)), 0): 1})

    def in_order(self, values: Sequence[Pending | int]) -> list[Any]:
        """The values from the lowest up, still pending if two or more of them are."""
        sums = [self._unsettled(*_parts(it)) for it in values]
        if sum(bool(terms) for terms, _ in sums) < 2:
            return sorted(map(int, values))
        ranks = [_bare_rank(*it) for it in sums]
        if len({it and it.pool for it in ranks}) == 1 and ranks[0]:
            return [Pending(self, {it: 1}) for it in sorted(filter(None, ranks))]
        key = tuple((frozenset(terms.items()), constant) for terms, constant in sums)
        if key not in self._pools:
            dice = [self.made(scaled, self._use(terms), 1, constant) for terms, constant in sums]
            self._pools[key] = _Pool(tuple(dice), sums)
        return [Pending(self, {_Rank(self._pools[key], rank): 1}) for rank in range(len(values))]

    def test(self, pool: _Pool, factor: int, operation: _Comparison, other: int) -> bool:
        """Compares a multiple of a lone die with a number, and keeps the faces that agree."""
        (die,) = pool.dice
        parts = [self.made(_faces, die, factor, operation, other, it) for it in (False, True)]
        if not all(it.total for it in parts):
            return bool(parts[1].total)
        passed = self._tree.branch(2, [it.total for it in parts])
        pool.dice = (parts[passed],)
        return bool(passed)

    def settle(self, terms: _Terms) -> int:
        terms, constant = self._unsettled(terms, 0)
        if not terms:
            return constant
        die = self._use(terms)
        self._combinations *= len(die.values)
        if self._combinations > _MOST_COMBINATIONS:
            raise TooLong
        chosen = self._tree.branch_weighing(len(die.values), die.ways.__getitem__, die.total)
        value = self._settled[frozenset(terms.items())] = die.values[chosen]
        return constant + value

    def _unsettled(self, terms: _Terms, constant: int) -> tuple[_Terms, int]:
        """The same sum, with what this run has already settled moved into the constant."""
        for pool in self._pools.values():
            terms, constant = _by_rank(pool, terms, constant)
        for settled, value in self._settled.items():
            rank, factor = next(iter(settled))
            times = terms.get(rank, 0) // factor
            if times and all(terms.get(it) == times * each for it, each in settled):
                terms = {
                    it: each for it, each in terms.items() if (it, each // times) not in settled
                }
                constant += times * value
        return terms, constant

    def _use(self, terms: _Terms) -> Die:
        """The odds of a sum. Nothing else can be asked of its dice afterwards."""
        result = self.made(_zero)
        for pool in dict.fromkeys(it.pool for it in terms):
            if pool.used:
                raise NotIndependent
            pool.used = True
            factors = tuple(terms.get(_Rank(pool, rank), 0) for rank in range(len(pool.dice)))
            result = self.made(self._summed, result, self.made(self._ranked, pool.dice, factors))
        return result

    def _summed(self, first: Die, second: Die) -> Die:
        self._afford(len(first.values) * len(second.values))
        return summed(first, second, self._tree.budget)

    def _ranked(self, dice: tuple[Die, ...], factors: tuple[int, ...]) -> Die:
        needed, _ = ranks_needed(factors)
        self._afford(max(len(it.values) for it in dice) ** 2 * needed * (needed - 1) // 2)
        return ranked_sum(dice, factors, self._tree.budget)

    def _afford(self, products: int) -> None:
        if self.may_refuse and products > _MOST_PRODUCTS:
            raise TooCostly


def _zero() -> Die:
    return Die({0: 1})


def _faces(die: Die, factor: int, operation: _Comparison, other: int, answer: bool) -> Die:
    return Die({k: it for k, it in die.weights.items() if operation(k * factor, other) == answer})


def _parts(value: Pending | int) -> tuple[_Terms, int]:
    return (value.terms, value.constant) if isinstance(value, Pending) else ({}, int(value))


def _bare_rank(terms: _Terms, constant: int) -> _Rank | None:
    return next(iter(terms)) if list(terms.values()) == [1] and not constant else None


def _by_rank(pool: _Pool, terms: _Terms, constant: int) -> tuple[_Terms, int]:
    """Restates the sum of a pool's members as the sum of its ranks, for `sum(xs) - min(xs)`."""
    members = pool.members
    inside = {rank: factor for part, _ in members for rank, factor in part.items()}
    rank, factor = next(iter(inside.items()))
    times = terms.get(rank, 0) // factor
    if not times or any(terms.get(it) != times * each for it, each in inside.items()):
        return terms, constant
    restated = {it: each for it, each in terms.items() if it not in inside}
    for position in range(len(members)):
        restated[_Rank(pool, position)] = restated.get(_Rank(pool, position), 0) + times
    constant -= times * sum(part for _, part in members)
    return {it: each for it, each in restated.items() if each}, constant
