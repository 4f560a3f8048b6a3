"""Taking turns, and the rows that come of it."""

import importlib
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

ROOT = Path(__file__).resolve().parents[1]
ASHDECK = ROOT / "examples" / "ashdeck"
DUNGEON = ROOT / "examples" / "dungeon_sweeper"
TOOLS = ROOT / ".tools"

T = TypeVar("T")


class Lap(NamedTuple):
    """CPU seconds for some runs, and a number that sums up what came of them."""

    seconds: float
    runs: int
    outcome: int

    @property
    def each(self) -> float:
        return self.seconds / self.runs


@dataclass(frozen=True)
class Row:
    label: str
    ratio: float
    detail: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def shortfall(self) -> float:
        if self.at_most:
            return self.ratio / self.at_most - 1
        return 1 - self.ratio / self.at_least if self.at_least else 0

    @property
    def met(self) -> bool:
        return self.shortfall <= 0

    def __str__(self) -> str:
        target = verdict = ""
        if self.at_most or self.at_least:
            target = f"<= {self.at_most:g}" if self.at_most else f">= {self.at_least:g}"
            verdict = "met" if self.met else f"SHORT by {self.shortfall:.0%}"
        return f"{self.label:<50}{self.ratio:>9,.2f}x  {target:<8}{verdict:<14}{self.detail}"


@dataclass(frozen=True)
class Bench:
    smoke: bool = False

    def size(self, full: int) -> int:
        return max(1, full // 50) if self.smoke else full

    def take_turns(self, rounds: int, *contenders: Callable[[], T]) -> list[list[T]]:
        """Each contender's results. Turns share out whatever else the machine is doing."""
        results = [[each() for each in contenders] for _ in range(1 if self.smoke else rounds)]
        return [list(column) for column in zip(*results, strict=True)]

    def race(self, rounds: int, *contenders: Callable[[], Lap]) -> list[Lap]:
        """Each contender's median lap, after one to warm up."""
        self.take_turns(1, *contenders)
        return list(map(statistics.median_low, self.take_turns(rounds, *contenders)))


def timed(runs: int, play: Callable[[], int]) -> Lap:
    began = time.process_time()
    outcome = play()
    return Lap(time.process_time() - began, runs, outcome)


def open_spiel() -> Any:
    sys.path.append(str(TOOLS / "rivals"))
    return importlib.import_module("pyspiel")


def checksum(digests: Iterable[str]) -> int:
    return zlib.crc32("\n".join(digests).encode())


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise SystemExit(f"the benchmark is void: {problem}")


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.3g} us"


def versus(ours: float, theirs: float) -> str:
    return f"{duration(ours)} against {duration(theirs)}"
