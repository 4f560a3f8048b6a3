"""Checks the seed, preset and params that a run is given."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral
from typing import Any

from playspec.sim._runtime.canonical import MAX_INT
from playspec.sim._runtime.errors import SettingError
from playspec.sim._runtime.rules import Blueprint, Param
from playspec.sim._runtime.shapes import pointer


def unknown(kind: str, name: object, names: Iterable[str], at: str) -> SettingError:
    close = get_close_matches(str(name), list(names), n=1)
    hint = f"; did you mean {close[0]!r}?" if close else ""
    return SettingError(f"there is no {kind} {name!r}{hint}", at)


def plain(value: Any) -> Any:
    """An integer of another kind, such as numpy's, as an int. Anything else as it is."""
    return value if isinstance(value, int | str) or not isinstance(value, Integral) else int(value)


def checked_seed(given: object) -> int:
    seed = plain(given)
    if type(seed) is not int or not 0 <= seed <= MAX_INT:
        raise SettingError("a seed is an integer from 0 to 2^53 - 1")
    return seed


def all_params(
    blueprint: Blueprint, params: Mapping[str, Any] | None, preset: str | None
) -> dict[str, int]:
    """Every param: the defaults, under the preset, under `params`."""
    values = {name: param.value for name, param in blueprint.params.items()}
    if preset is not None:
        if preset not in blueprint.presets:
            raise unknown("preset", preset, blueprint.presets, "/presets")
        values.update(blueprint.presets[preset])
    for name, value in (params or {}).items():
        if name not in values:
            raise unknown("param", name, values, pointer("/params", name))
        values[name] = plain(value)
        wanted = _wanted_instead(blueprint.params[name], values[name])
        if wanted:
            raise SettingError(f"param {name!r} must be {wanted}", f"/params/{name}")
    return values


def _wanted_instead(param: Param, value: object) -> str | None:
    if isinstance(param.value, bool):
        return None if isinstance(value, bool) else "true or false"
    if type(value) is not int or abs(value) > MAX_INT:
        return "an integer within ±(2^53 - 1)"
    if param.low is not None and value < param.low:
        return f"at least {param.low}, not {value}"
    if param.high is not None and value > param.high:
        return f"at most {param.high}, not {value}"
    return None
