"""Work for the tests of jobs, where a worker can import it; and a watch on processes."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

PATIENCE_SEC = 90


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SEC
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(0.02)
    return found


@contextlib.contextmanager
def started(*arguments, cwd=None):
    """The command in a process group of its own."""
    with subprocess.Popen(
        [sys.executable, "-m", "playspec.cli", *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def alive(processes):
    return [process for process in processes if process.is_running() and is_alive(process.pid)]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    except psutil.NoSuchProcess:
        return False


def descendants(pid, word=""):
    """The live processes under `pid` that have `word` in their command line."""
    found = []
    for process in alive(psutil.Process(pid).children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [process] * (word in " ".join(process.cmdline()))
    return found


class Counter:
    def __init__(self):
        self.units = 0

    def close(self):
        pass


def square(number, kept):
    if number < 0:
        raise LookupError(number)
    return number * number


def meet(unit, kept):
    """The calling process waits until a worker has done two units, so both take part."""
    spec, folder, caller, number = unit
    counter = kept.get(Counter)
    counter.units += 1
    if os.getpid() == caller:
        wait_until(Path(folder, "2").exists, "a worker")
    else:
        Path(folder, str(counter.units)).touch()
    return number, os.getpid(), id(spec), spec.id


def note_and_dawdle(unit, kept):
    folder, number = unit
    with Path(folder, str(number)).open("a") as file:
        print(os.getpid(), file=file)
    time.sleep(0.01)


def fail_in_a_worker(unit, kept):
    how, folder, caller, number = unit
    if os.getpid() == caller:
        wait_until(Path(folder, "tried").exists, "a worker")
        return number
    Path(folder, "tried").touch()
    if how == "dies":
        os.kill(os.getpid(), signal.SIGKILL)
    raise RuntimeError("no such host here")
