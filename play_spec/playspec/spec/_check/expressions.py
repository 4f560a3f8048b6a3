"""Gives each expression its type."""

from typing import assert_never, cast

from .._hints import scale_hint
from .._model import code as c
from .._model.types import BOOL, INT, REAL, TEXT, ListType, MapType, RowType, Type
from .._syntax.tokens import literal_value
from .._syntax.tree import ExpressionKind, Syntax
from . import calls, operators, questions
from .inference import BROKEN, BROKEN_EXPR, UNDECIDED, list_of, settled, spelled
from .names import read_member, read_name, read_own
from .scope import Scope

_LITERAL_TYPES = {int: INT, bool: BOOL, str: TEXT, float: REAL}


def infer(scope: Scope, node: Syntax) -> c.Expr:
    match kind := cast(ExpressionKind, node.kind):
        case "name":
            expr = read_name(scope, node)
        case "literal":
            expr = _literal(scope, node)
        case "attribute":
            expr = _attribute(scope, node)
        case "call" | "method":
            expr = calls.call_for_value(scope, node)
        case "index":
            expr = _index(scope, node)
        case "sum" | "product":
            expr = _arithmetic(scope, node)
        case "comparison":
            expr = _comparison(scope, node)
        case "logic":
            expr = _logic(scope, node)
        case "prefix":
            expr = _prefix(scope, node)
        case "conditional":
            expr = _conditional(scope, node)
        case "list":
            expr = _list(scope, node)
        case "comprehension":
            expr = _comprehension(scope, node)
        case "named":
            expr = _named(scope, node)
        case _:
            assert_never(kind)
    return scope.placed(expr, node)


def check(scope: Scope, node: Syntax, wanted: Type, what: str) -> c.Expr:
    return scope.fit(infer(scope, node), wanted, node, what)


def literal(value: int | bool | str | float) -> c.Expr:
    return c.Literal(_LITERAL_TYPES[type(value)], value)


def loop_clause(scope: Scope, node: Syntax, role: str = "loop variable") -> c.ForClause:
    """Checks `x in xs` or `i, x in xs`, and declares its variables."""
    source = infer(scope, node.parts[-1])
    return declare_loop(scope, node, source, role)


def declare_loop(scope: Scope, node: Syntax, source: c.Expr, role: str) -> c.ForClause:
    *index, name, source_node = node.parts
    item = scope.item_type(source, source_node)
    if index:
        scope.declare(index[0], INT, role)
    scope.declare(name, item, role)
    return scope.placed(c.ForClause(index[0].text if index else None, name.text, source), node)


def _literal(scope: Scope, node: Syntax) -> c.Expr:
    value = literal_value(node.text)
    if isinstance(value, float) and not scope.reals:
        message = f"{node.text} is not an int: only perceived formulas have decimals"
        return scope.error(node.offset, message, scale_hint(node.text))
    return literal(value)


def _attribute(scope: Scope, node: Syntax) -> c.Expr:
    if questions.is_named(scope, node.parts[0]):
        return questions.asked_value(scope, node)
    return read_member(scope, infer(scope, node.parts[0]), node)


def _index(scope: Scope, node: Syntax) -> c.Expr:
    return read_item(scope, read_own(scope, node) or infer(scope, node.parts[0]), node)


def read_item(scope: Scope, owner: c.Expr, node: Syntax) -> c.Expr:
    found, key = owner.type, node.parts[1]
    if isinstance(found, ListType):
        index = check(scope, key, INT, "an index")
        match index:
            case c.Negate(operand=c.Literal(value=value)) if value:
                hint = "it does not count from the end: write last(xs), or xs[len(xs) - 1]"
                scope.warn(key.start, "a negative index is always a fault", hint)
        return c.ItemOf(found.item, owner, index)
    if isinstance(found, MapType):
        return c.EntryOf(found.value, owner, check(scope, key, RowType(found.table), "the key"))
    infer(scope, key)
    if found is BROKEN:
        return BROKEN_EXPR
    kind = "an item of []" if found is UNDECIDED else spelled(found)
    return scope.error(node.offset, f"{kind} cannot be indexed", "only lists and maps can")


def _prefix(scope: Scope, node: Syntax) -> c.Expr:
    operand = node.parts[0]
    if node.text == "not":
        return c.Not(BOOL, check(scope, operand, BOOL, "the operand of 'not'"))
    value = infer(scope, operand)
    if value.type is not REAL:
        value = scope.fit(value, INT, operand, "the operand of '-'")
    return c.Negate(value.type, value)


def _arithmetic(scope: Scope, node: Syntax) -> c.Expr:
    return operators.arithmetic(scope, node, [infer(scope, part) for part in node.parts[::2]])


def _comparison(scope: Scope, node: Syntax) -> c.Expr:
    return operators.comparison(scope, node, [infer(scope, part) for part in node.parts[::2]])


def _logic(scope: Scope, node: Syntax) -> c.Expr:
    what = f"an operand of '{node.text}'"
    return c.Logic(BOOL, node.text, tuple([check(scope, part, BOOL, what) for part in node.parts]))


def _conditional(scope: Scope, node: Syntax) -> c.Expr:
    conditions = [check(scope, part, BOOL, "a condition") for part in node.parts[1::2]]
    values = operators.widen_together([infer(scope, part) for part in node.parts[::2]])
    found = operators.common_type(scope, values, node.parts[::2], "the values of 'if' and 'else'")
    *chosen, otherwise = (settled(value, found) for value in values)
    return c.Conditional(found, tuple(zip(conditions, chosen, strict=True)), otherwise)


def _list(scope: Scope, node: Syntax) -> c.Expr:
    items = [infer(scope, part) for part in node.parts]
    found = operators.common_type(scope, items, node.parts, "a list's items")
    return c.ListLiteral(_list_type(scope, found, node), tuple([settled(x, found) for x in items]))


def _comprehension(scope: Scope, node: Syntax) -> c.Expr:
    clauses: list[c.ForClause | c.IfClause] = []
    with scope.nested():
        for clause in node.parts[1:]:
            if clause.kind == "loop":
                clauses.append(loop_clause(scope, clause))
            else:
                clauses.append(c.IfClause(check(scope, clause.parts[0], BOOL, "a condition")))
        item = infer(scope, node.parts[0])
    return c.Comprehension(_list_type(scope, item.type, node), item, tuple(clauses))


def _list_type(scope: Scope, item: Type, node: Syntax) -> Type:
    if item is REAL:
        return scope.error(node.offset, "a list cannot hold reals", "keep its items ints").type
    return scope.shallow(list_of(item), node)


def _named(scope: Scope, node: Syntax) -> c.Expr:
    infer(scope, node.parts[0])
    hint = "only a record's fields are given by name; to compare, use =="
    return scope.error(node.offset, f"'{node.text}=': arguments go by position", hint)
