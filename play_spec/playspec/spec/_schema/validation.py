"""Checks a flattened spec against the schema, and says in plain words what does not fit.

A value that does not fit becomes None, so that the checker can go on with the rest, and knows
that whatever is None has been reported.
"""

import json
from collections.abc import Iterable
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from .._files import ROW_SUFFIXES
from .._hints import closest, listed, scale_hint
from .._limits import MAX_INT
from .._report import Report
from .._sources import Node, pointer
from .definition import SCHEMA
from .shapes import EXPRESSION_TYPES, ID_PATTERN, NAME_PATTERN, TITLE_PATTERN, Schema

_Path = tuple[str | int, ...]

_KINDS = {
    "string": "text",
    "integer": "an int",
    "number": "a number",
    "boolean": "a bool",
    "array": "an array",
    "object": "an object",
}
_NAME_RULES = {
    NAME_PATTERN: "a name is an ASCII letter, then letters, digits or _",
    ID_PATTERN: "use ASCII letters, digits, _, - and .",
    TITLE_PATTERN: "write one line of text, without control characters",
}
_HAVE_DO = ("verbs", "questions", "functions")
# What people call a key when they have not read the manual.
_SYNONYMS = {
    "do": ("then", "effect", "effects", "body", "run", "code", "action"),
    "when": ("if", "condition", "guard"),
    "doc": ("description", "comment", "_comment", "$comment", "note", "//"),
    "args": ("arguments", "params", "parameters"),
    "verbs": ("actions", "moves"),
    "feedback": ("events",),
    "state": ("variables", "vars"),
    "value": ("default",),
    "start": ("value", "initial", "default"),
    "id": ("name",),
    "title": ("name",),
    "on": ("event", "trigger"),
}


def validate(report: Report, schema: Schema = SCHEMA) -> dict[str, Any]:
    """The spec as plain data, with None in place of each value that was reported."""
    data: dict[str, Any] = _plain(report.sources.tree, (), report)
    errors = list(Draft202012Validator(schema).iter_errors(data))
    # Unknown keys go first: a required key that is only misspelt is then not also missing.
    errors.sort(key=lambda error: error.validator != "additionalProperties")
    misfits = [path for error in errors if (path := _explain(error, report))]
    for *parents, last in sorted(misfits, key=len, reverse=True):
        holder: Any = data
        for part in parents:
            holder = holder[part]
        holder[last] = None
    return data


def _plain(node: Node, path: _Path, report: Report) -> Any:
    value = node.value
    if isinstance(value, dict):
        return {key: _plain(item, (*path, key), report) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, (*path, index), report) for index, item in enumerate(value)]
    if value is None:
        hint = "give a value or leave the key out; only an overlay uses null, to remove a key"
        report.error(pointer("", *path), "a spec has no null", hint)
    elif isinstance(value, float) and not _may_have_fraction(path):
        quoted = f'write it in quotes: "{value!r}"' if path[0] == "perceived" else None
        message = "a decimal number, with a fraction or an exponent: the language has only ints"
        report.error(pointer("", *path), message, quoted or scale_hint(repr(value)))
    elif isinstance(value, int) and abs(value) > MAX_INT:
        report.error(pointer("", *path), "this int is out of range", f"ints lie within ±{MAX_INT}")
    else:
        return value
    return None


def _may_have_fraction(path: _Path) -> bool:
    match path:
        case ("targets", _, "min" | "max") | ("view", *_, "shake" | "glow"):
            return True
    return False


def _explain(error: ValidationError, report: Report) -> _Path | None:
    """Reports one schema error. Gives the path of the value, if it can be of no further use."""
    path, value = tuple(error.absolute_path), error.instance
    at = pointer("", *path)
    schema: Any = error.schema
    if value is None:
        return None
    if error.validator == "additionalProperties":
        _unknown_keys(value, schema["properties"], at, report)
    elif error.validator == "required":
        _missing_keys(value, schema, at, report)
    elif "propertyNames" in error.relative_schema_path:
        hint = _NAME_RULES[schema["pattern"]]
        report.error(pointer(at, str(value)), f"'{value}' is not a valid name", hint, key=True)
    else:
        report.error(at, *_misfit(str(error.validator), value, schema, path, report))
        return None if error.validator == "pattern" else path
    return None


def _unknown_keys(members: Any, known: dict[str, Any], at: str, report: Report) -> None:
    for key in [key for key in members if key not in known]:
        del members[key]
        absent = [name for name in known if name not in members]
        meant = next((name for name in absent if key in _SYNONYMS.get(name, ())), None)
        meant = meant or report.suggest(key, known, closest)
        hint = f"did you mean '{meant}'?" if meant else f"the keys here are: {', '.join(known)}"
        if key in ("$before", "$remove"):
            hint = f"'{key}' works only in an overlay, on an item with an id"
        elif meant:
            members.setdefault(meant, None)
        report.error(pointer(at, key), f"unknown key '{key}'", hint, key=True)


def _missing_keys(members: Any, schema: dict[str, Any], at: str, report: Report) -> None:
    for key in schema["required"]:
        if key not in members:
            members[key] = None
            hint = f"add it. {schema['properties'][key]['description']}"
            if key == "spec_version":
                hint = 'add "spec_version": 1'
            elif key == "verbs":
                hint = 'declare a verb, or name the file that does: "include": ["rules.play"]'
            report.error(at, f"the required key '{key}' is missing", hint)


def _misfit(
    keyword: str, value: Any, schema: dict[str, Any], path: _Path, report: Report
) -> tuple[str, str | None]:
    subject = f"'{path[-1]}'" if isinstance(path[-1], str) else f"an item of '{_holder(path)}'"
    description = schema.get("description")
    match keyword:
        case "type":
            message = f"{subject} must be {_wanted(schema['type'])}, not {_kind(value)}"
            return message, _type_hint(value, schema["type"], path) or description
        case "enum":
            hint = report.suggest(value, schema["enum"]) if isinstance(value, str) else None
            return f"{subject} cannot be {_shown(value)}", hint or listed(schema["enum"])
        case "const":
            return (
                f"{subject} must be 1, not {_shown(value)}",
                "only version 1 of the language exists",
            )
        case "pattern" if path[0] == "tables" and value.lower().endswith(ROW_SUFFIXES):
            return f"'{value}' is not a valid name", _sheet_hint(value)
        case "pattern" if schema["pattern"] in _NAME_RULES:
            return f"'{value}' is not a valid name", _NAME_RULES[schema["pattern"]]
        case "minimum":
            return f"{subject} must be at least {schema['minimum']}", description
        case "minItems" if path[0] == "tables":
            return "a table needs at least one row", "its first row is the default value"
        case "minItems":
            return "an action starts with its verb", 'write ["play", 0] or "play(0)"'
    return f"{subject} cannot be {_shown(value)}", description


def _sheet_hint(file: str) -> str:
    return f'to read rows from a file, write {{"columns": ..., "rows": {_shown(file)}}}'


def _holder(path: _Path) -> str:
    return next(part for part in reversed(path) if isinstance(part, str))


def _wanted(kinds: str | list[str]) -> str:
    names: Iterable[str] = [kinds] if isinstance(kinds, str) else kinds
    if list(names)[:3] == EXPRESSION_TYPES:
        return "an expression" + (" or an object" if "object" in names else "")
    *others, last = (_KINDS[name] for name in names)
    return f"{', '.join(others)} or {last}" if others else last


def _kind(value: Any) -> str:
    names = {bool: "a bool", int: "an int", float: "a number", str: "text", list: "an array"}
    return names.get(type(value), "an object")


def _shown(value: Any) -> str:
    return _kind(value) if isinstance(value, list | dict) else json.dumps(value, ensure_ascii=False)


def _type_hint(value: Any, kinds: str | list[str], path: _Path) -> str | None:
    if isinstance(value, str) and (
        ("integer" in kinds and value.removeprefix("-").isdecimal())
        or ("boolean" in kinds and value in ("true", "false"))
    ):
        return f"write {value} without the quotes"
    if isinstance(value, str) and len(path) == 2 and path[0] == "tables" and "." in value:
        return _sheet_hint(value)
    if isinstance(value, int) and len(path) == 2 and path[0] == "state":
        return f'give the type too: "{type(value).__name__} = {_shown(value)}"'
    if isinstance(value, int) and len(path) == 2 and path[0] == "resources":
        return f'write {{"start": {_shown(value)}}}'
    if isinstance(value, str | list) and len(path) == 2 and path[0] in _HAVE_DO:
        return 'put its lines under "do": {"do": [...]}'
    if isinstance(value, str) and len(path) == 2 and path[0] == "invariants":
        return f'write {{"always": {_shown(value)}}}'
    if isinstance(value, list) and kinds == "string":
        return "lines do not nest as arrays: indent them instead" if "do" in path else None
    if isinstance(value, dict) and kinds == "array" and len(path) == 1:
        return 'its order matters: write [{"id": ...}, ...]'
    if isinstance(value, str) and kinds == "array":
        return f"put it in brackets: [{_shown(value)}]"
    return None
