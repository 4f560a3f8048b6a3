"""A target's exact value."""

from fractions import Fraction
from typing import NamedTuple

from playspec.balance._exact.limits import DEFAULT, Limits, TooLarge
from playspec.balance._exact.solution import Measure
from playspec.balance._exact.solve import Question, solve
from playspec.spec._shared import CheckedSpec, sections as s


class ExactValue(NamedTuple):
    """`value` is None when there is none, and `note` then says why."""

    value: Fraction | None
    faulted: Fraction
    unfinished: Fraction
    saw_hidden: bool
    note: str | None


def within_target(target: s.Target, question: Question) -> Question:
    """The question, with the target's settings wherever it has none of its own."""
    if question.policy is None and not question.is_best_play:
        question = question._replace(policy=target.seats or target.policy, maximize=target.maximize)
    own = [target.metric, *([target.per] if target.per else [])]
    return question._replace(
        preset=target.preset if question.preset is None else question.preset,
        params={**target.params, **question.params},
        start=target.from_scenario if question.start is None else question.start,
        until=target if target.until else None,
        metrics=own if question.metrics is None else question.metrics,
    )


def exact_target(spec: CheckedSpec, target: s.Target, limits: Limits = DEFAULT) -> ExactValue:
    """Raises TooLarge, and SpecError for a metric that cannot be solved."""
    question = within_target(target, Question(distributions=target.stat != "mean"))
    solution = solve(spec, question, limits)
    if solution.left_out:
        raise TooLarge("its dice can only be solved by leaving out their rarest runs")
    measures = [solution.metrics[name] for name in question.metrics or ()]
    note = next((it.note for it in measures if it.mean is None), None)
    value = None
    if note is None and target.per:
        top, bottom = ((it.mean or 0) * (it.counted or 0) for it in measures)
        value, note = (Fraction(top, bottom), None) if bottom else (None, f"{target.per} totals 0")
    elif note is None:
        value = _statistic(measures[0], target.stat)
        note = f"its {target.stat} is in the tail of the distribution" if value is None else None
    note = note or "; ".join(solution.notes) or None
    return ExactValue(value, solution.faulted, solution.unfinished, solution.saw_hidden, note)


def _statistic(measure: Measure, stat: str) -> Fraction | None:
    if stat == "mean":
        return measure.mean
    value = measure.percentile({"min": 0, "max": 100}[stat] if stat[0] == "m" else int(stat[1:]))
    return None if value is None else Fraction(value)
