"""Arithmetic, the built-in functions, the list methods and the draws, on values."""

import math
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from playspec.sim._interpreter.primitives import Generator, Value
from playspec.sim._interpreter.run import Run
from playspec.sim._runtime.streams import MODULUS
from playspec.spec._shared import code as c, types as t

MAX_EXPONENT = 10_000

_OPERATORS = {"+": "add", "-": "subtract", "*": "multiply", "//": "floor_div", "%": "remainder"}

_TOTAL: dict[str, Callable[..., Value]] = {
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "clamp": lambda x, lo, hi: max(lo, min(x, hi)),
    "text": lambda x: str(x).lower() if isinstance(x, bool) else str(x),
    "len": len,
    "any": any,
    "all": all,
    "count": lambda xs, x: xs.count(x),
    "index": lambda xs, x: xs.index(x) if x in xs else -1,
    "reversed": lambda xs: xs[::-1],
    "unique": lambda xs: list({_key(x): x for x in xs}.values()),
    "slice": lambda xs, a, b: xs[max(a, 0) : max(b, 0)],
}

_OF_SOME_ITEMS: dict[str, Callable[[list[Value]], Value]] = {
    "first": lambda xs: xs[0],
    "last": lambda xs: xs[-1],
    "min": min,
    "max": max,
    "argmin": lambda xs: xs.index(min(xs)),
    "argmax": lambda xs: xs.index(max(xs)),
}


def arithmetic(run: Run, operator: str, a: int, b: int) -> int:
    if b == 0 and operator in ("//", "%"):
        run.fault("division_by_zero")
    return run.in_range(getattr(run.primitives, _OPERATORS[operator])(a, b))


def joined(run: Run, a: Value, b: Value) -> Value:
    run.limit(len(a) + len(b))
    return a + b


def call_builtin(run: Run, call: c.BuiltinCall, args: list[Value]) -> Value:
    name = call.name
    if name in _TOTAL:
        return _TOTAL[name](*args)
    if name in _OF_SOME_ITEMS:
        items = args[0] if len(args) == 1 else args
        return _OF_SOME_ITEMS[name](items) if items else run.fault("index")
    match name, call.args[0].type:
        case "int", t.RowType(table):
            return run.spec.tables[table].rows.index(args[0])
        case "int", _:
            return int(args[0])
        case "sorted", t.ListType(t.RowType(table)):
            return sorted(args[0], key=run.spec.tables[table].rows.index)
        case "sorted", _:
            return run.primitives.sort_ints(args[0])
        case "sort_by", _:
            _require(run, len(args[0]) == len(args[1]))
            return run.primitives.sort_by(*args)
        case "range", _:
            numbers = range(*args)
            run.limit(len(numbers))
            return list(numbers)
        case "repeat", _:
            run.limit(args[1])
            return [run.primitives.stored(args[0]) for _ in range(args[1])]
        case "join", _:
            texts, separator = args
            run.limit(sum(map(len, texts)) + len(separator) * (len(texts) - 1))
            return separator.join(texts)
    return run.in_range(_calculate(run, name, args))


def _calculate(run: Run, name: str, args: list[Value]) -> int:
    primitives = run.primitives
    if name == "sum":
        total = 0
        for number in args[0]:
            total = run.in_range(primitives.add(total, number))
        return total
    if name == "isqrt":
        _require(run, args[0] >= 0)
        return math.isqrt(args[0])
    if name == "pow":
        _require(run, 0 <= args[1] <= MAX_EXPONENT)
        return primitives.power(*args)
    if args[2 if name in ("scale", "compound") else 1] == 0:
        run.fault("division_by_zero")
    if name == "compound":
        _require(run, 0 <= args[3] <= MAX_EXPONENT)
    divide: Callable[..., int] = getattr(primitives, name)
    return divide(*args)


def call_list_method(run: Run, method: str, items: list[Value], args: list[Value]) -> Value:
    match method:
        case "push" | "insert":
            index = run.position(args[0], len(items) + 1) if method == "insert" else len(items)
            run.limit(len(items) + 1)
            items.insert(index, run.primitives.stored(args[-1]))
        case "extend":
            run.limit(len(items) + len(args[0]))
            items.extend([run.primitives.stored(item) for item in args[0]])
        case "take":
            return items.pop(run.position(args[0], len(items)))
        case "pop":
            return items.pop() if items else run.fault("index")
        case "remove":
            if args[0] not in items:
                run.fault("index")
            items.remove(args[0])
        case "clear":
            items.clear()
    return None


def draw(run: Run, stream: str, method: str, args: list[Value]) -> Value:
    below = partial(_below, run, run.generator(stream))
    match method, args:
        case "roll", [lo, hi]:
            return run.primitives.roll(below, lo, hi)
        case "pick", [items]:
            return (
                items[run.position(below(len(items)), len(items))] if items else run.fault("index")
            )
        case "chance", [num, den]:
            return below(den) < num
        case "weighted", [weights]:
            _require(run, all(weight >= 0 for weight in weights))
            drawn = below(sum(weights))
            return next(i for i, total in enumerate(accumulate(weights)) if total > drawn)
        case "bag", [store, items]:
            if not store:
                store[:] = [run.primitives.stored(x) for x in _shuffled(run, stream, list(items))]
            return call_list_method(run, "pop", store, [])
    return _shuffled(run, stream, args[0])


def _shuffled(run: Run, stream: str, items: list[Value]) -> list[Value]:
    primitives = run.primitives
    generator = primitives.shuffler(run.generator(stream))

    def below(n: int) -> int:
        return run.position(_below(run, generator, n), n)

    order = primitives.to_shuffle(items)
    primitives.shuffle(below, order)
    return order


def _below(run: Run, generator: Generator, n: int) -> int:
    _require(run, 1 <= n < MODULUS)
    run.spend()
    primitives = run.primitives
    before, generator.position = generator.position, primitives.advance(generator.position)
    return primitives.reduce(primitives.drawn(before, generator.position), n)


def _require(run: Run, in_domain: bool) -> None:
    if not in_domain:
        run.fault("domain")


def _key(value: Value) -> object:
    if isinstance(value, dict):
        return tuple(_key(value[name]) for name in sorted(value))
    return tuple(map(_key, value)) if isinstance(value, list) else value
