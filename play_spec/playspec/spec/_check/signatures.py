"""The built-in functions, draws and list methods, as the manual lists them.

`T` is any type, the same throughout one call.
"""

from typing import Any, NamedTuple

from .._model.types import BOOL, INT, TEXT, Type


class Form(NamedTuple):
    """One way to call something. `returns` is "" if it gives nothing."""

    names: list[str]
    types: list[str]
    returns: str


def _table(text: str) -> dict[str, list[Form]]:
    forms: dict[str, list[Form]] = {}
    for line in text.strip().splitlines():
        head, _, returns = line.strip().partition(" -> ")
        names, _, rest = head.rstrip(")").partition("(")
        args = [arg.partition(": ") for arg in rest.split(", ") if arg]
        form = Form([arg[0] for arg in args], [arg[2] or "int" for arg in args], returns)
        for name in names.split():
            forms.setdefault(name, []).append(form)
    return forms


class Items(NamedTuple):
    """What `T` may be besides a row, and the words for that."""

    types: tuple[Type, ...]
    wording: str
    hint: str | None = None


class Builtin(NamedTuple):
    forms: list[Form]
    """Empty if only perceived formulas have it."""
    real_forms: list[Form]
    """In a perceived formula, these stand in for `forms`."""
    takes_reals: bool = False
    """Whether it gives a real when an argument is one."""
    takes_more: bool = False
    """Whether it takes any number of ints from two up."""
    items: Items | None = None


def _builtins(text: str, /, **traits: dict[str, Any]) -> dict[str, Builtin]:
    return {
        name: Builtin(
            [form for form in forms if form.returns != "real"],
            [form for form in forms if form.returns == "real"],
            **traits.get(name, {}),
        )
        for name, forms in _table(text).items()
    }


BUILTINS = _builtins(
    """
    abs sign isqrt(x) -> int
    clamp(x, lo, hi) -> int
    min max sum argmin argmax(xs: [int]) -> int
    min max ceil_div round_div(a, b) -> int
    scale(x, num, den) -> int
    compound(x, num, den, n) -> int
    pow(x, n) -> int
    int(x: T) -> int
    text(x: T) -> text
    join(texts: [text], separator: text) -> text
    len(xs: [T]) -> int
    range(n) -> [int]
    range(a, b) -> [int]
    repeat(x: T, n) -> [T]
    any all(bs: [bool]) -> bool
    count index(xs: [T], x: T) -> int
    first last(xs: [T]) -> T
    sorted reversed unique(xs: [T]) -> [T]
    sort_by(xs: [T], keys: [int]) -> [T]
    slice(xs: [T], a, b) -> [T]
    sqrt exp log sin cos(x: real) -> real
    pow(x: real, y: real) -> real
    """,
    abs={"takes_reals": True},
    clamp={"takes_reals": True},
    min={"takes_reals": True, "takes_more": True},
    max={"takes_reals": True, "takes_more": True},
    int={"items": Items((BOOL, INT), "a bool or a row")},
    text={
        "items": Items(
            (INT, BOOL, TEXT), "an int, a bool or a row", "for a list, use join(texts, ', ')"
        )
    },
    sorted={"items": Items((INT,), "a list of ints or rows", "use sort_by(xs, keys)")},
)
COMMON_BUILTINS = [name for name, builtin in BUILTINS.items() if builtin.forms]
"""Those that any code may call."""
DRAWS = _table("""
    roll(lo, hi) -> int
    pick(xs: [T]) -> T
    chance(num, den) -> bool
    weighted(weights: [int]) -> int
    shuffle(xs: [T]) -> [T]
    bag(store: [T], items: [T]) -> T
""")
LIST_METHODS = _table("""
    push remove(x: T)
    insert(i, x: T)
    extend(xs: [T])
    take(i) -> T
    pop() -> T
    clear()
""")

FOREIGN_FUNCTIONS = {
    **dict.fromkeys(("str", "string"), "use text(x)"),
    **dict.fromkeys(("length", "size"), "use len(xs)"),
    **dict.fromkeys(("random", "rand", "randint"), "draw from a stream: main.roll(lo, hi)"),
    **dict.fromkeys(("map", "filter"), "use a comprehension: [f(x) for x in xs if ok(x)]"),
    **dict.fromkeys(("print", "log"), 'emit an event, declared in "feedback"'),
    **{name: f"draw from a stream: main.{name}(...)" for name in DRAWS},
    "choice": "draw from a stream: main.pick(xs)",
    "enumerate": "write 'for i, x in xs'",
    "zip": "write 'for i, x in xs', and read ys[i]",
    "round": "use round_div(a, b)",
    "floor": "use a // b",
    "ceil": "use ceil_div(a, b)",
    "set": "use unique(xs)",
    "bool": "compare, as in x != 0",
    "list": "values are always copied; write xs itself, or []",
}
FOREIGN_METHODS = {
    **dict.fromkeys(("append", "add"), "use push"),
    **dict.fromkeys(("length", "size"), "use len(xs)"),
    **dict.fromkeys(("contains", "includes"), "write 'x in xs'"),
    **dict.fromkeys(("randint", "randrange", "random"), "use roll(lo, hi)"),
    **{name: f"write {name}(xs, ...)" for name in COMMON_BUILTINS},
    "len": "use len(xs)",
    "indexOf": "use index(xs, x)",
    "shift": "use take(0)",
    "sort": "write 'xs = sorted(xs)'",
    "reverse": "write 'xs = reversed(xs)'",
    "shuffle": "write 'xs = main.shuffle(xs)'",
    "copy": "values are always copied",
    "choice": "use pick(xs)",
}
