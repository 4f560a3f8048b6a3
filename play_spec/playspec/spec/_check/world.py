"""What the checker knows of a spec as a whole: its names, and the type of each.

In the spec's data, None stands for a value that has been reported already.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from .._hints import did_you_mean
from .._limits import MAX_NESTING
from .._model.code import Expr
from .._model.sections import Argument, Param
from .._model.types import INT, ListType, MapType, RecordType, RowType, Type
from .._report import Report
from .._sources import pointer
from .._syntax.blocks import report_mistake
from .._syntax.parser import parse
from .._syntax.tokens import RESERVED, Tokens
from .._syntax.tree import Mistake, Snippet, Syntax
from .effects import EffectGraph
from .inference import BASIC_TYPES, BROKEN, layers, list_of

RUN_VALUES = {"over": BASIC_TYPES["bool"], "won": BASIC_TYPES["bool"], "steps": BASIC_TYPES["int"]}
SEAT_VALUES: dict[str, Type] = {"me": INT, "mover": INT, "winners": ListType(INT)}
_FOREIGN_TYPES = {
    **dict.fromkeys(("str", "string"), "write text"),
    **dict.fromkeys(("float", "double", "real", "number"), "use int, scaled: 1.98 is 198 per cent"),
    **dict.fromkeys(("list", "array"), "write a list as [int]"),
    **dict.fromkeys(("dict", "map"), "write a map as {Table: int}"),
    "integer": "write int",
    "boolean": "write bool",
}


class Signature(NamedTuple):
    """`args` is None if they could not be made out."""

    args: tuple[Argument, ...] | None
    returns: Type | None = None


class Declared(NamedTuple):
    """A type as declared at `at`, with the expression after its `=`."""

    type: Type
    at: str
    value: Syntax | None = None
    text: str = ""


class Shape:
    """A table's rows and columns, or a record's fields. Not `whole` if some were reported."""

    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self.values: dict[str, Declared] = {}
        self.functions: dict[str, Signature] = {}
        self.whole = True


class World:
    def __init__(self, data: dict[str, Any], report: Report) -> None:
        self.data = data
        self.report = report
        self.graph = EffectGraph(report)
        self.has_players = "players" in data
        self.run_values = RUN_VALUES | SEAT_VALUES if self.has_players else RUN_VALUES
        # The shared namespace: what kind of thing each name is, in words.
        self.kinds: dict[str, str] = {
            **dict.fromkeys((*self.run_values, "self"), "built-in name"),
            **dict.fromkeys(("main", "policy"), "stream"),
        }
        self.whole = True
        self.clashes: set[str] = set()
        self.params: dict[str, Param] = {}
        self.tables: dict[str, Shape] = {}
        self.records: dict[str, Shape] = {}
        self.record_depths: dict[str, int] = {}
        self.variables: dict[str, Declared] = {}
        self.hidden: set[str] = set()
        self.own: set[str] = set()
        self.derived: dict[str, Type] = {}
        self.perceived: dict[str, Type] = {}
        self.functions: dict[str, Signature] = {}
        self.events: dict[str, Signature] = {}
        self.verbs: dict[str, Signature] = {}
        self.questions: dict[str, Signature] = {}
        """Their `with` values. Their answers' arguments are in `verbs`."""
        self.policies: set[str] = set()
        self.argument_calls: list[Expr] = []
        """Calls that are arguments of one that stands alone."""

    @cached_property
    def tables_by_row(self) -> dict[str, str]:
        return {row: table for table, shape in self.tables.items() for row in shape.rows}

    def lost(self, section: str) -> bool:
        """Whether a section was reported as a whole, so that its names are not known."""
        return self.data.get(section, ()) is None

    def needs_players(self, what: str, at: str) -> None:
        if not self.has_players:
            self.report.error(at, f"{what} needs players", 'add a "players" section', key=True)

    def named(self, section: str) -> Iterator[tuple[str, Any, str]]:
        """The name, value and pointer of each entry of an object section, in ASCII order."""
        return entries(self.data.get(section), f"/{section}")

    def listed(self, section: str) -> Iterator[tuple[dict[str, Any], str]]:
        """Each object of an array section, with its pointer."""
        return ((item, at) for item, at in items(self.data, section, "") if item is not None)

    def parse(self, text: str | None, at: str, start: str) -> Syntax | None:
        if text is None:
            return None
        try:
            return parse(Tokens().scan(text), start)
        except Mistake as mistake:
            report_mistake(self.report, Snippet(at), mistake)
            return None

    def unreserved(self, name: str, at: str, *, key: bool = True) -> None:
        if name in RESERVED:
            self.report.error(at, f"'{name}' is a reserved word", "choose another name", key=key)

    def resolve_type(self, syntax: Syntax, snippet: Snippet) -> Type:
        at, index = snippet.place(syntax.offset)
        name = syntax.text
        if syntax.kind == "list_type":
            return list_of(self.resolve_type(syntax.parts[0], snippet))
        if syntax.kind == "map_type":
            value = self.resolve_type(syntax.parts[0], snippet)
            if name in self.tables:
                return BROKEN if value is BROKEN else MapType(name, value)
            if not self.lost("tables"):
                hint = self.report.suggest(name, self.tables) or "a map has one value for each row"
                self.report.error(
                    at, f"a map's key must be a table, not '{name}'", hint, index=index
                )
            return BROKEN
        if name in BASIC_TYPES:
            return BASIC_TYPES[name]
        if name in self.tables or name in self.records:
            return RowType(name) if name in self.tables else RecordType(name)
        if not (self.lost("tables") or self.lost("records") or name in self.clashes):
            known = [*BASIC_TYPES, *self.tables, *self.records]
            hint = (
                self.report.suggest(name, known, did_you_mean)
                or "use int, bool, text, a table or a record"
            )
            hint = _FOREIGN_TYPES.get(name.lower(), hint)
            self.report.error(at, f"unknown type '{name}'", hint, index=index)
        return BROKEN

    def depth(self, found: Type) -> int:
        count, inner = layers(found)
        return count + (
            self.record_depths.get(inner.record, 0) if isinstance(inner, RecordType) else 0
        )

    def within_depth(self, found: Type, at: str, index: int | None = None) -> Type:
        if self.depth(found) <= MAX_NESTING:
            return found
        message = f"this type nests more than {MAX_NESTING} deep, which is the limit"
        self.report.error(at, message, "each list, map and record counts", index=index)
        return BROKEN


def entries(members: Mapping[str, Any] | None, at: str) -> Iterator[tuple[str, Any, str]]:
    return ((name, value, pointer(at, name)) for name, value in sorted((members or {}).items()))


def items(owner: Mapping[str, Any], key: str, at: str) -> Iterator[tuple[Any, str]]:
    """The items of the array `owner[key]`, if there is one, each with its pointer."""
    return ((item, f"{at}/{key}/{index}") for index, item in enumerate(owner.get(key) or ()))


def long_form(value: Any, at: str, key: str) -> tuple[dict[str, Any], str]:
    """An entry that may be short for `{key: entry}`, and the real pointer of that key's value."""
    return (value, f"{at}/{key}") if isinstance(value, dict) else ({key: value}, at)
