"""Named expressions: derived and perceived values, and the digest."""

from collections.abc import Iterator, Mapping
from typing import Any

from .._model import code as c, sections as s
from .._model.types import INT, REAL, Type
from .._sources import pointer
from .._syntax.tree import Snippet, Syntax
from .effects import Context, Key, pure, seatless, shown
from .expressions import infer
from .formulas import formula, source_text
from .graph import use_order
from .inference import BROKEN, BROKEN_EXPR, UNDECIDED, spelled
from .scope import Scope
from .world import RUN_VALUES, SEAT_VALUES, World, long_form


def check_derived(world: World) -> dict[str, s.Derived]:
    derived = {}
    for name, given, value in _inferred(world, "derived", pure("a derived value"), world.derived):
        derived[name] = s.Derived(name, value, bool(given.get("public")), s.Effects())
    return dict(sorted(derived.items()))


def check_perceived(world: World) -> dict[str, s.Perceived]:
    perceived = {}
    context = shown("a perceived formula")
    for name, given, value in _inferred(world, "perceived", context, world.perceived):
        world.unreserved(name, pointer("/perceived", name))
        if not is_one_of(world, value, (INT, REAL), "a perceived formula must give a number"):
            world.perceived[name] = BROKEN
        try:
            perceived[name] = s.Perceived(name, value, float(given.get("tolerance") or "1e-9"))
        except ValueError:
            continue  # The schema has reported it.
    return dict(sorted(perceived.items()))


def _inferred(
    world: World, section: str, context: Context, types: dict[str, Type]
) -> Iterator[tuple[str, dict[str, Any], c.Formula]]:
    """Checks each value after those that it reads, and notes its type in `types`."""
    parsed: dict[str, tuple[dict[str, Any], str, Syntax | None]] = {}
    for name, entry, entry_at in world.named(section):
        given, at = long_form(entry, entry_at, "value")
        text = None if given["value"] is None else source_text(given["value"])
        parsed[name] = given, at, world.parse(text, at, "expression")
        types[name] = BROKEN
    reals = section == "perceived"
    reads = {
        name: [read for read in node.names() if not (reals and read in world.kinds)] if node else []
        for name, (_, _, node) in parsed.items()
    }
    for component in use_order(reads):
        for name in component:
            given, at, node = parsed[name]
            unit = world.graph.unit(Key(section, name), public=bool(given.get("public")))
            scope = Scope(world, context, unit)
            scope.snippet, scope.reals = Snippet(at), reals
            expr = infer(scope, node) if node else BROKEN_EXPR
            if reals and expr.type is UNDECIDED:
                expr = expr.replace(type=INT)
            types[name] = scope.decided(expr.type, node) if node else BROKEN
            yield name, given, c.Formula(expr, at, source_text(given["value"]))


def is_one_of(world: World, value: c.Formula, allowed: tuple[Type, ...], rule: str) -> bool:
    found = value.expr.type
    if found is not BROKEN and found not in allowed:
        hint = "measure it with len(xs), int(x) or a comparison"
        world.report.error(value.at, f"{rule}, but this is {spelled(found)}", hint, index=0)
    return found in allowed


def run_value(name: str, at: str) -> c.Formula:
    return c.Formula(c.RunRef((RUN_VALUES | SEAT_VALUES)[name], name), f"{at}/{name}", name)


def check_digest(world: World) -> dict[str, c.Formula]:
    if "digest" in world.data:
        scope = Scope(world, seatless("the digest"))
        return {name: formula(scope, value, at) for name, value, at in world.named("digest")}
    types = {name: declared.type for name, declared in world.variables.items()}
    return default_digest(types, has_players=world.has_players)


def default_digest(variables: Mapping[str, Type], *, has_players: bool) -> dict[str, c.Formula]:
    names = ("over", "won", "winners") if has_players else ("over", "won")
    digest = {name: run_value(name, "/digest") for name in names}
    for name, found in variables.items():
        digest[name] = c.Formula(c.StateRef(found, name), f"/digest/{name}", name)
    return dict(sorted(digest.items()))
