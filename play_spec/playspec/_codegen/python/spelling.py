"""How Python spells a program's names, types and literals."""

import builtins
import keyword
from collections.abc import Collection, Iterable
from typing import assert_never

from playspec._codegen import ir
from playspec._codegen.names import UNPRINTED, Names
from playspec._codegen.program import Program
from playspec.spec._shared import types as t

# What the printer's own text defines, besides names that begin with an underscore.
_OWN = """BLUEPRINT Game build look observer old params progress pulse read restore saved seat
snapshot streams write""".split()  # noqa: SIM905
_CLASS_WORDS = (*keyword.kwlist, "int", "bool", "str", "list", "self", "mro")
_OPAQUE = {
    "nothing": "None",
    "action": "Action",
    "event": "tuple[Any, ...]",
    "question": "tuple[Any, ...]",
    "metrics": "dict[str, int | None]",
    "host": "Any",
}


def string(text: str) -> str:
    """A literal in which any text stays text."""
    quote = "'" if '"' in text and "'" not in text else '"'
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    return quote + UNPRINTED.sub(lambda found: ascii(found[0])[1:-1], text) + quote


def tuple_of(items: Iterable[str]) -> str:
    texts = list(items)
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


def list_of(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def dict_of(entries: Iterable[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{string(key)}: {value}" for key, value in entries) + "}"


class Spelling:
    """The names that the whole module shares. `taken` are the runtime's."""

    def __init__(self, program: Program, taken: Collection[str]) -> None:
        spec = self.spec = program.spec
        self.readable = program.options.readable
        self.names = names = Names({*keyword.kwlist, *dir(builtins), *_OWN, *taken})
        self.types = {name: names.take(name) for name in (*spec.tables, *spec.records)}
        self.streams = {name: names.take(name) for name in (*spec.streams, "policy")}
        self.shared = {var: names.take(var.name or "_held") for var in program.variables}
        self.functions = {it: names.take(it.name) for it in program.functions}
        self.rows = {
            name: [names.take(f"{name}_{row}") for row in table.rows]
            for name, table in (spec.tables.items() if self.readable else ())
        }
        self.slots: dict[str, dict[str, str]] = {}
        for name, record in spec.records.items():
            # A field may not hide a name that the class's annotations use.
            held = (ir.record_in(field.type) for field in record.fields.values())
            slots = Names({*_CLASS_WORDS, *(self.types[it] for it in held if it)})
            self.slots[name] = {field: slots.take(field) for field in record.fields}

    def table(self, row: ir.Type) -> str:
        assert isinstance(row, t.RowType)
        return self.types[row.table]

    def annotation(self, type_: ir.Type) -> str:
        match type_:
            case t.IntType() | t.RowType():
                return "int"
            case t.BoolType():
                return "bool"
            case t.TextType():
                return "str"
            case t.RealType():
                return "float"
            case t.ListType() | t.MapType():
                return f"list[{self.annotation(ir.item_type(type_))}]"
            case t.RecordType():
                return self.types[type_.record]
            case ir.Opaque():
                return _OPAQUE[type_.name]
            case _:
                assert_never(type_)

    def shape(self, type_: ir.Type) -> str:
        """The runtime's Shape, which reads and writes saves."""
        match type_:
            case t.ListType(item):
                return f"ListOf({self.shape(item)})"
            case t.MapType(table, value):
                return f"MapOf({self.types[table]}, {self.shape(value)})"
            case t.RecordType(record):
                return f"_shape_{self.types[record]}"
            case t.RowType(table):
                return self.types[table]
        return str(type_).upper()
