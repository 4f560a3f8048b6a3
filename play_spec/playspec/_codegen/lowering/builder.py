"""Builds one function's statements."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr, Op, Var
from playspec._codegen.operations import OPERATIONS
from playspec.spec._shared import types as t

TRUE, FALSE = Const(t.BOOL, True), Const(t.BOOL, False)
ABSENT = Const(t.TEXT, None)
Choice: TypeAlias = tuple[Callable[[], Expr], Callable[[], object]]
"""What writes a test, and what writes the code that follows when it holds."""

# Parsers nest each `elif` in the one before, and none nests without limit.
_MAX_BRANCHES = 12
_MAX_NESTED_ELSES = 3
_MAX_EXPRESSION_DEPTH = 30
_Item = TypeVar("_Item")


def number(value: int) -> Const:
    return Const(t.INT, value)


def text(value: str) -> Const:
    return Const(t.TEXT, value)


def depth_over(args: Sequence[Expr]) -> int:
    return max([arg.depth for arg in args]) + 1 if args else 1


def op(type_: ir.Type, name: str, *args: Expr, label: str = "") -> Op:
    """An operation that is known not to fault."""
    return Op(type_, name, list(args), label, depth=depth_over(args))


def call(function: ir.Function, *args: Expr) -> ir.Call:
    return ir.Call(function.returns, function, list(args), depth_over(args))


def negation(test: Expr) -> Op:
    return op(t.BOOL, "not", test)


def formatted(parts: Iterable[Expr | str]) -> Expr:
    """Texts and ints as one text."""
    args: list[Expr] = []
    for part in parts:
        if isinstance(part, Op) and part.name == "format":
            args += part.args
        elif part != "":
            args.append(text(part) if isinstance(part, str) else part)
    if len(args) == 1 and args[0].type == t.TEXT:
        return args[0]
    return op(t.TEXT, "format", *args) if args else text("")


def json_list(items: Iterable[Expr | str]) -> Expr:
    return formatted(["[", *[part for item in items for part in (",", item)][1:], "]"])


def json_object(entries: Iterable[tuple[str, Expr]]) -> Expr:
    """The keys are names, which need no escapes."""
    parts = [part for key, value in entries for part in (",", f'"{key}":', value)]
    return formatted(["{", *parts[1:], "}"])


class Builder:
    """Statements go to the end of `block`, with the place `at`."""

    def __init__(self, at: str | None = None) -> None:
        self.at = at
        self.block: ir.Block = []

    def add(self, statement: ir.Statement) -> None:
        self.block.append(statement)

    def op(self, type_: ir.Type, name: str, *args: Expr, label: str = "") -> Op:
        """An operation with all its checks."""
        checks = ir.ALL if OPERATIONS[name].faults else 0
        return Op(type_, name, list(args), label, self.at, checks, depth_over(args))

    def do(self, value: Expr) -> None:
        if not isinstance(value, Const | Var):
            self.add(ir.Do(self.at, value))

    def set(self, place: Var | Op, value: Expr) -> None:
        self.add(ir.Set(self.at, place, value))

    def give(self, value: Expr | None) -> None:
        self.add(ir.Return(self.at, value))

    def declare(self, var: Var, value: Expr | None) -> Var:
        self.add(ir.Declare(self.at, var, value))
        return var

    def temporary(self, type_: ir.Type, value: Expr | None = None, name: str = "") -> Var:
        return self.declare(Var(type_, name, "temporary"), value)

    def hold(self, value: Expr) -> Const | Var:
        """Runs now what is used later, or more than once.

        A variable need not be held, since whatever changes one stands alone in its statement.
        """
        return value if isinstance(value, Const | Var) else self.temporary(value.type, value)

    def shallow(self, value: Expr) -> Expr:
        return self.hold(value) if value.depth > _MAX_EXPRESSION_DEPTH else value

    def in_order(
        self, items: Iterable[_Item], write: Callable[[_Item], Expr], *before: Expr
    ) -> list[Expr]:
        """The values `before`, then each item's. When one needs statements of its own, those to
        its left are held first, so that all still run from left to right."""
        values, held, block = list(before), 0, self.block
        for item in items:
            mark = len(block)
            value = write(item)
            if len(block) > mark:
                later = block[mark:]
                del block[mark:]
                values[held:] = map(self.hold, values[held:])
                held = len(values)
                block += later
            values.append(value)
        return values

    @contextmanager
    def inside(self, block: ir.Block) -> Iterator[None]:
        outer, self.block = self.block, block
        yield
        self.block = outer

    def apart(self, write: Callable[[], _Item]) -> tuple[ir.Block, _Item]:
        """The statements that something writes, kept out of the block, and its result."""
        outer, self.block = self.block, []
        result = write()
        block, self.block = self.block, outer
        return block, result

    def when(self, test: Expr) -> ir.Block:
        """Adds an `if`, and gives its body."""
        branch = ir.Branch(self.at, test, [])
        self.add(ir.If(self.at, [branch], []))
        return branch.body

    def each(self, item: Var, source: Expr, index: Var | None = None) -> ir.Block:
        """Adds a loop, and gives its body."""
        loop = ir.Each(self.at, item, index, source, [])
        self.add(loop)
        return loop.body

    def first_of(
        self, choices: Iterable[Choice], otherwise: Callable[[], object] | None = None
    ) -> None:
        """`if`, `elif` and `else`, where a test may need statements and the chain may be long."""
        groups: list[tuple[ir.Block, ir.If]] = []
        for test, then in choices:
            before, holds = self.apart(test)
            branch = ir.Branch(self.at, holds, self.apart(then)[0])
            if before or not groups or len(groups[-1][1].branches) == _MAX_BRANCHES:
                groups.append((before, ir.If(branch.at, [], [])))
            groups[-1][1].branches.append(branch)
        rest = self.apart(otherwise)[0] if otherwise else []
        if len(groups) <= _MAX_NESTED_ELSES:
            for before, statement in reversed(groups):
                statement.otherwise = rest
                rest = [*before, statement]
            self.block += rest
            return
        goes_on = self.declare(Var(t.BOOL, "undecided"), TRUE)
        for before, statement in groups:
            is_last = statement is groups[-1][1]
            statement.otherwise = rest if is_last else [ir.Set(None, goes_on, TRUE)]
            self.when(goes_on).extend([ir.Set(None, goes_on, FALSE), *before, statement])
