"""Plays a run again with saves, since going on from one must change nothing."""

from collections.abc import Callable
from dataclasses import replace

from playspec.conformance._findings import Difference, Replay

# A long run is saved after each of its first steps, and then only now and then.
_STEPS_ALL_SAVED = 200
_LATER_SAVES_APART = 50
_SAVES_NOTE = (
    'it differs only after a "reload": its save loses something, or going on from it changes '
    "the game"
)


def with_saves(replay: Replay) -> Replay:
    steps = range(len(replay.actions) + 1)
    later = steps[_STEPS_ALL_SAVED::_LATER_SAVES_APART]
    return replace(replay, reloads=(*steps[:_STEPS_ALL_SAVED], *later))


def difference_after_saves(
    replay: Replay, compare: Callable[[Replay], Difference | None]
) -> Difference | None:
    """For a replay that agrees without saves."""
    found = compare(replay) if replay.reloads else None
    # A given state may break a bound, and then need not be saveable.
    if found is None and replay.given is None:
        found = compare(with_saves(replay))
    return found and replace(found, note=_SAVES_NOTE, needs_saves=True)
