"""The runtime's modules as the one namespace that generated code sees."""

from functools import cache
from typing import Any

from playspec.sim._runtime import (
    actions,
    canonical,
    draws,
    errors,
    game,
    logs,
    machine,
    operations,
    port,
    rules,
    saves,
    settings,
    shapes,
    showing,
    streams,
    turns,
    watch,
)

MODULES = (
    canonical,
    errors,
    streams,
    draws,
    operations,
    watch,
    shapes,
    rules,
    settings,
    actions,
    machine,
    turns,
    saves,
    logs,
    showing,
    game,
    port,
)
"""Each comes after those that it imports."""


@cache
def runtime_names() -> dict[str, Any]:
    return {
        name: value
        for module in MODULES
        for name, value in vars(module).items()
        if not name.startswith("__")
    }
