"""Blocks and statements."""

from collections.abc import Callable, Sequence
from functools import partial

from playspec.sim._compiler import changes
from playspec.sim._compiler.analysis import counters
from playspec.sim._compiler.code import AND, FRESH, TERNARY, Code, call, string, tuple_of
from playspec.sim._compiler.expressions import announced, as_json, expression, loop_header, owned
from playspec.sim._compiler.scope import PULSE, Scope
from playspec.sim._compiler.unit import Line
from playspec.sim._compiler.values import PULSE_WEIGHT, is_mutable
from playspec.sim._runtime.operations import MAX_EVENTS
from playspec.spec._model import code as c

# Python refuses 20 nested loops and 100 indents, and nests each `elif` in the one before.
_MAX_LOOPS = 15
_MAX_INDENT = 20
_MAX_BRANCHES = 12
_FEW_PASSES = 16
_COUNTER_START = 2**40
_COUNTER_BOUND = 2**50


def body(scope: Scope, statements: c.Block, gives: str = "None") -> None:
    """A function's whole block."""
    scope.gives = gives
    scope.counters = counters(statements)
    scope.assigned = FRESH.union(*map(scope.unit.analysis.writes, statements))
    block(scope, statements)
    if scope.tangled and gives != "None" and not scope.policy:
        scope.line('raise AssertionError("every path returns")')


def block(scope: Scope, statements: c.Block) -> None:
    last_write = {
        name: position
        for position, statement in enumerate(statements)
        for name in scope.unit.analysis.writes(statement)
    }
    with scope.lifetime():
        for position, statement in enumerate(statements):
            scope.at = statement.at
            if scope.unpaced > 4 * PULSE_WEIGHT:
                scope.line(PULSE)
                scope.unpaced = 0
            if scope.observed and not isinstance(statement, c.If):
                scope.line(scope.reached(statement.at))
            if isinstance(statement, c.Let):
                _let(scope, statement, partial(_is_written_after, last_write, position))
            else:
                _statement(scope, statement)
            scope.learn_from(statement)


def _is_written_after(last_write: dict[str, int], position: int, name: str) -> bool:
    return last_write.get(name, -1) > position


def _statement(scope: Scope, node: c.Statement) -> None:
    too_deep = scope.indent > _MAX_INDENT or scope.loops >= _MAX_LOOPS
    match node:
        case c.If() | c.For() | c.While() if too_deep:
            _set_apart(scope, node)
        case c.If():
            _if(scope, node)
        case c.For():
            _for(scope, node)
        case c.While():
            _while(scope, node)
        case c.Assign():
            changes.assign(scope, node)
        case c.Perform(_, called):
            compute = changes.change if changes.is_change(called) else expression
            if result := compute(scope, called):
                scope.line(result.text)
        case c.Break() | c.Continue():
            _jump(scope, "break" if isinstance(node, c.Break) else "continue")
        case c.Return():
            _return(scope, node)
        case c.Emit():
            _emit(scope, node)
        case c.Choose():
            _choose(scope, node)
        case c.HandOver(_, policy):
            _leave(scope, f"{scope.unit.policies[policy]}()")


def _let(scope: Scope, node: c.Let, is_written_later: Callable[[str], bool]) -> None:
    """A local shares its value for as long as neither it nor the value's owner can change."""
    value = changes.standing_alone(scope, node.value)
    changes_itself = is_written_later(node.name)
    if changes_itself or any(map(is_written_later, value.roots)):
        value = scope.own(value, node.type)
    known = value
    if changes_itself:
        moves = scope.counters.get(node.name)
        known = Code("")
        if moves and max(abs(value.low), abs(value.high)) <= _COUNTER_START:
            low = -_COUNTER_BOUND if "-=" in moves else value.low
            known = Code("", low=low, high=_COUNTER_BOUND if "+=" in moves else value.high)
    name, is_new = scope.bind(node.name, node.type, known)
    annotation = (
        f": {scope.values.annotation(node.type)}" if is_new and is_mutable(node.type) else ""
    )
    scope.line(f"{name}{annotation} = {value.text}")


def first_of(
    scope: Scope,
    branches: Sequence[tuple[Callable[[], Code], Callable[[], None]]],
    otherwise: Callable[[], None] | None = None,
) -> None:
    """`if`, `elif` and `else`. A long chain becomes plain `if`s that share a flag."""
    flag = scope.temporary() if len(branches) > _MAX_BRANCHES else None
    if flag:
        scope.line(f"{flag} = True")
        scope.tangled = True
    for position, (test, then) in enumerate(branches):
        word = "elif" if position and not flag else "if"
        condition = f"{flag} and {test().within(AND)}" if flag else test().text
        with scope.nested(f"{word} {condition}:"):
            if flag:
                scope.line(f"{flag} = False")
            then()
    if otherwise:
        with scope.nested(f"if {flag}:" if flag else "else:"):
            otherwise()


def _if(scope: Scope, node: c.If) -> None:
    def then(branch: c.Branch) -> None:
        scope.learn_from(branch.condition)
        block(scope, branch.body)

    branches = [
        (partial(announced, scope, it.at, it.condition), partial(then, it)) for it in node.branches
    ]
    with scope.lifetime():
        first_of(scope, branches, partial(block, scope, node.otherwise) if node.otherwise else None)


def _loop_body(scope: Scope, statements: c.Block) -> None:
    scope.loops += 1
    block(scope, statements)
    scope.loops -= 1


def _for(scope: Scope, node: c.For) -> None:
    source = expression(scope, node.source)
    if not source.roots.isdisjoint(scope.unit.analysis.writes(node)):
        source = scope.own(source, node.source.type)
    scope.learn_from(node.source)
    header = len(scope.lines)
    with scope.lifetime(), scope.nested(f"{loop_header(scope, node, source)}:"):
        since = scope.weight
        _loop_body(scope, node.body)
        if not scope.repeat(since, source.size):
            return
        if not scope.inlines or scope.repeat(since, _FEW_PASSES):
            scope.lines.insert(header + 1, Line(scope.indent, PULSE, node.at))
            return
        # Most lists are short, and then one test does for all the passes.
        paced = f"_l if len(_l := {source.iterable}) <= {_FEW_PASSES} else compress(_l, pulse)"
        text = loop_header(scope, node, source.renamed(paced, TERNARY))
        scope.lines[header] = scope.lines[header]._replace(text=f"{text}:")


def _while(scope: Scope, node: c.While) -> None:
    limit, left = expression(scope, node.limit), scope.temporary()
    scope.line(f"{left} = {limit.text}")
    since = scope.weight
    with scope.nested(f"while {expression(scope, node.condition).text}:"):
        with scope.nested(f"if {left} <= 0:"):
            scope.line('fail("limit")')
        scope.line(f"{left} -= 1")
        start = len(scope.lines)
        _loop_body(scope, node.body)
        if scope.repeat(since, limit.high):
            scope.lines.insert(start, Line(scope.indent, PULSE, node.at))


def _return(scope: Scope, node: c.Return) -> None:
    if scope.policy:
        scope.line(call("no_choice", string(scope.policy)))
    elif node.value is None:
        _leave(scope, None)
    else:
        give(scope, changes.standing_alone(scope, node.value))


def give(scope: Scope, value: Code) -> None:
    """Returns a value uncopied. What it may still share goes into the function's summary."""
    scope.results.append(value._replace(roots=scope.outliving(value.roots)))
    _leave(scope, value.text)


def _emit(scope: Scope, node: c.Emit) -> None:
    event = tuple_of([string(node.event), *(owned(scope, arg).text for arg in node.args)])
    changes.append(scope, "emit", "events", event, MAX_EVENTS)
    if scope.observed:
        scope.line(f"_emitted({string(node.at)})")


def _choose(scope: Scope, node: c.Choose) -> None:
    assert scope.policy is not None
    verb, guard = scope.unit.spec.verbs[node.verb], scope.unit.guards[node.verb]
    args = [scope.hold(expression(scope, arg)) for arg in node.args]
    shown = [as_json(scope, code, arg.type) for code, arg in zip(args, node.args, strict=True)]
    action = tuple_of([string(node.verb), *shown])
    if not (verb.args or verb.when or verb.requires):
        _leave(scope, action)
        return
    scope.called(guard)
    with scope.nested(f"if {call(guard.result.text, *args)}:"):
        _leave(scope, action)
    scope.line(call("no_choice", string(scope.policy)))


def _leave(scope: Scope, value: str | None) -> None:
    if scope.exits is None:
        scope.line("return" if value is None else f"return {value}")
    else:
        _exit(scope, "return" if value is None else "give", value)


def _jump(scope: Scope, word: str) -> None:
    if scope.loops:
        scope.line(word)
    else:
        _exit(scope, word, None)


def _exit(scope: Scope, how: str, value: str | None) -> None:
    """Ends a function that was set apart, telling its caller how to go on."""
    assert scope.exits is not None
    scope.exits.add(how)
    scope.line(f"return {tuple_of([string(how), str(value), *scope.carried])}")


def _set_apart(scope: Scope, node: c.Statement) -> None:
    """Moves a statement that Python could not nest any deeper into a function of its own."""
    named = {it.name for it in c.walk(node) if isinstance(it, c.LocalRef)}
    args = [code.text for name, code in scope.locals.items() if name in named]
    writes = scope.unit.analysis.writes(node)
    child = scope.child()
    child.exits = set()
    child.carried = [code.text for name, code in scope.locals.items() if name in writes]
    _statement(child, node)
    _exit(child, "", None)
    name = scope.unit.part_name()
    child.finish(name, "tuple[Any, ...]", scope.signature(args))
    scope.absorb(child)
    scope.tangled = True
    how, value = scope.temporary(), scope.temporary()
    scope.line(f"{', '.join([how, value, *child.carried])} = {call(name, *args)}")
    for word in sorted(child.exits - {""}):
        with scope.nested(f"if {how} == {string(word)}:"):
            if word in ("break", "continue"):
                _jump(scope, word)
            else:
                _leave(scope, call("cast", string(scope.gives), value) if word == "give" else None)
