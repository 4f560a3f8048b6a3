"""An action's text, from its JSON form."""

from collections.abc import Sequence

from playspec.sim._program import blueprint_of
from playspec.sim._runtime.actions import write_action
from playspec.sim._runtime.canonical import Json
from playspec.spec._shared import CheckedSpec


def action_text(spec: CheckedSpec, action: Sequence[Json]) -> str:
    """`bet(Tier.small, true)` for `["bet", "small", true]`."""
    return write_action(blueprint_of(spec), tuple(action))
