"""The types of operator chains, whose operands are already checked."""

from collections.abc import Sequence

from .._model import code as c
from .._model.types import BOOL, INT, REAL, TEXT, ListType, Type
from .._syntax.tree import Syntax
from .inference import (
    BROKEN,
    BROKEN_EXPR,
    UNDECIDED,
    conversion_hint,
    is_open,
    settled,
    spelled,
    unify,
)
from .scope import Scope


def widened(expr: c.Expr) -> c.Expr:
    return c.Widen(REAL, expr) if expr.type == INT else expr


def widen_together(exprs: list[c.Expr]) -> list[c.Expr]:
    """All made real, if one of them is."""
    return [*map(widened, exprs)] if any(expr.type is REAL for expr in exprs) else exprs


def common_type(scope: Scope, exprs: Sequence[c.Expr], nodes: Sequence[Syntax], what: str) -> Type:
    found = UNDECIDED
    for expr, node in zip(exprs, nodes, strict=True):
        both = unify(found, expr.type)
        if both is None:
            message = f"{what} must have one type, but this is {spelled(expr.type)}"
            hint = conversion_hint(expr.type, found)
            scope.error(node.start, f"{message} and an earlier one is {spelled(found)}", hint)
            return BROKEN
        found = both
    return found


def arithmetic(scope: Scope, node: Syntax, operands: list[c.Expr]) -> c.Expr:
    nodes, operators = node.parts[::2], node.parts[1::2]
    lead = next((expr.type for expr in operands if expr.type is not UNDECIDED), INT)
    if lead is BROKEN:
        _refuse_division(scope, operators)
        return BROKEN_EXPR
    if (lead == TEXT or isinstance(lead, ListType)) and all(op.text == "+" for op in operators):
        found = common_type(scope, operands, nodes, "the operands of '+'")
        return c.Concat(found, tuple(settled(expr, found) for expr in operands))
    if isinstance(lead, ListType) and operators[0].text in "*-":
        hints = {"*": "use repeat(x, n)", "-": "write [x for x in xs if x not in ys]"}
        message = f"'{operators[0].text}' needs ints, but this is {spelled(lead)}"
        return scope.error(node.start, message, hints[operators[0].text])
    good = _refuse_division(scope, operators)
    for index, expr in enumerate(operands):
        if expr.type is not INT and expr.type is not REAL:
            what = f"an operand of '{operators[max(index - 1, 0)].text}'"
            if scope.fit(expr, INT, nodes[index], what).type is BROKEN:
                return BROKEN_EXPR
    return _numeric_chain(scope, operators, operands) if good else BROKEN_EXPR


def _refuse_division(scope: Scope, operators: Sequence[Syntax]) -> bool:
    slashes = [] if scope.reals else [op for op in operators if op.text == "/"]
    for slash in slashes:
        hint = "use // (rounds down), ceil_div(a, b), round_div(a, b) or scale(x, num, den)"
        scope.error(slash.offset, "the language has no '/', since it has no fractions", hint)
    return not slashes


def _numeric_chain(scope: Scope, operators: Sequence[Syntax], operands: list[c.Expr]) -> c.Expr:
    """Ints as far as they go, and reals from there on."""
    first = operands[0]
    rest = [(op.text, expr) for op, expr in zip(operators, operands[1:], strict=True)]
    if not scope.reals:
        return c.Arithmetic(INT, first, tuple(rest))
    turns = (i for i, (op, expr) in enumerate(rest) if op == "/" or expr.type is REAL)
    turn = 0 if first.type is REAL else next(turns, len(rest))
    if turn:
        first = c.Arithmetic(INT, first, tuple(rest[:turn]))
    for op in operators[turn:]:
        if op.text in ("//", "%"):
            return scope.error(op.offset, f"'{op.text}' needs ints, but is given a real", "use /")
    reals = tuple((op, widened(expr)) for op, expr in rest[turn:])
    return c.Arithmetic(REAL, widened(first), reals) if reals else first


def comparison(scope: Scope, node: Syntax, operands: list[c.Expr]) -> c.Expr:
    operators = node.parts[1::2]
    operands = widen_together(operands)
    for index, operator in enumerate(operators):
        left, right = operands[index : index + 2]
        if problem := _comparison_problem(operator.text, left.type, right.type):
            scope.error(operator.offset, *problem)
            break
    if len(operands) == 2 and "in" not in operators[0].text:
        both = unify(operands[0].type, operands[1].type) or BROKEN
        operands = [settled(expr, both) for expr in operands]
    rest = tuple((op.text, expr) for op, expr in zip(operators, operands[1:], strict=True))
    return c.Comparison(BOOL, operands[0], rest)


def _comparison_problem(operator: str, left: Type, right: Type) -> tuple[str, str | None] | None:
    if operator in ("==", "!="):
        if unify(left, right):
            return None
        message = (
            f"'{operator}' compares values of one type, not {spelled(left)} and {spelled(right)}"
        )
        return message, conversion_hint(right, left) or conversion_hint(left, right)
    if operator not in ("in", "not in"):
        for side in (left, right):
            if side is not BROKEN and side not in (INT, REAL):
                message = f"'{operator}' compares ints only, not {spelled(side)}"
                return message, conversion_hint(side, INT)
        return None
    if not isinstance(right, ListType):
        message = f"'{operator}' needs a list on its right, not {spelled(right)}"
        return None if is_open(right) else (message, "to compare two values, use ==")
    if left is REAL or unify(left, right.item) is None:
        message = f"'{operator}' cannot find {spelled(left)} in {spelled(right)}"
        return message, conversion_hint(left, right.item)
    return None
