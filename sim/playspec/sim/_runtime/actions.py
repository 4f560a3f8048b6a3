"""Actions as text: `bet(Tier.small, true)`."""

import json
import re

from playspec.sim._runtime.canonical import MAX_INT, Action, Json
from playspec.sim._runtime.errors import IllegalAction
from playspec.sim._runtime.rules import Blueprint
from playspec.sim._runtime.shapes import BOOL, Rows, Shape

_CALL = re.compile(r"\s*(\w+)\s*(?:\((.*)\)\s*)?", re.ASCII | re.DOTALL)
_INTEGER = re.compile(r"(-?)\s*(0|[1-9](?:_?[0-9]){0,15})", re.ASCII)
_ROW = re.compile(r"(\w+)\s*\.\s*(\w+)", re.ASCII)


def raw_arguments(blueprint: Blueprint, action: Action) -> list[int] | None:
    """The arguments as compiled code holds them, or None unless they fit a verb."""
    verb = action[0] if action else None
    shapes = blueprint.verbs.get(verb) if isinstance(verb, str) else None
    if shapes is None or len(shapes) != len(action) - 1:
        return None
    values: list[int] = []
    for shape, value in zip(shapes, action[1:], strict=True):
        if isinstance(shape, Rows):
            if not isinstance(value, str) or value not in shape.rows:
                return None
            values.append(shape.rows[value])
        elif type(value) is (bool if shape is BOOL else int) and abs(value) <= MAX_INT:
            values.append(value)
        else:
            return None
    return values


def write_action(blueprint: Blueprint, action: Action) -> str:
    """Any action's text, even one that fits no verb."""
    verb = action[0] if action else ""
    shapes = blueprint.verbs.get(verb, ()) if isinstance(verb, str) else ()
    args = [
        _write_argument(shapes[i] if i < len(shapes) else None, value)
        for i, value in enumerate(action[1:])
    ]
    return f"{verb}({', '.join(args)})"


def _write_argument(shape: Shape | None, value: Json) -> str:
    if isinstance(shape, Rows) and isinstance(value, str):
        return f"{shape.name}.{value}"
    if isinstance(value, int) and abs(value) > 10**30:
        return "..."
    return json.dumps(value, default=repr)


def read_action(blueprint: Blueprint, text: str) -> Action:
    """The action that text with literal arguments names. Raises IllegalAction."""
    call = _CALL.fullmatch(text)
    if call is None:
        raise IllegalAction(text, "An action is written like play(0).")
    words = [word.strip() for word in (call[2] or "").split(",")]
    if not words[-1]:
        words.pop()
    shapes = blueprint.verbs.get(call[1], ())
    action: list[Json] = [call[1]]
    for i, word in enumerate(words):
        shape = shapes[i] if i < len(shapes) else None
        if word in ("true", "false"):
            action.append(word == "true")
        elif integer := _INTEGER.fullmatch(word):
            action.append(int(integer[1] + integer[2]))
        elif (row := _ROW.fullmatch(word)) and isinstance(shape, Rows) and shape.name == row[1]:
            action.append(row[2])
        else:
            raise IllegalAction(text, f"Argument {i + 1} is not a literal that the verb takes.")
    return tuple(action)
