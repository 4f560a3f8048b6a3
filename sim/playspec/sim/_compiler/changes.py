"""What changes a place: assignments, list methods and `bag`."""

from collections.abc import Callable
from typing import NamedTuple

from playspec.sim._compiler import integers
from playspec.sim._compiler.analysis import routine_called
from playspec.sim._compiler.code import ATOM, Code, call, string, tuple_of
from playspec.sim._compiler.expressions import (
    as_json,
    concatenated,
    expression,
    owned,
    slot,
    spliced,
)
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.values import is_mutable
from playspec.sim._runtime.canonical import MAX_LENGTH
from playspec.spec._model import code as c
from playspec.spec._model import types as t


class _Place(NamedTuple):
    """Text that can be read and assigned, with no more indexes to compute. It may still fault."""

    text: str
    path: tuple[str, ...] | None
    may_fault: bool = False


def _find(scope: Scope, node: c.Expr) -> _Place:
    path: tuple[str, ...] | None
    if isinstance(node, c.LocalRef | c.StateRef):
        path = (string(node.name),) if isinstance(node, c.StateRef) else None
        return _Place(expression(scope, node, is_read=False).text, path)
    if isinstance(node, c.FieldOf):
        outer = _find(scope, node.record)
        path = outer.path and (*outer.path, string(node.name))
        return _Place(f"{outer.text}.{slot(scope, node)}", path, outer.may_fault)
    assert isinstance(node, c.ItemOf | c.EntryOf)
    container, key = (
        (node.items, node.index) if isinstance(node, c.ItemOf) else (node.entries, node.row)
    )
    outer = _find(scope, container)
    text = scope.hold(Code(outer.text)).text if outer.may_fault else outer.text
    index = expression(scope, key)
    index = scope.hold(integers.forward(scope, index) if isinstance(node, c.ItemOf) else index)
    path = outer.path and (*outer.path, as_json(scope, index, key.type))
    return _Place(f"{text}[{index.text}]", path, isinstance(node, c.ItemOf))


def _before(scope: Scope, target: c.Expr, code: Code, type_: t.Type) -> Code:
    """Runs a value now, unless finding the target cannot be told apart from not finding it."""
    return code if isinstance(target, c.LocalRef | c.StateRef) else scope.hold(code, type_)


def _written(scope: Scope, place: _Place, type_: t.Type) -> None:
    if place.path and scope.at:
        value = "None" if is_mutable(type_) else as_json(scope, Code(place.text), type_)
        scope.report("write", string(scope.at), tuple_of(place.path), value)


def assign(scope: Scope, node: c.Assign) -> None:
    target, type_ = node.target, node.target.type
    if node.operator == "+=" and isinstance(type_, t.ListType):
        value = _right_side(scope, node.value, spliced)
        _extend(scope, target, value if _is_quiet(scope, node.value) else scope.hold(value, type_))
        return
    value = _before(scope, target, _right_side(scope, node.value, owned), type_)
    if node.operator != "=" and not _is_quiet(scope, node.value):
        value = scope.hold(value)
    place = _find(scope, target)
    if isinstance(target, c.StateRef):
        scope.rebound.add(place.text)
    current = scope.locals[target.name] if isinstance(target, c.LocalRef) else Code(place.text)
    if node.operator == "=":
        scope.line(f"{place.text} = {value.text}")
    elif type_ == t.TEXT:
        scope.line(f"{place.text} = {concatenated(scope, current, value).text}")
    elif integers.in_range(result := integers.operation(current, node.operator[0], value)):
        scope.line(f"{place.text} {node.operator} {value.text}")
    else:
        scope.line(f"{place.text} = {integers.checked(scope, result).text}")
    _written(scope, place, type_)


def _is_quiet(scope: Scope, node: c.Expr) -> bool:
    """Whether a right side leaves every variable as it is."""
    routine = routine_called(node)
    return not (is_change(node) or (routine and scope.unit.analysis.routine_writes[routine]))


def is_change(node: c.Expr) -> bool:
    return isinstance(node, c.ListMethod) or (isinstance(node, c.Draw) and node.method == "bag")


def _right_side(scope: Scope, node: c.Expr, otherwise: Callable[[Scope, c.Expr], Code]) -> Code:
    return (change(scope, node) or Code("None")) if is_change(node) else otherwise(scope, node)


def standing_alone(scope: Scope, node: c.Expr) -> Code:
    """The whole right side of `let` or `return`, which may be a call that changes a list."""
    return _right_side(scope, node, expression)


def change(scope: Scope, node: c.Expr) -> Code | None:
    """Writes a list method or `bag`. What is left to run is the code for its result."""
    if isinstance(node, c.Draw):
        target = node.args[0]
        items = _before(scope, target, spliced(scope, node.args[1]), target.type)
        place = _find(scope, target)
        scope.spend(items.size)
        return _result(scope, place, call(f"{scope.unit.name[node.stream]}.bag", items, place.text))
    assert isinstance(node, c.ListMethod)
    if node.method == "extend":
        _extend(scope, node.target, spliced(scope, node.args[0]))
        return None
    compute = expression if node.method == "remove" else owned
    args = [_before(scope, node.target, compute(scope, arg), arg.type) for arg in node.args]
    place = _find(scope, node.target)
    if node.method in ("take", "insert", "remove"):
        scope.scan(scope.values.weight(node.target.type) if node.method == "remove" else MAX_LENGTH)
    if node.method in ("take", "pop"):
        indexes = [integers.forward(scope, arg) for arg in args]
        return _result(scope, place, call(f"{place.text}.pop", *indexes))
    if node.method == "push":
        append(scope, "push", place.text, args[0].text, MAX_LENGTH)
    elif node.method == "insert":
        scope.line(call("insert", place.text, *args))
    else:
        scope.line(call(f"{place.text}.{node.method}", *args))
    _written(scope, place, node.target.type)
    return None


def append(scope: Scope, helper: str, items: str, item: str, limit: int) -> None:
    scope.spend(1)
    if scope.unit.options.readable:
        scope.line(call(helper, items, item))
    else:
        scope.line(f"{items}.append({item})")
        scope.line(f"if len({items}) > {limit}: overfull({items})")


def _result(scope: Scope, place: _Place, text: str) -> Code:
    if not scope.observed:
        return Code(text, ATOM)
    result = scope.hold(Code(text))
    _written(scope, place, t.ListType(t.INT))
    return result


def _extend(scope: Scope, target: c.Expr, items: Code) -> None:
    items = _before(scope, target, items, target.type)
    place = _find(scope, target)
    scope.spend(items.size)
    scope.line(call("extend", place.text, items))
    _written(scope, place, target.type)
