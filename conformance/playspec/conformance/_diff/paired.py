"""How a metric moved, from runs of the old and the new spec on the same seeds."""

import math
from dataclasses import dataclass

from playspec.balance._shared import Z, student


@dataclass(frozen=True)
class Movement:
    """`low` and `high` bound `change` at 95 %; None when there are too few pairs to say."""

    old: float
    new: float
    change: float
    low: float | None
    high: float | None
    pairs: int
    is_rate: bool

    @property
    def is_clear(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


class Pairs:
    """Exact sums, so memory is flat and large values lose nothing."""

    def __init__(self) -> None:
        self._count = self._old = self._new = self._squares = 0

    def add(self, old: int, new: int) -> None:
        self._count += 1
        self._old += old
        self._new += new
        self._squares += (new - old) ** 2

    def absorb(self, other: "Pairs") -> None:
        self._count += other._count
        self._old += other._old
        self._new += other._new
        self._squares += other._squares

    def movement(self, is_rate: bool) -> Movement:
        n, total = self._count, self._new - self._old
        low, high = self._rate_interval() if is_rate else self._mean_interval()
        return Movement(self._old / n, self._new / n, total / n, low, high, n, is_rate)

    def _rate_interval(self) -> tuple[float, float]:
        """Agresti and Min's: half a run in each cell keeps it honest when few runs flip."""
        n, total = self._count + 2, self._new - self._old
        reach = Z * math.sqrt(self._squares + 1 - total**2 / n) / n
        return max(-1, total / n - reach), min(1, total / n + reach)

    def _mean_interval(self) -> tuple[float | None, float | None]:
        n, total = self._count, self._new - self._old
        if n < 2:
            return None, None
        variance = (n * self._squares - total**2) / (n * (n - 1))
        reach = student(n - 1) * math.sqrt(variance / n)
        return total / n - reach, total / n + reach
