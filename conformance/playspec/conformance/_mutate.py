"""Makes each small edit of a spec, and asks whether its scenarios or its lock notice."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from playspec._workers.jobs import Jobs, Kept
from playspec.conformance._check.plan import spec_argument
from playspec.conformance._diff.parting import Parting, Version, parting_of
from playspec.conformance._diff.witness import WORK, Pair, find_witness
from playspec.conformance._edges import EdgeRun
from playspec.conformance._edges.search import SMALL, find_edges
from playspec.conformance._findings import Progress
from playspec.conformance._project.config import read_config
from playspec.conformance._project.lock import add_runs, write_lock
from playspec.conformance._project.lock_changes import breaks, lock_changes, replayed, weaknesses
from playspec.conformance._project.lock_file import Lock, read_lock
from playspec.conformance._project.paths import lock_path
from playspec.conformance._shell import command_line
from playspec.sim import GaveUp
from playspec.sim._shared import Stream, bind, check_bindings, first_position, run_scenarios
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, Edit, edits_of, file_error

_EDITS_IN_A_UNIT = 8


@dataclass(frozen=True)
class Survivor:
    edit: Edit
    witness: EdgeRun | None
    parting: Parting | None
    """Where the witness parts. None if the edited spec cannot even start it."""


@dataclass
class Mutation:
    edits: int
    """All that the spec has, of which `mutants` were tried."""
    mutants: int
    lock: Lock | None
    survived: list[Survivor] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def caught(self) -> int:
        return self.mutants - len(self.survived)


def mutate(
    spec: CheckedSpec, jobs: Jobs, sample: int | None, seed: int, progress: Progress
) -> Mutation:
    """Raises SpecError if a scenario fails or the lock is broken already, and GaveUp."""
    warnings: list[str] = []
    lock = _sound_lock(spec, jobs, warnings)
    starts = [run for run, _ in lock.edge_runs] if lock else []
    starts = starts or find_edges(spec, SMALL).runs
    edits = _edits(spec)
    chosen = _sampled(len(edits), sample, seed)
    result = Mutation(len(edits), len(chosen), lock, warnings=warnings)
    firsts = range(0, len(chosen), _EDITS_IN_A_UNIT)
    units = ((spec, lock, starts, chosen[n : n + _EDITS_IN_A_UNIT]) for n in firsts)
    for first, survivors in zip(firsts, jobs.map(_try_edits, units), strict=True):
        progress(f"mutating {spec.id}", first, len(chosen))
        result.survived += [Survivor(edits[n], run, parting) for n, run, parting in survivors]
    return result


def hold_witnesses(spec: CheckedSpec, mutation: Mutation, progress: Progress) -> int:
    """Adds to the lock enough runs to catch each survivor that has a witness. Gives how many."""
    runs: list[EdgeRun] = []
    told = [(it.edit, it.witness) for it in mutation.survived if it.witness]
    for edit, witness in sorted(told, key=lambda it: (len(it[1].overrides), -len(it[1].actions))):
        if not any(map(Pair(spec, edit.apply()).witness_in, runs)):
            runs.append(witness)
    if mutation.lock is None or mutation.lock.format == 1:
        mutation.warnings += write_lock(spec, progress=progress).warnings
    if runs:
        add_runs(spec, runs)
    return len(runs)


def _sound_lock(spec: CheckedSpec, jobs: Jobs, warnings: list[str]) -> Lock | None:
    """Whatever fails before an edit would seem to catch them all."""
    path, argument = lock_path(spec), spec_argument(spec)
    hint = f"make `{command_line(['playspec', 'check', argument])}` pass first"
    for scenario, result in zip(spec.scenarios, run_scenarios(spec), strict=False):
        if not result["ok"]:
            message = f"the scenario {scenario.id!r} fails before any edit"
            raise SpecError([spec.problem(scenario.at, message, hint)])
    if not path.is_file():
        relock = command_line(["playspec", "lock", argument])
        warnings.append(f"there is no lock, so only scenarios can catch an edit: run `{relock}`")
        return None
    lock = read_lock(path)
    now = replayed(spec, lock, jobs)
    if change := next(lock_changes(spec, lock, now), None):
        raise file_error(path, f"the lock is broken before any edit: {change.text}", hint)
    warnings += weaknesses(spec, lock, now, read_config(spec))
    return lock


@functools.lru_cache(1)
def _edits(spec: CheckedSpec) -> list[Edit]:
    """Edits cannot be pickled, so each process lists them and units go by number."""
    return list(edits_of(spec))


def _sampled(count: int, sample: int | None, seed: int) -> list[int]:
    chance = Stream("mutate")
    chance.position = first_position(seed, "mutate")
    return sorted(chance.shuffle(list(range(count)))[:sample])


def _try_edits(
    unit: tuple[CheckedSpec, Lock | None, list[EdgeRun], Sequence[int]], _: Kept
) -> list[tuple[int, EdgeRun | None, Parting | None]]:
    spec, lock, starts, numbers = unit
    survivors = []
    for number in numbers:
        edit = _edits(spec)[number]
        if not _is_noticed(mutant := edit.apply(), lock):
            witness = find_witness(spec, mutant, [edit.at], starts, WORK)
            survivors.append(
                (number, witness, _parting(spec, mutant, witness) if witness else None)
            )
    return survivors


def _is_noticed(mutant: CheckedSpec, lock: Lock | None) -> bool:
    """`check` also fails on a spec that no longer loads, and on a run that gives up."""
    try:
        check_bindings(mutant)
        if lock and breaks(mutant, replace(lock, plays=[])):
            return True
        if not all(result["ok"] for result in run_scenarios(mutant)):
            return True
        return lock is not None and breaks(mutant, replace(lock, edge_runs=[]))
    except (SpecError, GaveUp):
        return True


def _parting(spec: CheckedSpec, mutant: CheckedSpec, run: EdgeRun) -> Parting | None:
    try:
        old, new = (Version(each, bind(each, run.overrides)) for each in (spec, mutant))
    except SpecError:
        return None
    return parting_of(old, new, run.seed, run.actions)
