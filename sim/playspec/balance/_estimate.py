"""A quick simulation of what was too large to solve."""

from typing import Any

from playspec.balance._exact.solve import Question
from playspec.balance._results import Result, describe
from playspec.balance._sampling.budget import affordable_runs
from playspec.balance._sampling.chunks import Job
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._setting import Setting
from playspec.sim._shared import MAX_STEPS
from playspec.spec._shared import CheckedSpec, Target

_LINES = 5_000_000
_FEWEST_RUNS, _MOST_RUNS = 20, 10_000


def estimate(sampler: Sampler, spec: CheckedSpec, question: Question) -> Result:
    """Optimal play cannot be simulated, so the default policy takes its place.

    The sampler must play on the reference, as only it knows the target that is made here.
    """
    part = None
    if question.start or question.until:
        fields: dict[str, Any] = dict.fromkeys(Target.__match_args__)
        fields |= {"id": "part", "params": {}, "from_scenario": question.start}
        fields["until"] = question.until and question.until.until
        part = Target(**fields)
        spec = spec.replace(targets=(part,))
    most_steps = MAX_STEPS if question.max_steps is None else question.max_steps
    named = question.policy or "default"
    policy = named if isinstance(named, str) else ",".join(named)
    setting = Setting(spec, policy, question.preset, question.params, most_steps, part)
    job = Job([setting], affordable_runs(setting, _LINES, _MOST_RUNS, _FEWEST_RUNS), spec.seed)
    result = describe(setting, sampler.sample([job], "estimating")[0].samples[0], spec.seed)
    wanted = question.metrics or result["metrics"]
    return result | {"metrics": {k: it for k, it in result["metrics"].items() if k in wanted}}
