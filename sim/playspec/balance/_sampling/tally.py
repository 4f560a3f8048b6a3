"""What runs add up to. All of it is exact, and the same in whatever order it is folded."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from playspec.sim._shared import MeasuredAccount, Measurement

Ints = NDArray[np.int64]

MAX_DISTINCT_VALUES = 100_000
MAX_CHUNK_RUNS = 2**16
_LISTED_UNFINISHED = 5
_INT_BITS = 53
# Products of two limbs, summed over a whole chunk, are still exact in a float.
_LIMB_BITS = 18


def exact_products(columns: Ints) -> list[list[int]]:
    """For each two rows of the array, the sum of their products."""
    size = int(np.abs(columns).max(initial=0)).bit_length()
    limbs = {
        shift: (np.sign(columns) * (np.abs(columns) >> shift & 2**_LIMB_BITS - 1)).astype(float)
        for shift in range(0, max(size, 1), _LIMB_BITS)
    }
    total = sum(
        (a @ b.T).astype(np.int64).astype(object) << i + j
        for i, a in limbs.items()
        for j, b in limbs.items()
    )
    return np.asarray(total).tolist()  # type: ignore[no-any-return]


def read_column(values: Sequence[int | None]) -> tuple[Ints, NDArray[np.bool_]]:
    """The values, with 0 for None, and which of them count."""
    floats = np.array(values, dtype=float)
    counted = ~np.isnan(floats)
    return np.where(counted, floats, 0).astype(np.int64), counted


@dataclass
class Column:
    """One metric's values. `counts[i]` runs gave `values[i]`, which are in order.

    To keep memory flat, past MAX_DISTINCT_VALUES only the leading `bits` of each value are kept:
    the most that stay within it. The sums and extremes are never rounded.
    """

    values: Ints
    counts: Ints
    count: int
    total: int
    squares: int
    lowest: int | None
    highest: int | None
    bits: int = _INT_BITS

    @classmethod
    def of(cls, numbers: Ints) -> "Column":
        return cls.counted(*np.unique(numbers, return_counts=True))

    @classmethod
    def counted(cls, values: Ints, counts: Ints) -> "Column":
        listed: list[int] = values.tolist()
        weighted = [value * n for value, n in zip(listed, counts.tolist(), strict=True)]
        squares = sum(map(int.__mul__, weighted, listed))
        lowest, highest = (listed[0], listed[-1]) if listed else (None, None)
        return cls(values, counts, int(counts.sum()), sum(weighted), squares, lowest, highest)

    @property
    def is_rounded(self) -> bool:
        return self.bits < _INT_BITS

    def absorb(self, other: "Column") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares
        ends = (self.lowest, self.highest, other.lowest, other.highest)
        self.lowest = min((end for end in ends if end is not None), default=None)
        self.highest = max((end for end in ends if end is not None), default=None)
        self.values = np.concatenate([self.values, other.values])
        self.counts = np.concatenate([self.counts, other.counts])
        self._keep(min(self.bits, other.bits))
        while len(self.values) > MAX_DISTINCT_VALUES:
            self._keep(self.bits - 1)

    def _keep(self, bits: int) -> None:
        sizes = np.abs(self.values)
        dropped = np.maximum(np.frexp(sizes)[1] - bits, 0)
        rounded = np.sign(self.values) * (sizes >> dropped << dropped)
        self.values, places = np.unique(rounded, return_inverse=True)
        self.counts = np.bincount(places, self.counts, len(self.values)).astype(np.int64)
        self.bits = bits


@dataclass(frozen=True)
class Faults:
    """The runs that ended in one fault at one line, and the first of them."""

    runs: int
    index: int
    step: int

    def __add__(self, other: "Faults") -> "Faults":
        first = self if self.index < other.index else other
        return Faults(self.runs + other.runs, first.index, first.step)


@dataclass
class Account:
    """A resource over all runs: `start + sum(gains) - sum(losses) == end`. Keys are pointers."""

    start: int
    end: int
    gains: Counter[str]
    losses: Counter[str]

    @classmethod
    def of(cls, reply: MeasuredAccount) -> "Account":
        gains, losses = (
            Counter({at: int(sums[side]) for at, sums in reply["lines"].items()}) for side in (0, 1)
        )
        return cls(int(reply["start"]), int(reply["end"]), gains, losses)

    def absorb(self, other: "Account") -> None:
        self.start += other.start
        self.end += other.end
        self.gains.update(other.gains)
        self.losses.update(other.losses)


@dataclass
class Sample:
    """The runs of one setting. `faults` is by code and pointer.

    `first_unfinished` has the indexes of the first few runs that were unfinished.
    """

    runs: int
    unfinished: int
    columns: dict[str, Column]
    faults: dict[tuple[str, str], Faults] = field(default_factory=dict)
    ledger: dict[str, Account] = field(default_factory=dict)
    first_unfinished: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, reply: Measurement, columns: dict[str, Column], start: int) -> "Sample":
        ledger = {name: Account.of(account) for name, account in reply.get("ledger", {}).items()}
        sample = cls(len(reply["ends"]), reply["ends"].count("u"), columns, ledger=ledger)
        unfinished = islice(re.finditer("u", reply["ends"]), _LISTED_UNFINISHED)
        sample.first_unfinished = [start + found.start() for found in unfinished]
        for fault in reply["faults"]:
            sample._note((fault["fault"], fault["at"]), Faults(1, fault["index"], fault["step"]))
        return sample

    @property
    def faulted(self) -> int:
        return sum(faults.runs for faults in self.faults.values())

    def absorb(self, other: "Sample") -> None:
        self.runs += other.runs
        self.unfinished += other.unfinished
        listed = sorted(self.first_unfinished + other.first_unfinished)
        self.first_unfinished = listed[:_LISTED_UNFINISHED]
        for name, column in other.columns.items():
            self.columns[name].absorb(column)
        for name, account in other.ledger.items():
            self.ledger[name].absorb(account)
        for kind, faults in other.faults.items():
            self._note(kind, faults)

    def _note(self, kind: tuple[str, str], faults: Faults) -> None:
        self.faults[kind] = self.faults[kind] + faults if kind in self.faults else faults


@dataclass
class Tally:
    """Runs of one job: a sample for each of its settings, and how its ratios move together.

    `products` has a row and a column for the top and then the bottom of each ratio, and a last
    one for the constant 1.
    """

    job: int
    samples: list[Sample]
    products: list[list[int]]

    def absorb(self, other: "Tally") -> None:
        for sample, more in zip(self.samples, other.samples, strict=True):
            sample.absorb(more)
        self.products = [
            list(map(int.__add__, ours, theirs))
            for ours, theirs in zip(self.products, other.products, strict=True)
        ]
