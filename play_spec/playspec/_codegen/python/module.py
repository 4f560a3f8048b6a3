"""Puts a spec's Python module together. It needs only the runtime's names."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from playspec._codegen import Options, Program, Target, program_for
from playspec._codegen.program import Lift
from playspec._codegen.python.access import access_functions, migration_function
from playspec._codegen.python.expressions import Expressions
from playspec._codegen.python.functions import Line, function_lines
from playspec._codegen.python.spelling import Spelling, dict_of, list_of, string
from playspec.spec._shared import CheckedSpec, deep_recursion

# Python refuses 20 nested loops and 100 indents.
PYTHON = Target(deep_equality=True, writes_lists=True, max_depth=40, max_loops=15)

HEADER = '''\
def build(
    params: Mapping[str, Any],
    streams: "Mapping[str, Stream]",
    pulse: Iterator[bool],
    observer: Any,
) -> "Rules":
    """One game's variables, and the functions that share them."""
'''
_TICKED = [
    Line(0, "def _ticked(value: _Item) -> _Item:"),
    Line(1, "next(pulse)"),
    Line(1, "return value"),
]
_UNLISTED = ("prepare", "unshare", "mover")
_OWN_ENTRIES = ("progress", "read", "write", "snapshot", "restore")


class Module(NamedTuple):
    """The body of `build` is its `parts`, each a definition or some lines, then `rules`, which it
    returns. `description` needs the runtime and `build`, and ends in BLUEPRINT.

    `lines` are the pointers that an observer can hear.
    """

    parts: list[list[Line]]
    rules: str
    description: str
    lines: list[str]

    def texts(self, word: str = "nonlocal") -> list[str]:
        """Each part as it stands in `build`, where `word` says that variables are shared."""
        return [
            "\n"
            + "".join(
                [f"{'    ' * (it.indent + 1)}{f'{word} ' * it.rebinds}{it.text}\n" for it in part]
            )
            for part in self.parts
        ]

    @property
    def build(self) -> str:
        return f"{HEADER}{''.join(self.texts())}    return {self.rules}"


def write_module(spec: CheckedSpec, options: Options, taken: Collection[str]) -> Module:
    """`taken` are the runtime's names."""
    with deep_recursion():
        program = program_for(spec, PYTHON, options)
        spelling = Spelling(program, taken)
        parts = list(_parts(program, spelling))
        numbered = enumerate((it for part in parts for it in (None, *part)), HEADER.count("\n"))
        places = {number: line.at for number, line in numbered if line and line.at}
        lines = [*_types(program, spelling), "", *_blueprint(program, spelling, places)]
    return Module(parts, _rules(program, spelling), "\n".join(lines), program.lines)


def _parts(program: Program, spelling: Spelling) -> Iterator[list[Line]]:
    lines = [f"{it} = streams[{string(name)}]" for name, it in spelling.streams.items()]
    noted = {var for key, var in program.kept.items() if key.startswith("noted.")}
    expressions = Expressions(spelling)
    for var in program.variables:
        value = f" = {expressions.source(var.initial).text}" if var.initial else ""
        # A run is read before its setup has noted anything.
        typed = "Any = None" if var in noted else spelling.annotation(var.type)
        lines.append(f"{spelling.shared[var]}: {typed}{value}")
    yield [Line(0, text) for text in lines]
    yield _TICKED
    for function in program.functions:
        if function is not program.entries["unshare"]:
            yield function_lines(spelling, function)
    yield from (migration_function(it, spelling) for it in program.lifts if it.block)
    yield from access_functions(program, spelling)
    yield [Line(0, f"{spelling.functions[program.entries[it]]}()") for it in ("prepare", "reset")]


def _rules(program: Program, spelling: Spelling) -> str:
    names = spelling.functions
    fields = {"events": spelling.shared[program.events]} | {name: name for name in _OWN_ENTRIES}
    fields |= {k: names[it] for k, it in program.entries.items() if k not in _UNLISTED}
    if seating := program.seating:
        fields |= {"seats": spelling.shared[seating.seats], "seat": "seat", "look": "look"}
        fields["winners"] = spelling.shared[seating.winners]
    if program.questions:
        fields["questions"] = spelling.shared[program.questions]
    for name, table in program.tables.items():
        fields[name] = dict_of((key, names[function]) for key, function in table.items())
    if program.options.readable:
        columns = program.columns.items()
        fields["cells"] = dict_of((".".join(key), spelling.shared[var]) for key, var in columns)
    versions = [it.migration.to for it in program.lifts if it.block]
    fields["migrations"] = "{" + ", ".join(f"{to}: _migrate_to_{to}" for to in versions) + "}"
    return "Rules(\n" + "".join(f"        {k}={text},\n" for k, text in fields.items()) + "    )"


def _types(program: Program, spelling: Spelling) -> Iterator[str]:
    spec = program.spec
    for name, table in spec.tables.items():
        yield f"{spelling.types[name]} = Rows({string(name)}, {list_of(map(string, table.rows))})"
        yield from (f"{row} = {index}" for index, row in enumerate(spelling.rows.get(name, ())))
    for name in program.records:
        fields, class_name = spec.records[name].fields, spelling.types[name]
        yield from ("", "", "@dataclass(slots=True)", f"class {class_name}:")
        for field in fields.values():
            yield f"    {spelling.slots[name][field.name]}: {spelling.annotation(field.type)}"
        if not fields:
            yield "    pass"
        shapes = dict_of((key, spelling.shape(field.type)) for key, field in fields.items())
        yield f"\n\n_shape_{class_name} = RecordOf({string(name)}, {class_name}, {shapes})"


def _migration(lift: Lift, spelling: Spelling) -> str:
    it = lift.migration
    args = [
        str(it.to),
        *(
            dict_of((old, string(new)) for old, new in each.items())
            for each in (it.rename, it.rows)
        ),
        dict_of((name, spelling.shape(old.type)) for name, old in it.old.items()),
        *(list_of(map(string, names)) for names in (lift.reads, lift.writes)),
    ]
    return f"Migration({', '.join(args)})"


def _blueprint(program: Program, spelling: Spelling, places: dict[int, str]) -> Iterator[str]:
    spec, shape = program.spec, spelling.shape
    noted = {k.partition(".")[2]: it for k, it in program.kept.items() if k.startswith("noted.")}
    events = {k: dict_of((a.name, shape(a.type)) for a in v.args) for k, v in spec.feedback.items()}
    tables = {
        "params": {
            k: f"Param({it.value}, {it.min}, {it.max}, {it.follows_spec})"
            for k, it in spec.params.items()
        },
        "presets": {
            k: dict_of((p, str(v)) for p, v in it.items()) for k, it in spec.presets.items()
        },
        "state": {k: shape(it.type) for k, it in spec.variables.items()},
        "noted": {k: shape(it.type) for k, it in noted.items()},
        "verbs": {k: list_of(shape(a.type) for a in it.args) for k, it in spec.verbs.items()},
        "events": {
            k: f"EventKind({events[k]}, {string(it.tone)})" for k, it in spec.feedback.items()
        },
    }
    yield "BLUEPRINT = Blueprint("
    yield f"    id={string(spec.id)},\n    version={spec.version},\n    seed={spec.seed},"
    for name, entries in tables.items():
        yield f"    {name}={{"
        yield from (f"        {string(key)}: {text}," for key, text in entries.items())
        yield "    },"
    if spec.players:
        yield "    players=True,"
    if spec.has_questions:
        given = (
            (name, dict_of((arg.name, shape(arg.type)) for arg in it.given))
            for name, it in spec.questions.items()
        )
        yield f"    questions={dict_of(given)},"
    if program.options.readable:
        yield "    tables={"
        for name, table in spec.tables.items():
            columns = dict_of((key, shape(it.type)) for key, it in table.columns.items())
            yield f"        {spelling.types[name]}: {columns},"
        yield "    },"
    yield f"    hidden={list_of(string(k) for k, it in spec.variables.items() if it.hidden)},"
    yield f"    own={list_of(string(k) for k, it in spec.variables.items() if it.own)},"
    yield f"    streams={list_of(map(string, spec.streams))},"
    yield f"    steady_policies={list_of(map(string, program.steady_policies))},"
    yield f"    retired={list_of(map(string, spec.retired))},"
    yield f"    migrations={list_of(_migration(it, spelling) for it in program.lifts)},"
    yield from (f"    frames={program.frames},", "    build=build,", "    places={")
    yield from (f"        {number}: {string(at)}," for number, at in places.items())
    yield from ("    },", ")")
