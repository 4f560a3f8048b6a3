"""Blocks and statements."""

from functools import partial
from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr, Var
from playspec._codegen.lowering import changes, lists, queue, seats
from playspec._codegen.lowering.builder import TRUE, call, negation, number, op
from playspec._codegen.lowering.expressions import expression, operands
from playspec._codegen.lowering.scope import Scope, Unit, copied
from playspec.spec._shared import code as c, types as t


def block(scope: Scope, statements: c.Block) -> None:
    for statement in statements:
        _statement(scope, c.known(statement))


def _statement(scope: Scope, node: c.AnyStatement) -> None:
    if not isinstance(node, c.If):
        scope.reach(node.at)
    match node:
        case c.Assign():
            changes.assign(scope, node)
        case c.If():
            choices = [
                (partial(_condition, scope, it), partial(block, scope, it.body))
                for it in node.branches
            ]
            scope.first_of(choices, partial(block, scope, node.otherwise))
        case c.Let():
            value = copied(changes.standing_alone(scope, node.value))
            scope.declare(scope.bind(node.name, node.type), value)
        case c.Perform():
            scope.do(changes.standing_alone(scope, node.call))
        case c.For():
            with scope.inside(lists.loop(scope, node.name, node.source, node.index)):
                block(scope, node.body)
        case c.While():
            _while(scope, node)
        case c.Break():
            scope.add(ir.Jump(node.at, "break"))
        case c.Continue():
            scope.add(ir.Jump(node.at, "continue"))
        case c.Return() if scope.no_choice:
            scope.give(call(scope.no_choice))
        case c.Return():
            scope.give(changes.standing_alone(scope, node.value) if node.value else None)
        case c.Emit():
            _emit(scope, node)
        case c.Ask():
            _ask(scope, node)
        case c.Choose():
            _choose(scope, node)
        case c.HandOver():
            scope.give(call(scope.unit.tables["policies"][node.policy]))
        case _:
            assert_never(node)


def _condition(scope: Scope, branch: c.Branch) -> Expr:
    scope.reach(branch.at)
    return expression(scope, branch.condition)


def _while(scope: Scope, node: c.While) -> None:
    limit = scope.hold(expression(scope, node.limit))
    left = scope.declare(Var(t.INT, "passes_left"), limit)
    before, test = scope.apart(partial(expression, scope, node.condition))
    loop = ir.While(node.at, TRUE if before else test, before[:], limit)
    scope.add(loop)
    with scope.inside(loop.body):
        if before:
            scope.when(negation(test)).append(ir.Jump(node.at, "break"))
        scope.when(op(t.BOOL, "le", left, number(0))).append(ir.Fail(node.at, "limit"))
        scope.set(left, op(t.INT, "sub", left, number(1)))
        block(scope, node.body)


def _emit(scope: Scope, node: c.Emit) -> None:
    events = scope.unit.events
    event = op(ir.EVENT, "event", *map(copied, operands(scope, node.args)), label=node.event)
    scope.do(scope.op(ir.NOTHING, "emit", events, event))
    if scope.observed:
        assert scope.unit.event_json is not None
        written = call(scope.unit.event_json, op(ir.EVENT, "last", events))
        scope.report("event", node.at, op(ir.HOST, "parsed", written))


def _ask(scope: Scope, node: c.Ask) -> None:
    values = [scope.hold(copied(value)) for value in operands(scope, node.args)]
    seat = scope.unit.me
    if node.seat is not None:
        seat = scope.hold(expression(scope, node.seat))
        seats.check_seat(scope, seat, node.at)
    queue.join(scope, op(ir.QUESTION, "question", seat, *values, label=node.question))


def _choose(scope: Scope, node: c.Choose) -> None:
    assert scope.no_choice is not None
    args: list[Const | Var] = list(map(scope.hold, operands(scope, node.args)))
    chosen = ir.Return(node.at, op(ir.ACTION, "action", *args, label=node.verb))
    if is_always_legal(scope.unit, node.verb):
        scope.add(chosen)
        return
    scope.when(call(scope.unit.tables["guards"][node.verb], *args)).append(chosen)
    scope.give(call(scope.no_choice))


def is_always_legal(unit: Unit, name: str) -> bool:
    verb = unit.spec.verbs[name]
    return not (verb.args or verb.when or verb.requires or unit.queue)
