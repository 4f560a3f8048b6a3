"""How much work an exact answer may take."""

import sys
import time
from typing import NamedTuple

from playspec.sim._shared import memory_in_use

_MEGABYTE = 2**20
_LEAST_BYTES = 1000 * _MEGABYTE
_BYTES_A_STATE = 3000
_WORK_BETWEEN_LOOKS = 256


class Limits(NamedTuple):
    """`seconds` are those of the processor, so a busy machine gives the same answers."""

    states: int = 300_000
    seconds: float = 60.0


DEFAULT = Limits()


class TooLarge(Exception):
    """A limit was reached. `flag` is the option that raises it."""

    def __init__(self, reason: str, flag: str = "--max-states") -> None:
        super().__init__(reason, flag)
        self.reason = reason
        self.flag = flag

    def __str__(self) -> str:
        return f"too large to solve exactly: {self.reason}; `playspec simulate` estimates it"


class TooWide(TooLarge):
    """One step has more outcomes than can be listed."""


class Budget:
    """What is left of the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._until_look = _WORK_BETWEEN_LOOKS
        self._deadline = time.thread_time() + limits.seconds
        self._bytes = max(_LEAST_BYTES, limits.states * _BYTES_A_STATE)
        self._ceiling = memory_in_use() + self._bytes

    def spend(self, work: int = 1) -> None:
        self._until_look -= work
        if self._until_look > 0:
            return
        self._until_look = _WORK_BETWEEN_LOOKS
        if time.thread_time() > self._deadline:
            raise TooLarge(f"it takes more than {self.limits.seconds:g} s", "--max-seconds")
        if memory_in_use() > self._ceiling:
            raise TooLarge(f"it needs more than {self._bytes // _MEGABYTE:,} MB")

    def shorten(self, seconds: float) -> None:
        self._deadline = min(self._deadline, time.thread_time() + seconds)

    def lift(self) -> None:
        """Ends the limits of time and memory, once the answer is found and only has to be shown."""
        self._until_look = sys.maxsize

    def too_many_states(self) -> TooLarge:
        return TooLarge(f"it has more than {self.limits.states:,} states")

    def too_wide(self) -> TooWide:
        limit = self.limits.states
        return TooWide(f"one step has too many outcomes for the limit of {limit:,} states")
