"""The unit of work: some runs of one job. A chunk can be pickled, and played anywhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from playspec._workers.jobs import Kept
from playspec._workers.node import NodeKernel
from playspec.balance._sampling.tally import (
    Column,
    Sample,
    Tally,
    exact_products,
    read_column,
)
from playspec.balance._setting import Setting
from playspec.sim import GaveUp
from playspec.sim._shared import Measurement, MeasureRequest, batch_seed, measure, names_in

HostName = Literal["py", "ts"]


class Ratio(NamedTuple):
    """A metric's total under one of a job's settings, over that of `per` or over its runs."""

    setting: int
    metric: str
    per: str | None = None


@dataclass(frozen=True)
class Job:
    """Settings that are played on the same seeds: so many `runs` of a batch, from index `first`.

    `metrics` names the columns to tally, if not all. `seeds` gives other seeds, by index.
    """

    settings: Sequence[Setting]
    runs: int
    seed: int
    ratios: Sequence[Ratio] = ()
    ledger: bool = False
    metrics: Sequence[str] | None = None
    first: int = 0
    seeds: Callable[[int], int] | None = None

    def seed_of(self, index: int) -> int:
        return self.seeds(index) if self.seeds else batch_seed(self.seed, index)


@dataclass(frozen=True)
class Chunk:
    """On `ts`, the reference also plays the first `checked` runs, and must agree."""

    job: Job
    number: int
    start: int
    count: int
    host: HostName = "py"
    checked: int = 0


class HostsDiffer(Exception):
    """The kernel did not measure what the reference does."""


def play_chunk(chunk: Chunk, kept: Kept) -> Tally:
    job = chunk.job
    paired = np.ones((2 * len(job.ratios) + 1, chunk.count), dtype=np.int64)
    samples = []
    for position, setting in enumerate(job.settings):
        reply = _measure(setting, chunk, kept)
        samples.append(Sample.of(reply, _columns(reply, job.metrics), chunk.start))
        for i, ratio in enumerate(job.ratios):
            if ratio.setting == position:
                paired[2 * i], counted = read_column(reply["metrics"][ratio.metric])
                per = read_column(reply["metrics"][ratio.per])[0] if ratio.per else counted
                paired[2 * i + 1] = per
    return Tally(chunk.number, samples, exact_products(paired) if job.ratios else [])


def runs_of(setting: Setting, chunk: Chunk, _: Kept) -> Measurement:
    """With the actions and the metrics of every run."""
    return on_reference(setting, chunk.job, chunk.start, chunk.count, sample=chunk.count)


def _measure(setting: Setting, chunk: Chunk, kept: Kept) -> Measurement:
    job, start = chunk.job, chunk.start
    if chunk.host == "py":
        return on_reference(setting, job, start, chunk.count)
    kernel = kept.get(NodeKernel)
    if chunk.checked:
        expected = on_reference(setting, job, start, chunk.checked)
        if expected != _on_kernel(kernel, setting, job, start, chunk.checked):
            raise HostsDiffer(f"host ts differs from the reference on {setting.spec.id}")
    return _on_kernel(kernel, setting, job, start, chunk.count, counted=not job.ratios)


def _columns(reply: Measurement, names: Sequence[str] | None) -> dict[str, Column]:
    """From a value for each run, or from the kernel's counts of them."""

    def column(name: str) -> Column:
        if "counts" in reply:
            return Column.counted(*np.array(reply["counts"][name], dtype=np.int64))
        values, counted = read_column(reply["metrics"][name])
        return Column.of(values[counted])

    return {name: column(name) for name in names or reply.get("counts") or reply.get("metrics", ())}


def on_reference(
    setting: Setting, job: Job, start: int, count: int, sample: int = 0
) -> Measurement:
    reply = measure(
        setting.spec,
        job.seed,
        start,
        count,
        params=setting.overrides,
        policy=setting.policy,
        max_steps=setting.max_steps,
        target=setting.part.id if setting.part else None,
        ledger=job.ledger,
        sample=sample,
        seed_of=job.seeds,
    )
    return _unless_given_up(reply, job, start)


def _on_kernel(
    kernel: NodeKernel, setting: Setting, job: Job, start: int, count: int, counted: bool = False
) -> Measurement:
    request: MeasureRequest = {
        "cmd": "measure",
        "base_seed": job.seed,
        "start": start,
        "count": count,
        "params": setting.overrides,
        "max_steps": setting.max_steps,
        "target": setting.part.id if setting.part else None,
        "ledger": job.ledger,
        "counted": counted,
    }
    if "," in setting.policy:
        request["seats"] = names_in(setting.policy)
    else:
        request["policy"] = setting.policy
    return _unless_given_up(kernel.measure(setting.spec, request), job, start)


def _unless_given_up(reply: Measurement, job: Job, start: int) -> Measurement:
    """Giving up ends the job: each such run takes long, and hosts need not agree on which."""
    if (position := reply["ends"].find("g")) >= 0:
        seed = job.seed_of(start + position)
        raise GaveUp(reply.get("gave_up_at", ""), f"a step with seed {seed} is too long or large")
    return reply
