"""The built-ins and list methods that Python has no exact match for.

Python's own errors stand for faults: ZeroDivisionError for `division_by_zero`, and IndexError or
ValueError for `index`.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn, TypeVar

from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH
from playspec.sim._runtime.errors import Trap

MAX_EXPONENT = 10_000
MAX_EVENTS = 1000

_Item = TypeVar("_Item")
_Sized = TypeVar("_Sized", bound=Sequence[Any])


def checked(number: int) -> int:
    if -MAX_INT <= number <= MAX_INT:
        return number
    raise Trap("overflow")


def forward(index: int) -> int:
    """An index that Python will not read from the end."""
    if index < 0:
        raise Trap("index")
    return index


def fitted(value: _Sized) -> _Sized:
    if len(value) > MAX_LENGTH:
        raise Trap("limit")
    return value


def range_stop(start: int, stop: int) -> int:
    if stop - start > MAX_LENGTH:
        raise Trap("limit")
    return stop


def span(start: int, stop: int) -> range:
    return range(start, range_stop(start, stop))


def repeated(item: _Item, count: int) -> list[_Item]:
    if count > MAX_LENGTH:
        raise Trap("limit")
    return [item] * count


def unfilled(count: int) -> list[Any]:
    """Room for cells that are computed one by one."""
    return [None] * count


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def clamp(number: int, low: int, high: int) -> int:
    if number > high:
        number = high
    return low if number < low else number


def checked_sum(numbers: Iterable[int]) -> int:
    total = 0
    for number in numbers:
        total += number
        # Python compares ints of one digit much faster.
        if not -0x3FFFFFFF < total < 0x3FFFFFFF:
            checked(total)
    return total


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def round_div(dividend: int, divisor: int) -> int:
    return (2 * dividend + divisor) // (2 * divisor)


def scale(number: int, numerator: int, denominator: int) -> int:
    return checked(number * numerator // denominator)


def compound(number: int, numerator: int, denominator: int, times: int) -> int:
    if denominator == 0:
        raise Trap("division_by_zero")
    if not 0 <= times <= MAX_EXPONENT:
        raise Trap("domain")
    if number == 0 or times == 0:
        return number
    if numerator == 0:
        return 0
    # A result that is plainly huge or tiny needs none of the half-million-bit powers.
    bits = math.log2(abs(number)) + times * math.log2(abs(numerator / denominator))
    if bits > 60:
        raise Trap("overflow")
    if bits < -2:
        flipped = times % 2 == 1 and (numerator < 0) != (denominator < 0)
        return -1 if (number < 0) != flipped else 0
    return checked(number * numerator**times // denominator**times)


def power(base: int, exponent: int) -> int:
    if not 0 <= exponent <= MAX_EXPONENT:
        raise Trap("domain")
    if exponent > 53 and abs(base) > 1:
        raise Trap("overflow")
    return checked(base**exponent)


def square_root(number: int) -> int:
    if number < 0:
        raise Trap("domain")
    return math.isqrt(number)


def joined(texts: Sequence[str], separator: str) -> str:
    if sum(map(len, texts)) + len(separator) * (len(texts) - 1) > MAX_LENGTH:
        raise Trap("limit")
    return separator.join(texts)


def index_of(items: list[_Item], item: _Item) -> int:
    return items.index(item) if item in items else -1


def argmin(numbers: list[int]) -> int:
    return numbers.index(min(numbers))


def argmax(numbers: list[int]) -> int:
    return numbers.index(max(numbers))


def sort_by(items: Sequence[_Item], keys: Sequence[int]) -> list[_Item]:
    if len(items) != len(keys):
        raise Trap("domain")
    return [items[position] for position in sorted(range(len(keys)), key=keys.__getitem__)]


def unique_by(items: Iterable[_Item], keys: Iterable[str]) -> list[_Item]:
    firsts: dict[str, _Item] = {}
    for item, key in zip(items, keys, strict=True):
        firsts.setdefault(key, item)
    return list(firsts.values())


def sliced(items: list[_Item], start: int, stop: int) -> list[_Item]:
    return items[start if start > 0 else 0 : stop if stop > 0 else 0]


def push(items: list[_Item], item: _Item) -> None:
    if len(items) >= MAX_LENGTH:
        raise Trap("limit")
    items.append(item)


def insert(items: list[_Item], index: int, item: _Item) -> None:
    if not 0 <= index <= len(items):
        raise Trap("index")
    if len(items) >= MAX_LENGTH:
        raise Trap("limit")
    items.insert(index, item)


def extend(items: list[_Item], more: list[_Item]) -> None:
    if len(items) + len(more) > MAX_LENGTH:
        raise Trap("limit")
    items += more


def emit(events: list[tuple[Any, ...]], event: tuple[Any, ...]) -> None:
    if len(events) >= MAX_EVENTS:
        raise Trap("limit")
    events.append(event)


def overfull(items: list[Any]) -> NoReturn:
    """Takes back the item that made a list too long."""
    items.pop()
    raise Trap("limit")


def finite(number: float) -> float:
    if not math.isfinite(number):
        raise Trap("domain")
    return number


def shown_real(number: float) -> str:
    """A perceived value in text: to two decimals, and written as JavaScript would."""
    hundredths = number * 100 + 0.5
    if not math.isfinite(hundredths):
        return "?"
    rounded = math.floor(hundredths) / 100
    digits, _, exponent = repr(rounded).partition("e+")
    if exponent and int(exponent) < 21:
        width = int(exponent) + 1 + (rounded < 0)
        return digits.replace(".", "").ljust(width, "0")
    return repr(rounded).removesuffix(".0")


def real_clamp(number: float, low: float, high: float) -> float:
    return low if number < low or high < low else high if number > high else number
