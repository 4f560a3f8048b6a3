"""`--over-time`: a figure's median and band after each step, over the runs still going."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playspec._workers.jobs import Kept
from playspec.balance._playing import Playing
from playspec.balance._results import Result
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Column
from playspec.balance._setting import Setting, unknown_name
from playspec.balance._statistics import percentile
from playspec.balance._watching.batches import Batch, watched
from playspec.sim import Fault
from playspec.spec._shared import BOOL, INT, ListType, Metric, code as c

_BAND = {"p10": 10, "median": 50, "p90": 90}
_VALUE, _COUNTS = "value", "counts"


def followable(setting: Setting) -> dict[str, Metric]:
    """The metrics, and as metrics each int or bool of the state and each such derived value.

    A derived value that reads `me`, and a list of ints in a game with players, have one a seat.
    """
    spec = setting.spec
    plain: dict[str, c.Formula] = {name: it.value for name, it in spec.derived.items()}
    plain["won"] = c.Formula(c.RunRef(BOOL, "won"), "/goals", "won")
    for name, it in spec.variables.items():
        plain[name] = c.Formula(c.StateRef(it.type, name), it.at, name)
    found: dict[str, Metric] = {}
    for name, formula in plain.items():
        expr, per_seat = formula.expr, name in spec.derived and spec.derived[name].effects.reads_me
        if spec.players and expr.type == ListType(INT):
            expr, per_seat = c.ItemOf(INT, expr, c.RunRef(INT, "me")), True
        if expr.type in (INT, BOOL):
            metric = Metric(name, formula.replace(expr=expr), None, per_seat=per_seat)
            names = [f"{name}.{seat}" for seat in range(setting.seats)] if per_seat else [name]
            found |= dict.fromkeys(names, metric)
    return {**found, **setting.metrics}


def over_time(sampler: Sampler, batch: Batch, names: Sequence[str]) -> Result:
    """By name. A metric's `when` is read at a run's end, and says whether the whole run counts."""
    spec, known = batch.setting.spec, followable(batch.setting)
    found = {}
    for name in dict.fromkeys(names):
        if name not in known:
            raise unknown_name(spec, "metric, resource or number in the state", name, [*known])
        metric = known[name]
        counts = metric.when or c.Formula(c.Literal(BOOL, True), metric.value.at, "true")
        # The rest are left out, as they may be slow, or fault before a run's end.
        metrics = {
            _COUNTS: metric.replace(name=_COUNTS, value=counts, when=None),
            _VALUE: metric.replace(name=_VALUE, when=None),
        }
        setting = replace(batch.setting, spec=spec.replace(metrics=metrics))
        columns: dict[int, Column] = {}
        watching = batch._replace(setting=setting, names={0: name.removeprefix(metric.name)})
        for more in watched(sampler, watching, _follow, f"following {name}"):
            for step, column in more.items():
                if columns.setdefault(step, column) is not column:
                    columns[step].absorb(column)
        steps = [_step_json(step, column) for step, column in sorted(columns.items())]
        rate = metric.value.expr.type == BOOL
        found[name] = {"runs": len(batch.indexes), "rate": rate, "steps": steps}
    return found


def _step_json(step: int, column: Column) -> Result:
    band = {key: it.value for key, rank in _BAND.items() if (it := percentile(column, rank))}
    return {"step": step, "runs": column.count, **band, "mean": column.total / column.count}


def _follow(batch: Batch, _: Kept) -> dict[int, Column]:
    """A run that faults is left out, and so is a step at which the figure cannot be computed."""
    playing = Playing(batch.setting)
    machine, ending = playing.machine, batch.names[0]
    values: defaultdict[int, list[int]] = defaultdict(list)
    for seed in batch.seeds:
        with contextlib.suppress(Fault):
            playing.start(seed)
            first = machine.steps
            read = [machine.shown(machine.rules.metrics) for _action in playing.choices()]
            read.append(last := machine.shown(machine.rules.metrics))
            for step, metrics in enumerate(read if last and last[_COUNTS + ending] else (), first):
                if metrics:
                    values[step].append(metrics[_VALUE + ending] or 0)
    return {step: Column.of(np.array(each, dtype=np.int64)) for step, each in values.items()}
