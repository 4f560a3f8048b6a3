"""Names the quirks in a digest that has the right value and the wrong bytes.

A port may spell only some ints as floats, or order its keys by a hash, so no fixed replay would
match. Instead each quirk is undone in the port's own text, which must then be the reference's.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from playspec.sim._shared import canonical

_TEXT = r'"(?:[^"\\]|\\.)*"'
_NUMBER = r"-?\d[\d.eE+-]*"


def spelling_quirks(expected: str, actual: str) -> list[str]:
    """The quirks that together turn `expected` into `actual`, or none if they cannot."""
    if actual != actual.strip():
        return []
    found = []
    try:
        json.loads(actual)
        for name, undo in _UNDO.items():
            before, actual = actual, undo(actual)
            if actual != before:
                found.append(name)
    except (ValueError, RecursionError):
        return []
    # Undone first so that -0.0 is not taken for a float, but the lesser mistake of the two.
    return sorted(found, key=lambda name: name == "negative_zero") if actual == expected else []


def _outside_text(pattern: str, mend: Callable[[str], str]) -> Callable[[str], str]:
    token = re.compile(f"{_TEXT}|({pattern})")
    return lambda text: token.sub(lambda found: mend(found[1]) if found[1] else found[0], text)


def _unsigned_zero(number: str) -> str:
    return "0" if number.startswith("-") and float(number) == 0 else number


def _whole(number: str) -> str:
    value = json.loads(number)
    return str(int(value)) if isinstance(value, float) and value.is_integer() else number


def _unescaped(text: str) -> str:
    return re.sub(_TEXT, lambda found: canonical(json.loads(found[0])), text)


def _with_keys_sorted(text: str) -> str:
    def each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) != len(pairs):
            raise ValueError("a key is repeated")
        return dict(pairs)

    return canonical(json.loads(text, object_pairs_hook=each_key_once))


_UNDO: dict[str, Callable[[str], str]] = {
    "negative_zero": _outside_text(_NUMBER, _unsigned_zero),
    "float_format": _outside_text(_NUMBER, _whole),
    "escaped_text": _unescaped,
    "spaced_json": _outside_text(r"\s+", lambda space: ""),
    "key_order": _with_keys_sorted,
}
