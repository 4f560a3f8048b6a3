"""The `view` section."""

from typing import Any

from .._model import code as c, sections as s
from .._model.types import BOOL, INT
from .._schema.view import WIDGET_TYPES
from .effects import shown
from .expressions import literal
from .formulas import (
    action,
    formula,
    loop,
    optional,
    parse_expression,
    shown_value,
    source_text,
    template,
)
from .inference import BROKEN_EXPR
from .scope import Scope
from .trials import preset_of
from .world import World, items

_TEMPLATES = (
    *("label", "icon", "tone", "text", "note", "badge"),
    *("empty", "action_label", "alt_label", "confirm", "explain"),
)
_TYPED = {"min": INT, "max": INT, "columns": INT, "selected": BOOL, "covered": BOOL}


def check_view(world: World) -> s.View | None:
    given = world.data.get("view")
    if given is None:
        return None
    for owner, at in [(given, "/view"), *items(given, "presets", "/view")]:
        preset_of(world, owner or {}, at)
    scope = _scope(world)
    texts = _templates(scope, given, "/view", ("help", "won", "lost"))
    return s.View(given.get("icon"), given.get("accent"), texts, _widgets(scope, given, "/view"))


def _scope(world: World) -> Scope:
    scope = Scope(world, shown("the view", asks_legal=True))
    scope.whole = not world.lost("perceived")
    return scope


def _widgets(scope: Scope, owner: dict[str, Any], at: str) -> tuple[s.Widget, ...]:
    return tuple(
        [
            _widget(scope, given["type"], given, widget_at)
            for given, widget_at in items(owner, "widgets", at)
            if given and given["type"] in WIDGET_TYPES
        ]
    )


def _widget(scope: Scope, kind: str, given: dict[str, Any], at: str) -> s.Widget:
    whole = scope.whole
    # On cards, dice and a grid, `for` repeats only the item; on the rest, everything.
    outside = _parts(scope, kind, given, at) if "item" in given else None
    with scope.nested():
        clause = loop(scope, given["for"], f"{at}/for") if "for" in given else None
        widget = outside or _parts(scope, kind, given, at)
        item = (
            None
            if given.get("item") is None
            else _widget(scope, "item", given["item"], f"{at}/item")
        )
    scope.whole = whole
    return widget.replace(loop=clause, item=item)


def _parts(scope: Scope, kind: str, given: dict[str, Any], at: str) -> s.Widget:
    texts = _templates(scope, given, at, _TEMPLATES)
    types = {**_TYPED, "value": INT} if kind == "meter" else _TYPED
    values = {
        key: value
        for key, wanted in types.items()
        if (value := optional(scope, given, key, at, wanted))
    }
    for key in ("shake", "glow"):
        if key in given:
            values[key] = _shown(scope, given[key], f"{at}/{key}", number=True)
    if "value" in given and kind != "meter":
        value = _shown(scope, given["value"], f"{at}/value", number=False)
        texts["value"] = c.Template((value.expr,), value.at)
    if given.get("pick") is not None:
        texts["pick"] = _picks(scope, given["pick"], f"{at}/pick")
    buttons = [
        _widget(scope, "item", button, button_at)
        for button, button_at in items(given, "buttons", at)
        if button is not None
    ]
    return s.Widget(
        type=kind,
        at=at,
        loop=None,
        when=optional(scope, given, "when", at, BOOL),
        texts=texts,
        values=values,
        actions={k: action(scope, given[k], f"{at}/{k}") for k in ("action", "alt") if k in given},
        confirm_when=optional(scope, given, "confirm_when", at, BOOL),
        layout=given.get("layout"),
        widgets=_widgets(scope, given, at) if "widgets" in given else None,
        item=None,
        buttons=tuple(buttons) if "buttons" in given else None,
    )


def _picks(scope: Scope, given: dict[str, Any], at: str) -> c.Template:
    """As one text for the page: `move.from=3 move.to=3`."""
    world = scope.world
    types = {
        f"{verb}.{arg.name}": arg.type
        for verb, signature in world.verbs.items()
        for arg in signature.args or ()
    }
    are_known = not (world.lost("verbs") or world.lost("questions"))
    parts: list[str | c.Expr] = []
    for key, value in sorted(given.items()):
        if key not in types and are_known:
            hint = world.report.suggest(key, sorted(types)) or "write VERB.ARGUMENT"
            world.report.error(f"{at}/{key}", f"unknown argument '{key}'", hint, key=True)
        chosen = formula(scope, value, f"{at}/{key}", types.get(key), f"'{key}'")
        parts += [f"{' ' if parts else ''}{key}=", chosen.expr]
    return c.Template(tuple(parts), at)


def _templates(
    scope: Scope, given: dict[str, Any], at: str, keys: tuple[str, ...]
) -> dict[str, c.Template]:
    return {k: template(scope, given[k], f"{at}/{k}", in_view=True) for k in keys if k in given}


def _shown(scope: Scope, value: Any, at: str, *, number: bool) -> c.Formula:
    """An expression (an int one, if a `number` is wanted), a perceived name or a JSON number."""
    if isinstance(value, int | float):
        return c.Formula(literal(value), at, source_text(value))
    node = parse_expression(scope, value, at)
    expr = shown_value(scope, node) if node else BROKEN_EXPR
    if node and number and not isinstance(expr, c.PerceivedRef):
        expr = scope.fit(expr, INT, node, f"'{at.rpartition('/')[2]}'")
    return c.Formula(expr, at, source_text(value))
