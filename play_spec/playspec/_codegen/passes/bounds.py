"""What is known of each operation's result, and which of its checks can never fail."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from playspec._codegen.ir import ALL, ANY, HIGH, LOW, Bounds, Op
from playspec.spec._shared import MAX_INT, MAX_LENGTH

NO_VALUE = Bounds(MAX_INT, -MAX_INT, 0, 0)
"""What nothing has been stored in, or an empty list."""

Rule: TypeAlias = Callable[..., Bounds]


def either(choices: Sequence[Bounds]) -> Bounds:
    if len(choices) < 2:
        return choices[0] if choices else NO_VALUE
    lows, highs, sizes, inners = zip(*choices, strict=True)
    return Bounds(min(lows), max(highs), max(sizes), max(inners))


def part(items: Bounds) -> Bounds:
    """An item of the list. Code that reads from an empty one is never passed."""
    low, high = (items.low, items.high) if items.low <= items.high else (0, 0)
    return Bounds(low, high, items.inner, items.inner)


def holding(item: Bounds, size: int) -> Bounds:
    return Bounds(item.low, item.high, min(size, MAX_LENGTH), max(item.size, item.inner))


def _fitted(op: Op, low: int, high: int) -> Bounds:
    op.checks &= LOW * (low < -MAX_INT) | HIGH * (high > MAX_INT)
    return Bounds(max(-MAX_INT, min(low, MAX_INT)), max(-MAX_INT, min(high, MAX_INT)))


def _sized(op: Op, size: int) -> int:
    if size <= MAX_LENGTH:
        op.checks = 0
    return max(0, min(size, MAX_LENGTH))


def _product(op: Op, a: Bounds, b: Bounds) -> Bounds:
    results = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return _fitted(op, min(results), max(results))


def _divides(op: Op, divisor: Bounds) -> None:
    if not divisor.low <= 0 <= divisor.high:
        op.checks = 0


def _quotient(op: Op, a: Bounds, b: Bounds) -> Bounds:
    _divides(op, b)
    divisors = [y for y in (b.low, b.high, -1, 1) if y and b.low <= y <= b.high]
    results = [x // y for x in (a.low, a.high) for y in divisors] or [0]
    return Bounds(min(results), max(results))


def _remainder(op: Op, a: Bounds, b: Bounds) -> Bounds:
    _divides(op, b)
    return Bounds(min(0, b.low + 1), max(0, b.high - 1))


def _rounded(op: Op, a: Bounds, b: Bounds) -> Bounds:
    _divides(op, b)
    largest = max(abs(a.low), abs(a.high))
    return Bounds(0 if a.low >= 0 and b.low >= 0 else -largest, largest)


def _indexed(op: Op, items: Bounds, index: Bounds) -> Bounds:
    if index.low >= 0:
        op.checks &= ALL - LOW
    return part(items)


def _sum(op: Op, items: Bounds) -> Bounds:
    return _fitted(op, min(0, items.low * items.size), max(0, items.high * items.size))


def _range(op: Op, start: Bounds, stop: Bounds) -> Bounds:
    return Bounds(start.low, max(start.low, stop.high - 1), _sized(op, stop.high - start.low), 0)


def _range_stop(op: Op, start: Bounds, stop: Bounds) -> Bounds:
    _sized(op, stop.high - start.low)
    return Bounds(min(stop.low, start.high + MAX_LENGTH), min(stop.high, start.high + MAX_LENGTH))


def _joined(op: Op, a: Bounds, b: Bounds) -> Bounds:
    return either((a, b))._replace(size=_sized(op, a.size + b.size))


RULES: dict[str, Rule] = {
    "add": lambda op, a, b: _fitted(op, a.low + b.low, a.high + b.high),
    "sub": lambda op, a, b: _fitted(op, a.low - b.high, a.high - b.low),
    "mul": _product,
    "div": _quotient,
    "mod": _remainder,
    "ceil_div": _rounded,
    "round_div": _rounded,
    "neg": lambda op, a: Bounds(-a.high, -a.low),
    "abs": lambda op, a: Bounds(0, max(abs(a.low), abs(a.high))),
    "sign": lambda op, a: Bounds(-1, 1),
    "int": lambda op, a: Bounds(0, 1),
    "isqrt": lambda op, a: Bounds(0, 2**27),
    "min": lambda op, *args: Bounds(min(a.low for a in args), min(a.high for a in args)),
    "max": lambda op, *args: Bounds(max(a.low for a in args), max(a.high for a in args)),
    "clamp": lambda op, a, low, high: Bounds(low.low, max(low.high, high.high)),
    "choose": lambda op, test, yes, no: either((yes, no)),
    "roll": lambda op, low, high: Bounds(low.low, max(low.low, high.high)),
    "list": lambda op, *items: holding(either(items), _sized(op, len(items))),
    "repeat": lambda op, item, count: holding(item, _sized(op, count.high)),
    "range": _range,
    "range_stop": _range_stop,
    "concat": _joined,
    "concat_text": _joined,
    "item": _indexed,
    "take": _indexed,
    "sum": _sum,
    "index": lambda op, items, item: Bounds(-1, items.size),
    **dict.fromkeys(
        ("len", "count", "argmin", "argmax", "weighted"), lambda op, xs, *_: Bounds(0, xs.size)
    ),
    **dict.fromkeys(
        ("entry", "first", "last", "least", "greatest", "pick"), lambda op, xs, *_: part(xs)
    ),
    **dict.fromkeys(
        ("copy", "sorted", "sort_by", "reversed", "unique", "unique_by", "slice", "shuffle"),
        lambda op, xs, *_: xs,
    ),
}
"""An operation without a rule keeps its checks, and may give anything."""


def result_of(op: Op) -> Bounds:
    rule = RULES.get(op.name)
    return rule(op, *op.known) if rule else ANY
