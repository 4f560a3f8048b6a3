"""Prints functions and their statements."""

from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.lua.expressions import Expressions, negation, plus
from playspec._codegen.lua.operations import Form
from playspec._codegen.lua.source import Source, list_of, member, string, table_of
from playspec._codegen.lua.spelling import MAX_ARGUMENTS, Spelling, helper
from playspec.spec._shared import types as t

# Each `continue` that becomes an `if` nests the rest of its loop.
_MAX_SKIPS = 3
_HEAVY_TICK = 16


def function_lines(spelling: Spelling, function: ir.Function) -> list[str]:
    return _Printer(spelling).function(function)


def _jumps(block: ir.Block) -> list[str]:
    """The words of those that belong to the loop whose body this is."""
    words = [it.word for it in block if isinstance(it, ir.Jump)]
    inner = (each for it in block if isinstance(it, ir.If) for each in ir.blocks_of(it))
    return [*words, *(word for each in inner for word in _jumps(each))]


def _without_skips(body: ir.Block, allowed: int = _MAX_SKIPS) -> ir.Block:
    """Turns `if x: continue` and what follows it into `if not x:` and that."""
    for position, it in enumerate(body if allowed else ()):
        match it:
            case ir.If(at, [ir.Branch(branch_at, test, [ir.Jump(_, "continue")])], []):
                rest = _without_skips(body[position + 1 :], allowed - 1)
                return [
                    *body[:position],
                    ir.If(at, [ir.Branch(branch_at, negation(test), rest)], []),
                ]
    return body


class _Printer(Expressions):
    def __init__(self, spelling: Spelling) -> None:
        super().__init__(spelling)
        self._lines: list[str] = []
        self._indent = 0
        self._stop: str | None = None
        """The flag by which a `break` gets out of the `repeat` that stands in for `continue`."""

    def function(self, function: ir.Function) -> list[str]:
        if len(function.args) > MAX_ARGUMENTS:
            self.locals |= {arg: f"args[{i}]" for i, arg in enumerate(function.args, 1)}
            takes = "g, args"
        else:
            takes = ", ".join(["g", *map(self.name, function.args)])
        head = f"function {self.spelling.function(function)}({takes})"
        if function.cases is None:
            self._line(head)
            self._block(function.body)
        else:
            name, key = f"cases.{self.spelling.names[function]}", function.args[0]
            cases = {
                k: Source(self.spelling.function(it), size=2) for k, it in function.cases.items()
            }
            is_row = isinstance(key.type, t.RowType)
            table = list_of([*cases.values()]) if is_row else table_of(cases.items())
            case = f"{name}[{self.name(key)}{'' if is_row else '[1]'}]"
            self._lines += [f"{name} = {table}", head, f"  return {case}({takes})"]
        return [*self._lines, "end"]

    def _line(self, text: str) -> None:
        self._lines.append("  " * self._indent + text)

    def _block(self, block: ir.Block, *first: str) -> None:
        self._indent += 1
        for text in first:
            self._line(text)
        for statement in block:
            self._statement(statement)
            # Lua allows nothing after these.
            if isinstance(statement, ir.Return | ir.Jump):
                break
        self._indent -= 1

    def _simple(self, text: str) -> None:
        """A line that begins with a bracket would be read as a call of the line before."""
        self._line(f"do {text} end" if text.startswith("(") else text)

    def _statement(self, it: ir.Statement) -> None:
        source, line = self.source, self._line
        self.at = it.at
        match it:
            case ir.Declare(_, ir.Var(kind="temporary"), ir.Op(name="list", args=[])):
                line(f"local {self.name(it.var)} = {helper('roomy')}()")
            case ir.Declare():
                value = f" = {source(it.value)}" if it.value else ""
                line(f"local {self.name(it.var)}{value}")
            case ir.Set(_, ir.Op(name="item", checks=checks) as place, stored) if checks:
                args = [*map(source, place.args), source(stored)]
                self._simple(self.formed(place, Form("$set_item({all}{at})"), args).text)
            case ir.Set():
                self._simple(f"{self._place(it.place)} = {source(it.value)}")
            case ir.Do(_, ir.Op(name="measure" | "unmeasured", args=[values, name, *measured])):
                value = source(measured[0]).text if measured else "nil"
                self._simple(f"{source(values)}[{source(name)}] = {value}")
            case ir.Do():
                done = source(it.value)
                is_call = isinstance(it.value, ir.Call) or it.value.type is ir.NOTHING
                self._simple(done.text if is_call else f"do local _ = {done} end")
            case ir.If():
                for position, branch in enumerate(it.branches):
                    self.at = branch.at
                    line(f"{'elseif' if position else 'if'} {source(branch.test)} then")
                    self._block(branch.body)
                if it.otherwise:
                    line("else")
                    self._block(it.otherwise)
                line("end")
            case ir.Return():
                line(f"return {source(it.value)}" if it.value else "return")
            case ir.Each():
                index = self.fresh() if it.index else "_"
                line(f"for {index}, {self.name(it.item)} in ipairs({source(it.source)}) do")
                first = [f"local {self.name(it.index)} = {index} - 1"] if it.index else []
                self._loop(it.body, *first)
            case ir.Count():
                start, stop = source(it.start), source(it.stop)
                is_row = isinstance(it.item.type, t.RowType)
                start, stop = (plus(start, 1), stop) if is_row else (start, plus(stop, -1))
                line(f"for {self.name(it.item)} = {start}, {stop} do")
                self._loop(it.body)
            case ir.While():
                line(f"while {source(it.test)} do")
                self._loop(it.body)
            case ir.Jump():
                if it.word == "break" and self._stop:
                    line(f"{self._stop} = true")
                line("break")
            case ir.Fail():
                line(f"{helper('trap')}({string(it.code)}, {string(it.at or '')})")
            case ir.Tick():
                at = f", {string(it.at)}" if it.at else ""
                line(f"{helper('tick')}({1 if it.spare else _HEAVY_TICK}{at})")
            case ir.Unreachable():
                pass
            case _:
                assert_never(it)

    def _place(self, place: ir.Var | ir.Op) -> str:
        """Its last step is written here, since a large expression may become a call."""
        if isinstance(place, ir.Var):
            return self.name(place)
        outer = f"{self.source(place.args[0]):prefix}"
        if place.name == "field":
            return outer + member(place.label)
        index = self.source(place.args[1])
        return f"{outer}[{plus(index, 1) if place.name == 'item' else index}]"

    def _loop(self, body: ir.Block, *first: str) -> None:
        """Lua 5.1 has no `continue`, and no `goto` to make one of."""
        outer, body = self._stop, _without_skips(body)
        jumps, self._stop = _jumps(body), None
        if "continue" not in jumps:
            self._block(body, *first)
        else:
            stop = self._stop = self.fresh("stop") if "break" in jumps else None
            self._block([], *first, *([f"local {stop} = false"] if stop else []), "repeat")
            self._indent += 1
            self._block(body)
            self._indent -= 1
            self._block([], "until true", *([f"if {stop} then break end"] if stop else []))
        self._stop = outer
        self._line("end")
