"""What the runtime is told of a game: its types, settings and migrations."""

from collections.abc import Iterable, Iterator, Mapping

from playspec._codegen import ir
from playspec._codegen.csharp.rules import policies_of
from playspec._codegen.csharp.spelling import (
    Compound,
    Spelling,
    braced,
    literal,
    string,
    strings,
)
from playspec._codegen.program import Lift, Program
from playspec.spec._shared import sections as s


def shapes_class(program: Program, spelling: Spelling) -> list[str]:
    spec, lines = program.spec, []
    for name, table in spec.tables.items():
        enum = spelling.types[name]
        args = ", ".join([string(name), f"row => ({enum})row", *map(string, table.rows)])
        lines.append(f"public static readonly Runtime.Rows {enum} = new Runtime.Rows({args});")
    lines += [f"{_form(spelling, it, spelling.records[it])};" for it in program.records]
    for type_, kinds in spelling.compounds.items():
        for name, kind in kinds.items():
            tone = f" {{ Tone = {string(spec.feedback[name].tone)} }}" if type_ is ir.EVENT else ""
            lines.append(f"{_form(spelling, name, kind)}{tone};")
    return braced("internal static class GameShapes", lines)


def _form(spelling: Spelling, name: str, kind: Compound) -> str:
    casts = (f"({spelling.held(it.type)})parts[{i}]" for i, it in enumerate(kind.parts.values()))
    shapes = (f"({string(key)}, {spelling.shape(it.type)})" for key, it in kind.parts.items())
    args = ", ".join([string(name), f"parts => new {kind.name}({', '.join(casts)})", *shapes])
    return f"public static readonly Runtime.Form {kind.name} = new Runtime.Form({args})"


def blueprint_class(program: Program, spelling: Spelling) -> list[str]:
    header = "public static readonly Runtime.Blueprint Value = new Runtime.Blueprint"
    *lines, _ = braced(header, _members(program, spelling))
    return braced("internal static class GameBlueprint", [*lines, "};"])


def _several(header: str, items: Iterable[str]) -> list[str]:
    *lines, _ = braced(header, (f"{it}," for it in items))
    return [*lines, "},"] if lines[2:] else [f"{header} {{ }},"]


def _entries(entries: Mapping[str, str]) -> list[str]:
    return [f"[{string(key)}] = {value}" for key, value in entries.items()]


def _inline(entries: Mapping[str, str]) -> str:
    return f"{{ {', '.join(_entries(entries))} }}"


def _members(program: Program, spelling: Spelling) -> Iterator[str]:
    spec, shape = program.spec, spelling.shape
    yield f"Id = {string(spec.id)}, Version = {spec.version}, Seed = {spec.seed},"
    yield f"HasPlayers = {literal(bool(spec.players))},"
    yield f"HasQuestions = {literal(spec.has_questions)},"
    yield "Build = () => new GameRules(),"
    for member, names in {
        "Streams": list(spelling.streams),
        "Policies": list(policies_of(program)),
        "Perceived": list(program.tables.get("perceived", ())),
        "Derived": list(program.tables.get("derived", ())),
        "Hidden": [name for name, it in spec.variables.items() if it.hidden],
        "Own": [name for name, it in spec.variables.items() if it.own],
        "Retired": list(spec.retired),
    }.items():
        yield f"{member} = {strings(names)},"
    for member, type_ in (("Verbs", ir.ACTION), ("Questions", ir.QUESTION)):
        forms = (f"GameShapes.{it.name}" for it in spelling.compounds[type_].values())
        yield from _several(f"{member} = new Runtime.Form[]", forms)
    yield from _several("Params = new Runtime.Param[]", map(_param, spec.params.values()))
    presets = {
        name: f"new Dictionary<string, object> {_inline({k: literal(v) for k, v in it.items()})}"
        for name, it in spec.presets.items()
    }
    yield from _several("Presets =", _entries(presets))
    yield from _several("State =", _entries({k: shape(v.type) for k, v in spec.variables.items()}))
    noted = {k.partition(".")[2]: shape(v.type) for k, v in program.kept.items() if "." in k}
    yield from _several("Noted =", _entries(noted))
    migrations = (_migration(it, spelling) for it in program.lifts)
    yield from _several("Migrations = new Runtime.Migration[]", migrations)


def _param(param: s.Param) -> str:
    numbers = {"Value": int(param.value), "Low": param.min, "High": param.max}
    flags = {"IsBool": isinstance(param.value, bool), "FollowsSpec": param.follows_spec}
    members = [
        f"Name = {string(param.name)}",
        *(f"{name} = {it}" for name, it in numbers.items() if it is not None),
        *(f"{name} = true" for name, holds in flags.items() if holds),
    ]
    return f"new Runtime.Param {{ {', '.join(members)} }}"


def _migration(lift: Lift, spelling: Spelling) -> str:
    it = lift.migration
    members = [
        f"To = {it.to}",
        f"Rename = {_inline({old: string(new) for old, new in it.rename.items()})}",
        f"Rows = {_inline({old: string(new) for old, new in it.rows.items()})}",
        f"Old = {_inline({name: spelling.shape(old.type) for name, old in it.old.items()})}",
    ]
    if lift.block:
        members += [f"Reads = {strings(lift.reads)}", f"Writes = {strings(lift.writes)}"]
    return f"new Runtime.Migration {{ {', '.join(members)} }}"
