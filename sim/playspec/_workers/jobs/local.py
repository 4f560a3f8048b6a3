"""Units on this machine: the calling process plays them, and workers join in if that pays."""

import contextlib
import itertools
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar

from playspec._workers.jobs.cores import usable_cores
from playspec._workers.jobs.kept import Kept
from playspec._workers.jobs.parcel import pack
from playspec._workers.jobs.worker import UnitFailed, Worker, WorkerLost

UNITS_AHEAD_PER_JOB = 4
START_UP_SEC = 1.0

Unit = TypeVar("Unit")
Result = TypeVar("Result")


@dataclass(eq=False)
class _Task:
    work: Callable[[Any, Kept], Any]
    unit: object
    start_up_sec: float
    state: Literal["waiting", "here", "away", "returned", "done"] = "waiting"
    """`away` is with a worker, and `returned` is what a worker could not do."""
    cold_until: float = 0.0
    """Until then its worker is still starting, and this process would finish it sooner."""
    result: Any = None
    error: Exception | None = None


class Jobs:
    """At most `count` processes, this one among them; by default, one for each core."""

    def __init__(self, count: int | None = None) -> None:
        self.kept = Kept()
        """This process's own."""
        self._count = count or usable_cores()
        self._asked_for = count is not None
        self._changed = threading.Condition()
        self._tasks: deque[_Task] = deque()
        self._workers: list[Worker] = []
        self._closed = False

    def map(
        self,
        work: Callable[[Unit, Kept], Result],
        units: Iterable[Unit],
        start_up_sec: float = START_UP_SEC,
    ) -> Generator[Result, None, None]:
        """`work(unit, kept)` for each unit, in order, with only a few units drawn ahead.

        `work` is a module's function and may be called twice for a unit. Units and results can be
        pickled. An error is raised in its unit's turn. `start_up_sec` is about what a new worker
        costs: unless a count was asked for, none starts until the map has taken that long.
        """
        if self._count == 1:
            yield from (work(unit, self.kept) for unit in units)
            return
        upcoming = (_Task(work, unit, start_up_sec) for unit in units)
        tasks: deque[_Task] = deque()
        timer = threading.Timer(0 if self._asked_for else start_up_sec, self._hire)
        timer.daemon = True
        try:
            self._top_up(tasks, upcoming)
            timer.start()
            while tasks:
                yield self._result_of_first(tasks)
                self._top_up(tasks, upcoming)
        finally:
            timer.cancel()
            with self._changed:
                tasks.clear()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        with contextlib.ExitStack() as stack:
            for worker in self._workers:
                worker.dismiss()
                stack.callback(worker.close)
            stack.callback(self.kept.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _top_up(self, tasks: deque[_Task], upcoming: Iterable[_Task]) -> None:
        more = list(itertools.islice(upcoming, self._count * UNITS_AHEAD_PER_JOB - len(tasks)))
        with self._changed:
            tasks += more
            self._tasks = tasks
            self._changed.notify_all()

    def _result_of_first(self, tasks: deque[_Task]) -> Any:
        while task := self._next_for_this_process(tasks):
            try:
                task.result = task.work(task.unit, self.kept)
            except Exception as error:
                task.error = error
            task.state = "done"
        with self._changed:
            first = tasks.popleft()
        if first.error:
            raise first.error
        return first.result

    def _next_for_this_process(self, tasks: deque[_Task]) -> _Task | None:
        """None once the first is done."""
        with self._changed:
            while tasks[0].state != "done":
                now = time.monotonic()
                free = (task for task in tasks if task.state in ("waiting", "returned"))
                cold = (task for task in tasks if task.state == "away" and now < task.cold_until)
                if task := next(itertools.chain(free, cold), None):
                    task.state = "here"
                    return task
                self._changed.wait(1)  # Without a timeout, Windows would not hear Ctrl-C.
        return None

    def _hire(self) -> None:
        with self._changed:
            spare = min(sum(task.state == "waiting" for task in self._tasks), len(self._tasks) - 1)
            for _ in range(min(spare, self._count - 1 - len(self._workers))):
                if self._closed:
                    return
                with contextlib.suppress(WorkerLost):
                    self._workers.append(worker := Worker())
                    threading.Thread(target=self._feed, args=[worker], daemon=True).start()

    def _feed(self, worker: Worker) -> None:
        """Whatever a worker fails at goes back to this process, to succeed or raise there."""
        practised: set[object] = set()
        while task := self._next_for_a_worker(practised):
            try:
                result = pickle.loads(worker.play(pack((task.work, task.unit))))
            except Exception as error:
                self._settle(task, "returned")
                if not isinstance(error, UnitFailed):
                    return
            else:
                self._settle(task, "done", result)
                practised.add(task.work)

    def _next_for_a_worker(self, practised: set[object]) -> _Task | None:
        with self._changed:
            while not self._closed:
                waiting = [task for task in self._tasks if task.state == "waiting"]
                if waiting:
                    task = waiting[0]
                    if task.work not in practised:
                        # A late unit leaves this process the most to do meanwhile.
                        task = waiting[-1]
                        task.cold_until = time.monotonic() + task.start_up_sec
                    task.state = "away"
                    return task
                self._changed.wait()
        return None

    def _settle(self, task: _Task, state: Literal["returned", "done"], result: Any = None) -> None:
        with self._changed:
            if task.state == "away":
                task.result, task.state = result, state
                self._changed.notify_all()
