"""The class GameRules: a program's variables and functions, and the runtime's ways into them."""

from collections.abc import Iterator, Mapping

from playspec._codegen import ir
from playspec._codegen.csharp.expressions import Expressions
from playspec._codegen.csharp.functions import UNREACHABLE, function_lines, switch
from playspec._codegen.csharp.spelling import Compound, Spelling, braced, spaced, string
from playspec._codegen.program import Program
from playspec.spec._shared import types as t

# A method of the runtime's Machine, its table of functions, and what it gives without an entry.
_BY_COMPOUND = (
    ("string RefusalOf", ir.ACTION, "refusals", "null"),
    ("bool IsSeen", ir.EVENT, "seen", "true"),
    ("string TextOf", ir.EVENT, "texts", "null"),
    ("long? SizeOf", ir.EVENT, "sizes", "null"),
    ("string WordingOf", ir.QUESTION, "question_texts", "null"),
)


def policies_of(program: Program) -> dict[str, ir.Function]:
    """Those that every game has come first, and so keep their names beside a spec's `Random`."""
    policies = program.tables["policies"]
    return dict.fromkeys(("default", "first", "random"), policies["random"]) | policies


def rules_class(program: Program, spelling: Spelling) -> list[str]:
    functions = (function_lines(spelling, it) for it in program.functions)
    parts = [*_variables(program, spelling), *functions, *_ways_in(program, spelling)]
    return [
        "/// <summary>The spec's code. A map is a list with an item for each row.</summary>",
        *braced("internal sealed class GameRules : Runtime.Machine", spaced(parts)),
    ]


def _variables(program: Program, spelling: Spelling) -> Iterator[list[str]]:
    yield [f"private const int {it} = {i};" for i, it in enumerate(spelling.streams.values())]
    own = [var for var in program.variables if var not in spelling.built_in]
    yield [f"internal {spelling.held(var.type)} {spelling.shared[var]};" for var in own]
    source = Expressions(spelling).source
    sets = [f"{source(var)} = {source(var.initial)};" for var in program.variables if var.initial]
    yield braced("public override void Declare()", sets)


def _ways_in(program: Program, spelling: Spelling) -> Iterator[list[str]]:
    names, tables = spelling.functions, program.tables

    def method(head: str, key: str, cases: Mapping[str, str], rest: str = UNREACHABLE) -> list[str]:
        return switch(f"public override {head}", key, cases, rest)

    def call(function: ir.Function, kind: Compound) -> str:
        args = (f"(({kind.name})_it).{part.field}" for part in kind.parts.values())
        return f"{names[function]}({', '.join(args)})"

    guards = {}
    for name, kind in spelling.compounds[ir.ACTION].items():
        tests = [*_row_tests(spelling, kind), call(tables["guards"][name], kind)]
        guards[str(kind.position)] = f"return {' && '.join(tests)};"
    yield method("bool Allows(GameAction _it)", "_it.FormIndex", guards)

    for head, type_, table, fallback in _BY_COMPOUND:
        cases = {}
        for name, function in tables.get(table, {}).items():
            kind = spelling.compounds[type_][name]
            tests = [
                f"!({it}) ? null : " for it in _row_tests(spelling, kind) if type_ is ir.ACTION
            ]
            cases[str(kind.position)] = f"return {''.join(tests)}{call(function, kind)};"
        head += f"({spelling.held(type_)} _it)"
        yield method(head, "_it.FormIndex", cases, f"return {fallback};")

    for head, functions in (
        ("GameAction ChoiceOf", policies_of(program)),
        ("double PerceivedValue", tables.get("perceived", {})),
        ("string DerivedJson", tables.get("derived", {})),
    ):
        cases = {str(i): f"return {names[it]}();" for i, it in enumerate(functions.values())}
        yield method(f"{head}(int _position)", "_position", cases)
    cases = {string(k): f"return {names[it]}();" for k, it in tables.get("defaults", {}).items()}
    yield method("Runtime.Compound DefaultOf(string _record)", "_record", cases)

    fields = dict(program.kept)
    for lift in program.lifts:
        fields |= {f"old{lift.migration.to}.{name}": var for name, (var, _) in lift.old.items()}
    reads = {string(key): f"return {spelling.shared[var]};" for key, var in fields.items()}
    yield method("object ReadField(string _key)", "_key", reads)
    writes = {
        string(key): f"{spelling.shared[var]} = ({spelling.held(var.type)})_value; return;"
        for key, var in fields.items()
    }
    yield method("void WriteField(string _key, object _value)", "_key", writes)
    yield _migrate(program, spelling)


def _row_tests(spelling: Spelling, kind: Compound) -> Iterator[str]:
    """A program can cast any number to an enum."""
    for part in kind.parts.values():
        if isinstance(part.type, t.RowType):
            end = f"({spelling.held(part.type)}){len(spelling.rows[part.type.table])}"
            yield f"(({kind.name})_it).{part.field} is >= 0 and < {end}"


def _migrate(program: Program, spelling: Spelling) -> list[str]:
    lines, names = [], spelling.functions
    for lift in program.lifts:
        starts = [
            f"if (!_saved.Contains({string(name)})) {spelling.shared[var]} = {names[start]}();"
            for name, (var, start) in lift.old.items()
        ]
        if lift.block:
            lines += braced(
                f"if (_to == {lift.migration.to})", [*starts, f"{names[lift.block]}();"]
            )
    return braced("public override void Migrate(long _to, ICollection<string> _saved)", lines)
