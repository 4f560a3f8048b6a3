"""Python names for the spec's names."""

import builtins
import keyword
import re
from collections.abc import Container

from playspec.sim._namespace import runtime_names

# What generated code itself defines, besides names that begin with an underscore.
_GENERATED = """BLUEPRINT Game act action actions build check digest drain event events events_json
frame_json handled legal listeners metrics no_choice note observer old over params prepare progress
pulse read renew reset restore setup snapshot state_json steps streams try_rules verbs view won
write saved shown value values""".split()  # noqa: SIM905
_RESERVED = frozenset([*keyword.kwlist, *dir(builtins), *_GENERATED, *runtime_names()])


class Names:
    """Hands out names that differ from each other, and from those of an outer scope."""

    def __init__(self, outer: Container[str] = _RESERVED) -> None:
        self._outer = outer
        self._taken: set[str] = set()
        self._clashes: dict[str, int] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._taken or name in self._outer

    def take(self, wanted: str) -> str:
        name = wanted = re.sub(r"\W", "_", wanted)
        while name in self:
            count = self._clashes[wanted] = self._clashes.get(wanted, 0) + 1
            name = f"{wanted}_{count if count > 1 else ''}"
        self._taken.add(name)
        return name
