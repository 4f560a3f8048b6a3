"""Players: who is to move, who has won, and the checks that end a step."""

from collections.abc import Iterator
from contextlib import contextmanager

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Var
from playspec._codegen.lowering import expressions, queue
from playspec._codegen.lowering.builder import call, negation, number, op
from playspec._codegen.lowering.scope import Scope, Unit
from playspec.spec._shared import code as c, sections as s, types as t


def write_current(unit: Unit) -> ir.Function:
    """Also writes `mover`, which calls it."""
    assert unit.spec.players is not None
    scope = Scope(unit)
    current = scope.finish_with("current", expressions.formula(scope, unit.spec.players.current))
    unit.entries["mover"] = current
    if unit.queue:
        scope = Scope(unit)
        scope.when(queue.any_waits(unit)).append(ir.Return(None, queue.first_seat(unit)))
        unit.entries["mover"] = scope.finish_with("mover", call(current))
    return current


def is_to_move(unit: Unit) -> Expr:
    """Whether the seat `me` is offered anything."""
    is_mover = op(t.BOOL, "eq", unit.me, call(unit.entries["mover"]))
    return op(t.BOOL, "and", negation(unit.over), is_mover)


def check_seat(scope: Scope, seat: Expr, at: str) -> None:
    """`seat` must be held."""
    assert scope.unit.seating is not None
    too_low = op(t.BOOL, "lt", seat, number(0))
    too_high = op(t.BOOL, "ge", seat, scope.unit.seating.seats)
    scope.when(op(t.BOOL, "or", too_low, too_high)).append(ir.Fail(at, "bounds"))


@contextmanager
def each_seat(scope: Scope) -> Iterator[Var]:
    """Inside, statements run with each seat in turn as `me`."""
    seating = scope.unit.seating
    assert seating is not None
    before = scope.temporary(t.INT, seating.me, "before")
    loop = ir.Count(scope.at, Var(t.INT, "seat"), number(0), seating.seats, [])
    scope.add(loop)
    with scope.inside(loop.body):
        scope.set(seating.me, loop.item)
        yield loop.item
    scope.set(seating.me, before)


def find_winners(scope: Scope, won: c.Formula) -> Expr:
    """Sets `winners`, and gives whether seat 0 is among them."""
    assert scope.unit.seating is not None
    winners = scope.unit.seating.winners
    found = scope.temporary(winners.type, op(winners.type, "list"), "found")
    with each_seat(scope) as seat, scope.inside(scope.when(expressions.formula(scope, won))):
        scope.do(op(ir.NOTHING, "push", found, seat))
    scope.do(op(ir.NOTHING, "extend", winners, found))
    return op(t.BOOL, "contains", number(0), winners)


def write_seats(unit: Unit, players: s.Players, current: ir.Function) -> None:
    assert unit.seating is not None
    scope = Scope(unit, observed=False)
    scope.give(expressions.formula(scope, players.score))
    scope.finish_entry("score", t.INT)

    scope, me = Scope(unit), unit.seating.me
    for name, variable in unit.spec.state.items():
        if variable.own:
            misfits = op(t.BOOL, "ne", op(t.INT, "len", unit.named[name]), unit.seating.seats)
            scope.when(misfits).append(ir.Fail(variable.at, "bounds"))
    with scope.inside(scope.when(unit.over)):
        scope.set(me, number(0))
        scope.give(None)
    seat = scope.hold(call(current))
    check_seat(scope, seat, players.current.at)
    if unit.queue:
        scope.set(me, op(t.INT, "choose", queue.any_waits(unit), queue.first_seat(unit), seat))
    else:
        scope.set(me, seat)
    scope.finish_entry("check_seats")
