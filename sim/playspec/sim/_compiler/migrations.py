"""The blocks that lift old saves."""

from playspec.sim._compiler import statements
from playspec.sim._compiler.code import call, dict_of, string
from playspec.sim._compiler.expressions import owned
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.unit import Unit
from playspec.spec._model import sections as s


def write_migrations(unit: Unit) -> str:
    """Gives the table of functions, each of which changes a dict of `old` fields in place."""
    entries = [f"{it.to}: {_migration(unit, it)}" for it in unit.spec.migrations if it.body]
    return f"{{{', '.join(entries)}}}"


def _migration(unit: Unit, migration: s.Migration) -> str:
    block, name = unit.take(f"lift_to_{migration.to}"), unit.take(f"migrate_to_{migration.to}")
    old = {field: unit.take(f"_old{migration.to}_{field}") for field in migration.old}
    scope = Scope(unit, observed=False)
    scope.old = old
    statements.body(scope, migration.body)
    scope.finish(block)
    scope = Scope(unit, observed=False)
    for field, variable in migration.old.items():
        unit.declare(f"{old[field]}: {unit.values.annotation(variable.type)}")
        scope.at, key = variable.start.at, string(field)
        scope.assign(
            old[field], f"old[{key}] if {key} in old else {owned(scope, variable.start.expr).text}"
        )
    scope.line(f"{block}()")
    scope.line(f"old.update({dict_of(old.items())})")
    scope.finish(name, takes="old: dict[str, Any]")
    return name


def describe(unit: Unit, migration: s.Migration) -> str:
    """The runtime's Migration."""
    reads = unit.analysis.state_named(migration.body)
    writes = reads & set().union(*map(unit.analysis.writes, migration.body))
    return call(
        "Migration",
        str(migration.to),
        dict_of((old, string(new)) for old, new in migration.rename.items()),
        dict_of((old, string(new)) for old, new in migration.rows.items()),
        dict_of((name, unit.values.shape(it.type)) for name, it in migration.old.items()),
        *(f"[{', '.join(map(string, sorted(names)))}]" for names in (reads, writes)),
    )
