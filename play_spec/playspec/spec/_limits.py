"""The limits at load, and room on the stack for whatever is within them."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_UNPACKED_BYTES = 64 * 1024 * 1024
MAX_SHEET_CELLS = 2_000_000
MAX_NESTING = 100
MAX_OVERLAY_CHAIN = 32
MAX_INT = 2**53 - 1
MAX_LENGTH = 100_000
MAX_METRIC_RANGE = 1000
MAX_SEATS = 16

# An expression has about ten nodes for each bracket, and a walk takes a few frames for each node.
_FRAMES = 20_000

_lock = threading.Lock()
_limits_before: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raises Python's recursion limit enough to walk the deepest spec that loads."""
    with _lock:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(_limits_before[0] + _FRAMES)
    try:
        yield
    finally:
        with _lock:
            before = _limits_before.pop()
            if not _limits_before and sys.getrecursionlimit() == before + _FRAMES:
                sys.setrecursionlimit(before)
