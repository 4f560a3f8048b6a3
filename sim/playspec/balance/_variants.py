"""Specs made from a spec, to measure what it does not measure itself."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from playspec.balance._setting import Setting, unknown_name
from playspec.spec._load import load_data
from playspec.spec._model.spec import CheckedSpec

ALWAYS_THERE = ("won", "steps")

_originals: WeakKeyDictionary[CheckedSpec, CheckedSpec] = WeakKeyDictionary()


def variant(spec: CheckedSpec, **sections: Any) -> CheckedSpec:
    """The spec with these sections replaced, or dropped for None. Raises SpecError."""
    data = {key: part for key, part in {**spec.flattened, **sections}.items() if part is not None}
    made = load_data(data, spec.path)
    _originals[made] = as_written(spec)
    return made


def as_written(spec: CheckedSpec) -> CheckedSpec:
    """The spec whose files a variant's pointers should lead into."""
    return _originals.get(spec, spec)


def measuring(spec: CheckedSpec, metrics: Iterable[str]) -> CheckedSpec:
    """The spec itself, unless `won` or `steps` must be added to its metrics."""
    missing = [name for name in dict.fromkeys(metrics) if name not in spec.metrics]
    for name in missing:
        if name not in ALWAYS_THERE:
            raise unknown_name(spec, "metric", name, sorted({*spec.metrics, *ALWAYS_THERE}))
    if not missing:
        return spec
    return variant(spec, metrics={**spec.flattened["metrics"], **{name: name for name in missing}})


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
