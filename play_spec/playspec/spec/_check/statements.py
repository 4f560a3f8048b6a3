"""Checks blocks."""

from collections.abc import Sequence
from typing import assert_never, cast

from .._model import code as c
from .._model.types import BOOL, INT, TEXT, ListType
from .._syntax.blocks import Line, parse_block
from .._syntax.tree import StatementKind, Syntax
from . import calls
from .effects import ASKS, CHANGES, EMITS, READS_ME, READS_STATE, Key
from .expressions import check, declare_loop, infer
from .inference import BROKEN, BROKEN_EXPR, is_open, spelled
from .places import place
from .scope import Scope

_CALLS = ("call", "method")
# Stands in for a line that was reported. It might have returned.
_REPORTED = c.Return("", BROKEN_EXPR)


def check_block(scope: Scope, block: str | Sequence[str | None] | None, at: str) -> c.Block:
    """Checks a whole block of the spec, which must return if the scope has a return type."""
    if block is None:
        return ()
    body = _block(scope, parse_block(block, at, scope.world.report))
    known = scope.returns not in (None, BROKEN) and (isinstance(block, str) or None not in block)
    if known and not always_returns(body):
        message = f"this block must return {scope.returns} on every path"
        scope.world.report.error(
            at, message, "end it with a 'return'; a loop may not run", key=True
        )
    return body


def always_returns(block: c.Block) -> bool:
    for statement in block:
        if isinstance(statement, c.Return) or _is_endless(statement):
            return True
        if isinstance(statement, c.If) and False not in map(always_returns, _bodies(statement)):
            return True
    return False


def _is_endless(statement: c.Statement) -> bool:
    """Only a `return` or a fault leaves a `while true` that has no `break`."""
    match statement:
        case c.While(condition=c.Literal(value=True)):
            return not _breaks(statement.body)
    return False


def _breaks(block: c.Block) -> bool:
    return any(
        any(map(_breaks, _bodies(it))) if isinstance(it, c.If) else isinstance(it, c.Break)
        for it in block
    )


def _bodies(statement: c.If) -> list[c.Block]:
    return [statement.otherwise, *(branch.body for branch in statement.branches)]


def _block(scope: Scope, lines: list[Line]) -> c.Block:
    statements: list[c.Statement] = []
    with scope.nested():
        for group in _grouped(lines):
            line = group[0]
            scope.snippet = line.snippet
            if any(member.syntax is None for member in group):
                statements.append(_reported(scope, group))
            elif line.syntax:
                statement = _statement(scope, group, line.syntax)
                scope.snippet = line.snippet
                is_sound = statement is not _REPORTED
                statements.append(scope.placed(statement, line.head) if is_sound else statement)
    return tuple(statements)


def _statement(scope: Scope, group: list[Line], node: Syntax) -> c.Statement:
    match kind := cast(StatementKind, node.kind):
        case "if" | "elif" | "else":
            return _if(scope, group)
        case "for" | "while":
            return _loop(scope, group[0], node)
        case "let":
            return _let(scope, node)
        case "assign":
            return _assign(scope, node)
        case "perform":
            return _perform(scope, node)
        case "jump":
            return _jump(scope, node)
        case "return":
            return _return(scope, node)
        case "emit":
            return _emit(scope, node)
        case "ask":
            return _ask(scope, node)
        case "choose" | "choose_bare":
            return _choose(scope, node)
        case _:
            assert_never(kind)


def _grouped(lines: list[Line]) -> list[list[Line]]:
    """Each line alone, but an `if` with its `elif` and `else` lines."""
    groups: list[list[Line]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        continues = last and (last.keyword in ("if", "elif") or last.syntax is None)
        if continues and line.keyword in ("elif", "else"):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _reported(scope: Scope, group: list[Line]) -> c.Statement:
    """Checks what can be checked around a line that could not be parsed."""
    for line in group:
        scope.snippet = line.snippet
        if line.syntax:
            _branch(scope, line, line.syntax)
            continue
        for name in line.declares:
            if name not in scope.locals and name not in scope.world.kinds and not line.body:
                scope.bind(name, BROKEN, "local")
        with scope.nested(), scope.loop():
            for name in line.declares:
                if name not in scope.locals and name not in scope.world.kinds:
                    scope.bind(name, BROKEN, "local")
            _block(scope, line.body)
    return _REPORTED


def _if(scope: Scope, group: list[Line]) -> c.Statement:
    first = group[0]
    branches = [_branch(scope, line, line.syntax) for line in group if line.syntax]
    if first.keyword != "if":
        scope.snippet = first.snippet
        hint = "line it up under its 'if', with nothing between them"
        scope.error(len(first.indent), f"this '{first.keyword}' follows no 'if'", hint)
        return _REPORTED
    otherwise = branches.pop().body if group[-1].keyword == "else" else ()
    return c.If(first.snippet.at, tuple(branches), otherwise)


def _branch(scope: Scope, line: Line, node: Syntax) -> c.Branch:
    scope.snippet = line.snippet
    condition: c.Expr = BROKEN_EXPR
    if node.kind != "else":
        condition = check(scope, node.parts[0], BOOL, "a condition")
    return c.Branch(line.snippet.at, condition, _block(scope, line.body))


def _loop(scope: Scope, line: Line, node: Syntax) -> c.Statement:
    at, head = line.snippet.at, node.parts[0]
    if node.kind == "while":
        limit = check(scope, node.parts[1], INT, "the limit")
        with scope.loop():
            condition = check(scope, head, BOOL, "a condition")
            return c.While(at, condition, limit, _block(scope, line.body))
    source = infer(scope, head.parts[-1])
    with scope.nested(), scope.loop():
        clause = declare_loop(scope, head, source, "loop variable")
        return c.For(at, clause.index, clause.name, source, _block(scope, line.body))


def _right_side(scope: Scope, node: Syntax) -> c.Expr:
    if node.kind in _CALLS:
        return scope.placed(calls.call_for_value(scope, node, alone=True), node)
    return infer(scope, node)


def _let(scope: Scope, node: Syntax) -> c.Statement:
    *annotation, value_node = node.parts
    value = _right_side(scope, value_node)
    if annotation:
        found = scope.world.resolve_type(annotation[0], scope.snippet)
        found = scope.world.within_depth(found, *scope.snippet.place(annotation[0].offset))
        value = scope.fit(value, found, value_node, f"'{node.text}'")
    else:
        found = scope.decided(value.type, value_node)
    scope.declare(node, found, "local")
    return c.Let(scope.snippet.at, node.text, found, value)


def _assign(scope: Scope, node: Syntax) -> c.Statement:
    target_node, value_node = node.parts
    value = _right_side(scope, value_node)
    target = place(scope, target_node)
    found, operator = target.type, node.text
    joins = operator == "+=" and (found == TEXT or isinstance(found, ListType))
    if operator == "=" or joins or found == INT or is_open(found):
        what = f"'{target_node.text}'" if target_node.kind != "index" else "this item"
        value = scope.fit(value, found, value_node, f"the value for {what}")
    else:
        message = f"'{operator}' needs an int, but this is {spelled(found)}"
        scope.error(target_node.start, message, "assign it with =")
    return c.Assign(scope.snippet.at, target, operator, value)


def _perform(scope: Scope, node: Syntax) -> c.Statement:
    value = node.parts[0]
    if value.kind in _CALLS:
        standing = calls.Standing(alone=True, dropped=True)
        call = scope.placed(calls.call(scope, value, standing), value)
        _warn_of_lost_result(scope, value, call)
        return c.Perform(scope.snippet.at, call)
    hint = "a line must assign, call, emit or choose" + (
        "; is 'return' missing?" if scope.returns else ""
    )
    if value.kind == "comparison" and value.parts[1].text == "==":
        hint = "to assign, use a single ="
    elif value.kind == "name" and value.text in ("pass", "end"):
        hint = f"the language has no '{value.text}': leave the line out"
    elif value.text in scope.world.functions or value.kind == "attribute":
        hint = f"to call it, write {value.text}(...)"
    scope.error(value.start, "this expression does nothing as a statement", hint)
    return _REPORTED


def _warn_of_lost_result(scope: Scope, node: Syntax, call: c.Expr) -> None:
    """Other languages shuffle and sort in place."""
    match call:
        case c.Draw(method="shuffle" as name) | c.BuiltinCall(name=name):
            message = f"'{name}' changes nothing, and its result is not used"
            scope.warn(node.start, message, "assign the result, as in xs = main.shuffle(xs)")


def _jump(scope: Scope, node: Syntax) -> c.Statement:
    if not scope.loop_starts:
        scope.error(node.offset, f"'{node.text}' is outside any loop", "to end the block, 'return'")
    return c.Break(scope.snippet.at) if node.text == "break" else c.Continue(scope.snippet.at)


def _return(scope: Scope, node: Syntax) -> c.Statement:
    wanted = scope.returns
    value = _right_side(scope, node.parts[0]) if node.parts else None
    if value and wanted:
        value = scope.fit(value, wanted, node.parts[0], "the returned value")
    elif value:
        hint = (
            "write 'choose verb(args)'"
            if scope.in_policy
            else 'a function needs "returns" for that'
        )
        scope.error(node.parts[0].start, "this block cannot return a value", hint)
    elif wanted and wanted is not BROKEN:
        scope.error(node.offset, f"this 'return' needs a value of type {wanted}")
    return c.Return(scope.snippet.at, value)


def _emit(scope: Scope, node: Syntax) -> c.Statement:
    scope.effect(EMITS, f"emits '{node.text}'", node)
    return c.Emit(scope.snippet.at, node.text, calls.event_arguments(scope, node, alone=True))


def _ask(scope: Scope, node: Syntax) -> c.Statement:
    question, *seat = node.parts
    has_players = scope.world.has_players
    effects = [CHANGES, ASKS, READS_STATE, *([READS_ME] if has_players and not seat else [])]
    for effect in [it for it in effects if it in scope.context.forbids][:1] or effects:
        scope.effect(effect, f"asks '{node.text}'", node)
    values = calls.question_values(scope, question)
    if seat and not has_players:
        scope.error(seat[0].start, "'of' needs players", 'add a "players" section, or leave it out')
    asked = check(scope, seat[0], INT, "the seat") if seat else None
    return c.Ask(scope.snippet.at, node.text, values, asked)


def _choose(scope: Scope, node: Syntax) -> c.Statement:
    name, world = node.text, scope.world
    if not scope.in_policy:
        scope.error(node.offset, "only a policy can 'choose'", "to share code, call a function")
        return _REPORTED
    if node.kind == "choose_bare" and name in world.policies:
        scope.use(Key("policy", name), node)
        return c.HandOver(scope.snippet.at, name)
    if name not in world.verbs and name in world.policies:
        scope.error(node.offset, f"'{name}' is a policy, not a verb", f"write 'choose {name}'")
    elif name not in world.verbs and node.kind == "choose_bare" and not world.lost("verbs"):
        scope.unknown(node, f"unknown policy or verb '{name}'", [*world.policies, *world.verbs])
    else:
        return c.Choose(scope.snippet.at, name, calls.verb_arguments(scope, node))
    return _REPORTED
