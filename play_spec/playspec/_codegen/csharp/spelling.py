"""How C# spells a program's names, types and literals."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple, assert_never

from playspec._codegen import ir
from playspec._codegen.names import UNPRINTED, Names
from playspec._codegen.program import Program
from playspec.spec._shared import sections as s, types as t

_KEYWORDS = """abstract as base bool break byte case catch char checked class const continue decimal
default delegate do double else enum event explicit extern false finally fixed float for foreach
goto if implicit in int interface internal is lock long namespace new null object operator out
override params private protected public readonly ref return sbyte sealed short sizeof stackalloc
static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using
virtual void volatile while""".split()  # noqa: SIM905
# These are keywords only in some places, but a spec's name can stand in any.
_CONTEXTUAL = "_ async await from global nameof var when with yield".split()  # noqa: SIM905
_EVERYWHERE = """Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString
Runtime GameBlueprint GameRules GameShapes""".split()  # noqa: SIM905
_TYPES = """Game GameAction GameEvent GameHost GameParams GamePolicy GamePresets GameQuestion
GameState SeatView FaultException GaveUpException IllegalActionException
SaveException""".split()  # noqa: SIM905
_OPAQUE = {
    "nothing": "void",
    "action": "GameAction",
    "event": "GameEvent",
    "question": "GameQuestion",
    "metrics": "Dictionary<string, object>",
}
_SCALARS = {t.IntType: "long", t.BoolType: "bool", t.TextType: "string", t.RealType: "double"}
_MACHINE_FILES = ("Machine", "Draws", "Numbers", "Lists")
# The compiler refuses a name of over 1,023 characters.
_MAX_NAME = 200


@cache
def runtime_file(name: str) -> str:
    return (files(__package__) / "runtime" / f"{name}.cs").read_text(encoding="utf-8")


@cache
def members_of(class_name: str, *file_names: str) -> frozenset[str]:
    """The words that stand where a class of the runtime declares what its heirs can see."""
    source = "".join(map(runtime_file, file_names))
    bodies = re.findall(rf"class {class_name}\b.*?^    }}", source, re.DOTALL | re.MULTILINE)
    heads = re.findall(
        r"^ {8}(?:public|protected|internal) .*?(?:[({;]|=>|$)", "\n".join(bodies), re.M
    )
    return frozenset(re.findall(r"(\w+)(?=(?:<[\w, ]+>)?\(|,| ?[{;=]|$)", "\n".join(heads), re.M))


def pascal(name: str) -> str:
    joined = "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", name))[:_MAX_NAME]
    return joined if joined[:1].isalpha() else f"_{joined}"


def camel(name: str) -> str:
    joined = pascal(name)
    return joined[0].lower() + joined[1:]


def names_beside(*taken: str) -> Names:
    """For the members of one type."""
    return Names({*_KEYWORDS, *_CONTEXTUAL, *_EVERYWHERE, *taken})


def is_namespace(name: str) -> bool:
    parts = name.split(".")
    are_names = all(re.fullmatch(r"[A-Za-z_]\w*", it, re.ASCII) for it in parts)
    return are_names and parts[0] != "System" and not set(parts) & {*_KEYWORDS}


def default_namespace(spec_id: str) -> str:
    """One named like its class would make every program write `Game.Game`."""
    name = pascal(spec_id)
    return f"{name}Rules" if name in ("Game", "System", "_") else name


def string(text: str) -> str:
    """A literal in which any text stays text."""
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + UNPRINTED.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def literal(value: int) -> str:
    """A bool, or an int as a long."""
    return str(value).lower() if isinstance(value, bool) else f"{value}L"


def strings(texts: Iterable[str]) -> str:
    return f"new string[] {{ {', '.join(map(string, texts))} }}"


def braced(header: str, lines: Iterable[str]) -> list[str]:
    return [header, "{", *(f"    {it}" if it else "" for it in lines), "}"]


def spaced(parts: Iterable[Sequence[str]]) -> list[str]:
    """With an empty line between any two."""
    return [line for part in parts if part for line in ("", *part)][1:]


class Part(NamedTuple):
    """The rules use its `field`, and programs its `reader`."""

    type: t.Type
    field: str
    reader: str


class Compound(NamedTuple):
    """The class of a record, an action, an event or a question."""

    name: str
    position: int
    parts: dict[str, Part]


class Spelling:
    """The names that the whole file shares."""

    def __init__(self, program: Program, namespace: str) -> None:
        spec = self.spec = program.spec
        self.namespace = namespace
        self._in_namespace = types = names_beside(*_TYPES, "OwnForm", "OwnParts")
        self.types = {name: types.take(pascal(name)) for name in (*spec.tables, *spec.records)}
        self.cells = {name: types.take(f"{self.types[name]}Cells") for name in spec.tables}
        self.rows = {
            name: list(map(names_beside().take, map(pascal, table.rows)))
            for name, table in spec.tables.items()
        }
        self.records = {
            name: _compound(self.types[name], 0, it.fields.values(), ())
            for name, it in spec.records.items()
        }
        self.compounds: dict[ir.Type, dict[str, Compound]] = {
            ir.ACTION: self._compounds("Action", {k: it.args for k, it in spec.verbs.items()}),
            ir.EVENT: self._compounds("Event", {k: it.args for k, it in spec.feedback.items()}),
            ir.QUESTION: self._compounds(
                "Question", {k: it.given for k, it in spec.questions.items()}
            ),
        }
        self._inherited = members_of("Machine", *_MACHINE_FILES)
        classes = [it.name for each in self.compounds.values() for it in each.values()]
        self.names = names = names_beside(*self._inherited, *self.types.values(), *classes)
        self.built_in = _built_in_variables(program)
        self.shared = self.built_in | {
            var: names.take(camel(var.name or "held"))
            for var in program.variables
            if var not in self.built_in
        }
        self.streams = {it: names.take(camel(it)) for it in (*spec.streams, "policy")}
        self.overrides = {it: pascal(k) for k, it in program.entries.items() if k != "mover"}
        self.functions = {
            it: self.overrides.get(it) or names.take(pascal(it.name)) for it in program.functions
        }

    def _compounds(
        self, kind: str, args: dict[str, Sequence[s.Argument | s.VerbArgument]]
    ) -> dict[str, Compound]:
        taken = members_of(f"Game{kind}", "Public")
        return {
            name: _compound(self._in_namespace.take(pascal(name) + kind), position, parts, taken)
            for position, (name, parts) in enumerate(args.items())
        }

    def row(self, table: str, position: int) -> str:
        """A method of the runtime may hide the enum, as `Item` does."""
        name = self.types[table]
        prefix = f"global::{self.namespace}." * (name in self._inherited)
        return f"{prefix}{name}.{self.rows[table][position]}"

    def held(self, type_: ir.Type) -> str:
        """The type as the rules hold it."""
        match type_:
            case t.ListType() | t.MapType():
                return f"List<{self.held(ir.item_type(type_))}>"
            case t.RowType(name) | t.RecordType(name):
                return self.types[name]
            case ir.Opaque():
                return _OPAQUE[type_.name]
            case t.IntType() | t.BoolType() | t.TextType() | t.RealType():
                return _SCALARS[type(type_)]
            case _:
                assert_never(type_)

    def shown(self, type_: ir.Type) -> str:
        """The type as programs read it."""
        match type_:
            case t.ListType(item):
                return f"IReadOnlyList<{self.shown(item)}>"
            case t.MapType(table, value):
                return f"IReadOnlyDictionary<{self.types[table]}, {self.shown(value)}>"
        return self.held(type_)

    def showing(self, type_: ir.Type, value: str, depth: int = 1) -> str:
        """Code that turns a held value into a shown one. Only maps need any."""
        name = f"_{depth}"
        if isinstance(type_, t.MapType):
            types = f"{self.types[type_.table]}, {self.shown(type_.value)}"
            item = self.showing(type_.value, f"{value}[{name}]", depth + 1)
            rows = self.shape(t.RowType(type_.table))
            return f"new Runtime.RowMap<{types}>({rows}, {name} => {item})"
        if isinstance(type_, t.ListType):
            item = self.showing(type_.item, name, depth + 1)
            return value if item == name else f"{value}.ConvertAll({name} => {item})"
        return value

    def shape(self, type_: ir.Type) -> str:
        """The runtime's Shape, which reads and writes saves."""
        match type_:
            case t.ListType(item):
                return f"new Runtime.ListOf<{self.held(item)}>({self.shape(item)})"
            case t.MapType(table, value):
                shapes = f"{self.shape(t.RowType(table))}, {self.shape(value)}"
                return f"new Runtime.MapOf<{self.held(value)}>({shapes})"
            case t.RowType(name) | t.RecordType(name):
                return f"GameShapes.{self.types[name]}"
        return f"Runtime.Shape.{pascal(str(type_))}"


def _compound(
    name: str,
    position: int,
    parts: Iterable[s.Field | s.Argument | s.VerbArgument],
    taken: Iterable[str],
) -> Compound:
    names = names_beside(name, "Of", "Only", *members_of("Compound", "Shapes"), *taken)
    named = {
        it.name: Part(it.type, names.take(camel(it.name)), names.take(pascal(it.name)))
        for it in parts
    }
    return Compound(name, position, named)


def _built_in_variables(program: Program) -> dict[ir.Var, str]:
    """Those that the runtime's Machine declares."""
    names = {program.kept[it]: it for it in ("steps", "over", "won")} | {program.events: "events"}
    if program.seating:
        names |= dict(zip(program.seating, ("seatCount", "me", "winners"), strict=True))
    return names | ({program.questions: "questions"} if program.questions else {})
