"""A step after the verb's block: rules, goals, bounds and invariants."""

from collections.abc import Sequence
from functools import partial

from playspec.sim._compiler import statements
from playspec.sim._compiler.code import NOT, SUM, Code, call, dict_of, string
from playspec.sim._compiler.expressions import formula
from playspec.sim._compiler.routines import write_function
from playspec.sim._compiler.scope import PULSE, Scope
from playspec.sim._compiler.unit import Unit
from playspec.spec._model import sections as s

_BREAKS = {"conserved": None, "never_falls": "<", "never_rises": ">"}


def write_step(unit: Unit) -> None:
    """Defines `setup`, `act`, `note` and `check`."""
    _noted(unit)
    checking = Scope(unit)
    _checks(checking, compares="not renew")
    checking.finish("check", takes="renew: bool")
    _setup(unit)
    # Setup passes through `act` too, so that a step is one call with no second copy of its code.
    scope = Scope(unit, "/verbs")
    scope.rebound.add("steps")
    scope.line("steps += 1")
    scope.report("step", "steps", "action if steps else None")
    for line in (PULSE, "events.clear()", "verbs[action[0]](action)"):
        scope.line(line)
    _settle(scope)
    scope.line("return over")
    scope.finish("act", "bool", "action: Action")


def _setup(unit: Unit) -> None:
    name = unit.take("do_setup")
    scope = Scope(unit)
    statements.body(scope, unit.spec.setup)
    scope.finish(name, takes="action: Action")
    unit.define(f'verbs[""] = {name}')
    scope = Scope(unit, "/setup")
    scope.line("reset()")
    scope.assign("steps", "-1")
    scope.line('act(("",))')
    scope.finish("setup")


def _settle(scope: Scope) -> None:
    unit = scope.unit
    rules: dict[str | None, list[s.Rule]] = {}
    for rule in unit.spec.rules:
        rules.setdefault(rule.on, []).append(rule)
    plain = rules.pop(None, [])
    if rules:
        listeners = [
            (on, _listener(unit, unit.spec.feedback[on], it)) for on, it in rules.items() if on
        ]
        unit.declare("handled = 0")
        unit.define(f"listeners: dict[str, Callable[..., None]] = {dict_of(listeners)}")
        unit.define(_DRAIN)
        scope.assign("handled", "0")
        with scope.nested("if events:"):
            scope.line("drain()")
    if plain:
        trying = Scope(unit)
        _try_rules(trying, plain, (), drains=bool(rules))
        trying.finish("try_rules")
        scope.line("try_rules()")
    goals = [(partial(_goal_test, scope, it), partial(_goal, scope, it)) for it in unit.spec.goals]
    statements.first_of(scope, goals)
    scope.at = None
    if unit.options.readable:
        scope.line("check(steps == 0)")
    else:
        _checks(scope, compares="steps")


_DRAIN = """\
def drain() -> None:
    nonlocal handled
    while handled < len(events):
        event = events[handled]
        handled += 1
        if event[0] in listeners:
            listeners[event[0]](*event[1:])"""


def _listener(unit: Unit, event: s.Feedback, rules: Sequence[s.Rule]) -> str:
    scope = Scope(unit)
    _try_rules(scope, rules, event.args, drains=False)
    name = unit.take(f"on_{event.name}")
    scope.finish(name, paced=True)
    return name


def _try_rules(
    scope: Scope, rules: Sequence[s.Rule], args: Sequence[s.Argument], drains: bool
) -> None:
    unit = scope.unit
    blocks = [write_function(unit, unit.take(f"rule_{it.id}"), it.body, args) for it in rules]
    names = [scope.argument(arg.name, arg.type) for arg in args]
    for rule, block in zip(rules, blocks, strict=True):
        scope.at = rule.at
        holds = formula(scope, rule.when) if rule.when else Code("True")
        scope.called(block)
        lines = [call(block.result.text, *names), *["drain()"] * drains, *["return"] * rule.stop]
        with scope.nested(f"if {_tried(scope, 'rule', rule.id, holds).text}:"):
            for line in lines:
                scope.line(line)


def _tried(scope: Scope, kind: str, name: str, holds: Code) -> Code:
    return (
        Code(call("_tried", f"observer.{kind}", string(name), holds)) if scope.observed else holds
    )


def _goal_test(scope: Scope, goal: s.Goal) -> Code:
    return _tried(scope, "goal", goal.id, formula(scope, goal.when))


def _goal(scope: Scope, goal: s.Goal) -> None:
    scope.assign("won", formula(scope, goal.won).text)
    scope.assign("over", "True")
    for name in ("won", "over"):
        scope.report("write", string(goal.at), f"({string(name)},)", name)


def _raise_if(scope: Scope, header: str, code: str, at: str) -> None:
    with scope.nested(header):
        scope.line(f"raise Trap({string(code)}, {string(at)})")


def _noted(unit: Unit) -> None:
    scope = Scope(unit)
    for invariant in unit.spec.invariants.values():
        if invariant.kind in _BREAKS:
            unit.noted[invariant.name] = unit.take(f"_noted_{invariant.name}")
            unit.declare(f"{unit.noted[invariant.name]}: Any = None")
            _note(scope, invariant, formula(scope, invariant.value))
    scope.finish("note")


def _note(scope: Scope, invariant: s.Invariant, value: Code) -> None:
    kept = scope.own(value, invariant.value.expr.type)
    scope.assign(scope.unit.noted[invariant.name], kept.text)


def _checks(scope: Scope, compares: str) -> None:
    """Unless `compares` holds, a noted value is only noted anew."""
    unit = scope.unit
    for name, resource in unit.spec.resources.items():
        for bound, operator in ((resource.min, "<"), (resource.max, ">")):
            if bound is not None:
                header = f"if {unit.name[name]} {operator} {formula(scope, bound).within(SUM)}:"
                _raise_if(scope, header, "bounds", resource.at)
    for invariant in unit.spec.invariants.values():
        value = formula(scope, invariant.value)
        if invariant.kind not in _BREAKS:
            broken = value.text if invariant.kind == "never" else f"not {value.within(NOT)}"
            _raise_if(scope, f"if {broken}:", "invariant", invariant.at)
            continue
        value = scope.hold(value, invariant.value.expr.type)
        noted = unit.noted[invariant.name]
        with scope.nested(f"if {value.text} != {noted}:"):
            wrong = _BREAKS[invariant.kind]
            broken = f"{compares} and {value.text} {wrong} {noted}" if wrong else compares
            _raise_if(scope, f"if {broken}:", "invariant", invariant.at)
            _note(scope, invariant, value)
