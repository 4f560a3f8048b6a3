"""Which quirks a spec gives a port any chance to make, judged from its code alone."""

from collections.abc import Iterator

from playspec.sim._shared import contested, rules_of
from playspec.spec._shared import Analysis, CheckedSpec, Frozen, code as c, types as t

_GENERATOR = ("int32_generator", "old_multiplier", "draw_before_advance")
_SHUFFLE = ("shuffle_ascending", "shuffle_off_by_one", "stream_restarts")

_BY_OPERATION = {
    "+": ("int32_wrap",),
    "-": ("int32_wrap",),
    "*": ("int32_wrap", "negative_zero"),
    "//": ("truncating_division", "negative_zero"),
    "%": ("remainder_sign", "negative_zero"),
    "sum": ("int32_wrap",),
    "pow": ("int32_wrap",),
    "round_div": ("round_half_even", "round_half_away"),
    "scale": ("truncating_division", "float_scale", "int32_wrap"),
    "compound": ("truncating_division", "float_scale", "int32_wrap"),
    "sort_by": ("unstable_sort", "text_sort"),
    "roll": ("exclusive_roll",),
    "shuffle": _SHUFFLE,
    "bag": _SHUFFLE,
}


def applicable_quirks(spec: CheckedSpec) -> set[str]:
    nodes = list(rules_of(spec))
    names = {name for node in nodes for name in _quirks_of(node)}
    if contested(spec):
        names.add("right_to_left")
    types_in = Analysis(spec).types_in
    shown = [kind for formula in spec.digest.values() for kind in types_in(formula.expr.type)]
    if t.INT in shown:
        names.add("float_format")
    else:
        names.discard("negative_zero")
    if t.TEXT in shown and any(_is_wide_text(node) for node in nodes):
        names.add("escaped_text")
    if len(spec.digest) > 1 or any(_keys(spec, kind) > 1 for kind in shown):
        names.add("key_order")
    if spec.digest:
        names.add("spaced_json")
    return names


def _quirks_of(node: Frozen) -> Iterator[str]:
    match node:
        case c.Arithmetic():
            for operator, _ in node.rest:
                yield from _BY_OPERATION[operator]
        case c.Assign(operator="+=" | "-=" | "*=") if node.target.type == t.INT:
            yield from _BY_OPERATION[node.operator[0]]
        case c.Negate() if not isinstance(node.operand, c.Literal):
            yield "negative_zero"
        case c.BuiltinCall(name="sorted") if node.type == t.ListType(t.INT):
            yield "text_sort"
        case c.BuiltinCall():
            yield from _BY_OPERATION.get(node.name, ())
        case c.Draw():
            yield from (*_GENERATOR, *_BY_OPERATION.get(node.method, ()))
            yield from ("zero_seed",) if node.stream == "main" else ("float_hash", "shared_stream")
    if any(_can_be_shared(value) for value in _kept(node)):
        yield "aliased_lists"


def _kept(node: Frozen) -> tuple[c.Expr, ...]:
    """The values that a node has to copy."""
    match node:
        case c.Let() | c.Assign(operator="="):
            return (node.value,)
        case c.For():
            return (node.source,)
        case c.ListMethod() | c.FunctionCall() | c.ColumnCall() | c.Emit() | c.Ask():
            return node.args
        case c.BuiltinCall(name="repeat"):
            return (node,) if _is_compound(node.args[0].type) else ()
        case c.ListLiteral():
            return node.items
        case c.RecordLiteral():
            return tuple(value for _, value in node.fields)
        case c.Comprehension():
            return (node.item,)
    return ()


def _can_be_shared(value: c.Expr) -> bool:
    if isinstance(value, c.ListLiteral | c.RecordLiteral | c.Comprehension | c.AllRows):
        return False
    if isinstance(value, c.BuiltinCall | c.Concat | c.Draw) and isinstance(value.type, t.ListType):
        # A new list, which can still share its items.
        return _is_compound(value.type.item)
    return _is_compound(value.type)


def _is_compound(kind: t.Type) -> bool:
    return isinstance(kind, t.ListType | t.RecordType | t.MapType)


def _is_wide_text(node: Frozen) -> bool:
    return isinstance(node, c.Literal) and isinstance(node.value, str) and not node.value.isascii()


def _keys(spec: CheckedSpec, kind: t.Type) -> int:
    if isinstance(kind, t.RecordType):
        return len(spec.records[kind.record].fields)
    return len(spec.tables[kind.table].rows) if isinstance(kind, t.MapType) else 0
