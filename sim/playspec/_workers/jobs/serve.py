"""The program that a worker runs."""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
from typing import BinaryIO

from playspec._workers.garbage import collect_rarely
from playspec._workers.jobs.kept import Kept
from playspec._workers.jobs.parcel import unpack


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray print must not pass for a reply.
    # On Windows, loading a library such as numpy looks at stdin, and waits for a read of it to end.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGTERM, _unwind)
    parcels: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests, parcels], daemon=True).start()
    collect_rarely()
    kept = Kept()
    try:
        with contextlib.suppress(BrokenPipeError):
            while True:
                pickle.dump(_answer(parcels.get(), kept), replies)
                replies.flush()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        kept.close()
        # A host's thread may still be waiting for its reply, and would hold up a plain exit.
        os._exit(0)


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


def _listen(requests: BinaryIO, parcels: queue.SimpleQueue[bytes]) -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            parcels.put(pickle.load(requests))
    os.kill(os.getpid(), signal.SIGTERM)


def _answer(parcel: bytes, kept: Kept) -> bytes | str:
    try:
        work, unit = unpack(parcel)
        return pickle.dumps(work(unit, kept))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    main()
