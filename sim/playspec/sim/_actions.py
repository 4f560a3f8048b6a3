"""Actions between their JSON and text forms."""

from collections.abc import Sequence

from playspec.sim._program import blueprint_of
from playspec.sim._runtime.actions import read_action, write_action
from playspec.sim._runtime.canonical import Action, Json
from playspec.spec import Spec


def action_text(spec: Spec, action: Sequence[Json]) -> str:
    """`bet(Tier.small, true)` for `["bet", "small", true]`."""
    return write_action(blueprint_of(spec), tuple(action))


def parse_action(spec: Spec, text: str) -> Action:
    """The reverse, for literal arguments. Raises IllegalAction."""
    return read_action(blueprint_of(spec), text)
