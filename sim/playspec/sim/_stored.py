"""Replay and save files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from playspec.sim._game import Game
from playspec.sim._program import blueprint_of
from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import SaveError, SettingError
from playspec.sim._runtime.saves import REPLAY_FORMAT, parse_stored, read_header, write_replay
from playspec.sim._runtime.settings import all_params, unknown
from playspec.sim._runtime.shapes import mismatch, pointer, read_object
from playspec.spec import SpecError
from playspec.spec._shared import (
    MAX_NESTING,
    CheckedSpec,
    FilePath,
    SourceFile,
    Sources,
    json_value,
    parse_json,
    read_text,
)

MAX_STORED_BYTES = 64 * 2**20
# The deepest value lies in `state`, in a save, in a log.
_NESTING = MAX_NESTING + 3
_LOG_KEYS = ("digest", "trace", "draws", "from")


class StoredReplay(NamedTuple):
    """A log is a replay with any of the last four."""

    spec: str
    version: int
    seed: int
    params: dict[str, int]
    actions: list[Action]
    digest: Json = None
    trace: list[Json] | None = None
    draws: dict[str, list[Json]] | None = None
    save: str | None = None
    """The file's `from`, lifted to the spec's version."""


class OtherFile(Exception):
    """JSON that does not claim to be a replay."""


def replay_text(
    spec: CheckedSpec, seed: int, params: Mapping[str, int], actions: Iterable[Sequence[Json]]
) -> str:
    """A replay file's canonical text, with every param."""
    blueprint = blueprint_of(spec)
    return write_replay(blueprint, seed, all_params(blueprint, params, None), map(tuple, actions))


def read_replay(path: FilePath, spec: CheckedSpec, *, skips_others: bool = False) -> StoredReplay:
    """A replay or log of this game, with every param. Its actions may yet be refused.

    Raises SpecError, or if it `skips_others`, OtherFile.
    """
    blueprint = blueprint_of(spec)
    with stored_json(path) as stored:
        is_replay = isinstance(stored, dict) and ("actions" in stored or "trace" in stored)
        if skips_others and not is_replay:
            raise OtherFile
        replay = read_header(blueprint, stored, REPLAY_FORMAT, ["actions"], _LOG_KEYS)
        listed = _list(replay["actions"], "/actions")
        actions = [_action(it, f"/actions/{i}") for i, it in enumerate(listed)]
        if replay.get("from") is None:
            params, save = all_params(blueprint, replay["params"], None), None
        else:
            params, save = _start(spec, replay)
        digest, draws = _digest(replay.get("digest"), "/digest"), _draws(spec, replay.get("draws"))
        trace = _trace(replay, len(actions))
    header = (spec.id, replay["version"], replay["seed"], params)
    return StoredReplay(*header, actions, digest, trace, draws, save)


def _start(spec: CheckedSpec, log: Mapping[str, Json]) -> tuple[dict[str, int], str]:
    try:
        game = Game.restore(spec, log["from"])
    except SaveError as error:
        inside = error.at if isinstance(log["from"], dict) else ""
        raise SaveError(f"its save does not open: {error.message}", f"/from{inside}") from None
    if log["seed"] != game.seed:
        mismatch("/seed", f"the seed of its save, {game.seed}", log["seed"])
    for name, value in log["params"].items():
        if game.params.get(name, value) != value:
            mismatch(pointer("/params", name), f"its save's {canonical(game.params[name])}", value)
    return game.params, game.save()


def _list(stored: Json, at: str) -> list[Json]:
    if not isinstance(stored, list):
        mismatch(at, "a list", stored)
    return stored


def _digest(stored: Json, at: str) -> Json:
    if not isinstance(stored, str | dict | None):
        mismatch(at, "a digest, as text or an object", stored)
    return stored


def _trace(log: Mapping[str, Json], actions: int) -> list[Json] | None:
    if log.get("trace") is None:
        return None
    trace = [_digest(it, f"/trace/{i}") for i, it in enumerate(_list(log["trace"], "/trace"))]
    # An action that faults leaves no digest of its own.
    may_be_short = log.get("digest") is None or "fault" in str(log["digest"])
    if not actions + 1 - may_be_short <= len(trace) <= actions + 1:
        wanted = f"one for the start and one for each action, {actions + 1} in all"
        raise SaveError(f"the trace has {len(trace)} digests, and should have {wanted}", "/trace")
    return trace


def _draws(spec: CheckedSpec, stored: Json) -> dict[str, list[Json]] | None:
    if stored is None:
        return None
    streams = blueprint_of(spec).streams
    # Lua's JSON writers cannot tell an empty object from an empty array.
    given = {} if stored == [] else read_object(stored, "/draws")
    for name in given:
        if name not in streams:
            raise unknown("stream", name, streams, pointer("/draws", name))
    return {name: _list(given.get(name, []), pointer("/draws", name)) for name in streams}


def _action(stored: Json, at: str) -> Action:
    if not (isinstance(stored, list) and stored and isinstance(stored[0], str)):
        mismatch(at, 'an action such as ["play", 0]', stored)
    for position, value in enumerate(stored):
        if not isinstance(value, int | str):
            mismatch(f"{at}/{position}", "an integer, true, false or a row's id", value)
    return tuple(stored)


def read_save_file(path: FilePath, spec: CheckedSpec) -> Game:
    """The game in a save file, lifted to the spec's version. Raises SpecError."""
    with stored_json(path) as stored:
        return Game.restore(spec, read_object(stored, ""))


@contextmanager
def stored_json(path: FilePath) -> Iterator[Json]:
    """A file's JSON. What is then found wrong with it is placed in the file."""
    name, text = str(path), read_text(path, MAX_STORED_BYTES)
    json_value(text, name, _NESTING)  # This reader places a slip of syntax.
    try:
        yield parse_stored(text)
    except (SaveError, SettingError) as error:
        tree = parse_json(SourceFile(name, text), [], _NESTING)
        assert tree is not None
        place = Sources(name, {name: text}, tree).locate(error.at)
        raise SpecError([place.problem(error.at, error.args[0])]) from None
