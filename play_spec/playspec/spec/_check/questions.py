"""What code can learn of the questions that wait: `asking(bid)` and `bid.most`."""

from .._model import code as c
from .._model.types import BOOL, RecordType, RowType, Type
from .._syntax.tree import Syntax
from .effects import READS_ME, READS_STATE
from .inference import BROKEN, BROKEN_EXPR
from .scope import Scope


def asking(scope: Scope, node: Syntax) -> c.Expr:
    world = scope.world
    scope.effect(READS_STATE, "calls 'asking'", node)
    if not node.parts:
        return c.Asking(BOOL, None)
    named = node.parts[0]
    if node.parts[1:] or named.kind != "name":
        hint = "write asking(), or asking(question) with the name alone"
        return scope.error(node.offset, "'asking' takes the name of one question", hint)
    if named.text not in world.questions and not world.lost("questions"):
        return scope.unknown(named, f"unknown question '{named.text}'", world.questions)
    return c.Asking(BOOL, named.text)


def is_named(scope: Scope, node: Syntax) -> bool:
    """Whether what stands before a dot is a question. A table, row or record of that name wins."""
    name, world = node.text, scope.world
    if node.kind != "name" or name not in world.questions or name in world.tables:
        return False
    found: Type | None = world.derived.get(name)
    if name in scope.locals:
        found = scope.locals[name].value.type
    elif name in world.variables:
        found = world.variables[name].type
    return found is BROKEN or not isinstance(found, RowType | RecordType)


def asked_value(scope: Scope, node: Syntax) -> c.Expr:
    question, name = node.parts[0].text, node.text
    given = scope.world.questions[question].args
    if given is None:
        return BROKEN_EXPR
    types = {it.name: it.type for it in given}
    if name not in types:
        return scope.unknown(node, f"the question '{question}' has no 'with' value '{name}'", types)
    scope.effect(READS_STATE, f"reads '{question}.{name}'", node)
    if scope.world.has_players:
        scope.effect(READS_ME, f"reads '{question}.{name}', which only the seat 'me' is told", node)
    return c.AskedValue(types[name], question, name)
