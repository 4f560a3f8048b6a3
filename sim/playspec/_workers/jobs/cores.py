"""How many cores this process may use."""

import contextlib
import math
import os
from pathlib import Path

_CGROUP_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container sees all of its machine's cores, but may have the time of only a few.
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, _CGROUP_QUOTA.read_text().split())
        return max(1, min(cores or 1, math.ceil(quota / period)))
    return cores or 1
