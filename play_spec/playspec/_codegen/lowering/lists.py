"""Loops, comprehensions and searches, which need not build the lists that they are written with."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr, Var
from playspec._codegen.lowering import expressions
from playspec._codegen.lowering.builder import FALSE, TRUE, call, negation, number, op
from playspec._codegen.lowering.scope import Scope, copied
from playspec.spec._shared import MAX_LENGTH, code as c, types as t


def row_count(scope: Scope, node: c.AllRows) -> Const:
    count = len(scope.unit.spec.tables[node.table].rows)
    if count > MAX_LENGTH:
        scope.do(scope.op(t.INT, "range_stop", number(0), number(count)))
    return number(count)


def _ends(scope: Scope, node: c.Expr) -> tuple[Expr, Expr] | None:
    """Of a range or a table. The start is held, so it may be used again."""
    if isinstance(node, c.AllRows):
        return number(0), row_count(scope, node)
    if not (isinstance(node, c.BuiltinCall) and node.name == "range"):
        return None
    start = scope.hold(expressions.expression(scope, node.args[0])) if node.args[1:] else number(0)
    return start, scope.op(t.INT, "range_stop", start, expressions.expression(scope, node.args[-1]))


def loop(
    scope: Scope, name: str, source: c.Expr, index: str | None = None, distinct: bool = False
) -> ir.Block:
    """Adds a loop with its variables bound, and gives its body. A `distinct` one skips repeats."""
    item_type = ir.item_type(source.type)
    ends = _ends(scope, source)
    if ends is None:
        items = expressions.expression(scope, source)
        items = op(items.type, "unique", items) if distinct else copied(items)
        position = scope.bind(index, t.INT) if index else None
        return scope.each(scope.bind(name, item_type), items, position)
    count = ir.Count(scope.at, scope.bind(name, item_type), *ends, [])
    scope.add(count)
    if index:
        is_row = isinstance(item_type, t.RowType)
        gone = (
            op(t.INT, "position", count.item) if is_row else op(t.INT, "sub", count.item, ends[0])
        )
        count.body.append(ir.Declare(scope.at, scope.bind(index, t.INT), gone))
    return count.body


def membership(scope: Scope, item: Expr, source: c.Expr) -> Expr:
    if isinstance(source, c.AllRows) or (
        isinstance(source, c.BuiltinCall) and source.name == "range"
    ):
        item = scope.hold(item)
    ends = _ends(scope, source)
    if ends is None:
        return scope.helpers.contains(*expressions.operands(scope, (source,), item))
    if isinstance(source, c.AllRows):
        return TRUE
    start, stop = ends[0], scope.hold(ends[1])
    return op(t.BOOL, "and", op(t.BOOL, "le", start, item), op(t.BOOL, "lt", item, stop))


@contextmanager
def _passes(scope: Scope, node: c.Comprehension) -> Iterator[None]:
    """Inside, statements run once for each item."""
    outer = scope.block
    for clause in node.clauses:
        if isinstance(clause, c.ForClause):
            scope.block = loop(scope, clause.name, clause.source, clause.index)
        elif clause is node.clauses[-1]:
            scope.block = scope.when(expressions.expression(scope, clause.condition))
        else:
            skip_unless(scope, expressions.expression(scope, clause.condition))
    yield
    scope.block = outer


def skip_unless(scope: Scope, test: Expr) -> None:
    scope.when(negation(test)).append(ir.Jump(scope.at, "continue"))


def _is_worth_keeping(scope: Scope, node: c.Comprehension) -> bool:
    unit = scope.unit
    return not (unit.options.readable or scope.observed or scope.once) and (
        unit.analysis.is_constant(node)
    )


def comprehension(scope: Scope, node: c.Comprehension) -> Expr:
    if _is_worth_keeping(scope, node):
        inner = Scope(scope.unit, scope.at, observed=False)
        return cached_call(scope, once(inner, "_list", lambda: comprehension(inner, node)))
    items = scope.temporary(node.type, op(node.type, "list"))
    loops = [it for it in node.clauses if isinstance(it, c.ForClause)]
    # A filter has each item at most once, so it may share them.
    filters = len(loops) == 1 and node.item == c.LocalRef(node.item.type, loops[0].name)
    with _passes(scope, node):
        item = expressions.expression(scope, node.item)
        scope.do(scope.op(ir.NOTHING, "push", items, item if filters else copied(item)))
    return items


def folded(scope: Scope, name: str, node: c.Expr) -> Expr | None:
    """`len`, `any`, `all` or a count by `sum`, of a comprehension that is then never built.

    With one loop it cannot be too long, so no fault is lost.
    """
    if name not in ("len", "any", "all", "sum") or not isinstance(node, c.Comprehension):
        return None
    item = node.item
    if name == "sum":
        if not (isinstance(item, c.BuiltinCall) and item.name == "int"):
            return None
        item = item.args[0]
    loops = sum(isinstance(it, c.ForClause) for it in node.clauses)
    if loops > 1 or (name != "len" and item.type != t.BOOL) or _is_worth_keeping(scope, node):
        return None
    start = {"any": FALSE, "all": TRUE}.get(name, number(0))
    result = scope.temporary(start.type, start)
    after = {"any": TRUE, "all": FALSE}.get(name) or op(t.INT, "add", result, number(1))
    with _passes(scope, node):
        value = expressions.expression(scope, item)
        if name == "len":
            scope.do(value)
        else:
            scope.block = scope.when(negation(value) if name == "all" else value)
        scope.set(result, after)
    return result


def once(scope: Scope, name: str, write: Callable[[], Expr]) -> ir.Function:
    """Finishes a function that computes a constant the first time that it is called."""
    unit, scope.once = scope.unit, True
    ready = unit.constant(t.BOOL, f"{name}_ready", FALSE)
    with scope.inside(scope.when(negation(ready))):
        scope.add(ir.Tick(scope.at))
        value = write()
        kept: Var = unit.constant(value.type, f"{name}_value")
        scope.set(kept, value)
        scope.set(ready, TRUE)
    scope.give(kept)
    function = scope.finish(name, kept.type, "once")
    unit.cached[function] = ready, kept
    return function


def cached_call(scope: Scope, function: ir.Function) -> Expr:
    """A call without arguments, which is skipped where its result is already there."""
    options, cached = scope.unit.options, scope.unit.cached.get(function)
    if cached is None or options.readable or options.observed or function.returns == t.BOOL:
        return call(function)
    return op(function.returns, "choose", *cached, call(function))
