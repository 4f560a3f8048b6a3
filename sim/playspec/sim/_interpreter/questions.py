"""The questions that wait, in the order in which they are to be answered."""

from typing import NamedTuple

from playspec.sim._interpreter.primitives import Value


class Asked(NamedTuple):
    name: str
    seat: int
    values: dict[str, Value]


class Queue:
    def __init__(self) -> None:
        self.waiting: list[Asked] = []
        self.begin_step()

    @property
    def first(self) -> Asked | None:
        return self.waiting[0] if self.waiting else None

    def begin_step(self) -> None:
        self.settled = 0
        self._earlier = len(self.waiting)
        """How many at the back were asked in earlier steps."""
        self._behind = self._earlier
        """How many the next one to be asked goes ahead of."""

    def ask(self, asked: Asked) -> None:
        self.waiting.insert(len(self.waiting) - self._behind, asked)

    def take(self) -> Asked:
        """Until `resume`, what is asked goes ahead of all that wait now."""
        asked = self.waiting.pop(0)
        self._behind = len(self.waiting)
        self._earlier = min(self._earlier, self._behind)
        return asked

    def resume(self) -> None:
        self._behind = self._earlier
