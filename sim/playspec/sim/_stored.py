"""Replay and save files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from playspec.sim._game import Game
from playspec.sim._program import blueprint_of
from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.errors import SaveError, SettingError
from playspec.sim._runtime.saves import REPLAY_FORMAT, parse_stored, read_header, write_replay
from playspec.sim._runtime.settings import all_params
from playspec.sim._runtime.shapes import mismatch, read_object
from playspec.spec import SpecError
from playspec.spec._files import FilePath, json_value, read_text
from playspec.spec._json import parse_json
from playspec.spec._limits import MAX_NESTING
from playspec.spec._model.spec import CheckedSpec
from playspec.spec._sources import SourceFile, Sources

MAX_STORED_BYTES = 64 * 2**20
# The deepest value lies in `state`, in the save itself.
_NESTING = MAX_NESTING + 2


class Replay(NamedTuple):
    spec: str
    version: int
    seed: int
    params: dict[str, int]
    actions: list[Action]


def replay_text(
    spec: CheckedSpec, seed: int, params: Mapping[str, int], actions: Iterable[Sequence[Json]]
) -> str:
    """A replay file's canonical text, with every param."""
    blueprint = blueprint_of(spec)
    return write_replay(blueprint, seed, all_params(blueprint, params, None), map(tuple, actions))


def read_replay(path: FilePath, spec: CheckedSpec) -> Replay:
    """A replay of this game, with every param. Its actions may yet be refused. Raises SpecError."""
    blueprint = blueprint_of(spec)
    with stored_json(path) as stored:
        replay = read_header(blueprint, stored, REPLAY_FORMAT, ["actions"])
        params = all_params(blueprint, replay["params"], None)
        if not isinstance(replay["actions"], list):
            mismatch("/actions", "a list", replay["actions"])
        actions = [_action(it, f"/actions/{i}") for i, it in enumerate(replay["actions"])]
    return Replay(spec.id, replay["version"], replay["seed"], params, actions)


def _action(stored: Json, at: str) -> Action:
    if not (isinstance(stored, list) and stored and isinstance(stored[0], str)):
        mismatch(at, 'an action such as ["play", 0]', stored)
    for position, value in enumerate(stored):
        if not isinstance(value, int | str):
            mismatch(f"{at}/{position}", "an integer, true, false or a row's id", value)
    return tuple(stored)


def read_save(path: FilePath, spec: CheckedSpec) -> Game:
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
