"""Gives up on a step that would hang the host or fill its memory.

Compiled code that may be slow calls `next(pulse)` at least once in every half million values that
it handles. That costs one call into C, and now and then it looks at the clock.
"""

import mmap
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress
from pathlib import Path
from typing import NoReturn

STEP_CPU_SECONDS = 22.0
RUN_MEMORY_BYTES = 860 * 2**20

paced = compress
"""`paced(items, pulse)` gives the items, with a pulse for each."""

_LOOK_EVERY_SECONDS = 0.01
_IDLE_SECONDS = 2.0
_UNSEEN_BYTES = 250 * 2**20
"""What a run can build before the first look at it."""
_QUIET_PULSES: tuple[bool, ...] = (True,) * 16


class Exhausted(Exception):
    """Giving up, on its way out of compiled code."""


def memory_in_use() -> int:
    """The process's resident bytes; where the system will not say, a fair guess."""
    if sys.platform == "linux":
        try:
            return int(Path("/proc/self/statm").read_bytes().split()[1]) * mmap.PAGESIZE
        except OSError:
            pass
    if sys.platform == "win32":
        import ctypes

        counters = (ctypes.c_size_t * 10)()
        process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(process, counters, ctypes.sizeof(counters))
        return int(counters[1 + 8 // ctypes.sizeof(ctypes.c_size_t)])  # WorkingSetSize
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _exhausted(reason: str) -> NoReturn:
    raise Exhausted(reason)


class Watch:
    """Times each step, and weighs each run. `calls` counts the entries into compiled code."""

    def __init__(self) -> None:
        self.calls = 0
        self.step_seconds = STEP_CPU_SECONDS
        self.memory_floor: int | None = None
        self.steps: Callable[[], int] = int
        self.pulse: Iterator[bool] = chain.from_iterable(iter(self._look, None))
        self._due = time.monotonic() + _LOOK_EVERY_SECONDS
        self._work = (-1, -1)
        self._began = 0.0
        self._memory = memory_in_use()
        self._quiet = _QUIET_PULSES

    def _look(self) -> Iterable[bool]:
        now = time.monotonic()
        if now < self._due:
            return self._quiet
        work, cpu, memory = (self.calls, self.steps()), time.thread_time(), memory_in_use()
        # What the program around the game took between two calls is not the game's.
        idled = work[0] != self._work[0] and now > self._due + _IDLE_SECONDS
        if self.memory_floor is None or idled:
            self.memory_floor = max(min(memory, self._memory), memory - _UNSEEN_BYTES)
        self._memory = memory
        if work != self._work:
            self._work, self._began = work, cpu
        self._due = now + _LOOK_EVERY_SECONDS
        # Raising from here would end the chain for good, so the error comes from its next link.
        if memory - self.memory_floor > RUN_MEMORY_BYTES:
            return map(_exhausted, ["the run needs too much memory"])
        if cpu - self._began > self.step_seconds:
            return map(_exhausted, [f"the step is still running after {self.step_seconds:g} s"])
        # Much can be built in a few pulses, so with half the memory gone each one counts.
        is_full = memory - self.memory_floor > RUN_MEMORY_BYTES // 2
        self._quiet = _QUIET_PULSES[:1] if is_full else _QUIET_PULSES
        return self._quiet
