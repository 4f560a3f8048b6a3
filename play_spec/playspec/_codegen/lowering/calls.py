"""Calls to built-ins, routines, streams and tools."""

from playspec._codegen import ir
from playspec._codegen.ir import Expr
from playspec._codegen.lowering import expressions, lists
from playspec._codegen.lowering.builder import call, depth_over, number, op
from playspec._codegen.lowering.scope import Scope, copied
from playspec.spec._shared import code as c, routine_called, types as t


def builtin(scope: Scope, node: c.BuiltinCall) -> Expr:
    """Most are the operation of the same name."""
    name, type_, helpers = node.name, node.type, scope.helpers
    if total := lists.folded(scope, name, node.args[0]):
        return total
    args = expressions.operands(scope, node.args)
    if isinstance(type_, t.RealType):
        return scope.op(type_, f"real_{name}", *args)
    match name, args[0].type:
        case "min" | "max", t.ListType():
            name = "least" if name == "min" else "greatest"
        case "int", t.IntType():
            return args[0]
        case "int", t.RowType():
            name = "position"
        case "text", _:
            return helpers.shown(args[0])
        case "count", _:
            return helpers.count(*args)
        case "index", _:
            return helpers.index(*args)
        case "range", _ if len(args) == 1:
            args.insert(0, number(0))
        case "repeat", _:
            return unshared(scope, scope.op(type_, name, *args))
        case "unique", _ if not ir.is_flat(type_):
            items = scope.hold(args[0])
            return op(type_, "unique_by", items, helpers.keys(items))
    return scope.op(type_, name, *args)


def unshared(scope: Scope, repeats: Expr) -> Expr:
    """No value may share a part with itself."""
    return repeats if ir.is_flat(repeats.type) else scope.helpers.copy(repeats)


def routine(scope: Scope, node: c.DerivedRef | c.FunctionCall | c.ColumnCall) -> Expr:
    owner = routine_called(node)
    assert owner is not None
    function = scope.unit.routines[owner]
    if isinstance(node, c.DerivedRef):
        return lists.cached_call(scope, function)
    row: list[Expr] = []
    if isinstance(node, c.ColumnCall):
        row.append(scope.used(expressions.expression(scope, node.row)))
    return call(function, *map(copied, expressions.operands(scope, node.args, *row)))


def draw(scope: Scope, node: c.Draw) -> Expr:
    nodes = node.args
    if node.method == "weighted" and scope.unit.options.probed:
        nodes += _weighed_ids(scope, node)
    return scope.op(node.type, node.method, *expressions.operands(scope, nodes), label=node.stream)


def _weighed_ids(scope: Scope, node: c.Draw) -> tuple[c.Expr, ...]:
    """The id of the row behind each weight of `weighted([row.weight for row in rows])`.

    Only if a scenario forces a row's id on that stream, and it is safe to loop again.
    """
    weights, unit = node.args[0], scope.unit
    forced = (it.draws.get(node.stream, ()) for it in unit.spec.scenarios)
    if not isinstance(weights, c.Comprehension) or not any(str in map(type, it) for it in forced):
        return ()
    loop, *others = [it for it in weights.clauses if isinstance(it, c.ForClause)]
    row = ir.item_type(loop.source.type)
    if others or not isinstance(row, t.RowType) or unit.analysis.facts(weights).streams:
        return ()
    id_ = c.IdOf(t.TEXT, c.LocalRef(row, loop.name), row.table)
    return (c.Comprehension(t.ListType(t.TEXT), id_, weights.clauses),)


def hook(scope: Scope, node: c.Intrinsic) -> Expr:
    args = expressions.operands(scope, node.args)
    effects = node.changes, node.shares
    return ir.Hook(node.type, node.stream, node.name, args, *effects, depth_over(args))
