"""Small pieces of code that edits put in."""

from .._analysis import Site, places_written
from .._model import code as c, types as t
from .._model.spec import CheckedSpec


def constant(value: int | bool) -> c.Expr:
    """As the checker gives it: a minus sign is an operator."""
    if isinstance(value, bool):
        return c.Literal(t.BOOL, value)
    return c.Negate(t.INT, c.Literal(t.INT, -value)) if value < 0 else c.Literal(t.INT, value)


def value_of(expr: object) -> int | bool | None:
    """The int or bool that is written here, if that is all."""
    match expr:
        case c.Literal(value=int(value)):
            return value
        case c.Negate(operand=c.Literal(value=int(value))):
            return -value
    return None


def is_written(site: Site) -> bool:
    """Whether the node is a place that its line changes, or holds that place."""
    for holder in site.ancestors():
        for place in places_written(holder):
            while place is not site.node and isinstance(place, c.FieldOf | c.ItemOf | c.EntryOf):
                place = place.field_values()[1]
            if place is site.node:
                return True
    return False


def row_literal(table: str, rows: tuple[str, ...], index: int) -> c.RowLiteral:
    return c.RowLiteral(t.RowType(table), table, rows[index], index)


def unused_name(spec: CheckedSpec, name: str = "unused") -> str:
    """A name that is nowhere in the spec, so can shadow nothing."""
    text = repr(spec.flattened)
    while name in text:
        name += "_"
    return name


def nothing(spec: CheckedSpec, at: str) -> c.Statement:
    """A body may not be empty, and the language has no `pass`."""
    return c.Let(at, unused_name(spec), t.INT, constant(0))
