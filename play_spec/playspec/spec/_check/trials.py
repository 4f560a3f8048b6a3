"""What tries a game out: presets, scenarios and targets."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from .._hints import plural
from .._model import code as c, sections as s
from .._model.types import BOOL, RowType, Type
from .._settings import setting_problem
from .calls import event_arguments
from .constants import row_by_id
from .effects import BLOCK, pure, seatless
from .expressions import literal
from .formulas import action, call_shaped, formula, optional
from .inference import BROKEN, BROKEN_EXPR
from .metrics import require_metric
from .scope import Scope
from .statements import check_block
from .world import World, entries, items


def check_settings(world: World, given: dict[str, Any] | None, at: str) -> s.Settings:
    for name, value, value_at in entries(given, at):
        param = world.params.get(name)
        if param is None:
            _require(world, name, value_at, "param", "params", world.params, key=True)
        elif value is None or param.type is BROKEN:
            continue
        elif problem := setting_problem(world.params, name, value):
            world.report.error(value_at, *problem)
    return dict(sorted((given or {}).items()))


def _require(
    world: World,
    name: str | None,
    at: str,
    kind: str,
    section: str,
    known: Collection[str],
    *,
    key: bool = False,
) -> None:
    if name is not None and name not in known and not world.lost(section):
        hint = world.report.suggest(name, sorted(known)) or f'define it in the "{section}" section'
        world.report.error(at, f"unknown {kind} '{name}'", hint, key=key)


def require_policy(world: World, name: str | None, at: str) -> None:
    # A spec without its own `default` still has a default policy.
    known = world.policies if name != "default" else [name]
    _require(world, name, at, "policy", "policies", known)


def _policy(world: World, owner: Mapping[str, Any], at: str) -> Any:
    require_policy(world, owner.get("policy"), f"{at}/policy")
    return owner.get("policy")


def _check_players_of(world: World, target: Mapping[str, Any], at: str) -> None:
    if "policy" in target and "seats" in target:
        world.report.error(f"{at}/seats", "a target has 'policy' or 'seats', not both", key=True)
    for name, name_at in [(target.get("policy"), f"{at}/policy"), *items(target, "seats", at)]:
        if not str(name).startswith("search:"):
            require_policy(world, name, name_at)
        elif not re.fullmatch("search:[1-9][0-9]{0,8}", str(name)):
            hint = "write search:N, with N playouts a move, from 1 to 999999999"
            world.report.error(name_at, f"unknown policy '{name}'", hint)


def preset_of(world: World, owner: Mapping[str, Any], at: str) -> str | None:
    presets = world.data.get("presets") or ()
    _require(world, owner.get("preset"), f"{at}/preset", "preset", "presets", presets)
    return owner.get("preset")


def check_scenario(world: World, given: dict[str, Any], at: str, seed: int) -> s.Scenario:
    scope = Scope(world, pure("a scenario's expression", asks_legal=True))
    block = check_block(Scope(world, BLOCK), given.get("given"), f"{at}/given")
    return s.Scenario(
        id=given["id"],
        at=at,
        seed=given.get("seed", seed),
        preset=preset_of(world, given, at),
        params=check_settings(world, given.get("params"), f"{at}/params"),
        given=block if "given" in given else None,
        draws=_draws(world, given.get("draws"), f"{at}/draws"),
        play=_play(scope, given, at),
        expect=_expectations(scope, given, at),
        events=tuple(_event(scope, *item) for item in items(given, "events", at)),
        no_events=tuple(_event(scope, *item) for item in items(given, "no_events", at)),
        refused=tuple(_action(scope, *item) for item in items(given, "refused", at)),
        digest=given.get("digest"),
        fault=given.get("fault"),
    )


def _draws(world: World, given: Any, at: str) -> dict[str, tuple[int | bool | str, ...]]:
    for stream, _, stream_at in entries(given, at):
        if world.kinds.get(stream) != "stream" and world.whole:
            streams = [name for name, kind in world.kinds.items() if kind == "stream"]
            _require(world, stream, stream_at, "stream", "random", streams, key=True)
    return {stream: tuple(results or ()) for stream, results, _ in entries(given, at)}


def _expectations(scope: Scope, owner: dict[str, Any], at: str) -> tuple[c.Formula, ...]:
    return tuple(
        formula(scope, *item, BOOL, "an expectation") for item in items(owner, "expect", at)
    )


def _play(scope: Scope, scenario: dict[str, Any], at: str) -> tuple[s.ScenarioStep, ...]:
    if isinstance(scenario.get("play"), dict):
        return (_step(scope, scenario["play"], f"{at}/play"),)
    return tuple(_step(scope, *item) for item in items(scenario, "play", at))


def _step(scope: Scope, step: Any, at: str) -> s.ScenarioStep:
    if step == "reload":
        return s.Reload(at)
    if not isinstance(step, dict):
        return _action(scope, step, at)
    match sorted(step.keys() - {"doc"}):
        case ["expect"]:
            return s.Expect(at, _expectations(scope, step, at))
        case ["policy"]:
            return s.PlayPolicy(at, _policy(scope.world, step, at))
        case ["chooses", "policy"]:
            chosen = _action(scope, step["chooses"], f"{at}/chooses")
            return s.Chooses(at, _policy(scope.world, step, at), chosen)
    if None not in step.values():
        hint = 'write {"expect": [...]}, {"policy": name} or {"policy": name, "chooses": action}'
        scope.world.report.error(at, "this is no kind of step", hint)
    return s.Reload(at)


def _action(scope: Scope, given: Any, at: str) -> c.Action:
    if not isinstance(given, list):
        return action(scope, given, at)
    world, (verb, *values) = scope.world, given
    if not isinstance(verb, str | None):
        world.report.error(f"{at}/0", "an action starts with its verb's name", 'as in ["play", 0]')
        return c.Action("", (), at, "")
    _require(world, verb, f"{at}/0", "verb", "verbs", world.verbs)
    wanted = world.verbs[verb].args if verb in world.verbs else None
    if wanted is None or verb is None:
        return c.Action("", (), at, "")
    if len(wanted) != len(values):
        message = f"'{verb}' takes {plural(len(wanted), 'argument')}, but is given {len(values)}"
        world.report.error(
            at, message, f"they are: {', '.join(arg.name for arg in wanted) or 'none'}"
        )
    pairs = list(zip(values, wanted, strict=False))
    args = [_json_argument(world, v, f"{at}/{i}", arg.type) for i, (v, arg) in enumerate(pairs, 1)]
    texts = [f"{arg.type}.{v}" if isinstance(v, str) else json.dumps(v) for v, arg in pairs]
    return c.Action(verb, tuple(args), at, f"{verb}({', '.join(texts)})")


def _json_argument(world: World, value: Any, at: str, wanted: Type) -> c.Expr:
    if isinstance(value, str) and isinstance(wanted, RowType):
        return row_by_id(world, wanted.table, value, at)
    if isinstance(value, int) and literal(value).type == wanted:
        return literal(value)
    if value is not None and wanted is not BROKEN:
        hint = "in an array, an argument is a JSON int, a bool, or a row's id"
        world.report.error(at, f"this argument must be {wanted}", hint)
    return BROKEN_EXPR


def _event(scope: Scope, text: str | None, at: str) -> s.EventPattern:
    node = call_shaped(scope, text, at, "an event, such as hit(4), or its bare name")
    if node and node.kind == "call":
        return s.EventPattern(node.text, event_arguments(scope, node), at, text or "")
    if node:
        _require(scope.world, node.text, at, "event", "feedback", scope.world.events)
    return s.EventPattern(node.text if node else "", None, at, text or "")


def check_target(
    world: World,
    given: dict[str, Any],
    at: str,
    scenarios: Collection[str],
) -> s.Target:
    _check_players_of(world, given, at)
    _require(world, given.get("from"), f"{at}/from", "scenario", "scenarios", scenarios)
    least, most = given.get("min"), given.get("max")
    if least is not None and most is not None and least > most:
        world.report.error(f"{at}/min", f"min {least} is above max {most}", "swap them")
    return s.Target(
        id=given["id"],
        at=at,
        metric=given["metric"],
        min=least,
        max=most,
        stat=given.get("stat", "mean"),
        per=given.get("per"),
        policy=given.get("policy"),
        preset=preset_of(world, given, at),
        params=check_settings(world, given.get("params"), f"{at}/params"),
        from_scenario=given.get("from"),
        until=optional(Scope(world, seatless("'until'")), given, "until", at, BOOL),
        exact=bool(given.get("exact")),
        maximize=given.get("maximize"),
        hard=bool(given.get("hard")),
        seats=tuple(given["seats"] or ()) if "seats" in given else None,
        known_miss=given.get("known_miss"),
    )


def check_metric_names(world: World, target: s.Target, metrics: Mapping[str, s.Metric]) -> None:
    for key, name in (
        ("metric", target.metric),
        ("per", target.per),
        ("maximize", target.maximize),
    ):
        if name is not None and not (key == "metric" and name.startswith("experience.")):
            require_metric(world, name, f"{target.at}/{key}", metrics)
