"""A report as one HTML page that needs no other file, and no script."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from playspec.conformance._difference import first_field
from playspec.conformance._findings import Divergence, Finding, Report
from playspec.conformance._render import wording

MARKS = {
    "": "agrees",
    "differs": "differs",
    "fault": "faults",
    "gave_up": "gave up",
    "error": "broke the host",
    "known": "known failure",
    "unfinished": "unfinished",
    "unplayed": "not played",
}
_MAX_CELL_CHARS = 4000

Pieces = list[tuple[str, bool]]
"""Text, and whether it is a part that differs."""


class StateRow(NamedTuple):
    name: str
    differs: bool
    expected: Pieces
    actual: Pieces


def html_page(report: Report) -> str:
    from playspec.balance._shared import templates_in

    environment = templates_in(Path(__file__).parent)
    return environment.get_template("report.html.jinja").render(
        report=report, wording=wording, marks=MARKS, state_rows=_state_rows
    )


def _state_rows(finding: Finding) -> list[StateRow]:
    """The two states side by side, with what differs first."""
    if not isinstance(finding, Divergence):
        return []
    ours, theirs = finding.expected_state, finding.actual_state
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return []
    rows = []
    for name in sorted(ours.keys() | theirs.keys()):
        a, b = ours.get(name), theirs.get(name)
        rows.append(StateRow(name, first_field(a, b) is not None, _cell(a, b), _cell(b, a)))
    return sorted(rows, key=lambda row: not row.differs)


def _cell(value: Any, other: Any) -> Pieces:
    pieces: Pieces = []
    length = 0
    for text, differs in _pieces(value, other):
        if length > _MAX_CELL_CHARS:
            return [*pieces, ("…", False)]
        pieces.append((text[:_MAX_CELL_CHARS], differs))
        length += len(text)
    return pieces


def _pieces(value: Any, other: Any) -> Iterator[tuple[str, bool]]:
    differs = first_field(value, other) is not None
    if differs and isinstance(value, list) and isinstance(other, list):
        yield "[", False
        for index, item in enumerate(value):
            yield ", " * (index > 0), False
            yield from _pieces(item, other[index] if index < len(other) else None)
        yield "]", len(other) > len(value)
    elif differs and isinstance(value, dict) and isinstance(other, dict):
        yield "{", False
        for index, (key, item) in enumerate(value.items()):
            yield f'{", " * (index > 0)}"{key}": ', False
            yield from _pieces(item, other.get(key))
        yield "}", False
    else:
        yield json.dumps(value, ensure_ascii=False), differs
