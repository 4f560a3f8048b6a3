"""How each section that holds a collection is written. The schema gives the shape of its items."""

from collections.abc import Mapping
from typing import NamedTuple


class Outline(NamedTuple):
    identity: str | None = None
    """The key that tells the items of an array apart. Without one, the section is an object."""
    kind: str | None = None
    """What an item is called, if its name is in the namespace that code reads."""
    short_for: str | None = None
    """The key whose value may be written in place of the whole item."""


OUTLINES: Mapping[str, Outline] = {
    "params": Outline(kind="param", short_for="value"),
    "tables": Outline(kind="table", short_for="rows"),
    "records": Outline(kind="record"),
    "state": Outline(kind="state field", short_for="type"),
    "resources": Outline(kind="resource"),
    "derived": Outline(kind="derived value", short_for="value"),
    "functions": Outline(kind="function"),
    "presets": Outline(),
    "verbs": Outline(),
    "questions": Outline(),
    "invariants": Outline(),
    "checks": Outline(short_for="that"),
    "feedback": Outline(),
    "policies": Outline(),
    "digest": Outline(),
    "metrics": Outline(short_for="value"),
    "perceived": Outline(short_for="value"),
    "rules": Outline(identity="id"),
    "goals": Outline(identity="id"),
    "targets": Outline(identity="id"),
    "scenarios": Outline(identity="id"),
    "migrations": Outline(identity="to"),
}
