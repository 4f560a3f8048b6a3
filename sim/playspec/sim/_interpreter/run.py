"""Everything that changes while a run is played."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from playspec.sim._interpreter.order import contested
from playspec.sim._interpreter.primitives import Generator, Primitives, Value
from playspec.sim._interpreter.questions import Queue
from playspec.sim._runtime.canonical import MAX_INT, MAX_LENGTH
from playspec.sim._runtime.errors import Fault, GaveUp
from playspec.spec._shared import CheckedSpec

Locals = dict[str, Value]


class Run:
    """`by_line` holds the primitives of the lines that differ from the rest."""

    def __init__(
        self,
        spec: CheckedSpec,
        params: Mapping[str, int | bool],
        primitives: Primitives,
        by_line: Mapping[str, Primitives],
        lenient: bool,
        rules: Mapping[type, Callable[[Any, "Run", Locals], Value]],
    ) -> None:
        self.spec = spec
        self.params = params
        self.rules = rules
        """How each kind of node is run."""
        self.contested = contested(spec)
        self._primitives = primitives
        self._by_line = by_line
        self._lenient = lenient
        self.work = 0
        """Expressions evaluated and items copied: a measure of time that always repeats."""
        self.max_work = sys.maxsize
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.seed = seed
        self.at = ""
        self.steps = 0
        self.over = False
        self.won = False
        self.me = 0
        self.winners: list[int] = []
        self.queue = Queue()
        self.state: dict[str, Value] = {}
        self.noted: dict[str, Value] = {}
        self.constants: dict[object, Value] = {}
        self.generators: dict[str, Generator] = {}
        self.events: list[list[Value]] = []
        self.slips: list[int] = []

    @property
    def primitives(self) -> Primitives:
        return self._by_line.get(self.at, self._primitives)

    def generator(self, stream: str) -> Generator:
        primitives = self._primitives
        name = primitives.stream_for(stream)
        if name not in self.generators:
            if name == "main":
                first = primitives.main_position(self.seed)
            else:
                first = primitives.named_position(self.seed, name)
            self.generators[name] = Generator(self.seed, first, first)
        return self.generators[name]

    def fault(self, code: str, at: str | None = None) -> NoReturn:
        raise Fault(code, at or self.at, self.steps)

    def slip(self, code: str, at: str | None = None) -> None:
        """A fault that many ports never notice. A lenient run notes the step, and goes on."""
        if not self._lenient:
            self.fault(code, at)
        self.slips.append(self.steps)

    def spend(self, work: int = 1) -> None:
        self.work += work
        if self.work > self.max_work:
            raise GaveUp(self.at)

    def in_range(self, number: int) -> int:
        if abs(number) > MAX_INT:
            self.fault("overflow")
        return number

    def limit(self, length: int) -> None:
        """Checks the length of a list or text that is about to be made."""
        if length > MAX_LENGTH:
            self.fault("limit")
        self.spend(max(length, 0) // 16)

    def position(self, index: int, length: int) -> int:
        if not -length <= index < length:
            self.fault("index")
        if index < 0:
            self.slip("index")
        return index
