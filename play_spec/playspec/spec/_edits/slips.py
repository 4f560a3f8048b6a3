"""Changes that a hand makes in porting, beyond those that `mutate` tries."""

from collections.abc import Iterator

from .._analysis import Site
from .._model import code as c
from .._model.types import BOOL, INT, ListType
from .nodes import constant, is_written, value_of
from .operators import chain_of, is_condition

_REORDERING = ("sorted", "sort_by", "reversed", "unique", "slice")


def slips(site: Site) -> Iterator[c.Expr]:
    """Each has the node's type."""
    if is_condition(site):
        yield constant(False)
    match node := site.node:
        case c.Arithmetic(first=first, rest=rest):
            (operator, second), later = rest[0], rest[1:]
            for index in range(len(rest)):
                yield chain_of(first, (*rest[:index], *rest[index + 1 :]))
            yield chain_of(second, ((operator, first), *later) if operator in "-//%" else later)
        case c.Concat(parts=parts):
            for index in range(len(parts)):
                left = (*parts[:index], *parts[index + 1 :])
                yield node.replace(parts=left) if left[1:] else left[0]
            yield node.replace(parts=parts[::-1])
        case c.Conditional(branches=[(condition, value)]):
            yield node.replace(branches=((condition, node.otherwise),), otherwise=value)
        case c.Draw(method="shuffle", args=[items]):
            yield items
        case c.BuiltinCall(args=[items, *_]) if node.name in _REORDERING:
            yield items
        case c.BuiltinCall(name="clamp" | "scale", args=[x, *_]):
            yield x
        case c.ListMethod(method="pop"):
            yield node.replace(method="take", args=(constant(0),))
        case c.ListMethod(method="take"):
            yield node.replace(method="pop", args=())
        case c.ListMethod(method="insert"):
            yield node.replace(method="push", args=node.args[1:])
        case c.ListMethod(method="push"):
            yield node.replace(method="insert", args=(constant(0), *node.args))
        case c.FunctionCall(args=args):
            for index in range(len(args) - 1):
                one, other = args[index : index + 2]
                if one.type == other.type:
                    yield node.replace(args=(*args[:index], other, one, *args[index + 2 :]))


def without_lone_draw(node: object) -> c.Expr | None:
    """A draw that leaves its stream alone when there is only one thing to draw."""
    match node:
        case c.Draw(method="roll", args=[low, high]):
            sides, only = (high, low), low
        case c.Draw(method="pick", args=[c.Expr(type=ListType()) as items]):
            sides = c.BuiltinCall(INT, "len", (items,)), constant(1)
            only = c.ItemOf(node.type, items, constant(0))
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
