"""The lock: what the game does today, so that no change of play goes unnoticed."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playspec._workers.jobs import Jobs, Kept
from playspec.conformance._cases import all_policies, make_case, make_cases
from playspec.conformance._findings import Case, Params, Progress, case_label
from playspec.conformance._playing import play
from playspec.conformance._project.config import Config, read_config
from playspec.conformance._project.paths import lock_path
from playspec.conformance._seeds import BOUNDARY_SEEDS, MAX_SEED, Seeds
from playspec.sim._program import bind
from playspec.spec import SpecError
from playspec.spec._files import file_error, json_value, read_text, spare_spec, write_atomic
from playspec.spec._model.spec import CheckedSpec

LOCK_FORMAT = "playspec-lock/1"
LOCKED_RUNS = 100
MIN_LOCKED_RUNS = 10
_HASHES_PER_LINE = 10
_MAX_MEANS = 8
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

    @property
    def label(self) -> str:
        return case_label(self.policy, self.preset)


@dataclass(frozen=True)
class Lock:
    plays: list[LockedPlay]
    partial: bool = False
    """Whether policies or presets were left out on purpose."""


@dataclass(frozen=True)
class LockChange:
    policy: str
    preset: str | None
    text: str
    seed: int | None = None
    """The lowest that plays differently."""
    runs: int = 0


def write_lock(
    spec: CheckedSpec,
    max_steps: int | None = None,
    progress: Progress = lambda *_: None,
    *,
    policies: Sequence[str] | None = None,
    presets: Sequence[str] | None = None,
    overrides: Params | None = None,
) -> tuple[Path, Lock, bool]:
    """Locks every policy and preset unless some are named.

    Gives the file, the lock, and whether the file changed. Raises GaveUp.
    """
    path = lock_path(spec)
    spare_spec(path, spec.files)
    config = read_config(spec)
    steps = config.max_steps if max_steps is None else max_steps
    cases = make_cases(spec, policies, presets or None, overrides, steps)
    lock = Lock(_record_all(spec, cases, config, progress), partial=bool(policies or presets))
    text = _lock_text(spec, lock).encode()
    changed = not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != text
    if changed:
        write_atomic(path, text)
    return path, lock, changed


def _record_all(
    spec: CheckedSpec, cases: list[Case], config: Config, progress: Progress
) -> list[LockedPlay]:
    """A policy that playspec.toml gives few seeds is slow: it gets few."""
    plays = []
    for done, case in enumerate(cases):
        progress(f"locking {spec.id}", done, len(cases))
        wanted = config.seeds_of(case.policy)
        count = max(MIN_LOCKED_RUNS, min(LOCKED_RUNS, len(wanted) if wanted else LOCKED_RUNS))
        seeds = Seeds.parse(f"1..{count - len(BOUNDARY_SEEDS)},{BOUNDARY_SEEDS}")
        plays.append(_record(spec, case, seeds))
    return plays


def _record(spec: CheckedSpec, case: Case, seeds: Seeds) -> LockedPlay:
    machine = bind(spec, case.params)
    hashes, faults = [], 0
    totals: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for seed in seeds:
        run = play(machine, seed, case.policy, case.max_steps)
        hashes.append(run.short_hash())
        faults += run.fault is not None
        for name, value in run.metrics.items():
            if value is not None:
                totals[name] += value
                counts[name] += 1
    names = sorted(counts, key=lambda name: (name != "won", name != "steps", name))[:_MAX_MEANS]
    means = {name: round(totals[name] / counts[name], 2) for name in names}
    return LockedPlay(
        case.policy, case.preset, seeds, case.max_steps, hashes, means, faults, case.overrides
    )


def _record_again(unit: tuple[CheckedSpec, LockedPlay], _: Kept) -> LockedPlay:
    spec, old = unit
    case = make_case(spec, old.policy, old.preset, old.overrides, old.max_steps)
    return _record(spec, case, old.seeds)


def lock_changes(spec: CheckedSpec, lock: Lock, jobs: Jobs) -> Iterator[LockChange]:
    """Plays the lock's own seeds again. Raises GaveUp."""
    plays = list(itertools.product([None, *spec.presets], all_policies(spec)))

    def remains(old: LockedPlay) -> bool:
        return (old.preset, old.policy) in plays and old.overrides.keys() <= spec.params.keys()

    again = jobs.map(_record_again, [(spec, old) for old in lock.plays if remains(old)])
    for old in lock.plays:
        if not remains(old):
            yield LockChange(old.policy, old.preset, f"{old.label}: gone from the spec")
            continue
        new = next(again)
        runs = zip(old.seeds, old.hashes, new.hashes, strict=True)
        if seeds := [seed for seed, before, now in runs if before != now]:
            text = f"{old.label}: {len(seeds)} of {len(old.seeds)} runs differ{_moves(old, new)}"
            yield LockChange(old.policy, old.preset, text, seeds[0], len(seeds))
    locked = {(old.preset, old.policy) for old in lock.plays}
    for preset, policy in plays:
        if (preset, policy) not in locked and not lock.partial:
            yield LockChange(policy, preset, f"{case_label(policy, preset)}: not locked")


def _moves(old: LockedPlay, new: LockedPlay) -> str:
    moved = [name for name in new.means if old.means.get(name, new.means[name]) != new.means[name]]
    moves = [f"{name} {old.means[name]:g} → {new.means[name]:g}" for name in moved]
    return f" (mean {', '.join(moves)})" if moves else ""


def _lock_text(spec: CheckedSpec, lock: Lock) -> str:
    """JSON, laid out so that a pull request shows which plays moved and how."""
    plays = ",\n".join(map(_play_text, lock.plays))
    head = f'  "format": "{LOCK_FORMAT}",\n  "spec": {json.dumps(spec.id)}'
    head += ',\n  "partial": true' * lock.partial
    return f'{{\n{head},\n  "plays": [\n{plays}\n  ]\n}}\n'


def _play_text(locked: LockedPlay) -> str:
    starts = range(0, len(locked.hashes), _HASHES_PER_LINE)
    rows = [" ".join(locked.hashes[start : start + _HASHES_PER_LINE]) for start in starts]
    lines = [
        {"policy": locked.policy, "preset": locked.preset}
        | ({"params": dict(sorted(locked.overrides.items()))} if locked.overrides else {}),
        {"seeds": str(locked.seeds), "max_steps": locked.max_steps},
        {"means": locked.means} | ({"faults": locked.faults} if locked.faults else {}),
    ]
    fields = "".join(f"      {json.dumps(line)[1:-1]},\n" for line in lines)
    runs = ",\n".join(f'        "{row}"' for row in rows)
    return f'    {{\n{fields}      "runs": [\n{runs}\n      ]\n    }}'


def read_lock(path: Path) -> Lock:
    """Raises SpecError."""
    text = read_text(path)
    if "\n<<<<<<< " in text:
        raise file_error(path, "the lock has a merge conflict", _RELOCK)
    try:
        data = json_value(text, path.as_posix())
    except SpecError as error:
        raise SpecError(problem.replace(hint=_RELOCK) for problem in error.errors) from None
    found = data.get("format") if isinstance(data, dict) else None
    if found != LOCK_FORMAT:
        newer = str(found).startswith("playspec-lock/")
        message = f"its format is {json.dumps(found)}, not {LOCK_FORMAT}"
        raise file_error(path, message, "upgrade playspec" if newer else _RELOCK)
    try:
        return Lock([_read_play(entry) for entry in data["plays"]], data.get("partial") is True)
    except KeyError as error:
        raise file_error(path, f"the lock is damaged: {error} is missing", _RELOCK) from None
    except (TypeError, ValueError, AttributeError) as error:
        raise file_error(path, f"the lock is damaged: {error}", _RELOCK) from None


def _read_play(entry: Any) -> LockedPlay:
    policy, preset, max_steps = entry["policy"], entry["preset"], entry["max_steps"]
    if not isinstance(policy, str) or not isinstance(preset, str | None):
        raise ValueError("a policy or a preset is not a name")
    if type(max_steps) is not int or not 0 <= max_steps <= MAX_SEED:
        raise ValueError("`max_steps` is not a count")
    seeds = Seeds.parse(entry["seeds"])
    hashes = " ".join(entry["runs"]).split()
    if len(hashes) != len(seeds):
        raise ValueError(f"policy {policy} has {len(seeds)} seeds and {len(hashes)} runs")
    means = {name: float(mean) for name, mean in entry.get("means", {}).items()}
    overrides = dict(entry.get("params", {}))
    return LockedPlay(policy, preset, seeds, max_steps, hashes, means, overrides=overrides)
