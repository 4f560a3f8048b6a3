"""Canonical JSON (RFC 8785) for the language's values."""

import json
from json.encoder import encode_basestring
from typing import Any, TypeAlias

Json: TypeAlias = Any
Action: TypeAlias = tuple[Any, ...]
"""A verb's name, then its arguments as JSON values: `("bet", "small", True)`."""

MAX_INT = 2**53 - 1
MAX_LENGTH = 100_000

quoted = encode_basestring
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True)


class _IntTexts(dict[int, str]):
    """Looking a small int up is three times as fast as writing it out."""

    def __missing__(self, number: int) -> str:
        text = str(number)
        if -4096 < number < 4096:
            self[number] = text
        return text


int_json = _IntTexts().__getitem__
bool_json = ["false", "true"].__getitem__


def canonical(value: Json) -> str:
    """One line of JSON. Keys are ASCII names, so code point order is the standard's order."""
    return _ENCODER.encode(value)
