"""The first step at which two versions of a spec part, and in what."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from playspec.conformance._difference import first_field
from playspec.conformance._findings import Action
from playspec.conformance._playing import Step, steps_of
from playspec.sim._shared import CompiledMachine, action_text
from playspec.spec._shared import CheckedSpec

Change = tuple[str, Any, Any]
"""A field, with its old value and its new."""


@dataclass(frozen=True)
class Parting:
    seed: int
    step: int
    action: str | None
    field: str
    old: Any
    new: Any


@dataclass(frozen=True)
class Version:
    spec: CheckedSpec
    machine: CompiledMachine

    def frames(self, seed: int, actions: list[Action]) -> Iterator[tuple[Step, dict[str, Any]]]:
        for step in steps_of(self.machine, seed, actions):
            yield step, self.machine.state()


def parting_of(
    old: Version, new: Version, seed: int, actions: list[Action], part_later: bool = False
) -> Parting | None:
    """State may part before anything shows it. That counts if they do part, here or later."""
    earliest = None
    both = zip(old.frames(seed, actions), new.frames(seed, actions), strict=False)
    for number, ((before, old_state), (after, new_state)) in enumerate(both):
        shared = old_state.keys() & new_state.keys() if before.fault == after.fault else ()
        states = ({name: state[name] for name in shared} for state in (old_state, new_state))
        found = None if earliest else first_field(*states)
        if not (earliest or found) and before != after:
            found = _shown_change(old.spec, new.spec, before, after)
        if found:
            taken = action_text(old.spec, before.action) if before.action else None
            earliest = Parting(seed, number, taken, *found)
        if before != after:
            return earliest
    return earliest if part_later else None


def _shown_change(old: CheckedSpec, new: CheckedSpec, before: Step, after: Step) -> Change:
    for name in ("fault", "over", "won"):
        if getattr(before, name) != getattr(after, name):
            return name, getattr(before, name), getattr(after, name)
    if before.digest != after.digest:
        # A digest that faults is its fault's code.
        with contextlib.suppress(ValueError):
            if found := first_field(json.loads(before.digest), json.loads(after.digest)):
                return found
        return "digest", before.digest, after.digest
    if before.events != after.events:
        return "events", json.loads(before.events), json.loads(after.events)
    if found := first_field(*(json.loads(it.turn or "{}") for it in (before, after))):
        return found
    both = set(before.legal) & set(after.legal)
    if len(both) == len(before.legal) == len(after.legal):
        both = set()
    gone = [action_text(old, action) for action in before.legal if action not in both]
    return "legal", gone, [action_text(new, action) for action in after.legal if action not in both]
