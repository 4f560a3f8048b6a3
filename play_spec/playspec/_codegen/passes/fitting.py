"""Splits a function that is too deep or long for the target, and thins one with too many locals.

Nothing is recursive, so a local can become a shared variable wherever two functions need it.
"""

from playspec._codegen import ir
from playspec._codegen.ir import Function, Var
from playspec._codegen.lowering.builder import call, number, op
from playspec._codegen.program import Program, Target
from playspec.spec._shared import types as t

_GO_ON, _RETURN = 0, 1
_JUMPS = {"break": 2, "continue": 3}
_LOCALS_OF_A_LOOP = 6
_BLOCKS_OF_AN_IF = 13


def fit(function: Function, target: Target, program: Program) -> list[Function]:
    """The function, after any parts that it now calls."""
    fitting = _Fitting(target, program)
    if target.max_size and _size(function.body) > target.max_size:
        fitting.shorten(function.body, target.max_size // _BLOCKS_OF_AN_IF)
        # Each part is one statement or a few, so to split it again would never end.
        target = target._replace(max_size=None)
    fitting.block(function.body, 0, 0, len(function.args))
    if fitting.parts and function.returns is not ir.NOTHING and not ir.ends(function.body):
        function.body.append(ir.Unreachable(None))
    for part in fitting.parts:
        _set_in_place_of_declare(part.body)
    parts = [it for part in fitting.parts for it in fit(part, target, program)]
    if parts or fitting.has_shared:
        _set_in_place_of_declare(function.body)
    return [*parts, function]


class _Fitting:
    def __init__(self, target: Target, program: Program) -> None:
        self._target = target
        self._program = program
        self._declared: set[Var] = set()
        self._result: Var | None = None
        self.parts: list[Function] = []
        self.has_shared = False

    def block(self, block: ir.Block, depth: int, loops: int, locals_: int) -> None:
        target = self._target
        fitted: ir.Block = []
        for it in block:
            inner = ir.blocks_of(it)
            is_loop = bool(inner) and not isinstance(it, ir.If)
            inside = locals_ + _LOCALS_OF_A_LOOP * is_loop
            is_full = is_loop and (loops >= target.max_loops or inside > target.max_locals)
            if inner and (depth >= target.max_depth or is_full):
                fitted += self._set_apart([it])
                continue
            fitted.append(it)
            if isinstance(it, ir.Declare) and not it.var.is_shared:
                self._declared.add(it.var)
                # Room is kept for one loop, which could otherwise never be entered.
                if locals_ + _LOCALS_OF_A_LOOP < target.max_locals:
                    locals_ += 1
                else:
                    self._share(it.var)
            for each in inner:
                self.block(each, depth + 1, loops + is_loop, inside)
        block[:] = fitted

    def shorten(self, block: ir.Block, most: int) -> None:
        """Moves runs of statements out of each block that is larger, from the innermost on."""
        for it in block:
            if isinstance(it, ir.Declare):
                self._declared.add(it.var)
            for inner in ir.blocks_of(it):
                self.shorten(inner, most)
        while _size(block) > most:
            runs: list[ir.Block] = []
            room = 0
            for it in block:
                if (size := _size([it])) > room:
                    runs.append([])
                    room = most
                runs[-1].append(it)
                room -= size
            block[:] = [it for run in runs for it in self._set_apart(run)]

    def _share(self, var: Var) -> Var:
        var.kind, self.has_shared = "shared", True
        self._program.variables.append(var)
        return var

    def _set_apart(self, body: ir.Block) -> ir.Block:
        """Its part returns how to go on: past it, out of the function, or by a jump."""
        at, own = body[0].at, set()
        used: dict[Var, None] = {}
        for it in ir.statements_in(body):
            parts = ir.parts_of(ir.values_of(it))
            used.update({var: None for var in parts if isinstance(var, Var)})
            own.update(_bound_by(it))
        # What the part declares at its top may be used after it.
        used.update({it.var: None for it in body if isinstance(it, ir.Declare)})
        before: ir.Block = []
        args: list[Var] = []
        for var in used:
            if var in self._declared and not var.is_shared:
                self._share(var)
            elif not (var.is_shared or var in own):
                args.append(var)
        # Arguments and loop variables stay local where they are, and the part reads copies.
        if len(args) + 2 * _LOCALS_OF_A_LOOP > self._target.max_locals:
            twins = {var: self._share(Var(var.type, var.name)) for var in args}
            before += [ir.Set(None, twin, var) for var, twin in twins.items()]
            _rename(body, twins)
            args = []
        exits: dict[int, ir.Statement] = {}
        self._redirect(body, exits, in_loop=False)
        body.append(ir.Return(None, number(_GO_ON)))
        self.parts.append(Function("_part", args, t.INT, body))
        running = call(self.parts[-1], *args)
        if not exits:
            return [*before, ir.Do(at, running)]
        how = self._share(Var(t.INT, "_exit"))
        branches = [ir.Branch(None, op(t.BOOL, "eq", how, number(k)), [exits[k]]) for k in exits]
        return [*before, ir.Set(at, how, running), ir.If(None, branches, [])]

    def _redirect(self, block: ir.Block, exits: dict[int, ir.Statement], in_loop: bool) -> None:
        redirected: ir.Block = []
        for it in block:
            for inner in ir.blocks_of(it):
                self._redirect(inner, exits, in_loop or not isinstance(it, ir.If))
            if isinstance(it, ir.Return):
                if it.value:
                    self._result = self._result or self._share(Var(it.value.type, "_result"))
                    redirected.append(ir.Set(it.at, self._result, it.value))
                exits[_RETURN] = ir.Return(None, self._result)
                it = ir.Return(it.at, number(_RETURN))
            elif isinstance(it, ir.Jump) and not in_loop:
                exits[_JUMPS[it.word]] = it
                it = ir.Return(it.at, number(_JUMPS[it.word]))
            redirected.append(it)
        block[:] = redirected


def _size(block: ir.Block) -> int:
    return sum(1 + len(ir.parts_of(ir.values_of(it))) for it in ir.statements_in(block))


def _bound_by(statement: ir.Statement) -> list[Var]:
    if isinstance(statement, ir.Each):
        return [statement.item, statement.index] if statement.index else [statement.item]
    if isinstance(statement, ir.Count):
        return [statement.item]
    return [statement.var] if isinstance(statement, ir.Declare) else []


def _rename(body: ir.Block, twins: dict[Var, Var]) -> None:
    """Makes code read each variable's twin."""
    for it in ir.statements_in(body):
        for holder in (it, *(it.branches if isinstance(it, ir.If) else ())):
            for name, value in list(vars(holder).items()):
                if isinstance(value, Var) and value in twins:
                    setattr(holder, name, twins[value])
        for value in ir.parts_of(ir.values_of(it)):
            if not isinstance(value, ir.Const | Var):
                value.args[:] = [twins.get(a, a) if isinstance(a, Var) else a for a in value.args]


def _set_in_place_of_declare(block: ir.Block) -> None:
    kept: ir.Block = []
    for it in block:
        for inner in ir.blocks_of(it):
            _set_in_place_of_declare(inner)
        if not (isinstance(it, ir.Declare) and it.var.is_shared):
            kept.append(it)
        elif it.value:
            kept.append(ir.Set(it.at, it.var, it.value))
    block[:] = kept
