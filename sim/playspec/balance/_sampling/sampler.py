"""Cuts jobs into chunks, chooses the host that plays them, and adds up their tallies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from time import process_time
from typing import Protocol, Self, TypeVar

from playspec._workers.errors import HostError
from playspec._workers.jobs import Jobs, Kept
from playspec._workers.searcher import redeal_flaws
from playspec.balance._sampling.budget import search_factor
from playspec.balance._sampling.chunks import (
    Chunk,
    HostName,
    HostsDiffer,
    Job,
    on_reference,
    play_chunk,
)
from playspec.balance._sampling.tally import MAX_CHUNK_RUNS, Tally
from playspec.balance._setting import Setting
from playspec.sim._shared import batch_seed, searches
from playspec.spec import SpecError

Progress = Callable[[str, int, int], None]

# Times are the reference's. They choose the host and the chunks, and neither changes a result.
_TRIAL_SEC = 0.01
_WORTH_STARTING_NODE_SEC = 0.4
_CHUNK_SEC = {"py": 0.5, "ts": 8.0}
_WORTH_SHOWING_SEC = {"py": 1.0, "ts": 20.0}
_CHECKED_SEC = 0.03
_MAX_CHECKED_RUNS = 32
_REDEALT_RUNS = 20
# A run that searches is checked by searching it twice more.
_SEARCHED_RUNS_A_CHECK = 100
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
        self._redeal_tried = False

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
                for metric in job.metrics or ():
                    setting.require(metric)
        self.try_redeal([setting for job in jobs for setting in job.settings])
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

    def try_redeal(self, settings: Sequence[Setting]) -> None:
        """Once, before any search; on both versions in a `diff`. Raises SpecError for a flaw."""
        searching = [setting for setting in settings if searches(setting.policy)]
        if self._redeal_tried or not searching:
            return
        for setting in {it.spec: it for it in searching[:2]}.values():
            spec, policy = setting.spec, setting.without_search().policy
            seeds = (batch_seed(spec.seed, index) for index in range(_REDEALT_RUNS))
            flaws = redeal_flaws(spec, setting.overrides, policy, seeds)
            if wrong := [spec.problem(it.at, it.message) for it in flaws if not it.is_leak]:
                raise SpecError(wrong)
            for flaw in flaws:
                self._warn(flaw.message)
        self._redeal_tried = True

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
    """About how long the reference would take for a run of the job's first or searching setting."""
    first = next((it for it in job.settings if searches(it.policy)), job.settings[0])
    return _plain_run_sec(first.without_search(), job) * search_factor(first)


def _plain_run_sec(setting: Setting, job: Job) -> float:
    on_reference(setting, job, 0, 0)
    count = 1
    while True:
        began = process_time()
        on_reference(setting, job, job.first, count)
        spent = process_time() - began
        if spent >= _TRIAL_SEC or count * 64 > job.runs:
            return max(spent / count, 1e-7)
        count *= 4


def _chunks(job: Job, number: int, run_sec: float, host: HostName) -> Iterator[Chunk]:
    width = len(job.settings[0].metrics) + 2 * len(job.ratios) + 1
    size = max(1, min(MAX_CHUNK_RUNS, _MAX_CELLS // width, int(_CHUNK_SEC[host] / run_sec)))
    checked = max(1, min(_MAX_CHECKED_RUNS, int(_CHECKED_SEC / run_sec)))
    every = _SEARCHED_RUNS_A_CHECK if any(searches(it.policy) for it in job.settings) else 1
    for start in range(0, job.runs, size):
        count = min(size, job.runs - start)
        sample = min(count, checked) if start % every < size else 0
        yield Chunk(job, number, job.first + start, count, host, sample)
