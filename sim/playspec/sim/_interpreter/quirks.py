"""The mistakes that ports really make: each with its fix, and the forms that it takes."""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from playspec.sim._interpreter import mistakes as wrong
from playspec.sim._interpreter.mistakes import float32, floored, int32, truncate, uint32
from playspec.sim._interpreter.primitives import (
    MULTIPLIER,
    Generator,
    multiply32,
    named_position,
    sort_by,
)
from playspec.sim._runtime.streams import MODULUS

Changes = Mapping[str, Callable[..., Any]]
"""Replacements for fields of `Primitives`."""


@dataclass(frozen=True, eq=False)
class Form:
    """One way to make a quirk's mistake."""

    quirk: str
    changes: Changes


@dataclass(frozen=True)
class Quirk:
    """The first form is the usual one, and touches all that the quirk can touch."""

    name: str
    advice: str
    forms: tuple[Form, ...]
    by_line: bool
    """Whether a port might make the mistake on some lines and not on others."""


def _quirk(name: str, advice: str, *forms: Changes, by_line: bool = False) -> Quirk:
    return Quirk(name, advice, tuple(Form(name, changes) for changes in forms), by_line)


def _wrapping(wrap: Callable[[int], int]) -> list[Changes]:
    sums: Changes = {"add": lambda a, b: wrap(a + b), "subtract": lambda a, b: wrap(a - b)}
    products: Changes = {"multiply": lambda a, b: wrap(a * b)}
    power: Changes = {"power": lambda x, n: wrap(x**n)}
    scale: Changes = {"scale": lambda x, num, den: wrap(x * num) // den}
    scaled: Changes = {
        "scale": lambda x, num, den: wrap(x * num // den),
        "compound": lambda x, num, den, n: wrap(x * num**n // den**n),
    }
    return [
        {**sums, **products, **power, **scaled},
        {**sums, **products},
        sums,
        products,
        power,
        scale,
        {"scale": lambda x, num, den: truncate(wrap(x * num), den)},
        {"main_position": lambda seed: wrap(seed) % MODULUS or 1},
    ]


def _hashing() -> list[Changes]:
    multiplications = (wrong.multiply_signed_doubles, wrong.multiply_unsigned_doubles, multiply32)
    return [
        {"named_position": partial(named_position, in_fnv=in_fnv, in_fmix=in_fmix)}
        for in_fnv, in_fmix in product(multiplications, repeat=2)
        if not in_fnv is in_fmix is multiply32
    ]


def _negative_state(position: int) -> int:
    return wrong.signed_remainder(int32(position * MULTIPLIER), MODULUS)


def _reseeded(generator: Generator) -> Generator:
    generator.position = wrong.fresh_from_seed(generator).position
    return generator


def _yes() -> bool:
    return True


_ARITHMETIC = (
    _quirk(
        "truncating_division",
        "division rounds toward zero. Round toward minus infinity, so that -7 // 2 is -4",
        {
            "floor_div": truncate,
            "scale": lambda x, num, den: truncate(x * num, den),
            "compound": lambda x, num, den, n: truncate(x * num**n, den**n),
        },
        {"floor_div": truncate},
        {"scale": lambda x, num, den: truncate(x * num, den)},
        {"compound": lambda x, num, den, n: truncate(x * num**n, den**n)},
        {"round_div": lambda a, b: truncate(2 * a + b, 2 * b)},
        {"ceil_div": lambda a, b: truncate(a + b - 1, b)},
        by_line=True,
    ),
    _quirk(
        "remainder_sign",
        "% takes the dividend's sign. Give it the divisor's, as ((a % b) + b) % b does, "
        "so that -1 % 4 is 3",
        {"remainder": wrong.signed_remainder},
        by_line=True,
    ),
    _quirk(
        "round_half_even",
        "round_div sends halves to the even number. Use floor((2a + b) / (2b)), "
        "so that round_div(5, 2) is 3",
        {"round_div": wrong.round_half_even},
        by_line=True,
    ),
    _quirk(
        "round_half_away",
        "round_div sends halves away from zero. Use floor((2a + b) / (2b)), "
        "so that round_div(-3, 2) is -1",
        {"round_div": wrong.round_half_away},
        by_line=True,
    ),
    _quirk(
        "float_scale",
        "a ratio goes through a float. Multiply first, then divide, in integers, "
        "so that scale(100, 29, 100) is 29",
        {
            "scale": floored(lambda x, num, den: x * (num / den)),
            "compound": floored(lambda x, num, den, n: x * (num / den) ** n),
        },
        {"scale": floored(lambda x, num, den: x * (num / den))},
        {"scale": floored(lambda x, num, den: math.trunc(x * (num / den)))},
        {"scale": floored(lambda x, num, den: x / den * num)},
        {"scale": floored(lambda x, num, den: float(x) * num / den)},
        {"scale": floored(lambda x, num, den: x * (num * (1 / den)))},
        {"scale": floored(lambda x, num, den: x * num * (1 / den))},
        {"scale": floored(lambda x, num, den: x * (1 + (num - den) / den))},
        {"scale": floored(lambda x, num, den: float32(float32(x) * float32(num / den)))},
        {"compound": floored(lambda x, num, den, n: x * (num / den) ** n)},
        {"compound": floored(wrong.compound_in_a_loop)},
        by_line=True,
    ),
    _quirk(
        "int32_wrap",
        "arithmetic wraps at 32 bits. Use 64-bit integers: values reach 2^53 - 1",
        *_wrapping(int32),
        *_wrapping(uint32),
        by_line=True,
    ),
)

_RANDOMNESS = (
    _quirk(
        "int32_generator",
        "the generator's product wraps at 32 bits. Compute s * 48271 in 64 bits or a double: "
        "it needs 47",
        {"advance": lambda s: uint32(s * MULTIPLIER) % MODULUS},
        {"advance": lambda s: int32(s * MULTIPLIER) % MODULUS},
        {"advance": lambda s: abs(_negative_state(s))},
        {"advance": lambda s: s * MULTIPLIER % 2**31 % MODULUS},
        {"advance": _negative_state},
        {"advance": _negative_state, "reduce": wrong.signed_remainder},
        {"advance": _negative_state, "reduce": lambda s, n: abs(s) % n},
        {"advance": _negative_state, "reduce": lambda s, n: uint32(s) % n},
    ),
    _quirk(
        "float_hash",
        "the stream hash multiplies in doubles, and loses its low bits. "
        "Multiply modulo 2^32, as Math.imul does",
        *_hashing(),
    ),
    _quirk(
        "old_multiplier",
        "the generator multiplies by 16807. Use 48271",
        {"advance": lambda s: s * 16807 % MODULUS},
    ),
    _quirk(
        "draw_before_advance",
        "a draw uses the generator's state, then advances it. Advance first, and use the new one",
        {"drawn": lambda before, after: before},
    ),
    _quirk(
        "zero_seed",
        "a generator state of 0 is kept. Start main at 1 when seed % 2147483647 is 0",
        {"main_position": lambda seed: seed % MODULUS},
        {"main_position": lambda seed: (seed or 1) % MODULUS},
    ),
    _quirk(
        "shuffle_ascending",
        "the shuffle runs from the front. Take i from len - 1 down to 1, "
        "and swap it with below(i + 1)",
        {"shuffle": wrong.shuffle_ascending},
        {"shuffle": partial(wrong.shuffle_ascending, spare=0)},
        {"shuffle": wrong.shuffle_with_loop_reversed},
    ),
    _quirk(
        "shuffle_off_by_one",
        "the shuffle swaps i with below(i). Use below(i + 1), so that an item can stay in place",
        {"shuffle": wrong.shuffle_off_by_one},
    ),
    _quirk(
        "stream_restarts",
        "each shuffle starts again from the seed. Keep one generator a stream for the whole run",
        {"shuffler": wrong.rewound},
        {"shuffler": wrong.fresh},
        {"shuffler": _reseeded},
        {"shuffler": wrong.fresh_from_seed},
        by_line=True,
    ),
    _quirk(
        "shared_stream",
        "all streams are one. Give each its own generator, started from the hash of <seed>:<name>",
        {"stream_for": lambda name: "main"},
        {"named_position": lambda seed, name: seed % MODULUS or 1},
    ),
    _quirk(
        "exclusive_roll",
        "roll leaves out its upper end. Use lo + below(hi - lo + 1)",
        {"roll": lambda below, lo, hi: lo + below(hi - lo or 1)},
        {"roll": lambda below, lo, hi: lo + below(hi - lo) if hi != lo else lo},
        {"roll": lambda below, lo, hi: lo + below(hi - lo)},
        by_line=True,
    ),
    _quirk(
        "right_to_left",
        "operands or arguments are drawn right to left. Draw each into a variable, left to right",
        {"operands_backwards": _yes, "arguments_backwards": _yes, "items_backwards": _yes},
        {"operands_backwards": _yes, "arguments_backwards": _yes},
        {"operands_backwards": _yes},
        {"arguments_backwards": _yes},
        {"items_backwards": _yes},
        by_line=True,
    ),
)

_LISTS = (
    _quirk(
        "unstable_sort",
        "ties in sort_by come out reversed. Break ties by the position in the list",
        {"sort_by": wrong.sort_with_ties_reversed},
        by_line=True,
    ),
    _quirk(
        "text_sort",
        "ints sort as text. Compare them as numbers, so that 2 comes before 11",
        {
            "sort_ints": lambda numbers: sorted(numbers, key=str),
            "sort_by": lambda items, keys: sort_by(items, [str(key) for key in keys]),
        },
        {"sort_ints": lambda numbers: sorted(numbers, key=str)},
        {"sort_by": lambda items, keys: sort_by(items, [str(key) for key in keys])},
        by_line=True,
    ),
    _quirk(
        "aliased_lists",
        "two names share one list or record. Copy a value, all the way down, "
        "when it is assigned, passed, stored, repeated or looped over",
        {"assigned": wrong.share, "passed": wrong.share, "stored": wrong.share},
        {"assigned": wrong.share},
        {"assigned": wrong.share_lists},
        {"assigned": wrong.copy_one_level},
        {"assigned": wrong.share, "to_shuffle": wrong.share},
        {"to_shuffle": wrong.share},
        {"passed": wrong.share},
        {"stored": wrong.share},
        {"initial": wrong.share, "stored": wrong.share},
        {"initial": wrong.share, "stored": wrong.copy_one_level},
        by_line=True,
    ),
)

SPELLING = (
    _quirk(
        "negative_zero",
        "the digest shows -0. Write 0: adding 0 to a double drops the sign",
        {
            "add": wrong.keeping_sign(operator.add),
            "subtract": wrong.keeping_sign(operator.sub),
            "multiply": wrong.keeping_sign(operator.mul),
            "negate": wrong.keeping_sign(operator.neg),
            "floor_div": wrong.keeping_sign(operator.floordiv, operator.truediv),
            "remainder": wrong.keeping_sign(operator.mod, math.fmod),
            "write": wrong.write_negative_zero,
        },
    ),
    _quirk(
        "float_format",
        "the digest writes ints as floats. Write 3, not 3.0, or send the digest as an object",
        {"write": wrong.write_floats},
    ),
    _quirk(
        "key_order",
        "the digest's keys are out of order. Sort them by byte, so that B comes before a, "
        "or send the digest as an object",
        {"write": wrong.write_keys_reversed},
    ),
    _quirk(
        "escaped_text",
        "the digest escapes characters that need no escape. Write them as UTF-8, "
        "or send the digest as an object",
        {"write": wrong.write_escaped},
    ),
    _quirk(
        "spaced_json",
        "the digest has spaces between its parts. Leave them out, or send the digest as an object",
        {"write": wrong.write_spaced},
    ),
)
"""The quirks that change how a digest is written, and never a value."""

RULES = (*_ARITHMETIC, *_RANDOMNESS, *_LISTS)
"""The quirks that change what happens."""

QUIRKS = {quirk.name: quirk for quirk in (*RULES, *SPELLING)}
