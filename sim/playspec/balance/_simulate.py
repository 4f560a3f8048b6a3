"""`simulate`: one setting's metrics and ledgers, the spec's targets, and experience."""

from dataclasses import dataclass, field

from playspec.balance._results import Result, describe
from playspec.balance._sampling.budget import affordable_runs
from playspec.balance._sampling.chunks import Job
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._setting import Params, Setting
from playspec.balance._targets import MOST_RUNS, Trial, judge_targets

DEFAULT_RUNS = 10_000
DEFAULT_LINES = 1_000_000_000


@dataclass(frozen=True)
class Extras:
    """What to measure besides the setting. `tuning` is the params that the targets take on too."""

    tuning: Params = field(default_factory=dict)
    targets: bool = True
    experience: bool = False
    metric: str | None = None
    frustration_budget: int = 3


def simulate(
    sampler: Sampler, setting: Setting, runs: int | None, seed: int | None, extras: Extras
) -> Result:
    spec = setting.spec
    seed = spec.seed if seed is None else seed
    trial = Trial(seed, extras.tuning, setting.max_steps, min(runs or MOST_RUNS, MOST_RUNS))
    played = runs or affordable_runs(setting, DEFAULT_LINES, DEFAULT_RUNS)
    job = Job([setting], played, seed, ledger=bool(spec.resources))
    sample = sampler.sample([job], f"simulating {spec.id}")[0].samples[0]
    result = {"spec": spec.id, **describe(setting, sample, seed)}
    result.setdefault("ledger", {})
    result["targets"] = (
        judge_targets(spec, sampler, trial, (setting, sample)) if extras.targets else []
    )
    if extras.experience:
        from playspec.balance._experience.study import Study

        study = Study(setting, sampler, seed, extras.metric, extras.frustration_budget, runs)
        result["experience"] = study.to_json()
    return result
