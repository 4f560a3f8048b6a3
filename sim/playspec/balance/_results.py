"""A sample as plain data: what a setting's metrics and resources did over many runs."""

from typing import Any

from playspec.balance._sampling.tally import Account, Sample
from playspec.balance._setting import Setting
from playspec.balance._statistics import is_rate, summary
from playspec.sim._shared import batch_seed
from playspec.spec._shared import CheckedSpec

Result = dict[str, Any]


def describe(setting: Setting, sample: Sample, seed: int, repeats: int = 1) -> Result:
    spec = setting.spec
    result = {
        **setting.to_json(),
        "seed": seed,
        **endings_json(spec, sample, seed),
        "metrics": {
            name: summary(sample.columns[name], is_rate(spec, name), repeats)
            for name in _in_order(setting)
        },
    }
    ledger = {name: _account_json(spec, sample.ledger[name]) for name in sorted(sample.ledger)}
    return result | {"ledger": ledger} if ledger else result


def _in_order(setting: Setting) -> list[str]:
    """The metrics, `won` first, and those for each row in the order of the rows."""
    spec = setting.spec
    rows: dict[str, list[str]] = {}
    for metric in spec.metrics.values():
        stem, dot, row = metric.name.partition(".")
        if dot:
            rows.setdefault(stem, []).append(row)
    ordered = {frozenset(table.rows): table.rows for table in spec.tables.values()}
    by_row = (f"{stem}.{row}" for stem, ids in rows.items() for row in ordered[frozenset(ids)])
    places = {name: place for place, name in enumerate(by_row)}
    metrics = setting.metrics
    return sorted(metrics, key=lambda name: (name != "won", places.get(metrics[name].name, -1)))


def place_json(spec: CheckedSpec, at: str) -> Result:
    location = spec.locate(at)
    return {"at": at, "file": location.file, "line": location.line, "text": location.text.strip()}


def endings_json(spec: CheckedSpec, sample: Sample, seed: int) -> Result:
    return {
        "runs": sample.runs,
        "faulted": sample.faulted,
        "unfinished": sample.unfinished,
        "unfinished_seeds": [batch_seed(seed, index) for index in sample.first_unfinished],
        "faults": _faults_json(spec, sample, seed),
    }


def _faults_json(spec: CheckedSpec, sample: Sample, seed: int) -> list[Result]:
    """Each kind of fault, with the seed of the first run that met it."""
    return [
        {
            "fault": code,
            **place_json(spec, at),
            "runs": faults.runs,
            "seed": batch_seed(seed, faults.index),
            "step": faults.step,
        }
        for (code, at), faults in sorted(sample.faults.items(), key=lambda item: item[1].index)
    ]


def _account_json(spec: CheckedSpec, account: Account) -> Result:
    def flows(amounts: dict[str, int]) -> list[Result]:
        ranked = sorted(amounts.items(), key=lambda item: (-item[1], item[0]))
        return [{**place_json(spec, at), "total": total} for at, total in ranked if total]

    sources, sinks = flows(account.gains), flows(account.losses)
    return {"start": account.start, "sources": sources, "sinks": sinks, "end": account.end}
