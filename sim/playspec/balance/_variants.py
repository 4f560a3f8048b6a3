"""Specs made from a spec, to measure what it does not measure itself."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from playspec.balance._setting import Setting, unknown_name
from playspec.spec import Spec
from playspec.spec._load import load_data

ALWAYS_THERE = ("won", "steps")


def variant(spec: Spec, **sections: Any) -> Spec:
    """The spec with these sections replaced, or dropped for None. Raises SpecError."""
    data = {key: part for key, part in {**spec.flattened, **sections}.items() if part is not None}
    return load_data(data, spec.path).replace(sources=spec.sources)


def measuring(spec: Spec, metrics: Iterable[str]) -> Spec:
    """The spec itself, unless `won` or `steps` must be added to its metrics."""
    missing = [name for name in dict.fromkeys(metrics) if name not in spec.metrics]
    for name in missing:
        if name not in ALWAYS_THERE:
            raise unknown_name(spec, "metric", name, sorted({*spec.metrics, *ALWAYS_THERE}))
    if not missing:
        return spec
    return variant(spec, metrics={**spec.flattened["metrics"], **{name: name for name in missing}})


def main_metric(spec: Spec) -> str:
    """What an analysis looks at unless it is told: `won`, or else the metric written first."""
    if "won" in spec.metrics:
        return "won"
    written = (name for name in spec.flattened["metrics"] if name in spec.metrics)
    return next(written, next(iter(spec.metrics), "won"))


def focused(setting: Setting, metric: str | None) -> tuple[Setting, str]:
    """The metric to look at, and a setting that measures it."""
    metric = metric or main_metric(setting.spec)
    return replace(setting, spec=measuring(setting.spec, [metric])), metric
