"""Takes from the queue the questions that need no answer, or have none."""

from playspec._codegen import ir
from playspec._codegen.ir import Function, Var
from playspec._codegen.lowering import queue, verbs
from playspec._codegen.lowering.builder import FALSE, TRUE, call, number, op
from playspec._codegen.lowering.routines import write_function
from playspec._codegen.lowering.scope import Scope, Unit
from playspec.spec._shared import sections as s, types as t


def write_settle(unit: Unit, drain: Function | None) -> Function:
    """It handles the events first, and again after each question that leaves."""
    asked = [verb for verb in unit.spec.verbs.values() if verb.question]
    cases = {verb.name: _settles(unit, verb) for verb in asked}
    settles = unit.switch("settles", [ir.QUESTION], t.BOOL, cases)
    scope = Scope(unit, "/questions")
    if drain:
        scope.do(call(drain))
    loop = ir.While(scope.at, queue.any_waits(unit), [], number(queue.MAX_QUESTIONS + 1))
    scope.add(loop)
    with scope.inside(loop.body):
        if unit.seating:
            actor = scope.temporary(t.INT, unit.me, "actor")
            scope.set(unit.seating.me, queue.first_seat(unit))
        waits = scope.temporary(t.BOOL, call(settles, queue.first(unit)), "waits")
        if unit.seating:
            scope.set(unit.seating.me, actor)
        scope.when(waits).append(ir.Jump(scope.at, "break"))
        if drain:
            scope.do(call(drain))
    queue.end_settling(scope)
    return scope.finish("settle", pace="caller")


def _settles(unit: Unit, verb: s.Verb) -> Function:
    """Settles the first question, which is this one, and gives whether it waits instead."""
    assert verb.question is not None and unit.queue is not None
    scope, settled = Scope(unit, verb.at), unit.queue.settled
    scope.args.append(Var(ir.QUESTION, "question"))
    given = queue.read_given(scope, verb)
    if verb.args:
        with verbs.each_legal(scope, verb):
            scope.give(TRUE)
    scope.at = verb.at
    is_legal = None if verb.args else scope.hold(call(unit.tables["guards"][verb.name]))
    is_too_many = op(t.BOOL, "ge", settled, number(queue.MAX_QUESTIONS))
    scope.when(is_too_many).append(ir.Fail(verb.at, "limit"))
    scope.set(settled, op(t.INT, "add", settled, number(1)))
    if is_legal:
        with scope.inside(scope.when(is_legal)):
            scope.do(call(unit.verbs[verb.name], op(ir.ACTION, "action", label=verb.name)))
            scope.give(FALSE)
    queue.leave(scope)
    if block := verb.question.otherwise:
        otherwise = write_function(unit, f"otherwise_{verb.name}", block, verb.question.given)
        scope.do(call(otherwise, *given))
    return scope.finish_with(f"settle_{verb.name}", FALSE)
