"""One generated function while it is being written."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from playspec.sim._compiler.analysis import surely_indexes
from playspec.sim._compiler.code import ATOM, FRESH, Code, call, either, string
from playspec.sim._compiler.names import Names
from playspec.sim._compiler.unit import Line, Summary, Unit
from playspec.sim._compiler.values import PULSE_WEIGHT, is_mutable
from playspec.spec._model import types as t

PULSE = "next(pulse)"


class Scope:
    """Holds a function's lines and locals, and weighs the work that it may do."""

    def __init__(self, unit: Unit, at: str | None = None, observed: bool = True) -> None:
        self.unit = unit
        self.values = unit.values
        self.at = at
        self.observed = observed and unit.options.observed
        self.lines: list[Line] = []
        self.indent = 1
        self.loops = 0
        self.locals: dict[str, Code] = {}
        self.counters: Mapping[str, set[str]] = {}
        self.assigned = FRESH
        self.old: dict[str, str] = {}
        self.policy: str | None = None
        self.exits: set[str] | None = None
        self.carried: list[str] = []
        self.results: list[Code] = []
        self.rebound: set[str] = set()
        self.weight = 0.0
        self.unpaced = 0.0
        self.frames = 1
        self.callee_frames = 0
        self.iterables = 0
        self.depth = 0
        self.tangled = False
        self.once = False
        self.gives = "None"
        self._names = Names(unit.names)
        self._python_names: dict[tuple[str, str], str] = {}
        self._annotations: dict[str, str] = {}
        self._args: dict[str, str] = {}
        self._temporaries = 0
        self._learnt: list[tuple[str, Code]] = []

    @property
    def inlines(self) -> bool:
        """Whether to use `:=`, which Python forbids in the list of a comprehension's `for`."""
        return not (self.unit.options.readable or self.iterables)

    def line(self, text: str) -> None:
        self.lines.append(Line(self.indent, text, self.at))

    @contextmanager
    def nested(self, header: str) -> Iterator[None]:
        self.line(header)
        count = len(self.lines)
        self.indent += 1
        yield
        if len(self.lines) == count:
            self.line("pass")
        self.indent -= 1

    @contextmanager
    def bracketed(self, opening: str, closing: str) -> Iterator[None]:
        self.line(opening)
        self.indent += 1
        yield
        self.indent -= 1
        self.line(closing)

    def report(self, method: str, *args: str) -> None:
        if self.observed:
            self.line(call(f"observer.{method}", *args))

    def reached(self, at: str) -> str:
        """The call that reports a line."""
        self.unit.observed_lines[at] = None
        return f"observer.line({string(at)})"

    def assign(self, name: str, text: str) -> None:
        """Sets a variable that all functions share."""
        self.rebound.add(name)
        self.line(f"{name} = {text}")

    def temporary(self) -> str:
        self._temporaries += 1
        return f"_{self._temporaries}"

    def hold(self, code: Code, type_: t.Type | None = None) -> Code:
        """Evaluates now what is used later, or more than once."""
        if code.simple:
            return code
        name = self.temporary()
        annotation = f": {self.values.annotation(type_)}" if type_ and is_mutable(type_) else ""
        self.line(f"{name}{annotation} = {code.text}")
        return code.renamed(name)

    def own(self, code: Code, type_: t.Type) -> Code:
        """A value that shares nothing: a copy, unless it is fresh."""
        if not code.roots:
            return code
        self.spend(min(self.values.weight(type_), PULSE_WEIGHT))
        return code.renamed(self.values.copy(type_, code))._replace(roots=FRESH, depth=code.depth)

    def bind(self, name: str, type_: t.Type, known: Code) -> tuple[str, bool]:
        """Makes a local. Gives its Python name, and whether that is new to this function."""
        annotation = self.values.annotation(type_)
        is_new = (name, annotation) not in self._python_names
        if is_new:
            self._python_names[name, annotation] = self._names.take(name)
        python_name = self._python_names[name, annotation]
        self._annotations[python_name] = annotation
        roots = (known.roots or frozenset({name})) if is_mutable(type_) else FRESH
        self.locals[name] = known.renamed(python_name)._replace(roots=roots)
        return python_name, is_new

    def argument(self, name: str, type_: t.Type, known: Code | None = None) -> str:
        python_name, _ = self.bind(name, type_, known or Code(""))
        self._args[name] = python_name
        return python_name

    @contextmanager
    def lifetime(self) -> Iterator[None]:
        """Locals that are made inside end here, and so does what was learnt of the others."""
        count, learnt = len(self.locals), len(self._learnt)
        yield
        while len(self._learnt) > learnt:
            self.locals.update([self._learnt.pop()])
        while len(self.locals) > count:
            self.locals.popitem()

    def learn_from(self, node: object) -> None:
        """What follows this code in its block need not test the same indexes again."""
        for name in surely_indexes(node):
            known = self.locals[name]
            if known.low < 0 and name not in self.assigned:
                self._learnt.append((name, known))
                self.locals[name] = known._replace(low=0, high=max(known.high, 0))

    def outliving(self, roots: frozenset[str]) -> frozenset[str]:
        """The roots that are still there when the function has returned."""
        return frozenset(root for root in roots if root not in self.locals or root in self._args)

    def spend(self, weight: float) -> None:
        self.weight += weight
        self.unpaced += weight

    def scan(self, values: int) -> None:
        """Weighs a search or a sum, which is quick and takes no memory."""
        self.spend(min(values / 20, PULSE_WEIGHT))

    def lazily(self, code: Code) -> str:
        """Text to loop over or search. A range is then never made, and weighs nothing."""
        if code.lazy:
            self.spend(-code.size)
        return code.iterable

    def repeat(self, since: float, passes: int) -> bool:
        """Weighs a loop whose body was spent after `since`. True if each pass needs a pulse."""
        more = (self.weight - since + 0.1) * max(passes - 1, 0)
        if more > PULSE_WEIGHT:
            return True
        self.spend(more)
        return False

    def called(self, summary: Summary) -> None:
        self.spend(summary.weight + 0.5)
        self.callee_frames = max(self.callee_frames, summary.frames)

    def signature(self, python_names: Iterable[str]) -> str:
        return ", ".join(f"{name}: {self._annotations[name]}" for name in python_names)

    def set_apart(self, lines: list[Line], type_: t.Type) -> str:
        """Moves code that Python could not nest into a function, and gives the call to it."""
        words = {word for line in lines for word in re.findall(r"\w+", line.text)}
        args = [code.text for code in self.locals.values() if code.text in words]
        name = self.unit.part_name()
        header = f"def {name}({self.signature(args)}) -> {self.values.annotation(type_)}:"
        self.unit.functions += [Line(0, ""), Line(0, header), *lines]
        self.frames += 1
        return call(name, *args)

    def apart(self, code: Code, type_: t.Type) -> Code:
        return code.renamed(self.set_apart([Line(1, f"return {code.text}", self.at)], type_), ATOM)

    def child(self) -> "Scope":
        """A function that carries on with this one's locals. `absorb` takes it back."""
        child = Scope(self.unit, self.at, self.observed)
        child.locals, child.counters, child.old = dict(self.locals), self.counters, self.old
        child.policy, child.results, child._args = self.policy, self.results, self._args
        child._names, child._annotations = Names(self._names), self._annotations
        child.gives, child.assigned = self.gives, self.assigned
        return child

    def absorb(self, child: "Scope") -> None:
        self.spend(child.weight)
        self.frames += child.frames
        self.callee_frames = max(self.callee_frames, child.callee_frames)

    def finish(
        self, name: str, gives: str = "None", takes: str | None = None, paced: bool = False
    ) -> Summary:
        """Adds the function to the module. A `paced` one sends its own pulse if it is heavy."""
        weight = min(self.weight, 4 * PULSE_WEIGHT)
        head = [f"nonlocal {', '.join(sorted(self.rebound))}"] if self.rebound else []
        if paced and weight > PULSE_WEIGHT:
            head.append(PULSE)
            weight = 0
        takes = self.signature(self._args.values()) if takes is None else takes
        self.unit.functions += [Line(0, ""), Line(0, f"def {name}({takes}) -> {gives}:")]
        self.unit.functions += [Line(1, text) for text in head]
        self.unit.functions += self.lines or [Line(1, "pass")]
        frames = self.frames + self.callee_frames
        self.unit.frames = max(self.unit.frames, frames)
        result = either(name, ATOM, self.results)
        shares_args = not result.roots.isdisjoint(self._args)
        result = result._replace(roots=result.roots.difference(self._args))
        return Summary(result, shares_args, FRESH, weight, frames)
