"""What players see and no rule reads: feedback, refusals, perceived values and the view."""

from collections.abc import Sequence
from contextlib import ExitStack

from playspec.sim._compiler.code import SUM, Code, call, dict_of, string
from playspec.sim._compiler.expressions import expression, formula, loop_header
from playspec.sim._compiler.scope import PULSE, Scope
from playspec.sim._compiler.unit import Unit
from playspec.sim._compiler.verbs import check_arguments, unless
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model import types as t


def write_shown(unit: Unit) -> dict[str, str]:
    """Gives the fields of Rules that this spec has."""
    spec = unit.spec
    _perceived(unit)
    events = spec.feedback.values()
    fields = {
        "perceived": dict_of(unit.perceived.items()),
        "texts": dict_of((it.name, _feedback(unit, it, it.text)) for it in events if it.text),
        "sizes": dict_of((it.name, _feedback(unit, it, it.size)) for it in events if it.size),
        "refusals": dict_of(
            (it.name, _refusal(unit, it)) for it in spec.verbs.values() if it.requires
        ),
    }
    if not unit.options.probed:
        return fields
    visible = (it for it in spec.derived.values() if it.public or not it.effects.reads_hidden)
    fields["derived"] = dict_of((it.name, _derived_json(unit, it)) for it in visible)
    if spec.view:
        _view(unit, spec.view)
        fields["view"] = "view"
    return fields


def _derived_json(unit: Unit, derived: s.Derived) -> str:
    value = Code(f"{unit.name[derived.name]}()")
    return f"lambda: str({unit.values.json(derived.value.expr.type, value)})"


def _perceived(unit: Unit) -> None:
    for name in unit.spec.perceived:
        unit.perceived[name] = unit.take(f"perceived_{name}")
    for name, perceived in unit.spec.perceived.items():
        scope = Scope(unit, perceived.value.at, observed=False)
        if any(isinstance(node, c.PerceivedRef) for node in c.walk(perceived.value)):
            scope.line(PULSE)
        scope.line(f"return {formula(scope, perceived.value).text}")
        scope.finish(unit.perceived[name], unit.values.annotation(perceived.value.expr.type))
    unit.frames += len(unit.perceived)


def _number(scope: Scope, node: c.Expr) -> Code:
    """A perceived value by itself is None where it cannot be computed."""
    if isinstance(node, c.PerceivedRef):
        return Code(call("attempted", scope.unit.perceived[node.name]))
    return expression(scope, node)


def _hole(scope: Scope, node: c.Expr) -> Code:
    if isinstance(node, c.PerceivedRef) or node.type == t.REAL:
        return Code(call("shown_real", _number(scope, node)))
    return scope.values.shown(node.type, expression(scope, node))


def _template(scope: Scope, template: c.Template) -> str:
    scope.at = template.at
    parts = [Code(string(it)) if isinstance(it, str) else _hole(scope, it) for it in template.parts]
    if len(parts) > 8:
        return f'"".join([{", ".join(part.text for part in parts)}])'
    return " + ".join(part.within(SUM + 1) for part in parts) or '""'


def _feedback(unit: Unit, event: s.Feedback, shown: c.Template | c.Formula) -> str:
    is_text = isinstance(shown, c.Template)
    name = unit.take(f"{'text' if is_text else 'size'}_{event.name}")
    scope = Scope(unit, observed=False)
    for arg in event.args:
        scope.argument(arg.name, arg.type)
    value = _template(scope, shown) if isinstance(shown, c.Template) else formula(scope, shown).text
    scope.line(f"return {value}")
    scope.finish(name, "str" if is_text else "int")
    return name


def _refusal(unit: Unit, verb: s.Verb) -> str:
    name = unit.take(f"why_not_{verb.name}")
    scope = Scope(unit, observed=False)
    check_arguments(scope, verb, "None")
    if verb.when:
        unless(scope, formula(scope, verb.when), "None")
    for requirement in verb.requires:
        reason = _template(scope, requirement.otherwise) if requirement.otherwise else "None"
        unless(scope, formula(scope, requirement.that), reason)
    scope.line("return None")
    scope.finish(name, "str | None")
    return name


def _view(unit: Unit, view: s.View) -> None:
    scope = Scope(unit, "/view", observed=False)
    entries = [
        (key, string(it))
        for key, it in (("icon", view.icon), ("accent", view.accent))
        if it is not None
    ]
    for key, template in view.texts.items():
        inner = Scope(unit, observed=False)
        inner.line(f"return {_template(inner, template)}")
        name = unit.part_name()
        inner.finish(name, "str")
        entries.append((key, call("attempted", name)))
    entries.append(("widgets", _children(scope, view.widgets)))
    # A template that faults is left out.
    scope.line(f"return {{k: v for k, v in {dict_of(entries)}.items() if v is not None}}")
    scope.finish("view", "Json")


def _children(scope: Scope, widgets: Sequence[s.Widget]) -> str:
    return f"[{', '.join(f'*{_widget(scope, widget)}' for widget in widgets)}]"


def _widget(outer: Scope, widget: s.Widget) -> str:
    """A call that gives a list: the widget once for each pass of its `for`, if it is shown."""
    scope = outer.child()
    args = [code.text for code in scope.locals.values()]
    scope.at = widget.at
    scope.line("shown: list[Json] = []")
    is_item = widget.type == "item"
    with ExitStack() as inside:
        if not is_item:
            inside.enter_context(scope.nested("try:"))
        if widget.loop and not widget.item:
            source = expression(scope, widget.loop.source)
            inside.enter_context(scope.nested(f"{loop_header(scope, widget.loop, source)}:"))
            scope.line(PULSE)
        if widget.when:
            inside.enter_context(scope.nested(f"if {formula(scope, widget.when).text}:"))
        scope.line(f"shown.append({dict_of(_entries(scope, widget))})")
        if confirm := widget.texts.get("confirm"):
            asks = formula(scope, widget.confirm_when).text if widget.confirm_when else "True"
            with scope.nested(f"if {asks}:"):
                scope.line(f'shown[-1]["confirm"] = {_template(scope, confirm)}')
    if not is_item:
        with scope.nested("except FAULTS:"):
            scope.line(f'return [{{"type": "error", "at": {string(widget.at)}}}]')
    scope.line("return shown")
    name = scope.unit.part_name()
    scope.finish(name, "list[Json]", scope.signature(args))
    outer.absorb(scope)
    return call(name, *args)


def _entries(scope: Scope, widget: s.Widget) -> list[tuple[str, str]]:
    entries = [("at", string(widget.at))]
    if widget.type != "item":
        entries.append(("type", string(widget.type)))
    if widget.layout is not None:
        entries.append(("layout", string(widget.layout)))
    entries += [(key, _template(scope, it)) for key, it in widget.texts.items() if key != "confirm"]
    entries += [(key, _number(scope, it.expr).text) for key, it in widget.values.items()]
    entries += [(key, _action_text(scope, it)) for key, it in widget.actions.items()]
    if widget.widgets is not None:
        entries.append(("widgets", _children(scope, widget.widgets)))
    if widget.item is not None:
        entries.append(("items", _widget(scope, widget.item.replace(loop=widget.loop))))
    if widget.buttons is not None:
        entries.append(("items", _children(scope, widget.buttons)))
    return entries


def _action_text(scope: Scope, action: c.Action) -> str:
    parts: list[str | c.Expr] = [f"{action.verb}("]
    for position, arg in enumerate(action.args):
        table = f"{arg.type.table}." if isinstance(arg.type, t.RowType) else ""
        parts += [", " * (position > 0) + table, arg]
    return _template(scope, c.Template((*parts, ")"), action.at))
