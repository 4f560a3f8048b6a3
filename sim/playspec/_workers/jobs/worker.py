"""A Python process that plays one unit at a time, as its parent sees it."""

import contextlib
import os
import pickle
import subprocess
import sys

# Time to close its hosts, a browser among them.
EXIT_GRACE_SEC = 10.0


class UnitFailed(Exception):
    """The unit raised this in the worker."""


class WorkerLost(Exception):
    """The worker could not start, or died."""


class Worker:
    """It stops, and stops its hosts, at the end of its input: also if the parent is killed."""

    def __init__(self, cwd: str | None = None) -> None:
        try:
            self._process = subprocess.Popen(
                # -P keeps the working folder, which may be a stranger's project, off the path.
                [sys.executable, "-P", "-m", "playspec._workers.jobs.serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=cwd,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                # Ctrl-C is for the parent alone, which then stops its workers in good order.
                start_new_session=True,
            )
        except OSError as error:
            raise WorkerLost(f"could not start Python: {error}") from None

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def play(self, parcel: bytes) -> bytes:
        """The pickled result of a packed `(work, unit)`."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        try:
            pickle.dump(parcel, requests)
            requests.flush()
            reply: bytes | str = pickle.load(replies)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WorkerLost("its process died") from None
        if isinstance(reply, str):
            raise UnitFailed(reply)
        return reply

    def dismiss(self) -> None:
        """Tells it to stop, even in the middle of a unit, and does not wait."""
        self._process.terminate()

    def close(self) -> None:
        self.dismiss()
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_GRACE_SEC)
        finally:
            self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
