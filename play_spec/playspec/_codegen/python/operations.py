"""Python for each operation of the IR.

A fault finds its place by its line, and Python's own errors stand for `index` and
`division_by_zero`, so those checks take no code.
"""

from typing import NamedTuple

# How tightly an expression binds, as in Python's grammar.
TERNARY, OR, AND, NOT, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(9)
_LEVELS = {"or": OR, "and": AND, "not": NOT, "sum": SUM, "product": PRODUCT, "unary": UNARY}
_LEVELS |= {"": TERNARY, "atom": ATOM}


class Source(NamedTuple):
    """`lazy` is a cheaper form for a list that is only looped over or searched."""

    text: str
    binds: int = ATOM
    lazy: str | None = None

    def __format__(self, place: str) -> str:
        """`{x:sum}` has brackets unless it binds at least as tightly as a sum."""
        if place == "lazy":
            return self.lazy or self.text
        return self.text if self.binds >= _LEVELS[place] else f"({self.text})"


class Form(NamedTuple):
    """Patterns over the arguments, `all` of them, the `label`, and the `stream` that it names.

    `checked` is for an operation that still has checks, where that takes other code.
    """

    plain: str
    binds: int = ATOM
    checked: str | None = None
    lazy: str | None = None


def _calls(names: str, prefix: str = "") -> dict[str, Form]:
    """`a=b` calls b for the operation a."""
    pairs = (name.partition("=") for name in names.split())
    return {name: Form(f"{prefix}{called or name}({{all}})") for name, _, called in pairs}


def _infix(signs: dict[str, str], left: str, right: str, binds: int) -> dict[str, Form]:
    return {name: Form(f"{{0:{left}}} {it} {{1:{right}}}", binds) for name, it in signs.items()}


_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}

FORMS: dict[str, Form] = {
    **_infix({"add": "+", "sub": "-", "real_add": "+", "real_sub": "-"}, "sum", "product", SUM),
    **_infix({"mul": "*", "div": "//", "mod": "%"}, "product", "unary", PRODUCT),
    **_infix({"real_mul": "*", "real_div": "/"}, "product", "unary", PRODUCT),
    **_infix(_COMPARISONS | {"contains": "in"}, "sum", "sum", COMPARISON),
    **_calls("abs sign min max clamp int ceil_div round_div scale compound any all argmin argmax"),
    **_calls("isqrt=square_root pow=power index=index_of slice=sliced unique_by sort_by sorted"),
    **_calls("unfilled insert quoted finite shown_real ticked=_ticked parsed=json.loads"),
    **_calls("widen=float real_abs=abs real_min=min real_max=max real_clamp real_json=repr"),
    **_calls("real_sqrt=sqrt real_exp=exp real_log=log real_pow=pow", "math."),
    **_calls("real_sin=sin real_cos=cos", "math."),
    **_calls("roll chance weighted bag", "{stream}."),
    "shuffle": Form("{stream}.shuffle({0:lazy})"),
    "stream_position": Form("{stream}.position"),
    "neg": Form("-{0:unary}", UNARY),
    "not": Form("not {0:not}", NOT),
    "choose": Form("{1:or} if {0:or} else {2}", TERNARY),
    "position": Form("{0:atom}"),
    "list": Form("[{all}]", checked="fitted([{all}])"),
    "len": Form("len({0:lazy})"),
    "entry": Form("{0:atom}[{1}]"),
    "first": Form("{0:atom}[0]"),
    "last": Form("{0:atom}[-1]"),
    "least": Form("min({0:lazy})"),
    "greatest": Form("max({0:lazy})"),
    "sum": Form("sum({0:lazy})", checked="checked_sum({0:lazy})"),
    "count": Form("{0:atom}.count({1})"),
    "copy": Form("{0:atom}.copy()"),
    "reversed": Form("{0:atom}[::-1]"),
    "unique": Form("list(dict.fromkeys({0:lazy}))", lazy="dict.fromkeys({0:lazy})"),
    "range": Form("list(range({all}))", checked="list(span({all}))", lazy="range({all})"),
    "range_stop": Form("{1:atom}", checked="range_stop({all})"),
    "repeat": Form("[{0}] * {1:atom}", PRODUCT, "repeated({all})"),
    "concat": Form("{0:sum} + {1:product}", SUM, "fitted({0:sum} + {1:product})"),
    "concat_text": Form("{0:sum} + {1:product}", SUM, "fitted({0:sum} + {1:product})"),
    "join": Form("{1:atom}.join({0})", checked="joined({all})"),
    "push": Form("{0:atom}.append({1})", checked="push({all})"),
    "emit": Form("{0:atom}.append({1})", checked="emit({all})"),
    "extend": Form("{0:atom}.extend({1})", checked="extend({all})"),
    "pop": Form("{0:atom}.pop()"),
    "remove": Form("{0:atom}.remove({1})"),
    "clear": Form("{0:atom}.clear()"),
    "bool_text": Form('"true" if {0:or} else "false"', TERNARY),
    "param": Form("params[{label}]"),
    "metrics": Form("{{}}"),
    "measure": Form("{0}[{1}] = {2}"),
    "unmeasured": Form("{0}[{1}] = None"),
}
"""The rest depend on types or on their number of arguments: see `Expressions._special`."""
