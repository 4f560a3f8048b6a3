"""Holds a spec to a lock: what has changed, and what the lock cannot see."""

import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from playspec._workers.jobs import Jobs
from playspec.conformance._cases import all_policies, knows_policy, make_case, make_cases
from playspec.conformance._edges import EdgeRun
from playspec.conformance._findings import Params, case_label
from playspec.conformance._project.config import Config
from playspec.conformance._project.lock import edge_hash, locked_run, opened_hash, play_again
from playspec.conformance._project.lock_file import Lock, LockedPlay
from playspec.sim import SaveError
from playspec.sim._shared import bind
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, plural


@dataclass(frozen=True)
class LockChange:
    text: str
    policy: str | None = None
    preset: str | None = None
    seed: int | None = None
    """The lowest that plays differently."""
    runs: int = 0
    edge_run: EdgeRun | None = None
    """The shortest that plays differently."""


def replayed(spec: CheckedSpec, lock: Lock, jobs: Jobs) -> list[LockedPlay | None]:
    """Each of the lock's plays as it goes now, or None if it is gone. Raises GaveUp."""
    remains = [
        old.preset in (None, *spec.presets)
        and knows_policy(spec, old.policy)
        and old.overrides.keys() <= spec.params.keys()
        for old in lock.plays
    ]
    units = [(spec, old, lock.format) for old in itertools.compress(lock.plays, remains)]
    again = jobs.map(play_again, units)
    return [next(again) if there else None for there in remains]


def lock_changes(
    spec: CheckedSpec, lock: Lock, now: list[LockedPlay | None]
) -> Iterator[LockChange]:
    """`now` is what `replayed` gives. Raises GaveUp."""
    for old, new in zip(lock.plays, now, strict=True):
        if new is None:
            yield LockChange(f"{old.label}: gone from the spec", old.policy, old.preset)
            continue
        runs = zip(old.seeds, old.hashes, new.hashes, strict=True)
        if seeds := [seed for seed, before, after in runs if before != after]:
            text = f"{old.label}: {len(seeds)} of {len(old.seeds)} runs differ{_moves(old, new)}"
            yield LockChange(text, old.policy, old.preset, seeds[0], len(seeds))
    locked = {(old.preset, old.policy) for old in lock.plays}
    for preset, policy in itertools.product([None, *spec.presets], all_policies(spec)):
        if (preset, policy) not in locked and not lock.partial:
            yield LockChange(f"{case_label(policy, preset)}: not locked", policy, preset)
    yield from map(LockChange, setting_changes(spec, lock.params, lock.presets))
    yield from _edge_changes(spec, lock)
    yield from map(LockChange, _save_changes(spec, lock))


def breaks(spec: CheckedSpec, lock: Lock) -> bool:
    """Stops at the first change. The policies and presets are taken to be the lock's.

    Raises SpecError if locked params no longer load, and GaveUp.
    """
    if any(setting_changes(spec, lock.params, lock.presets)):
        return True
    if any(edge_hash(spec, run) != hashed for run, hashed in lock.edge_runs):
        return True
    for old in lock.plays:
        case = make_case(spec, old.policy, old.preset, old.overrides, old.max_steps)
        machine = bind(spec, case.params)
        for seed, hashed in zip(old.seeds, old.hashes, strict=True):
            if locked_run(machine, seed, case, lock.format)[1] != hashed:
                return True
    return any(_save_changes(spec, lock))


def _moves(old: LockedPlay, new: LockedPlay) -> str:
    moved = [name for name in new.means if old.means.get(name, new.means[name]) != new.means[name]]
    moves = [f"{name} {old.means[name]:g} → {new.means[name]:g}" for name in moved]
    return f" (mean {', '.join(moves)})" if moves else ""


def setting_changes(
    spec: CheckedSpec, params: Params | None, presets: Mapping[str, Params] | None
) -> Iterator[str]:
    """A preset that comes or goes shows in the plays."""
    if params is not None:
        yield from _moved("param ", params, {name: it.value for name, it in spec.params.items()})
    for name, values in (presets or {}).items():
        yield from _moved(f"preset {name}, param ", values, spec.presets.get(name, values))


def _moved(what: str, old: Params, new: Params) -> Iterator[str]:
    for name in sorted({*old, *new}):
        before, after = (json.dumps(it[name]) if name in it else "none" for it in (old, new))
        if before != after:
            yield f"{what}{name}: {before} → {after}"


def _edge_changes(spec: CheckedSpec, lock: Lock) -> Iterator[LockChange]:
    differing, reasons = [], []
    for run, hashed in lock.edge_runs:
        try:
            if edge_hash(spec, run) != hashed:
                differing.append(run)
        except SpecError as error:
            reasons.append(error.errors[0].message)
    of_all = f"of {plural(len(lock.edge_runs), 'edge run')}"
    if differing:
        run = min(differing, key=lambda it: (len(it.overrides), len(it.actions)))
        text = f"{len(differing)} {of_all} differ, such as {run.label}"
        yield LockChange(text, seed=run.seed, runs=len(differing), edge_run=run)
    if reasons:
        yield LockChange(f"{len(reasons)} {of_all} can no longer start: {reasons[0]}")


def _save_changes(spec: CheckedSpec, lock: Lock) -> Iterator[str]:
    for version, (save, hashed) in lock.saves.items():
        try:
            if opened_hash(spec, save) != hashed:
                yield f"a save of version {version} opens as another game than it did"
        except SaveError as error:
            yield f"a save of version {version} no longer opens: {error}"


def weaknesses(
    spec: CheckedSpec, lock: Lock, now: list[LockedPlay | None], config: Config
) -> Iterator[str]:
    """What a plain `playspec lock` would hold, and this lock does not."""
    if lock.format == 1:
        unheld = "events, legal actions, wins, params, edge runs or saves"
        yield f"the lock has format 1, which holds no {unheld}: `playspec lock` makes it stronger"
    if given := {name: value for it in lock.plays for name, value in it.overrides.items()}:
        flags = " ".join(f"--set {name}={json.dumps(value)}" for name, value in given.items())
        yield f"the lock was made with {flags}, so play under the spec's own params is not held"
    if lock.partial:
        policies = ", ".join(dict.fromkeys(it.policy for it in lock.plays)) or "none"
        only = f"the lock is partial: it holds only policy {policies}"
        presets = ", ".join(dict.fromkeys(it.preset or "" for it in lock.plays))
        plain = any(it.preset is None for it in lock.plays)
        yield only if plain or not presets else f"{only} under preset {presets}, and no edge runs"
    usual = {it.policy: it.max_steps for it in make_cases(spec, None, [None], {}, config.max_steps)}
    if cut := [it for it in now if it and it.unfinished and it.max_steps < usual.get(it.policy, 0)]:
        runs, steps = sum(it.unfinished for it in cut), max(it.max_steps for it in cut)
        short = f"which cuts {plural(runs, 'run')} short: later steps are not held"
        yield f"the lock was made with --max-steps {steps}, {short}"
