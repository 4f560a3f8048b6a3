"""Shares runs that must be watched among the processes."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from playspec._workers.jobs import Kept
from playspec.balance._sampling.budget import lines_per_run
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._setting import Setting
from playspec.sim._shared import batch_seed

Found = TypeVar("Found")

MOST_RUNS = 10_000
LINES = 100_000_000
_BATCH_LINES = 2_000_000
_MOST_BATCH_RUNS = 2000


class Batch(NamedTuple):
    """`names` says, by seat, which metric to read."""

    setting: Setting
    seed: int
    indexes: range
    names: Mapping[int, str] = {}

    @property
    def seeds(self) -> Iterator[int]:
        return (batch_seed(self.seed, index) for index in self.indexes)


def watched(
    sampler: Sampler, whole: Batch, watch: Callable[[Batch, Kept], Found], label: str
) -> Iterator[Found]:
    """What `watch`, a module's function, finds in each part of the batch."""
    size = max(1, min(_MOST_BATCH_RUNS, _BATCH_LINES // lines_per_run(whole.setting)))
    runs = len(whole.indexes)
    parts = (whole._replace(indexes=whole.indexes[i : i + size]) for i in range(0, runs, size))
    for done, found in enumerate(sampler.processes.map(watch, parts), 1):
        if runs > size * 8:
            sampler.progress(label, min(done * size, runs), runs)
        yield found
