"""JSON with positions."""

from ._errors import Problem
from ._sources import Node, SourceFile


def parse_json(file: SourceFile, problems: list[Problem]) -> Node | None:
    raise NotImplementedError
