"""Drops the copies that nobody could tell from sharing, and makes the others deep.

A value's roots are the variables whose lists and records it may share. One with none is fresh.
"""

from typing import NamedTuple, assert_never

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr, Op, Var
from playspec._codegen.lowering.helpers import Helpers
from playspec._codegen.operations import OPERATIONS
from playspec._codegen.passes.writes import Writes

Roots = frozenset[Var]
FRESH: Roots = frozenset()


class _Result(NamedTuple):
    """What a function's result may share."""

    roots: Roots = FRESH
    shares_args: bool = False


class Ownership:
    def __init__(self, helpers: Helpers) -> None:
        self._helpers = helpers
        self._results: dict[ir.Function, _Result] = {}
        self._roots: dict[Var, Roots] = {}
        self._writes: Writes = {}
        self._returned: set[Var] = set()

    def start(self, var: Var) -> None:
        if var.initial:
            var.initial = self._value(var.initial)[0]

    def run(self, function: ir.Function, writes: Writes) -> None:
        self._writes, self._returned, self._roots = writes, set(), {}
        self._block(function.body)
        cases = [self._results[case] for case in (function.cases or {}).values()]
        shared = frozenset(var for var in self._returned if var.is_shared)
        shares_args = not self._returned.isdisjoint(function.args)
        self._results[function] = _Result(
            shared.union(*(it.roots for it in cases)),
            shares_args or any(it.shares_args for it in cases),
        )

    def _block(self, block: ir.Block) -> None:
        last_write: dict[Var, int] | None = None
        for position, it in enumerate(block):
            if isinstance(it, ir.Declare) and it.var.kind == "local" and _is_copy(it.value):
                if last_write is None:
                    last_write = {
                        var: i for i, each in enumerate(block) for var in self._writes[each]
                    }
                self._let(it, last_write, position)
            else:
                self._statement(it)

    def _let(self, it: ir.Declare, last_write: dict[Var, int], position: int) -> None:
        """A local shares its value for as long as neither it nor the value's owner can change."""
        assert isinstance(it.value, Op)
        value, roots = self._value(it.value.args[0])
        if roots and any(last_write.get(var, -1) > position for var in (it.var, *roots)):
            value, roots = self._copied(it.value, value), FRESH
        it.value = value
        if roots:
            self._roots[it.var] = roots

    def _statement(self, it: ir.Statement) -> None:
        match it:
            case ir.Declare():
                it.value, roots = self._value(it.value) if it.value else (None, FRESH)
                if roots or it.var.kind == "temporary":
                    self._roots[it.var] = roots
            case ir.Set():
                it.value, roots = self._value(it.value)
                self._value(it.place)
                self._store(it.place, roots)
            case ir.Do():
                it.value = self._value(it.value)[0]
            case ir.Return():
                it.value, roots = self._value(it.value) if it.value else (None, FRESH)
                self._returned |= roots
            case ir.If():
                for branch in it.branches:
                    branch.test = self._value(branch.test)[0]
            case ir.Each():
                it.source, roots = self._lent(it.source, self._writes[it])
                if roots:
                    self._roots[it.item] = roots
            case ir.Count():
                it.start, it.stop = self._value(it.start)[0], self._value(it.stop)[0]
            case ir.While():
                it.test = self._value(it.test)[0]
            case ir.Jump() | ir.Fail() | ir.Tick() | ir.Unreachable():
                pass
            case _:
                assert_never(it)
        for block in ir.blocks_of(it):
            self._block(block)

    def _store(self, place: Expr, roots: Roots) -> None:
        """Only a temporary is ever given what it does not own."""
        if roots and isinstance(place, Var) and place.kind == "temporary":
            self._roots[place] |= roots

    def _copied(self, copy: Op, value: Expr) -> Expr:
        copy.args[0] = value
        return copy if ir.is_flat(value.type) else self._helpers.copy(value)

    def _lent(self, value: Expr, changed: set[Var]) -> tuple[Expr, Roots]:
        """A value that is only read needs its copy only if what it shares changes meanwhile."""
        if not (isinstance(value, Op) and value.name == "copy"):
            return self._value(value)
        inner, roots = self._value(value.args[0])
        return (inner, roots) if roots.isdisjoint(changed) else (self._copied(value, inner), FRESH)

    def _value(self, value: Expr) -> tuple[Expr, Roots]:
        if isinstance(value, Const):
            return value, FRESH
        if isinstance(value, Var):
            if not ir.is_mutable(value.type):
                return value, FRESH
            return value, self._roots[value] if value in self._roots else frozenset((value,))
        if isinstance(value, Op) and value.name == "copy":
            inner, roots = self._value(value.args[0])
            return self._copied(value, inner) if roots else inner, FRESH
        args, shared = value.args, []
        for position, arg in enumerate(args):
            if isinstance(value, ir.Call):
                args[position], roots = self._lent(arg, value.function.writes)
            else:
                args[position], roots = self._value(arg)
            shared.append(roots)
        if isinstance(value, Op) and value.name == "push":
            self._store(args[0], shared[1])
        return value, self._shared(value, shared) if ir.is_mutable(value.type) else FRESH

    def _shared(self, value: Op | ir.Call | ir.Hook, args: list[Roots]) -> Roots:
        if isinstance(value, ir.Hook):
            return FRESH.union(*(args[position] for position in value.shares))
        if isinstance(value, ir.Call):
            result = self._results.get(value.function, _Result())
            return result.roots.union(*args) if result.shares_args else result.roots
        gives = OPERATIONS[value.name].gives
        if gives == "own" or (gives == "new" and ir.is_flat(value.type)):
            return FRESH
        # An event or a question is not mutable, yet the lists and records in it are its own.
        if value.name == "argument" and (root := ir.root_of(value.args[0])):
            return frozenset((root,))
        return FRESH.union(*args)


def _is_copy(value: Expr | None) -> bool:
    return isinstance(value, Op) and value.name == "copy"
