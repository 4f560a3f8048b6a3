"""Prints expressions."""

import math
import re

from playspec._codegen import ir
from playspec._codegen.ir import Const, Expr, Op, Var
from playspec._codegen.lua.operations import FORMS, Form
from playspec._codegen.lua.source import (
    AND,
    ATOM,
    COMPARISON,
    CONCAT,
    OR,
    PREFIX,
    PRODUCT,
    SUM,
    UNARY,
    Source,
    built,
    list_of,
    member,
    pieces,
    string,
    table_of,
)
from playspec._codegen.lua.spelling import MAX_ARGUMENTS, RESERVED, Spelling, helper
from playspec._codegen.names import Names
from playspec.spec._shared import MAX_INT, types as t

_HELPER = re.compile(r"\$(\w+)")
_OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
# Each operand of `..` or of a call takes a register.
_MAX_OPERANDS = 28


def literal(value: int | float | str | None) -> Source:
    if isinstance(value, str):
        return Source(string(value), ATOM)
    if value is None or isinstance(value, bool):
        return Source({None: "nil", True: "true", False: "false"}[value], ATOM)
    text = repr(value).replace("inf", "math.huge")
    return Source(text, UNARY if math.copysign(1, value) < 0 else ATOM)


def plus(number: Source, amount: int) -> Source:
    if number.text.removeprefix("-").isdecimal():
        return literal(int(number.text) + amount)
    sign = "-" if amount < 0 else "+"
    return built(f"{number:sum} {sign} {abs(amount)}", SUM, [number])


def negation(test: Expr) -> Expr:
    if isinstance(test, Op) and test.name == "not":
        return test.args[0]
    if isinstance(test, Op) and test.name in _OPPOSITES and test.args[0].type != t.REAL:
        return Op(t.BOOL, _OPPOSITES[test.name], test.args)
    return Op(t.BOOL, "not", [test])


class Expressions:
    """Those of one function. `at` is the place of the statement that they are in."""

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.at: str | None = None
        self.names_rows = True
        self.locals: dict[Var, str] = {}
        self._names = Names(RESERVED)
        self._temporaries = 0

    def name(self, var: Var) -> str:
        if var.is_shared:
            return self.spelling.variable(var)
        if var not in self.locals:
            self.locals[var] = self.fresh(var.name)
        return self.locals[var]

    def fresh(self, wanted: str = "") -> str:
        self._temporaries += not wanted
        return self._names.take(wanted or f"_{self._temporaries}")

    def source(self, value: Expr) -> Source:
        match value:
            case Var():
                return Source(self.name(value), size=2)
            case Const(t.RowType(table), int(row)):
                note = f" --[[{self.spelling.spec.tables[table].rows[row]}]]"
                return Source(f"{row + 1}{note * self.names_rows}", ATOM)
            case Const():
                return literal(value.value)
            case Op():
                return self._special(value) or self.formed(value, FORMS[value.name])
            case ir.Call():
                return self.call(self.spelling.function(value.function), value.args)
        raise TypeError(value)

    def call(self, function: str, args: list[Expr], *before: Source) -> Source:
        sources = self._sources(args)
        if len(args) > MAX_ARGUMENTS:
            sources = [list_of(sources)]
        parts = [*before, Source("g"), *sources]
        return built(f"{function}({', '.join([it.text for it in parts])})", PREFIX, parts)

    def formed(self, op: Op, form: Form, args: list[Source] | None = None) -> Source:
        args = self._sources(op.args) if args is None else args
        checked = form.checked if op.checks else None
        pattern = _HELPER.sub(lambda it: helper(it[1]), checked or form.plain)
        at = op.at or self.at
        text = pattern.format(
            *args,
            all=", ".join([arg.text for arg in args]),
            at=f", {string(at or '')}" if op.checks or op.name == "ticked" else "",
            stream=f"g.{self.spelling.streams.get(op.label)}",
        )
        return built(text, PREFIX if checked else form.binds, args)

    def _sources(self, values: list[Expr]) -> list[Source]:
        return [self.source(value) for value in values]

    def _special(self, op: Op) -> Source | None:
        table, args = self.spelling.table, op.args
        match op.name:
            case "field":
                return self.formed(op, Form(f"{{0:prefix}}{member(op.label)}"))
            case "item":
                items, index = self._sources(args)
                if op.checks:
                    return self.formed(op, Form("$item({all}{at})"), [items, index])
                return self.formed(op, FORMS["entry"], [items, plus(index, 1)])
            case "mod" if not op.checks and _is_plain_remainder(op):
                return self.formed(op, Form("{0:product} % {1:unary}", PRODUCT))
            case "range_stop" if not op.checks:
                return self.source(args[1])
            case "len" if args[0].type == t.TEXT:
                return self.formed(op, Form("$length({0})"))
            case "min" | "max" | "real_min" | "real_max" if len(args) > _MAX_OPERANDS:
                extreme = "least" if op.name.endswith("min") else "greatest"
                return self.formed(op, Form(f"${extreme}({{0}})"), [list_of(self._sources(args))])
            case "not" if isinstance(args[0], Op) and args[0].name in _OPPOSITES:
                return self.source(negation(args[0])) if args[0].args[0].type != t.REAL else None
            case "and" | "or":
                return _chain(op.name, self._sources(args))
            case "is_event":
                name = self.formed(op, Form("{0:prefix}[1]"), [self.source(args[0])])
                test = Form("{0} == {1}", COMPARISON)
                tests = [self.formed(op, test, [name, it]) for it in self._sources(args[1:])]
                return _chain("or", tests)
            case "format":
                return self._format(op)
            case "list":
                items = list_of(self._sources(args))
                return self.formed(op, Form("$fitted({0}{at})"), [items]) if op.checks else items
            case "record":
                assert isinstance(op.type, t.RecordType)
                fields = self.spelling.spec.records[op.type.record].fields
                return table_of(zip(fields, self._sources(args), strict=True))
            case "id" | "row_json":
                texts = "ids" if op.name == "id" else "json"
                return self.formed(op, Form(f"{table(args[0].type)}.{texts}[{{0}}]"))
            case "rows":
                return self.formed(op, Form(f"$range(1, #{table(ir.item_type(op.type))}.ids + 1)"))
            case "action" | "event" | "question":
                if op.name == "action":
                    args = [Op(t.TEXT, "id", [it]) if _is_row(it) else it for it in args]
                if op.name == "question" or args[1:] or (args and not _is_small(args[0])):
                    return list_of([literal(op.label), *self._sources(args)])
                made = self.spelling.reused(op.name, op.label, len(args))
                return self.formed(op, Form(made + "[{0}]" * len(args)), self._sources(args))
            case "argument":
                value = f"{{0:prefix}}[{int(self.source(args[1]).text) + 2}]"
                by_id = args[0].type is ir.ACTION and _is_row(op)
                return self.formed(op, Form(f"{table(op.type)}.rows[{value}]" if by_id else value))
            case "param":
                return Source(f"params{member(op.label)}", size=2)
            case "attempt":
                call, fallback = args
                assert isinstance(call, ir.Call)
                before = self.source(fallback), Source(self.spelling.function(call.function))
                return self.call(helper("attempt"), call.args, *before)
        return None

    def _format(self, op: Op) -> Source:
        parts: list[Expr] = []
        for part in op.args:
            if not isinstance(part, Const):
                parts.append(part)
            elif parts and isinstance(before := parts[-1], Const):
                parts[-1] = Const(t.TEXT, f"{before.value}{part.value}")
            else:
                parts.append(Const(t.TEXT, str(part.value)))
        texts = [
            self.source(it)
            if it.type == t.TEXT
            else self.formed(op, Form("$int_text({0})"), [self.source(it)])
            for it in parts
        ]
        if len(texts) > _MAX_OPERANDS:
            return self.formed(op, Form("table.concat({0})"), [list_of(texts)])
        if len(texts) == 1:
            return texts[0]
        return built(" .. ".join([f"{it:sum}" for it in texts]), CONCAT, texts)


def _chain(word: str, tests: list[Source]) -> Source:
    if len(tests) == 1:
        return tests[0]
    runs = pieces(tests)
    if len(runs) > 1:
        return _chain(word, [_chain(word, run) for run in runs])
    text = f" {word} ".join([f"{it:and}" for it in tests])
    return built(text, AND if word == "and" else OR, tests, 1)


def _is_small(value: Expr) -> bool:
    is_id = isinstance(value, Op) and value.name == "id"
    return is_id or not (ir.is_mutable(value.type) or value.type == t.TEXT)


def _is_row(value: Expr) -> bool:
    return isinstance(value.type, t.RowType)


def _is_plain_remainder(op: Op) -> bool:
    """Whether `%` is exact: see `mod` in `runtime/numbers.lua`."""
    if not op.known:
        return False
    is_small = sum(max(-it.low, it.high) for it in op.known) <= MAX_INT
    return is_small or all(it.low >= 0 for it in op.known)
