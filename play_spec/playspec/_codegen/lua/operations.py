"""Lua for each operation of the IR. A row counts from 1, so it indexes a map or a column."""

from typing import NamedTuple

from playspec._codegen.lua.source import AND, COMPARISON, OR, PREFIX, PRODUCT, SUM, UNARY

HELPERS = {
    name: module
    for module, names in {
        "errors": "trap",
        "text": "int_text length fitted_text join quoted shown_real",
        "numbers": "checked mul div mod ceil_div round_div sign clamp isqrt pow scale compound"
        " finite",
        "lists": "item set_item last index contains count sum least greatest argmin argmax slice"
        " copy reversed range_stop range repeated sorted sort_by unique fitted push emit insert"
        " extend concat take pop remove clear roomy",
        "streams": "roll pick chance weighted shuffle bag",
        "watch": "tick ticked attempt",
        "math": "abs floor min max sqrt exp log sin cos",
    }.items()
    for name in names.split()
}
"""The functions that the rules call, and the module of each."""


class Form(NamedTuple):
    """Patterns over the arguments, and `all` of them. `$name` is a helper, `stream` is the one
    that the label names, and `at` is a last argument that gives a fault's place.

    `checked` is for an operation that still has checks, where that takes other code.
    """

    plain: str
    binds: int = PREFIX
    checked: str | None = None


def _calls(names: str, first: str = "") -> dict[str, Form]:
    """`a=b` calls b for the operation a."""
    pairs = (name.partition("=") for name in names.split())
    return {name: Form(f"${called or name}({first}{{all}}{{at}})") for name, _, called in pairs}


_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "~="}

FORMS: dict[str, Form] = {
    **{k: Form(f"{{0:sum}} {it} {{1:sum}}", COMPARISON) for k, it in _COMPARISONS.items()},
    **_calls("abs sign min max clamp ceil_div round_div isqrt pow scale compound quoted"),
    **_calls("contains count index remove last sum least greatest argmin argmax copy sorted"),
    **_calls("reversed unique unique_by=unique slice sort_by range repeat=repeated concat"),
    **_calls("push emit insert extend take pop clear shown_real"),
    **_calls("real_abs=abs real_min=min real_max=max real_clamp=clamp"),
    **_calls("roll chance pick weighted shuffle bag", "{stream}, "),
    "add": Form("{0:sum} + {1:product}", SUM, "$checked({0:sum} + {1:product}{at})"),
    "sub": Form("{0:sum} - {1:product}", SUM, "$checked({0:sum} - {1:product}{at})"),
    "mul": Form("{0:product} * {1:unary}", PRODUCT, "$mul({all}{at})"),
    "div": Form("$floor({0:product} / {1:unary})", checked="$div({all}{at})"),
    "mod": Form("$mod({all}{at})"),
    "neg": Form("-{0:atom}", UNARY),
    "int": Form("{0:and} and 1 or 0", OR),
    "not": Form("not {0:unary}", UNARY),
    "choose": Form("{0:and} and {1:comparison} or {2:and}", OR),
    "position": Form("{0:sum} - 1", SUM),
    "unfilled": Form("{{}}", AND),
    "len": Form("#{0:atom}", UNARY),
    "entry": Form("{0:prefix}[{1}]"),
    "first": Form("{0:prefix}[1]", checked="$item({0}, 0{at})"),
    "any": Form("$contains(true, {0})"),
    "all": Form("not $contains(false, {0})", UNARY),
    **_calls("range_stop"),
    "join": Form("table.concat({all})", checked="$join({all}{at})"),
    "concat_text": Form("{0:sum} .. {1:sum}", COMPARISON, "$fitted_text({0:sum} .. {1:sum}{at})"),
    "bool_text": Form("tostring({0})"),
    "stream_position": Form("{stream}.position"),
    "seat_of": Form("{0:prefix}[2]"),
    "metrics": Form("{{}}", AND),
    "widen": Form("{0:sum} + 0.0", SUM),
    "real_add": Form("{0:sum} + {1:product}", SUM),
    "real_sub": Form("{0:sum} - {1:product}", SUM),
    "real_mul": Form("{0:product} * {1:unary}", PRODUCT),
    "finite": Form("$finite({0})"),
    "real_div": Form("$finite({0:product} / {1:unary})"),
    "real_pow": Form("$finite({0:atom} ^ {1:atom})"),
    **{f"real_{it}": Form(f"$finite(${it}({{0}}))") for it in ("sqrt", "exp", "log", "sin", "cos")},
    "ticked": Form("$ticked({0}{at})"),
}
"""The rest depend on types or on their number of arguments: see `Expressions._special`."""
