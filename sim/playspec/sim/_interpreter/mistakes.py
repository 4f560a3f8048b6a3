"""The primitives as ports get them wrong."""

import json
import math
import re
import struct
from collections.abc import Callable
from fractions import Fraction

from playspec.sim._interpreter.primitives import Below, Generator, Value, copy, sort_by
from playspec.sim._runtime.canonical import canonical
from playspec.sim._runtime.streams import MODULUS

_TEXT_OR_INT = re.compile(r'"(?:[^"\\]|\\.)*"|(-?\d+)')


def truncate(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def signed_remainder(a: int, b: int) -> int:
    return a - truncate(a, b) * b


def round_half_even(a: int, b: int) -> int:
    return round(Fraction(a, b))


def round_half_away(a: int, b: int) -> int:
    return (2 * abs(a) + abs(b)) // (2 * abs(b)) * (1 if (a < 0) == (b < 0) else -1)


def int32(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def uint32(number: int) -> int:
    return number % 2**32


def float32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def floored(calculate: Callable[..., float]) -> Callable[..., int]:
    """A calculation in floats, rounded down. Infinity becomes a number that is out of range."""

    def whole(*args: int) -> int:
        try:
            return math.floor(calculate(*args))
        except (OverflowError, ValueError):
            return 2**64

    return whole


def compound_in_a_loop(x: float, num: int, den: int, n: int) -> float:
    for _ in range(n):
        x *= num / den
    return x


def multiply_signed_doubles(a: int, b: int) -> int:
    """JavaScript's `(a * b) >>> 0`, where `a` comes from `^` and so is signed."""
    return uint32(int(float(int32(a)) * b))


def multiply_unsigned_doubles(a: int, b: int) -> int:
    return uint32(int(float(a) * b))


def shuffle_ascending(below: Below, items: list[Value], spare: int = 1) -> None:
    """`spare` is 0 for a loop that also draws for the last item, which cannot move."""
    for i in range(len(items) - spare):
        j = i + below(len(items) - i)
        items[i], items[j] = items[j], items[i]


def shuffle_with_loop_reversed(below: Below, items: list[Value]) -> None:
    for i in range(1, len(items)):
        j = below(i + 1)
        items[i], items[j] = items[j], items[i]


def shuffle_off_by_one(below: Below, items: list[Value]) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = below(i)
        items[i], items[j] = items[j], items[i]


def rewound(generator: Generator) -> Generator:
    generator.position = generator.first
    return generator


def fresh(generator: Generator) -> Generator:
    return Generator(generator.seed, generator.first, generator.first)


def fresh_from_seed(generator: Generator) -> Generator:
    return Generator(generator.seed, generator.first, generator.seed % MODULUS or 1)


def sort_with_ties_reversed(items: list[Value], keys: list[int]) -> list[Value]:
    return sort_by(items[::-1], keys[::-1])


def share(value: Value) -> Value:
    return value


def share_lists(value: Value) -> Value:
    """As in a language whose records are structs."""
    return value if isinstance(value, list) else copy(value)


def copy_one_level(value: Value) -> Value:
    return value.copy() if isinstance(value, list | dict) else value


class NegativeZero(int):
    """A double's -0, which equals 0 until it is written."""


def keeping_sign(
    exact: Callable[..., int], in_doubles: Callable[..., float] | None = None
) -> Callable[..., int]:
    """The operation, giving -0 wherever doubles would."""

    def operate(*args: int) -> int:
        result = exact(*args)
        if result != 0:
            return result
        doubles = [-0.0 if isinstance(arg, NegativeZero) else float(arg) for arg in args]
        return NegativeZero() if math.copysign(1, (in_doubles or exact)(*doubles)) < 0 else 0

    return operate


def write_negative_zero(value: Value) -> str:
    if isinstance(value, dict):
        entries = (f'"{key}":{write_negative_zero(value[key])}' for key in sorted(value))
        return "{" + ",".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(write_negative_zero, value)) + "]"
    return "-0" if isinstance(value, NegativeZero) else canonical(value)


def write_floats(value: Value) -> str:
    return _TEXT_OR_INT.sub(lambda found: found[0] + (".0" if found[1] else ""), canonical(value))


def write_keys_reversed(value: Value) -> str:
    backwards = json.loads(canonical(value), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    return json.dumps(backwards, ensure_ascii=False, separators=(",", ":"))


def write_escaped(value: Value) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def write_spaced(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
