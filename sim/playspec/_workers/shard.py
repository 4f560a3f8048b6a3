"""One machine's part of a job that several machines split without talking to each other."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Shard:
    number: int = 1
    """From 1 to `count`."""
    count: int = 1

    @staticmethod
    def parse(text: str) -> "Shard":
        found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text, re.ASCII)
        if found is None:
            raise ValueError(f"{text!r} is not I/N, such as 1/4")
        number, count = map(int, found.groups())
        if not 1 <= number <= count:
            raise ValueError(f"there is no shard {number}/{count}: I counts from 1 to N")
        return Shard(number, count)

    def dealt(self, numbers: range) -> range:
        """Every Nth of consecutive numbers. A number is in the same shard in whatever range."""
        return numbers[(self.number - numbers.start) % self.count :: self.count]

    def block(self, numbers: range) -> range:
        """The Ith of N stretches that are as equal as can be."""
        size = len(numbers)
        return numbers[size * (self.number - 1) // self.count : size * self.number // self.count]

    def __str__(self) -> str:
        return f"{self.number}/{self.count}"


WHOLE = Shard()
