"""What runs on a Dask worker.

Each of its threads hands units to a process of its own. So threads do not share one interpreter
lock, a busy unit cannot starve Dask's heartbeat, and a unit can be stopped halfway.
"""

import contextlib
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from playspec._workers.jobs.worker import UnitFailed, Worker, WorkerLost

# A client that was killed never says that its job is over.
IDLE_SEC = 60.0
_ATTEMPTS = 2


@dataclass(frozen=True)
class Job:
    id: str
    version: str
    cwd: str
    """The client's, for ports, if the worker has that folder too."""


@dataclass
class _Crew:
    idle: list[Worker] = field(default_factory=list)
    busy: list[Worker] = field(default_factory=list)
    last_used: float = field(default_factory=time.monotonic)


_lock = threading.Lock()
_crews: dict[Job, _Crew] = {}
_ended: deque[Job] = deque(maxlen=100)


def play(job: Job, parcel: bytes) -> bytes:
    for _ in range(_ATTEMPTS - 1):
        with contextlib.suppress(WorkerLost):
            return _play_once(job, parcel)
    return _play_once(job, parcel)


def end(job: Job) -> None:
    """Stops the job's processes and their hosts, and refuses its units that are still queued."""
    _ended.append(job)
    _disband(job)


def _play_once(job: Job, parcel: bytes) -> bytes:
    if job in _ended:
        return b""
    with _lock:
        crew = _crews.get(job) or _form_crew(job)
        cwd = job.cwd if Path(job.cwd).is_dir() else None
        worker = crew.idle.pop() if crew.idle else Worker(cwd)
        crew.busy.append(worker)
    alive = True
    try:
        return worker.play(parcel)
    except WorkerLost:
        alive = False
        worker.close()
        raise
    finally:
        with _lock:
            crew.busy.remove(worker)
            crew.idle += [worker] if alive else []
            crew.last_used = time.monotonic()


def _form_crew(job: Job) -> _Crew:
    if (installed := version("playspec")) != job.version:
        raise UnitFailed(f"it has playspec {installed}, and this is {job.version}")
    crew = _crews[job] = _Crew()
    threading.Thread(target=_disband_when_idle, args=[job, crew], daemon=True).start()
    return crew


def _disband_when_idle(job: Job, crew: _Crew) -> None:
    while _crews.get(job) is crew:
        if not crew.busy and time.monotonic() - crew.last_used > IDLE_SEC:
            _disband(job)
        time.sleep(1)


def _disband(job: Job) -> None:
    with _lock:
        crew = _crews.pop(job, _Crew())
        workers = [*crew.idle, *crew.busy]
    for worker in workers:
        worker.dismiss()
    # Not on this thread, which may be Dask's event loop.
    for worker in workers:
        threading.Thread(target=worker.close).start()
