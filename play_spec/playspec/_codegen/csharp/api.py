"""The public types, through which a program plays and reads a game."""

from collections.abc import Iterator

from playspec._codegen import ir
from playspec._codegen.csharp.rules import policies_of
from playspec._codegen.csharp.spelling import (
    Compound,
    Spelling,
    braced,
    members_of,
    names_beside,
    pascal,
    spaced,
    string,
)
from playspec._codegen.program import Program
from playspec.spec._shared import Analysis, sections as s, types as t

_GAME = """\
/// <summary>A run just after its setup. What is not given is as the spec has it.</summary>
/// <exception cref="global::System.ArgumentException">A value is out of bounds.</exception>
/// <exception cref="FaultException">Setup faults.</exception>
public Game(long? seed = null, GameParams parameters = null)
    : base(GameBlueprint.Value
        .Start(parameters?.values, seed ?? GameBlueprint.Value.Seed), false) { }

private Game(Runtime.Machine restored) : base(restored, true) { }

/// <summary>Goes on from a save of any host, lifted to this version of the spec.</summary>
/// <exception cref="SaveException">The save does not fit the spec.</exception>
public static Game Restore(string save) => new Game(Runtime.Saves.Read(GameBlueprint.Value, save));

/// <summary>A game that goes on from here by itself, and would draw what this one would.</summary>
public Game Clone() => (Game)Fork();

/// <summary>A copy of the params that the run began with.</summary>
public GameParams Params => new GameParams((long[])Machine.ParamValues.Clone());

/// <summary>The state as it stands. Later steps do not change what this gives.</summary>
public GameState State => (GameState)(Snapshot ??= new GameState(Machine.Fork()));

/// <summary>What a seat may know. Later steps do not change what this gives.</summary>
public SeatView Observe(int seat) => new SeatView(SeenBy(seat));

/// <summary>The action that a policy would take. Only the <c>policy</c> stream moves.</summary>
public GameAction Choose(GamePolicy policy = GamePolicy.Default) => ChoiceOf((int)policy);

/// <summary>Plays until the run is over or has that many steps, and gives the digest.</summary>
public string AutoPlay(GamePolicy policy = GamePolicy.Default, long maxSteps = 10_000) =>
    PlayOut((int)policy, null, maxSteps);

/// <summary>The same, with a policy for each seat.</summary>
public string AutoPlay(GamePolicy[] seats, long maxSteps = 10_000) =>
    PlayOut(0, global::System.Array.ConvertAll(seats, it => (int)it), maxSteps);
"""
_GAME_NAMES = ("Game", "GamePolicy", "Restore", "Clone", "Params", "State", "Observe", "Choose")
_PARAMS = """\
internal readonly long[] values;

/// <summary>The spec's own values.</summary>
public GameParams() : this(GameBlueprint.Value.Values(null)) { }

internal GameParams(long[] values) => this.values = values;

/// <summary>Sets a param by its name in the spec.</summary>
public void Set(string name, long value) => GameBlueprint.Value.Set(values, name, value);

public void Set(string name, bool value) => GameBlueprint.Value.Set(values, name, value);
"""
_SMALL_ACTIONS = """\
private static readonly {0}[] _made = new {0}[64];

// Actions never change, so the rules share the common ones and leave less garbage.
internal static GameAction Of(long number) =>
    number >= 0 && number < 64 ? _made[number] ??= new {0}(number) : new {0}(number);
"""
_ENUM_METHODS = ("CompareTo", "GetTypeCode", "HasFlag")


def public_types(program: Program, spelling: Spelling) -> Iterator[list[str]]:
    spec, analysis = program.spec, Analysis(program.spec)
    yield _game(spelling)
    yield _state(program, spelling, is_whole=True)
    yield _state(program, spelling, is_whole=False)
    yield _params(spelling)
    yield _presets(spelling)
    policies = map(names_beside().take, map(pascal, policies_of(program)))
    yield braced("public enum GamePolicy", (f"{it}," for it in policies))
    for name, table in spec.tables.items():
        yield braced(
            f"public enum {spelling.types[name]}", (f"{it}," for it in spelling.rows[name])
        )
        yield _cells(program, spelling, analysis, table)
    yield from (_class(spelling, None, it) for it in spelling.records.values())
    for type_, kinds in spelling.compounds.items():
        yield from (_class(spelling, type_, it) for it in kinds.values())


def _documented(summary: str, header: str, *parts: list[str]) -> list[str]:
    return [f"/// <summary>{summary}</summary>", *braced(header, spaced(parts))]


def _takes(spelling: Spelling, kind: Compound) -> str:
    return ", ".join(f"{spelling.held(it.type)} {it.field}" for it in kind.parts.values())


def _game(spelling: Spelling) -> list[str]:
    names = names_beside(*_GAME_NAMES, "AutoPlay", *members_of("BaseGame", "BaseGame"))
    actions = spelling.compounds[ir.ACTION]
    verbs = {name: names.take(pascal(name)) for name in actions}
    methods = []
    for name, kind in actions.items():
        takes, test = _takes(spelling, kind), names.take(f"Can{pascal(name)}")
        made = f"new {kind.name}({', '.join(it.field for it in kind.parts.values())})"
        methods.append(
            [
                f"public IReadOnlyList<GameEvent> {verbs[name]}({takes}) => Act({made});",
                f"public bool {test}({takes}) => Refusal({made}) == null;",
            ]
        )
    header = "public sealed class Game : Runtime.BaseGame"
    return _documented("One run of the game.", header, _GAME.splitlines(), *methods)


def _state(program: Program, spelling: Spelling, is_whole: bool) -> list[str]:
    """GameState, or else SeatView."""
    class_name = "GameState" if is_whole else "SeatView"
    names = names_beside(class_name, "ToJson")

    def reader(name: str, type_: ir.Type, value: str) -> str:
        shown = spelling.showing(type_, f"rules.{value}")
        return f"public {spelling.shown(type_)} {names.take(pascal(name))} => {shown};"

    fields = []
    for name, it in program.spec.variables.items():
        held = spelling.shared[program.kept[name]]
        if is_whole or not it.hidden:
            fields.append(reader(name, it.type, held))
        elif it.own:
            fields.append(reader(name, ir.item_type(it.type), f"{held}[(int)rules.me]"))
    derived = [
        reader(name, it.returns, f"{spelling.functions[it]}()")
        for name, it in sorted(program.derived.items())
        if is_whole or name in program.tables.get("derived", ())
    ]
    own = [
        "private readonly Runtime.Machine machine;",
        "",
        f"internal {class_name}(Runtime.Machine machine) => this.machine = machine;",
        "",
        "private GameRules rules => (GameRules)machine.Wake();",
        "",
        f"public string ToJson() => rules.{'StateJson' if is_whole else 'ObservedJson'}();",
    ]
    summary = (
        "State, resources and derived values at one moment, hidden ones included."
        if is_whole
        else "What one seat may know at one moment. Of an own field it has that seat's item."
    )
    return _documented(summary, f"public sealed class {class_name}", own, fields, derived)


def _params(spelling: Spelling) -> list[str]:
    names, lines = names_beside("GameParams", "Set"), []
    for position, it in enumerate(spelling.spec.params.values()):
        held = f"values[{position}]"
        get, put = (f"{held} != 0", "value ? 1 : 0") if it.type == t.BOOL else (held, "value")
        head = f"public {spelling.held(it.type)} {names.take(pascal(it.name))}"
        lines.append(f"{head} {{ get => {get}; set => {held} = {put}; }}")
    summary = "What a run may tune. A new Game checks their bounds."
    return _documented(summary, "public sealed class GameParams", _PARAMS.splitlines(), lines)


def _presets(spelling: Spelling) -> list[str]:
    names = names_beside("GamePresets", "Named")
    named = [
        "public static GameParams Named(string name) =>",
        "    new GameParams(GameBlueprint.Value.Preset(name));",
    ]
    lines = [
        f"public static GameParams {names.take(pascal(it))} => Named({string(it)});"
        for it in spelling.spec.presets
    ]
    summary = "Each gives new params, which may be changed further."
    return _documented(summary, "public static class GamePresets", lines, named)


def _cells(program: Program, spelling: Spelling, analysis: Analysis, table: s.Table) -> list[str]:
    enum, class_name = spelling.types[table.name], spelling.cells[table.name]
    rows = spelling.shape(t.RowType(table.name))
    names = names_beside(class_name, "All", "FromId", "Id", *_ENUM_METHODS)
    own = [
        f"public static IReadOnlyList<{enum}> All => {rows}.All<{enum}>();",
        f"public static {enum} FromId(string id) => {rows}.Named<{enum}>(id);",
        f"public static string Id(this {enum} row) => {rows}.Ids[(int)row];",
    ]
    cells = []
    for name, column in table.columns.items():
        head = f"public static {spelling.shown(column.type)} {names.take(pascal(name))}"
        held = spelling.shared[program.columns[table.name, name]]
        sources = {", Game game": "game.Machine"}
        if not analysis.facts(column.cells).params:
            sources[""] = "GameBlueprint.Value.Plain"
        for takes, machine in sorted(sources.items()):
            cell = spelling.showing(column.type, f"((GameRules){machine}).{held}[(int)row]")
            cells.append(f"{head}(this {enum} row{takes}) => {cell};")
    summary = "A row's cells. One that depends on the params takes a game."
    return _documented(summary, f"public static class {class_name}", own, cells)


def _class(spelling: Spelling, type_: ir.Type | None, kind: Compound) -> list[str]:
    """Of a record if there is no type. Programs make only actions."""
    parts, is_action = kind.parts.values(), type_ is ir.ACTION
    access = "public" if is_action else "internal"
    fields = [f"internal {spelling.held(it.type)} {it.field};" for it in parts]
    if is_action and not parts:
        fields.append(f"internal static readonly GameAction Only = new {kind.name}();")
    if is_action and [it.type for it in parts] == [t.INT]:
        fields += _SMALL_ACTIONS.format(kind.name).splitlines()
    header = f"{access} {kind.name}({_takes(spelling, kind)}) : base({kind.position})"
    made = braced(header, (f"this.{it.field} = {it.field};" for it in parts))
    readers = [
        f"public {spelling.shown(it.type)} {it.reader} => {spelling.showing(it.type, it.field)};"
        for it in parts
    ]
    values = ", ".join(it.field for it in parts)
    inner = [
        f"internal override Runtime.Form OwnForm => GameShapes.{kind.name};",
        f"internal override object[] OwnParts => new object[] {{ {values} }};",
    ]
    base = spelling.held(type_) if type_ else "Runtime.Compound"
    return braced(
        f"public sealed class {kind.name} : {base}", spaced([fields, made, readers, inner])
    )
