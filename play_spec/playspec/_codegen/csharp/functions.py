"""Prints functions and their statements."""

from collections.abc import Iterator, Mapping
from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.csharp.expressions import Expressions
from playspec._codegen.csharp.spelling import Spelling, braced, string
from playspec.spec._shared import types as t


def switch(header: str, key: str, cases: Mapping[str, str], otherwise: str) -> list[str]:
    """A method that picks a statement by its label. Each must leave the method."""
    labels: dict[str, list[str]] = {}
    for label, statement in cases.items():
        labels.setdefault(statement, []).append(f"case {label}:")
    lines = [f"{' '.join(each)} {statement}" for statement, each in labels.items()]
    chosen = braced(f"switch ({key})", lines) if lines else []
    return braced(header, [*chosen, otherwise])


UNREACHABLE = "throw Unreachable();"


def function_lines(spelling: Spelling, function: ir.Function) -> list[str]:
    return _Printer(spelling).function(function)


class _Printer(Expressions):
    _gives: ir.Type

    def function(self, function: ir.Function) -> list[str]:
        spelling, self._gives = self.spelling, function.returns
        takes = ", ".join(f"{spelling.held(it.type)} {self.name(it)}" for it in function.args)
        access = "public override" if function in spelling.overrides else "internal"
        header = (
            f"{access} {spelling.held(function.returns)} {spelling.functions[function]}({takes})"
        )
        if function.cases is not None:
            return self._cases(header, function, function.cases)
        match function.body:
            case [ir.Return(at, value)] if value:
                self.at = at
                return [f"{header} => {self.typed(value, self._gives)};"]
        return braced(header, self._block(function.body))

    def _cases(
        self, header: str, function: ir.Function, cases: Mapping[str, ir.Function]
    ) -> list[str]:
        key, args = function.args[0], ", ".join(map(self.name, function.args))
        if isinstance(key.type, t.RowType):
            chosen = self.name(key)
            labels = [self.spelling.row(key.type.table, row) for row in range(len(cases))]
        else:
            chosen = f"{self.name(key)}.FormIndex"
            labels = [str(self.spelling.compounds[key.type][it].position) for it in cases]
        pattern = "{}; return;" if function.returns is ir.NOTHING else "return {};"
        calls = [pattern.format(f"{self.spelling.functions[it]}({args})") for it in cases.values()]
        return switch(header, chosen, dict(zip(labels, calls, strict=True)), UNREACHABLE)

    def _block(self, block: ir.Block) -> list[str]:
        return [line for statement in block for line in self._statement(statement)]

    def _statement(self, it: ir.Statement) -> Iterator[str]:
        source, self.at = self.source, it.at
        match it:
            case ir.Declare():
                value = self.typed(it.value, it.var.type).text if it.value else "default"
                yield f"{self.spelling.held(it.var.type)} {self.name(it.var)} = {value};"
            case ir.Set(_, ir.Op(name="item", args=[items, index]) as place):
                args = f"{source(items)}, {source(index):sum}, {self.typed(it.value, place.type)}"
                yield f"Put({args}, {self.place(place)});"
            case ir.Set():
                yield f"{source(it.place)} = {self.typed(it.value, it.place.type)};"
            case ir.Do():
                is_call = isinstance(it.value, ir.Call) or it.value.type is ir.NOTHING
                yield f"{'' if is_call else '_ = '}{source(it.value)};"
            case ir.If():
                yield from self._if(it)
            case ir.Return():
                yield f"return {self.typed(it.value, self._gives)};" if it.value else "return;"
            case ir.Each():
                yield from self._each(it)
            case ir.Count():
                yield from braced(self._count(it), self._block(it.body))
            case ir.While():
                yield from braced(f"while ({self.typed(it.test, t.BOOL)})", self._block(it.body))
            case ir.Jump():
                yield f"{it.word};"
            case ir.Fail():
                yield f"throw Fault({string(it.code)}, {self.place()});"
            case ir.Tick():
                yield f"Tick({self.place()});"
            case ir.Unreachable():
                yield UNREACHABLE
            case _:
                assert_never(it)

    def _if(self, it: ir.If) -> Iterator[str]:
        for position, branch in enumerate(it.branches):
            self.at = branch.at
            header = f"{'else if' if position else 'if'} ({self.typed(branch.test, t.BOOL)})"
            body = self._block(branch.body)
            is_exit = len(body) == 1 and isinstance(branch.body[0], ir.Return | ir.Jump | ir.Fail)
            yield from [f"{header} {body[0]}"] if is_exit else braced(header, body)
        if it.otherwise:
            yield from braced("else", self._block(it.otherwise))

    def _each(self, loop: ir.Each) -> Iterator[str]:
        items = self.typed(loop.source, ir.list_of(loop.item.type)).text
        item = f"{self.spelling.held(loop.item.type)} {self.name(loop.item)}"
        if loop.index is None:
            yield from braced(f"foreach ({item} in {items})", self._block(loop.body))
            return
        if not isinstance(loop.source, ir.Var):
            yield f"var {(held := self.temporary())} = {items};"
            items = held
        self.narrow.add(loop.index)
        index = self.name(loop.index)
        header = f"for (int {index} = 0; {index} < {items}.Count; {index}++)"
        yield from braced(header, [f"{item} = {items}[{index}];", *self._block(loop.body)])

    def _count(self, loop: ir.Count) -> str:
        name, type_ = self.name(loop.item), self.spelling.held(loop.item.type)
        start, stop = (
            self.source(it).text if loop.item.type == t.INT else f"({type_}){self.source(it):atom}"
            for it in (loop.start, loop.stop)
        )
        if not isinstance(loop.stop, ir.Const):
            held = self.temporary()
            start, stop = f"{start}, {held} = {stop}", held
        return f"for ({type_} {name} = {start}; {name} < {stop}; {name}++)"
