"""The values that `--vary` asks for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from playspec.balance._knobs import Knob, cells_of, is_cell
from playspec.balance._setting import Setting, bad_input, unknown_name
from playspec.sim._shared import playouts_of
from playspec.spec import SpecError
from playspec.spec._shared import MAX_INT, CheckedSpec, setting_problem, with_cells

NO_PRESET = "none"
_INT = r"\s*([-+]?\d{1,30}(?:_\d{1,30}){0,9})\s*"
_RANGE = re.compile(rf"{_INT}(?:\.\.{_INT}(?::{_INT})?)?", re.ASCII)
_FORMS = "write name=A..B, name=A..B:STEP or name=A,B,C; a name alone means all its values"
_LONGEST_LIST = 100_000
_OPEN_RANGE_FACTOR = 4
_OPEN_RANGE_LEAST = 10


class Axis(NamedTuple):
    """`name` is a param's or a cell's, or else `policy` or `preset`. Ints are in rising order."""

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
    params = {name: value for name, value in changes.items() if is_knob(setting.spec, name)}
    others = {name: value for name, value in changes.items() if name not in params}
    return replace(setting, **others).with_params(params)


def is_knob(spec: CheckedSpec, name: str) -> bool:
    return name in spec.params or is_cell(name)


def read_axes(setting: Setting, texts: Sequence[str]) -> list[Axis]:
    spec, axes = setting.spec, [_read_axis(setting, text) for text in texts]
    names = [axis.name for axis in axes]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise bad_input(spec, f"--vary names {twice} twice", f"join them, as in {twice}=1..5,9")
    return axes


def as_declared(setting: Setting, name: str) -> Knob:
    """A param's range goes by its own value, whatever the preset."""
    param = setting.spec.params.get(name)
    return Knob(param.value, param.min, param.max) if param else setting.knobs([name])[name]


def whole_range(param: Knob) -> range:
    """An int's bounds. Where it has none, from 0 to a few times its value."""
    reach = min(MAX_INT, max(_OPEN_RANGE_LEAST, _OPEN_RANGE_FACTOR * abs(param.value)))
    low = (0 if param.value >= 0 else -reach) if param.min is None else param.min
    high = (reach if param.value >= 0 else 0) if param.max is None else param.max
    return range(low, high + 1)


def _read_axis(setting: Setting, text: str) -> Axis:
    spec = setting.spec
    name, equals, listed = (part.strip() for part in text.partition("="))
    words = [word.strip() for word in listed.split(",")] if equals else None
    if is_cell(name) and name not in (cells := cells_of(spec)):
        raise unknown_name(spec, "int or bool cell", name, [*cells])
    if is_knob(spec, name):
        return Axis(name, _knob_values(spec, name, as_declared(setting, name), words, text))
    if name == "policy":
        policies = [*dict.fromkeys([*spec.policies, "random", "first"])]
        known = [*policies, "default", *filter(playouts_of, words or ()), "search:100"]
        return Axis(name, _named(spec, name, words or policies, known))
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


def _knob_values(
    spec: CheckedSpec, name: str, knob: Knob, words: list[str] | None, text: str
) -> Sequence[Any]:
    if isinstance(knob.value, bool):
        chosen = [part.strip().lower() for word in words or () for part in word.split("..")]
        if not {*chosen} <= {"false", "true"}:
            kind = "cell" if is_cell(name) else "param"
            raise bad_input(spec, f"{kind} {name!r} is a bool", f"write --vary {name}=false,true")
        return [word == "true" for word in dict.fromkeys(chosen or ("false", "true"))]
    ranges = [_read_range(spec, word, text) for word in words] if words else []
    for each in ranges:
        for end in (each[0], each[-1]):
            if is_cell(name):
                with_cells(spec, {name: end})
            elif problem := setting_problem(spec.params, name, end):
                raise SpecError([spec.problem(spec.params[name].at, *problem)])
    if len(ranges) < 2:
        return ranges[0] if ranges else whole_range(knob)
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
