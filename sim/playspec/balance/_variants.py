"""Which metric an analysis looks at, and a spec that measures it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from playspec.balance._setting import Setting, unknown_name
from playspec.spec._edits import with_run_metrics
from playspec.spec._model.spec import CheckedSpec

ALWAYS_THERE = ("won", "steps")


def measuring(spec: CheckedSpec, metrics: Iterable[str]) -> CheckedSpec:
    """The spec itself, unless `won` or `steps` must be added to its metrics."""
    missing = [name for name in dict.fromkeys(metrics) if name not in spec.metrics]
    for name in missing:
        if name not in ALWAYS_THERE:
            raise unknown_name(spec, "metric", name, sorted({*spec.metrics, *ALWAYS_THERE}))
    return with_run_metrics(spec, missing) if missing else spec


def by_interest(spec: CheckedSpec) -> list[str]:
    """The metrics: `won`, then those that most targets name, and those for each row last."""
    aims = Counter(target.metric for target in spec.targets)
    return sorted(spec.metrics, key=lambda name: (name != "won", "." in name, -aims[name]))


def focused(setting: Setting, metric: str | None, target: str | None = None) -> tuple[Setting, str]:
    """The metric to look at (if none is named, the target's), and a setting that measures it."""
    spec = setting.spec
    aimed = (it.metric for it in spec.targets if it.id == target)
    known = (name for name in aimed if name in (*spec.metrics, *ALWAYS_THERE))
    metric = metric or next(known, None) or next(iter(by_interest(spec)), "won")
    return replace(setting, spec=measuring(spec, [metric])), metric
