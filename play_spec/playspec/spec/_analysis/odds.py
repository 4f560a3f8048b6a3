"""Draws among so many outcomes that `s % n` favours some of them."""

import operator
from collections.abc import Iterator
from functools import reduce

from .._errors import Problem
from .._model import code as c
from .._model.spec import CheckedSpec
from .sections import SECTIONS, code_of

MOST_EVEN_OUTCOMES = 1_000_000
GENERATOR_STATES = 2**31 - 2
UNEVEN_HINT = "keep each draw to a million outcomes: reduce the odds, or make two smaller draws"

_PLAYED = [name for name, it in SECTIONS.items() if it.role in ("routine", "step", "player")]
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}
_DEEPEST = 20


def uneven(outcomes: int) -> str | None:
    """What is wrong with a draw among so many outcomes, if anything is."""
    if not MOST_EVEN_OUTCOMES < outcomes <= GENERATOR_STATES or not GENERATOR_STATES % outcomes:
        return None
    least = GENERATOR_STATES // outcomes
    return (
        f"this draw is uneven: of its {outcomes:,} outcomes, some come up {least + 1:,} times "
        f"for every {least:,} of the others, so play departs from the odds as written"
    )


def draws_in(spec: CheckedSpec) -> Iterator[tuple[str, c.Draw]]:
    """Each draw that play may make, with the pointer of its line."""
    at = ""
    for node in c.walk(code_of(spec, _PLAYED)):
        # The walk gives a line's expressions before the lines of its block.
        at = getattr(node, "at", at)
        if isinstance(node, c.Draw):
            yield at, node


def uneven_draws(spec: CheckedSpec) -> Iterator[Problem]:
    """Those whose size is plain from the spec, with its params as written or under a preset."""
    values = {name: param.value for name, param in spec.params.items()}
    readers = [_Reader(spec, {**values, **preset}) for preset in ({}, *spec.presets.values())]
    for at, draw in draws_in(spec):
        sizes = (reader.outcomes(draw) for reader in readers)
        if message := next(filter(None, map(uneven, filter(None, sizes))), None):
            yield spec.problem(at, message, UNEVEN_HINT)


class _Reader:
    """Reads numbers, params, cells and sums of them. Anything else is None: only a run can tell."""

    def __init__(self, spec: CheckedSpec, params: dict[str, int]) -> None:
        self._spec = spec
        self._params = params

    def outcomes(self, draw: c.Draw) -> int | None:
        match draw.method, draw.args:
            case "chance", (_, among):
                return self._number(among)
            case "roll", ends:
                low, high = map(self._number, ends)
                return None if low is None or high is None else high - low + 1
            case "weighted", (weights,):
                found = [*map(self._number, self._items(weights))]
                return None if None in found else sum(filter(None, found))
        return None

    def _items(self, weights: c.Expr) -> tuple[c.Expr, ...]:
        match weights:
            case c.ListLiteral():
                return weights.items
            case c.Comprehension(
                item=c.CellOf(row=c.LocalRef() as row) as cell,
                clauses=(c.ForClause(source=c.AllRows()) as loop,),
            ) if row.name == loop.name:
                column = self._spec.tables[cell.table].columns[cell.column]
                return tuple(it.expr for it in column.cells)
        return ()

    def _number(self, expr: c.Expr, depth: int = 0) -> int | None:
        def inner(part: c.Expr) -> int | None:
            return self._number(part, depth + 1) if depth < _DEEPEST else None

        def combined(total: int | None, term: tuple[str, c.Expr]) -> int | None:
            sign, value = term[0], None if total is None else inner(term[1])
            if value is None or sign not in _OPERATORS or (sign == "//" and not value):
                return None
            result: int = _OPERATORS[sign](total, value)
            return result if abs(result) < 2**64 else None

        match expr:
            case c.Literal(value=int(value)):
                return value
            case c.ParamRef():
                return self._params[expr.name]
            case c.DerivedRef():
                return inner(self._spec.derived[expr.name].value.expr)
            case c.CellOf(row=c.RowLiteral() as row):
                column = self._spec.tables[expr.table].columns[expr.column]
                return inner(column.cells[row.index].expr)
            case c.Negate():
                return (size := inner(expr.operand)) and -size
            case c.Arithmetic():
                return reduce(combined, expr.rest, inner(expr.first))
        return None
