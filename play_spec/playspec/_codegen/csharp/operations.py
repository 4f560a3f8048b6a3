"""C# for each operation of the IR. One that may fault is handed its place in the spec."""

from typing import NamedTuple

from playspec._codegen.csharp.spelling import pascal

# How tightly an expression binds, as in C#'s grammar.
TERNARY, OR, AND, EQUALITY, ORDERING, SUM, PRODUCT, UNARY, ATOM = range(9)
_LEVELS = {"": TERNARY, "or": OR, "and": AND, "equality": EQUALITY, "ordering": ORDERING}
_LEVELS |= {"sum": SUM, "product": PRODUCT, "unary": UNARY, "atom": ATOM}


class Source(NamedTuple):
    """A `narrow` int has 32 bits, as a small literal and a list's count do."""

    text: str
    binds: int = ATOM
    narrow: bool = False

    def __format__(self, place: str) -> str:
        """`{x:sum}` has brackets unless it binds at least as tightly as a sum."""
        if place == "index":
            return self.text if self.narrow else f"(int){self:unary}"
        return self.text if self.binds >= _LEVELS[place] else f"({self.text})"

    def widened(self) -> "Source":
        if not self.narrow:
            return self
        is_literal = self.text.lstrip("-").isdigit()
        return Source(f"{self.text}L" if is_literal else f"(long){self:unary}", UNARY)


class Form(NamedTuple):
    """Patterns over the arguments, `all` of them, the place `at`, the `stream` of a draw, and the
    result's `type` and `item` type. `checked` is for one that still has checks, if it differs."""

    plain: str
    binds: int = ATOM
    checked: str | None = None
    narrow: bool = False


def _calls(names: str, args: str) -> dict[str, Form]:
    """`a=B` calls B for the operation a."""
    pairs = (name.partition("=") for name in names.split())
    return {name: Form(f"{called or pascal(name)}({args})") for name, _, called in pairs}


def _infix(signs: dict[str, str], left: str, right: str, binds: int) -> dict[str, Form]:
    return {name: Form(f"{{0:{left}}} {it} {{1:{right}}}", binds) for name, it in signs.items()}


_PLACED = """div mod ceil_div round_div isqrt pow scale compound=Compounded item first last sum
least greatest argmin argmax sort_by range concat insert extend take pop remove concat_text finite
real_div real_sqrt real_exp real_log real_pow ticked"""
_SAFE = """abs sign min max clamp contains=IsIn count=CountOf copy sorted reversed unique unique_by
slice quoted shown_real real_abs real_min real_max real_clamp real_sin real_cos"""

FORMS: dict[str, Form] = {
    **_calls(_PLACED, "{all}, {at}"),
    **_calls(_SAFE, "{all}"),
    **_calls("roll chance pick weighted bag", "{stream}, {all}, {at}"),
    **_infix({"real_add": "+", "real_sub": "-"}, "sum", "product", SUM),
    **_infix({"real_mul": "*"}, "product", "unary", PRODUCT),
    **_infix({"lt": "<", "le": "<=", "gt": ">", "ge": ">="}, "sum", "sum", ORDERING),
    **_infix({"eq": "==", "ne": "!="}, "sum", "sum", EQUALITY),
    "add": Form("{0:sum} + {1:product}", SUM, "Fit({0:sum} + {1:product}, {at})"),
    "sub": Form("{0:sum} - {1:product}", SUM, "Fit({0:sum} - {1:product}, {at})"),
    "mul": Form("{0:product} * {1:unary}", PRODUCT, "Mul({all}, {at})"),
    "neg": Form("-{0:atom}", UNARY),
    "not": Form("!{0:unary}", UNARY),
    "int": Form("{0:or} ? 1L : 0L", TERNARY),
    "choose": Form("{0:or} ? {1:or} : {2}", TERNARY),
    "position": Form("{0:index}", UNARY, narrow=True),
    "len": Form("{0:atom}.Count", narrow=True),
    "index": Form("{0:atom}.IndexOf({1})", narrow=True),
    "entry": Form("{0:atom}[{1:index}]"),
    "any": Form("{0:atom}.Contains(true)"),
    "all": Form("!{0:atom}.Contains(false)", UNARY),
    "unfilled": Form("Unfilled<{item}>({0})"),
    "repeat": Form("Repeat<{item}>({all}, {at})"),
    "range_stop": Form("{1:unary}", UNARY, checked="RangeStop({all}, {at})"),
    "push": Form("{0:atom}.Add({1})", checked="Push({all}, {at})"),
    "emit": Form("{0:atom}.Add({1})", checked="Emit({all}, {at})"),
    "clear": Form("{0:atom}.Clear()"),
    "join": Form("Join({all})", checked="Join({all}, {at})"),
    "bool_text": Form('{0:or} ? "true" : "false"', TERNARY),
    "shuffle": Form("Shuffle({stream}, {0})"),
    "stream_position": Form("StreamPosition({stream})"),
    "seat_of": Form("{0:atom}.Seat", narrow=True),
    "widen": Form("(double){0:unary}", UNARY),
    "metrics": Form("new {type}()"),
    "measure": Form("{0}[{1}] = {2}"),
    "unmeasured": Form("{0}[{1}] = null"),
}
"""The rest depend on types or on their number of arguments: see `Expressions._special`."""

WIDE_ARGUMENT = {"add": 0, "sub": 0, "mul": 0, "neg": 0, "choose": 1}
WIDE_ARGUMENT |= {"range_stop": 1, "measure": 2, "ticked": 0}
"""The argument that must be a long, if all from there on are narrow, for the result to be one."""
