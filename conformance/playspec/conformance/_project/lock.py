"""Writes the lock: what the game does today, so that no change of play goes unnoticed."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from playspec._workers.jobs import Jobs, Kept
from playspec.conformance._cases import make_case, make_cases
from playspec.conformance._edges import EdgeRun
from playspec.conformance._findings import Case, Params, Progress
from playspec.conformance._playing import Played, RunHash, play, play_hashed, step_now, steps_of
from playspec.conformance._project.config import Config, read_config
from playspec.conformance._project.lock_file import (
    Lock,
    LockedPlay,
    lock_texts,
    read_lock,
    read_runs,
    runs_path,
)
from playspec.conformance._project.paths import lock_path
from playspec.conformance._seeds import BOUNDARY_SEEDS, Seeds
from playspec.sim import Fault, GaveUp, SaveError
from playspec.sim._shared import CompiledMachine, bind, read_save, write_save
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, spare_spec, write_atomic

__all__ = ["Lock", "read_lock"]

LOCKED_RUNS = 100
MIN_LOCKED_RUNS = 10
MAX_SAVE_CHARS = 200_000
_MAX_MEANS = 8


@dataclass(frozen=True)
class LockOptions:
    """The flags of `lock`. Every policy and preset is locked unless some are named."""

    max_steps: int | None = None
    policies: Sequence[str] | None = None
    presets: Sequence[str] | None = None
    overrides: Params = field(default_factory=dict)


class Written(NamedTuple):
    path: Path
    lock: Lock
    changed: bool
    warnings: list[str]


def write_lock(
    spec: CheckedSpec, options: LockOptions | None = None, progress: Progress = lambda *_: None
) -> Written:
    """Carries on the old lock's saves and added runs. Raises GaveUp."""
    path = lock_path(spec)
    for file in (path, runs_path(path)):
        spare_spec(file, spec.paths)
    warnings: list[str] = []
    runs, saves = _carried(spec, path, warnings)
    with contextlib.closing(Jobs(1)) as jobs:
        lock = make_lock(spec, options or LockOptions(), read_config(spec), jobs, progress)
    if spec.version not in lock.saves:
        warnings.append(f"no save is locked: setup faults, or it is over {MAX_SAVE_CHARS:,} bytes")
    opened = dict(lock.saves)
    for version, save in saves.items():
        try:
            opened[version] = save, opened_hash(spec, save)
        except SaveError as error:
            advice = "to keep players' saves, restore the lock and add a migration"
            warnings.append(f"saves of version {version} no longer open ({error}): {advice}")
    lock = _with_runs(spec, replace(lock, saves=opened), [run for run in runs if run.added])
    return Written(path, lock, _store(path, lock), warnings)


def add_runs(spec: CheckedSpec, runs: Iterable[EdgeRun]) -> bool:
    """Adds runs, which every later `lock` keeps, to a lock of today's format. Raises SpecError.

    Gives whether the lock changed.
    """
    path = lock_path(spec)
    lock = read_lock(path)
    assert lock.format > 1, "write the lock again first"
    return _store(path, _with_runs(spec, lock, [replace(run, added=True) for run in runs]))


def _carried(
    spec: CheckedSpec, path: Path, warnings: list[str]
) -> tuple[list[EdgeRun], Mapping[int, str]]:
    """The second file is read by itself, so that a conflict in the first loses nothing."""
    with contextlib.suppress(SpecError):
        if path.is_file() and (other := read_lock(path).spec) != spec.id:
            warnings.append(f"the lock that was there was for the spec {other!r}; it is replaced")
            return [], {}
    try:
        return read_runs(runs_path(path)) if runs_path(path).is_file() else ([], {})
    except SpecError as error:
        lost = f"the old saves and added runs in {runs_path(path).as_posix()} are not carried on"
        warnings.append(f"{lost}: {error.errors[0].message}")
        return [], {}


def _store(path: Path, lock: Lock) -> bool:
    changed = False
    # The second file goes first, as it holds what could not be made again.
    for file, text in reversed(list(zip((path, runs_path(path)), lock_texts(lock), strict=True))):
        if not file.is_file() or file.read_bytes().replace(b"\r\n", b"\n") != text.encode():
            write_atomic(file, text.encode())
            changed = True
    return changed


def make_lock(
    spec: CheckedSpec, options: LockOptions, config: Config, jobs: Jobs, progress: Progress
) -> Lock:
    """Raises GaveUp."""
    from playspec.conformance._edges.search import FULL, find_edges

    steps = config.max_steps if options.max_steps is None else options.max_steps
    cases = make_cases(spec, options.policies, options.presets or None, options.overrides, steps)
    plays = []
    units = [(spec, _unplayed(case, config), 2) for case in cases]
    for done, locked in enumerate(jobs.map(play_again, units)):
        progress(f"locking {spec.id}", done, len(cases))
        plays.append(locked)
    partial = bool(options.policies or options.presets)
    presets = {name: dict(it) for name, it in spec.presets.items()}
    lock = Lock(spec.id, plays, partial, saves=_half_way_save(spec, cases[0]))
    if options.presets or options.overrides:
        return lock

    def show(done: int, total: int) -> None:
        progress(f"searching the edges of {spec.id}", done, total)

    params = {name: param.value for name, param in spec.params.items()}
    edges = find_edges(spec, FULL, steps, options.policies and [it.policy for it in plays], show)
    return _with_runs(spec, replace(lock, params=params, presets=presets), edges.runs)


def _unplayed(case: Case, config: Config) -> LockedPlay:
    """A policy that playspec.toml gives few seeds is slow: it gets few."""
    wanted = config.seeds_of(case.policy)
    count = max(MIN_LOCKED_RUNS, min(LOCKED_RUNS, len(wanted) if wanted else LOCKED_RUNS))
    seeds = Seeds.parse(f"1..{count - len(BOUNDARY_SEEDS)},{BOUNDARY_SEEDS}")
    return LockedPlay(case.policy, case.preset, seeds, case.max_steps, [], overrides=case.overrides)


def play_again(unit: tuple[CheckedSpec, LockedPlay, int], _: Kept) -> LockedPlay:
    """The play as it goes now, hashed as a lock of that format would have it."""
    spec, old, lock_format = unit
    case = make_case(spec, old.policy, old.preset, old.overrides, old.max_steps)
    machine = bind(spec, case.params)
    hashes, faults, unfinished = [], 0, 0
    totals: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for seed in old.seeds:
        run, hashed = locked_run(machine, seed, case, lock_format)
        hashes.append(hashed)
        faults += run.fault is not None
        unfinished += run.fault is None and not machine.over
        for name, value in run.metrics.items():
            if value is not None:
                totals[name] += value
                counts[name] += 1
    names = sorted(counts, key=lambda name: (name != "won", name != "steps", name))[:_MAX_MEANS]
    means = {name: round(totals[name] / counts[name], 2) for name in names}
    return replace(old, hashes=hashes, means=means, faults=faults, unfinished=unfinished)


def locked_run(
    machine: CompiledMachine, seed: int, case: Case, lock_format: int
) -> tuple[Played, str]:
    if lock_format == 1:
        run = play(machine, seed, case.policy, case.max_steps)
        return run, run.short_hash()
    return play_hashed(machine, seed, case.policy, case.max_steps)


def edge_hash(spec: CheckedSpec, run: EdgeRun) -> str:
    """Raises SpecError if its params do not load, and GaveUp."""
    return str(RunHash(steps_of(bind(spec, run.overrides), run.seed, run.actions)))


def _with_runs(spec: CheckedSpec, lock: Lock, runs: Iterable[EdgeRun]) -> Lock:
    held = list(lock.edge_runs)
    for run in runs:
        with contextlib.suppress(SpecError, GaveUp):
            if all(run != other for other, _ in held):
                held.append((run, edge_hash(spec, run)))
    return replace(lock, edge_runs=held)


def _half_way_save(spec: CheckedSpec, case: Case) -> dict[int, tuple[str, str]]:
    """Half-way through the case's run on the spec's own seed, if that can be saved."""
    machine = bind(spec, case.params)
    actions = play(machine, spec.seed, case.policy, case.max_steps).actions
    with contextlib.suppress(Fault, SaveError):
        machine.start(spec.seed)
        for action in actions[: len(actions) // 2]:
            machine.act(tuple(action))
        if len(save := write_save(machine)) <= MAX_SAVE_CHARS:
            return {spec.version: (save, opened_hash(spec, save))}
    return {}


def opened_hash(spec: CheckedSpec, save: str) -> str:
    """Raises SaveError, and GaveUp."""
    plain = bind(spec)
    machine = read_save(plain.blueprint, save, plain.rebound)
    return str(RunHash([step_now(machine)._replace(events="")]))
