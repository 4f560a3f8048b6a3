"""Prints expressions."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from playspec._codegen import ir
from playspec._codegen.csharp.operations import (
    AND,
    ATOM,
    FORMS,
    OR,
    PRODUCT,
    SUM,
    TERNARY,
    UNARY,
    WIDE_ARGUMENT,
    Source,
)
from playspec._codegen.csharp.signatures import wanted_types
from playspec._codegen.csharp.spelling import Compound, Spelling, camel, string
from playspec._codegen.ir import Const, Expr, Op, Var
from playspec._codegen.names import Names
from playspec.spec._shared import types as t

_FEW = 8
_OPPOSITES = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def _listed(sources: Sequence[Source]) -> str:
    """Without brackets, `a < b, c > (d)` would be read as a generic call."""
    texts = [f"{it:sum}" if " < " in it.text else it.text for it in sources[:-1]]
    return ", ".join([*texts, *(it.text for it in sources[-1:])])


def _is_plain_read(value: Expr) -> bool:
    if isinstance(value, Op):
        is_read = value.name in ("entry", "field") and not value.checks
        return is_read and all(map(_is_plain_read, value.args))
    return isinstance(value, Var | Const)


class Expressions:
    """Those of one function. `at` is the place of the statement that is being printed."""

    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.at: str | None = None
        self.narrow: set[Var] = set()
        self._names = Names(spelling.names)
        self._locals: dict[Var, str] = {}
        self._temporaries = 0

    def name(self, var: Var) -> str:
        name = self.spelling.shared.get(var) or self._locals.get(var)
        if name is None:
            name = self._names.take(camel(var.name)) if var.name else self.temporary()
            self._locals[var] = name
        return name

    def temporary(self) -> str:
        self._temporaries += 1
        return f"_{self._temporaries}"

    def place(self, op: Op | None = None) -> str:
        return string((op and op.at) or self.at or "")

    def source(self, value: Expr) -> Source:
        if isinstance(value, Var):
            return Source(self.name(value), narrow=value in self.narrow)
        if isinstance(value, Const):
            return self._constant(value)
        if isinstance(value, Op):
            return self._operation(value)
        assert isinstance(value, ir.Call)
        args = self._each_as(value.args, (it.type for it in value.function.args))
        return Source(f"{self.spelling.functions[value.function]}({_listed(args)})")

    def typed(self, value: Expr, wanted: ir.Type) -> Source:
        """The value for a place of that type, which differs only as `ir.most_decided` says."""
        if self.spelling.held(value.type) == self.spelling.held(wanted):
            return self.source(value)
        if isinstance(value, Op) and value.name == "list" and isinstance(wanted, t.ListType):
            return self._list(Op(wanted, "list", value.args, at=value.at, checks=value.checks))
        return Source(self._converted(f"{self.source(value):atom}", value.type, wanted))

    def _converted(self, text: str, found: ir.Type, wanted: ir.Type) -> str:
        if not (isinstance(found, t.ListType) and isinstance(wanted, t.ListType)):
            return f"Never<{self.spelling.held(wanted)}>({text})"
        item = self.temporary()
        return f"{text}.ConvertAll({item} => {self._converted(item, found.item, wanted.item)})"

    def _each_as(self, values: Sequence[Expr], types: Iterable[ir.Type]) -> list[Source]:
        return [self.typed(*pair) for pair in zip(values, types, strict=True)]

    def _arguments(self, op: Op) -> list[Source]:
        return self._each_as(op.args, wanted_types(op))

    def _made(self, kind: Compound, parts: Sequence[Expr]) -> str:
        args = self._each_as(parts, (it.type for it in kind.parts.values()))
        return f"new {kind.name}({_listed(args)})"

    def _constant(self, const: Const) -> Source:
        value = const.value
        if value is None or isinstance(value, str):
            return Source("null" if value is None else string(value))
        if isinstance(value, bool):
            return Source("true" if value else "false")
        if isinstance(const.type, t.RowType):
            return Source(self.spelling.row(const.type.table, int(value)))
        binds = UNARY if value < 0 else ATOM
        if isinstance(value, float):
            return Source(repr(value).replace("inf", "double.PositiveInfinity"), binds)
        is_small = abs(value) < 2**31
        return Source(f"{value}" if is_small else f"{value}L", binds, is_small)

    def _operation(self, op: Op) -> Source:
        if op.name not in FORMS:
            return self._special(op)
        if plainer := self._plainer(op):
            return plainer
        form, args = FORMS[op.name], self._arguments(op)
        wide = WIDE_ARGUMENT.get(op.name)
        if wide is not None and all(it.narrow for it in args[wide:]):
            args[wide] = args[wide].widened()
        held, is_list = self.spelling.held, isinstance(op.type, t.ListType | t.MapType)
        words = {
            "all": _listed(args),
            "at": self.place(op),
            "stream": self.spelling.streams.get(op.label),
            "type": held(op.type),
            "item": held(ir.item_type(op.type)) if is_list else None,
        }
        if op.checks and form.checked:
            return Source(form.checked.format(*args, **words))
        return Source(form.plain.format(*args, **words), form.binds, form.narrow)

    def _plainer(self, op: Op) -> Source | None:
        """What a person would write, where that does the same."""
        inner = op.args[0] if op.name == "not" else None
        if isinstance(inner, Op) and inner.name in _OPPOSITES:
            return self._operation(Op(t.BOOL, _OPPOSITES[inner.name], inner.args))
        if op.name in ("div", "mod") and op.known and op.known[0].low >= 0:
            divisor = op.args[1]
            if isinstance(divisor, Const) and type(divisor.value) is int and divisor.value > 0:
                left, sign = self.source(op.args[0]), "/" if op.name == "div" else "%"
                return Source(f"{left.widened():product} {sign} {divisor.value}", PRODUCT)
        return None

    def _special(self, op: Op) -> Source:
        spelling, source, args = self.spelling, self.source, op.args
        match op.name:
            case "field":
                assert isinstance(args[0].type, t.RecordType)
                field = spelling.records[args[0].type.record].parts[op.label].field
                return Source(f"{source(args[0]):atom}.{field}")
            case "and":
                return Source(" && ".join(f"{it:equality}" for it in self._arguments(op)), AND)
            case "or":
                return Source(" || ".join(f"{it:equality}" for it in self._arguments(op)), OR)
            case "format":
                return self._format(args)
            case "list":
                return self._list(op)
            case "record":
                assert isinstance(op.type, t.RecordType)
                return Source(self._made(spelling.records[op.type.record], args))
            case "id" | "row_json":
                texts = "Ids" if op.name == "id" else "Quoted"
                return Source(f"{spelling.shape(args[0].type)}.{texts}[{source(args[0]):index}]")
            case "list_json":
                item = ir.item_type(args[0].type)
                is_row = isinstance(item, t.RowType)
                write = f", _row => {spelling.shape(item)}.Quoted[(int)_row]" if is_row else ""
                return Source(f"ListJson({source(args[0])}{write})")
            case "rows":
                row = ir.item_type(op.type)
                return Source(f"{spelling.shape(row)}.All<{spelling.held(row)}>()")
            case "param":
                value = f"ParamValues[{list(spelling.spec.params).index(op.label)}]"
                return Source(f"{value} != 0", TERNARY) if op.type == t.BOOL else Source(value)
            case "action" | "event":
                kind = spelling.compounds[op.type][op.label]
                if op.name == "action" and [it.type for it in kind.parts.values()] == [t.INT]:
                    return Source(f"{kind.name}.Of({source(args[0])})")
                if op.name == "event" and self._is_only_shown(op):
                    return Source(f"IsUnwatched ? null : {self._made(kind, args)}", TERNARY)
                is_shared = op.name == "action" and not args
                return Source(f"{kind.name}.Only" if is_shared else self._made(kind, args))
            case "question":
                made = self._made(spelling.compounds[op.type][op.label], args[1:])
                return Source(f"{made} {{ Seat = {source(args[0]):index} }}")
            case "argument":
                return self._argument(op)
            case "is_event":
                kinds = spelling.compounds[args[0].type]
                names = [kinds[str(it.value)].name for it in args if isinstance(it, Const)]
                return Source(f"{source(args[0]):atom} is {' or '.join(names)}", TERNARY)
            case "attempt":
                return Source(f"Attempt(() => {source(args[0])}, {source(args[1])})")
        raise KeyError(op.name)

    def _is_only_shown(self, event: Op) -> bool:
        """No rule listens for it, and working out its arguments can neither fault nor draw."""
        is_heard = any(rule.on == event.label for rule in self.spelling.spec.rules)
        return not is_heard and all(map(_is_plain_read, event.args))

    def _argument(self, op: Op) -> Source:
        whole = op.args[0]
        position = int(self.source(op.args[1]).text) - (whole.type is ir.QUESTION)
        if position < 0:
            return Source(f"{self.source(whole):atom}.Seat", narrow=True)
        kind = self.spelling.compounds[whole.type][op.label]
        field = list(kind.parts.values())[position].field
        return Source(f"(({kind.name}){self.source(whole):atom}).{field}")

    def _list(self, op: Op) -> Source:
        type_, items = self.spelling.held(op.type), _listed(self._arguments(op))
        if not op.args:
            return Source(f"new {type_}()")
        if len(op.args) <= _FEW:
            return Source(f"new {type_} {{ {items} }}")
        # An array of literals is stored as data, where a list would take a call for each.
        made = f"new {type_}(new {self.spelling.held(ir.item_type(op.type))}[] {{ {items} }})"
        return Source(f"Fitted({made}, {self.place(op)})" if op.checks else made)

    def _format(self, parts: list[Expr]) -> Source:
        texts: list[Source] = []
        for is_fixed, run in groupby(parts, lambda it: isinstance(it, Const)):
            if is_fixed:
                fixed = "".join(str(it.value) for it in run if isinstance(it, Const))
                texts.append(Source(string(fixed)))
            else:
                texts += [
                    self.source(it) if it.type == t.TEXT else Source(f"Text({self.source(it)})")
                    for it in run
                ]
        if len(texts) > _FEW:
            return Source(f"string.Concat({_listed(texts)})")
        return Source(" + ".join(f"{it:product}" for it in texts), SUM)
