"""What else one node might say: another operator, comparison or rounding, or a clause less."""

from collections.abc import Iterator
from typing import Any

from .._analysis import Site
from .._model import code as c, sections as s
from .._model.frozen import Frozen
from .._model.spec import CheckedSpec
from .._model.types import BOOL, INT
from .edit import Kind
from .nodes import constant

_OPPOSITES = {"==": "!=", "!=": "==", "in": "not in", "not in": "in"}
_ON_INTS = {
    "<": ("<=", ">"),
    "<=": ("<", "==", ">="),
    ">": (">=", "<"),
    ">=": (">", "==", "<="),
    "==": (">=", "<="),
    "!=": (">", "<"),
}
_ARITHMETIC = {"+": ("-",), "-": ("+",), "*": ("//",), "//": ("*", "%"), "%": ("//",)}
_ASSIGNMENTS = {"=": ("+=",), "+=": ("-=", "="), "-=": ("+=", "="), "*=": ("+=", "=")}
_PAIRS = (("min", "max"), ("argmin", "argmax"), ("any", "all"), ("first", "last"))
_TWINS = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}
_DIVISIONS = ("ceil_div", "round_div")


def variants(kind: Kind, spec: CheckedSpec, site: Site) -> Iterator[Frozen]:
    """Each has the node's type, and no effect that the node lacks."""
    if kind not in _BY_KIND:
        return
    for new in _BY_KIND[kind](site):
        called = (it.name for it in c.walk(new) if isinstance(it, c.BuiltinCall))
        # A function of the spec hides the built-in of its name.
        if not any(name in spec.functions or name in spec.records for name in called):
            yield new


def _constants(site: Site) -> Iterator[Frozen]:
    if isinstance(site.node, c.Literal) and site.node.value != "":
        yield site.node.replace(value="")


def _with_operator(chain: c.Arithmetic | c.Comparison, index: int, operator: str) -> c.Expr:
    link = operator, chain.rest[index][1]
    return chain.replace(rest=(*chain.rest[:index], link, *chain.rest[index + 1 :]))


def _comparisons(site: Site) -> Iterator[Frozen]:
    if isinstance(node := site.node, c.Comparison):
        for index, (operator, right) in enumerate(node.rest):
            others = _ON_INTS.get(operator, ()) if right.type == INT else ()
            for other in (*others, *filter(None, [_OPPOSITES.get(operator)])):
                yield _with_operator(node, index, other)


def _operators(site: Site) -> Iterator[Frozen]:
    match node := site.node:
        case c.Arithmetic():
            for index, (operator, _) in enumerate(node.rest):
                # A longer chain cannot mix sums with products.
                across = {"+": ("*",), "*": ("+",)}.get(operator, ()) if not node.rest[1:] else ()
                for other in (*_ARITHMETIC[operator], *across):
                    yield _with_operator(node, index, other)
        case c.Negate(operand=operand) if not isinstance(operand, c.Literal):
            yield operand
        case c.Logic():
            yield node.replace(operator="or" if node.operator == "and" else "and")
        case c.Assign() if node.target.type == INT:
            yield from (node.replace(operator=other) for other in _ASSIGNMENTS[node.operator])
        case c.BuiltinCall() if node.name in _TWINS:
            yield node.replace(name=_TWINS[node.name])


def chain_of(first: c.Expr, rest: tuple[tuple[str, c.Expr], ...]) -> c.Expr:
    return c.Arithmetic(INT, first, rest) if rest else first


def _roundings(site: Site) -> Iterator[Frozen]:
    match node := site.node:
        case c.Arithmetic(first=first, rest=rest):
            for index, (operator, divisor) in enumerate(rest):
                for name in _DIVISIONS if operator == "//" else ():
                    call = c.BuiltinCall(INT, name, (chain_of(first, rest[:index]), divisor))
                    yield chain_of(call, rest[index + 1 :])
        case c.BuiltinCall(name="ceil_div" | "round_div", args=[dividend, divisor]):
            yield chain_of(dividend, (("//", divisor),))
            yield from (node.replace(name=name) for name in _DIVISIONS if name != node.name)
        case c.BuiltinCall(name="scale", args=[x, num, den]):
            product = chain_of(x, (("*", num),))
            yield from (c.BuiltinCall(INT, name, (product, den)) for name in _DIVISIONS)


def is_condition(site: Site) -> bool:
    """Whether the node decides if something happens, and is not simply true or false."""
    node, outer = site.node, site.outer
    if not isinstance(node, c.Expr) or isinstance(node, c.Literal):
        return False
    if isinstance(outer, c.Branch | c.While | c.IfClause):
        return node is outer.condition
    if isinstance(outer, c.Conditional):
        return any(node is condition for condition, _ in outer.branches)
    if isinstance(outer, c.Formula) and node.type == BOOL:
        holder: Any = site.parent and site.parent.outer
        return isinstance(holder, s.Rule | s.Goal) or outer.at.startswith(
            ("/verbs/", "/questions/")
        )
    return False


def _negations(site: Site) -> Iterator[Frozen]:
    match node := site.node:
        case c.Not():
            yield node.operand
        case c.Comparison(rest=[(operator, _)]) if operator in _OPPOSITES:
            pass  # It is among the comparisons.
        case c.Expr() if is_condition(site) or isinstance(site.outer, c.Logic):
            yield c.Not(BOOL, node)


def _clauses(site: Site) -> Iterator[Frozen]:
    if is_condition(site) and not isinstance(site.outer, c.While):
        yield constant(True)
    match node := site.node:
        case c.Logic(operands=operands):
            for index in range(len(operands)):
                left = (*operands[:index], *operands[index + 1 :])
                yield node.replace(operands=left) if left[1:] else left[0]
        case c.Comparison(first=first, rest=rest) if rest[1:]:
            yield node.replace(first=rest[0][1], rest=rest[1:])
            yield node.replace(first=first, rest=rest[:-1])
        case c.BuiltinCall(name="min" | "max", args=[_, _] as args):
            yield from args
        case c.BuiltinCall(name="abs", args=[x]):
            yield x
        case c.BuiltinCall(name="clamp", args=[x, low, high]):
            yield node.replace(name="max", args=(x, low))
            yield node.replace(name="min", args=(x, high))


_BY_KIND = {
    "constant": _constants,
    "comparison": _comparisons,
    "operator": _operators,
    "rounding": _roundings,
    "negation": _negations,
    "clause": _clauses,
}
