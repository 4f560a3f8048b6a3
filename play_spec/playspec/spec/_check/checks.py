"""The `checks` section: what must hold of tables and params."""

from typing import Any

from .._model import sections as s
from .._model.types import BOOL
from .effects import CONSTANT
from .formulas import formula, loop, template
from .scope import Scope
from .world import World, long_form


def check_check(world: World, name: str, entry: Any, at: str) -> s.Check:
    given, that_at = long_form(entry, at, "that")
    scope = Scope(world, CONSTANT)
    clause = loop(scope, given["for"], f"{at}/for") if "for" in given else None
    that = formula(scope, given["that"], that_at, BOOL, "a check")
    reason = template(scope, given["else"], f"{at}/else") if "else" in given else None
    return s.Check(name, at, clause, that, reason)
