"""Judges a spec's targets: met, missed, too close to call, or not measured at all."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

from playspec.balance._doubts.survey import doubts
from playspec.balance._knobs import split
from playspec.balance._render.wording import is_known_miss, place
from playspec.balance._results import Result, endings_json
from playspec.balance._sampling.budget import affordable_runs
from playspec.balance._sampling.chunks import Job, Ratio
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Sample, Tally
from playspec.balance._setting import Params, Setting, seats_policy
from playspec.balance._statistics import (
    Estimate,
    contrast,
    estimate_json,
    is_rate,
    mean_of,
    percentile,
    summary,
)
from playspec.balance._variants import measuring
from playspec.sim._shared import MAX_STEPS
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, Target

if TYPE_CHECKING:
    from playspec.balance._experience.study import Study

EXPERIENCE = "experience."
MAX_RUNS = 20_000
# Shared by the settings that the targets name. A large game gets through it in about ten seconds.
ALL_LINES = 500_000_000


@dataclass(frozen=True)
class Trial:
    """How to measure. `params` go over a target's preset, and under its own params."""

    seed: int
    params: Params = field(default_factory=dict)
    max_steps: int = MAX_STEPS
    most_runs: int = MAX_RUNS


def setting_of(spec: CheckedSpec, target: Target, trial: Trial) -> Setting:
    """`spec` already holds the trial's cells."""
    params, cells = split({**trial.params, **target.params})
    part = target if target.from_scenario or target.until else None
    policy = target.policy or "default"
    setting = Setting(spec, policy, target.preset, params, trial.max_steps, part, cells)
    if target.seats is None:
        return setting
    return replace(setting, policy=seats_policy(spec, target.seats, setting.overrides))


def fails(verdict: Result) -> bool:
    """A hard target fails when it is missed, and also when it could not be measured."""
    return bool(verdict["hard"] and is_news(verdict))


def is_news(verdict: Result) -> bool:
    """Whether it is missed or unmeasured, and the spec does not already say so."""
    return verdict["status"] in ("missed", "unmeasured") and not is_known_miss(verdict)


def judge_targets(
    spec: CheckedSpec, sampler: Sampler, trial: Trial, known: tuple[Setting, Sample] | None = None
) -> list[Result]:
    """A verdict on each target. Those in the `known` setting are judged on as many runs as it."""
    verdicts: dict[str, Result] = {}
    groups: dict[Hashable, list[Target]] = {}
    studies: dict[Hashable, Study] = {}
    for target in spec.targets:
        setting = setting_of(spec, target, trial)
        if target.metric.startswith(EXPERIENCE):
            verdicts[target.id] = _experienced(target, setting, sampler, trial, studies)
        elif target.exact or target.maximize:
            verdicts[target.id] = _solved(target, setting)
        elif target.per and target.stat != "mean":
            note = f"`per` compares two totals, which have no {target.stat}"
            verdicts[target.id] = _verdict(target, setting, None, note=note)
        else:
            groups.setdefault(setting.key, []).append(target)
    named = (name for group in groups.values() for t in group for name in _metrics(t))
    measured = measuring(spec, named)
    for targets in groups.values():
        setting = setting_of(measured, targets[0], trial)
        tally = _tally(setting, targets, sampler, trial, known, ALL_LINES // len(groups))
        ratios = [target for target in targets if target.per]
        for target in targets:
            ratio = contrast(tally, {ratios.index(target): 1}) if target.per else None
            own = setting_of(measured, target, trial)
            verdicts[target.id] = _sampled(target, own, tally.samples[0], ratio, trial.seed)
        _doubt([verdicts[it.id] for it in targets], setting, tally.samples[0], trial.seed)
    return [verdicts[target.id] for target in spec.targets]


def _metrics(target: Target) -> list[str]:
    return [target.metric, target.per] if target.per else [target.metric]


def _tally(
    setting: Setting,
    targets: Sequence[Target],
    sampler: Sampler,
    trial: Trial,
    known: tuple[Setting, Sample] | None,
    lines: int,
) -> Tally:
    metrics = sorted({name for target in targets for name in _metrics(target)})
    ratios = [Ratio(0, target.metric, target.per) for target in targets if target.per]
    if known and known[0].key == setting.key:
        sample = known[1]
        if not ratios and sample.columns.keys() >= set(metrics):
            return Tally(0, [sample], [])
        runs = sample.runs
    else:
        runs = affordable_runs(setting, lines, trial.most_runs)
    job = Job([setting], runs, trial.seed, ratios, metrics=metrics)
    return sampler.sample([job], f"measuring target {targets[0].id}")[0]


def _sampled(
    target: Target, setting: Setting, sample: Sample, ratio: Estimate | None, seed: int
) -> Result:
    column, rate = sample.columns[target.metric], is_rate(setting.spec, target.metric)
    extreme = {"min": column.lowest, "max": column.highest}.get(target.stat)
    note, reach = None, None
    if target.per:
        estimate = ratio
    elif target.stat == "mean":
        estimate = mean_of(column, rate)
        # No number of runs could put a rate's interval inside "always" or "never".
        if rate and (target.min, estimate and estimate.value) == (1, 1):
            note, reach = "true in every run played", (1, 1)
        elif rate and (target.max, estimate and estimate.value) == (0, 0):
            note, reach = "false in every run played", (0, 0)
    elif extreme is not None:
        estimate, reach = Estimate(extreme), (extreme, extreme)
    else:
        estimate = percentile(column, int(target.stat[1:])) if column.count else None
    if estimate is None:
        note = f"{target.per} adds up to 0" if target.per else f"no run gave {target.metric}"
    return _verdict(target, setting, estimate, reach, note) | {
        "rate": rate and not target.per and target.stat == "mean",
        **endings_json(setting.spec, sample, seed),
    }


def _doubt(verdicts: Sequence[Result], setting: Setting, sample: Sample, seed: int) -> None:
    """Adds the warnings of their one sample. A verdict that a jackpot may turn is too close."""
    exposed = [(verdict, name) for verdict in verdicts for name in _exposed(verdict, setting.spec)]
    seen = {name: summary(sample.columns[name], is_rate(setting.spec, name)) for _, name in exposed}
    warnings = doubts(setting, seed, sample.runs, seen)
    for verdict in verdicts:
        verdict["warnings"] = [it for it in warnings if "metric" not in it]
    for (verdict, name), warning in product(exposed, warnings):
        if warning.get("metric") == name:
            verdict["warnings"].append(warning)
            if _may_turn(verdict, warning["value"], seen[name]):
                note = f"no run met a rare outcome at {place(warning)}"
                verdict |= {"status": "too_close", "note": note}


def _exposed(verdict: Result, spec: CheckedSpec) -> list[str]:
    """The metrics whose rare values its interval does not allow for."""
    if verdict["stat"].startswith("p") or verdict["status"] == "unmeasured":
        return []
    names = filter(None, (verdict["metric"], verdict["per"]))
    is_absolute = verdict["note"] or verdict["stat"] != "mean"
    return [name for name in names if is_absolute or not is_rate(spec, name)]


def _may_turn(verdict: Result, value: int, seen: Result) -> bool:
    """Whether values on that side of those seen could carry the figure over a bound."""
    rises = value > seen["max"]
    if verdict["per"]:
        return True
    if verdict["stat"] == ("min" if rises else "max"):
        return False
    ahead = (it for it in (verdict["min"], verdict["max"]) if it is not None)
    if verdict["stat"] == "mean" and not seen["rate"]:
        return any(it >= verdict["value"] if rises else it <= verdict["value"] for it in ahead)
    return any(
        verdict["value"] <= it <= value if rises else value <= it <= verdict["value"]
        for it in ahead
    )


def _solved(target: Target, setting: Setting) -> Result:
    from playspec.balance._exact.limits import TooLarge
    from playspec.balance._exact.odds import fraction_text
    from playspec.balance._exact.targets import exact_target

    spec = setting.spec
    try:
        found = exact_target(spec, target.replace(params=setting.params))
    except TooLarge as error:
        return _verdict(target, setting, None, note=str(error))
    notes = [found.note] if found.note else []
    for share, fate in ((found.faulted, "fault"), (found.unfinished, "never end")):
        if share:
            notes.append(f"{float(share):.3g} of runs {fate}")
    note = "; ".join(notes) or None
    if found.value is None:
        return _verdict(target, setting, None, note=note)
    value = float(found.value)
    rate = is_rate(spec, target.metric)
    verdict = _verdict(target, setting, Estimate(value, value, value), (found.value,) * 2, note)
    rate = rate and not target.per and target.stat == "mean"
    return verdict | {"exact": fraction_text(found.value), "rate": rate}


def _experienced(
    target: Target,
    setting: Setting,
    sampler: Sampler,
    trial: Trial,
    studies: "dict[Hashable, Study]",
) -> Result:
    from playspec.balance._experience.study import Study

    spec, name = setting.spec, target.metric.removeprefix(EXPERIENCE)
    if setting.key not in studies:
        studies[setting.key] = Study(setting, sampler, trial.seed)
    study = studies[setting.key]
    if target.per or target.exact or target.maximize or target.stat != "mean":
        message = "an experience measure takes no `stat`, `per`, `exact` or `maximize`"
        raise SpecError([spec.problem(target.at, message)])
    estimate = study.measure(name, f"{target.at}/metric")
    note = "experimental" if estimate else "the runs gave nothing to measure"
    return _verdict(target, setting, estimate, note=note)


def _verdict(
    target: Target,
    setting: Setting,
    estimate: Estimate | None,
    reach: tuple[Fraction | int, Fraction | int] | None = None,
    note: str | None = None,
) -> Result:
    """`reach` is what to judge by, if not the estimate's interval."""
    status = _status(target, *(reach or (estimate.low, estimate.high))) if estimate else None
    return {
        "id": target.id,
        "status": status or "unmeasured",
        "hard": target.hard,
        "known_miss": target.known_miss,
        "metric": target.metric,
        "stat": target.stat,
        "per": target.per,
        "min": target.min,
        "max": target.max,
        **estimate_json(estimate),
        "exact": None,
        "rate": False,
        **setting.to_json(),
        "from": target.from_scenario,
        "until": target.until and target.until.text,
        "maximize": target.maximize,
        "runs": None,
        "faulted": 0,
        "unfinished": 0,
        "unfinished_seeds": [],
        "faults": [],
        "warnings": [],
        "note": note,
    }


def _status(target: Target, low: Fraction | float | None, high: Fraction | float | None) -> str:
    least, most, low, high = map(_as_decimal, (target.min, target.max, low, high))
    if least is not None and high is not None and high < least:
        return "missed"
    if most is not None and low is not None and low > most:
        return "missed"
    above = least is None or (low is not None and low >= least)
    below = most is None or (high is not None and high <= most)
    return "met" if above and below else "too_close"


def _as_decimal(number: Fraction | float | None) -> Fraction | None:
    """A bound of 0.1 means a tenth, not the float nearest to it."""
    if isinstance(number, float):
        return Fraction(str(number))
    return None if number is None else Fraction(number)
