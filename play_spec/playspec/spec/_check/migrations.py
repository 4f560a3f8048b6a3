"""How a game changes over time: retired names and migrations."""

from collections.abc import Iterator
from typing import Any

from .._model import sections as s
from .._outline import OUTLINES
from .._sources import pointer
from .constants import declared_value
from .declarations import claim, declared_type
from .effects import CONSTANT, MIGRATION
from .scope import Scope
from .statements import check_block
from .world import World, entries, items, long_form


def check_retired(world: World) -> tuple[str, ...]:
    retired = {name: at for name, at in items(world.data, "retired", "") if name is not None}
    for name, at in _defined_names(world) if retired else ():
        if name in retired:
            hint = f"choose a new name: old saves give this one another meaning ({retired[name]})"
            world.report.error(
                at, f"'{name}' is retired, and may not be used again", hint, key=True
            )
    return tuple(retired)


def _defined_names(world: World) -> Iterator[tuple[str, str]]:
    """Every name that the spec defines, as `retired` would spell it, with its pointer."""
    for section, outline in OUTLINES.items():
        if outline.identity == "id":
            yield from ((f"{section}.{it['id']}", f"{at}/id") for it, at in world.listed(section))
        for name, _, at in () if outline.identity else world.named(section):
            yield f"{section}.{name}", at
            if outline.kind:
                yield name, at
    for name, at in items(world.data.get("random") or {}, "streams", "/random"):
        yield name, at
    for name, record in world.records.items():
        yield from ((f"{name}.{field}", declared.at) for field, declared in record.values.items())
    for name, table, at in world.named("tables"):
        shape, rows_at = world.tables[name], long_form(table, at, "rows")[1]
        yield from ((f"{name}.{row}", f"{rows_at}/{index}") for row, index in shape.rows.items())
        for column in (*shape.values, *shape.functions):
            yield f"{name}.{column}", pointer(at, "columns", column)


def check_migrations(world: World) -> tuple[s.Migration, ...]:
    version = world.data.get("version", 1)
    migrations: dict[int, s.Migration] = {}
    for given, at in world.listed("migrations"):
        to = given["to"]
        migration = _migration(world, given, at)
        if to in migrations:
            world.report.error(
                f"{at}/to",
                f"duplicate: there is already a migration to version {to}",
                "join the two",
            )
        elif to is not None:
            migrations[to] = migration
            if version is not None and to > version:
                message = f"this lifts saves to version {to}, but the spec's version is {version}"
                world.report.error(f"{at}/to", message, f'set "version": {to}')
    if migrations:
        _warn_of_dead_ends(world, migrations[max(migrations)])
    return tuple(migrations[to] for to in sorted(migrations))


def _warn_of_dead_ends(world: World, last: s.Migration) -> None:
    """No later migration can move on what the last one renames, so its new names must exist."""
    for section, renames in (("rename", last.rename), ("rows", last.rows)):
        for old, new, at in entries(renames, f"{last.at}/{section}"):
            owner = old.rpartition(".")[0]
            known = [*world.kinds, *last.old]
            if owner in world.tables:
                known = [f"{owner}.{row}" for row in world.tables[owner].rows]
            elif owner in world.records:
                known = list(world.records[owner].values)
            spellings = (new, f"{owner}.{new}", str(new).removeprefix(f"{owner}."))
            if new is not None and not any(name in known for name in spellings):
                hint = world.report.suggest(new, known) or "name something that the spec has"
                world.report.warn(at, f"the spec has no '{new}' for '{old}' to become", hint)


def _migration(world: World, given: dict[str, Any], at: str) -> s.Migration:
    old: dict[str, s.Variable] = {}
    declarations = {}
    for name, text, field_at in entries(given.get("old"), f"{at}/old"):
        declared = declared_type(world, text, field_at)
        start = declared_value(Scope(world, CONSTANT), declared, f"the start value of '{name}'")
        old[name] = s.Variable(name, field_at, declared.type, start)
        declarations[name] = declared
    # The old fields are state for this one block.
    fresh = [name for name in old if name not in world.kinds]
    for name, field in old.items():
        claim(world, name, "state field", field.at)
    world.variables |= {name: declarations[name] for name in fresh}
    scope = Scope(world, MIGRATION)
    scope.whole = given.get("old", ()) is not None
    body = check_block(scope, given.get("do"), f"{at}/do")
    for name in fresh:
        del world.variables[name], world.kinds[name]
    return s.Migration(
        given["to"], at, given.get("rename") or {}, given.get("rows") or {}, old, body
    )
