"""Which metric an analysis looks at, and a spec that measures it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from playspec.balance._setting import Setting, unknown_name
from playspec.balance._statistics import metric_of
from playspec.spec._shared import CheckedSpec, with_run_metrics

ALWAYS_THERE = ("won", "steps")


def measuring(spec: CheckedSpec, metrics: Iterable[str]) -> CheckedSpec:
    """The spec itself, unless `won` or `steps` must be added to its metrics."""
    missing = [name for name in dict.fromkeys(metrics) if not metric_of(spec, name)]
    for name in missing:
        if name not in ALWAYS_THERE:
            known = sorted({*Setting(spec).metrics, *ALWAYS_THERE})
            raise unknown_name(spec, "metric", name, known)
    return with_run_metrics(spec, missing) if missing else spec


def by_interest(setting: Setting) -> list[str]:
    """The metrics: who wins, then those that most targets name, and those for each row last."""
    aims = Counter(target.metric for target in setting.spec.targets)
    return sorted(
        setting.metrics, key=lambda it: (it != "won", it != "wins.0", "." in it, -aims[it])
    )


def focused(setting: Setting, metric: str | None, target: str | None = None) -> tuple[Setting, str]:
    """The metric to look at (if none is named, the target's), and a setting that measures it."""
    spec = setting.spec
    aimed = (it.metric for it in spec.targets if it.id == target)
    known = (name for name in aimed if name in (*setting.metrics, *ALWAYS_THERE))
    metric = metric or next(known, None) or next(iter(by_interest(setting)), "won")
    return replace(setting, spec=measuring(spec, [metric])), metric
