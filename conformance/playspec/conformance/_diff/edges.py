"""The changes of play that seeds miss: those that would break a lock of either version."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from playspec.balance._shared import Sampler
from playspec.conformance._diff.parting import Parting, Version, parting_of
from playspec.conformance._diff.witness import WORK, find_witness
from playspec.conformance._edges import EdgeRun
from playspec.conformance._edges.search import FULL, SMALL, find_edges
from playspec.conformance._findings import Params
from playspec.conformance._project.config import Config
from playspec.conformance._project.lock import LockOptions, make_lock, opened_hash
from playspec.conformance._project.lock_changes import lock_changes, replayed
from playspec.conformance._project.lock_file import Lock
from playspec.sim import GaveUp, SaveError
from playspec.sim._shared import bind
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, pointer


@dataclass
class EdgeDiff:
    runs: int = 0
    differing: int = 0
    parting: Parting | None = None
    params: Params = field(default_factory=dict)
    """Those that the run of `parting` sets."""


def quick_edges(old: CheckedSpec, new: CheckedSpec, max_steps: int | None) -> EdgeDiff:
    """For versions that seeds have told apart already."""
    return _compare(
        old, new, [run for it in (old, new) for run in find_edges(it, SMALL, max_steps).runs]
    )


def held_edges(
    old: CheckedSpec,
    new: CheckedSpec,
    options: LockOptions,
    config: Config,
    stored: Lock | None,
    sampler: Sampler,
) -> tuple[EdgeDiff, list[str]]:
    """Locks the old version in memory, and holds the new one to it. Raises GaveUp.

    Gives what else than an edge run breaks that lock. `stored` brings more runs and older saves.
    """
    runs = [run for run, _ in stored.edge_runs] if stored else []
    if (edges := _compare(old, new, runs)).differing:
        return edges, []
    lock = make_lock(old, options, config, sampler.processes, sampler.progress)
    changes = list(lock_changes(new, lock, replayed(new, lock, sampler.processes)))
    runs += [run for run, _ in lock.edge_runs]
    steps = config.max_steps if options.max_steps is None else options.max_steps
    edges = _compare(old, new, runs)
    if not edges.differing:
        runs += find_edges(new, FULL, steps).runs
        for one, other in ((old, new), (new, old)):
            places = set(_changed_places(one.flattened, other.flattened))
            witness = find_witness(one, other, places, runs, 3 * WORK)
            runs += [witness.cut(steps or len(witness.actions))] if witness else []
        edges = _compare(old, new, runs)
    breaks = [it.text for it in changes if not it.edge_run]
    for version, (save, _) in stored.saves.items() if stored else ():
        before, after = _opened(old, save), _opened(new, save)
        if version != old.version and before and before != after:
            how = "opens as another game" if after else "no longer opens"
            breaks.append(f"a save of version {version} {how}")
    return edges, breaks


def _changed_places(one: Any, other: Any, at: str = "") -> Iterator[str]:
    """The pointers of the values in `one` that `other` does not have there."""
    if one != other and not (mine := _by_key(one)):
        yield at
    elif one != other:
        theirs = _by_key(other)
        for key, value in mine.items():
            yield from _changed_places(value, theirs.get(key), pointer(at, key))


def _by_key(value: Any) -> dict[Any, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


def _opened(spec: CheckedSpec, save: str) -> str | None:
    try:
        return opened_hash(spec, save)
    except SaveError:
        return None


def _compare(old: CheckedSpec, new: CheckedSpec, runs: Iterable[EdgeRun]) -> EdgeDiff:
    """A run counts if its params load in both."""
    diff = EdgeDiff()
    distinct = {repr((run.seed, run.overrides, run.actions)): run for run in runs}
    for run in sorted(distinct.values(), key=lambda it: (len(it.overrides), len(it.actions))):
        with contextlib.suppress(SpecError, GaveUp):
            before, after = (Version(spec, bind(spec, run.overrides)) for spec in (old, new))
            parting = parting_of(before, after, run.seed, run.actions)
            diff.runs += 1
            diff.differing += parting is not None
            if parting and not diff.parting:
                diff.parting, diff.params = parting, run.overrides
    return diff
