"""What can be changed: the targets of assignments, list methods and `bag`."""

from .._model import code as c
from .._model.types import RowType
from .._syntax.tree import Syntax
from . import expressions
from .effects import CHANGES, CHANGES_SHOWN, DRAWS, DRAWS_POLICY, READS_HIDDEN, READS_STATE
from .inference import BROKEN, BROKEN_EXPR
from .names import read_member, unknown_name
from .scope import Scope

_READ_ONLY_HINTS = {
    "argument": "copy it first: 'let mine = ...'",
    "loop variable": "it is a copy; change the list itself, as in xs[i] under 'for i, x in xs'",
    "param": "params are fixed for a run; keep what changes in the state",
    "table": "tables are fixed; keep what changes in the state",
    "derived value": "change the state that it is computed from",
}


def place(scope: Scope, node: Syntax, *, read: bool = False) -> c.Expr:
    """Checks a target and notes the change. With `read`, a part of its value is also used."""
    return scope.placed(_place(scope, node, read), node)


def _place(scope: Scope, node: Syntax, read: bool) -> c.Expr:
    if node.kind == "name":
        return _root(scope, node, read)
    if node.kind not in ("attribute", "index"):
        if expressions.infer(scope, node).type is BROKEN:
            return BROKEN_EXPR
        hint = "only state and 'let' locals can, with their fields and items"
        return scope.error(node.start, "this value cannot be changed or assigned to", hint)
    owner = place(scope, node.parts[0], read=read)
    if node.kind == "index":
        context = scope.context
        if DRAWS not in context.forbids or scope.in_policy:
            context = context.without(DRAWS, DRAWS_POLICY)._replace(name="a target's index")
        with scope.under(context):
            return expressions.read_item(scope, owner, node)
    if isinstance(owner.type, RowType):
        hint = f"tables are fixed; keep what changes in the state, as a {{{owner.type}: int}} map"
        return scope.error(node.offset, f"a row's '{node.text}' is read-only", hint)
    return read_member(scope, owner, node)


def is_forbidden(scope: Scope, target: c.Expr) -> bool:
    """Whether changing this has been reported already."""
    if target.type is BROKEN:
        return True
    return CHANGES in scope.context.forbids and isinstance(c.place_root(target), c.StateRef)


def _root(scope: Scope, node: Syntax, read: bool) -> c.Expr:
    name, world = node.text, scope.world
    local = scope.locals.get(name)
    if local and local.role == "local":
        scope.changed(local, node)
        return scope.read(local, node) if read else scope.mention(local, node)
    if name in world.clashes:
        return BROKEN_EXPR
    if name in world.variables and not local:
        scope.effect(CHANGES, f"changes '{name}'", node)
        if CHANGES not in scope.context.forbids:
            scope.effect(READS_STATE, f"reads '{name}'", node)
            if name in world.hidden:
                scope.effect(READS_HIDDEN, f"reads '{name}'", node)
            else:
                scope.effect(CHANGES_SHOWN, f"changes '{name}'", node)
        return c.StateRef(world.variables[name].type, name)
    kind = local.role if local else world.kinds.get(name)
    if kind is None:
        error = unknown_name(scope, node, f"to make a new local, write 'let {name} = ...'")
        scope.bind(name, BROKEN, "local")
        return error
    hint = _READ_ONLY_HINTS.get(kind)
    if name in world.run_values:
        is_seat = name in ("me", "mover")
        hint = "change what 'current' reads" if is_seat else "a goal ends the game, and sets it"
    return scope.error(
        node.offset, f"the {kind} '{name}' is read-only, and cannot be changed", hint
    )
