"""The solver rewrites a spec to call code of its own. This is what those rewrites share."""

from collections.abc import Callable, Collection
from types import SimpleNamespace
from typing import Any

from playspec.spec._shared import (
    Analysis,
    CheckedSpec,
    Owner,
    code as c,
    rewrite_code,
    routine_called,
    types as t,
    walk,
)

_NEVER_BRANCH = ("in_any_order", "lazy_shuffle", "rising", "fire", "knows", "recall", "remember")


def intrinsic(type_: t.Type, name: str, *args: c.Expr) -> c.Intrinsic:
    """A call that changes no argument, and whose result shares nothing with them."""
    return c.Intrinsic(type_, None, name, args)


def methods_of(*parts: object) -> SimpleNamespace:
    """The one object on which a machine looks for every intrinsic."""
    names = [(part, name) for part in parts for name in vars(type(part)) if name[0] != "_"]
    return SimpleNamespace(**{name: getattr(part, name) for part, name in names})


def rewrite_owners(
    spec: CheckedSpec, owners: Collection[Owner], change: Callable[[Owner, Any], Any]
) -> CheckedSpec:
    return rewrite_code(spec, lambda owner, code: change(owner, code) if owner in owners else code)


class Branching:
    """Tells which code may go more than one way, by a draw or by reading a lazy deck."""

    def __init__(self, analysis: Analysis) -> None:
        self._routines: set[Owner] = set()
        for routine in analysis.routines:
            if self.within(analysis.code[routine]):
                self._routines.add(routine)

    def within(self, code: object) -> bool:
        return any(
            node.name not in _NEVER_BRANCH
            if isinstance(node, c.Intrinsic)
            else isinstance(node, c.Draw) or routine_called(node) in self._routines
            for node in walk(code)
        )
