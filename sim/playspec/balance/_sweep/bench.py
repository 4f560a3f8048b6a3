"""What every kind of sweep works with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playspec.balance._doubts.survey import doubts_of
from playspec.balance._results import Result, describe
from playspec.balance._sampling.budget import affordable_runs
from playspec.balance._sampling.chunks import Job, Ratio
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Sample, Tally
from playspec.balance._setting import Setting
from playspec.balance._statistics import contrast, estimate_json, is_rate
from playspec.sim._shared import searches

DEFAULT_BUDGET = 400
DEFAULT_LINES = 3_000_000_000
MAX_RUNS = 5000
_JOBS_AT_ONCE = 64

Point = tuple[Result, Setting]
"""What was changed, and the setting that it makes."""


@dataclass(frozen=True)
class Bench:
    """`budget` is the most settings to play. Without `runs`, they share `lines` of work."""

    sampler: Sampler
    base: Setting
    metric: str
    seed: int
    runs: int | None = None
    budget: int = DEFAULT_BUDGET
    lines: int = DEFAULT_LINES
    fewest_runs: int = 100
    most_runs: int = MAX_RUNS

    @property
    def rate(self) -> bool:
        return is_rate(self.base.spec, self.metric)

    def runs_each(self, points: Sequence[Point], count: int | None = None) -> int:
        """The first, middle and last of the points, and one of each search, stand for them all."""
        if self.runs:
            return self.runs
        lines = self.lines // (count or len(points))
        searching = {it.policy: i for i, (_, it) in enumerate(points) if searches(it.policy)}
        tried = {0, len(points) // 2, len(points) - 1, *searching.values()}
        return min(
            affordable_runs(points[i][1], lines, self.most_runs, self.fewest_runs) for i in tried
        )

    def play(self, points: Sequence[Point], runs: int) -> list[Result]:
        """A `simulate` result for each."""
        self._require_metric(points)
        results = []
        for start in range(0, len(points), _JOBS_AT_ONCE):
            batch = points[start : start + _JOBS_AT_ONCE]
            jobs = [Job([setting], runs, self.seed) for _, setting in batch]
            label = f"sweeping settings {start + 1:,} to {start + len(batch):,} of {len(points):,}"
            tallies = self.sampler.sample(jobs, label)
            results += self._described(batch, [tally.samples[0] for tally in tallies])
        return results

    def compare(self, points: Sequence[Point], runs: int) -> tuple[list[Result], Tally]:
        """Also gives a tally whose ratios are the metric at each point."""
        self._require_metric(points)
        ratios = [Ratio(i, self.metric) for i in range(len(points))]
        job = Job([setting for _, setting in points], runs, self.seed, ratios)
        tally = self.sampler.sample([job], f"comparing {len(points):,} settings")[0]
        return self._described(points, tally.samples), tally

    def result(self, points: list[Result], **findings: object) -> Result:
        head = {"spec": self.base.spec.id, **self.base.to_json(), "seed": self.seed}
        return {**head, "metric": self.metric, "rate": self.rate, **findings, "points": points}

    def warnings(self, points: Sequence[Result]) -> list[Result]:
        """What there is to doubt in the first and the last setting that was played."""
        found = {}
        whole = [point for point in points if not point["settings"].get("without")]
        for point in whole[:1] + whole[1:][-1:]:
            setting = replace(self.base, policy=point["policy"], preset=point["preset"])
            looked_at = point | {"metrics": {self.metric: point["metrics"][self.metric]}}
            for doubt in doubts_of(setting.with_params(point["params"]), looked_at):
                found[doubt["kind"], doubt.get("at")] = doubt
        return [*found.values()]

    def _require_metric(self, points: Sequence[Point]) -> None:
        for _, setting in points:
            setting.require(self.metric)

    def _described(self, points: Sequence[Point], samples: Sequence[Sample]) -> list[Result]:
        return [
            {"settings": changed, **describe(setting, sample, self.seed)}
            for (changed, setting), sample in zip(points, samples, strict=True)
        ]


def interaction(tally: Tally, neither: int, first: int, second: int, both: int) -> Result:
    """What two changes do together, beyond the sum of what each does alone."""
    extra = contrast(tally, {both: 1, first: -1, second: -1, neither: 1})
    relation = {1: "help", -1: "hinder", 0: "independent"}[extra.sign] if extra else None
    return {**estimate_json(extra, "interaction"), "relation": relation}


def by_size(findings: list[Result], key: str) -> list[Result]:
    return sorted(findings, key=lambda found: -abs(found[key] or 0))
