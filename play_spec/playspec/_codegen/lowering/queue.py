"""The queue of questions: reading it, joining it and leaving it."""

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Var
from playspec._codegen.lowering.builder import negation, number, op, text
from playspec._codegen.lowering.scope import Queue, Scope, Unit
from playspec.spec._shared import code as c, sections as s, types as t

MAX_QUESTIONS = 1000


def _queue(unit: Unit) -> Queue:
    assert unit.queue is not None
    return unit.queue


def _length(unit: Unit) -> Expr:
    return op(t.INT, "len", _queue(unit).waiting)


def any_waits(unit: Unit) -> Expr:
    return op(t.BOOL, "gt", _length(unit), number(0))


def first(unit: Unit) -> Expr:
    return op(ir.QUESTION, "item", _queue(unit).waiting, number(0))


def first_seat(unit: Unit) -> Expr:
    return op(t.INT, "seat_of", first(unit))


def is_first(unit: Unit, name: str) -> Expr:
    return op(t.BOOL, "and", any_waits(unit), op(t.BOOL, "is_event", first(unit), text(name)))


def asked_value(scope: Scope, node: c.AskedValue) -> Expr:
    unit = scope.unit
    is_asked = is_first(unit, node.question)
    if unit.seating:
        is_asked = op(t.BOOL, "and", is_asked, op(t.BOOL, "eq", first_seat(unit), unit.me))
    scope.when(negation(is_asked)).append(ir.Fail(scope.at, "domain"))
    names = [arg.name for arg in unit.spec.questions[node.question].given]
    position = number(names.index(node.name) + 1)
    return op(node.type, "argument", first(unit), position, label=node.question)


def read_given(scope: Scope, verb: s.Verb) -> list[Var]:
    """Makes locals of the `with` values of the first question, which is this one."""
    return [
        scope.unpack(first(scope.unit), verb.name, position, arg.name, arg.type)
        for position, arg in enumerate(verb.question.given if verb.question else (), 1)
    ]


def join(scope: Scope, question: Expr) -> None:
    queue = _queue(scope.unit)
    is_full = op(t.BOOL, "ge", _length(scope.unit), number(MAX_QUESTIONS))
    scope.when(is_full).append(ir.Fail(scope.at, "limit"))
    scope.do(op(ir.NOTHING, "insert", queue.waiting, queue.ahead, question))
    scope.set(queue.ahead, op(t.INT, "add", queue.ahead, number(1)))


def leave(scope: Scope) -> None:
    """Drops the first question. What is asked next goes ahead of all others."""
    queue = _queue(scope.unit)
    scope.do(op(ir.QUESTION, "take", queue.waiting, number(0)))
    scope.set(queue.older, op(t.INT, "min", queue.older, _length(scope.unit)))
    scope.set(queue.ahead, number(0))


def begin_step(scope: Scope) -> None:
    if queue := scope.unit.queue:
        scope.set(queue.older, _length(scope.unit))
        scope.set(queue.ahead, number(0))
        scope.set(queue.settled, number(0))


def end_settling(scope: Scope) -> None:
    """What is asked next goes behind the others of this step."""
    queue = _queue(scope.unit)
    scope.set(queue.ahead, op(t.INT, "sub", _length(scope.unit), queue.older))
