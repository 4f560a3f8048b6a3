"""How types fit together, including the two that only the checker knows."""

from typing import Final

from .._model import code as c
from .._model.types import (
    BOOL,
    INT,
    REAL,
    TEXT,
    IntType,
    ListType,
    MapType,
    RecordType,
    RowType,
    Type,
)

# The item type of `[]`. It equals int, which is what it stays if nothing decides otherwise.
UNDECIDED: Final[Type] = IntType()
# The type of whatever has been reported. It fits everything, so one mistake gives one error.
BROKEN: Final[Type] = RecordType("?")
BROKEN_EXPR: Final = c.Literal(BROKEN, 0)

BASIC_TYPES: Final = {"int": INT, "bool": BOOL, "text": TEXT}


def list_of(item: Type) -> Type:
    return BROKEN if item is BROKEN else ListType(item)


def unify(left: Type, right: Type) -> Type | None:
    """The type that both are, or None."""
    if left is BROKEN or right is BROKEN:
        return BROKEN
    if left is UNDECIDED or right is UNDECIDED:
        return right if left is UNDECIDED else left
    if isinstance(left, ListType) and isinstance(right, ListType) and left is not right:
        item = unify(left.item, right.item)
        return None if item is None else list_of(item)
    return left if left == right else None


def is_open(found: Type) -> bool:
    """Whether nothing can be said against this type."""
    return found is BROKEN or found is UNDECIDED


def is_undecided(found: Type) -> bool:
    while isinstance(found, ListType):
        found = found.item
    return found is UNDECIDED


def settled(expr: c.Expr, wanted: Type) -> c.Expr:
    """`expr` with the type of the place that it goes to."""
    return expr.replace(type=wanted) if is_undecided(expr.type) else expr


def layers(found: Type) -> tuple[int, Type]:
    """How many lists and maps a type is wrapped in, and what is inside them."""
    count = 0
    while isinstance(found, ListType | MapType):
        found = found.item if isinstance(found, ListType) else found.value
        count += 1
    return count, found


def spelled(found: Type) -> str:
    depth, inner = layers(found)
    return "[" * depth + "]" * depth if depth and inner is UNDECIDED else str(found)


def conversion_hint(found: Type, wanted: Type) -> str | None:
    """Nothing converts by itself; this says how to do it by hand."""
    if wanted == BOOL:
        if isinstance(found, ListType):
            return "test its length, as in len(xs) > 0"
        return "compare it, as in x != 0" if found == INT else "compare it with == or !="
    if wanted == INT and (found == BOOL or isinstance(found, RowType)):
        return "convert it with int(x)"
    if wanted == TEXT and (found in (INT, BOOL) or isinstance(found, RowType)):
        return "convert it with text(x)"
    if isinstance(wanted, RowType) and found in (TEXT, INT):
        return f"name a row as {wanted}.id, or take one by position as {wanted}[i]"
    if isinstance(wanted, ListType) and unify(wanted.item, found):
        return "put it in a list: [x]"
    if isinstance(found, ListType) and unify(found.item, wanted):
        return "take one item, as in xs[0]"
    return "only ints can be used here" if found == REAL else None
