"""A spec with rules or rows taken out."""

from collections.abc import Sequence
from dataclasses import replace

from playspec.balance._setting import Setting, bad_input, unknown_name
from playspec.balance._statistics import metric_of
from playspec.balance._variants import ALWAYS_THERE, measuring
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, RowNeeded, only_play, without_row, without_rule

RULES = "rules"


def mechanics_named(spec: CheckedSpec, names: Sequence[str]) -> dict[str, bool]:
    """Each as `rules.id` or `Table.row`, and whether it was named by itself."""
    groups = {name: [f"{name}.{row}" for row in it.rows] for name, it in spec.tables.items()}
    rules = [f"{RULES}.{rule.id}" for rule in spec.rules]
    groups[RULES] = [*rules, *groups.get(RULES, ())]
    single = [name for group in groups.values() for name in group]
    found: dict[str, bool] = {}
    for name in (part.strip() for listed in names for part in listed.split(",")):
        rows = [each for each in single if each.partition(".")[2] == name]
        if name in single:
            found[name] = True
        elif f"{RULES}.{name}" in rules:
            found[f"{RULES}.{name}"] = True
        elif groups.get(name):
            found = dict.fromkeys(groups[name], False) | found
        elif len(rows) == 1:
            found[rows[0]] = True
        else:
            raise unknown_name(spec, "rule, row or table", name, rows or single)
    return found


def without(
    setting: Setting, mechanics: Sequence[str], metric: str
) -> tuple[Setting, dict[str, str]]:
    """Also gives, by pointer, the id of each row that takes the place of one that is out.

    Raises SpecError, at the line that still needs a row.
    """
    stand_ins: dict[str, str] = {}
    refusal = f"the game cannot be played without {' and '.join(mechanics)}"
    spec = only_play(setting.spec, setting.part)
    rules = {f"{RULES}.{rule.id}": rule.id for rule in spec.rules}
    try:
        # A rule that is out cannot need a row, so rules go first.
        for name in sorted(mechanics, key=lambda name: name not in rules):
            table, _, row = name.partition(".")
            spec = (
                without_rule(spec, rules[name])
                if name in rules
                else without_row(spec, table, row, stand_ins.__setitem__)
            )
    except RowNeeded as need:
        raise SpecError([spec.problem(need.at, f"{refusal}: {need.at} {need.why}")]) from None
    if metric not in ALWAYS_THERE and not metric_of(spec, metric):
        raise bad_input(spec, f"{refusal}: the metric {metric} needs it")
    part = spec.targets[0] if setting.part else None
    reduced = replace(setting, spec=measuring(spec, [metric]), part=part)
    try:
        reduced.machine()
    except SpecError as error:
        cause = error.errors[0]
        raise SpecError(
            [spec.problem(cause.at, f"{refusal}, which gives: {cause.message}")]
        ) from None
    return reduced, stand_ins
