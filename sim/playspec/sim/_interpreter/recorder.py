"""Plays one step, and notes what each line read and which earlier lines that came from."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from playspec.sim._interpreter.machine import Interpreter
from playspec.sim._interpreter.primitives import Value, copy
from playspec.sim._interpreter.questions import Asked
from playspec.sim._interpreter.run import Locals, Run
from playspec.spec._shared import CheckedSpec, children, code as c, places_written

_PARTS = (c.FieldOf, c.ItemOf, c.EntryOf, c.CellOf)
_NAMES = (c.StateRef, c.LocalRef, c.ParamRef, c.DerivedRef, c.RunRef, c.AskedValue)
_CALLS = (c.Draw, c.FunctionCall, c.ColumnCall, c.ListMethod)
_WRITERS_KEPT = 16


@dataclass(eq=False)
class Line:
    """One run of a statement, a condition or a formula."""

    at: str
    node: c.Statement | c.Expr
    outer: "Line | None"
    reads: list[tuple[c.Expr | str, Value]] = field(default_factory=list)
    """A cell is given by its name."""
    sources: list["Line"] = field(default_factory=list)
    tests: list[tuple[c.Expr, bool, int | None]] = field(default_factory=list)
    """Its comparisons and clauses, each with its truth and, of ints, how far apart they were."""
    value: Value = None


class Recorder(Interpreter):
    def __init__(self, spec: CheckedSpec, params: Mapping[str, int | bool]) -> None:
        super().__init__(spec, params)
        self.lines: list[Line] = []
        self.writers: dict[object, list[Line]] = {}
        """Of state, by its name."""
        self.running: Line | None = None
        """After a fault, the line that it came from."""
        self._operands: list[Value] = []
        self._scopes: list[Locals] = []
        self._wholes: set[int] = set()
        """Nodes that are read for just one part. To copy each of their values would be slow."""
        self.run.rules = {kind: partial(self._noted, it) for kind, it in self.run.rules.items()}

    def take_up(self, seed: int, full: Mapping[str, Any], mover: int) -> None:
        """Goes on from another machine's `full_state`."""
        run = self.run
        run.reset(seed)
        run.state, run.steps, run.me = copy(full["state"]), full["steps"], mover
        run.over, run.won, run.winners = full["over"], full["won"], full.get("winners", [])
        asked = full.get("questions", ())
        run.queue.waiting = [Asked(it["name"], it["seat"], it["with"]) for it in asked]
        for name, position in full["streams"].items():
            run.generator(name).position = position

    def _noted(self, rule: Callable[..., Value], node: Any, run: Run, names: Locals) -> Value:
        with self._in_line(node, run.at) as line:
            before, outer, self._operands = len(line.reads), self._operands, []
            if isinstance(node, _PARTS):
                self._wholes.add(id(children(node)[0]))
            value = rule(node, run, names)
            operands, self._operands = self._operands, outer
            outer.append(value)
            self._note_read(line, node, names, value, operands, before)
            self._note_write(line, node, names)
            if node is line.node:
                line.value = value
        return value

    @contextmanager
    def _in_line(self, node: Any, at: str) -> Iterator[Line]:
        outer = self.running
        if outer and outer.at == at and isinstance(node, c.Expr):
            yield outer
            return
        operands = list(self._operands)
        self.running = line = Line(at, node, outer)
        self.lines.append(line)
        yield line
        self.running = outer
        self._operands[:] = operands
        if isinstance(node, c.Expr) and outer:
            outer.sources.append(line)
        elif isinstance(node, c.Return):
            while outer and isinstance(outer.node, c.If | c.For | c.While) and outer.outer:
                outer.sources.append(line)
                outer = outer.outer
            if outer:
                outer.sources.append(line)

    def _note_read(
        self, line: Line, node: Any, names: Locals, value: Value, operands: list[Value], before: int
    ) -> None:
        if isinstance(node, c.StateRef | c.LocalRef):
            line.sources += self.writers.get(_key(node, names), ())[::-1]
        if isinstance(node, _PARTS):
            whole = children(node)[0]
            line.reads[before:] = [it for it in line.reads[before:] if it[0] is not whole]
        if isinstance(node, c.CellOf) and operands:
            line.reads.append((f"{node.table}.{operands[0]}.{node.column}", copy(value)))
        elif isinstance(node, (*_PARTS, *_NAMES, *_CALLS)) and value is not None:
            line.reads.append((node, value if id(node) in self._wholes else copy(value)))
        if isinstance(node, c.Comparison):
            pairs = pairwise(operands)
            gaps = [abs(a - b) for a, b in pairs if type(a) is type(b) is int]
            line.tests.append((node, value, min(gaps, default=None)))
        elif isinstance(node, c.Logic) and node.operator == "and" and not value:
            line.tests.append(
                (node.operands[min(len(operands), len(node.operands)) - 1], False, None)
            )

    def _note_write(self, line: Line, node: Any, names: Locals) -> None:
        self._scopes += [] if self._scopes and self._scopes[-1] is names else [names]
        if isinstance(node, c.Let):
            self.writers[id(names), node.name] = [line]
        for place in places_written(node):
            key = _key(c.place_root(place), names)
            earlier = self.writers.setdefault(key, [])
            if isinstance(node, c.Assign) and node.operator != "=":
                line.sources += earlier[::-1]
            elif isinstance(node, c.Assign) and place is c.place_root(place):
                earlier.clear()
            earlier.append(line)
            del earlier[:-_WRITERS_KEPT]


def _key(name: Any, names: Locals) -> object:
    """Locals are told apart by their scope, which is kept alive so that its `id` stays its own."""
    return (id(names), name.name) if isinstance(name, c.LocalRef) else name.name
