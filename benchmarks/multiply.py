"""Makes a large spec out of renamed copies of one, side by side."""

import re
from collections.abc import Mapping
from typing import Any

_CALLED_IN_CODE = (
    *("params", "tables", "records", "state", "resources", "derived", "functions", "verbs"),
    *("feedback", "policies", "perceived"),
)
_NAMED = (*_CALLED_IN_CODE, "presets", "invariants", "metrics", "digest")
_WITH_IDS = ("rules", "goals", "targets", "scenarios")
_NOT_CODE = ("doc", "id", "metric", "per", "preset", "stat", "layout", "fault")
_TEXT_OR_NAME = re.compile(r"'[^']*'|(?<![.\w])[A-Za-z_]\w*")

Data = dict[str, Any]


def multiplied(spec: Mapping[str, Any], copies: int) -> Data:
    """Every copy is set up, and its rules and invariants hold; the first's policies play it."""
    whole = dict(spec)
    for number in range(2, copies + 1):
        copy = _Renamer(spec, f"_{number}")
        for section in filter(spec.__contains__, _NAMED):
            renamed = {name + copy.suffix: copy.data(it) for name, it in spec[section].items()}
            if section == "presets":
                renamed = {name: copy.keys(params) for name, params in renamed.items()}
            whole[section] = whole[section] | renamed
        for section in filter(spec.__contains__, _WITH_IDS):
            items = [copy.data(item) | {"id": item["id"] + copy.suffix} for item in spec[section]]
            whole[section] = whole[section] + items
        whole["setup"] = whole["setup"] + copy.data(spec["setup"])
        for section, key in (("random", "streams"), ("view", "widgets")):
            longer = whole[section][key] + copy.data(spec[section][key])
            whole[section] = whole[section] | {key: longer}
    return whole


class _Renamer:
    def __init__(self, spec: Mapping[str, Any], suffix: str) -> None:
        self.suffix = suffix
        self._names = {name for section in _CALLED_IN_CODE for name in spec.get(section, ())}
        self._names.update(spec["random"]["streams"])
        tables = (it["rows"] if isinstance(it, dict) else it for it in spec["tables"].values())
        self._rows = {it["id"] if isinstance(it, dict) else it for rows in tables for it in rows}

    def data(self, value: Any) -> Any:
        if isinstance(value, str):
            return value if value in self._rows else _TEXT_OR_NAME.sub(self._name, value)
        if isinstance(value, list):
            return list(map(self.data, value))
        if isinstance(value, dict):
            return {key: self._entry(key, item) for key, item in value.items()}
        return value

    def keys(self, entries: Data) -> Data:
        return {
            name + self.suffix * (name in self._names): value for name, value in entries.items()
        }

    def _entry(self, key: str, value: Any) -> Any:
        if key in ("params", "draws"):
            return self.keys(value)
        return value if key in _NOT_CODE else self.data(value)

    def _name(self, found: re.Match[str]) -> str:
        before, after = found.string[: found.start()].rstrip(), found.string[found.end() :]
        is_field = before.endswith(("(", ",")) and re.match(r"\s*=(?!=)", after)
        is_declared = not before and after.startswith(":")
        renamed = found[0] in self._names and not is_field and not is_declared
        return found[0] + self.suffix if renamed else found[0]
