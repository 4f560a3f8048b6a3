"""What a designer can turn: a param, or an int or bool cell such as `Card.bash.damage`."""

from collections.abc import Mapping
from typing import NamedTuple

from playspec.spec._shared import BOOL, INT, CheckedSpec, Formula


class Knob(NamedTuple):
    """A cell has no bounds."""

    value: int | bool
    min: int | None = None
    max: int | None = None


def is_cell(name: str) -> bool:
    return "." in name


def split(values: Mapping[str, int | bool]) -> tuple[dict[str, int | bool], dict[str, int | bool]]:
    """The params, and the cells."""
    cells = {name: value for name, value in values.items() if is_cell(name)}
    return {name: value for name, value in values.items() if name not in cells}, cells


def cells_of(spec: CheckedSpec) -> dict[str, Formula]:
    """Each int or bool cell."""
    return {
        f"{table.name}.{row}.{name}": column.cells[index]
        for table in spec.tables.values()
        for index, row in enumerate(table.rows)
        for name, column in table.columns.items()
        if column.type in (INT, BOOL)
    }
