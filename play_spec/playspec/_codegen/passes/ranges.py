"""Bounds every int and every length, and drops the checks that cannot fail.

A derived value that is then short and unable to fault is inlined.
"""

from math import prod
from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.ir import ANY, Bounds, Const, Expr, Op, Var
from playspec._codegen.passes.bounds import NO_VALUE, either, holding, part, result_of
from playspec._codegen.passes.writes import Writes
from playspec.spec._shared import MAX_INT, MAX_LENGTH, CheckedSpec, types as t

# A host gives up long before a local that moves by small steps could overflow.
_COUNTER_STEP, _COUNTER_START, _COUNTER_BOUND = 1000, 2**40, 2**50
_INLINED_SIZE = 30
_INLINED = {"add", "sub", "mul", "neg", "len", "field", "lt", "le", "gt", "ge", "not", "and", "or"}


class Ranges:
    def __init__(self, spec: CheckedSpec) -> None:
        self._spec = spec
        self._results: dict[ir.Function, Bounds] = {}
        self._inlined: dict[ir.Function, Expr] = {}
        self._changed: set[Var] = set()
        self._moves: dict[Var, set[str]] = {}
        self._returned: list[Bounds] = []
        self._learnt: list[tuple[Var, Bounds]] = []
        self._passes: list[int] = []
        self._loops_outside: dict[Var, int] = {}

    def start(self, var: Var) -> None:
        if isinstance(var.initial, Op) and var.initial.name == "list":
            bounds = self._value(var.initial)
            var.bounds = bounds if var.kind == "constant" else ANY

    def run(self, function: ir.Function, writes: Writes) -> None:
        self._changed, self._moves = writes[function], _moves(function.body)
        self._returned = [self._results[case] for case in (function.cases or {}).values()]
        for arg in function.args:
            arg.bounds = arg.like.bounds if arg.like else ANY
        self._block(function.body)
        self._results[function] = either(self._returned) if self._returned else ANY
        match function.body:
            case [ir.Return(_, Var() | Op() as value)] if function.may_inline:
                parts = ir.parts_of([value])
                if len(parts) <= _INLINED_SIZE and all(map(_is_harmless, parts)):
                    self._inlined[function] = value

    def _block(self, block: ir.Block) -> None:
        mark = len(self._learnt)
        for statement in block:
            self._statement(statement)
        self._forget(mark)

    def _forget(self, mark: int) -> None:
        while len(self._learnt) > mark:
            var, bounds = self._learnt.pop()
            var.bounds = bounds

    def _statement(self, it: ir.Statement) -> None:
        match it:
            case ir.Declare():
                self._declare(it.var, NO_VALUE if it.value is None else self._value(it.value))
            case ir.Set():
                self._set(it)
            case ir.Do():
                self._value(it.value)
            case ir.If():
                mark = None
                for branch in it.branches:
                    self._value(branch.test)
                    mark = len(self._learnt) if mark is None else mark
                    self._block(branch.body)
                self._block(it.otherwise)
                self._forget(mark or 0)
            case ir.Return():
                self._returned += [self._value(it.value)] if it.value else []
            case ir.Each():
                items = self._value(it.source)
                it.item.bounds = part(items)
                if it.index:
                    it.index.bounds = Bounds(0, max(items.size - 1, 0))
                self._loop(it, items.size)
            case ir.Count():
                start, stop = self._value(it.start), self._value(it.stop)
                it.item.bounds = Bounds(start.low, max(start.low, stop.high - 1))
                is_rows = isinstance(it.item.type, t.RowType)
                self._loop(it, stop.high if is_rows else min(stop.high - start.low, MAX_LENGTH))
            case ir.While():
                self._value(it.test)
                self._loop(it, self._value(it.limit).high)
            case ir.Jump() | ir.Fail() | ir.Tick() | ir.Unreachable():
                pass
            case _:
                assert_never(it)

    def _loop(self, loop: ir.Loop, passes: int) -> None:
        loop.passes = max(passes, 0)
        self._passes.append(loop.passes)
        self._block(loop.body)
        self._passes.pop()

    def _declare(self, var: Var, value: Bounds) -> None:
        self._loops_outside[var] = len(self._passes)
        var.bounds = var.like.bounds if var.like else value
        if var.part_of:
            var.bounds = ANY
        elif var.kind == "local" and var in self._changed:
            moves, var.bounds = self._moves.get(var, {"set"}), ANY
            if "set" not in moves and max(abs(value.low), abs(value.high)) <= _COUNTER_START:
                low = -_COUNTER_BOUND if "sub" in moves else value.low
                var.bounds = Bounds(low, _COUNTER_BOUND if "add" in moves else value.high)

    def _times(self, var: Var) -> int:
        """How often this point can be passed in one life of the variable."""
        return prod(self._passes[self._loops_outside[var] :])

    def _set(self, it: ir.Set) -> None:
        place, mark = it.place, len(self._learnt)
        if isinstance(place, Op):
            # Either side may run first, so neither's checks can rest on the other's.
            self._value(it.value)
            self._forget(mark)
            self._value(place)
            return
        value = self._value(it.value)
        if place.kind == "constant":
            place.bounds = value
        elif place.kind == "temporary" and _move(it) == "add":
            most = place.bounds.high + self._times(place) * (value.high - place.bounds.high)
            place.bounds = Bounds(place.bounds.low, min(most, MAX_INT))
        elif place.kind == "temporary":
            place.bounds = either((place.bounds, value))

    def _value(self, value: Expr) -> Bounds:
        if isinstance(value, Var):
            return value.bounds
        if isinstance(value, Const):
            if type(value.value) is int:
                return Bounds(value.value, value.value, 0, 0)
            return Bounds(0, 0, len(value.value), 0) if isinstance(value.value, str) else ANY
        if isinstance(value, Op):
            return self._operation(value)
        self._arguments(value.args)
        return self._results.get(value.function, ANY) if isinstance(value, ir.Call) else ANY

    def _arguments(self, args: list[Expr], may_skip: bool = False) -> list[Bounds]:
        known, mark = [], 0
        for position, arg in enumerate(args):
            known.append(self._value(arg))
            if isinstance(arg, ir.Call):
                args[position] = self._inlined.get(arg.function, arg)
            if not position:
                mark = len(self._learnt)
            elif may_skip:
                self._forget(mark)
        return known

    def _operation(self, op: Op) -> Bounds:
        op.known = self._arguments(op.args, op.name in ("and", "or", "choose", "attempt"))
        if op.name == "item":
            self._learn(op.args[1])
        elif op.name in ("push", "extend", "insert"):
            self._grow(op)
        elif op.name in ("position", "rows"):
            row = op.args[0].type if op.args else ir.item_type(op.type)
            assert isinstance(row, t.RowType)
            count = len(self._spec.tables[row.table].rows)
            return Bounds(0, count - 1, min(count, MAX_LENGTH))
        return result_of(op)

    def _learn(self, index: Expr) -> None:
        """What has served as an index is not negative in the code that is sure to follow."""
        is_fixed = isinstance(index, Var) and not (index.is_shared or index in self._changed)
        if isinstance(index, Var) and is_fixed and index.bounds.low < 0:
            self._learnt.append((index, index.bounds))
            index.bounds = Bounds(0, max(index.bounds.high, 0))

    def _grow(self, op: Op) -> None:
        items = op.args[0]
        if not isinstance(items, Var) or items.kind != "temporary" or items.part_of:
            return
        if op.name != "push":
            items.bounds = ANY
            return
        size = items.bounds.size + self._times(items)
        if size <= MAX_LENGTH:
            op.checks = 0
        items.bounds = either((items.bounds, holding(op.known[1], size)))


def _is_harmless(value: Expr) -> bool:
    if isinstance(value, Op):
        is_scalar_test = value.name in ("eq", "ne") and not ir.is_mutable(value.args[0].type)
        return not value.checks and (value.name in _INLINED or is_scalar_test)
    return isinstance(value, Const | Var)


def _move(it: ir.Set) -> str:
    """`add` or `sub` if it moves its variable by a small step, else `set`."""
    value = it.value
    if not (isinstance(value, Op) and value.name in ("add", "sub") and value.args[0] is it.place):
        return "set"
    match value.args[1]:
        case Const(_, int(step)) if 0 <= step <= _COUNTER_STEP:
            return value.name
        case Op(_, "int"):
            return value.name
    return "set"


def _moves(body: ir.Block) -> dict[Var, set[str]]:
    moves: dict[Var, set[str]] = {}
    for it in ir.statements_in(body):
        if isinstance(it, ir.Set) and isinstance(it.place, Var) and it.place.kind == "local":
            moves.setdefault(it.place, set()).add(_move(it))
    return moves
