"""Replay files: those that a user hands in, and those that explain a finding."""

import hashlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from playspec.conformance._findings import Divergence, Failure, Replay
from playspec.conformance._ports.reference import Reference
from playspec.sim import SaveError
from playspec.sim._shared import (
    StoredReplay,
    bind,
    read_replay as read_stored,
    replay_text,
    stored_json,
)
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, unlinked, write_atomic

Finding = TypeVar("Finding", Divergence, Failure)


def read_replay(path: Path, spec: CheckedSpec) -> Replay:
    """A log's draws are dropped if they are just what the seed gives, so any host can play it."""
    replay = replay_of(read_stored(path, spec))
    bind(spec, replay.params)  # A start value may fault under these params.
    if replay.draws is None:
        return replay
    reference, seeded = Reference(spec), replace(replay, draws=None)
    handed = reference.outcome(replay)
    if handed.end == "error":
        with stored_json(path):
            raise SaveError(f"at step {replay.first_step + handed.step}, {handed.detail}", "/draws")
    drawn = reference.with_draws(replay)
    reference.outcome(seeded)
    return seeded if reference.with_draws(seeded) == drawn else replay


def replay_of(stored: StoredReplay) -> Replay:
    actions = [list(action) for action in stored.actions]
    return Replay(stored.seed, stored.params, actions, draws=stored.draws, save=stored.save)


def cache_folder() -> Path:
    """Where replays go when no report is asked for: outside the user's project."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return Path(base, "playspec", "replays").expanduser()


def with_replay_file(spec: CheckedSpec, finding: Finding, folder: Path | None) -> Finding:
    """Writes the finding's actions as a replay, named by content so that none is overwritten."""
    if finding.replay or finding.seed is None or finding.params is None or finding.actions is None:
        return finding
    text = replay_text(spec, finding.seed, finding.params, finding.actions) + "\n"
    stem = re.sub(r"[^\w-]", "_", f"{spec.id[:60]}-{(finding.host or 'py')[:30]}-{finding.seed}")
    name = f"{stem}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.replay.json"
    try:
        path = unlinked((unlinked(folder) if folder else cache_folder()) / name)
        write_atomic(path, text)
    except (SpecError, RuntimeError):
        if folder:
            raise
        return finding  # A machine without a home folder still gets the finding.
    return replace(finding, replay=path.as_posix())
