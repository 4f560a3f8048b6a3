"""`verify`: holds logs of real play to the rules."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from playspec.conformance._explain.places import blame, place_of
from playspec.conformance._findings import Difference, Place, Replay
from playspec.conformance._ports.outcome import Outcome, first_difference, read_digest
from playspec.conformance._ports.reference import Reference
from playspec.conformance._project.replays import replay_of
from playspec.sim import GaveUp
from playspec.sim._shared import OtherFile, StoredReplay, action_text, read_replay
from playspec.spec import Problem, SpecError
from playspec.spec._shared import CheckedSpec, plural


@dataclass(frozen=True)
class Mismatch:
    """Where a log leaves the rules. The step is the game's own count, which a save carries on."""

    message: str
    difference: Difference
    at: str | None
    place: Place | None


@dataclass(frozen=True)
class Verdict:
    file: str
    actions: int
    compared: list[str]
    """`actions`, and whichever of `digest`, `trace` and `draws` the log holds."""
    mismatch: Mismatch | None


@dataclass
class Verification:
    verdicts: list[Verdict] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        return 2 if self.errors else int(any(it.mismatch for it in self.verdicts))


def verify(spec: CheckedSpec, paths: Sequence[Path]) -> Verification:
    """One log that cannot be read does not stop the others."""
    found, reference = Verification(), Reference(spec)
    for path in dict.fromkeys(paths):
        before = len(found.verdicts), len(found.errors)
        for file in _files(path, found) if path.is_dir() else [path]:
            try:
                log = read_replay(file, spec, skips_others=file != path)
                found.verdicts.append(_verdict(reference, file.as_posix(), log, found.warnings))
            except OtherFile:
                found.warnings.append(f"not checked: {file.as_posix()}, which is not a log")
            except SpecError as error:
                found.errors += error.errors
        if before == (len(found.verdicts), len(found.errors)):
            found.errors.append(Problem("this folder holds no log", file=path.as_posix()))
    return found


def _files(folder: Path, found: Verification) -> Iterator[Path]:
    files = sorted(it for it in folder.rglob("*") if it.is_file())
    shown = [it for it in files if not any(p.startswith(".") for p in it.relative_to(folder).parts)]
    if others := sum(it.suffix.lower() != ".json" for it in shown):
        which = f"{plural(others, 'file')} in {folder.as_posix()}"
        found.warnings.append(f"not checked: {which}, for a name that does not end in .json")
    return (it for it in shown if it.suffix.lower() == ".json")


def _verdict(reference: Reference, file: str, log: StoredReplay, warnings: list[str]) -> Verdict:
    spec, replay = reference.spec, replay_of(log)
    if log.version != spec.version:
        warnings.append(
            f"{file} was played on version {log.version}, and the spec is {spec.version}"
        )
    held = {"digest": log.digest, "trace": log.trace, "draws": log.draws}
    compared = ["actions", *(name for name, part in held.items() if part is not None)]
    try:
        expected = reference.outcome(replay)
    except GaveUp as error:
        stuck = Difference(replay.first_step, "run", None, None)
        mismatch = Mismatch(f"the reference {error}", stuck, error.at, place_of(spec, error.at))
        return Verdict(file, len(replay.actions), compared, mismatch)
    claimed = _claimed(spec, log, replay)
    if log.digest is None and expected.end == "fault" and expected.step + 1 >= len(replay.actions):
        claimed = replace(claimed, end="fault", step=expected.step, detail=expected.detail)
    found = first_difference(expected, claimed)
    if found is None and expected.end == "fault":
        step = replay.first_step + expected.step
        warnings.append(f"{file} ends in a fault of the rules: {expected.detail} at step {step}")
    elif found is None and (unused := reference.dealer.unused()):
        left = ", ".join(f"{plural(count, 'result')} for {name}" for name, count in unused.items())
        found = Difference(expected.step, "draws", None, None, note=f"{left} are never drawn")
    elif found and found.field == "error":
        found = Difference(found.step, "draws", None, None, note=expected.detail)
    told = _explain(spec, log, replay, found) if found else None
    return Verdict(file, len(replay.actions), compared, told)


def _claimed(spec: CheckedSpec, log: StoredReplay, replay: Replay) -> Outcome:
    """What the log says came of its actions."""
    entries = enumerate(log.trace or ())
    trace = {step: read_digest(entry) for step, entry in entries if entry is not None}
    digest = None if log.digest is None else read_digest(log.digest)
    try:
        fault = json.loads(digest or "null")
    except (ValueError, RecursionError):
        fault = None
    is_fault = isinstance(fault, dict) and "fault" not in spec.digest and "fault" in fault
    if not is_fault or type(fault.get("step")) is not int:
        return Outcome("played", len(replay.actions), trace, digest)
    if fault["fault"] in ("policy", "deadlock"):
        return Outcome("played", len(replay.actions), trace)  # No action brings these about.
    return Outcome("fault", fault["step"] - replay.first_step, trace, detail=str(fault["fault"]))


def _explain(spec: CheckedSpec, log: StoredReplay, replay: Replay, found: Difference) -> Mismatch:
    found, at = blame(spec, replay, found)
    step = replay.first_step + found.step
    action = replay.actions[found.step - 1] if 0 < found.step <= len(replay.actions) else None
    when = f"step {step}" + (f", {action_text(spec, action)}" if action else "")
    if found.field == "refused":
        message = f"{when}, is illegal"
    elif found.field == "draws":
        message = f"at {when}, {found.note}"
    else:
        message = f"at {when}, {found.field} is not what the rules give"
        if log.trace is None and found.field != "fault" and found.step:
            found = replace(found, note="the log has no trace, so it may have parted earlier")
    return Mismatch(message, replace(found, step=step), at, place_of(spec, at) if at else None)
