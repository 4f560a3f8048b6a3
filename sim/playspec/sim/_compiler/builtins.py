"""Calls to the built-in functions."""

from playspec.sim._compiler import integers
from playspec.sim._compiler.code import ATOM, FRESH, PRODUCT, SUM, Code, call, number
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.values import PULSE_WEIGHT, is_mutable, item_type
from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH
from playspec.spec._model import code as c
from playspec.spec._model import types as t

_HELPERS = {"scale": "scale", "compound": "compound", "pow": "power", "join": "joined"}


def builtin(scope: Scope, node: c.BuiltinCall, args: list[Code]) -> Code:
    name, first = node.name, node.args[0].type
    if node.type == t.REAL:
        return _real(name, args)
    if name == "repeat":
        return _repeat(scope, first, *args)
    if name == "range":
        return _range(scope, *(args if len(args) == 2 else [number(0), *args]))
    if not isinstance(first, t.ListType):
        return _of_scalars(scope, name, first, args)
    if isinstance(node.type, t.ListType) and name not in ("first", "last"):
        each = scope.values.weight(first.item) if name == "unique" else 1
        scope.spend(min(args[0].size * each, PULSE_WEIGHT))
        return _rearranged(scope, name, first, args)
    if name not in ("len", "first", "last"):
        scope.scan(args[0].size * scope.values.weight(first.item))
    return _of_list(name, args)


def _real(name: str, args: list[Code]) -> Code:
    if name in ("abs", "min", "max"):
        return Code(call(name, *args))
    if name == "clamp":
        return Code(call("real_clamp", *args))
    return Code(call(f"math.{name}", *args))


def _of_scalars(scope: Scope, name: str, first: t.Type, args: list[Code]) -> Code:
    value = args[0]
    largest = max(abs(value.low), abs(value.high))
    match name:
        case "min" | "max":
            return integers.extreme(scope, name, args)
        case "abs":
            return Code(call(name, value), low=0, high=largest)
        case "sign":
            return Code(call(name, value), low=-1, high=1)
        case "clamp":
            return Code(call(name, *args), low=args[1].low, high=max(args[1].high, args[2].high))
        case "ceil_div" | "round_div":
            low = 0 if value.low >= 0 and args[1].low >= 0 else -largest
            return Code(call(name, *args), low=low, high=largest)
        case "isqrt":
            return Code(call("square_root", value), low=0, high=2**27)
        case "text":
            return scope.values.shown(first, value)
        case "int" if isinstance(first, t.RowType):
            high = len(scope.unit.spec.tables[first.table].rows) - 1
            return Code(value.text, value.binds, 0, high)
        case "int":
            return Code(call(name, value), low=0, high=1) if first == t.BOOL else value
    if name == "compound":
        scope.spend(PULSE_WEIGHT)
    return Code(call(_HELPERS[name], *args))


def _of_list(name: str, args: list[Code]) -> Code:
    items = args[0]
    match name:
        case "len":
            return Code(call(name, items.iterable), low=0, high=items.size)
        case "first" | "last":
            return items.part(f"{items.within(ATOM)}[{0 if name == 'first' else -1}]")
        case "min" | "max":
            return items.part(call(name, items.iterable))
        case "sum":
            low, high = min(0, items.low * items.size), max(0, items.high * items.size)
            safe = low >= -MAX_INT and high <= MAX_INT
            text = call("sum" if safe else "checked_sum", items.iterable)
            return Code(text, low=max(low, -MAX_INT), high=min(high, MAX_INT))
        case "count":
            return Code(call(f"{items.within(ATOM)}.count", args[1]), low=0, high=items.size)
        case "index":
            return Code(call("index_of", *args), low=-1, high=items.size)
        case "argmin" | "argmax":
            return Code(call(name, items), low=0, high=items.size)
    return Code(call(_HELPERS.get(name, name), *args))


def _rearranged(scope: Scope, name: str, type_: t.ListType, args: list[Code]) -> Code:
    """A new list of some of the same items."""
    items = args[0]
    if name == "reversed":
        text = f"{items.within(ATOM)}[::-1]"
    elif name == "slice":
        text = call("sliced", *args)
    elif name != "unique":
        text = call(name, *args)
    elif is_mutable(type_.item):
        text = call("unique_by", items, scope.values.helper("frozen", type_.item))
    else:
        text = f"list(dict.fromkeys({items.iterable}))"
    code = same_items(items, type_, text)
    return code._replace(distinct=True) if name == "unique" else code


def same_items(items: Code, type_: t.Type, text: str) -> Code:
    """A new list, which shares nothing with the old one unless its items can change."""
    return items.renamed(text)._replace(
        roots=items.roots if is_mutable(item_type(type_)) else FRESH
    )


def _range(scope: Scope, start: Code, stop: Code) -> Code:
    size = max(0, stop.high - start.low)
    if size > MAX_LENGTH:
        lazy = call("span", start, stop)
    else:
        lazy = call("range", stop) if start.text == "0" else call("range", start, stop)
    code = ranged(scope, lazy, start.low, stop.high - 1, min(size, MAX_LENGTH))
    # `0 <= x < stop` skips `stop` for a negative x, so it must not be able to fault.
    if size <= MAX_LENGTH and start.simple and stop.harmless:
        return code._replace(ends=(start.text, stop.within(SUM)))
    return code


def ranged(scope: Scope, lazy: str, low: int, high: int, size: int) -> Code:
    scope.spend(size)
    return Code(f"list({lazy})", ATOM, low, max(low, high), size, lazy=lazy, distinct=True)


def _repeat(scope: Scope, type_: t.Type, item: Code, count: Code) -> Code:
    size = max(0, min(count.high, MAX_LENGTH))
    scope.spend(size)
    if count.high > MAX_LENGTH:
        code = Code(call("repeated", item, count), ATOM, item.low, item.high, size)
    else:
        code = Code(f"[{item.text}] * {count.within(ATOM)}", PRODUCT, item.low, item.high, size)
    if not is_mutable(type_):
        return code
    return scope.own(code._replace(roots=frozenset({"$itself"})), t.ListType(type_))
