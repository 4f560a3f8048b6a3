"""Random streams: one MINSTD generator for each name."""

from collections.abc import Sequence
from typing import TypeVar

from playspec.sim._runtime.errors import Trap

MODULUS = 2147483647
_Drawn = TypeVar("_Drawn")


def mixed(text: str) -> int:
    """A generator state from ASCII text: FNV-1a, then MurmurHash3's finalizer."""
    value = 0x811C9DC5
    for byte in text.encode("ascii"):
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    value = (value ^ value >> 16) * 0x85EBCA6B & 0xFFFFFFFF
    value = (value ^ value >> 13) * 0xC2B2AE35 & 0xFFFFFFFF
    return (value ^ value >> 16) % (MODULUS - 1) + 1


def first_position(seed: int, name: str) -> int:
    """Where the named stream starts."""
    return (seed % MODULUS or 1) if name == "main" else mixed(f"{seed}:{name}")


def batch_seed(base_seed: int, index: int) -> int:
    """The seed of a batch's run. Consecutive seeds would give draws that march in step."""
    return mixed(f"{base_seed}#{index}")


def total_weight(weights: Sequence[int]) -> int:
    """The sum of weights that can be drawn from."""
    total = sum(weights)
    if not 0 < total < MODULUS or min(weights) < 0:
        raise Trap("domain")
    return total


class Stream:
    """A named generator. `ids` names the rows of a list of rows, for streams that are scripted."""

    __slots__ = ("name", "position")

    def __init__(self, name: str) -> None:
        self.name = name
        self.position = 1

    def roll(self, low: int, high: int) -> int:
        sides = high - low + 1
        if not 0 < sides < 2147483647:
            raise Trap("domain")
        self.position = position = self.position * 48271 % 2147483647
        return low + position % sides

    def pick(self, items: Sequence[_Drawn], ids: Sequence[str] = ()) -> _Drawn:
        if not items:
            raise Trap("index")
        self.position = position = self.position * 48271 % 2147483647
        return items[position % len(items)]

    def chance(self, numerator: int, denominator: int) -> bool:
        if not 0 < denominator < 2147483647:
            raise Trap("domain")
        self.position = position = self.position * 48271 % 2147483647
        return position % denominator < numerator

    def weighted(self, weights: Sequence[int], ids: Sequence[str] | None = None) -> int:
        total = total_weight(weights)
        self.position = position = self.position * 48271 % 2147483647
        left = position % total
        chosen = 0
        while (left := left - weights[chosen]) >= 0:
            chosen += 1
        return chosen

    def shuffle(self, items: Sequence[_Drawn]) -> list[_Drawn]:
        order = list(items)
        position = self.position
        for i in range(len(order) - 1, 0, -1):
            position = position * 48271 % 2147483647
            j = position % (i + 1)
            order[i], order[j] = order[j], order[i]
        self.position = position
        return order

    def bag(self, items: Sequence[_Drawn], store: list[_Drawn]) -> _Drawn:
        if not store:
            store += self.shuffle(items)
        return store.pop()
