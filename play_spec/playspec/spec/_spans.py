"""Where a checked node is written, which node is at a place, and where a name is defined.

The checker notes only where tokens begin. The ends are found here, so that loading pays little.
These hold for a spec as it was loaded, and not for the code that an edit has changed.
"""

from typing import NamedTuple

from ._analysis import Site, code_of, sites
from ._model import code as c, types as t
from ._model.frozen import Frozen
from ._model.origins import Origin, origin_of
from ._model.spec import CheckedSpec
from ._sources import Location, pointer
from ._syntax.tokens import TOKEN


class Position(NamedTuple):
    """A character of the string at a pointer. `Sources.locate(*position)` finds it in its file."""

    at: str
    offset: int


class Span(NamedTuple):
    """`end` is past the last character. In `text`, a line that is continued has line breaks."""

    start: Position
    end: Position
    text: str


def span_of(spec: CheckedSpec, node: Frozen) -> Span | None:
    """Of an expression, an action, or a statement up to its colon.

    None for what is not written as code: an implicit default, or a cell's JSON text, row or array.
    """
    origin = origin_of(node)
    if origin is None:
        return None
    text = _text(spec, origin)
    first = origin.first
    if isinstance(node, c.Let | c.Emit | c.Ask | c.Choose | c.HandOver):
        keyword = text[:first].rstrip(" \t(")
        first = len(keyword.rstrip("abcdefghijklmnopqrstuvwxyz"))
    return _span(origin, text, *_extent(text, first, origin.last))


def name_span(spec: CheckedSpec, node: Frozen) -> Span | None:
    """Of the node's own word: `hp` in `enemy.hp`, or `heal` in `heal(3)`."""
    origin = origin_of(node)
    return origin and _word(spec, origin)


def site_at(spec: CheckedSpec, position: Position) -> Site | None:
    """The innermost node whose span holds a position."""
    found = None
    for site in sites(code_of(spec)):
        origin = origin_of(site.node)
        if origin and position.at in origin.snippet.pointers and (span := span_of(spec, site.node)):
            order = origin.snippet.pointers.index
            start, here, end = (
                (order(it.at), it.offset) for it in (span.start, position, span.end)
            )
            if start <= here < end:
                found = site
    return found


def definition_of(spec: CheckedSpec, node: Frozen) -> Location | None:
    """Where the thing that a node names is declared, if the spec declares it."""
    origin = origin_of(node)
    if origin and origin.declared:
        return spec.sources.locate(*_word(spec, origin.declared).start)
    at = _declaration(spec, node)
    return spec.sources.locate(at, key=True) if at else None


def _declaration(spec: CheckedSpec, node: Frozen) -> str | None:
    match node:
        case c.StateRef(name=name) if name in spec.variables:
            return spec.variables[name].at
        case c.RowLiteral(table=table) if table in spec.tables:
            is_short = isinstance(spec.flattened["tables"][table], list)
            return f"{spec.tables[table].at}{'' if is_short else '/rows'}/{node.index}"
        case c.CellOf() | c.ColumnCall():
            return pointer("/tables", node.table, "columns", node.column)
        case c.FieldOf(record=c.Expr(type=t.RecordType(record))):
            return spec.records[record].fields[node.name].default.at
        case c.Legal(verb=name) | c.Choose(verb=name) | c.Action(verb=name) if name in spec.verbs:
            return spec.verbs[name].at
        case c.Draw(stream=stream):
            streams = (spec.flattened.get("random") or {}).get("streams") or []
            return f"/random/streams/{streams.index(stream)}" if stream in streams else None
    section, key = _NAMED.get(type(node), ("", ""))
    is_declared = section and getattr(node, key) in (spec.flattened.get(section) or ())
    return pointer(f"/{section}", getattr(node, key)) if is_declared else None


_NAMED: dict[type[Frozen], tuple[str, str]] = {
    c.ParamRef: ("params", "name"),
    c.DerivedRef: ("derived", "name"),
    c.PerceivedRef: ("perceived", "name"),
    c.FunctionCall: ("functions", "name"),
    c.AllRows: ("tables", "table"),
    c.RecordLiteral: ("records", "record"),
    c.Emit: ("feedback", "event"),
    c.HandOver: ("policies", "policy"),
    **dict.fromkeys((c.Ask, c.Asking, c.AskedValue), ("questions", "question")),
}


def _text(spec: CheckedSpec, origin: Origin) -> str:
    values = [spec.sources.node_at(at).value for at in origin.snippet.pointers]
    if len(values) == 1:
        return values[0] if isinstance(values[0], str) else str(values[0]).lower()
    return "\n".join(_without_comment(line if isinstance(line, str) else "") for line in values)


def _without_comment(line: str) -> str:
    comments = (it.start("comment") for it in TOKEN.finditer(line) if it.lastgroup == "comment")
    return line[: next(comments, len(line))].ljust(len(line))


def _extent(text: str, start: int, last: int) -> tuple[int, int]:
    """From one token to another, and out to the brackets that pair with those between them."""
    depth, end, after_word = 0, start, False
    for token in TOKEN.finditer(text, start):
        kind = token.lastgroup or ""
        word = token[kind]
        if end > last and not depth and not (after_word and word == "("):
            break
        if word in ("(", "["):
            depth += 1
        elif word in (")", "]") and depth:
            depth -= 1
        elif word == ")":
            start = text.rindex("(", 0, start)
        end, after_word = token.end(), kind == "word"
    return start, end


def _word(spec: CheckedSpec, origin: Origin) -> Span:
    text = _text(spec, origin)
    token = TOKEN.match(text, origin.own)
    return _span(origin, text, origin.own, token.end() if token else origin.own)


def _span(origin: Origin, text: str, start: int, end: int) -> Span:
    place = origin.snippet.place
    return Span(Position(*place(start)), Position(*place(end)), text[start:end])
