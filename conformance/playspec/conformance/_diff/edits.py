"""What changed in a spec's text, whatever its layout, key order or division into files."""

import difflib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from playspec.spec._shared import CheckedSpec, clipped, deep_recursion

_ORDER = "(order)"
_MAX_VALUE_CHARS = 100
_KINDS = {"dictionary_item_added": "added", "dictionary_item_removed": "removed"}


@dataclass(frozen=True)
class Edit:
    path: str
    """With ids in place of positions: `tables.Card.strike.damage`."""
    kind: str
    """`added`, `removed` or `changed`."""
    old: Any
    new: Any

    def lines(self) -> list[str]:
        """For a block, the lines taken out and put in."""
        if not (_is_block(self.old) and _is_block(self.new)) or self.path.endswith(_ORDER):
            return []
        matcher = difflib.SequenceMatcher(None, self.old, self.new, autojunk=False)
        lines = []
        for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
            if tag != "equal":
                lines += [f"- {line}" for line in self.old[old_from:old_to]]
                lines += [f"+ {line}" for line in self.new[new_from:new_to]]
        return lines

    def summary(self) -> str:
        if self.kind == "changed":
            if lines := self.lines():
                return f"{self.path}: {clipped('  '.join(lines), _MAX_VALUE_CHARS)}"
            return f"{self.path}: {_shown(self.old)} → {_shown(self.new)}"
        return f"{self.path}: {self.kind} {_shown(self.new if self.kind == 'added' else self.old)}"


def _is_block(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(line, str) for line in value)


def _shown(value: Any) -> str:
    return clipped(json.dumps(value, ensure_ascii=False), _MAX_VALUE_CHARS)


def edits_between(old: CheckedSpec, new: CheckedSpec) -> list[Edit]:
    from deepdiff import DeepDiff

    with deep_recursion():
        before, after = (_keyed(_long_forms(spec.flattened)) for spec in (old, new))
        found = DeepDiff(
            before, after, view="tree", threshold_to_diff_deeper=0, ignore_private_variables=False
        )
        edits = [
            edit for kind, levels in found.items() for at in levels for edit in _edit(kind, at)
        ]
    return sorted(edits, key=lambda edit: edit.path)


def _edit(report_type: str, level: Any) -> Iterator[Edit]:
    kind = _KINDS.get(report_type, "changed")
    keys = [str(key) for key in level.path(output_format="list")]
    if keys[0] == "tables" and keys[2:3] == ["rows"] and keys[3:]:
        del keys[2]
    if keys[0] == "params" and keys[2:] == ["value"]:
        del keys[2]
    old = None if kind == "added" else _plain(level.t1)
    new = None if kind == "removed" else _plain(level.t2)
    if keys[-1] == _ORDER:
        # Adding or removing an item is an edit of its own, and no change of order.
        old, new = _shared(old or [], new or []), _shared(new or [], old or [])
    if (kind != "changed" and keys[-1] == _ORDER) or json.dumps(old) == json.dumps(new):
        return
    yield Edit(".".join(keys), kind, old, new)


def _shared(names: list[str], others: list[str]) -> list[str]:
    kept = set(others)
    return [name for name in names if name in kept]


def _long_forms(flattened: Mapping[str, Any]) -> dict[str, Any]:
    spec = {key: value for key, value in flattened.items() if key != "$schema"}
    for section, key in (("params", "value"), ("derived", "value"), ("state", "type")):
        named = spec.get(section, {}).items()
        spec[section] = {n: item if isinstance(item, dict) else {key: item} for n, item in named}
    spec["tables"] = {
        name: table if isinstance(table, dict) else {"rows": [{"id": row} for row in table]}
        for name, table in spec.get("tables", {}).items()
    }
    return {"rules": [], "goals": [], "scenarios": [], "targets": [], "presets": {}} | spec


def _keyed(value: Any) -> Any:
    """Arrays of things with ids become objects; blocks and other flat arrays become one value."""
    if isinstance(value, dict):
        return {key: _keyed(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    ids = [item.get("id") if isinstance(item, dict) else None for item in value]
    if all(isinstance(name, str) for name in ids) and len(set(ids)) == len(ids):
        return {_ORDER: _Whole(json.dumps(ids))} | dict(zip(ids, map(_keyed, value), strict=True))
    if all(isinstance(item, dict) for item in value):
        return {index: _keyed(item) for index, item in enumerate(value)}
    return _Whole(json.dumps(value, sort_keys=True))


class _Whole(str):
    """An array as JSON text, which deepdiff does not take apart."""


def _plain(value: Any) -> Any:
    if isinstance(value, _Whole):
        return json.loads(value)
    if not isinstance(value, dict):
        return value
    items = {key: _plain(item) for key, item in value.items() if key != _ORDER}
    return list(items.values()) if _ORDER in value or 0 in value else items
