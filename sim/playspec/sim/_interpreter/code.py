"""Expressions and blocks. Each kind of node has one rule, which `evaluate` or `execute` finds."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from playspec.sim._interpreter import builtins
from playspec.sim._interpreter.order import operands
from playspec.sim._interpreter.primitives import Value, copy
from playspec.sim._interpreter.questions import Asked
from playspec.sim._interpreter.run import Locals, Run
from playspec.sim._runtime.canonical import MAX_LENGTH, Action
from playspec.sim._runtime.machine import MAX_QUESTIONS
from playspec.spec._shared import Frozen, code as c, sections as s, types as t

MAX_EVENTS = 1000

_COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
}


@dataclass(frozen=True)
class Exit:
    """How a block was left early: the statement that did it, and its value."""

    statement: c.Statement
    value: Value = None


Rule = TypeVar("Rule", bound=Callable[..., Value])
RULES: dict[type, Callable[[Any, Run, Locals], Value]] = {
    c.Literal: lambda node, run, names: node.value,
    c.RowLiteral: lambda node, run, names: node.id,
    c.AllRows: lambda node, run, names: list(run.spec.tables[node.table].rows),
    c.LocalRef: lambda node, run, names: names[node.name],
    c.ParamRef: lambda node, run, names: run.params[node.name],
    c.StateRef: lambda node, run, names: run.state[node.name],
    c.RunRef: lambda node, run, names: (
        mover(run) if node.name == "mover" else getattr(run, node.name)
    ),
    c.FieldOf: lambda node, run, names: evaluate(node.record, run, names)[node.name],
    c.IdOf: lambda node, run, names: evaluate(node.row, run, names),
    c.Not: lambda node, run, names: not evaluate(node.operand, run, names),
    c.Break: lambda node, run, names: Exit(node),
    c.Continue: lambda node, run, names: Exit(node),
    c.HandOver: lambda node, run, names: Exit(node, node.policy),
}


def _rule(kind: type) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES[kind] = rule
        return rule

    return register


def evaluate(node: c.Expr, run: Run, names: Locals) -> Value:
    run.work += 1
    return run.rules[type(node)](node, run, names)


def read(formula: c.Formula, run: Run, names: Locals | None = None) -> Value:
    """Evaluates an expression that has a pointer of its own."""
    caller, run.at = run.at, formula.at
    run.spend()
    value = evaluate(formula.expr, run, names or {})
    run.at = caller
    return value


def execute(block: c.Block, run: Run, names: Locals) -> Exit | None:
    """The checker forbids shadowing, so one dict holds the locals of all nested blocks."""
    for statement in block:
        run.at = statement.at
        run.spend()
        left: Exit | None = run.rules[type(statement)](statement, run, names)
        if left:
            return left
    return None


def allows(run: Run, action: Action) -> bool:
    """Reads this verb's lists and guard alone."""
    verb = run.spec.verbs.get(action[0])
    if run.over or verb is None or len(action) != len(verb.args) + 1:
        return False
    if not is_offered(run, verb):
        return False
    names = given_values(run)
    for argument, value in zip(verb.args, action[1:], strict=True):
        if not _is_a(run, argument.type, value) or value not in read(argument.source, run, names):
            return False
        names[argument.name] = value
    return guard_holds(run, verb, names)


def seats(run: Run) -> int:
    return int(_constant(run.spec.players.count, run)) if run.spec.players else 1


def mover(run: Run) -> int:
    if run.queue.first:
        return run.queue.first.seat
    return int(read(run.spec.players.current, run)) if run.spec.players else 0


def is_offered(run: Run, verb: s.Verb) -> bool:
    """While questions wait only the first is, and else only the plain verbs."""
    first = run.queue.first
    return verb.name == first.name if first else verb.question is None


def given_values(run: Run) -> Locals:
    """The locals that the guard of whatever is offered starts with."""
    return dict(run.queue.first.values) if run.queue.first else {}


def guard_holds(run: Run, verb: s.Verb, names: Locals) -> bool:
    tests = [verb.when, *(requirement.that for requirement in verb.requires)]
    return all(read(test, run, names) for test in tests if test)


def _is_a(run: Run, kind: t.Type, value: Value) -> bool:
    if isinstance(kind, t.RowType):
        return value in run.spec.tables[kind.table].rows
    return isinstance(value, int) and isinstance(value, bool) == (kind == t.BOOL)


def _in_order(
    node: Frozen, backwards: Callable[[], bool], run: Run, names: Locals
) -> Iterator[Value]:
    """The operands' values, each computed when it is asked for."""
    nodes = operands(node)
    if id(node) in run.contested and backwards():
        return iter([evaluate(operand, run, names) for operand in reversed(nodes)][::-1])
    return (evaluate(operand, run, names) for operand in nodes)


def _operands(node: c.Expr, run: Run, names: Locals) -> Iterator[Value]:
    return _in_order(node, run.primitives.operands_backwards, run, names)


def _arguments(node: Frozen, run: Run, names: Locals) -> list[Value]:
    return list(_in_order(node, run.primitives.arguments_backwards, run, names))


def _items(node: c.Expr, run: Run, names: Locals) -> list[Value]:
    values = _in_order(node, run.primitives.items_backwards, run, names)
    return [run.primitives.stored(value) for value in values]


def _constant(formula: c.Formula, run: Run) -> Value:
    if id(formula) not in run.constants:
        run.constants[id(formula)] = read(formula, run)
    return run.constants[id(formula)]


@_rule(c.DerivedRef)
def _derived(node: c.DerivedRef, run: Run, names: Locals) -> Value:
    derived = run.spec.derived[node.name]
    return _constant(derived.value, run) if derived.effects.constant else read(derived.value, run)


@_rule(c.CellOf)
def _cell(node: c.CellOf, run: Run, names: Locals) -> Value:
    table = run.spec.tables[node.table]
    position = table.rows.index(evaluate(node.row, run, names))
    return _constant(table.columns[node.column].cells[position], run)


@_rule(c.ListLiteral)
def _list(node: c.ListLiteral, run: Run, names: Locals) -> Value:
    run.limit(len(node.items))
    return _items(node, run, names)


@_rule(c.RecordLiteral)
def _record(node: c.RecordLiteral, run: Run, names: Locals) -> Value:
    given = dict(zip((name for name, _ in node.fields), _items(node, run, names), strict=True))
    initial = run.primitives.initial
    return {
        name: given[name] if name in given else initial(_constant(field.default, run))
        for name, field in run.spec.records[node.record].fields.items()
    }


@_rule(c.MapLiteral)
def _map(node: c.MapLiteral, run: Run, names: Locals) -> Value:
    entries = {row: evaluate(source, run, names) for row, source in node.entries}
    fill = evaluate(node.fill, run, names) if node.fill else None
    rows = run.spec.tables[node.table].rows
    return {row: run.primitives.initial(entries.get(row, fill)) for row in rows}


@_rule(c.Comprehension)
def _comprehension(node: c.Comprehension, run: Run, names: Locals) -> Value:
    items: list[Value] = []
    for scope in _scopes(node.clauses, run, dict(names)):
        items.append(run.primitives.stored(evaluate(node.item, run, scope)))
        if len(items) > MAX_LENGTH:
            run.fault("limit")
    return items


def _scopes(
    clauses: Sequence[c.ForClause | c.IfClause], run: Run, names: Locals
) -> Iterator[Locals]:
    for position, clause in enumerate(clauses):
        if isinstance(clause, c.ForClause):
            for _ in _passes(clause, evaluate(clause.source, run, names), run, names):
                yield from _scopes(clauses[position + 1 :], run, names)
            return
        if not evaluate(clause.condition, run, names):
            return
    yield names


def _passes(
    loop: c.For | c.ForClause, items: Iterable[Value], run: Run, names: Locals
) -> Iterator[None]:
    """Binds the loop's variables for each pass."""
    for index, names[loop.name] in enumerate(items):
        if loop.index:
            names[loop.index] = index
        run.spend()
        yield


@_rule(c.ItemOf)
def _item(node: c.ItemOf, run: Run, names: Locals) -> Value:
    items, index = _operands(node, run, names)
    return items[run.position(index, len(items))]


@_rule(c.EntryOf)
def _entry(node: c.EntryOf, run: Run, names: Locals) -> Value:
    return evaluate(node.entries, run, names)[evaluate(node.row, run, names)]


@_rule(c.Negate)
def _negate(node: c.Negate, run: Run, names: Locals) -> Value:
    return run.primitives.negate(evaluate(node.operand, run, names))


@_rule(c.Arithmetic)
def _arithmetic(node: c.Arithmetic, run: Run, names: Locals) -> Value:
    values = _operands(node, run, names)
    result = next(values)
    for sign, _ in node.rest:
        result = builtins.arithmetic(run, sign, result, next(values))
    return result


@_rule(c.Concat)
def _concat(node: c.Concat, run: Run, names: Locals) -> Value:
    values = _operands(node, run, names)
    result = next(values)
    for value in values:
        result = builtins.joined(run, result, value)
    return result


@_rule(c.Comparison)
def _comparison(node: c.Comparison, run: Run, names: Locals) -> Value:
    values = _operands(node, run, names)
    left = next(values)
    for sign, _ in node.rest:
        right = next(values)
        if not _COMPARISONS[sign](left, right):
            return False
        left = right
    return True


@_rule(c.Logic)
def _logic(node: c.Logic, run: Run, names: Locals) -> Value:
    values = (evaluate(operand, run, names) for operand in node.operands)
    return all(values) if node.operator == "and" else any(values)


@_rule(c.Conditional)
def _conditional(node: c.Conditional, run: Run, names: Locals) -> Value:
    for condition, value in node.branches:
        if evaluate(condition, run, names):
            return evaluate(value, run, names)
    return evaluate(node.otherwise, run, names)


@_rule(c.BuiltinCall)
def _builtin(node: c.BuiltinCall, run: Run, names: Locals) -> Value:
    return builtins.call_builtin(run, node, _arguments(node, run, names))


@_rule(c.FunctionCall)
def _function(node: c.FunctionCall, run: Run, names: Locals) -> Value:
    function = run.spec.functions[node.name]
    return _call(function, function.body, _arguments(node, run, names), run, {})


@_rule(c.ColumnCall)
def _column(node: c.ColumnCall, run: Run, names: Locals) -> Value:
    table = run.spec.tables[node.table]
    column = table.functions[node.column]
    row, *args = _arguments(node, run, names)
    return _call(column, column.bodies[table.rows.index(row)], args, run, {"self": row})


def _call(
    callee: s.Function | s.FunctionColumn, body: c.Block, args: list[Value], run: Run, names: Locals
) -> Value:
    for argument, value in zip(callee.args, args, strict=True):
        # Arguments are read-only, so only a change of state could tell a copy from the original.
        names[argument.name] = run.primitives.passed(value) if callee.effects.changes else value
    caller = run.at
    left = execute(body, run, names)
    run.at = caller
    return left.value if left else None


@_rule(c.Draw)
def _draw(node: c.Draw, run: Run, names: Locals) -> Value:
    if node.method == "bag":
        items = evaluate(node.args[1], run, names)
        args = [evaluate(node.args[0], run, names), items]
    else:
        args = _arguments(node, run, names)
    return builtins.draw(run, node.stream, node.method, args)


@_rule(c.ListMethod)
def _list_method(node: c.ListMethod, run: Run, names: Locals) -> Value:
    args = _arguments(node, run, names)
    return builtins.call_list_method(run, node.method, evaluate(node.target, run, names), args)


@_rule(c.Legal)
def _legal(node: c.Legal, run: Run, names: Locals) -> Value:
    return allows(run, (node.verb, *(evaluate(arg, run, names) for arg in node.args)))


@_rule(c.Let)
def _let(node: c.Let, run: Run, names: Locals) -> None:
    names[node.name] = run.primitives.assigned(evaluate(node.value, run, names))


@_rule(c.Assign)
def _assign(node: c.Assign, run: Run, names: Locals) -> None:
    value = evaluate(node.value, run, names)
    holder, key = _place(node.target, run, names)
    if node.operator == "=":
        holder[key] = run.primitives.assigned(value)
    elif node.target.type == t.INT:
        holder[key] = builtins.arithmetic(run, node.operator[0], holder[key], value)
    else:
        holder[key] = builtins.joined(run, holder[key], copy(value))


def _place(target: c.Expr, run: Run, names: Locals) -> tuple[Value, str | int]:
    """The dict or list that holds the target, and its key there."""
    match target:
        case c.FieldOf():
            return evaluate(target.record, run, names), target.name
        case c.EntryOf():
            return evaluate(target.entries, run, names), evaluate(target.row, run, names)
        case c.ItemOf():
            items, index = _operands(target, run, names)
            return items, run.position(index, len(items))
        case c.StateRef():
            return run.state, target.name
    assert isinstance(target, c.LocalRef)
    return names, target.name


@_rule(c.Perform)
def _perform(node: c.Perform, run: Run, names: Locals) -> None:
    evaluate(node.call, run, names)


@_rule(c.If)
def _if(node: c.If, run: Run, names: Locals) -> Exit | None:
    for branch in node.branches:
        run.at = branch.at
        if evaluate(branch.condition, run, names):
            return execute(branch.body, run, names)
    return execute(node.otherwise, run, names)


@_rule(c.For)
def _for(node: c.For, run: Run, names: Locals) -> Exit | None:
    items = run.primitives.passed(evaluate(node.source, run, names))
    return _loop(_passes(node, items, run, names), node.body, run, names)


@_rule(c.While)
def _while(node: c.While, run: Run, names: Locals) -> Exit | None:
    def passes(left: int) -> Iterator[None]:
        while evaluate(node.condition, run, names):
            if left <= 0:
                run.fault("limit")
            left -= 1
            yield
            run.at = node.at

    return _loop(passes(evaluate(node.limit, run, names)), node.body, run, names)


def _loop(passes: Iterator[None], body: c.Block, run: Run, names: Locals) -> Exit | None:
    for _ in passes:
        left = execute(body, run, names)
        if left and not isinstance(left.statement, c.Continue):
            return None if isinstance(left.statement, c.Break) else left
    return None


@_rule(c.Return)
def _return(node: c.Return, run: Run, names: Locals) -> Exit:
    return Exit(node, node.value and evaluate(node.value, run, names))


@_rule(c.Emit)
def _emit(node: c.Emit, run: Run, names: Locals) -> None:
    args = [run.primitives.passed(value) for value in _arguments(node, run, names)]
    if len(run.events) == MAX_EVENTS:
        run.fault("limit")
    run.events.append([node.event, *args])


@_rule(c.Ask)
def _ask(node: c.Ask, run: Run, names: Locals) -> None:
    values = [run.primitives.passed(value) for value in _arguments(node, run, names)]
    seat = evaluate(node.seat, run, names) if node.seat else run.me
    if not 0 <= seat < seats(run):
        run.fault("bounds")
    if len(run.queue.waiting) == MAX_QUESTIONS:
        run.fault("limit")
    given = (it.name for it in run.spec.questions[node.question].given)
    run.queue.ask(Asked(node.question, seat, dict(zip(given, values, strict=True))))


@_rule(c.Asking)
def _asking(node: c.Asking, run: Run, names: Locals) -> bool:
    first = run.queue.first
    return first is not None and node.question in (None, first.name)


@_rule(c.AskedValue)
def _asked_value(node: c.AskedValue, run: Run, names: Locals) -> Value:
    first = run.queue.first
    if first is None or (first.name, first.seat) != (node.question, run.me):
        run.fault("domain")
    return first.values[node.name]


@_rule(c.Choose)
def _choose(node: c.Choose, run: Run, names: Locals) -> Exit:
    return Exit(node, (node.verb, *(evaluate(arg, run, names) for arg in node.args)))
