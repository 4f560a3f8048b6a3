"""`simulate`: one setting's metrics and ledgers, the spec's targets, and experience."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from playspec._workers.shard import WHOLE, Shard
from playspec.balance._doubts.survey import doubts_of
from playspec.balance._results import Result, describe
from playspec.balance._sampling.budget import affordable_runs
from playspec.balance._sampling.chunks import Job
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._seats import play_seats, rotations
from playspec.balance._setting import Params, Setting, bad_input
from playspec.balance._targets import MAX_RUNS, Trial, judge_targets
from playspec.balance._watching import batches
from playspec.balance._watching.batches import Batch
from playspec.balance._watching.choices import choices
from playspec.balance._watching.over_time import over_time

DEFAULT_RUNS = 10_000
DEFAULT_LINES = 1_000_000_000


@dataclass(frozen=True)
class Extras:
    """What to measure besides the setting. `tuning` is the params that the targets take on too."""

    tuning: Params = field(default_factory=dict)
    targets: bool = True
    experience: bool = False
    metric: str | None = None
    frustration_budget: int | None = None
    choices: bool = False
    over_time: Sequence[str] = ()
    rotate: bool = False


def simulate(
    sampler: Sampler,
    setting: Setting,
    runs: int | None,
    seed: int | None,
    extras: Extras,
    shard: Shard = WHOLE,
) -> Result:
    """Shards split the runs, and the first does all else."""
    spec = setting.spec
    seed = spec.seed if seed is None else seed
    settings = rotations(setting) if extras.rotate else [setting]
    lines = DEFAULT_LINES // len(settings)
    indexes = shard.block(range(runs or affordable_runs(setting, lines, DEFAULT_RUNS)))
    if not indexes:
        raise bad_input(spec, f"shard {shard} has no run to play", "ask for more --runs")
    watched = _watched(sampler, setting, runs, seed, extras) if shard.number == 1 else {}
    job = Job(settings, len(indexes), seed, ledger=bool(spec.resources), first=indexes.start)
    if spec.players:
        played, sample = play_seats(sampler, job, f"simulating {spec.id}")
    else:
        sample = sampler.sample([job], f"simulating {spec.id}")[0].samples[0]
        played = describe(setting, sample, seed)
    result = {"spec": spec.id, **played, "targets": []}
    result.setdefault("ledger", {})
    result["warnings"] = doubts_of(setting, result)
    if shard != WHOLE:
        result["shard"] = str(shard)
    if extras.targets and shard.number == 1:
        trial = Trial(seed, extras.tuning, setting.max_steps, min(runs or MAX_RUNS, MAX_RUNS))
        result["targets"] = judge_targets(spec, sampler, trial, (setting, sample))
    if extras.experience and shard.number == 1:
        from playspec.balance._experience.study import Study

        study = Study(setting, sampler, seed, extras.metric, extras.frustration_budget, runs)
        result["experience"] = study.to_json()
    return result | watched


def _watched(
    sampler: Sampler, setting: Setting, runs: int | None, seed: int, extras: Extras
) -> Result:
    if not extras.over_time and not extras.choices:
        return {}
    indexes = range(runs or affordable_runs(setting, batches.LINES, batches.MOST_RUNS))
    found: Result = {}
    if extras.over_time:
        found["over_time"] = over_time(sampler, Batch(setting, seed, indexes), extras.over_time)
    if extras.choices:
        found["choices"] = choices(sampler, Batch(setting, seed, indexes), extras.metric)
    return found
