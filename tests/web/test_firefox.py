"""Pages play by real clicks in a second browser."""

import json
import os
import subprocess
import sys

import pytest

from support.paths import EXAMPLES, ROOT

PLAYWRIGHT = ROOT / ".tools" / "firefox"


@pytest.mark.deep
def test_a_playthrough_in_firefox():
    assert PLAYWRIGHT.is_dir(), "`nox -s deep` installs the Playwright that drives Firefox"
    specs = [EXAMPLES / name for name in ("ashdeck", "night_auction")]
    path = os.pathsep.join(map(str, (PLAYWRIGHT, ROOT / "tests")))
    command = [sys.executable, "-m", "support.firefox", *specs]
    out = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": path}, timeout=600)
    report = json.loads(out)
    assert "Firefox/" in report["agent"]
    assert [run["problem"] for run in report["runs"]] == [None] * len(specs)
    assert all(run["clicks"] > 5 and run["reloads"] for run in report["runs"])
