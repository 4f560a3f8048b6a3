"""The values that `--vary` asks for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from playspec.balance._setting import Setting, bad_input, unknown_name
from playspec.balance._variants import as_written
from playspec.spec import SpecError
from playspec.spec._limits import MAX_INT
from playspec.spec._model.spec import CheckedSpec
from playspec.spec._settings import setting_problem

NO_PRESET = "none"
_INT = r"\s*([-+]?\d{1,30}(?:_\d{1,30}){0,9})\s*"
_RANGE = re.compile(rf"{_INT}(?:\.\.{_INT}(?::{_INT})?)?", re.ASCII)
_FORMS = "write name=A..B, name=A..B:STEP or name=A,B,C; a name alone means all its values"
_LONGEST_LIST = 100_000
_OPEN_RANGE_FACTOR = 4
_OPEN_RANGE_LEAST = 10


class Axis(NamedTuple):
    """`name` is a param's, or else `policy` or `preset`. Ints are in rising order."""

    name: str
    values: Sequence[Any]

    @property
    def is_numeric(self) -> bool:
        return type(self.values[0]) is int

    def thinned(self, count: int) -> "Axis":
        """So many values, evenly spread, with both ends."""
        last = len(self.values) - 1
        if count > last:
            return self
        return Axis(self.name, [self.values[i * last // (count - 1)] for i in range(count)])


def applied(setting: Setting, changes: dict[str, Any]) -> Setting:
    params = {name: value for name, value in changes.items() if name in setting.spec.params}
    others = {name: value for name, value in changes.items() if name not in params}
    changed = replace(setting, **others).with_params(params)
    if as_written(setting.spec) is not setting.spec:
        replace(changed, spec=as_written(setting.spec)).machine()  # Errors name the real lines.
    return changed


def read_axes(spec: CheckedSpec, texts: Sequence[str]) -> list[Axis]:
    axes = [_read_axis(spec, text) for text in texts]
    names = [axis.name for axis in axes]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise bad_input(spec, f"--vary names {twice} twice", f"join them, as in {twice}=1..5,9")
    return axes


def whole_range(spec: CheckedSpec, name: str) -> range:
    """An int param's bounds. Where it has none, from 0 to a few times its value."""
    param = spec.params[name]
    reach = min(MAX_INT, max(_OPEN_RANGE_LEAST, _OPEN_RANGE_FACTOR * abs(param.value)))
    low = (0 if param.value >= 0 else -reach) if param.min is None else param.min
    high = (reach if param.value >= 0 else 0) if param.max is None else param.max
    return range(low, high + 1)


def _read_axis(spec: CheckedSpec, text: str) -> Axis:
    name, equals, listed = (part.strip() for part in text.partition("="))
    words = [word.strip() for word in listed.split(",")] if equals else None
    if name in spec.params:
        return Axis(name, _param_values(spec, name, words, text))
    if name == "policy":
        policies = [*dict.fromkeys([*spec.policies, "random", "first"])]
        return Axis(name, _named(spec, name, words or policies, [*policies, "default"]))
    if name == "preset":
        presets = [*dict.fromkeys([NO_PRESET, *spec.presets])]
        chosen = _named(spec, name, words or presets, presets)
        return Axis(name, [preset if preset in spec.presets else None for preset in chosen])
    raise unknown_name(spec, "param", name, [*spec.params, "policy", "preset"])


def _named(spec: CheckedSpec, kind: str, words: list[str], known: list[str]) -> list[str]:
    for word in words:
        if word not in known:
            raise unknown_name(spec, kind, word, known)
    return [*dict.fromkeys(words)]


def _param_values(
    spec: CheckedSpec, name: str, words: list[str] | None, text: str
) -> Sequence[Any]:
    if isinstance(spec.params[name].value, bool):
        chosen = [part.strip().lower() for word in words or () for part in word.split("..")]
        if not {*chosen} <= {"false", "true"}:
            raise bad_input(spec, f"param {name!r} is a bool", f"write --vary {name}=false,true")
        return [word == "true" for word in dict.fromkeys(chosen or ("false", "true"))]
    ranges = [_read_range(spec, word, text) for word in words] if words else []
    for each in ranges:
        for end in (each[0], each[-1]):
            if problem := setting_problem(spec.params, name, end):
                raise SpecError([as_written(spec).problem(spec.params[name].at, *problem)])
    if len(ranges) < 2:
        return ranges[0] if ranges else whole_range(spec, name)
    if sum(map(len, ranges)) > _LONGEST_LIST:
        raise bad_input(spec, f"--vary {text} lists over {_LONGEST_LIST:,} values", "give a step")
    return sorted({value for each in ranges for value in each})


def _read_range(spec: CheckedSpec, word: str, text: str) -> range:
    if not (found := _RANGE.fullmatch(word)):
        raise bad_input(spec, f"cannot read --vary {text!r}", _FORMS)
    low, high, step = int(found[1]), int(found[2] or found[1]), int(found[3] or 1)
    if step < 1:
        raise bad_input(spec, f"the step of --vary {text} must be at least 1")
    if low > high:
        raise bad_input(spec, f"--vary {text} runs backwards", f"write {high}..{low}")
    return range(low, high + 1, step)
