"""However a command is stopped, its workers, Node and the browser stop too."""

import os
import signal

import pytest

from support.cli import write_spec
from support.planted import COUNTDOWN
from support.units import PATIENCE_SEC, alive, descendants, started, wait_until

ENDLESS_CHECK = ("check", "--seeds", "1..1000000000", "--report", "report")
ENDLESS_SIMULATION = ("simulate", "--runs", "1000000000000")


@pytest.mark.parametrize(
    ("arguments", "host", "stop", "status"),
    [
        (ENDLESS_CHECK, "--type=renderer", signal.SIGINT, 130),
        (ENDLESS_SIMULATION, "kernel.cjs", signal.SIGINT, 130),
        (ENDLESS_SIMULATION, "kernel.cjs", signal.SIGKILL, -signal.SIGKILL),
    ],
    ids=["check", "simulate", "killed"],
)
def test_nothing_is_left(tmp_path, arguments, host, stop, status):
    spec = write_spec(tmp_path, **COUNTDOWN)
    with started(*arguments, spec, "--jobs", 2, cwd=tmp_path) as process:
        [worker] = wait_until(lambda: descendants(process.pid, "jobs.serve"), "a worker")
        wait_until(lambda: descendants(worker.pid, host), "the worker's host")
        family = descendants(process.pid)
        os.killpg(process.pid, stop)  # To the whole group, as a terminal does.
        out, err = process.communicate(timeout=PATIENCE_SEC)
    assert (process.returncode, out) == (status, "")
    assert "Traceback" not in err
    assert err.endswith("Interrupted.\n") == (stop == signal.SIGINT)
    wait_until(lambda: not alive(family), "every process to end")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [spec]
