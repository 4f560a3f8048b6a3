"""How a command's time and memory grow from 1x to 10x the work."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks.processes import Cost
from benchmarks.timing import Bench, Row, versus

# In proportion would be 10, and flat would be 1. The rest is room for caches and for noise.
MAX_TIME_GROWTH = 13
MAX_MEMORY_GROWTH = 1.25


@dataclass(frozen=True)
class Growth:
    size: int
    start_up: Cost
    """With the least work that there can be."""
    small: Cost
    large: Cost

    @staticmethod
    def turns(size: int, command: Callable[[int], Cost]) -> list[Callable[[], Cost]]:
        return [partial(command, amount) for amount in (1, size, 10 * size)]

    @staticmethod
    def measure(bench: Bench, rounds: int, size: int, command: Callable[[int], Cost]) -> "Growth":
        return Growth(
            size, *map(Cost.median, bench.take_turns(rounds, *Growth.turns(size, command)))
        )

    @property
    def further_cpu_sec(self) -> float:
        return (self.large.cpu_sec - self.small.cpu_sec) / (9 * self.size)

    @property
    def further_wall_sec(self) -> float:
        return (self.large.wall_sec - self.small.wall_sec) / (9 * self.size)

    def rows(self, name: str, amounts: str, most_memory: float) -> Iterator[Row]:
        small, large = (cost.cpu_sec - self.start_up.cpu_sec for cost in (self.small, self.large))
        detail = f"{versus(large, small)}; {amounts}"
        if small <= 0:
            detail = "1x was lost in the noise of start-up: is the machine busy?"
        ratio = large / small if small > 0 else math.inf
        yield Row(f"{name}: time at 10x / 1x", ratio, detail, MAX_TIME_GROWTH)
        peak, base = self.large.peak_mb, max(self.small.peak_mb, 1)
        detail = f"{peak:,.0f} MB against {base:,.0f} MB"
        yield Row(f"{name}: peak memory at 10x / 1x", peak / base, detail, most_memory)
