"""Changes that a hand makes in porting, beyond those that `mutate` tries."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from .._analysis import Analysis, Site
from .._model import code as c
from .._model.sections import VerbArgument
from .._model.spec import CheckedSpec
from .._model.types import BOOL, INT, ListType
from .._spelling import spell
from .blocks import acts, locals_in
from .nodes import constant, is_written, row_literal, unused_name, value_of
from .operators import chain_of, is_condition

_REORDERING = ("sorted", "sort_by", "reversed", "unique", "slice")
_MOST_ITEMS = 30


def slips(site: Site) -> Iterator[c.Expr]:
    """Each has the node's type."""
    if is_condition(site):
        yield constant(False)
    if isinstance(site.node, c.Expr):
        yield from _regrouped(site.node)
        yield from _other_items(site.node, site)
    match node := site.node:
        case c.Arithmetic(first=first, rest=rest):
            (operator, second), later = rest[0], rest[1:]
            for index in range(len(rest)):
                yield chain_of(first, (*rest[:index], *rest[index + 1 :]))
            yield chain_of(second, ((operator, first), *later) if operator in "-//%" else later)
            if rest[-1][0] in ("-", "//"):
                yield bounded("max", constant(int(rest[-1][0] == "//")), node)
        case c.Concat(parts=parts):
            for index in range(len(parts)):
                left = (*parts[:index], *parts[index + 1 :])
                yield node.replace(parts=left) if left[1:] else left[0]
            yield node.replace(parts=parts[::-1])
        case c.Logic(operands=clauses):
            yield from (node.replace(operands=it) for it in _with_a_draw_moved(clauses))
        case c.Conditional(branches=[(condition, value)]):
            yield node.replace(branches=((condition, node.otherwise),), otherwise=value)
        case c.Draw(method="shuffle", args=[items]):
            yield items
            yield c.BuiltinCall(node.type, "reversed", (node,))
        case c.Comprehension(clauses=[c.ForClause() as outer, c.ForClause() as inner, *tests]):
            if not locals_in(inner.source) & {outer.name, outer.index}:
                yield node.replace(clauses=(inner, outer, *tests))
        case c.BuiltinCall(args=[items, *_]) if node.name in _REORDERING:
            yield items
        case c.BuiltinCall(name="max", args=[one, other]) if node.type == INT:
            yield chain_of(one, (("+", other),))
        case c.BuiltinCall(name="ceil_div", args=[num, den]):
            yield chain_of(chain_of(num, (("//", den),)), (("+", constant(1)),))
        case c.BuiltinCall(name="clamp" | "scale", args=[x, *_]):
            yield x
        case c.ListMethod(method="pop"):
            yield node.replace(method="take", args=(constant(0),))
        case c.ListMethod(method="take", target=items, args=[place]):
            yield node.replace(method="pop", args=())
            if isinstance(items.type, ListType) and _is_plain(place) and value_of(place) != 0:
                wanted = c.ItemOf(items.type.item, items, place)
                yield node.replace(args=(c.BuiltinCall(INT, "index", (items, wanted)),))
        case c.ListMethod(method="insert"):
            yield node.replace(method="push", args=node.args[1:])
        case c.ListMethod(method="push"):
            yield node.replace(method="insert", args=(constant(0), *node.args))
        case c.FunctionCall(args=args):
            for index in range(len(args) - 1):
                one, other = args[index : index + 2]
                if one.type == other.type:
                    yield node.replace(args=(*args[:index], other, one, *args[index + 2 :]))


def _with_a_draw_moved(clauses: tuple[c.Expr, ...]) -> Iterator[tuple[c.Expr, ...]]:
    """A clause is tried only if those before it leave the answer open, so its place matters."""
    for index, clause in enumerate(clauses):
        if any(isinstance(it, c.Draw) for it in c.walk(clause)):
            others = (*clauses[:index], *clauses[index + 1 :])
            places = (it for it in range(len(clauses)) if it != index)
            yield from ((*others[:it], clause, *others[it:]) for it in places)


def other_sums(analysis: Analysis, node: c.Statement) -> Iterator[c.Statement]:
    """A floor of 0, a number that is emptied, and one that keeps the greater and does not add."""
    if (
        isinstance(node, c.Assign)
        and node.operator in ("+=", "-=")
        and (result := result_of(analysis, node))
    ):
        other = constant(0) if node.operator == "-=" else bounded("max", node.target, node.value)
        for value in (bounded("max", constant(0), result), other):
            yield node.replace(operator="=", value=value)


def removing_all(spec: CheckedSpec, node: c.Statement) -> Iterator[c.Statement]:
    match node:
        case c.Perform(call=c.ListMethod(method="remove", target=items, args=[gone])):
            if _is_plain(gone) and _is_plain(items):
                each = c.LocalRef(gone.type, unused_name(spec, "kept"))
                test = c.IfClause(c.Comparison(BOOL, each, (("!=", gone),)))
                left = c.Comprehension(
                    items.type, each, (c.ForClause(None, each.name, items), test)
                )
                yield c.Assign(node.at, items, "=", left)


def result_of(analysis: Analysis, node: c.Assign) -> c.Expr | None:
    """The int that it assigns, if that can be spelled."""
    if node.target.type != INT or not _is_plain(node.target) or acts(analysis, node.value):
        return None
    if node.operator == "=":
        return node.value
    return chain_of(node.target, ((node.operator[0], node.value),))


def swapped_items(spec: CheckedSpec, site: Site) -> Iterator[tuple[c.Expr, str]]:
    """A list or a table with two neighbours swapped, or an item lost. Each comes with its words."""
    match node := site.node:
        case c.ListLiteral(items=items):
            pass
        case c.AllRows(table=table) if isinstance(site.outer, c.For | c.ForClause):
            rows = spec.tables[table].rows
            items = tuple(row_literal(table, rows, index) for index in range(len(rows)))
        case _:
            return
    for index, item in enumerate(items if 1 < len(items) <= _MOST_ITEMS else ()):
        before, after = items[:index], items[index + 1 :]
        yield c.ListLiteral(node.type, (*before, *after)), f"lacked `{spell(item)}`"
        if after and after[0] != item:
            words = f"had `{spell(after[0])}` before `{spell(item)}`"
            yield c.ListLiteral(node.type, (*before, after[0], item, *after[1:])), words
    runs = [tuple(run) for _, run in groupby(items if len(items) <= _MOST_ITEMS else ())]
    for index, (one, other) in enumerate(pairwise(runs)):
        if one[1:] or other[1:]:
            swapped = sum((*runs[:index], other, one, *runs[index + 2 :]), ())
            words = f"had its `{spell(other[0])}` items before its `{spell(one[0])}` items"
            yield c.ListLiteral(node.type, swapped), words


def after_setup(at_first: c.Expr, later: c.Expr) -> c.Expr:
    is_later = c.Comparison(BOOL, c.RunRef(INT, "steps"), ((">", constant(0)),))
    return c.Conditional(at_first.type, ((is_later, later),), at_first)


def bounded(name: str, one: c.Expr, other: c.Expr) -> c.Expr:
    return c.BuiltinCall(INT, name, (one, other))


def _is_plain(expr: c.Expr) -> bool:
    """Whether it can be read twice."""
    acting = c.Draw | c.ListMethod | c.FunctionCall | c.ColumnCall
    return not any(isinstance(it, acting) for it in c.walk(expr))


def halves_to_even(node: object) -> Iterator[c.Expr]:
    """As `round` in Python and `Math.Round` in C#."""
    match node:
        case c.Arithmetic(first=first, rest=[*kept, ("//", den)]):
            num = chain_of(first, tuple(kept))
        case c.BuiltinCall(name="scale", args=[x, times, den]):
            num = chain_of(x, (("*", times),))
        case c.BuiltinCall(name="ceil_div", args=[num, den]):
            node = chain_of(num, (("//", den),))
        case _:
            return
    if isinstance(node, c.Expr) and _is_plain(node):
        twice, period = (chain_of(it, (("*", constant(n)),)) for it, n in ((num, 2), (den, 4)))
        is_half_over_even = c.Comparison(BOOL, chain_of(twice, (("%", period),)), (("==", den),))
        nearest = c.BuiltinCall(INT, "round_div", (num, den))
        yield c.Conditional(INT, ((is_half_over_even, node),), nearest)


def _regrouped(node: c.Expr) -> Iterator[c.Expr]:
    """Brackets that are lost or added, and a division that comes too soon."""
    match node:
        case (
            c.Arithmetic(first=x, rest=[("*", num), ("//", den)])
            | c.BuiltinCall(name="scale", args=[x, num, den])
        ):
            yield chain_of(x, (("//", den), ("*", num)))
            yield chain_of(x, (("*", chain_of(num, (("//", den),))),))
        case c.Arithmetic(first=x, rest=[("//", den), ("*", num)]):
            yield chain_of(x, (("*", num), ("//", den)))
    match node:
        case c.Arithmetic(first=c.Arithmetic(rest=[("*", factor)]) as product, rest=rest) if (
            rest[0][0] in "+-"
        ):
            for one, other in ((product.first, factor), (factor, product.first)):
                yield chain_of(chain_of(one, rest), (("*", other),))
    match node:
        case c.Arithmetic(first=c.Arithmetic(rest=[*kept, (sign, last)]) as total, rest=rest) if (
            sign in "+-" and rest[0][0] not in "+-"
        ):
            yield chain_of(total.first, (*kept, (sign, chain_of(last, rest))))
        case c.Arithmetic(first=first, rest=[*kept, (sign, c.Arithmetic() as inner)]):
            yield chain_of(chain_of(first, (*kept, (sign, inner.first))), inner.rest)
        case c.Logic(operator="and", operands=[*kept, c.Logic(operands=[one, *others]) as either]):
            yield either.replace(operands=(node.replace(operands=(*kept, one)), *others))
        case c.Logic(operator="and", operands=[c.Logic(operands=[*others, one]) as either, *kept]):
            yield either.replace(operands=(*others, node.replace(operands=(one, *kept))))


def _other_items(node: c.Expr, site: Site) -> Iterator[c.Expr]:
    """A loop that runs once, backwards or short, a sort the wrong way, or the last of a tie."""

    def call(name: str, *args: c.Expr) -> c.Expr:
        return c.BuiltinCall(INT if name == "len" else args[0].type, name, args)

    def last_place(items: c.Expr) -> c.Expr:
        return chain_of(call("len", items), (("-", constant(1)),))

    is_looped = isinstance(site.outer, c.For | c.ForClause) and node is site.outer.source
    if is_looped or (isinstance(node, c.BuiltinCall) and node.name in ("sorted", "sort_by")):
        yield call("reversed", node)
    if is_looped and isinstance(node.type, ListType) and isinstance(node, c.StateRef | c.LocalRef):
        yield call("unique", node)
    is_offered = site.parent is not None and isinstance(site.parent.outer, VerbArgument)
    if is_looped or is_offered:
        yield call("slice", node, constant(0), constant(1))
    if (is_looped or is_offered) and _is_plain(node):
        yield call("slice", node, constant(1), call("len", node))
        yield call("slice", node, constant(0), last_place(node))
    match node:
        case c.BuiltinCall(name="argmin" | "argmax", args=[items]) if _is_plain(items):
            from_the_end = node.replace(args=(call("reversed", items),))
            yield chain_of(last_place(items), (("-", from_the_end),))


def last_match(node: object) -> Iterator[c.Expr]:
    match node:
        case c.BuiltinCall(name="index", args=[items, wanted]) if _is_plain(node):
            backwards = node.replace(args=(c.BuiltinCall(items.type, "reversed", (items,)), wanted))
            size = c.BuiltinCall(INT, "len", (items,))
            last = chain_of(size, (("-", constant(1)), ("-", backwards)))
            yield c.Conditional(INT, ((c.Comparison(BOOL, wanted, (("in", items),)), last),), node)


def without_lone_draw(node: object) -> c.Expr | None:
    """A draw that leaves its stream alone when there is only one thing to draw."""
    match node:
        case c.Draw(method="roll", args=[low, high]):
            sides, only = (high, low), low
        case c.Draw(method="pick", args=[c.Expr(type=ListType()) as items]):
            sides = c.BuiltinCall(INT, "len", (items,)), constant(1)
            only = c.ItemOf(node.type, items, constant(0))
        case c.Draw(method="weighted", args=[weights]):
            sides, only = (c.BuiltinCall(INT, "len", (weights,)), constant(1)), constant(0)
        case _:
            return None
    is_lone = c.Comparison(BOOL, sides[0], (("==", sides[1]),))
    return c.Conditional(node.type, ((is_lone, only),), node)


def can_be_off(site: Site) -> bool:
    """Whether the node is an int that is read, and is no written number."""
    node = site.node
    if not isinstance(node, c.Expr) or node.type != INT or value_of(node) is not None:
        return False
    return not (is_written(site) or isinstance(site.outer, c.Perform))


def off_by(node: c.Expr, amount: c.Expr) -> c.Expr:
    link = ("-", amount.operand) if isinstance(amount, c.Negate) else ("+", amount)
    if isinstance(node, c.Arithmetic) and node.rest[0][0] in "+-":
        return node.replace(rest=(*node.rest, link))
    return chain_of(node, (link,))
