"""What a lock holds, and its two files: one to review, and one with the edge runs and saves."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playspec.conformance._edges import EdgeRun
from playspec.conformance._findings import Action, Params, case_label
from playspec.conformance._playing import HASH_LENGTH
from playspec.conformance._project.paths import confined
from playspec.conformance._seeds import MAX_SEED, Seeds
from playspec.spec import SpecError
from playspec.spec._shared import file_error, json_value, read_text

LOCK_FORMATS = ("playspec-lock/1", "playspec-lock/2")
RUNS_FORMAT = "playspec-lock-runs/2"
_HASHES_PER_LINE = 10
_RELOCK = "run `playspec lock` to write it again"


@dataclass(frozen=True)
class LockedPlay:
    """One policy under one preset."""

    policy: str
    preset: str | None
    seeds: Seeds
    max_steps: int
    hashes: list[str]
    means: dict[str, float] = field(default_factory=dict, compare=False)
    """For whoever reads the lock's diff; only the hashes are held."""
    faults: int = field(default=0, compare=False)
    overrides: Params = field(default_factory=dict)
    unfinished: int = field(default=0, compare=False)

    @property
    def label(self) -> str:
        return case_label(self.policy, self.preset)


@dataclass(frozen=True)
class Lock:
    spec: str
    plays: list[LockedPlay]
    partial: bool = False
    """Whether policies or presets were left out on purpose."""
    format: int = len(LOCK_FORMATS)
    params: Params | None = None
    """None where the lock leaves out the plain params, as `presets` may leave out some of those."""
    presets: Mapping[str, Params] | None = None
    edge_runs: list[tuple[EdgeRun, str]] = field(default_factory=list)
    saves: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    """By the spec's version: a save, and a hash of the game as it stands once that is opened."""


def runs_path(lock: Path) -> Path:
    return confined(lock.with_suffix(".runs.json"))


def lock_texts(lock: Lock) -> tuple[str, str]:
    """JSON, laid out so that a pull request shows what moved and how."""
    runs, saves = [run for run, _ in lock.edge_runs], sorted(lock.saves.items())
    parts = {"format": json.dumps(LOCK_FORMATS[-1]), "spec": json.dumps(lock.spec)}
    if lock.partial:
        parts["partial"] = "true"
    for key, named in (("params", lock.params), ("presets", lock.presets)):
        if named is not None:
            parts[key] = _object({k: json.dumps(v, sort_keys=True) for k, v in named.items()}, 1)
    parts["plays"] = _lines("[]", map(_play_text, lock.plays), 1)
    parts["edge_runs"] = _hash_rows([hashed for _, hashed in lock.edge_runs], 1)
    parts["saves"] = json.dumps({str(version): hashed for version, (_, hashed) in saves})
    parts["runs_file"] = json.dumps(_mark(runs, {version: save for version, (save, _) in saves}))
    beside = {
        "format": json.dumps(RUNS_FORMAT),
        "edge_runs": _lines("[]", map(_run_text, runs), 1),
        # As text, so that a tool that rewrites JSON cannot change what the game once wrote.
        "saves": _object({str(version): json.dumps(save) for version, (save, _) in saves}, 1),
    }
    return _object(parts, 0) + "\n", _object(beside, 0) + "\n"


def _lines(brackets: str, items: Iterable[str], depth: int) -> str:
    inside = ",\n".join("  " * (depth + 1) + item for item in items)
    return f"{brackets[0]}\n{inside}\n{'  ' * depth}{brackets[1]}" if inside else brackets


def _object(texts: Mapping[str, str], depth: int) -> str:
    return _lines("{}", (f"{json.dumps(key)}: {text}" for key, text in texts.items()), depth)


def _hash_rows(hashes: list[str], depth: int) -> str:
    starts = range(0, len(hashes), _HASHES_PER_LINE)
    return _lines("[]", (f'"{" ".join(hashes[n : n + _HASHES_PER_LINE])}"' for n in starts), depth)


def _play_text(locked: LockedPlay) -> str:
    lines = [
        {"policy": locked.policy, "preset": locked.preset}
        | ({"params": dict(sorted(locked.overrides.items()))} if locked.overrides else {}),
        {"seeds": str(locked.seeds), "max_steps": locked.max_steps},
        {"means": locked.means} | ({"faults": locked.faults} if locked.faults else {}),
    ]
    runs = f'"runs": {_hash_rows(locked.hashes, 3)}'
    return _lines("{}", [*(json.dumps(line)[1:-1] for line in lines), runs], 2)


def _run_text(run: EdgeRun) -> str:
    entry = {"seed": run.seed, "params": dict(sorted(run.overrides.items()))}
    further = {"added": run.added, "asks": run.asks}
    kept = {key: value for key, value in further.items() if value}
    return json.dumps(entry | kept | {"actions": run.actions}, separators=(",", ":"))


def _mark(runs: list[EdgeRun], saves: Mapping[int, str]) -> str:
    """Ties the two files together, whatever a formatter does to their layout."""
    text = json.dumps([list(map(_run_text, runs)), sorted(saves.items())])
    return hashlib.sha256(text.encode()).hexdigest()[:HASH_LENGTH]


def read_lock(path: Path) -> Lock:
    """Raises SpecError."""
    with _reading(path, LOCK_FORMATS) as data:
        plays = [_read_play(entry) for entry in data["plays"]]
        head = str(data.get("spec", "")), plays, data.get("partial") is True
        if data["format"] == LOCK_FORMATS[0]:
            return Lock(*head, format=1)
        params = _read_params(data["params"]) if "params" in data else None
        presets = None
        if "presets" in data:
            presets = {name: _read_params(it) for name, it in data["presets"].items()}
        beside = runs_path(path)
        if not beside.exists():
            hint = f"commit it beside {path.name}, or {_RELOCK}"
            raise file_error(beside, "this part of the lock is missing", hint)
        runs, saves = read_runs(beside)
        if _mark(runs, saves) != data["runs_file"]:
            raise file_error(beside, f"it was not written together with {path.name}", _RELOCK)
        hashes = " ".join(data["edge_runs"]).split()
        if len(hashes) != len(runs):
            raise ValueError(f"it has {len(hashes)} hashes for {len(runs)} edge runs")
        opened = {version: (save, data["saves"][str(version)]) for version, save in saves.items()}
        return Lock(*head, 2, params, presets, list(zip(runs, hashes, strict=True)), opened)


def read_runs(path: Path) -> tuple[list[EdgeRun], dict[int, str]]:
    """The second file's edge runs, and its saves by version. Raises SpecError."""
    with _reading(path, (RUNS_FORMAT,)) as data:
        saves = {int(version): save for version, save in data["saves"].items()}
        if not all(isinstance(save, str) for save in saves.values()):
            raise ValueError("a save is not text")
        return [_read_run(entry) for entry in data["edge_runs"]], saves


@contextmanager
def _reading(path: Path, formats: tuple[str, ...]) -> Iterator[Any]:
    text = read_text(path)
    if "\n<<<<<<< " in text:
        raise file_error(path, "the lock has a merge conflict", _RELOCK)
    try:
        data = json_value(text, path.as_posix())
    except SpecError as error:
        raise SpecError(problem.replace(hint=_RELOCK) for problem in error.errors) from None
    found = data.get("format") if isinstance(data, dict) else None
    if found not in formats:
        newer = str(found).startswith(formats[-1].rstrip("0123456789"))
        message = f"its format is {json.dumps(found)}, not {formats[-1]}"
        raise file_error(path, message, "upgrade playspec" if newer else _RELOCK)
    try:
        yield data
    except SpecError:
        raise
    except KeyError as error:
        raise file_error(path, f"the lock is damaged: {error} is missing", _RELOCK) from None
    except (TypeError, ValueError, AttributeError) as error:
        raise file_error(path, f"the lock is damaged: {error}", _RELOCK) from None


def _read_play(entry: Any) -> LockedPlay:
    policy, preset, max_steps = entry["policy"], entry["preset"], _count(entry, "max_steps")
    if not isinstance(policy, str) or not isinstance(preset, str | None):
        raise ValueError("a policy or a preset is not a name")
    seeds = Seeds.parse(entry["seeds"])
    hashes = " ".join(entry["runs"]).split()
    if len(hashes) != len(seeds):
        raise ValueError(f"policy {policy} has {len(seeds)} seeds and {len(hashes)} runs")
    means = {name: float(mean) for name, mean in entry.get("means", {}).items()}
    overrides = dict(entry.get("params", {}))
    return LockedPlay(policy, preset, seeds, max_steps, hashes, means, overrides=overrides)


def _count(entry: Any, key: str) -> int:
    if type(count := entry[key]) is not int or not 0 <= count <= MAX_SEED:
        raise ValueError(f"`{key}` is not a count")
    return count


def _read_params(entry: Any) -> Params:
    if not all(isinstance(value, int) for value in entry.values()):
        raise ValueError("a param's value is not an int or a bool")
    return dict(entry)


def _read_run(entry: Any) -> EdgeRun:
    actions = [_read_action(action) for action in entry["actions"]]
    asks = [(int(step), _read_action(action)) for step, action in entry.get("asks", [])]
    added = entry.get("added") is True
    return EdgeRun(_count(entry, "seed"), _read_params(entry["params"]), actions, asks, added)


def _read_action(action: Any) -> Action:
    named = isinstance(action, list) and action and isinstance(action[0], str)
    if not named or not all(isinstance(part, int | str) for part in action):
        raise ValueError("an action is not a verb with its arguments")
    return list(action)
