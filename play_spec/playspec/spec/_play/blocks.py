"""The lines of code under a heading."""

from .._hints import odd_character
from .._sources import Node
from .lines import Line, depth_change
from .text import Misread, PlayFile, as_code


def block_of(file: PlayFile, lines: list[Line]) -> Node:
    """An array with an item for every line, less the indent of the first statement."""
    indent = next((line.indent for line in lines if line.is_code), lines[-1].indent)
    items, depth = [], 0
    for line in lines:
        is_under = line.indent.startswith(indent)
        if line.is_code and not is_under and not depth:
            raise misindented(line, indent)
        start = line.start + len(indent) if is_under else line.first
        end = line.end if line.rest.strip() else start
        items.append(file.string(as_code(file.cut(start, end)), line.first))
        depth = max(0, depth + depth_change(line))
    return Node(items, file, lines[0].first)


def misindented(line: Line, indent: str) -> Misread:
    if line.rest[0].isspace():
        return Misread(line.first, *odd_character(line.rest[0]))
    if len({*line.indent, *indent}) > 1:
        hint = "indent a block with spaces or with tabs, not both"
        return Misread(line.start, "the indentation mixes tabs and spaces", hint)
    hint = "line it up with an earlier line of its block"
    return Misread(line.first, "this indentation matches no enclosing block", hint)
