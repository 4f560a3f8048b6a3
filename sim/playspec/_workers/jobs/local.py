"""Units on this machine: the calling process plays them, and workers join in if that pays.

A stock thread pool queues the units, and each of its threads drives one Worker. A stock process
pool would not do: it cannot stop a unit halfway, one death breaks it, and its processes outlive a
parent that is killed.
"""

import contextlib
import itertools
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Self, TypeVar

from playspec._workers.jobs.cores import usable_cores
from playspec._workers.jobs.kept import Kept
from playspec._workers.jobs.parcel import pack
from playspec._workers.jobs.worker import UnitFailed, Worker, WorkerLost

UNITS_AHEAD_PER_JOB = 4
START_UP_SEC = 1.0

Unit = TypeVar("Unit")
Result = TypeVar("Result")


class _Task:
    """A unit, which whoever claims it first plays."""

    def __init__(self, work: Callable[[Any, Kept], Any], unit: object) -> None:
        self.work, self.unit = work, unit
        self.outcome: Future[Any] = Future()
        self._claim = threading.Lock()

    @property
    def claimed(self) -> bool:
        return self._claim.locked()

    def claim(self) -> bool:
        return self._claim.acquire(blocking=False)

    def settle(self, play: Callable[..., object], *arguments: object) -> None:
        try:
            self.outcome.set_result(play(*arguments))
        except Exception as error:
            self.outcome.set_exception(error)


class Jobs:
    """At most `count` processes, this one among them; by default, one for each core."""

    def __init__(self, count: int | None = None) -> None:
        self.kept = Kept()
        """This process's own."""
        self._count = count or usable_cores()
        self._asked_for = count is not None
        self._executor = ThreadPoolExecutor(max(self._count - 1, 1))
        self._workers: dict[int, Worker] = {}
        """By the thread that drives it."""
        self._starting = threading.Lock()
        self._closed = False
        self._map_ended = threading.Event()

    def map(
        self,
        work: Callable[[Unit, Kept], Result],
        units: Iterable[Unit],
        start_up_sec: float = START_UP_SEC,
    ) -> Generator[Result, None, None]:
        """`work(unit, kept)` for each unit, in order, with only a few units drawn ahead.

        `work` is a module's function. Units and results can be pickled. A unit is played once,
        unless a worker fails at it. An error is raised in its unit's turn. `start_up_sec` is about
        what a new worker costs: unless a count was asked for, none starts before that has passed.
        """
        if self._count == 1:
            yield from (work(unit, self.kept) for unit in units)
            return
        start_at = time.monotonic() + (0 if self._asked_for else start_up_sec)
        ended = self._map_ended = threading.Event()
        upcoming = (_Task(work, unit) for unit in units)
        tasks: deque[_Task] = deque()
        try:
            while True:
                room = self._count * UNITS_AHEAD_PER_JOB - len(tasks)
                for task in itertools.islice(upcoming, room):
                    if tasks:  # This process is about to take the first itself.
                        self._executor.submit(self._offer, task, start_at, ended)
                    tasks.append(task)
                if not tasks:
                    return
                yield self._result_of_first(tasks)
        finally:
            for task in tasks:
                task.claim()
            ended.set()

    def close(self) -> None:
        with self._starting:
            self._closed = True
        self._map_ended.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
        with contextlib.ExitStack() as stack:
            for worker in self._workers.values():
                worker.dismiss()
                stack.callback(worker.close)
            stack.callback(self.kept.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _result_of_first(self, tasks: deque[_Task]) -> Any:
        first = tasks[0]
        while not first.outcome.done():
            if task := next((task for task in tasks if task.claim()), None):
                task.settle(task.work, task.unit, self.kept)
            else:
                wait([first.outcome], 1)  # Without a timeout, Windows would not hear Ctrl-C.
        tasks.popleft()
        if isinstance(first.outcome.exception(), UnitFailed | WorkerLost):
            # Here it succeeds, or raises its real error.
            return first.work(first.unit, self.kept)
        return first.outcome.result()

    def _offer(self, task: _Task, start_at: float, ended: threading.Event) -> None:
        """On a thread of the pool. Its worker claims nothing until it is ready to play."""
        worker = self._workers.get(threading.get_ident())
        if worker is None or not worker.alive:
            ended.wait(start_at - time.monotonic())
            if task.claimed or (worker := self._start_worker()) is None:
                return
            worker.play(pack((_get_ready, (task.work, task.unit))))
        if task.claim():
            task.settle(lambda: pickle.loads(worker.play(pack((task.work, task.unit)))))

    def _start_worker(self) -> Worker | None:
        with self._starting:
            if self._closed:
                return None
            worker = self._workers[threading.get_ident()] = Worker()
            return worker


def _get_ready(sample: object, kept: Kept) -> None:
    """Unpacking the sample has imported its work and loaded its spec."""
