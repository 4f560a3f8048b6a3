"""The unit of `check`'s work, and the tally into which units fold in any order.

Both can be pickled, and a tally's size does not grow with the number of seeds.
"""

import contextlib
import functools
import heapq
import itertools
import math
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Literal

from playspec._workers.errors import HostError
from playspec._workers.jobs import Jobs, Kept
from playspec.conformance._check.coverage import Reach
from playspec.conformance._check.known import KnownFailure, KnownRecord
from playspec.conformance._findings import Case
from playspec.conformance._hosts.pool import HostPool, HostRef, HostSlot, host_name, max_lost_sec
from playspec.sim._shared import Run, batch, bind, fault_of
from playspec.spec._shared import CheckedSpec

SAMPLED_SEEDS = 256
# The reference hands its runs on in slices, so that other hosts play one while it makes the next.
SLICE_SEC = 0.1
MAX_SLICES_AHEAD = 16
# A worker loads the spec and starts its own Node, browser and ports.
WORKER_START_UP_SEC = 3.0

Mark = Literal["differs", "known", "error", "unplayed", "fault", "gave_up", "unfinished"]


@dataclass(frozen=True)
class Unit:
    spec: CheckedSpec
    case: Case
    seeds: Sequence[int]
    hosts: tuple[HostRef, ...]
    """Those to compare with the reference. Each has been seen to accept the spec."""
    known_failures: tuple[KnownFailure, ...] = ()
    coverage: bool = False
    dropped: frozenset[str] = frozenset()
    """The hosts that earlier units have settled."""


@dataclass
class Sample:
    """How many seeds there were, and the lowest of them."""

    count: int = 0
    seeds: list[int] = field(default_factory=list)

    def add(self, seed: int) -> None:
        """For seeds that come in ascending order."""
        self.count += 1
        if len(self.seeds) < SAMPLED_SEEDS:
            self.seeds.append(seed)

    def absorb(self, other: "Sample") -> None:
        self.count += other.count
        self.seeds = heapq.nsmallest(SAMPLED_SEEDS, self.seeds + other.seeds)


@dataclass
class Tally:
    """What came of some seeds of one case."""

    case: Case
    runs: int = 0
    steps: int = 0
    compared: Counter[str] = field(default_factory=Counter)
    marks: defaultdict[tuple[str, Mark], Sample] = field(
        default_factory=lambda: defaultdict(Sample)
    )
    """By host: the seeds that did not simply end and agree."""
    faults: defaultdict[tuple[str, str], Sample] = field(
        default_factory=lambda: defaultdict(Sample)
    )
    """The reference's by code and place, and under `gave_up` any host's."""
    errors: dict[str, tuple[int, HostError]] = field(default_factory=dict)
    """By host: the lowest seed that broke it, and how."""
    known: defaultdict[KnownFailure, KnownRecord] = field(
        default_factory=lambda: defaultdict(KnownRecord)
    )
    reached: set[str] = field(default_factory=set)
    lost_sec: dict[str, float] = field(default_factory=dict)
    """By host: how long its failures held up one unit; infinite if it was dropped."""

    def marked(self, host: str, mark: Mark) -> Sample:
        return self.marks.get((host, mark)) or Sample()

    def first_to_give_up(self, seed: int) -> str:
        marks = self.marks.items()
        return min(host for (host, mark), it in marks if mark == "gave_up" and seed in it.seeds)

    def note_error(self, host: str, seed: int, error: HostError) -> None:
        if host not in self.errors or seed < self.errors[host][0]:
            self.errors[host] = seed, error

    def absorb(self, other: "Tally") -> None:
        self.runs += other.runs
        self.steps += other.steps
        self.compared += other.compared
        self.reached |= other.reached
        for mark, sample in other.marks.items():
            self.marks[mark].absorb(sample)
        for fault, sample in other.faults.items():
            self.faults[fault].absorb(sample)
        for entry, record in other.known.items():
            self.known[entry].absorb(record)
        for host, (seed, error) in other.errors.items():
            self.note_error(host, seed, error)


def run_units(
    units: Callable[[], Iterable[Unit]],
    hosts: Sequence[HostRef],
    jobs: Jobs,
    spared: Set[str] = frozenset(),
) -> Iterator[Tally]:
    """Each unit's tally, in order.

    A host that fails too often, or that the caller adds to `spared`, is dropped from all later
    units. Any that were played ahead are played again without it, so that the result does not
    depend on the number of jobs.
    """
    lost_sec = dict.fromkeys(map(host_name, hosts), 0.0)
    dropped: frozenset[str] = frozenset()
    done = 0
    while True:
        rest = (replace(unit, dropped=dropped) for unit in itertools.islice(units(), done, None))
        with contextlib.closing(jobs.map(run_unit, rest, WORKER_START_UP_SEC)) as tallies:
            for tally in tallies:
                done += 1
                for name, seconds in tally.lost_sec.items():
                    lost_sec[name] += seconds
                yield tally
                failing = {host_name(r) for r in hosts if lost_sec[host_name(r)] >= max_lost_sec(r)}
                if failing.union(spared) != dropped:
                    dropped = frozenset(failing.union(spared))
                    break
            else:
                return


def run_unit(unit: Unit, kept: Kept) -> Tally:
    """Plays the unit on the reference and its hosts."""
    tally, pool = Tally(unit.case), kept.get(HostPool)
    # Background hosts come first, to be at work while a port is being waited for.
    slots = sorted(map(pool.slot, unit.hosts), key=lambda slot: not slot.in_background)
    for slot in slots:
        slot.begin_unit()
        slot.dropped = slot.name in unit.dropped
    loads = {slot.name: slot.load(unit.spec) for slot in slots if not slot.dropped}
    pending: deque[Future[Tally]] = deque()
    for runs in _reference_slices(unit, tally):
        for name, load in loads.items():
            if (reason := load.result()) is not None:
                raise HostError(name, f"took the spec in one process and skips it here: {reason}")
        pending += [slot.submit(functools.partial(_screen, unit, slot, runs)) for slot in slots]
        while len(pending) > MAX_SLICES_AHEAD:
            tally.absorb(pending.popleft().result())
        if unit.coverage:
            tally.reached |= _reached(unit, [run["seed"] for run in runs])
    for screening in pending:
        tally.absorb(screening.result())
    tally.lost_sec = {slot.name: math.inf if slot.dropped else slot.lost_sec for slot in slots}
    return tally


def _reference_slices(unit: Unit, tally: Tally) -> Iterator[list[Run]]:
    case = unit.case
    machine = bind(unit.spec, case.params)
    hashed = any(isinstance(ref, str) for ref in unit.hosts)  # A port is compared step by step.
    while tally.runs < len(unit.seeds):
        seeds = unit.seeds[tally.runs :]
        runs = batch(machine, _for_a_slice(seeds), case.policy, case.max_steps, hashed)
        for index, run in enumerate(runs):
            run["seed"] = seeds[index]
            tally.runs += 1
            tally.steps += run["steps"]
            if run["end"] != "over":
                _note_ending(tally, run)
            if run["end"] == "gave_up":
                # Every further seed could take as long.
                yield runs[:index]
                return
        yield runs


def _for_a_slice(seeds: Sequence[int]) -> Iterator[int]:
    """At least one seed, and more until its CPU time is up: a busy machine must not shrink it."""
    deadline = time.thread_time() + SLICE_SEC
    for seed in seeds:
        yield seed
        if time.thread_time() >= deadline:
            return


def _note_ending(tally: Tally, run: Run) -> None:
    assert run["end"] != "over" and run["end"] != "refused"
    tally.marks["py", run["end"]].add(run["seed"])
    if run["end"] == "fault":
        fault = fault_of(run)
        tally.faults[fault["fault"], fault["at"]].add(run["seed"])
    elif run["end"] == "gave_up":
        tally.faults["gave_up", run["at"]].add(run["seed"])


def _screen(unit: Unit, slot: HostSlot, runs: list[Run]) -> Tally:
    """One host's verdicts on a slice. A run that breaks the host costs that run alone."""
    tally = Tally(unit.case)
    known = [entry for entry in unit.known_failures if entry.covers_case(slot.name, unit.case)]
    done = 0
    while done < len(runs) and not slot.dropped:
        asked_at = time.monotonic()
        try:
            for verdict in slot.host.screen(unit.case, runs[done:]):
                done += 1
                asked_at = time.monotonic()
                slot.note_answer()
                if verdict.gave_up_at is not None:
                    tally.marks[slot.name, "gave_up"].add(verdict.seed)
                    tally.faults["gave_up", verdict.gave_up_at].add(verdict.seed)
                    slot.dropped = True
                    break
                tally.compared[slot.name] += 1
                if known or not verdict.agrees:
                    _note_verdict(tally, known, slot.name, verdict.seed, verdict.agrees)
        except HostError as error:
            seed = runs[done]["seed"]
            done += 1
            if not _note_verdict(tally, known, slot.name, seed, agrees=False, mark="error"):
                tally.note_error(slot.name, seed, error)
                slot.note_error(time.monotonic() - asked_at)
    for run in runs[done:]:
        tally.marks[slot.name, "unplayed"].add(run["seed"])
    return tally


def _note_verdict(
    tally: Tally,
    known: Iterable[KnownFailure],
    host: str,
    seed: int,
    agrees: bool,
    mark: Mark = "differs",
) -> bool:
    """Gives whether a known failure covers the run."""
    entries = [entry for entry in known if entry.covers_seed(seed)]
    for entry in entries:
        tally.known[entry].note(entry, seed, agrees=agrees)
    if not agrees:
        tally.marks[host, "known" if entries else mark].add(seed)
    return bool(entries)


def _reached(unit: Unit, seeds: list[int]) -> set[str]:
    reach = Reach(unit.spec)
    machine = bind(unit.spec, unit.case.params, observer=reach)
    batch(machine, seeds, unit.case.policy, unit.case.max_steps)
    return reach.reached
