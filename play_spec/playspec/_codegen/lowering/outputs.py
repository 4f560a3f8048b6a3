"""Reading a run out: digest, metrics, state, events and frames."""

from contextlib import nullcontext
from functools import partial

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Var
from playspec._codegen.lowering import lists, seats
from playspec._codegen.lowering.builder import (
    call,
    formatted,
    json_list,
    json_object,
    number,
    op,
    text,
)
from playspec._codegen.lowering.expressions import formula
from playspec._codegen.lowering.scope import Scope, Unit, copied
from playspec.spec._shared import MAX_LENGTH, sections as s, types as t

_TEXTS = t.ListType(t.TEXT)


def write_outputs(unit: Unit) -> None:
    _digest(unit)
    _metrics(unit)
    _state_json(unit)
    _events_json(unit)
    if unit.spec.has_questions:
        _questions_json(unit)
    if not unit.options.readable:
        _frame_json(unit)
    scope = Scope(unit)
    for var in (*unit.kept().values(), *unit.kept_lists()):
        if ir.is_mutable(var.type):
            scope.set(var, copied(var))
    for var in unit.variables:
        if (
            var.kind == "shared"
            and var.initial
            and ir.is_mutable(var.type)
            and var not in unit.kept_lists()
        ):
            scope.set(var, op(var.type, "list"))
    scope.finish_entry("unshare")


def _held_json(scope: Scope, value: Expr) -> Expr:
    """JSON that was computed at this place. An int is left for `format` to write."""
    return scope.hold(value if value.type == t.INT else scope.helpers.json(value))


def _digest(unit: Unit) -> None:
    scope = Scope(unit, "/digest", observed=False)
    entries = [(key, _held_json(scope, formula(scope, it))) for key, it in unit.spec.digest.items()]
    scope.at = "/digest"
    scope.give(json_object(entries))
    scope.finish_entry("digest", t.TEXT)


def _metrics(unit: Unit) -> None:
    scope = Scope(unit, observed=False)
    values = scope.temporary(ir.METRICS, op(ir.METRICS, "metrics"), "values")
    for metric in unit.spec.metrics.values():
        name: list[Expr | str] = [metric.name]
        with scope.inside(scope.block):
            if loop := metric.loop:
                scope.at = loop.source.at
                scope.block = lists.loop(scope, loop.name, loop.source.expr)
                name += [".", scope.locals[loop.name]]
            with seats.each_seat(scope) if metric.per_seat else nullcontext() as seat:
                _measure(scope, values, formatted([*name, ".", seat] if seat else name), metric)
    scope.give(values)
    scope.finish_entry("metrics", ir.METRICS)


def _measure(scope: Scope, values: Var, name: Expr, metric: s.Metric) -> None:
    def measure() -> None:
        scope.do(op(ir.NOTHING, "measure", values, name, formula(scope, metric.value)))

    if metric.when is None:
        measure()
    else:
        skip = partial(scope.do, op(ir.NOTHING, "unmeasured", values, name))
        scope.first_of([(partial(formula, scope, metric.when), measure)], skip)


def _questions_json(unit: Unit) -> None:
    writers = {}
    for name, it in unit.spec.questions.items():
        scope = Scope(unit)
        question = scope.argument("question", ir.QUESTION)
        given = {
            arg.name: unit.helpers.json(op(arg.type, "argument", question, number(i), label=name))
            for i, arg in enumerate(it.given, 1)
        }
        entries: dict[str, Expr] = {
            "name": text(f'"{name}"'),
            "seat": op(t.INT, "seat_of", question),
            "with": json_object((key, given[key]) for key in sorted(given)),
        }
        writers[name] = scope.finish_with(f"json_asked_{name}", json_object(entries.items()))
    scope = Scope(unit, "/questions")
    if unit.queue:
        write = unit.switch("question_json", [ir.QUESTION], t.TEXT, writers)
        scope.give(_each_json(scope, unit.queue.waiting, write))
    else:
        scope.give(text("[]"))
    scope.finish_entry("questions_json", t.TEXT)


def _each_json(scope: Scope, items: Var, write: ir.Function) -> Expr:
    texts = scope.temporary(_TEXTS, op(_TEXTS, "list"), "texts")
    item = Var(ir.item_type(items.type), "item")
    with scope.inside(scope.each(item, items)):
        scope.do(op(ir.NOTHING, "push", texts, call(write, item)))
    return _bracketed(texts)


def _state_json(unit: Unit) -> None:
    scope, entries = Scope(unit), []
    for name, variable in unit.spec.variables.items():
        scope.at = variable.at
        entries.append((name, _held_json(scope, unit.named[name])))
    scope.at = "/state"
    scope.give(json_object(entries))
    scope.finish_entry("state_json", t.TEXT)


def write_event_json(unit: Unit) -> None:
    writers = {}
    for name, feedback in unit.spec.feedback.items():
        scope = Scope(unit)
        event = scope.argument("event", ir.EVENT)
        args = [
            unit.helpers.json(op(arg.type, "argument", event, number(position), label=name))
            for position, arg in enumerate(feedback.args)
        ]
        writers[name] = scope.finish_with(f"json_{name}", json_list([f'"{name}"', *args]))
    if writers:
        unit.event_json = unit.switch("event_json", [ir.EVENT], t.TEXT, writers)


def _events_json(unit: Unit) -> None:
    scope, events = Scope(unit), unit.events
    if unit.event_json:
        is_one = op(t.BOOL, "eq", op(t.INT, "len", events), number(1))
        only = call(unit.event_json, op(ir.EVENT, "first", events))
        scope.when(is_one).append(ir.Return(None, json_list([only])))
    scope.give(_each_json(scope, events, unit.event_json) if unit.event_json else text("[]"))
    scope.finish_entry("events_json", t.TEXT)


def _bracketed(texts: Expr) -> Expr:
    return formatted(["[", op(t.TEXT, "join", texts, text(",")), "]"])


def _frame_json(unit: Unit) -> None:
    """`[action, events, full state]`."""
    scope, json = Scope(unit), unit.helpers.json
    action = scope.argument("action", t.TEXT)
    state = []
    for name, variable in unit.spec.variables.items():
        scope.at = variable.at
        state.append((name, _remembered(scope, unit.named[name])))
    scope.at = "/state"
    has_events = op(t.BOOL, "gt", op(t.INT, "len", unit.events), number(0))
    events = op(t.TEXT, "choose", has_events, call(unit.entries["events_json"]), text("[]"))
    streams = [(name, op(t.INT, "stream_position", label=name)) for name in unit.spec.streams]
    full = {
        "over": json(unit.over),
        "state": json_object(state),
        "steps": unit.steps,
        "streams": json_object(streams),
        "won": json(unit.won),
    }
    if unit.seating:
        full["winners"] = json(unit.seating.winners)
    if unit.spec.has_questions:
        full["questions"] = call(unit.entries["questions_json"])
    scope.give(json_list([action, events, json_object((key, full[key]) for key in sorted(full))]))
    scope.finish_entry("frame_json", t.TEXT)


def _remembered(scope: Scope, var: Var) -> Expr:
    """A field's JSON. Most lists stay as they are in most steps, and comparing is cheap."""
    unit, helpers = scope.unit, scope.helpers
    if not ir.is_mutable(var.type):
        return helpers.json(var)
    if isinstance(var.type, t.ListType) and not ir.is_flat(var.type):
        return _remembered_items(scope, var)
    seen = unit.shared(var.type, f"_seen_{var.name}")
    written = unit.shared(t.TEXT, f"_text_{var.name}", text(""))
    is_stale = op(t.BOOL, "or", op(t.BOOL, "eq", written, text("")), helpers.unequal(var, seen))
    with scope.inside(scope.when(is_stale)):
        new_text, new_copy = scope.hold(helpers.json(var)), scope.hold(copied(var))
        scope.set(written, new_text)
        scope.set(seen, new_copy)
    return written


def _remembered_items(scope: Scope, items: Var) -> Expr:
    """The text of each item is kept until that item changes."""
    unit, helpers = scope.unit, scope.helpers
    seen = unit.shared(items.type, f"_seen_{items.name}", op(items.type, "list"))
    texts = unit.shared(_TEXTS, f"_texts_{items.name}", op(_TEXTS, "list"))
    item, index = Var(ir.item_type(items.type), "item"), Var(t.INT, "position")
    too_many = op(t.BOOL, "gt", op(t.INT, "len", seen), op(t.INT, "len", items))
    drops: ir.Block = [
        ir.Do(scope.at, op(ir.item_type(it.type), "pop", it)) for it in (seen, texts)
    ]
    scope.add(ir.While(scope.at, too_many, drops, number(MAX_LENGTH)))
    known = scope.hold(op(t.INT, "len", seen))

    def store(is_new: bool) -> None:
        # Both are made before either is stored, since making one may give up.
        made = scope.hold(copied(item)), scope.hold(helpers.json(item))
        for kept, value in zip((seen, texts), made, strict=True):
            if is_new:
                scope.do(op(ir.NOTHING, "push", kept, value))
            else:
                scope.set(op(value.type, "item", kept, index), value)

    differs = helpers.unequal(item, op(item.type, "item", seen, index))
    with scope.inside(scope.each(item, items, index)):
        scope.first_of(
            [
                (lambda: op(t.BOOL, "ge", index, known), lambda: store(True)),
                (lambda: differs, lambda: store(False)),
            ]
        )
    return _bracketed(texts)
