"""Keeps hosts alive from spec to spec, and lets Node and the browser work beside Python."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from playspec._workers.errors import HostError
from playspec.conformance._hosts.builtin import open_builtin
from playspec.conformance._hosts.host import Host
from playspec.spec._shared import CheckedSpec

PORT_TIMEOUT_SEC = 10.0
# A host that keeps failing is dropped from the check, rather than waited for on every seed.
MAX_ERRORS_IN_A_ROW = 3
# It is also dropped once its failures have taken this many times its timeout.
MAX_LOST_TIMEOUTS = 1.5

T = TypeVar("T")


@dataclass(frozen=True)
class Port:
    """How to start someone else's host."""

    name: str
    command: tuple[str, ...]
    cwd: Path | None = None
    timeout_sec: float = PORT_TIMEOUT_SEC


HostRef = str | Port
"""A built-in host's name, or a port."""


def host_name(ref: HostRef) -> str:
    return ref if isinstance(ref, str) else ref.name


def max_lost_sec(ref: HostRef) -> float:
    """How long a host's failures may hold up one spec."""
    timeout_sec = ref.timeout_sec if isinstance(ref, Port) else 0
    return MAX_LOST_TIMEOUTS * max(timeout_sec, PORT_TIMEOUT_SEC)


class HostSlot:
    """One host, the spec that it has loaded, and how it has been behaving in this unit."""

    def __init__(self, ref: HostRef) -> None:
        self.name = host_name(ref)
        self.dropped = False
        self._ref = ref
        self._host: Host | None = None
        self._thread = ThreadPoolExecutor(1) if ref in ("ts", "web") else None
        self._spec: CheckedSpec | None = None
        self._loaded: Future[str | None] = Future()
        self._errors_in_a_row = 0
        self.lost_sec = 0.0

    @property
    def in_background(self) -> bool:
        return self._thread is not None

    @property
    def host(self) -> Host:
        if self._host is None:
            self._host = _open(self._ref)
        return self._host

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Runs `work` after whatever was submitted before: in the background, if the host can."""
        if self._thread:
            return self._thread.submit(work)
        done: Future[T] = Future()
        try:
            done.set_result(work())
        except HostError as error:
            done.set_exception(error)
        return done

    def load(self, spec: CheckedSpec) -> Future[str | None]:
        """The reason why the host skips the spec, if it does; or its HostError."""
        if self._spec is not spec:
            self._spec = spec
            self._loaded = self.submit(lambda: self.host.load(spec))
        return self._loaded

    def begin_unit(self) -> None:
        """A unit must go the same way whichever units this process has played before."""
        self.dropped, self._errors_in_a_row, self.lost_sec = False, 0, 0.0

    def note_answer(self) -> None:
        self._errors_in_a_row = 0

    def note_error(self, lost_sec: float) -> None:
        self._errors_in_a_row += 1
        self.lost_sec += lost_sec
        if self._errors_in_a_row >= MAX_ERRORS_IN_A_ROW or self.lost_sec >= max_lost_sec(self._ref):
            self.dropped = True

    def close(self) -> None:
        self.dropped = True
        if self._thread:
            self._thread.shutdown(wait=False, cancel_futures=True)
        if self._host:
            self._host.close()


def _open(ref: HostRef) -> Host:
    if isinstance(ref, str):
        return open_builtin(ref)
    from playspec.conformance._ports import PortHost

    return PortHost(ref.name, ref.command, ref.cwd, ref.timeout_sec)


class HostPool:
    """The hosts of one process."""

    def __init__(self) -> None:
        self._slots: dict[HostRef, HostSlot] = {}

    def slot(self, ref: HostRef) -> HostSlot:
        if ref not in self._slots:
            self._slots[ref] = HostSlot(ref)
        return self._slots[ref]

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            while self._slots:
                stack.callback(self._slots.popitem()[1].close)
