"""A step: the block of the verb or of setup, then rules, goals, bounds and invariants."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Function, Var
from playspec._codegen.lowering import queue, seats
from playspec._codegen.lowering.builder import (
    ABSENT,
    FALSE,
    TRUE,
    call,
    negation,
    number,
    op,
    text,
)
from playspec._codegen.lowering.expressions import formula
from playspec._codegen.lowering.routines import write_function
from playspec._codegen.lowering.scope import Scope, Unit, copied
from playspec._codegen.lowering.settling import write_settle
from playspec._codegen.lowering.statements import block
from playspec._codegen.operations import MAX_EVENTS
from playspec.spec._shared import CURRENT, sections as s, types as t

_BREAKS = {"conserved": None, "never_falls": "lt", "never_rises": "gt"}


class _Rules(NamedTuple):
    """`drain` handles the events from `handled` on, and settles questions. `plain` tries the rules
    without `on`."""

    handled: Var
    drain: Function | None
    plain: Function | None


def write_step(unit: Unit) -> None:
    _note(unit)
    checking = Scope(unit)
    _checks(checking, checking.argument("renew", t.BOOL))
    check = checking.finish_entry("check")
    rules = _rules(unit)
    if unit.spec.players:
        seats.write_seats(unit, unit.spec.players, unit.routines[CURRENT])

    setting_up = Scope(unit)
    block(setting_up, unit.spec.setup)
    do_setup = setting_up.finish("do_setup", pace="caller")
    scope = Scope(unit, "/setup")
    scope.do(call(unit.entries["reset"]))
    scope.report("step", unit.steps, ABSENT)
    _step(scope, call(do_setup), rules)
    scope.do(call(check, TRUE))
    scope.finish_entry("setup")

    verbs = unit.switch("verbs", [ir.ACTION], ir.NOTHING, unit.verbs)
    scope = Scope(unit, "/verbs")
    action = scope.argument("action", ir.ACTION)
    scope.set(unit.steps, op(t.INT, "add", unit.steps, number(1)))
    scope.report("step", unit.steps, action)
    scope.do(op(ir.NOTHING, "clear", unit.events))
    _step(scope, call(verbs, action), rules)
    if unit.options.readable:
        scope.do(call(check, FALSE))
    else:
        _checks(scope, None)
    scope.give(unit.over)
    scope.finish_entry("act", t.BOOL)


def _step(scope: Scope, first: Expr, rules: _Rules) -> None:
    """All of a step but its bounds and invariants."""
    unit, scope.at = scope.unit, "/verbs"
    scope.add(ir.Tick(scope.at))
    queue.begin_step(scope)
    scope.do(first)
    if rules.drain:
        scope.set(rules.handled, number(0))
        has_events = op(t.BOOL, "gt", op(t.INT, "len", unit.events), number(0))
        with scope.inside(scope.block if unit.queue else scope.when(has_events)):
            scope.do(call(rules.drain))
    if rules.plain:
        scope.do(call(rules.plain))
    goals = unit.spec.goals
    scope.first_of((partial(_is_reached, scope, it), partial(_end, scope, it)) for it in goals)
    scope.at = None
    if unit.seating:
        scope.do(call(unit.entries["check_seats"]))


def _rules(unit: Unit) -> _Rules:
    rules: dict[str | None, list[s.Rule]] = {}
    for rule in unit.spec.rules:
        rules.setdefault(rule.on, []).append(rule)
    handled = unit.shared(t.INT, "handled", number(0))
    listeners = {on: _listener(unit, unit.spec.feedback[on], it) for on, it in rules.items() if on}
    drain = _drain(unit, handled, listeners) if listeners else None
    if unit.queue:
        drain = write_settle(unit, drain)
    if None not in rules:
        return _Rules(handled, drain, None)
    scope = Scope(unit)
    _try_rules(scope, rules[None], (), drain)
    return _Rules(handled, drain, scope.finish("try_rules", pace="caller"))


def _drain(unit: Unit, handled: Var, listeners: dict[str, Function]) -> Function:
    listen = unit.switch("listeners", [ir.EVENT], ir.NOTHING, listeners)
    scope = Scope(unit)
    some_wait = op(t.BOOL, "lt", handled, op(t.INT, "len", unit.events))
    loop = ir.While(None, some_wait, [], number(MAX_EVENTS))
    scope.add(loop)
    with scope.inside(loop.body):
        event = scope.temporary(ir.EVENT, op(ir.EVENT, "item", unit.events, handled), "event")
        scope.set(handled, op(t.INT, "add", handled, number(1)))
        is_heard = op(t.BOOL, "is_event", event, *map(text, listeners))
        scope.when(is_heard).append(ir.Do(None, call(listen, event)))
    return scope.finish("drain", pace="caller")


def _listener(unit: Unit, feedback: s.Feedback, rules: Sequence[s.Rule]) -> Function:
    scope, event = Scope(unit), Var(ir.EVENT, "event")
    scope.args.append(event)
    for position, arg in enumerate(feedback.args):
        scope.unpack(event, feedback.name, position, arg.name, arg.type)
    _try_rules(scope, rules, feedback.args, None)
    return scope.finish(f"on_{feedback.name}")


def _try_rules(
    scope: Scope, rules: Sequence[s.Rule], args: Sequence[s.Argument], drain: Function | None
) -> None:
    values = [scope.locals[arg.name] for arg in args]
    for rule in rules:
        fire = write_function(scope.unit, f"rule_{rule.id}", rule.body, args)
        scope.at = rule.at
        holds = _tried(scope, "rule", rule.id, formula(scope, rule.when) if rule.when else TRUE)
        with scope.inside(scope.when(holds) if rule.when or rule.stop else scope.block):
            scope.do(call(fire, *values))
            if drain:
                scope.do(call(drain))
            if rule.stop:
                scope.give(None)


def _tried(scope: Scope, kind: str, name: str, holds: Expr) -> Expr:
    if scope.observed:
        holds = scope.hold(holds)
        scope.report(kind, name, holds)
    return holds


def _is_reached(scope: Scope, goal: s.Goal) -> Expr:
    return _tried(scope, "goal", goal.id, formula(scope, goal.when))


def _end(scope: Scope, goal: s.Goal) -> None:
    unit = scope.unit
    scope.set(unit.won, (seats.find_winners if unit.seating else formula)(scope, goal.won))
    scope.set(unit.over, TRUE)
    if unit.queue:
        scope.do(op(ir.NOTHING, "clear", unit.queue.waiting))
    if unit.seating:
        scope.report("write", goal.at, op(ir.HOST, "tuple", text("winners")), ABSENT)
    for var in (unit.won, unit.over):
        scope.report("write", goal.at, op(ir.HOST, "tuple", text(var.name)), var)


def _note(unit: Unit) -> None:
    scope = Scope(unit)
    for name, invariant in unit.spec.invariants.items():
        if invariant.kind in _BREAKS:
            unit.noted[name] = unit.shared(invariant.value.expr.type, f"noted_{name}")
            scope.set(unit.noted[name], copied(formula(scope, invariant.value)))
    scope.finish_entry("note")


def _checks(scope: Scope, renew: Var | None) -> None:
    """If `renew` holds, a noted value is only noted anew."""
    unit = scope.unit
    for name, resource in unit.spec.resources.items():
        for bound, breaks in ((resource.min, "lt"), (resource.max, "gt")):
            if bound is not None:
                broken = op(t.BOOL, breaks, unit.named[name], formula(scope, bound))
                scope.when(broken).append(ir.Fail(resource.at, "bounds"))
    for name, invariant in unit.spec.invariants.items():
        value, fail = formula(scope, invariant.value), ir.Fail(invariant.at, "invariant")
        if invariant.kind not in _BREAKS:
            scope.when(value if invariant.kind == "never" else negation(value)).append(fail)
            continue
        value, noted = scope.hold(value), unit.noted[name]
        differs = scope.helpers.unequal(value, noted)
        with scope.inside(scope.when(op(t.BOOL, "or", renew, differs) if renew else differs)):
            tests = [negation(renew)] if renew else []
            if wrong := _BREAKS[invariant.kind]:
                tests.append(op(t.BOOL, wrong, value, noted))
            if not tests:
                scope.add(fail)
                continue
            scope.when(op(t.BOOL, "and", *tests) if tests[1:] else tests[0]).append(fail)
            scope.set(noted, copied(value))
