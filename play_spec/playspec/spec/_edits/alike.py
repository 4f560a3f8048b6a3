"""One edit in several places. A port often has one function for what the spec says in each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from .._analysis import Owner, Site, children
from .._model import code as c, types as t
from .edit import Edit, Kind

Spot = tuple[Owner, Any, Site]
"""A node's owner, the root of its code, and its site."""

_SHARED: tuple[Kind, ...] = ("constant", "comparison", "operator", "rounding", "negation", "slip")
_MOST_PAIRS = 12


class Alike:
    def __init__(
        self, spots: Iterable[Spot], edits_at: Callable[[Kind, Owner, Any, Site], Iterator[Edit]]
    ) -> None:
        self._edits_at = edits_at
        self._groups = defaultdict[object, list[Spot]](list)
        for spot in spots:
            if spot[0].role != "constant":
                for key in filter(None, (_likeness(spot[2]), _shape(spot[2]))):
                    self._groups[key].append(spot)

    def edits(self, spot: Spot) -> Iterator[tuple[Edit, ...]]:
        """In every place that is like this one, and then in this and one other of its shape."""
        site = spot[2]
        if (alike := self._groups.get(_likeness(site), []))[1:]:
            yield from self._in_each(alike, (*_SHARED, "clause", "statement"))
        others = (it for it in self._groups.get(_shape(site), ()) if it[2] is not site)
        for other in islice(others, _MOST_PAIRS):
            yield from self._in_each([spot, other], _SHARED)

    def _in_each(self, spots: list[Spot], kinds: Iterable[Kind]) -> Iterator[tuple[Edit, ...]]:
        for kind in kinds:
            each = [list(filter(_is_local, self._edits_at(kind, *spot))) for spot in spots]
            if len({*map(len, each)}) == 1:
                yield from zip(*each, strict=True)


def _is_local(edit: Edit) -> bool:
    return not (edit.others or edit.words or (edit.with_value and edit.kind == "slip"))


def _likeness(site: Site) -> object:
    """Equal for the same formula or rounding, and for like changes of one field. Else None."""
    match node := site.node:
        case c.Assign(target=place):
            while isinstance(place, c.ItemOf | c.EntryOf):
                place = place.field_values()[1]
            if isinstance(place, c.FieldOf | c.StateRef):
                return type(place), place.name, node.target.type, node.operator
        case c.BuiltinCall(name="round_div" | "ceil_div" | "scale"):
            return node.name
        case c.Arithmetic() | c.Comparison() | c.Logic() | c.BuiltinCall():
            return node
        case c.Literal() if isinstance(site.outer, c.Arithmetic | c.Comparison | c.BuiltinCall):
            return site.outer, [it is node for it in children(site.outer)].index(True)
    return None


def _shape(site: Site) -> object:
    """As `_likeness`, whatever the names: `a <= 0` and `b <= 0`, or any two `-=` on an int."""
    match site.node:
        case c.Comparison(rest=[(operator, c.Literal() | c.ParamRef() as right)]):
            return operator, right
        case c.Assign(operator="+=" | "-=" as operator, target=c.Expr(type=t.INT)):
            return operator
    return None
