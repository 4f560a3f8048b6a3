"""Expressions."""

from collections.abc import Callable, Sequence
from typing import Any

from playspec.sim._compiler import integers
from playspec.sim._compiler.builtins import builtin, ranged, same_items
from playspec.sim._compiler.code import (
    AND,
    ATOM,
    COMPARISON,
    CONSTANT,
    FRESH,
    NOT,
    OR,
    PRODUCT,
    SUM,
    TERNARY,
    Code,
    call,
    either,
    number,
    string,
)
from playspec.sim._compiler.scope import PULSE, Scope
from playspec.sim._compiler.unit import Line, Summary
from playspec.sim._compiler.values import PULSE_WEIGHT, is_mutable, item_type
from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH
from playspec.spec._model import code as c
from playspec.spec._model import types as t

# Python refuses 200 open brackets, and a node may add three.
_MAX_DEPTH = 30
_MAX_CHOICES = 8
_NODE_WEIGHT = 0.1


def expression(scope: Scope, node: c.Expr, *, is_read: bool = True) -> Code:
    outer, scope.depth = scope.depth, 0
    code = _WRITERS[type(node)](scope, node)
    # Not a local: looping over a table would make every row look used.
    is_used = scope.observed and is_read and not isinstance(node, c.LocalRef)
    if is_used and isinstance(node.type, t.RowType):
        code = used(scope, node.type.table, code)._replace(depth=code.depth)
    scope.spend(_NODE_WEIGHT)
    if scope.unpaced > 16 * PULSE_WEIGHT:
        code, scope.unpaced = code.renamed(f"({code.text}, {PULSE})[0]"), 0
    roots = code.roots if is_mutable(node.type) else FRESH
    code = _shallow(
        scope, code._replace(depth=max(code.depth, scope.depth + 1), roots=roots), node.type
    )
    scope.depth = max(outer, code.depth)
    return code


def _shallow(scope: Scope, code: Code, type_: t.Type) -> Code:
    return scope.apart(code, type_) if code.depth > _MAX_DEPTH else code


def owned(scope: Scope, node: c.Expr) -> Code:
    return scope.own(expression(scope, node), node.type)


def announced(scope: Scope, at: str, node: c.Expr) -> Code:
    """An expression that is a line of its own, to an observer."""
    scope.at = at
    code = expression(scope, node)
    return code.renamed(f"({scope.reached(at)}, {code.text})[1]") if scope.observed else code


def formula(scope: Scope, node: c.Formula) -> Code:
    return announced(scope, node.at, node.expr)


def as_json(scope: Scope, code: Code, type_: t.Type) -> str:
    """An int, a bool, text or a row in its JSON form."""
    if isinstance(type_, t.RowType):
        return f"{scope.unit.name[type_.table]}.ids[{code.text}]"
    return code.text


def _literal(scope: Scope, node: c.Literal) -> Code:
    if isinstance(node.value, str):
        return Code(string(node.value), size=len(node.value))
    if isinstance(node.value, float):
        return Code(repr(node.value) if node.value < float("inf") else 'fail("domain")')
    return Code(repr(node.value)) if isinstance(node.value, bool) else number(node.value)


def used(scope: Scope, table: str, row: Code) -> Code:
    return Code(f"_used({scope.unit.name[table]}, {row.text})") if scope.observed else row


def _row(scope: Scope, node: c.RowLiteral) -> Code:
    return Code(scope.unit.row(node.table, node.index))


def _all_rows(scope: Scope, node: c.AllRows) -> Code:
    count = len(scope.unit.spec.tables[node.table].rows)
    lazy = f"range({count})" if count <= MAX_LENGTH else f"span(0, {count})"
    return ranged(scope, lazy, 0, count - 1, min(count, MAX_LENGTH))


def _param(scope: Scope, node: c.ParamRef) -> Code:
    param = scope.unit.spec.params[node.name]
    low = -MAX_INT if param.min is None else param.min
    return Code(scope.unit.name[node.name], ATOM, low, MAX_INT if param.max is None else param.max)


def _state(scope: Scope, node: c.StateRef) -> Code:
    name = scope.old.get(node.name) or scope.unit.name[node.name]
    return Code(name, roots=frozenset({node.name}))


def _derived(scope: Scope, node: c.DerivedRef) -> Code:
    summary = scope.unit.summaries["", node.name]
    scope.called(summary)
    if summary.inlined:
        return summary.inlined
    return summary.result.renamed(f"{summary.result.text}()")


def _list(scope: Scope, node: c.ListLiteral) -> Code:
    items = [owned(scope, item) for item in node.items]
    scope.spend(len(items) + 1)
    text = f"[{', '.join(item.text for item in items)}]"
    text = f"fitted({text})" if len(items) > MAX_LENGTH else text
    return either(text, ATOM, items)._replace(size=len(items))


def _record(scope: Scope, node: c.RecordLiteral) -> Code:
    unit = scope.unit
    fields = unit.spec.records[node.record].fields
    given = {name: owned(scope, value).text for name, value in node.fields}
    for name, field in fields.items():
        if name not in given:
            given[name] = scope.own(unit.field_defaults[node.record, name], field.type).text
    scope.spend(len(fields) + 1)
    in_order = [name for name, _ in node.fields]
    if not unit.options.readable and in_order == [name for name in fields if name in set(in_order)]:
        return Code(call(unit.name[node.record], *(given[name] for name in fields)))
    slots = scope.values.slots[node.record]
    return Code(
        call(unit.name[node.record], *(f"{slots[name]}={it}" for name, it in given.items()))
    )


def _map(scope: Scope, node: c.MapLiteral) -> Code:
    entries = dict(node.entries)
    if node.fill is not None and not entries:
        count = c.Literal(t.INT, len(scope.unit.spec.tables[node.table].rows))
        if isinstance(count.value, int) and count.value <= MAX_LENGTH:
            return expression(
                scope, c.BuiltinCall(t.ListType(node.fill.type), "repeat", (node.fill, count))
            )
    values = [entries.get(row, node.fill) for row in scope.unit.spec.tables[node.table].rows]
    return Code(f"[{', '.join(owned(scope, value).text for value in values if value)}]")


def loop_header(scope: Scope, clause: c.ForClause | c.For, source: Code) -> str:
    """`for x in xs`, with its variables bound."""
    item = scope.bind(clause.name, item_type(clause.source.type), source.part(""))[0]
    if clause.index is None:
        return f"for {item} in {scope.lazily(source)}"
    index = scope.bind(clause.index, t.INT, Code("", low=0, high=max(source.size - 1, 0)))[0]
    return f"for {index}, {item} in enumerate({scope.lazily(source)})"


def loop_source(scope: Scope, node: c.Expr) -> Code:
    """The list of a comprehension's `for`."""
    scope.iterables += 1
    code = expression(scope, node)
    scope.iterables -= 1
    return code


def _kept_if_constant(scope: Scope, node: c.Comprehension) -> Code:
    """A comprehension that reads only constants is computed the first time that it is reached."""
    unit = scope.unit
    if unit.options.readable or scope.observed or scope.once or not unit.analysis.is_constant(node):
        return _comprehension(scope, node)
    inner = Scope(unit, scope.at, observed=False)
    inner.once = True
    code, name = _comprehension(inner, node), unit.part_name()
    unit.declare(f"{name}_value: Any = None")
    inner.assign(f"{name}_value", code.text)
    inner.line(f"return {name}_value")
    scope.called(inner.finish(name, "Any", paced=True)._replace(weight=0))
    return code.renamed(f"{name}() if {name}_value is None else {name}_value", TERNARY)._replace(
        roots=CONSTANT
    )


def _comprehension(scope: Scope, node: c.Comprehension) -> Code:
    clauses: list[str] = []
    loops: list[tuple[int, float, Code]] = []
    size = 1
    scope.frames += 1
    with scope.lifetime():
        for clause in node.clauses:
            if isinstance(clause, c.IfClause):
                clauses.append(f"if {expression(scope, clause.condition).within(OR)}")
                continue
            source = loop_source(scope, clause.source)
            clauses.append(loop_header(scope, clause, source))
            loops.append((len(clauses), scope.weight, source))
            size = min(size * source.size, MAX_LENGTH + 1)
        first = node.clauses[0]
        assert isinstance(first, c.ForClause)
        filters = len(loops) == 1 and node.item == c.LocalRef(node.item.type, first.name)
        item = expression(scope, node.item) if filters else owned(scope, node.item)
    scope.spend(1)
    for position, since, source in reversed(loops):
        if scope.repeat(since, source.size):
            clauses.insert(position, f"if {PULSE}")
    inner = f"{item.text} {' '.join(clauses)}"
    text = f"gathered({inner})" if size > MAX_LENGTH else f"[{inner}]"
    if filters:
        return same_items(loops[0][2], node.type, text)
    return Code(text, ATOM, item.low, item.high, min(size, MAX_LENGTH))


def slot(scope: Scope, node: c.FieldOf) -> str:
    assert isinstance(node.record.type, t.RecordType)
    return scope.values.slots[node.record.type.record][node.name]


def _field(scope: Scope, node: c.FieldOf) -> Code:
    record = expression(scope, node.record)
    return Code(f"{record.within(ATOM)}.{slot(scope, node)}", roots=record.roots)


def _cell(scope: Scope, node: c.CellOf) -> Code:
    column = scope.unit.columns[node.table, node.column]
    row = used(scope, node.table, expression(scope, node.row))
    return column.renamed(f"{column.text}[{row.text}]")


def _id(scope: Scope, node: c.IdOf) -> Code:
    return Code(as_json(scope, expression(scope, node.row), node.row.type))


def _item(scope: Scope, node: c.ItemOf) -> Code:
    items = expression(scope, node.items)
    index = integers.forward(scope, expression(scope, node.index))
    return items.part(f"{scope.lazily(items) if items.lazy else items.within(ATOM)}[{index.text}]")


def _entry(scope: Scope, node: c.EntryOf) -> Code:
    entries = expression(scope, node.entries)
    return entries.part(f"{entries.within(ATOM)}[{expression(scope, node.row).text}]")


def _arithmetic(scope: Scope, node: c.Arithmetic) -> Code:
    code = expression(scope, node.first)
    for operator, operand in node.rest:
        right = expression(scope, operand)
        if node.type == t.REAL:
            binds = SUM if operator in "+-" else PRODUCT
            text = f"{code.within(binds)} {operator} {right.within(binds + 1)}"
            code = Code(text, binds, depth=max(code.depth, right.depth) + 1)
        else:
            code = integers.checked(scope, integers.operation(code, operator, right))
        code = _shallow(scope, code, node.type)
    # What has left the finite numbers cannot come back within one chain.
    return Code(call("finite", code), depth=code.depth) if node.type == t.REAL else code


def concatenated(scope: Scope, left: Code, right: Code) -> Code:
    size = left.size + right.size
    scope.spend(min(size, MAX_LENGTH))
    code = either(f"{left.within(SUM)} + {right.within(SUM + 1)}", SUM, (left, right))
    if size > MAX_LENGTH:
        code = code.renamed(f"fitted({code.text})")
    depth = max(left.depth, right.depth) + 1
    return code._replace(size=min(size, MAX_LENGTH), roots=FRESH, depth=depth)


def spliced(scope: Scope, node: c.Expr) -> Code:
    """A list or text whose items are about to join another's."""
    copies = isinstance(node.type, t.ListType) and is_mutable(node.type.item)
    return owned(scope, node) if copies else expression(scope, node)


def _concat(scope: Scope, node: c.Concat) -> Code:
    code = spliced(scope, node.parts[0])
    for part in node.parts[1:]:
        code = _shallow(scope, concatenated(scope, code, spliced(scope, part)), node.type)
    return code


def _comparison(scope: Scope, node: c.Comparison) -> Code:
    words = [expression(scope, node.first).within(SUM)]
    for position, (operator, operand) in enumerate(node.rest, 1):
        right = expression(scope, operand)
        if is_mutable(operand.type):
            scope.scan(scope.values.weight(operand.type) * right.size // MAX_LENGTH)
        searched = operator.endswith("in") and position == len(node.rest)
        words += [operator, (searched and right.lazy) or right.within(SUM)]
    return Code(" ".join(words), COMPARISON)


def _logic(scope: Scope, node: c.Logic) -> Code:
    binds = AND if node.operator == "and" else OR
    operands = [expression(scope, operand).within(binds + 1) for operand in node.operands]
    return Code(f" {node.operator} ".join(operands), binds)


def _conditional(scope: Scope, node: c.Conditional) -> Code:
    branches = [
        (expression(scope, test), expression(scope, value)) for test, value in node.branches
    ]
    otherwise = expression(scope, node.otherwise)
    values = [*(value for _, value in branches), otherwise]
    if len(branches) <= _MAX_CHOICES:
        words = [f"{value.within(OR)} if {test.within(OR)} else " for test, value in branches]
        scope.depth += len(branches) // 2
        return either("".join(words) + otherwise.text, TERNARY, values)
    lines = []
    for test, value in branches:
        lines += [Line(1, f"if {test.text}:", scope.at), Line(2, f"return {value.text}", scope.at)]
    lines.append(Line(1, f"return {otherwise.text}", scope.at))
    return either(scope.set_apart(lines, node.type), ATOM, values)


def _invoke(scope: Scope, summary: Summary, nodes: Sequence[c.Expr], args: list[Code]) -> Code:
    """Arguments are read-only, so one is copied only if the callee may change what it shares."""
    args = [
        arg if arg.roots.isdisjoint(summary.writes) else scope.own(arg, node.type)
        for node, arg in zip(nodes, args, strict=True)
    ]
    scope.called(summary)
    code = summary.result.renamed(call(summary.result.text, *args))
    if summary.shares_args:
        return code._replace(roots=code.roots.union(*(arg.roots for arg in args)))
    return code


def _function(scope: Scope, node: c.FunctionCall) -> Code:
    args = [expression(scope, arg) for arg in node.args]
    return _invoke(scope, scope.unit.summaries["", node.name], node.args, args)


def _column(scope: Scope, node: c.ColumnCall) -> Code:
    row = used(scope, node.table, expression(scope, node.row))
    args = [row, *(expression(scope, arg) for arg in node.args)]
    return _invoke(
        scope, scope.unit.summaries[node.table, node.column], (node.row, *node.args), args
    )


def _legal(scope: Scope, node: c.Legal) -> Code:
    args = [expression(scope, arg) for arg in node.args]
    return _invoke(scope, scope.unit.guards[node.verb], node.args, args)


def _draw(scope: Scope, node: c.Draw) -> Code:
    args = [expression(scope, arg) for arg in node.args]
    method = f"{scope.unit.name[node.stream]}.{node.method}"
    match node.method:
        case "roll":
            return Code(call(method, *args), ATOM, args[0].low, max(args[0].low, args[1].high))
        case "pick" if isinstance(node.type, t.RowType):
            return Code(call(method, args[0].iterable, f"{scope.unit.name[node.type.table]}.ids"))
        case "pick":
            return args[0].part(call(method, args[0].iterable))
        case "weighted":
            scope.spend(args[0].size)
            if scope.unit.options.probed and (ids := scope.unit.analysis.weighed_ids(node)):
                args.append(expression(scope, ids))
            return Code(call(method, *args), low=0, high=args[0].size)
        case "shuffle":
            scope.spend(args[0].size)
            return same_items(args[0], node.type, call(method, args[0].iterable))
    return Code(call(method, *args))


def _intrinsic(scope: Scope, node: c.Intrinsic) -> Code:
    args = [expression(scope, arg) for arg in node.args]
    owner = scope.unit.name[node.stream] if node.stream else "observer"
    roots = FRESH.union(*(args[position].roots for position in node.shares))
    return Code(call(f"{owner}.{node.name}", *args), roots=roots)


def _widen(scope: Scope, node: c.Widen) -> Code:
    if isinstance(node.operand, c.Literal):
        return Code(repr(float(node.operand.value)))
    return Code(call("float", expression(scope, node.operand)))


_WRITERS: dict[type, Callable[[Scope, Any], Code]] = {
    c.Literal: _literal,
    c.RowLiteral: _row,
    c.AllRows: _all_rows,
    c.LocalRef: lambda scope, node: scope.locals[node.name],
    c.ParamRef: _param,
    c.StateRef: _state,
    c.DerivedRef: _derived,
    c.PerceivedRef: lambda scope, node: Code(f"{scope.unit.perceived[node.name]}()"),
    c.RunRef: lambda scope, node: Code(node.name, low=0),
    c.ListLiteral: _list,
    c.RecordLiteral: _record,
    c.MapLiteral: _map,
    c.Comprehension: _kept_if_constant,
    c.FieldOf: _field,
    c.CellOf: _cell,
    c.IdOf: _id,
    c.ItemOf: _item,
    c.EntryOf: _entry,
    c.Negate: lambda scope, node: integers.negated(expression(scope, node.operand)),
    c.Not: lambda scope, node: Code(f"not {expression(scope, node.operand).within(NOT)}", NOT),
    c.Widen: _widen,
    c.Arithmetic: _arithmetic,
    c.Concat: _concat,
    c.Comparison: _comparison,
    c.Logic: _logic,
    c.Conditional: _conditional,
    c.BuiltinCall: lambda scope, node: builtin(
        scope, node, [expression(scope, it) for it in node.args]
    ),
    c.FunctionCall: _function,
    c.ColumnCall: _column,
    c.Draw: _draw,
    c.Intrinsic: _intrinsic,
    c.Legal: _legal,
}
