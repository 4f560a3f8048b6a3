"""What changes a place: assignments, list methods and `bag`. The values run before the place."""

from copy import copy
from typing import NamedTuple

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Op, Var
from playspec._codegen.lowering.builder import ABSENT, op, text
from playspec._codegen.lowering.expressions import OPERATORS, concatenated, expression, operands
from playspec._codegen.lowering.scope import Scope, copied, spliced
from playspec.spec._shared import code as c, routine_called, types as t


class _Place(NamedTuple):
    """It has no more indexes to compute, but may still fault. `path` is set in state."""

    value: Var | Op
    path: tuple[Expr, ...] | None
    may_fault: bool = False


def _find(scope: Scope, node: c.Expr) -> _Place:
    if isinstance(node, c.LocalRef):
        return _Place(scope.locals[node.name], None)
    if isinstance(node, c.StateRef):
        return _Place(scope.old.get(node.name) or scope.unit.named[node.name], (text(node.name),))
    if isinstance(node, c.FieldOf):
        outer = _find(scope, node.record)
        field = op(node.type, "field", outer.value, label=node.name)
        return _Place(field, outer.path and (*outer.path, text(node.name)), outer.may_fault)
    assert isinstance(node, c.ItemOf | c.EntryOf)
    name, container, key = (
        ("item", node.items, node.index)
        if isinstance(node, c.ItemOf)
        else ("entry", node.entries, node.row)
    )
    outer = _find(scope, container)
    held: Expr = outer.value
    if outer.may_fault:
        held = scope.declare(Var(held.type, "", "temporary", part_of=ir.root_of(held)), held)
    index = scope.hold(expression(scope, key))
    path = outer.path and (*outer.path, _as_json(index))
    return _Place(scope.op(node.type, name, held, index), path, name == "item")


def _again(place: Var | Op) -> Var | Op:
    """The same place in nodes of its own, since the passes change each node for where it is."""
    if isinstance(place, Var):
        return place
    outer, *keys = place.args
    assert isinstance(outer, Var | Op)
    twin = copy(place)
    twin.args = [_again(outer), *keys]
    return twin


def _as_json(value: Expr) -> Expr:
    return op(t.TEXT, "id", value) if isinstance(value.type, t.RowType) else value


def _before(scope: Scope, target: c.Expr, value: Expr) -> Expr:
    """Runs a value now, unless finding the target cannot be told apart from not finding it."""
    return value if isinstance(target, c.LocalRef | c.StateRef) else scope.hold(value)


def _written(scope: Scope, place: _Place) -> None:
    if scope.observed and place.path and scope.at:
        value = ABSENT if ir.is_mutable(place.value.type) else _as_json(_again(place.value))
        scope.report("write", scope.at, op(ir.HOST, "tuple", *place.path), value)


def assign(scope: Scope, node: c.Assign) -> None:
    target = node.target
    value = _before(scope, target, standing_alone(scope, node.value))
    if node.operator != "=" and not _is_quiet(scope, node.value):
        value = scope.hold(value)
    place = _find(scope, target)
    if node.operator == "=":
        scope.set(place.value, copied(value))
    elif isinstance(target.type, t.ListType):
        scope.do(scope.op(ir.NOTHING, "extend", place.value, spliced(value)))
    elif target.type == t.TEXT:
        scope.set(_again(place.value), concatenated(scope, place.value, value))
    else:
        result = scope.op(t.INT, OPERATORS[node.operator[0]], place.value, value)
        scope.set(_again(place.value), result)
    _written(scope, place)


def _is_quiet(scope: Scope, node: c.Expr) -> bool:
    """Whether a right side leaves every variable as it is."""
    routine = routine_called(node)
    return not (_is_change(node) or (routine and scope.unit.analysis.effects(routine).changes))


def _is_change(node: c.Expr) -> bool:
    return isinstance(node, c.ListMethod) or (isinstance(node, c.Draw) and node.method == "bag")


def standing_alone(scope: Scope, node: c.Expr) -> Expr:
    """A whole statement or right side, which may be a call that changes a list."""
    if not _is_change(node):
        return expression(scope, node)
    if isinstance(node, c.Draw):
        target = node.args[0]
        items = _before(scope, target, expression(scope, node.args[1]))
        place = _find(scope, target)
        result = scope.op(node.type, "bag", spliced(items), place.value, label=node.stream)
    else:
        assert isinstance(node, c.ListMethod)
        args = [_before(scope, node.target, arg) for arg in operands(scope, node.args)]
        place = _find(scope, node.target)
        result = _method(scope, node, place.value, args)
    if not scope.observed:
        return result
    if result.type is ir.NOTHING:
        scope.do(result)
    value = ABSENT if result.type is ir.NOTHING else scope.hold(result)
    _written(scope, place)
    return value


def _method(scope: Scope, node: c.ListMethod, items: Var | Op, args: list[Expr]) -> Op:
    name = node.method
    if name in ("take", "pop"):
        return scope.op(node.type, name, items, *args)
    if name == "remove" and not scope.helpers.compares(args[0].type):
        position = scope.hold(scope.helpers.index(items, args[0]))
        return scope.op(args[0].type, "take", _again(items), position)
    if name != "remove":
        args = list(map(spliced if name == "extend" else copied, args))
    return scope.op(ir.NOTHING, name, items, *args)
