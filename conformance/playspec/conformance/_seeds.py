"""Sets of seeds, held as ranges so that a billion cost no more memory than one."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from playspec._workers.shard import Shard
from playspec.spec._shared import MAX_INT

MAX_SEED = MAX_INT
_PART = re.compile(r"\s*(\d[\d_]{0,30})\s*(?:\.\.\s*(\d[\d_]{0,30})\s*)?", re.ASCII)


@dataclass(frozen=True)
class Seeds:
    """Ascending, and each seed once."""

    ranges: tuple[range, ...]

    @staticmethod
    def parse(text: str) -> "Seeds":
        """Reads `7`, `1..200` (both ends included), or several of those with commas."""
        return Seeds._merge(_parse_range(part) for part in text.split(","))

    @staticmethod
    def of(seeds: Iterable[int]) -> "Seeds":
        return Seeds._merge(range(seed, seed + 1) for seed in seeds)

    @staticmethod
    def _merge(ranges: Iterable[range]) -> "Seeds":
        merged: list[range] = []
        for part in sorted(ranges, key=lambda part: part.start):
            if merged and part.start <= merged[-1].stop:
                merged[-1] = range(merged[-1].start, max(part.stop, merged[-1].stop))
            else:
                merged.append(part)
        return Seeds(tuple(merged))

    def dealt_to(self, shard: Shard) -> "Seeds":
        return Seeds(tuple(filter(None, map(shard.dealt, self.ranges))))

    def chunks(self, size: int) -> Iterator[list[int]]:
        seeds = iter(self)
        while chunk := list(itertools.islice(seeds, size)):
            yield chunk

    def __iter__(self) -> Iterator[int]:
        return itertools.chain.from_iterable(self.ranges)

    def nth(self, index: int) -> int:
        for part in self.ranges:
            if index < len(part):
                return part[index]
            index -= len(part)
        raise IndexError(index)

    def __len__(self) -> int:
        return sum(map(len, self.ranges))

    def __contains__(self, seed: object) -> bool:
        return isinstance(seed, int) and any(seed in part for part in self.ranges)

    def __str__(self) -> str:
        return ",".join(map(_range_text, self.ranges))


def _range_text(part: range) -> str:
    whole = len(part) > 1 and part.step == 1
    return f"{part[0]}..{part[-1]}" if whole else ",".join(map(str, part))


def _parse_range(text: str) -> range:
    found = _PART.fullmatch(text)
    if found is None:
        raise ValueError(f"{text.strip()!r} is not a seed (0 or more) or a range such as 1..200")
    first, last = (int(end.replace("_", "")) for end in (found[1], found[2] or found[1]))
    if max(first, last) > MAX_SEED:
        raise ValueError(f"a seed is at most {MAX_SEED} (2^53 - 1), the most that JSON carries")
    if last < first:
        raise ValueError(f"{first}..{last} is empty: write the lower end first")
    return range(first, last + 1)


# Ordinary seeds never start a generator at 0, or need more than 32 bits.
BOUNDARY_SEEDS = Seeds.of([0, 2147483646, 2147483647, MAX_SEED])
DEFAULT_SEEDS = Seeds.parse(f"1..200,{BOUNDARY_SEEDS}")
