"""The small operations that everything else is made of, done right. A quirk replaces some of them.

A value is its JSON form: a row is its id, and a record or a map is a dict.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from playspec.sim._runtime.canonical import canonical
from playspec.sim._runtime.streams import MODULUS

Value: TypeAlias = Any
Below: TypeAlias = Callable[[int], int]
Multiply32: TypeAlias = Callable[[int, int], int]

MULTIPLIER = 48271


@dataclass
class Generator:
    """Where one stream stands, and where it began."""

    seed: int
    first: int
    position: int


def copy(value: Value) -> Value:
    if isinstance(value, list):
        nested = value and isinstance(value[0], list | dict)
        return [copy(item) for item in value] if nested else value.copy()
    if isinstance(value, dict):
        return {key: copy(item) for key, item in value.items()}
    return value


def multiply32(a: int, b: int) -> int:
    return a * b % 2**32


def named_position(
    seed: int, name: str, in_fnv: Multiply32 = multiply32, in_fmix: Multiply32 = multiply32
) -> int:
    hashed = 0x811C9DC5
    for byte in f"{seed}:{name}".encode():
        hashed = in_fnv(hashed ^ byte, 0x01000193)
    hashed = in_fmix(hashed ^ hashed >> 16, 0x85EBCA6B)
    hashed = in_fmix(hashed ^ hashed >> 13, 0xC2B2AE35)
    return (hashed ^ hashed >> 16) % (MODULUS - 1) + 1


def shuffle(below: Below, items: list[Value]) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = below(i + 1)
        items[i], items[j] = items[j], items[i]


def sort_by(items: list[Value], keys: list[Any]) -> list[Value]:
    return [items[i] for i in sorted(range(len(items)), key=keys.__getitem__)]


@dataclass(frozen=True)
class Primitives:
    """Zero divisors, domains and the int range are checked by the caller."""

    add: Callable[[int, int], int] = operator.add
    subtract: Callable[[int, int], int] = operator.sub
    multiply: Callable[[int, int], int] = operator.mul
    negate: Callable[[int], int] = operator.neg
    floor_div: Callable[[int, int], int] = operator.floordiv
    remainder: Callable[[int, int], int] = operator.mod
    ceil_div: Callable[[int, int], int] = lambda a, b: -(-a // b)
    round_div: Callable[[int, int], int] = lambda a, b: (2 * a + b) // (2 * b)
    scale: Callable[[int, int, int], int] = lambda x, num, den: x * num // den
    compound: Callable[[int, int, int, int], int] = lambda x, num, den, n: x * num**n // den**n
    power: Callable[[int, int], int] = pow

    sort_ints: Callable[[list[int]], list[int]] = sorted
    sort_by: Callable[[list[Value], list[int]], list[Value]] = sort_by

    # What is kept of a value that is assigned; passed, emitted or looped over; put in a list.
    assigned: Callable[[Value], Value] = copy
    passed: Callable[[Value], Value] = copy
    stored: Callable[[Value], Value] = copy
    # What is kept of a start value or a default.
    initial: Callable[[Value], Value] = copy
    to_shuffle: Callable[[list[Value]], list[Value]] = list

    # Asked only where more than one of them draws.
    operands_backwards: Callable[[], bool] = lambda: False
    arguments_backwards: Callable[[], bool] = lambda: False
    items_backwards: Callable[[], bool] = lambda: False

    stream_for: Callable[[str], str] = lambda name: name
    main_position: Callable[[int], int] = lambda seed: seed % MODULUS or 1
    named_position: Callable[[int, str], int] = named_position
    advance: Callable[[int], int] = lambda position: position * MULTIPLIER % MODULUS
    drawn: Callable[[int, int], int] = lambda before, after: after
    reduce: Callable[[int, int], int] = operator.mod
    roll: Callable[[Below, int, int], int] = lambda below, lo, hi: lo + below(hi - lo + 1)
    shuffler: Callable[[Generator], Generator] = lambda generator: generator
    shuffle: Callable[[Below, list[Value]], None] = shuffle

    write: Callable[[dict[str, Value]], str] = canonical
