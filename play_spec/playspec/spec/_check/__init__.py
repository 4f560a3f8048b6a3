"""The checker: names, types, effects and everything else that the schema cannot see."""

from typing import Any

from .._model import sections as s
from .._model.spec import CheckedSpec
from .._report import Report, in_order
from . import behaviour, metrics, migrations, players, trials, values
from .checks import check_check
from .constants import Constants
from .declarations import declare
from .effects import BLOCK, Key
from .lost_writes import warn_of_lost_writes
from .nesting import with_changes_apart
from .scope import Scope
from .statements import check_block
from .tables import check_table
from .view import check_view
from .world import World


def check(data: dict[str, Any], report: Report) -> CheckedSpec:
    """The model of a validated spec. It is only of use if the report stays free of errors."""
    world = World(data, report)
    declare(world)
    constants = Constants(world)
    # Derived values, perceived values and verbs' arguments go first, as their types are inferred.
    sections: dict[str, Any] = {
        "derived": values.check_derived(world),
        "perceived": values.check_perceived(world),
        "verbs": behaviour.check_verbs(world),
    }
    sections |= _data_sections(constants) | _play_sections(world)
    sections |= _trial_sections(world, sections["seed"])
    world.graph.resolve()
    sections |= _with_effects(world, sections)
    spec = CheckedSpec(
        id=data["id"],
        title=data.get("title", data["id"]),
        version=data.get("version", 1),
        constants=constants.in_order(sections["derived"]),
        flattened=report.sources.tree.plain(),
        sources=report.sources,
        warnings=(),
        has_questions="questions" in data,
        **sections,
    )
    if not report.errors:
        warn_of_lost_writes(spec, report)
    spec = spec.replace(warnings=tuple(in_order(report.warnings, report.sources.files)))
    return spec if report.errors else with_changes_apart(spec, world.argument_calls)


def _data_sections(constants: Constants) -> dict[str, Any]:
    world = constants.world
    streams = (name for name, kind in world.kinds.items() if kind == "stream" and name != "policy")
    return {
        "params": world.params,
        "tables": {entry[0]: check_table(constants, *entry) for entry in world.named("tables")},
        "records": {name: constants.record(name, at) for name, _, at in world.named("records")},
        "state": {name: constants.state(name, at) for name, _, at in world.named("state")},
        "resources": {
            name: constants.resource(name, given or {}, at)
            for name, given, at in world.named("resources")
        },
        "seed": (world.data.get("random") or {}).get("seed", 1),
        "streams": tuple(sorted(streams)),
    }


def _play_sections(world: World) -> dict[str, Any]:
    return {
        "functions": {
            name: behaviour.check_function(world, name, given or {}, at)
            for name, given, at in world.named("functions")
        },
        "players": players.check_players(world),
        "search": players.check_search(world),
        "setup": check_block(Scope(world, BLOCK), world.data.get("setup"), "/setup"),
        "rules": tuple(
            behaviour.check_rule(world, *x) for x in behaviour.identified(world, "rules")
        ),
        "goals": tuple(
            behaviour.check_goal(world, *x) for x in behaviour.identified(world, "goals")
        ),
        "invariants": {
            x[0]: behaviour.check_invariant(world, *x) for x in world.named("invariants")
        },
        "feedback": {
            name: behaviour.check_feedback(world, name, given or {}, at)
            for name, given, at in world.named("feedback")
        },
        "policies": {x[0]: behaviour.check_policy(world, *x) for x in world.named("policies")},
        "digest": values.check_digest(world),
        "view": check_view(world),
        "retired": migrations.check_retired(world),
        "migrations": migrations.check_migrations(world),
    }


def _trial_sections(world: World, seed: int) -> dict[str, Any]:
    scenarios = tuple(
        trials.check_scenario(world, given, at, seed)
        for given, at in behaviour.identified(world, "scenarios")
    )
    starts = {scenario.id for scenario in scenarios if scenario.id is not None}
    return {
        "presets": {x[0]: trials.check_settings(world, *x[1:]) for x in world.named("presets")},
        "metrics": metrics.check_metrics(world),
        "checks": {x[0]: check_check(world, *x) for x in world.named("checks")},
        "scenarios": scenarios,
        "targets": tuple(
            trials.check_target(world, given, at, starts)
            for given, at in behaviour.identified(world, "targets")
        ),
    }


def _with_effects(world: World, sections: dict[str, Any]) -> dict[str, Any]:
    """The sections whose effects are known only now that all code has been seen."""

    def completed(things: Any, kind: str, prefix: str = "") -> dict[str, Any]:
        return {
            name: thing.replace(effects=world.graph.effects(Key(kind, prefix + name)))
            for name, thing in things.items()
        }

    for verb in sections["verbs"].values():
        behaviour.warn_of_telling_guard(world, verb)
    measured = metrics.with_seats(world, sections["metrics"])
    if sections["players"]:
        measured |= players.seat_metrics(sections["players"])
    for target in sections["targets"]:
        trials.check_metric_names(world, target, measured)
    tables: dict[str, s.Table] = sections["tables"]
    return {
        "metrics": measured,
        "derived": completed(sections["derived"], "derived"),
        "functions": completed(sections["functions"], "function"),
        "tables": {
            name: table.replace(functions=completed(table.functions, "column", f"{name}."))
            for name, table in tables.items()
        },
    }
