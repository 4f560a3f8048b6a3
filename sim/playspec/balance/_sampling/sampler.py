"""Cuts jobs into chunks, chooses the host that plays them, and adds up their tallies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from time import process_time
from typing import Protocol, Self, TypeVar

from playspec._workers.errors import HostError
from playspec._workers.jobs import Jobs, Kept
from playspec.balance._sampling.chunks import (
    Chunk,
    HostName,
    HostsDiffer,
    Job,
    on_reference,
    play_chunk,
)
from playspec.balance._sampling.tally import MAX_CHUNK_RUNS, Tally

Progress = Callable[[str, int, int], None]

# Times are the reference's. They choose the host and the chunks, and neither changes a result.
_TRIAL_SEC = 0.01
_WORTH_STARTING_NODE_SEC = 0.4
_CHUNK_SEC = {"py": 0.5, "ts": 8.0}
_WORTH_SHOWING_SEC = {"py": 1.0, "ts": 20.0}
_CHECKED_SEC = 0.03
_MAX_CHECKED_RUNS = 32
_MAX_CELLS = 2**21


class Foldable(Protocol):
    """What the runs of a chunk come to. `job` is the chunk's `number`."""

    job: int

    def absorb(self, other: Self) -> None: ...


Folded = TypeVar("Folded", bound=Foldable)


class Sampler:
    """With no `host`, it takes the fastest, and falls back on the reference with a warning."""

    def __init__(
        self,
        processes: Jobs,
        host: HostName | None = None,
        progress: Progress = lambda *_: None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.progress = progress
        self._host = host
        self._warn = warn
        self.processes = processes
        self._spent_sec = 0.0

    def sample(self, jobs: Sequence[Job], label: str = "playing") -> list[Tally]:
        """Each job's tally. Raises SpecError for a bad setting, and GaveUp."""
        return self.fold(jobs, play_chunk, label)

    def fold(
        self, jobs: Sequence[Job], work: Callable[[Chunk, Kept], Folded], label: str
    ) -> list[Folded]:
        """As `sample`, for any `work` on chunks. Each job's results are absorbed in order."""
        for job in jobs:
            for setting in job.settings:
                setting.machine()
        costs = [_run_sec(job) for job in jobs]
        work_sec = sum(
            cost * job.runs * len(job.settings) for job, cost in zip(jobs, costs, strict=True)
        )
        self._spent_sec += work_sec
        fastest: HostName = "ts" if self._spent_sec > _WORTH_STARTING_NODE_SEC else "py"
        host = self._host or fastest
        chunks = (c for n, job in enumerate(jobs) for c in _chunks(job, n, costs[n], host))
        shown = label if work_sec > _WORTH_SHOWING_SEC[host] else None
        try:
            return self._fold(jobs, chunks, work, shown)
        except (HostError, HostsDiffer) as error:
            if self._host or host == "py" or getattr(error, "host", "ts") != "ts":
                raise error if isinstance(error, HostError) else _broken(error) from None
            self._warn(f"{error}; playing on the reference instead, which is slower")
            self._host = "py"
            return self.fold(jobs, work, label)

    def _fold(
        self,
        jobs: Sequence[Job],
        chunks: Iterable[Chunk],
        work: Callable[[Chunk, Kept], Folded],
        label: str | None,
    ) -> list[Folded]:
        tallies: dict[int, Folded] = {}
        done, total = 0, sum(job.runs * len(job.settings) for job in jobs)
        units, played = tee(chunks)
        for tally, chunk in zip(self.processes.map(work, units), played, strict=True):
            done += chunk.count * len(chunk.job.settings)
            if tallies.setdefault(tally.job, tally) is not tally:
                tallies[tally.job].absorb(tally)
            if label:
                self.progress(label, done, total)
        return [tallies[number] for number in range(len(jobs))]


def _broken(error: HostsDiffer) -> HostError:
    return HostError("ts", f"cannot be trusted: {error}; run `playspec check`")


def _run_sec(job: Job) -> float:
    """About how long the reference takes for a run of the job's first setting."""
    on_reference(job.settings[0], job, 0, 0)
    count = 1
    while True:
        began = process_time()
        on_reference(job.settings[0], job, job.first, count)
        spent = process_time() - began
        if spent >= _TRIAL_SEC or count * 64 > job.runs:
            return max(spent / count, 1e-7)
        count *= 4


def _chunks(job: Job, number: int, run_sec: float, host: HostName) -> Iterator[Chunk]:
    width = len(job.settings[0].spec.metrics) + 2 * len(job.ratios) + 1
    size = max(1, min(MAX_CHUNK_RUNS, _MAX_CELLS // width, int(_CHUNK_SEC[host] / run_sec)))
    checked = max(1, min(_MAX_CHECKED_RUNS, int(_CHECKED_SEC / run_sec)))
    for start in range(0, job.runs, size):
        count = min(size, job.runs - start)
        yield Chunk(job, number, job.first + start, count, host, min(count, checked))
