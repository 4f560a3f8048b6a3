"""Finds where two hosts' answers first differ."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from playspec.conformance._findings import Difference
from playspec.sim._shared import Frame, Run, Trace, fault_of
from playspec.spec._shared import CheckedSpec, clipped

Path = tuple[str | int, ...]

_TURNS = ("questions", "winners")
_MAX_KEYS_CHARS = 120


def differing_fields(expected: Any, actual: Any, path: Path = ()) -> Iterator[tuple[str, Any, Any]]:
    """Each (field, expected, actual), in ASCII order. What one side lacks is None there."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in sorted(expected.keys() | actual.keys()):
            if key in expected and key in actual:
                yield from differing_fields(expected[key], actual[key], (*path, key))
            else:
                yield field_name((*path, key)), expected.get(key), actual.get(key)
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differing_fields(pair[0], pair[1], (*path, index))
    elif type(expected) is not type(actual) or expected != actual:
        yield field_name(path), expected, actual


def first_field(expected: Any, actual: Any) -> tuple[str, Any, Any] | None:
    return next(differing_fields(expected, actual), None)


def field_name(path: Path) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    return "".join(parts).removeprefix(".")


def field_path(name: str) -> Path:
    parts = re.findall(r"\[(\d+)\]|([^.\[]+)", name)
    return tuple(key or int(index) for index, key in parts)


def compare_digests(step: int, expected: str, actual: str) -> Difference | None:
    """Names the first differing value, or the field `digest` when only the bytes differ."""
    if expected == actual:
        return None
    note = None
    try:
        ours, theirs = (json.loads(text, parse_constant=str) for text in (expected, actual))
    except json.JSONDecodeError as error:
        ours = theirs = None
        stray = [f"{it!r} (U+{ord(it):04X})" for it in error.doc[error.pos : error.pos + 1]]
        what = f"it has {stray[0]} at character {error.pos + 1}" if stray else "it ends too soon"
        note = f"its digest is not JSON: {what}" if error.doc == actual else None
    except (ValueError, RecursionError):
        ours = theirs = None
    if isinstance(ours, dict) and isinstance(theirs, dict) and (found := first_field(ours, theirs)):
        return Difference(step, *found, ours, theirs, _keys_note(ours, theirs))
    return Difference(step, "digest", expected, actual, note=note)


def _keys_note(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str | None:
    """A key that one side lacks is shown as null, which would pass for a wrong value."""
    sides = {"lacks": ours.keys() - theirs.keys(), "also has": theirs.keys() - ours.keys()}
    parts = [
        f"{says} {clipped(', '.join(map(json.dumps, sorted(keys))), _MAX_KEYS_CHARS)}"
        for says, keys in sides.items()
        if keys
    ]
    return f"its digest {', and '.join(parts)}" if parts else None


def flat_state(full: Mapping[str, Any]) -> dict[str, Any]:
    """The full state with each field under its own name, as a designer would write it."""
    flat = {**full["state"], "over": full["over"], "won": full["won"], "steps": full["steps"]}
    # Only the queue's key can be a field's name too.
    flat |= {f"run.{key}" if key in flat else key: full[key] for key in _TURNS if key in full}
    # No field shares a stream's name, so a stream's position can stand beside the fields.
    return flat | dict(full["streams"])


def compare_traces(spec: CheckedSpec, expected: Trace, actual: Trace) -> Difference | None:
    for ours, theirs in zip(expected["frames"], actual["frames"], strict=False):
        if ours != theirs and (difference := _compare_frames(spec, ours, theirs)):
            return difference
        if difference := _compare_states(ours, theirs):
            return difference
    return _compare_ends(expected, actual)


def _compare_frames(spec: CheckedSpec, ours: Frame, theirs: Frame) -> Difference | None:
    step = ours["full"]["steps"]
    if ours["action"] != theirs["action"]:
        return Difference(step, "action", ours["action"], theirs["action"])
    found = _compare_states(ours, theirs) or compare_digests(step, ours["digest"], theirs["digest"])
    if found:
        return found
    values = zip(
        spec.perceived, ours.get("perceived", ()), theirs.get("perceived", ()), strict=False
    )
    for name, expected, actual in values:
        if not _close(expected, actual, spec.perceived[name].tolerance):
            return Difference(step, f"perceived.{name}", expected, actual)
    return None


def _compare_states(ours: Frame, theirs: Frame) -> Difference | None:
    """By type too, which `==` is not: to Python, true is 1."""
    step = ours["full"]["steps"]
    if json.dumps(ours["full"], sort_keys=True) != json.dumps(theirs["full"], sort_keys=True):
        states = flat_state(ours["full"]), flat_state(theirs["full"])
        if found := first_field(*states):
            return Difference(step, *found, *states)
    if first_field(ours["events"], theirs["events"]):
        return Difference(step, "events", ours["events"], theirs["events"])
    return None


def _compare_ends(expected: Trace, actual: Trace) -> Difference | None:
    frames = min(expected["frames"], actual["frames"], key=len)
    same_length = len(expected["frames"]) == len(actual["frames"])
    last_step = frames[-1]["full"]["steps"] if frames else -1
    ends = [_end(trace, len(frames)) for trace in (expected, actual)]
    if same_length and ends[0] == ends[1]:
        if expected["digest"] == actual["digest"]:
            return None
        return Difference(max(last_step, 0), "digest", expected["digest"], actual["digest"])
    if any(isinstance(end, dict) for end in ends):
        faults = [end if isinstance(end, dict) else None for end in ends]
        return Difference(
            min(fault["step"] for fault in faults if fault), "fault", faults[0], faults[1]
        )
    if "refused" in ends:
        return Difference(last_step + 1, "refused", ends[0] == "refused", ends[1] == "refused")
    return Difference(last_step + 1, "end", *ends)


def _end(trace: Trace, shared_frames: int) -> Any:
    """What the run does after the frames that both have."""
    if len(trace["frames"]) > shared_frames:
        return "goes on"
    if trace["end"] == "gave_up":
        return f"gave up at {trace['at']}"
    return fault_of(trace) if trace["end"] == "fault" else trace["end"]


def runs_agree(spec: CheckedSpec, expected: Run, actual: Run) -> bool:
    """Compares two runs of a `batch`."""
    if expected == actual:
        return True
    if any(expected.get(key) != actual.get(key) for key in ("hash", "digest", "end", "steps")):
        return False
    ours: Sequence[Sequence[Any]] = expected.get("perceived", ())
    theirs: Sequence[Sequence[Any]] = actual.get("perceived", ())
    tolerances = [value.tolerance for value in spec.perceived.values()]
    return list(map(len, ours)) == list(map(len, theirs)) and all(
        a == b or all(map(_close, a, b, tolerances)) for a, b in zip(ours, theirs, strict=True)
    )


def _close(expected: float | None, actual: float | None, tolerance: float) -> bool:
    if expected is None or actual is None:
        return expected is actual
    return abs(expected - actual) <= tolerance * max(1, abs(expected))
