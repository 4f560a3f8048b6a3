"""Fractions as bare pairs. Sums of them are reduced once, at the end, which is much faster."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import gcd
from typing import TypeAlias, TypeVar

Ratio: TypeAlias = tuple[int, int]
_Key = TypeVar("_Key")


def add_to(sums: dict[_Key, Ratio], key: _Key, top: int, bottom: int) -> None:
    held = sums.get(key)
    if held is None:
        sums[key] = top, bottom
    elif held[1] == bottom:
        sums[key] = held[0] + top, bottom
    else:
        common = gcd(held[1], bottom)
        factor = held[1] // common
        sums[key] = held[0] * (bottom // common) + top * factor, factor * bottom


def weighted_sum(weights: Iterable[int], ratios: Iterable[Ratio], start: int = 0) -> Ratio:
    top, bottom = start, 1
    for weight, (part, whole) in zip(weights, ratios, strict=True):
        if whole == bottom:
            top += weight * part
        else:
            common = gcd(bottom, whole)
            top = top * (whole // common) + weight * part * (bottom // common)
            bottom = bottom // common * whole
    return top, bottom


def reduced(top: int, bottom: int) -> Ratio:
    common = gcd(top, bottom)
    return top // common, bottom // common


def total(ratios: Iterable[Ratio]) -> Fraction:
    listed = list(ratios)
    return Fraction(*weighted_sum([1] * len(listed), listed))


def fraction_text(value: Fraction) -> str:
    """`244/495`, or `3`. Decimal writes integers that are too long for `str`."""
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return f"{top:f}" if bottom == 1 else f"{top:f}/{bottom:f}"
