"""Expressions. One that needs statements adds them to the block, and gives what is left to run."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr
from playspec._codegen.lowering import calls, lists, queue, seats
from playspec._codegen.lowering.builder import FALSE, call, negation, op
from playspec._codegen.lowering.scope import Scope, copied, spliced
from playspec.spec._shared import code as c, types as t

OPERATORS = {"+": "add", "-": "sub", "*": "mul", "//": "div", "/": "div", "%": "mod"}
ORDERINGS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_MAX_CHOICES = 8


def expression(scope: Scope, node: c.Expr) -> Expr:
    # Not `used`: looping over a table would make every row look so.
    if isinstance(node, c.LocalRef):
        return scope.locals[node.name]
    value = scope.shallow(_expression(scope, c.known(node)))
    return scope.used(value) if scope.observed and isinstance(value.type, t.RowType) else value


def operands(scope: Scope, nodes: Iterable[c.Expr], *before: Expr) -> list[Expr]:
    return scope.in_order(nodes, partial(expression, scope), *before)


def formula(scope: Scope, node: c.Formula) -> Expr:
    """What is left of it must be used, or held, before `scope.at` moves on."""
    scope.reach(node.at)
    return expression(scope, node.expr)


def _expression(scope: Scope, node: c.AnyExpr) -> Expr:
    unit, type_ = scope.unit, node.type
    match node:
        case c.Literal():
            value = Const(type_, node.value)
            return scope.op(type_, "finite", value) if node.value == float("inf") else value
        case c.StateRef():
            return scope.old.get(node.name) or unit.named[node.name]
        case c.RunRef(_, "mover"):
            return call(unit.entries["mover"])
        case c.ParamRef() | c.RunRef():
            return unit.named[node.name]
        case c.Comparison():
            return _comparison(scope, node)
        case c.Arithmetic():
            return _arithmetic(scope, node)
        case c.BuiltinCall():
            return calls.builtin(scope, node)
        case c.ItemOf():
            return scope.op(type_, "item", *operands(scope, (node.items, node.index)))
        case c.FieldOf():
            return op(type_, "field", expression(scope, node.record), label=node.name)
        case c.RowLiteral():
            return Const(type_, node.index)
        case c.CellOf():
            row = scope.used(expression(scope, node.row))
            return op(type_, "entry", unit.columns[node.table, node.column], row)
        case c.EntryOf():
            return op(type_, "entry", *operands(scope, (node.entries, node.row)))
        case c.Logic():
            parts = [partial(expression, scope, it) for it in node.operands]
            return logic(scope, node.operator, parts)
        case c.DerivedRef() | c.FunctionCall() | c.ColumnCall():
            return calls.routine(scope, node)
        case c.Not():
            return negation(expression(scope, node.operand))
        case c.Conditional():
            return _conditional(scope, node)
        case c.Negate():
            operand = expression(scope, node.operand)
            if isinstance(operand, Const) and type(operand.value) is int:
                return Const(type_, -operand.value)
            return op(type_, "neg", operand)
        case c.Comprehension():
            return lists.comprehension(scope, node)
        case c.ListLiteral():
            return scope.op(type_, "list", *map(copied, operands(scope, node.items)))
        case c.RecordLiteral():
            return _record(scope, node)
        case c.MapLiteral():
            return _map(scope, node)
        case c.AllRows():
            lists.row_count(scope, node)
            return op(type_, "rows")
        case c.IdOf():
            return op(type_, "id", expression(scope, node.row))
        case c.Concat():
            joined = spliced(expression(scope, node.parts[0]))
            for part in node.parts[1:]:
                left, right = operands(scope, (part,), joined)
                joined = scope.shallow(concatenated(scope, left, spliced(right)))
            return joined
        case c.Widen(_, c.Literal(_, whole)):
            return Const(type_, float(whole))
        case c.Widen():
            return op(type_, "widen", expression(scope, node.operand))
        case c.PerceivedRef():
            return call(unit.tables["perceived"][node.name])
        case c.Legal():
            return _legal(scope, node)
        case c.Asking():
            if not unit.queue:
                return FALSE
            return queue.is_first(unit, node.question) if node.question else queue.any_waits(unit)
        case c.AskedValue():
            return queue.asked_value(scope, node)
        case c.Draw():
            return calls.draw(scope, node)
        case c.Intrinsic():
            return calls.hook(scope, node)
        case c.LocalRef() | c.ListMethod():
            raise AssertionError(f"{node} is lowered elsewhere")
        case _:
            assert_never(node)


def _legal(scope: Scope, node: c.Legal) -> Expr:
    guard, args = scope.unit.tables["guards"][node.verb], operands(scope, node.args)
    if not scope.unit.seating:
        return call(guard, *args)
    return op(t.BOOL, "and", seats.is_to_move(scope.unit), call(guard, *map(scope.hold, args)))


def concatenated(scope: Scope, left: Expr, right: Expr) -> Expr:
    return scope.op(left.type, "concat_text" if left.type == t.TEXT else "concat", left, right)


def _arithmetic(scope: Scope, node: c.Arithmetic) -> Expr:
    prefix = "real_" if isinstance(node.type, t.RealType) else ""
    value = expression(scope, node.first)
    for operator, operand in node.rest:
        pair = operands(scope, (operand,), value)
        value = scope.shallow(scope.op(node.type, prefix + OPERATORS[operator], *pair))
    # What has left the finite numbers cannot come back within one chain.
    return scope.op(node.type, "finite", value) if prefix else value


def _comparison(scope: Scope, node: c.Comparison) -> Expr:
    left, outer = expression(scope, node.first), scope.block

    def shared_by_two(operand: c.Expr) -> Expr:
        """The next link reads it too, from another block."""
        value = expression(scope, operand)
        if scope.block is outer or isinstance(value, Const):
            return scope.hold(value)
        var = ir.Var(value.type, "", "temporary")
        outer.append(ir.Declare(scope.at, var, None))
        scope.set(var, value)
        return var

    def link(operator: str, operand: c.Expr, is_last: bool) -> Expr:
        nonlocal left
        if is_last and operator.endswith("in"):
            found = lists.membership(scope, left, operand)
            return found if operator == "in" else negation(found)
        write = partial(expression, scope) if is_last else shared_by_two
        first, left = scope.in_order((operand,), write, left)
        return _compared(scope, first, operator, left)

    if len(node.rest) == 1:
        return link(*node.rest[0], True)
    links = [partial(link, *it, i == len(node.rest)) for i, it in enumerate(node.rest, 1)]
    return logic(scope, "and", links)


def _compared(scope: Scope, left: Expr, operator: str, right: Expr) -> Expr:
    if operator in ORDERINGS:
        return op(t.BOOL, ORDERINGS[operator], left, right)
    if operator in ("==", "!="):
        return (scope.helpers.equal if operator == "==" else scope.helpers.unequal)(left, right)
    found = scope.helpers.contains(left, right)
    return found if operator == "in" else negation(found)


def logic(scope: Scope, word: str, parts: Sequence[Callable[[], Expr]]) -> Expr:
    """`and` or `or`. The statements of a later operand run only if it is reached."""
    groups: list[tuple[ir.Block, list[Expr]]] = [([], [parts[0]()])]
    for part in parts[1:]:
        before, value = scope.apart(part)
        if before:
            groups.append((before, []))
        groups[-1][1].append(value)
    first, *rest = [it[0] if len(it) == 1 else op(t.BOOL, word, *it) for _, it in groups]
    if not rest:
        return first
    result = scope.temporary(t.BOOL, first)
    for (before, _), value in zip(groups[1:], rest, strict=True):
        goes_on = result if word == "and" else negation(result)
        scope.when(goes_on).extend([*before, ir.Set(scope.at, result, value)])
    return result


def _conditional(scope: Scope, node: c.Conditional) -> Expr:
    nodes = [*(it for pair in node.branches for it in pair), node.otherwise]
    parts = [scope.apart(partial(expression, scope, it)) for it in nodes]
    is_short = len(node.branches) <= _MAX_CHOICES and node.type != t.BOOL
    if is_short and not any(before for before, _ in parts[1:]):
        scope.block += parts[0][0]
        value = parts.pop()[1]
        while parts:
            yes, test = parts.pop()[1], parts.pop()[1]
            value = op(node.type, "choose", test, yes, value)
        return value
    result = scope.temporary(node.type)

    def run(position: int) -> Expr:
        scope.block += parts[position][0]
        return parts[position][1]

    def store(position: int) -> None:
        scope.set(result, run(position))

    last = len(parts) - 1
    choices = [(partial(run, i), partial(store, i + 1)) for i in range(0, last, 2)]
    scope.first_of(choices, partial(store, last))
    return result


def constant(scope: Scope, owner: str, name: str, value: c.Formula) -> Expr:
    """A field's default or a start value, as a value of its own."""
    var = scope.unit.constants[owner, name]
    return copied(var) if var else plain(scope, value.expr)


def plain(scope: Scope, node: c.Expr) -> Expr:
    """A constant that needs no statements. No observer hears of it."""
    return expression(Scope(scope.unit, scope.at, observed=False), node)


def _record(scope: Scope, node: c.RecordLiteral) -> Expr:
    fields = scope.unit.spec.records[node.record].fields
    written = dict(node.fields)
    values = operands(scope, written.values())
    if list(written) != [name for name in fields if name in written]:
        values = list(map(scope.hold, values))
    given = dict(zip(written, values, strict=True))
    args = [
        copied(given[name]) if name in given else constant(scope, node.record, name, it.default)
        for name, it in fields.items()
    ]
    return op(node.type, "record", *args)


def _map(scope: Scope, node: c.MapLiteral) -> Expr:
    rows, entries = scope.unit.spec.tables[node.table].rows, dict(node.entries)
    if node.fill is not None and not entries:
        fill = expression(scope, node.fill)
        return calls.unshared(scope, op(node.type, "repeat", fill, Const(t.INT, len(rows))))
    nodes = [it for row in rows if (it := entries.get(row, node.fill))]
    return op(node.type, "list", *map(copied, operands(scope, nodes)))
