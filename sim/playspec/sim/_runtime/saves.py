"""Writing saves and replays, and reading saves of any version."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from playspec.sim._runtime.canonical import MAX_INT, Action, Json, canonical
from playspec.sim._runtime.errors import Fault, GaveUp, SaveError, SettingError
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.rules import Blueprint, Migration
from playspec.sim._runtime.settings import all_params
from playspec.sim._runtime.shapes import (
    BOOL,
    Reading,
    Shape,
    mismatch,
    pointer,
    read_int,
    read_object,
)
from playspec.sim._runtime.streams import MODULUS
from playspec.sim._runtime.turns import read_questions, read_winners

SAVE_FORMAT = "playspec-save/1"
REPLAY_FORMAT = "playspec-replay/1"

_HEADER_KEYS = ("format", "spec", "version", "seed", "params")
_SAVE_KEYS = ("state", "streams", "steps", "over", "won")
_OPTIONAL_KEYS = ("noted", "winners", "questions", "overridden")


def _header(kind: str, blueprint: Blueprint, seed: int, params: Mapping[str, int]) -> Json:
    values = (kind, blueprint.id, blueprint.version, seed, dict(params))
    return dict(zip(_HEADER_KEYS, values, strict=True))


def write_replay(
    blueprint: Blueprint, seed: int, params: Mapping[str, int], actions: Iterable[Action]
) -> str:
    return canonical(_header(REPLAY_FORMAT, blueprint, seed, params) | {"actions": list(actions)})


def write_save(machine: CompiledMachine) -> str:
    blueprint, values = machine.blueprint, machine.rules.read()
    noted = {name: shape.write(values[f"noted.{name}"]) for name, shape in blueprint.noted.items()}
    streams = {name: stream.position for name, stream in machine.streams.items()}
    header = _header(SAVE_FORMAT, blueprint, machine.seed, machine.params)
    if overridden := sorted(
        name
        for name, param in blueprint.params.items()
        if param.follows_spec and machine.params[name] != param.value
    ):
        header["overridden"] = overridden
    return canonical(header | machine.full_state() | {"noted": noted, "streams": streams})


def read_header(
    blueprint: Blueprint, stored: Json, kind: str, keys: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, Json]:
    """A save's or replay's object, once it has the right keys, format, spec, version and seed."""
    stored = read_object(stored, "")
    if stored.get("format") != kind:
        mismatch("/format", json.dumps(kind), stored.get("format"))
    for key in (*_HEADER_KEYS, *keys):
        if key not in stored:
            raise SaveError(f"the key {json.dumps(key)} is missing")
    for key in stored:
        if key not in (*_HEADER_KEYS, *keys, *optional):
            raise SaveError(f"unknown key {json.dumps(key)}", pointer("", key))
    if stored["spec"] != blueprint.id:
        mismatch("/spec", f"this game, {json.dumps(blueprint.id)}", stored["spec"])
    version = read_int(stored["version"], "/version", 1)
    if version > blueprint.version:
        message = f"version {version} is newer than the spec, which is version {blueprint.version}"
        raise SaveError(message, "/version")
    read_int(stored["seed"], "/seed", 0)
    read_object(stored["params"], "/params")
    return dict(stored)


def _without_duplicates(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    entries: dict[str, Json] = {}
    for key, value in pairs:
        if key in entries:
            raise SaveError(f"the key {json.dumps(key)} appears twice")
        entries[key] = value
    return entries


def _whole(value: Json) -> Json:
    """Engines whose numbers are all doubles write 1 as 1.0."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, list):
        return [_whole(item) for item in value]
    if isinstance(value, dict):
        return {key: _whole(item) for key, item in value.items()}
    return value


def _exact(text: str) -> int | Decimal:
    """A float would round a small fraction away."""
    number = Decimal(text)
    return int(number) if -MAX_INT <= number <= MAX_INT and number == int(number) else number


def parse_stored(save: Json) -> Json:
    """A save or replay, from its text or its JSON, with each whole number as an int."""
    try:
        if isinstance(save, str):
            save = save.lstrip("\ufeff")
        elif not isinstance(save, bytes):
            return _whole(save)
        return json.loads(save, object_pairs_hook=_without_duplicates, parse_float=_exact)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise SaveError(f"the save is not JSON: {error}") from None


def _pending(blueprint: Blueprint, version: int) -> list[Migration]:
    pending = [migration for migration in blueprint.migrations if migration.to > version]
    for wanted, to in enumerate([*(it.to for it in pending), blueprint.version + 1], version + 1):
        if to != wanted:
            raise SaveError(f"the spec has no migration to version {wanted}", "/version")
    return pending


def _renamed(entries: Mapping[str, Any], migrations: Iterable[Migration]) -> dict[str, Any]:
    for migration in migrations:
        moves = migration.rename
        moved = {moves[name]: value for name, value in entries.items() if name in moves}
        entries = {name: value for name, value in entries.items() if name not in moves} | moved
    return dict(entries)


def read_save(
    blueprint: Blueprint, save: Json, bind: Callable[[Mapping[str, int]], CompiledMachine]
) -> CompiledMachine:
    """A machine that stands where the save does, lifted to the spec's version. Raises SaveError."""
    stored = read_header(blueprint, parse_stored(save), SAVE_FORMAT, _SAVE_KEYS, _OPTIONAL_KEYS)
    pending = _pending(blueprint, stored["version"])
    try:
        machine = bind(all_params(blueprint, _kept_params(blueprint, stored, pending), None))
        machine.reseed(stored["seed"], _positions(machine, stored["streams"], pending))
        _Lift(machine, stored, pending).finish()
        _check_state(machine, read_object(stored.get("noted", {}), "/noted"), renew=bool(pending))
    except SettingError as error:
        raise SaveError(str(error), error.at) from None
    except (Fault, GaveUp) as error:
        raise SaveError(f"the save does not fit the spec: {error}") from None
    return machine


def write_given(machine: CompiledMachine) -> dict[str, Json]:
    """The run as the port protocol's `given`."""
    full = machine.full_state()
    return {key: full[key] for key in ("state", "steps", "questions") if key in full}


def take_given(machine: CompiledMachine, given: Mapping[str, Json]) -> None:
    """Unlike a save, it may break a bound, as a scenario's `given` may. Raises SaveError."""
    _Lift(machine, {**machine.full_state(), **given}, []).finish()
    machine.rules.events.clear()
    machine.call(machine.rules.check_seats)
    machine.call(machine.rules.note)


def _kept_params(
    blueprint: Blueprint, stored: Mapping[str, Json], pending: list[Migration]
) -> dict[str, Json]:
    names = stored.get("overridden", [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        mismatch("/overridden", "a list of names", names)
    overridden = _renamed(dict.fromkeys(names), pending)
    return {
        name: value
        for name, value in _renamed(stored["params"], pending).items()
        if name in blueprint.params
        and (name in overridden or not blueprint.params[name].follows_spec)
    }


def _positions(machine: CompiledMachine, saved: Json, pending: list[Migration]) -> dict[str, int]:
    if "main" not in read_object(saved, "/streams"):
        raise SaveError('the stream "main" is missing', "/streams")
    for name, position in saved.items():
        read_int(position, pointer("/streams", name), 1, MODULUS - 1)
    return {name: it for name, it in _renamed(saved, pending).items() if name in machine.streams}


def _progress(stored: Mapping[str, Json]) -> dict[str, int]:
    over, won = (BOOL.read(stored[key], f"/{key}", Reading()) for key in ("over", "won"))
    if won and not over:
        raise SaveError("a run that is not over cannot be won", "/won")
    return {"over": over, "won": won, "steps": read_int(stored["steps"], "/steps", 0)}


def _check_state(machine: CompiledMachine, saved: Mapping[str, Json], renew: bool) -> None:
    rules = machine.rules
    machine.call(rules.check_seats)
    machine.call(rules.note)
    if not renew:
        reading = Reading(rules.defaults, (), machine.blueprint.retired)
        noted = {
            f"noted.{name}": shape.read(saved[name], f"/noted/{name}", reading)
            for name, shape in machine.blueprint.noted.items()
            if name in saved
        }
        rules.write(rules.read() | noted)
    machine.call(rules.check, renew)


class _Saved(NamedTuple):
    """A field's JSON. It is `current` once a migration has written it."""

    value: Json
    at: str
    current: bool = False


class _Lift:
    """Carries a save's fields through the pending migrations, reading each only when needed."""

    def __init__(
        self, machine: CompiledMachine, stored: Mapping[str, Json], pending: list[Migration]
    ) -> None:
        self._machine = machine
        self._pending = pending
        self._progress = _progress(stored)
        state = read_object(stored["state"], "/state")
        self._fields = {name: _Saved(it, pointer("/state", name)) for name, it in state.items()}
        self._retired = frozenset(machine.blueprint.retired)
        renames = [{**migration.rename, **migration.rows} for migration in pending]
        self._old = Reading(machine.rules.defaults, renames, self._retired)
        self._current = Reading(machine.rules.defaults)
        self._winners = read_winners(machine, stored)
        self._questions = read_questions(machine, stored, self._old)

    def finish(self) -> None:
        blueprint, rules = self._machine.blueprint, self._machine.rules
        for migration in self._pending:
            self._fields = _renamed(self._fields, [migration])
            if migration.to in rules.migrations:
                self._run(migration)
        for name, saved in self._fields.items():
            if name not in blueprint.state and not self._is_gone(name):
                raise SaveError(f"the spec has no state {json.dumps(name)}", saved.at)
        self._load(blueprint.state)

    def _is_gone(self, name: str) -> bool:
        retired = not self._retired.isdisjoint((name, f"state.{name}", f"resources.{name}"))
        return retired or any(name in migration.old for migration in self._pending)

    def _load(self, shapes: Mapping[str, Shape]) -> dict[str, Any]:
        """Reads these fields into the machine; the rest take their start values."""
        rules = self._machine.rules
        values = {
            name: shape.read(saved.value, saved.at, self._current if saved.current else self._old)
            for name, shape in shapes.items()
            if (saved := self._fields.get(name))
        }
        self._machine.call(rules.reset)
        rules.write(rules.read() | self._progress | values)
        rules.winners[:], rules.questions[:] = self._winners, self._questions
        return values

    def _run(self, migration: Migration) -> None:
        machine, rules = self._machine, self._machine.rules
        shapes = {**machine.blueprint.state, **migration.old}
        values = self._load({name: shapes[name] for name in migration.reads})
        machine.call(rules.migrations[migration.to], values)
        values |= rules.read()
        for name in migration.writes:
            self._fields[name] = _Saved(shapes[name].write(values[name]), f"/state/{name}", True)
