"""Prints expressions."""

from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr, Op, Var
from playspec._codegen.names import Names
from playspec._codegen.python.operations import (
    AND,
    ATOM,
    COMPARISON,
    FORMS,
    OR,
    PRODUCT,
    TERNARY,
    UNARY,
    Source,
)
from playspec._codegen.python.spelling import Spelling, string, tuple_of
from playspec.spec._shared import MAX_LENGTH, types as t

# CPython compares ints of one 30-bit digit much faster than longer ones.
_ONE_DIGIT = 2**30 - 1


class Expressions:
    """Those of one function."""

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self._names = Names(spelling.names)
        self._locals: dict[Var, str] = {}
        self._temporaries = 0

    def name(self, var: Var) -> str:
        name = self.spelling.shared.get(var) or self._locals.get(var)
        if name is None:
            name = self._locals[var] = self._names.take(var.name) if var.name else self._temporary()
        return name

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"_{self._temporaries}"

    def source(self, value: Expr) -> Source:
        match value:
            case Var():
                return Source(self.name(value))
            case Op():
                return self._operation(value)
            case Const():
                return self._constant(value)
            case ir.Call():
                return self._call(value)
            case ir.Hook():
                owner = self.spelling.streams[value.stream] if value.stream else "observer"
                args = ", ".join([self.source(arg).text for arg in value.args])
                return Source(f"{owner}.{value.name}({args})")
            case _:
                assert_never(value)

    def _constant(self, const: Const) -> Source:
        value = const.value
        if isinstance(value, str):
            return Source(string(value))
        if isinstance(const.type, t.RowType) and self.spelling.readable:
            return Source(self.spelling.rows[const.type.table][int(value or 0)])
        return Source("math.inf" if value == float("inf") else repr(value), _binds(value))

    def _twice(self, value: Expr, source: Source) -> tuple[str, str]:
        """Text that computes a value, and text that reads it again."""
        if isinstance(value, Const | Var):
            return source.text, source.text
        name = self._temporary()
        return f"({name} := {source.text})", name

    def _call(self, call: ir.Call) -> Source:
        name = self.spelling.functions[call.function]
        sources = list(map(self.source, call.args))
        args = [it.text for it in sources]
        if call.function.cases is not None:
            key, args[0] = self._twice(call.args[0], sources[0])
            name += f"[{key}]" if isinstance(call.args[0].type, t.RowType) else f"[{key}[0]]"
        return Source(f"{name}({', '.join(args)})")

    def _operation(self, op: Op) -> Source:
        form = FORMS.get(op.name)
        if form is None:
            return self._special(op)
        if op.name == "not" and isinstance(inner := op.args[0], Op) and inner.name == "contains":
            return Source("{:sum} not in {:sum}".format(*map(self.source, inner.args)), COMPARISON)
        args = [self.source(arg) for arg in op.args]
        if op.name in ("min", "max") and len(args) == 2 and not self.spelling.readable:
            (first, a), (second, b) = map(self._twice, op.args, args)
            sign = "<" if op.name == "min" else ">"
            return Source(f"{a} if {first} {sign} {second} else {b}", TERNARY)
        words = {"all": ", ".join([arg.text for arg in args])}
        if op.label:
            words |= {"label": string(op.label), "stream": self.spelling.streams.get(op.label, "")}
        if op.checks and form.checked:
            return Source(form.checked.format(*args, **words))
        text = form.plain.format(*args, **words)
        if op.checks and op.name in ("add", "sub", "mul"):
            return self._within_range(text, op.checks)
        return Source(text, form.binds, form.lazy and form.lazy.format(*args, **words))

    def _within_range(self, text: str, checks: int) -> Source:
        if self.spelling.readable:
            return Source(f"checked({text})")
        # One name serves every check: its value is used before anything else runs.
        low = f"{-_ONE_DIGIT} < " if checks & ir.LOW else ""
        high = f" < {_ONE_DIGIT}" if checks & ir.HIGH else ""
        return Source(f"_n if {low}(_n := {text}){high} else checked(_n)", TERNARY)

    def _index(self, op: Op) -> str:
        """One that Python will not read from the end of the list."""
        index = self.source(op.args[1]).text
        if not op.checks & ir.LOW:
            return index
        if self.spelling.readable:
            return f"forward({index})"
        if isinstance(op.args[1], Const | Var):
            return f"{index} if {index} >= 0 else {MAX_LENGTH}"
        return f"_n if (_n := {index}) >= 0 else {MAX_LENGTH}"

    def _special(self, op: Op) -> Source:
        spelling, source, args = self.spelling, self.source, op.args
        match op.name:
            case "field":
                assert isinstance(args[0].type, t.RecordType)
                slot = spelling.slots[args[0].type.record][op.label]
                return Source(f"{source(args[0]):atom}.{slot}")
            case "item":
                return Source(f"{source(args[0]):atom}[{self._index(op)}]")
            case "take":
                return Source(f"{source(args[0]):atom}.pop({self._index(op)})")
            case "and":
                return Source(" and ".join([f"{source(it):not}" for it in args]), AND)
            case "or":
                return Source(" or ".join([f"{source(it):and}" for it in args]), OR)
            case "format":
                return self._format(args)
            case "record":
                return Source(f"{spelling.annotation(op.type)}({', '.join(self._texts(args))})")
            case "id" | "row_json":
                texts = "ids" if op.name == "id" else "json"
                return Source(f"{spelling.table(args[0].type)}.{texts}[{source(args[0])}]")
            case "rows":
                rows = f"range(len({spelling.table(ir.item_type(op.type))}.ids))"
                return Source(f"list({rows})", lazy=rows)
            case "list_json":
                item = ir.item_type(args[0].type)
                is_row = isinstance(item, t.RowType)
                write = f"{spelling.table(item)}.json_of" if is_row else f"{item}_json"
                texts = f'",".join(map({write}, {source(args[0])}))'
                return Source(f'"[%s]" % ({texts},)', PRODUCT)
            case "pick":
                ids = f", {spelling.table(op.type)}.ids" if isinstance(op.type, t.RowType) else ""
                return Source(f"{spelling.streams[op.label]}.pick({source(args[0]):lazy}{ids})")
            case "tuple":
                return Source(tuple_of(self._texts(args)))
            case "event" | "question":
                return Source(tuple_of([string(op.label), *self._texts(args)]))
            case "action":
                rows_by_id = [
                    Op(t.TEXT, "id", [it]) if isinstance(it.type, t.RowType) else it for it in args
                ]
                return Source(tuple_of([string(op.label), *self._texts(rows_by_id)]))
            case "seat_of":
                return self._typed(op, f"{source(args[0])}[1]")
            case "argument":
                value = f"{source(args[0])}[{int(source(args[1]).text) + 1}]"
                if args[0].type is ir.QUESTION:
                    return self._typed(op, value)
                by_id = args[0].type is ir.ACTION and isinstance(op.type, t.RowType)
                return Source(f"{spelling.table(op.type)}.rows[{value}]" if by_id else value)
            case "is_event":
                names = ", ".join(self._texts(args[1:]))
                return Source(f"{source(args[0])}[0] in {{{names}}}", COMPARISON)
            case "attempt":
                call, fallback = args
                assert isinstance(call, ir.Call)
                texts = ", ".join(self._texts([fallback, *call.args]))
                return Source(f"attempted({spelling.functions[call.function]}, {texts})")
        raise KeyError(op.name)

    def _typed(self, op: Op, text: str) -> Source:
        """A part of a tuple, whose type an export tells to type checkers."""
        if not self.spelling.readable:
            return Source(text)
        return Source(f'cast("{self.spelling.annotation(op.type)}", {text})')

    def _texts(self, values: list[Expr]) -> list[str]:
        return [self.source(value).text for value in values]

    def _format(self, parts: list[Expr]) -> Source:
        pattern, values = [], []
        for part in parts:
            if isinstance(part, Const):
                pattern.append(str(part.value).replace("%", "%%"))
            else:
                pattern.append("%s")
                values.append(self.source(part).text)
        if pattern == ["%s"]:
            return Source(f"str({values[0]})")
        return Source(f"{string(''.join(pattern))} % {tuple_of(values)}", PRODUCT)


def _binds(value: float | None) -> int:
    return UNARY if value is not None and value < 0 else ATOM
