"""What players see and no rule reads: feedback, refusals, questions and perceived values."""

from collections.abc import Callable
from functools import partial
from graphlib import TopologicalSorter

from playspec._codegen.ir import Expr, Function
from playspec._codegen.lowering.builder import ABSENT, call, formatted, negation, op, text
from playspec._codegen.lowering.expressions import expression, formula
from playspec._codegen.lowering.scope import Scope, Unit
from playspec._codegen.lowering.verbs import check_arguments, unless
from playspec.spec._shared import Owner, code as c, sections as s, types as t


def write_shown(unit: Unit) -> None:
    _perceived(unit)
    for name, event in unit.spec.feedback.items():
        if event.text:
            scope = _reading(unit, event)
            shown = template(scope, event.text)
            unit.tables["texts"][name] = scope.finish_with(f"text_{name}", shown)
        if event.size:
            scope = _reading(unit, event)
            size = formula(scope, event.size)
            unit.tables["sizes"][name] = scope.finish_with(f"size_{name}", size)
        if event.seen:
            scope = _reading(unit, event)
            seen = formula(scope, event.seen)
            unit.tables["seen"][name] = scope.finish_with(f"seen_{name}", seen)
    for name, question in unit.spec.questions.items():
        if question.text:
            scope = Scope(unit, observed=False)
            scope.take(question.given)
            shown = template(scope, question.text)
            unit.tables["question_texts"][name] = scope.finish_with(f"ask_{name}", shown)
    for name, verb in unit.spec.verbs.items():
        if verb.requires:
            unit.tables["refusals"][name] = _refusal(unit, verb)


def write_derived(unit: Unit) -> None:
    for name, derived in unit.spec.derived.items():
        if derived.public or not derived.effects.reads_hidden:
            value = unit.helpers.json(call(unit.routines[Owner("derived", name)]))
            unit.tables["derived"][name] = Scope(unit).finish_with(f"_json_of_{name}", value)


def _reading(unit: Unit, event: s.Feedback) -> Scope:
    scope = Scope(unit, observed=False)
    scope.take(event.args)
    return scope


def _perceived(unit: Unit) -> None:
    values, functions = unit.spec.perceived, unit.tables["perceived"]
    reads = {
        name: [node.name for node in c.walk(it.value) if isinstance(node, c.PerceivedRef)]
        for name, it in values.items()
    }
    for name in TopologicalSorter(reads).static_order():
        scope = Scope(unit, observed=False)
        functions[name] = scope.finish_with(f"perceived_{name}", formula(scope, values[name].value))
    unit.tables["perceived"] = {name: functions[name] for name in values}


def written(scope: Scope, node: c.Expr, write: Callable[[Expr], Expr], fallback: str) -> Expr:
    """A value as text. A perceived value by itself is the fallback where it cannot be computed."""
    if not isinstance(node, c.PerceivedRef):
        return write(expression(scope, node))
    inner = Scope(scope.unit, observed=False)
    function = inner.finish_with(f"_write_{node.name}", write(expression(inner, node)))
    return op(t.TEXT, "attempt", call(function), text(fallback))


def _shown_real(value: Expr) -> Expr:
    return op(t.TEXT, "shown_real", value if value.type == t.REAL else op(t.REAL, "widen", value))


def _part(scope: Scope, part: str | c.Expr) -> Expr:
    if isinstance(part, str):
        return text(part)
    is_real = isinstance(part, c.PerceivedRef) or part.type == t.REAL
    return written(scope, part, _shown_real if is_real else scope.helpers.shown, "?")


def template(scope: Scope, node: c.Template) -> Expr:
    scope.at = node.at
    return formatted(scope.in_order(node.parts, partial(_part, scope)))


def _refusal(unit: Unit, verb: s.Verb) -> Function:
    scope = Scope(unit, observed=False)
    check_arguments(scope, verb, ABSENT)
    if verb.when:
        unless(scope, formula(scope, verb.when), ABSENT)
    for it in verb.requires:
        with scope.inside(scope.when(negation(formula(scope, it.that)))):
            scope.give(template(scope, it.otherwise) if it.otherwise else ABSENT)
    function = scope.finish_with(f"why_not_{verb.name}", ABSENT)
    function.optional = True
    return function
