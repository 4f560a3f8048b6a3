"""Prints functions and their statements."""

from typing import NamedTuple, assert_never

from playspec._codegen import ir
from playspec._codegen.operations import MAX_EVENTS
from playspec._codegen.python.expressions import Expressions
from playspec._codegen.python.spelling import Spelling, dict_of, list_of, string
from playspec.spec._shared import MAX_LENGTH, types as t

_LIMITS = {"push": MAX_LENGTH, "emit": MAX_EVENTS}


class Line(NamedTuple):
    """A line that `rebinds` lists the shared variables that its function sets."""

    indent: int
    text: str
    at: str | None = None
    rebinds: bool = False


def function_lines(spelling: Spelling, function: ir.Function) -> list[Line]:
    name, gives = spelling.functions[function], spelling.annotation(function.returns)
    if function.cases is None:
        return _Printer(spelling).function(function, name, gives)
    cases = [(key, spelling.functions[case]) for key, case in function.cases.items()]
    if isinstance(function.args[0].type, t.RowType):
        table = f"list[Callable[..., {gives}]] = {list_of(case for _, case in cases)}"
    else:
        table = f"dict[str, Callable[..., {gives}]] = {dict_of(cases)}"
    return [Line(0, f"{name}: {table}")]


class _Printer(Expressions):
    def __init__(self, spelling: Spelling) -> None:
        super().__init__(spelling)
        self._lines: list[Line] = []
        self._rebound: set[str] = set()

    def function(self, function: ir.Function, name: str, gives: str) -> list[Line]:
        annotation = self.spelling.annotation
        takes = ", ".join(f"{self.name(arg)}: {annotation(arg.type)}" for arg in function.args)
        head = [Line(0, f"def {name}({takes}) -> {gives}{' | None' * function.optional}:")]
        match function.body:
            case [
                *ticks,
                ir.Declare(_, made, ir.Op(name="list", args=[])),
                ir.Each(_, item, None, ir.Var() as items, [ir.Do(_, ir.Op(name="push") as push)]),
                ir.Return(_, result),
            ] if function.pace == "helper" and result is made:
                # Elsewhere a comprehension would slow every local that it reads.
                loop = f"for {self.name(item)} in {self.name(items)}"
                self._lines += [Line(1, "next(pulse)") for _ in ticks]
                self._lines.append(Line(1, f"return [{self.source(push.args[1]).text} {loop}]"))
            case _:
                self._block(function.body, 1)
        if self._rebound:
            head.append(Line(1, ", ".join(sorted(self._rebound)), rebinds=True))
        return head + self._lines

    def _block(self, block: ir.Block, indent: int) -> None:
        count = len(self._lines)
        for statement in block:
            self._statement(statement, indent)
        if len(self._lines) == count:
            self._lines.append(Line(indent, "pass"))

    def _statement(self, it: ir.Statement, indent: int) -> None:
        def line(text: str) -> None:
            self._lines.append(Line(indent, text, it.at))

        source = self.source
        match it:
            case ir.Declare():
                value = f" = {source(it.value).text}" if it.value else ""
                typed = f": {self.spelling.annotation(it.var.type)}" * self.spelling.readable
                if value or typed:
                    line(f"{self.name(it.var)}{typed}{value}")
            case ir.Set():
                if isinstance(it.place, ir.Var) and it.place.is_shared:
                    self._rebound.add(self.name(it.place))
                line(f"{source(it.place).text} = {source(it.value).text}")
            case ir.Do(_, ir.Op(name="push" | "emit") as op) if self._inlines(op):
                items = f"{source(op.args[0]):atom}"
                line(f"{items}.append({source(op.args[1]).text})")
                line(f"if len({items}) > {_LIMITS[op.name]}: overfull({items})")
            case ir.Do():
                line(source(it.value).text)
            case ir.If():
                for position, branch in enumerate(it.branches):
                    header = f"{'elif' if position else 'if'} {source(branch.test).text}:"
                    self._lines.append(Line(indent, header, branch.at))
                    self._block(branch.body, indent + 1)
                if it.otherwise:
                    line("else:")
                    self._block(it.otherwise, indent + 1)
            case ir.Return():
                line(f"return {source(it.value).text}" if it.value else "return")
            case ir.Each() | ir.Count():
                header, body = self._for(it)
                line(header)
                self._block(body, indent + 1)
            case ir.While():
                line(f"while {source(it.test).text}:")
                self._block(it.body, indent + 1)
            case ir.Jump():
                line(it.word)
            case ir.Fail():
                line(f"raise Trap({string(it.code)}, {string(it.at or '')})")
            case ir.Tick():
                line("next(pulse)")
            case ir.Unreachable():
                line('raise AssertionError("every path returns")')
            case _:
                assert_never(it)

    def _inlines(self, op: ir.Op) -> bool:
        return bool(op.checks) and not self.spelling.readable

    def _for(self, loop: ir.Each | ir.Count) -> tuple[str, ir.Block]:
        if isinstance(loop, ir.Each):
            items = f"{self.source(loop.source):lazy}"
        else:
            ends = self.source(loop.start).text, self.source(loop.stop).text
            from_zero = isinstance(loop.start, ir.Const) and loop.start.value == 0
            items = f"range({', '.join(ends[from_zero:])})"
        body = loop.body
        if (
            body
            and isinstance(tick := body[0], ir.Tick)
            and tick.spare
            and not self.spelling.readable
        ):
            items = f"_l if len(_l := {items}) <= {tick.spare} else paced(_l, pulse)"
            body = body[1:]
        if isinstance(loop, ir.Each) and loop.index:
            names = f"{self.name(loop.index)}, {self.name(loop.item)}"
            return f"for {names} in enumerate({items}):", body
        return f"for {self.name(loop.item)} in {items}:", body
