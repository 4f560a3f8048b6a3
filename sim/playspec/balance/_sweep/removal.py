"""A spec with rules or rows taken out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from playspec.balance._setting import Setting, bad_input, unknown_name
from playspec.balance._variants import as_written, variant
from playspec.spec import Problem, SpecError
from playspec.spec._limits import deep_recursion
from playspec.spec._model.spec import CheckedSpec
from playspec.spec._model.types import ListType, MapType, RowType, Type

RULES = "rules"
# None of these decides how a run goes, and they describe the whole game.
_DROPPED = ("digest", "invariants", "migrations", "perceived", "scenarios", "targets", "view")
_SCENARIO_PLAY = ("id", "seed", "preset", "params", "given", "draws", "play")
_BEFORE_AN_INDEX = re.compile(r"(?<!\bin)(?<!\bif)(?<!\belse)(?<!\breturn)(?<=[\w)\]])\s*$")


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


def without(setting: Setting, mechanics: Sequence[str], metric: str) -> Setting:
    """Raises SpecError, at the line that still needs a row."""
    spec = setting.spec
    data = {**spec.flattened, **dict.fromkeys(_DROPPED), **_kept_for_part(setting, metric)}
    rule_ids = {f"{RULES}.{rule.id}" for rule in spec.rules}
    data[RULES] = [
        {**rule, "when": False} if f"{RULES}.{rule['id']}" in mechanics else rule
        for rule in data.get(RULES, ())
    ]
    with deep_recursion():
        for name in mechanics:
            if name not in rule_ids:
                data = _without_row(spec, data, *name.split("."))
    refusal = f"the game cannot be played without {' and '.join(mechanics)}"
    try:
        reduced = replace(setting, spec=variant(spec, **data))
        reduced.machine()
    except SpecError as error:
        cause = error.errors[0]
        problem = as_written(spec).problem(cause.at or "", f"{refusal}, which {_needs(cause)}")
        raise SpecError([problem]) from None
    if metric not in reduced.spec.metrics:
        raise bad_input(spec, f"{refusal}: the metric {metric} needs it")
    return reduced


def _needs(cause: Problem) -> str:
    return f"{cause.at} names" if " row " in cause.message else f"gives: {cause.message}"


def _kept_for_part(setting: Setting, metric: str) -> dict[str, Any]:
    if (part := setting.part) is None:
        return {}
    flattened = setting.spec.flattened
    target = next(it for it in flattened["targets"] if it["id"] == part.id)
    kept = {key: target[key] for key in ("id", "from", "until") if key in target}
    scenarios = [
        {key: it[key] for key in _SCENARIO_PLAY if key in it}
        for it in flattened.get("scenarios", ())
        if it["id"] == part.from_scenario
    ]
    # In its old place, since compiled code finds `until` by its pointer.
    position = flattened["targets"].index(target)
    fillers = [{"id": f"{part.id}-{i}", "metric": metric} for i in range(position)]
    return {"targets": [*fillers, {**kept, "metric": metric}], "scenarios": scenarios}


def _without_row(spec: CheckedSpec, data: dict[str, Any], table: str, row: str) -> dict[str, Any]:
    named = rf"\b{table}\s*\.\s*{row}\b(?!\s*\.)"
    data = dict(_mapped(data, lambda text: _unnamed(text, named) if row in text else text))
    data["tables"] = {
        name: _table_without(spec, name, given, table, row)
        for name, given in data["tables"].items()
    }
    if data.get("metrics"):
        mentions = re.compile(rf"\b{table}\s*\.\s*{row}\b").search
        data["metrics"] = {k: it for k, it in data["metrics"].items() if not mentions(str(it))}
    return data


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _unnamed(text: str, named: str) -> str:
    """Nothing equals the row any more, and no list holds it."""
    text = re.sub(rf"==\s*{named}", " in []", text)
    text = re.sub(rf"!=\s*{named}", " not in []", text)
    text = re.sub(rf"\brepeat\(\s*{named}\s*,[^(),]*\)", "[]", text)
    for found in reversed([*re.finditer(rf"{named}\s*(,|(?=\]))", text)]):
        before = text[: found.start()]
        if before.rstrip()[-1:] in ("[", ",", "") and _is_in_a_list(before):
            text = before + text[found.end() :]
    return text


def _is_in_a_list(before: str) -> bool:
    depth = 0
    for position in reversed(range(len(before))):
        depth += (before[position] in ")]") - (before[position] in "([")
        if depth < 0:
            opening = before[:position].rstrip()
            return before[position] == "[" and not _BEFORE_AN_INDEX.search(opening)
    return True  # The bracket is on an earlier line.


def _table_without(spec: CheckedSpec, name: str, given: Any, table: str, row: str) -> Any:
    columns = spec.tables[name].columns

    def cell(value: Any, kind: Type) -> Any:
        if isinstance(kind, ListType) and isinstance(value, list):
            gone = row if kind.item == RowType(table) else None
            return [cell(item, kind.item) for item in value if item != gone]
        if isinstance(kind, MapType) and isinstance(value, dict):
            gone = row if kind.table == table else None
            return {key: cell(item, kind.value) for key, item in value.items() if key != gone}
        return value

    rows = [
        it
        if isinstance(it, str)
        else {key: cell(v, columns[key].type) if key in columns else v for key, v in it.items()}
        for it in (given if isinstance(given, list) else given["rows"])
        if (name, it if isinstance(it, str) else it["id"]) != (table, row)
    ]
    return rows if isinstance(given, list) else {**given, "rows": rows}
