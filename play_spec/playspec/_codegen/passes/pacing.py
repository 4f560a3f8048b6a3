"""Weighs the work that code may do, in values handled, and adds ticks where it could be slow."""

from playspec._codegen import ir
from playspec._codegen.ir import TICK_WORK, Const, Expr, Op, Var
from playspec._codegen.lowering.helpers import Helpers
from playspec._codegen.operations import OPERATIONS
from playspec._codegen.passes.bounds import result_of
from playspec.spec._shared import MAX_LENGTH, types as t

_NODE_WORK = 0.2
_FEW_PASSES = 16
_SCANS_PER_VALUE = 20


class Pacing:
    """`deepest` is the longest chain of calls."""

    def __init__(self, helpers: Helpers) -> None:
        self.deepest = 0
        self._helpers = helpers
        self._frames: dict[ir.Function, int] = {}
        self._callee_frames = 0
        self._work = 0.0
        self._unticked = 0.0

    def run(self, function: ir.Function) -> None:
        cases = (function.cases or {}).values()
        self._work, self._unticked = max((it.work for it in cases), default=0), 0
        self._callee_frames = max((self._frames[it] for it in cases), default=0)
        self._block(function.body)
        function.work = 0 if function.pace == "once" else min(self._work, 4 * TICK_WORK)
        if function.pace == "itself" and function.work > TICK_WORK:
            function.body.insert(0, ir.Tick(None))
            function.work = 0
        self._frames[function] = self._callee_frames + 1
        self.deepest = max(self.deepest, self._callee_frames + 1)

    def _spend(self, work: float) -> None:
        self._work += work
        self._unticked += work

    def _block(self, block: ir.Block) -> None:
        paced: ir.Block = []
        for statement in block:
            if self._unticked > 4 * TICK_WORK:
                paced.append(ir.Tick(statement.at))
                self._unticked = 0
            paced.append(statement)
            since = self._work
            self._spend(_NODE_WORK)
            for value in ir.values_of(statement):
                self._value(value, statement.at)
            # A `while` runs its test in every pass.
            since = since if isinstance(statement, ir.While) else self._work
            for inner in ir.blocks_of(statement):
                self._block(inner)
            if isinstance(statement, (ir.Each, ir.Count, ir.While)):
                self._repeat(statement, self._work - since + _NODE_WORK)
        block[:] = paced

    def _repeat(self, loop: ir.Loop, each: float) -> None:
        passes = loop.passes
        if each * (passes - 1) > TICK_WORK:
            # Most lists are short, and then one test does for all the passes.
            is_light = not isinstance(loop, ir.While) and each * _FEW_PASSES <= TICK_WORK
            passes = _FEW_PASSES if is_light else 0
            loop.body.insert(0, ir.Tick(loop.at, passes))
        self._spend(each * max(passes - 1, 0))

    def _value(self, value: Expr, at: str | None) -> None:
        if isinstance(value, (Const, Var)):
            return
        for position, arg in enumerate(value.args):
            self._value(arg, at)
            if self._unticked > 16 * TICK_WORK and _may_tick_after(value, position):
                value.args[position] = Op(arg.type, "ticked", [arg], at=at)
                self._unticked = 0
        work = _NODE_WORK
        if isinstance(value, ir.Call):
            work += value.function.work
            self._callee_frames = max(self._callee_frames, self._frames.get(value.function, 1))
        elif isinstance(value, Op) and OPERATIONS[value.name].work:
            work += min(self._operation(value), TICK_WORK)
        self._spend(work)

    def _operation(self, op: Op) -> float:
        work = OPERATIONS[op.name].work
        if work == "heavy":
            return TICK_WORK
        if work == "make" and op.name in ("range", "repeat", "concat", "concat_text") and op.known:
            return result_of(op).size
        if op.name == "rows":
            return MAX_LENGTH / _SCANS_PER_VALUE
        weight = 0.0
        for position, arg in enumerate(op.args):
            if isinstance(arg.type, t.ListType):
                size = op.known[position].size if op.known else MAX_LENGTH
                each = self._helpers.weight(arg.type.item) if work == "scan" else 1
                weight = max(weight, size * each)
            elif ir.is_mutable(arg.type):
                weight = max(weight, self._helpers.weight(arg.type))
        return weight / _SCANS_PER_VALUE if work == "scan" else weight


def _may_tick_after(value: Op | ir.Call | ir.Hook, position: int) -> bool:
    """Not after a place, which must stay one, nor in a call that is only attempted."""
    arg = value.args[position]
    is_attempt = isinstance(value, Op) and value.name == "attempt"
    return not (is_attempt or isinstance(arg, Const) or ir.root_of(arg))
