"""Runs the command in this process, and writes small specs for it."""

import contextlib
import io
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from playspec.cli._main import run

_CACHE = tempfile.TemporaryDirectory(prefix="playspec-cache-")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def playspec(*arguments, **environment) -> Outcome:
    """Writes no replay into the real cache, and no annotation into a real CI run."""
    environment = {"XDG_CACHE_HOME": _CACHE.name, "GITHUB_ACTIONS": "", **environment}
    with (
        mock.patch.dict(os.environ, environment),
        # A bug that a test plants in this process would be missing from a worker.
        mock.patch("playspec._workers.jobs.local.usable_cores", lambda: 1),
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as err,
    ):
        status = run([str(argument) for argument in arguments])
    return Outcome(status, out.getvalue(), err.getvalue())


def write_spec(folder, **sections) -> Path:
    path = Path(folder) / "play_spec.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    spec = {"spec_version": 1, "id": "game", "verbs": {}, **sections}
    path.write_text(json.dumps(spec, indent=2, ensure_ascii=False), encoding="utf-8")
    return path
