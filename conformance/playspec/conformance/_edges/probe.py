"""Hears an instrumented spec pass its edges, and can make it take one the wrong way."""

import operator
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from playspec.sim._shared import Exhausted
from playspec.spec._shared import Expr

Kind = Literal[
    "line",
    "number",
    "test",
    "branch",
    "guard",
    "compare",
    "equal",
    "limit",
    "divide",
    "copy",
    "row",
    "cell",
    "param",
    "span",
]

Edge = tuple[int, int]
"""A site, and a value heard there."""

GAPS = (-1, 0, 1)
AT_BOUNDS = (1, 2)
"""The edges of a param's use at its `min` and its `max`. Edge 0 is any value."""
MEASURED: Sequence[Kind] = ("compare", "equal", "limit")
"""The sites whose value is the left side less the right, so that a run can come close."""

_OPERATORS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_NOTHING: frozenset[int] = frozenset()


class Site(NamedTuple):
    """A place in the code. Each of `values` is an edge."""

    kind: Kind
    at: str
    name: str
    values: Sequence[int]
    sides: tuple[Expr, ...] = ()
    flips: bool = True


class Probe:
    """Instrumented code calls its methods. They report only what is `wanted` at each site.

    While `flipped` is an edge, the code goes wrong whenever it passes that edge.
    """

    def __init__(self, sites: Sequence[Site]) -> None:
        self.wanted: list[range | set[int] | frozenset[int]] = [_NOTHING] * len(sites)
        self.heard: set[Edge] = set()
        self.flipped: Edge | None = None
        self.work = 0
        self.max_work = 0
        self._operators = [_OPERATORS.get(site.name, operator.eq) for site in sites]
        self._kept = [0] * (len(sites) + 1)
        self._row = 0

    def _flips(self, site: int, value: int) -> bool:
        self.heard.add(edge := (site, value))
        return edge == self.flipped

    def size(self, count: int) -> int:
        """Counts the making of a list as work."""
        self.work += max(count, 0) // 4
        if self.work > self.max_work:
            raise Exhausted("the step is too long for the search")
        return count

    def line(self, site: int) -> bool:
        """Whether to run the line."""
        self.work += 1
        if self.work > self.max_work:
            self.size(0)
        return not (self.wanted[site] and self._flips(site, 0))

    def number(self, site: int, value: int) -> int:
        return value if self.line(site) else value + 1

    def param(self, site: int, value: int, low: int, high: int) -> int:
        """It goes wrong by one, and stays within its bounds."""
        if wanted := self.wanted[site]:
            for edge, is_there in enumerate((True, value == low, value == high)):
                if is_there and edge in wanted and self._flips(site, edge):
                    return value - 1 if value == high else value + 1
        return value

    def span(self, site: int, value: int) -> int:
        """Here `wanted` is the range that has been seen, and what lies outside it is heard."""
        if (seen := self.wanted[site]) and value not in seen:
            self.heard.add((site, value))
        return value

    def test(self, site: int, holds: bool) -> bool:
        self.work += 1
        return not holds if holds in self.wanted[site] and self._flips(site, +holds) else holds

    def compare(self, site: int, left: int, right: int) -> bool:
        self.work += 1
        self._kept[site] = right
        holds = self._operators[site](left, right)
        if left - right in self.wanted[site] and self._flips(site, left - right):
            return not holds
        return holds

    def race(self, site: int, left: int, right: int) -> bool:
        """A comparison whose sides both vary. The next site hears how high they get together."""
        self.span(site + 1, left if left < right else right)
        return self.compare(site, left, right)

    def kept(self, site: int) -> int:
        """The right side of the last comparison here, for the next link of a chain."""
        return self._kept[site]

    def least(self, site: int, left: int, right: int) -> int:
        self.work += 1
        if left - right in self.wanted[site] and self._flips(site, left - right):
            return max(left, right) + (left == right)
        return left if left < right else right

    def greatest(self, site: int, left: int, right: int) -> int:
        return -self.least(site, -right, -left)

    def clamp(self, site: int, value: int, low: int, high: int) -> int:
        return self.greatest(site + 1, self.least(site, value, high), low)

    def keep(self, site: int, value: int) -> int:
        self._kept[site] = value
        return value

    def quotient(self, site: int, value: int) -> int:
        """Hears a division whose parts were kept: exact, under, at or over half, or negative."""
        self.work += 1
        if not self.wanted[site]:
            return value
        dividend, divisor = self._kept[site] * self._kept[site + 1], self._kept[site + 2]
        twice, whole = 2 * abs(dividend % divisor), abs(divisor)
        case = twice and (4 if dividend * divisor < 0 else 1 + (twice >= whole) + (twice > whole))
        return value + (case in self.wanted[site] and self._flips(site, case))

    def copy(self, site: int, items: list[object], place: int) -> int:
        """Hears a `take` for which the first copy of the item would leave another list."""
        if self.wanted[site] and 0 <= place < len(items):
            self.work += 1 + place // 4
            first = items.index(item := items[place])
            if any(it != item for it in items[first:place]) and self._flips(site, 0):
                return first
        return place

    def row(self, site: int, row: int) -> int:
        self.work += 1
        self._row = row
        if row in self.wanted[site]:
            self._flips(site, row)
        return row

    def cell(self, site: int, value: int) -> int:
        """A cell of the row just heard has two edges: it goes wrong upward, and downward."""
        if wanted := self.wanted[site]:
            for edge, change in ((2 * self._row, 1), (2 * self._row + 1, -1)):
                if edge in wanted and self._flips(site, edge):
                    return not value if isinstance(value, bool) else value + change
        return value
