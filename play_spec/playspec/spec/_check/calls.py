"""Calls of every kind: functions, records, built-ins, draws, list methods and function columns."""

from collections.abc import Sequence
from typing import NamedTuple

from .._hints import a, plural
from .._model import code as c
from .._model.types import BOOL, INT, ListType, RecordType, RowType, Type
from .._syntax.tree import Syntax
from . import expressions, places, questions
from .builtins import builtin_call, match_form
from .effects import CONSTANT, DRAWS as DRAWING, DRAWS_POLICY, STANDS_ALONE_HINT, Key
from .inference import BROKEN, BROKEN_EXPR, spelled
from .scope import Scope
from .signatures import (
    BUILTINS,
    COMMON_BUILTINS,
    DRAWS,
    FOREIGN_FUNCTIONS,
    FOREIGN_METHODS,
    LIST_METHODS,
)
from .world import Signature


class Standing(NamedTuple):
    """Whether a call stands alone, and whether its result is dropped."""

    alone: bool = False
    dropped: bool = False


def call_for_value(scope: Scope, node: Syntax, *, alone: bool = False) -> c.Expr:
    return call(scope, node, Standing(alone))


def _argument(scope: Scope, node: Syntax, alone: bool) -> c.Expr:
    """A whole argument of what stands alone stands alone too."""
    if not alone or node.kind not in ("call", "method"):
        return expressions.infer(scope, node)
    found = scope.placed(call_for_value(scope, node, alone=True), node)
    scope.world.argument_calls.append(found)
    return found


def call(scope: Scope, node: Syntax, standing: Standing) -> c.Expr:
    if node.kind == "method":
        return _method(scope, node, standing)
    name, world = node.text, scope.world
    if name in world.clashes:
        return _abandon(scope, node.parts)
    if name in world.functions:
        signature = world.functions[name]
        args = arguments(scope, node, node.parts, signature, alone=standing.alone)
        result = _result(scope, node, Key("function", name), signature.returns, standing)
        return c.FunctionCall(result, name, args)
    if name in world.records:
        return _record(scope, node)
    if name in BUILTINS and (scope.reals or BUILTINS[name].forms):
        return builtin_call(scope, node, [expressions.infer(scope, arg) for arg in node.parts])
    if name == "legal":
        return _legal(scope, node)
    if name == "asking" and "questions" in world.data:
        return questions.asking(scope, node)
    if not (world.lost("functions") or world.lost("records")):
        scope.error(node.offset, *_not_a_function(scope, name))
    return _abandon(scope, node.parts)


def _not_a_function(scope: Scope, name: str) -> tuple[str, str | None]:
    world = scope.world
    if kind := (scope.locals[name].role if name in scope.locals else world.kinds.get(name)):
        return f"'{name}' is {a(kind)}, not a function", "read it without parentheses"
    hint = FOREIGN_FUNCTIONS.get(name)
    if name in world.events:
        hint = f"it is an event: write 'emit {name}(...)'"
    elif name in world.questions:
        hint = f"it is a question: write 'ask {name}(...)'; a policy answers with 'choose'"
    elif name == "asking":
        hint = 'it exists once there is a "questions" section'
    elif name in (world.data.get("verbs") or ()):
        hint = f"it is a verb: a policy writes 'choose {name}(...)'; share code through a function"
    elif name in BUILTINS and name != "log":
        hint = f"only perceived formulas have {name}" + ("; use isqrt(x)" if name == "sqrt" else "")
    known = (
        other for names in (world.functions, world.records, COMMON_BUILTINS) for other in names
    )
    hint = hint or scope.nearest(name, known) or 'define it in the "functions" section'
    return f"unknown function '{name}'", hint


def _abandon(scope: Scope, args: Sequence[Syntax]) -> c.Expr:
    """Looks for other mistakes in the arguments of a call that was reported."""
    for arg in args:
        expressions.infer(scope, arg.parts[0] if arg.kind == "named" else arg)
    return BROKEN_EXPR


def arguments(
    scope: Scope, node: Syntax, args: Sequence[Syntax], signature: Signature, *, alone: bool = False
) -> tuple[c.Expr, ...]:
    name, wanted = node.text, signature.args
    if wanted is not None and len(wanted) == len(args):
        return tuple(
            [
                scope.fit(_argument(scope, arg, alone), it.type, arg, f"'{it.name}' of '{name}'")
                for arg, it in zip(args, wanted, strict=True)
            ]
        )
    if wanted is not None:
        message = f"'{name}' takes {plural(len(wanted), 'argument')}, but is given {len(args)}"
        scope.error(node.offset, message, f"write {name}({', '.join(a.name for a in wanted)})")
    _abandon(scope, args)
    return ()


def verb_arguments(scope: Scope, node: Syntax) -> tuple[c.Expr, ...]:
    """Checks `verb(args)`, or a bare verb."""
    return _declared_arguments(scope, node, scope.world.verbs, "verbs", "verb")


def event_arguments(scope: Scope, node: Syntax, *, alone: bool = False) -> tuple[c.Expr, ...]:
    return _declared_arguments(scope, node, scope.world.events, "feedback", "event", alone)


def question_values(scope: Scope, node: Syntax) -> tuple[c.Expr, ...]:
    return _declared_arguments(scope, node, scope.world.questions, "questions", "question", True)


def _declared_arguments(
    scope: Scope,
    node: Syntax,
    signatures: dict[str, Signature],
    section: str,
    kind: str,
    alone: bool = False,
) -> tuple[c.Expr, ...]:
    lost = scope.world.lost(section) or (kind == "verb" and scope.world.lost("questions"))
    if node.text not in signatures and not lost:
        hint = scope.nearest(node.text, signatures) or f'declare it in the "{section}" section'
        scope.error(node.offset, f"unknown {kind} '{node.text}'", hint)
    return arguments(
        scope, node, node.parts, signatures.get(node.text, Signature(None)), alone=alone
    )


def _result(
    scope: Scope, node: Syntax, key: Key | None, returns: Type | None, standing: Standing
) -> Type:
    if returns is None and not standing.dropped:
        hint = 'give it a "returns" type' if key else "put it on a line of its own"
        return scope.error(node.offset, f"'{node.text}' returns no value", hint).type
    if key:
        scope.use(key, node, alone=standing.alone)
    return returns or INT


def _record(scope: Scope, node: Syntax) -> c.Expr:
    name, record = node.text, scope.world.records[node.text]
    fields: dict[str, c.Expr] = {}
    if positional := next((arg for arg in node.parts if arg.kind != "named"), None):
        hint = f"write {name}({next(iter(record.values), 'field')}=...)"
        scope.error(positional.start, "a record's fields are given by name", hint)
        return _abandon(scope, node.parts)
    for arg in node.parts:
        field = record.values.get(arg.text)
        if field is None and record.whole:
            scope.unknown(arg, f"record {name} has no field '{arg.text}'", record.values)
        elif arg.text in fields:
            scope.error(arg.offset, f"field '{arg.text}' is given twice", "keep one")
        wanted = field.type if field else BROKEN
        fields[arg.text] = expressions.check(scope, arg.parts[0], wanted, f"field '{arg.text}'")
    return record_literal(scope, name, fields, node)


def record_literal(scope: Scope, record: str, fields: dict[str, c.Expr], node: Syntax) -> c.Expr:
    # Literals that give the same fields share one list of the defaults that they need.
    key = Key("defaults", f"{record}({', '.join(sorted(fields))})")
    if key not in scope.world.graph.units:
        defaults = Scope(scope.world, CONSTANT, scope.world.graph.unit(key))
        defaults.snippet = scope.snippet
        for field in scope.world.records[record].values:
            if field not in fields:
                defaults.use(Key("default", f"{record}.{field}"), node)
    scope.use(key, node)
    return c.RecordLiteral(RecordType(record), record, tuple(fields.items()))


def _legal(scope: Scope, node: Syntax) -> c.Expr:
    if not scope.context.asks_legal:
        hint = "put the condition in a function, and call that here and in the guard"
        return scope.error(
            node.offset, "only a policy, a scenario or the view can ask 'legal'", hint
        )
    if len(node.parts) != 1 or node.parts[0].kind not in ("call", "name"):
        return scope.error(node.offset, "'legal' takes one action", "write legal(verb(args))")
    action = node.parts[0]
    scope.use(Key("guard", action.text), action)
    return c.Legal(BOOL, action.text, verb_arguments(scope, action))


def _method(scope: Scope, node: Syntax, standing: Standing) -> c.Expr:
    owner_node, *args = node.parts
    name, world = node.text, scope.world
    is_name = owner_node.kind == "name" and owner_node.text not in scope.locals
    if is_name and world.kinds.get(owner_node.text) == "stream":
        return _draw(scope, node, standing)
    if name in LIST_METHODS:
        return _list_method(scope, node, standing)
    owner = expressions.infer(scope, owner_node)
    found = owner.type
    if isinstance(found, RowType):
        shape = world.tables[found.table]
        if signature := shape.functions.get(name):
            checked = arguments(scope, node, args, signature, alone=standing.alone)
            key = Key("column", f"{found}.{name}")
            result = _result(scope, node, key, signature.returns, standing)
            return c.ColumnCall(result, owner, found.table, name, checked)
        if name in shape.values or name == "id":
            scope.error(node.offset, f"'{name}' is not a function column", "read it without ()")
        elif shape.whole:
            message = f"table {found} has no function column '{name}'"
            scope.unknown(node, message, shape.functions)
    elif found is not BROKEN:
        hint = FOREIGN_METHODS.get(name)
        if isinstance(found, ListType):
            hint = hint or world.report.suggest(name, LIST_METHODS)
        scope.error(node.offset, f"{spelled(found)} has no method '{name}'", hint)
    return _abandon(scope, args)


def _list_method(scope: Scope, node: Syntax, standing: Standing) -> c.Expr:
    owner_node, *nodes = node.parts
    args = [_argument(scope, arg, standing.alone) for arg in nodes]
    target = places.place(scope, owner_node, read=not standing.dropped)
    if target.type is BROKEN:
        return BROKEN_EXPR
    if not isinstance(target.type, ListType):
        message = f"{spelled(target.type)} has no method '{node.text}'"
        return scope.error(node.offset, message, "only lists have it")
    forms = LIST_METHODS[node.text]
    _, returns, fitted = match_form(scope, node, nodes, args, forms, target.type.item)
    if not _stands_alone(scope, node, target, standing):
        return BROKEN_EXPR
    return c.ListMethod(_result(scope, node, None, returns, standing), target, node.text, fitted)


def _stands_alone(scope: Scope, node: Syntax, target: c.Expr, standing: Standing) -> bool:
    if not standing.alone and not places.is_forbidden(scope, target):
        message = f"'{node.text}' changes a list, so it must stand alone"
        scope.error(node.offset, message, STANDS_ALONE_HINT)
    return standing.alone


def _draw(scope: Scope, node: Syntax, standing: Standing) -> c.Expr:
    stream_node, *nodes = node.parts
    stream, method = stream_node.text, node.text
    if method not in DRAWS:
        hint = FOREIGN_METHODS.get(method) if method[:3] in ("ran", "cho") else None
        hint = hint or scope.world.report.suggest(method, DRAWS)
        scope.error(node.offset, f"a stream has no draw '{method}'", hint)
        return _abandon(scope, nodes)
    if stream != "policy":
        scope.effect(DRAWING, f"draws from '{stream}'", node)
    else:
        scope.effect(DRAWS_POLICY, "draws from 'policy'", node)
    if method == "bag" and len(nodes) == 2:
        if stream != "policy" and DRAWING in scope.context.forbids:
            return BROKEN_EXPR
        args = [_bag_store(scope, node, standing), expressions.infer(scope, nodes[1])]
    else:
        args = [expressions.infer(scope, arg) for arg in nodes]
    _, returns, fitted = match_form(scope, node, nodes, args, DRAWS[method])
    return c.Draw(returns or BROKEN, stream, method, fitted)


def _bag_store(scope: Scope, node: Syntax, standing: Standing) -> c.Expr:
    store = places.place(scope, node.parts[1], read=True)
    if isinstance(c.place_root(store), c.LocalRef) and store.type is not BROKEN:
        hint = "declare it in the state, so that it lasts from one draw to the next"
        return scope.error(node.parts[1].start, "a bag's store must be a list in the state", hint)
    return store if _stands_alone(scope, node, store, standing) else BROKEN_EXPR
