"""The first pass: every name, type and signature, before any code is looked at."""

import re
from typing import Any

from .._hints import a
from .._model.origins import Origin, placed
from .._model.sections import Argument, Param
from .._model.types import BOOL, INT, ListType, RecordType, Type
from .._outline import OUTLINES
from .._settings import setting_problem
from .._syntax.tree import Snippet
from .graph import cycle_through, use_order
from .inference import BASIC_TYPES, BROKEN, layers
from .signatures import LIST_METHODS
from .world import Declared, Shape, Signature, World, entries, items, long_form

_FIRST_WORD = re.compile(r"\s*(\w+)")


def declare(world: World) -> None:
    _claim_names(world)
    world.tables = {name: Shape() for name, _, _ in world.named("tables")}
    world.records = {name: Shape() for name, _, _ in world.named("records")}
    for name, fields, at in world.named("records"):
        _declare_fields(world, world.records[name], fields, at)
    _measure_records(world)
    for name, table, at in world.named("tables"):
        _declare_table(world, world.tables[name], table, at)
    for name, param, at in world.named("params"):
        _declare_param(world, name, param, at)
    _declare_variables(world)
    for name, function, at in world.named("functions"):
        world.functions[name] = _signature(world, function, at)
    for name, event, at in world.named("feedback"):
        world.events[name] = _signature(world, event, at)
    for name, question, at in world.named("questions"):
        world.questions[name] = _signature(world, question, at, "with")
    world.perceived = {name: BROKEN for name, _, _ in world.named("perceived")}
    world.policies = {"first", "random", *(name for name, _, _ in world.named("policies"))}
    for section in ("feedback", "policies", "verbs", "questions"):
        for name, _, at in world.named(section):
            world.unreserved(name, at)


def _claim_names(world: World) -> None:
    for section, (_, kind, _) in OUTLINES.items():
        if kind is None:
            continue
        world.whole &= not world.lost(section)
        for name, _, at in world.named(section):
            if section in ("tables", "records") and name in BASIC_TYPES:
                message = f"a {kind} may not be named '{name}', which is a type"
                world.report.error(at, message, "choose another name", key=True)
            claim(world, name, kind, at)
    random = world.data.get("random") or {}
    world.whole &= not world.lost("random") and random.get("streams", ()) is not None
    main_listed = False
    for name, at in items(random, "streams", "/random"):
        if name == "main" and not main_listed:
            main_listed = True
        elif name is not None:
            claim(world, name, "stream", at)


def claim(world: World, name: str, kind: str, at: str) -> None:
    world.unreserved(name, at)
    if name in world.kinds:
        hint = "choose another name: params, tables, records, state, resources, derived values, "
        hint += "functions and streams share one namespace"
        world.report.error(at, f"'{name}' is already a {world.kinds[name]}", hint, key=True)
        world.clashes.add(name)
    else:
        world.kinds[name] = kind


def declared_type(world: World, text: str | None, at: str) -> Declared:
    """`type` or `type = value`."""
    return _declared(world, text, at, "typed")[1]


def _declared(world: World, text: str | None, at: str, start: str) -> tuple[str, Declared]:
    syntax = world.parse(text, at, start)
    if syntax is None or text is None:
        word = _FIRST_WORD.match(text or "")
        return word[1] if word else "", Declared(BROKEN, at)
    found = world.within_depth(world.resolve_type(syntax.parts[0], Snippet(at)), at)
    return syntax.text, Declared(found, at, syntax.parts[1] if syntax.parts[1:] else None, text)


def _declare_fields(world: World, record: Shape, fields: list[Any] | None, at: str) -> None:
    record.whole = fields is not None and None not in fields
    for index, text in enumerate(fields or ()):
        name, field = _declared(world, text, f"{at}/{index}", "declaration")
        if name in record.values:
            world.report.error(
                field.at,
                f"duplicate: the field '{name}' is declared twice",
                "keep one, or rename it",
            )
        elif name:
            record.values[name] = field


def _measure_records(world: World) -> None:
    """Refuses records that contain themselves or nest too deep."""

    def inner(field: Declared) -> str:
        core = layers(field.type)[1]
        return core.record if isinstance(core, RecordType) else ""

    edges = {name: [*map(inner, record.values.values())] for name, record in world.records.items()}
    for component in use_order(edges):
        if path := cycle_through(min(component), component, edges):
            field = next(f for f in world.records[path[0]].values.values() if inner(f) == path[1])
            message = f"record '{path[0]}' contains itself, in the cycle {' -> '.join(path)}"
            world.report.error(field.at, message, "keep the others in a list, and store an index")
        members = set(component)
        for name in component:
            fields = world.records[name].values
            for key, field in fields.items():
                if inner(field) in members:
                    fields[key] = Declared(BROKEN, field.at)
            depths = (world.depth(field.type) for field in fields.values())
            world.record_depths[name] = 1 + max(depths, default=0)
            if world.within_depth(RecordType(name), f"/records/{name}") is BROKEN:
                world.record_depths[name] = 0


def _declare_table(world: World, shape: Shape, table: Any, at: str) -> None:
    table, rows_at = long_form(table, at, "rows")
    shape.whole = table["rows"] is not None and table.get("columns", ()) is not None
    for index, row in enumerate(table["rows"] or ()):
        row, id_at = long_form(row, f"{rows_at}/{index}", "id")
        if row["id"] is None:
            shape.whole = False
        elif shape.rows.setdefault(row["id"], index) != index:
            world.report.error(
                id_at,
                f"duplicate: the row id '{row['id']}' is used twice",
                "give each row its own id",
            )
        else:
            world.unreserved(row["id"], id_at, key=False)
    for name, column, column_at in entries(table.get("columns"), f"{at}/columns"):
        world.unreserved(name, column_at)
        if name in ("id", "doc"):
            hint = f"every row can have '{name}' already; choose another name"
            world.report.error(column_at, f"a column may not be named '{name}'", hint, key=True)
        elif not isinstance(column, dict):
            shape.values[name] = declared_type(world, column, column_at)
        else:
            shape.functions[name] = _signature(world, column, column_at)
            if name in LIST_METHODS:
                message = f"a function column may not be named '{name}', which is a list method"
                world.report.error(column_at, message, "choose another name", key=True)


def _declare_param(world: World, name: str, given: Any, at: str) -> None:
    given, value_at = long_form(given, at, "value")
    value, least, most = given["value"], given.get("min"), given.get("max")
    kind = BROKEN if value is None else BOOL if isinstance(value, bool) else INT
    world.params[name] = Param(name, at, kind, value, least, most, bool(given.get("follows_spec")))
    if kind == BOOL and (least, most) != (None, None):
        bound = f"{at}/{'max' if least is None else 'min'}"
        world.report.error(bound, "a bool param has no bounds", "leave out min and max", key=True)
    elif least is not None and most is not None and least > most:
        world.report.error(f"{at}/min", f"min {least} is above max {most}", "swap them")
        world.params[name] = Param(name, at, kind, value, None, None)
    elif value is not None and (problem := setting_problem(world.params, name, value)):
        world.report.error(value_at, *problem)


def _declare_variables(world: World) -> None:
    for name, field, at in world.named("state"):
        field, type_at = long_form(field, at, "type")
        world.variables[name] = declared_type(world, field["type"], type_at)
        if field.get("hidden"):
            world.hidden.add(name)
        if field.get("own"):
            _declare_own(world, name, field, at)
    for name, _, at in world.named("resources"):
        world.variables.setdefault(name, Declared(INT, at))


def _declare_own(world: World, name: str, field: dict[str, Any], at: str) -> None:
    world.needs_players("an own field", f"{at}/own")
    world.hidden.add(name)
    world.own.add(name)
    world.graph.has_own = True
    found = world.variables[name].type
    if found is not BROKEN and not isinstance(found, ListType):
        message = f"an own field is a list with one item a seat, but this is {found}"
        world.report.error(f"{at}/type", message, f"write [{found}]")
        world.variables[name] = Declared(BROKEN, f"{at}/type")
    if field.get("hidden") is False:
        message = "an own field is hidden from the other seats"
        world.report.error(f"{at}/hidden", message, "leave out 'hidden', or else 'own'")


def _signature(world: World, given: dict[str, Any] | None, at: str, key: str = "args") -> Signature:
    if given is None:
        return Signature(None, BROKEN)
    returns: Type | None = None
    if "returns" in given:
        returns = _without_default(world, declared_type(world, given["returns"], f"{at}/returns"))
    args: dict[str, Argument] = {}
    whole = given.get(key, ()) is not None
    for text, arg_at in items(given, key, at):
        name, declared = _declared(world, text, arg_at, "declaration")
        whole &= bool(name)
        if name in args:
            world.report.error(
                arg_at,
                f"duplicate: the argument '{name}' is declared twice",
                "give each its own name",
            )
            args[f"{name} {len(args)}"] = Argument(name, BROKEN)
            continue
        if name in world.kinds and declared.type is not BROKEN:
            message = (
                f"'{name}' is already {a(world.kinds[name])}, and an argument may not shadow it"
            )
            world.report.error(arg_at, message, "choose another name", index=text.index(name))
        argument = Argument(name, _without_default(world, declared))
        args[name] = placed(argument, Origin.of_word(Snippet(arg_at), (text or "").find(name)))
    return Signature(tuple(args.values()) if whole else None, returns)


def _without_default(world: World, declared: Declared) -> Type:
    if declared.value:
        hint = "only state, fields and columns have defaults"
        world.report.error(
            declared.at, "no default is allowed here", hint, index=declared.value.start
        )
    return declared.type
