"""The value of `rows` that names a sheet, and says how to read it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .._errors import SpecError
from .._hints import suggest
from .._report import Report
from .._sources import Node, Sources
from .columns import Column


class Link(NamedTuple):
    node: Node
    at: str
    options: dict[str, Any]

    def part(self, *keys: str) -> Node:
        """The option at these keys or, if it is not written, the nearest that holds it."""
        node = self.node
        for key in keys:
            node = node.value.get(key, node) if isinstance(node.value, dict) else node
        return node

    def error(self, keys: tuple[str, ...], message: str, hint: str | None = None) -> SpecError:
        return SpecError([self.part(*keys).locate().problem(self.at, message, hint)])

    def check_columns(self, columns: Mapping[str, Column]) -> None:
        for name in self.options.get("read", ()):
            if name not in columns:
                hint = suggest(name, columns)
                raise self.error(("read", name), f"the table has no column '{name}'", hint)
            if "scale" in self.reading(name) and columns[name].type.strip("[]") != "int":
                message = f"'{name}' holds no ints, so it takes no scale"
                raise self.error(("read", name, "scale"), message)

    def reading(self, column: str) -> dict[str, Any]:
        """`from`, `split` and perhaps `scale`, for one column."""
        given = self.options.get("read", {}).get(column, {})
        own = {"from": given} if isinstance(given, str) else given
        return {"from": column, "split": self.options.get("split", "|"), **own}


def read_link(node: Node, at: str) -> Link:
    """Raises SpecError."""
    from .._schema.sheet import SHEET
    from .._schema.validation import validate

    if isinstance(node.value, str):
        return Link(node, at, {"from": node.value})
    report = Report(Sources(node.file.path, {}, node))
    options = validate(report, SHEET)
    if report.errors:
        raise SpecError(error.replace(at=at + error.at) for error in report.errors)
    return Link(node, at, options)
