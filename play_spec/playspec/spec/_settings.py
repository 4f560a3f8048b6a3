"""Whether a value may be given to a param."""

from collections.abc import Mapping

from ._hints import suggest
from ._limits import MAX_INT
from ._model.sections import Param
from ._model.types import BOOL


def setting_problem(
    params: Mapping[str, Param], name: str, value: object
) -> tuple[str, str | None] | None:
    """A message and a hint, or None if the setting is good."""
    param = params.get(name)
    if param is None:
        return f"unknown param '{name}'", suggest(str(name), params)
    if param.type == BOOL:
        if isinstance(value, bool):
            return None
        return f"param '{name}' is a bool", "give it true or false"
    if isinstance(value, bool) or not isinstance(value, int):
        return f"param '{name}' is an int", "give it a whole number"
    if abs(value) > MAX_INT:
        return f"param '{name}' is out of the int range", f"ints lie within ±{MAX_INT}"
    if param.min is not None and value < param.min:
        return f"param '{name}' is {value}, below its min of {param.min}", _bounds(param)
    if param.max is not None and value > param.max:
        return f"param '{name}' is {value}, above its max of {param.max}", _bounds(param)
    return None


def _bounds(param: Param) -> str:
    return f"keep it within bounds, or widen them at {param.at}"
