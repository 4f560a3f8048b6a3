"""What one process keeps alive from unit to unit, such as its hosts."""

import contextlib
from collections.abc import Callable
from typing import Protocol, TypeVar, cast


class Closable(Protocol):
    def close(self) -> None: ...


Thing = TypeVar("Thing", bound=Closable)


class Kept:
    def __init__(self) -> None:
        self._things: dict[object, Closable] = {}

    def get(self, make: Callable[[], Thing]) -> Thing:
        """The one thing that `make` made in this process. It is closed when the job ends."""
        if make not in self._things:
            self._things[make] = make()
        return cast(Thing, self._things[make])

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            while self._things:
                stack.callback(self._things.popitem()[1].close)
