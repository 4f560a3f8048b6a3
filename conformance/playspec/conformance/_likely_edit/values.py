"""Looks for the value that a port has in place of one of the spec's ints."""

import json
import operator
from collections.abc import Callable, Iterator
from typing import Literal

from playspec.conformance._difference import first_field
from playspec.conformance._likely_edit.trial import Fact, Verdict

_NEAR = 5
_LEAST_REACH = 256

Miss = tuple[Fact, Verdict]
Side = Literal["fits", "short", "past", "away"]


def fitting_values(
    old: int, odds: tuple[int, int], miss: Callable[[int], Miss | None]
) -> Iterator[int]:
    """`odds` are the spec's int and the port's. `miss` gives the first run that a value fails."""
    gap = odds[1] - odds[0]
    sides: dict[int, Side] = {}

    def side(value: int) -> Side:
        if value not in sides:
            missed = miss(value)
            sides[value] = _side(*missed) if missed else "fits"
        return sides[value]

    typed = (old, old + gap, old - gap, odds[1], 0, -old, old * 2, old // 2, old * 10, old // 10)
    for value in (*typed, *range(old - _NEAR, old + _NEAR + 1)):
        side(value)
    for way in (1, -1):
        if "fits" not in sides.values():
            _close_in(old, way, 16 * max(_LEAST_REACH, abs(old), abs(gap)), side)
    # Runs may leave a range of values open, and its other members are then rivals.
    for value in [it for it in sides if sides[it] == "fits"]:
        side(value - 1)
        side(value + 1)
    return (value for value in sides if sides[value] == "fits")


def _close_in(old: int, way: int, reach: int, side: Callable[[int], Side]) -> None:
    """Strides out until the change is too large, and then halves."""
    short, past = 0, 1
    while side(old + way * past) == "short" and past < reach:
        short, past = past, past * 4
    if side(old + way * past) != "past":
        return
    while (
        past - short > 1 and (found := side(old + way * (middle := (short + past) // 2))) != "fits"
    ):
        short, past = (middle, past) if found == "short" else (short, middle)


def _side(fact: Fact, verdict: Verdict) -> Side:
    """Whether a value changes less than the port does, more, or in the other direction."""
    if verdict[:2] != fact.usual[:2]:
        return "short" if fact.parts_at is not None and verdict.step > fact.parts_at else "past"
    needed, left = (operator.sub(*ints_at_odds(fact, it)) for it in (fact.usual, verdict))
    if needed * left > 0:
        return "short" if abs(left) <= abs(needed) else "away"
    return "short" if verdict.digest == fact.usual.digest else "past"


def ints_at_odds(fact: Fact, verdict: Verdict) -> tuple[int, int]:
    """The verdict's int and the port's, in the first field that differs. Else zeros."""
    try:
        ours, theirs = (json.loads(it or "") for it in (verdict.digest, fact.digests[verdict.step]))
    except (KeyError, ValueError, RecursionError):
        return 0, 0
    match first_field(ours, theirs):
        case (_, int(one), int(other)):
            return int(one), int(other)  # They may be bools.
    return 0, 0
