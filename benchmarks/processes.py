"""Whole commands, with the time and memory of every process under them."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil  # type: ignore[import-untyped]

from benchmarks.timing import require

PLAYSPEC = str(Path(sys.executable).with_name("playspec"))
_LOOK_EVERY_SEC = 0.1


@dataclass(frozen=True)
class Cost:
    wall_sec: float
    cpu_sec: float
    peak_mb: float
    """The largest sum of the processes' resident sizes."""
    output: bytes

    @staticmethod
    def median(costs: Sequence["Cost"]) -> "Cost":
        return Cost(
            statistics.median(cost.wall_sec for cost in costs),
            statistics.median(cost.cpu_sec for cost in costs),
            statistics.median(cost.peak_mb for cost in costs),
            costs[0].output,
        )


class _Watcher(threading.Thread):
    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.ended = threading.Event()
        self.peak_bytes = 0
        self.cpu_sec: dict[int, float] = {}
        self._root = psutil.Process(pid)

    def run(self) -> None:
        while not self.ended.wait(_LOOK_EVERY_SEC):
            with contextlib.suppress(psutil.Error):
                self._look()

    def _look(self) -> None:
        resident = 0
        for process in (self._root, *self._root.children(recursive=True)):
            times = process.cpu_times()
            self.cpu_sec[process.pid] = times.user + times.system
            resident += process.memory_info().rss
        self.peak_bytes = max(self.peak_bytes, resident)


def cost_of(*command: object) -> Cost:
    words = list(map(str, command))
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=log)
        watcher = _Watcher(process.pid)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall_sec = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        watcher.ended.set()
        watcher.join()
        output.seek(0)
        log.seek(0)
        printed = output.read()
        require(status == 0, f"`{' '.join(words)}` failed:\n{(printed + log.read()).decode()}")
    # The system misses the processes that nobody waits for, and the watcher their last moments.
    cpu_sec = max(usage.ru_utime + usage.ru_stime, sum(watcher.cpu_sec.values()))
    return Cost(wall_sec, cpu_sec, watcher.peak_bytes / 2**20, printed)
