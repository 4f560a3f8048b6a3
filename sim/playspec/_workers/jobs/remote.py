"""What runs on a Dask worker.

Each of its threads hands units to a process of its own. So threads do not share one interpreter
lock, a busy unit cannot starve Dask's heartbeat, and a unit can be stopped halfway.
"""

import contextlib
import functools
import hashlib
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
class _JobWorkers:
    idle: list[Worker] = field(default_factory=list)
    busy: list[Worker] = field(default_factory=list)
    last_used: float = field(default_factory=time.monotonic)


_lock = threading.Lock()
_by_job: dict[Job, _JobWorkers] = {}
_ended: deque[Job] = deque(maxlen=100)


@functools.cache
def build_name() -> str:
    """The version and a hash of the code, since installs from two commits can share a version."""
    import playspec

    files = {
        file.relative_to(folder).as_posix(): file
        for folder in map(Path, playspec.__path__)
        for file in folder.rglob("*")
        if file.suffix in (".py", ".cjs", ".js")
    }
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(files[name].read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('playspec')}+{digest.hexdigest()[:12]}"


def play(job: Job, parcel: bytes) -> bytes:
    for _ in range(_ATTEMPTS - 1):
        with contextlib.suppress(WorkerLost):
            return _play_once(job, parcel)
    return _play_once(job, parcel)


def end(job: Job) -> None:
    """Stops the job's processes and their hosts, and refuses its units that are still queued."""
    _ended.append(job)
    _stop(job)


def _play_once(job: Job, parcel: bytes) -> bytes:
    if job in _ended:
        return b""
    with _lock:
        workers = _by_job.get(job) or _begin(job)
        cwd = job.cwd if Path(job.cwd).is_dir() else None
        worker = workers.idle.pop() if workers.idle else Worker(cwd)
        workers.busy.append(worker)
    try:
        return worker.play(parcel)
    finally:
        with _lock:
            workers.busy.remove(worker)
            workers.idle += [worker] if worker.alive else []
            workers.last_used = time.monotonic()


def _begin(job: Job) -> _JobWorkers:
    if (installed := build_name()) != job.version:
        raise UnitFailed(f"it has playspec {installed}, and this is {job.version}")
    workers = _by_job[job] = _JobWorkers()
    threading.Thread(target=_stop_when_idle, args=[job, workers], daemon=True).start()
    return workers


def _stop_when_idle(job: Job, workers: _JobWorkers) -> None:
    while _by_job.get(job) is workers:
        if not workers.busy and time.monotonic() - workers.last_used > IDLE_SEC:
            _stop(job)
        time.sleep(1)


def _stop(job: Job) -> None:
    with _lock:
        workers = _by_job.pop(job, _JobWorkers())
        every = [*workers.idle, *workers.busy]
    for worker in every:
        worker.dismiss()
    # Not on this thread, which may be Dask's event loop.
    for worker in every:
        threading.Thread(target=worker.close).start()
