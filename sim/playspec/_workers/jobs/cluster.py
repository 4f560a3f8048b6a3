"""Units on a Dask cluster, whose scheduler gives a lost worker's units to the others."""

import asyncio
import contextlib
import itertools
import logging
import pickle
import sys
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from playspec._workers.errors import HostError
from playspec._workers.jobs import remote
from playspec._workers.jobs.kept import Kept
from playspec._workers.jobs.local import START_UP_SEC, UNITS_AHEAD_PER_JOB, Jobs, Result, Unit
from playspec._workers.jobs.parcel import pack
from playspec._workers.jobs.worker import UnitFailed
from playspec.spec import Problem, SpecError

CONNECT_SEC = 10.0
# A cluster that scales on demand has no workers until there are units.
NO_WORKERS_SEC = 120.0
_NOTICE_SEC = 5.0
_POLL_SEC = 1.0


class ClusterJobs(Jobs):
    def __init__(self, address: str) -> None:
        super().__init__(1)
        self._address = address
        # On a thread of its own, since a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            self._client, self._other_versions = thread.submit(_connect, address).result()
        self._job = remote.Job(uuid.uuid4().hex, remote.build_name(), str(Path.cwd()))
        self._keys = (f"playspec-{self._job.id}-{number}" for number in itertools.count())
        self._threads = 0
        self._counted_at = float("-inf")

    def map(
        self,
        work: Callable[[Unit, Kept], Result],
        units: Iterable[Unit],
        start_up_sec: float = START_UP_SEC,
    ) -> Generator[Result, None, None]:
        upcoming = iter(units)
        submitted: deque[tuple[Unit, Any]] = deque()

        def top_up() -> None:
            room = (self._count_threads() + 1) * UNITS_AHEAD_PER_JOB - len(submitted)
            for unit in itertools.islice(upcoming, max(room, 0)):
                submitted.append((unit, self._submit(pack((work, unit)))))

        try:
            top_up()
            while submitted:
                unit, future = submitted[0]
                self._wait_for(future, top_up)
                yield self._result(future, work, unit)
                submitted.popleft()
                top_up()
        finally:
            for _, future in submitted:
                future.release()

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            stack.callback(super().close)
            # If the scheduler has gone, the workers' processes stop once they have been idle.
            stack.enter_context(contextlib.suppress(Exception))
            stack.callback(self._client.close, CONNECT_SEC)
            if self._client.status == "running":
                self._client.run(
                    remote.end, self._job, on_error="ignore", callback_timeout=CONNECT_SEC
                )

    def _submit(self, parcel: bytes) -> Any:
        try:
            return self._client.submit(remote.play, self._job, parcel, key=next(self._keys))
        except Exception as error:
            raise self._lost(error) from None

    def _count_threads(self) -> int:
        if time.monotonic() - self._counted_at >= _POLL_SEC:
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise self._lost(error) from None
            self._counted_at = time.monotonic()
        return self._threads

    def _wait_for(self, future: Any, top_up: Callable[[], None]) -> None:
        had_workers_at, told = time.monotonic(), False
        while not future.done():
            try:
                future.exception(timeout=_POLL_SEC)
            except TimeoutError:
                top_up()
            except Exception as error:
                raise self._lost(error) from None
            if self._threads:
                had_workers_at = time.monotonic()
            elif time.monotonic() - had_workers_at > NO_WORKERS_SEC:
                raise self._error(f"has had no workers for {NO_WORKERS_SEC:g} s")
            elif time.monotonic() - had_workers_at > _NOTICE_SEC and not told:
                print(f"waiting for workers to join {self._address}", file=sys.stderr)
                told = True

    def _result(self, future: Any, work: Callable[[Unit, Kept], Result], unit: Unit) -> Result:
        try:
            result: Result = pickle.loads(future.result())
        except UnitFailed as error:
            work(unit, self.kept)  # If the unit itself is at fault, this raises its real error.
            raise self._error(f"has a worker that cannot do what works here: {error}") from None
        except Exception as error:
            raise self._lost(error) from None
        return result

    def _lost(self, error: Exception) -> HostError:
        if self._other_versions:
            return self._error(self._other_versions)
        if self._client.status != "running":
            return self._error("has gone: its scheduler no longer answers")
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        return self._error(f"failed (do its scheduler and workers have playspec?): {cause}")

    def _error(self, message: str) -> HostError:
        return HostError("cluster", f"at {self._address} {message}")


def _connect(address: str) -> tuple[Any, str]:
    """A client, and what to say after a failure if the cluster has other versions."""
    try:
        import distributed
    except ImportError:
        hint = "install it with `pip install 'playspec[cluster]'`"
        raise SpecError([Problem("--cluster needs Dask, which is absent", hint=hint)]) from None
    # What Dask would log, with tracebacks, is reported here as errors.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    untyped: Any = distributed
    try:
        # Given no address, Dask would start a cluster of its own or take one from its settings.
        host, port = untyped.comm.get_address_host_port(address)
        if not host or not 0 < port < 2**16:
            raise ValueError(address)
    except (ValueError, NotImplementedError):
        message = f"--cluster: {address!r} is not the address of a Dask scheduler"
        raise SpecError([Problem(message, hint="write it as tcp://HOST:PORT")]) from None
    other = ""
    try:
        other = asyncio.run(asyncio.wait_for(_other_versions(untyped, address), CONNECT_SEC))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", untyped.versions.VersionMismatchWarning)
            return untyped.Client(address, timeout=CONNECT_SEC, set_as_default=False), other
    except Exception as error:
        cause = other or f"could not be reached: {str(error) or 'it does not answer'}"
        raise HostError("cluster", f"at {address} {cause}") from None


async def _other_versions(distributed: Any, address: str) -> str:
    """Asked without a client, since one of another version may not even connect."""

    def described(machine: Any) -> str:
        packages = machine["packages"]
        python = ".".join(packages["python"].split(".")[:2])
        return f"Python {python} with distributed {packages['distributed']}"

    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as scheduler:
        theirs = described(await scheduler.versions())
    own = described(distributed.versions.get_versions())
    return "" if theirs == own else f"failed: it runs {theirs}, and this is {own}; make them agree"
