"""The edits of a spec's numbers that stand outside its code: cells and params."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any

from .._analysis import Owner
from .._limits import MAX_INT
from .._model import code as c
from .._model.spec import CheckedSpec
from .._model.types import INT
from .._spelling import spell
from .data import cell_at, with_cells, with_param
from .edit import Edit, Kind, near
from .nodes import constant, value_of


def cells(spec: CheckedSpec, code: Mapping[Owner, Any]) -> Iterator[Edit]:
    for column, at, name, value in _plain_cells(spec, code):
        yield from near(value, partial(_setting, spec, column, at, name, value))


def swapped_cells(spec: CheckedSpec, code: Mapping[Owner, Any]) -> Iterator[Edit]:
    """Two ints of one row, which a port that gives them by position may have crossed."""
    rows = defaultdict[str, list[tuple[Owner, str, str, int]]](list)
    for column, at, name, value in _plain_cells(spec, code):
        if constant(value).type == INT:
            rows[name.rpartition(".")[0]].append((column, at, name, value))
    for row in rows.values():
        for (column, at, name, value), (_, _, other, new) in combinations(row, 2):
            if value != new:
                yield _setting(spec, column, at, name, value, new)._replace(
                    kind="mix-up",
                    before=f"{value}, {new}",
                    after=f"{new}, {value}",
                    apply=partial(with_cells, spec, {name: new, other: value}),
                    others=((other, constant(value)),),
                    words=f"plays as if `{name}` and `{other}` were swapped",
                )


def swapped_columns(spec: CheckedSpec, code: Mapping[Owner, Any]) -> Iterator[Edit]:
    """As when a port's constructor takes two ints in the wrong order."""
    columns = defaultdict[Owner, dict[str, int]](dict)
    for column, _, name, value in _plain_cells(spec, code):
        if constant(value).type == INT:
            columns[column][name] = value
    for one, other in combinations(columns, 2):
        table, _, column_name = one.name.partition(".")
        ours, theirs = columns[one], columns[other]
        rows = spec.tables[table].rows
        if other.name.partition(".")[0] != table or not 1 < len(rows) == len(ours) == len(theirs):
            continue
        swapped = dict(zip([*ours, *theirs], [*theirs.values(), *ours.values()], strict=True))
        changed = [(it, new) for it, new in swapped.items() if new != (ours | theirs)[it]]
        # A change in one row alone is among the swapped cells.
        if len(changed) > 2:
            (name, new), *rest = changed
            at = spec.tables[table].columns[column_name].at
            yield _setting(spec, one, at, name, ours[name], new)._replace(
                kind="mix-up",
                before=f"{one.name}, {other.name}",
                after=f"{other.name}, {one.name}",
                apply=partial(with_cells, spec, dict(changed)),
                others=tuple((it, constant(value)) for it, value in rest),
                words=f"plays as if the columns `{one.name}` and `{other.name}` were swapped",
            )


def params(spec: CheckedSpec, code: Mapping[Owner, Any]) -> Iterator[Edit]:
    read = {node.name for node in c.walk(code) if isinstance(node, c.ParamRef)}
    for name, param in spec.params.items():
        least = -MAX_INT if param.min is None else param.min
        most = MAX_INT if param.max is None else param.max
        if name in read:
            edit = partial(_setting, spec, None, param.at, name, param.value)
            yield from near(param.value, edit, least, most)


def _plain_cells(
    spec: CheckedSpec, code: Mapping[Owner, Any]
) -> Iterator[tuple[Owner, str, str, int]]:
    """Each with its column, pointer, name and value."""
    for owner in code:
        if owner.section != "cells":
            continue
        table, _, column = owner.name.partition(".")
        for index, cell in enumerate(spec.tables[table].columns[column].cells):
            if (value := value_of(cell.expr)) is not None:
                name = f"{table}.{spec.tables[table].rows[index]}.{column}"
                yield owner, cell_at(spec, table, index, column), name, value


def _setting(
    spec: CheckedSpec, column: Owner | None, at: str, name: str, old: int, new: int
) -> Edit:
    """Of a cell or, without a column, of a param."""

    def apply() -> CheckedSpec:
        return with_cells(spec, {name: new}) if column else with_param(spec, name, new)

    before, after = spell(constant(old)), spell(constant(new))
    kind: Kind = "cell" if column else "param"
    return Edit(kind, column, at, before, after, apply, name, new=constant(new))
