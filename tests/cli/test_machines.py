"""What the commands assume of the machine that they run on."""

import os
import socket
import tempfile

from support.cli import playspec
from support.paths import ASHDECK


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = playspec("play", ASHDECK, "--no-open", "--port", port)
    assert outcome.status == 2
    assert f"port {port} " in outcome.err


def test_a_browser_that_fails_to_start_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    settings = {"TMPDIR": str(tmp_path), "PLAYSPEC_BROWSER": os.devnull + "/browser"}
    assert playspec("run", ASHDECK, "--host", "web", **settings).status == 3
    assert list(tmp_path.iterdir()) == []
