"""For each type: code that copies, compares, searches and writes it."""

from collections.abc import Callable
from graphlib import TopologicalSorter

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Function, Var, is_mutable, item_type, record_in
from playspec._codegen.lowering.builder import (
    FALSE,
    TRUE,
    Builder,
    call,
    formatted,
    json_object,
    negation,
    number,
    op,
    text,
)
from playspec._codegen.program import Target
from playspec.spec._shared import MAX_LENGTH, CheckedSpec, types as t

_RECORD_WEIGHT = 8
_TEXT_WEIGHT = 10_000
_HEAVY_ITEM = 100
_TEXTS = t.ListType(t.TEXT)
_SCALAR_JSON: dict[type, str] = {
    t.IntType: "format",
    t.BoolType: "bool_text",
    t.TextType: "quoted",
    t.RowType: "row_json",
    t.RealType: "real_json",
}


def _types_for(job: str, args: tuple[Expr, ...]) -> list[ir.Type]:
    """A helper serves every later call too, so a `[]` must not decide what it takes."""
    searched = {"contains": 1, "index": 0, "count": 0}.get(job)
    items = (item_type(it.type) if i == searched else it.type for i, it in enumerate(args))
    item = ir.most_decided(items)
    return [ir.list_of(item) if i == searched else item for i in range(len(args))]


class Helpers:
    """Writes a function for a type the first time that one is needed."""

    def __init__(self, spec: CheckedSpec, target: Target) -> None:
        self._spec = spec
        self._target = target
        self.functions: dict[tuple[str, ir.Type], Function] = {}
        held = {
            name: [inner for it in record.fields.values() if (inner := record_in(it.type))]
            for name, record in spec.records.items()
        }
        self.records = list(TopologicalSorter(held).static_order())
        self._record_weights: dict[tuple[str, bool], int] = {}
        for record in self.records:
            for written in (False, True):
                fields = spec.records[record].fields.values()
                weight = sum(self.weight(field.type, written) for field in fields)
                self._record_weights[record, written] = min(weight + _RECORD_WEIGHT, 2**40)

    def weight(self, type_: ir.Type, written: bool = False) -> int:
        """How many values it holds at most. Text is shared: it weighs only when `written`."""
        if isinstance(type_, t.ListType):
            return min(MAX_LENGTH * self.weight(type_.item, written), 2**40)
        if isinstance(type_, t.MapType):
            rows = self._spec.tables[type_.table].rows
            return min(len(rows) * self.weight(type_.value, written), 2**40)
        if isinstance(type_, t.RecordType):
            return self._record_weights[type_.record, written]
        return _TEXT_WEIGHT if written and isinstance(type_, t.TextType) else 1

    def copy(self, value: Expr) -> Expr:
        """A deep copy, which no pass drops unless the value is flat."""
        if ir.is_flat(value.type):
            return op(value.type, "copy", value)
        return self._call("copy", self._copy, value) if is_mutable(value.type) else value

    def json(self, value: Expr) -> Expr:
        """The text of its canonical JSON."""
        type_ = value.type
        if not is_mutable(type_):
            return op(t.TEXT, _SCALAR_JSON[type(type_)], value)
        is_plain = isinstance(type_, t.ListType) and ir.is_flat(type_) and type_.item != t.TEXT
        if is_plain and self._target.writes_lists:
            return op(t.TEXT, "list_json", value)
        return self._call("json", self._json, value)

    def shown(self, value: Expr) -> Expr:
        """The text that a player sees."""
        match value.type:
            case t.TextType():
                return value
            case t.RowType():
                return op(t.TEXT, "id", value)
            case t.ListType():
                return self._call("shown", self._shown, value)
        return self.json(value)

    def equal(self, left: Expr, right: Expr) -> Expr:
        if self.compares(left.type):
            return op(t.BOOL, "eq", left, right)
        return self._call("equal", self._equal, left, right)

    def unequal(self, left: Expr, right: Expr) -> Expr:
        if self.compares(left.type):
            return op(t.BOOL, "ne", left, right)
        return negation(self.equal(left, right))

    def contains(self, item: Expr, items: Expr) -> Expr:
        if self.compares(item.type):
            return op(t.BOOL, "contains", item, items)
        return self._call("contains", self._contains, item, items)

    def index(self, items: Expr, item: Expr) -> Expr:
        if self.compares(item.type):
            return op(t.INT, "index", items, item)
        return self._call("index", self._index, items, item)

    def count(self, items: Expr, item: Expr) -> Expr:
        if self.compares(item.type):
            return op(t.INT, "count", items, item)
        return self._call("count", self._count, items, item)

    def keys(self, items: Expr) -> Expr:
        """A text for each item, the same for equal ones."""
        return self._call("keys", lambda out, it: self._map(out, it, self.json, _TEXTS), items)

    def compares(self, type_: ir.Type) -> bool:
        """Whether the target's own equality will do."""
        return self._target.deep_equality or not is_mutable(type_)

    def _call(self, job: str, write: Callable[..., Expr], *args: Expr) -> Expr:
        types = _types_for(job, args)
        type_ = types[0]
        if (job, type_) not in self.functions:
            out = Builder()
            takes = [Var(it, name) for it, name in zip(types, ("value", "other"), strict=False)]
            is_text = job in ("json", "shown", "keys")
            weight = max(self.weight(it, is_text) for it in types)
            if weight > ir.TICK_WORK:
                out.add(ir.Tick(None))
            result = write(out, *takes)
            out.give(result)
            words = str(type_).replace("[", "list_").replace("{", "map_").replace(": ", "_")
            name, work = f"_{job}_{words.rstrip(']}')[:60]}", min(weight, ir.TICK_WORK)
            function = Function(name, takes, result.type, out.block, pace="helper", work=work)
            self.functions[job, type_] = function
        return call(self.functions[job, type_], *args)

    def _each(
        self, out: Builder, items: Var, index: Var | None = None, written: bool = False
    ) -> tuple[Var, ir.Block]:
        item = Var(item_type(items.type), "item")
        body = out.each(item, items, index)
        is_heavy = self.weight(item.type, written) > _HEAVY_ITEM
        if is_heavy and self.weight(items.type, written) > ir.TICK_WORK:
            body.append(ir.Tick(None))
        return item, body

    def _map(
        self, out: Builder, items: Var, convert: Callable[[Expr], Expr], type_: ir.Type
    ) -> Expr:
        results = out.temporary(type_, op(type_, "list"), "results")
        item, body = self._each(out, items, written=type_ is _TEXTS)
        body.append(ir.Do(None, op(ir.NOTHING, "push", results, convert(item))))
        return results

    def _fields(self, record: Var) -> list[ir.Op]:
        assert isinstance(record.type, t.RecordType)
        fields = self._spec.records[record.type.record].fields
        return [op(field.type, "field", record, label=name) for name, field in fields.items()]

    def _copy(self, out: Builder, value: Var) -> Expr:
        if isinstance(value.type, t.RecordType):
            return op(value.type, "record", *map(self.copy, self._fields(value)))
        return self._map(out, value, self.copy, value.type)

    def _json(self, out: Builder, value: Var) -> Expr:
        type_ = value.type
        if isinstance(type_, t.RecordType):
            parts = {field.label: field for field in self._fields(value)}
        elif isinstance(type_, t.MapType):
            parts = {
                name: op(type_.value, "entry", value, ir.Const(t.RowType(type_.table), row))
                for row, name in enumerate(self._spec.tables[type_.table].rows)
            }
        else:
            texts = self._map(out, value, self.json, _TEXTS)
            return formatted(["[", op(t.TEXT, "join", texts, text(",")), "]"])
        return json_object((key, self.json(parts[key])) for key in sorted(parts))

    def _shown(self, out: Builder, items: Var) -> Expr:
        return op(t.TEXT, "join", self._map(out, items, self.shown, _TEXTS), text(", "))

    def _equal(self, out: Builder, left: Var, right: Var) -> Expr:
        if isinstance(left.type, t.RecordType):
            for pair in zip(self._fields(left), self._fields(right), strict=True):
                out.when(self.unequal(*pair)).append(ir.Return(None, FALSE))
            return TRUE
        lengths = op(t.INT, "len", left), op(t.INT, "len", right)
        out.when(self.unequal(*lengths)).append(ir.Return(None, FALSE))
        index = Var(t.INT, "position")
        item, body = self._each(out, left, index)
        with out.inside(body):
            other = op(item.type, "item", right, index)
            out.when(self.unequal(item, other)).append(ir.Return(None, FALSE))
        return TRUE

    def _contains(self, out: Builder, item: Var, items: Var) -> Expr:
        return op(t.BOOL, "ge", self.index(items, item), number(0))

    def _index(self, out: Builder, items: Var, wanted: Var) -> Expr:
        index = Var(t.INT, "position")
        item, body = self._each(out, items, index)
        with out.inside(body):
            out.when(self.equal(item, wanted)).append(ir.Return(None, index))
        return number(-1)

    def _count(self, out: Builder, items: Var, wanted: Var) -> Expr:
        total = out.temporary(t.INT, number(0), "total")
        item, body = self._each(out, items)
        with out.inside(body), out.inside(out.when(self.equal(item, wanted))):
            out.set(total, op(t.INT, "add", total, number(1)))
        return total
