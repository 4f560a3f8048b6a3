"""The view, as JSON text."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Var
from playspec._codegen.lowering import lists, seats
from playspec._codegen.lowering.builder import call, formatted, json_list, op, text
from playspec._codegen.lowering.expressions import formula
from playspec._codegen.lowering.scope import Scope, Unit
from playspec._codegen.lowering.shown import template, written
from playspec.spec._shared import code as c, sections as s, types as t

_TEXTS = t.ListType(t.TEXT)


def write_view(unit: Unit, view: s.View) -> None:
    scope = Scope(unit, "/view", observed=False)
    fixed = {"icon": view.icon, "accent": view.accent}
    parts: list[Expr | str] = [
        f'"{k}":{json.dumps(it)},' for k, it in fixed.items() if it is not None
    ]
    for key, node in view.texts.items():
        inner = Scope(unit, observed=False)
        entry = formatted([f'"{key}":', _quoted(inner, node), ","])
        # A template that faults is left out.
        parts.append(op(t.TEXT, "attempt", call(inner.finish_with(f"_{key}", entry)), text("")))
    widgets = _children(scope, view.widgets, {})
    scope.give(formatted(["{", *parts, '"widgets":', widgets, "}"]))
    scope.finish_entry("view", t.TEXT)


def _quoted(scope: Scope, node: c.Template) -> Expr:
    return op(t.TEXT, "quoted", template(scope, node))


def _children(scope: Scope, widgets: Sequence[s.Widget], outer: dict[str, Var]) -> Expr:
    texts = scope.temporary(_TEXTS, op(_TEXTS, "list"))
    for widget in widgets:
        shown: Expr = call(_widget(scope.unit, widget, outer), *outer.values())
        if widget.type != "item":
            error = text(json.dumps({"type": "error", "at": widget.at}))
            shown = op(_TEXTS, "attempt", shown, op(_TEXTS, "list", error))
        scope.do(op(ir.NOTHING, "extend", texts, shown))
    return json_list([op(t.TEXT, "join", texts, text(","))])


def _widget(unit: Unit, widget: s.Widget, outer: dict[str, Var]) -> ir.Function:
    """It gives a list: the widget once for each pass of its `for`, if it is shown."""
    scope = Scope(unit, widget.at, observed=False)
    names = {name: scope.argument(name, var.type) for name, var in outer.items()}
    shown = scope.temporary(_TEXTS, op(_TEXTS, "list"), "shown")
    with scope.inside(scope.block):
        if (loop := widget.loop) and not widget.item:
            scope.block = lists.loop(scope, loop.name, loop.source, loop.index)
            names |= {name: scope.locals[name] for name in (loop.name, loop.index) if name}
        if widget.when:
            scope.block = scope.when(formula(scope, widget.when))
        scope.do(op(ir.NOTHING, "push", shown, formatted(_parts(scope, widget, names))))
    return scope.finish_with("_widget", shown)


def _parts(scope: Scope, widget: s.Widget, names: dict[str, Var]) -> list[Expr | str]:
    parts: list[Expr | str] = [f'{{"at":{json.dumps(widget.at)}']

    def add(key: str, value: Expr) -> None:
        parts.extend([f',"{key}":', scope.hold(value)])

    if widget.type != "item":
        add("type", text(json.dumps(widget.type)))
    if widget.layout is not None:
        add("layout", text(json.dumps(widget.layout)))
    for key, node in widget.texts.items():
        if key != "confirm":
            add(key, _quoted(scope, node))
    for key, value in widget.values.items():
        add(key, written(scope, value.expr, scope.helpers.json, "null"))
    if widget.actions:
        with _offered(scope, parts) as offer:
            for key, action in widget.actions.items():
                offer += [f',"{key}":', scope.hold(_quoted(scope, _action_text(action)))]
    if widget.widgets is not None:
        add("widgets", _children(scope, widget.widgets, names))
    if widget.item is not None:
        add("items", _children(scope, [widget.item.replace(loop=widget.loop)], names))
    if widget.type == "actions":
        with _offered(scope, parts, ',"items":[]') as offer:
            if widget.buttons is not None:
                offer += [',"items":', _children(scope, widget.buttons, names)]
    if confirm := widget.texts.get("confirm"):
        with _offered(scope, parts) as offer:
            offer.append(entry := scope.temporary(t.TEXT, text("")))
            asks = widget.confirm_when
            with scope.inside(scope.when(formula(scope, asks)) if asks else scope.block):
                scope.set(entry, formatted([',"confirm":', _quoted(scope, confirm)]))
    return [*parts, "}"]


@contextmanager
def _offered(
    scope: Scope, parts: list[Expr | str], otherwise: str = ""
) -> Iterator[list[Expr | str]]:
    """Gives a list for the parts that only the seat to move is shown."""
    offer: list[Expr | str] = []
    if scope.unit.seating is None:
        yield offer
        parts.append(scope.hold(formatted(offer)))
        return
    parts.append(shown := scope.temporary(t.TEXT, text(otherwise)))
    with scope.inside(scope.when(seats.is_to_move(scope.unit))):
        yield offer
        scope.set(shown, formatted(offer))


def _action_text(action: c.Action) -> c.Template:
    parts: list[str | c.Expr] = [f"{action.verb}("]
    for position, arg in enumerate(action.args):
        table = f"{arg.type.table}." if isinstance(arg.type, t.RowType) else ""
        parts += [", " * (position > 0) + table, arg]
    return c.Template((*parts, ")"), action.at)
