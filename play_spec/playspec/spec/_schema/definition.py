"""The schema of a whole, flattened spec."""

from .shapes import (
    DOC,
    EXPRESSION_TYPES,
    ID_PATTERN,
    NAME_PATTERN,
    TITLE_PATTERN,
    Schema,
    array,
    block,
    choice,
    expression,
    fixed,
    flag,
    identifier,
    named,
    text,
    typed,
)
from .sheet import SHEET
from .view import VIEW, WIDGET

FAULT_CODES = (
    *("overflow", "division_by_zero", "index", "domain", "limit"),
    *("bounds", "invariant", "policy", "deadlock"),
)
INVARIANT_KINDS = {
    "always": "A condition that holds after every step.",
    "never": "A condition that holds after no step.",
    "conserved": "A value that stays what it was after setup.",
    "never_falls": "An int that is never less than a step before.",
    "never_rises": "An int that is never more than a step before.",
}

_SETTINGS = typed(
    "object", "Values for params, by name.", additionalProperties={"type": ["integer", "boolean"]}
)
_SEED = typed("integer", "A seed, from 0 to 2^53 - 1.", minimum=0)
_ARGS = array("The arguments, each as 'name: type'.", {"type": "string"})
_RETURNS = text("The type of the result, which every path must return.")
_PUBLIC = flag("Lets policies and the view read this although it reads hidden state.")
_POLICY = text("A policy of the spec, or the built-in 'first' or 'random'.")
_PRESET = text("A preset to apply before 'params'.")

_PARAM = fixed(
    "An int or a bool, alone or with bounds.",
    {
        "value": typed(["integer", "boolean"], "The default value."),
        "min": typed("integer", "The least value allowed."),
        "max": typed("integer", "The greatest value allowed."),
        "follows_spec": flag("An opened save takes the spec's value, unless its run set another."),
    },
    "value",
    short=["integer", "boolean"],
)
_COLUMN = fixed(
    "'type' or 'type = default'; or an object, for a column in which each row holds a block.",
    {"args": _ARGS, "returns": _RETURNS, "do": block("The block of rows that give none.")},
    short=["string"],
)
_ROW = typed(
    ["string", "object"],
    "A row: its id, and a cell for each column.",
    pattern=NAME_PATTERN,
    properties={"id": text("The row's name, as in Card.strike.", pattern=NAME_PATTERN), "doc": DOC},
    required=["id"],
)
_TABLE = fixed(
    "An enumeration (an array of ids), or columns and rows.",
    {
        "columns": named("The columns, by name.", _COLUMN),
        "rows": SHEET
        | typed(
            ["array", "string", "object"],
            "The rows in order, or the file that holds them. The first is the default.",
            items=_ROW,
            minItems=1,
        ),
    },
    "rows",
    short=["array"],
) | {"items": _ROW, "minItems": 1}
_STATE = fixed(
    "'type' or 'type = start value', such as 'int = 1', '[Card]' or '{Card: int}'.",
    {
        "type": text("'type' or 'type = start value'."),
        "hidden": flag("Keeps this from policies and the page."),
        "own": flag("A list with one item a seat, of which each seat sees only field[me]."),
    },
    "type",
    short=["string"],
)
_RESOURCE = fixed(
    "An int of the state, with bounds that are checked after each step and never clamped.",
    {
        "start": expression("The start value, a constant (default 0)."),
        "min": expression("The least value allowed."),
        "max": expression("The greatest value allowed."),
    },
)
_DERIVED = fixed(
    "A pure expression, computed when read.",
    {"value": expression("The expression."), "public": _PUBLIC},
    "value",
    short=EXPRESSION_TYPES,
)
_FUNCTION = fixed(
    "A named block. It may not call itself, however indirectly.",
    {"args": _ARGS, "returns": _RETURNS, "public": _PUBLIC, "do": block("The function's lines.")},
    "do",
)
_RANDOM = fixed(
    "The default seed and the random streams.",
    {
        "seed": _SEED,
        "streams": array(
            "Streams that never disturb each other. 'main' always exists.",
            {"type": "string", "pattern": NAME_PATTERN},
        ),
    },
)
_REQUIREMENT = fixed(
    "A part of the guard that can say why it refuses.",
    {
        "that": expression("What must hold."),
        "else": text("Why the action is refused. {expressions} are filled in."),
    },
    "that",
)
_VERB = fixed(
    "Something that a player can do.",
    {
        "args": array("Each as 'name in list', such as 'slot in range(3)'.", {"type": "string"}),
        "when": expression("The guard: the action is legal only while this holds."),
        "requires": array("More conditions, tested in order after 'when'.", _REQUIREMENT),
        "do": block("What the action does."),
    },
)
_QUESTION = fixed(
    "A verb that is legal only while it is being asked, after 'ask name(values)'.",
    {
        "with": array(
            "The values that it is asked with, each as 'name: type'.", {"type": "string"}
        ),
        "text": text("What the seat that is asked reads. {expressions} are filled in."),
        **{key: _VERB["properties"][key] for key in ("args", "when", "requires")},
        "do": block("What the answer does. Without 'args', it runs as soon as its turn comes."),
        "otherwise": block("Runs in place of 'do' when there is no legal answer."),
    },
)
_PLAYERS = fixed(
    "Several seats, which count from 0. Adds the names 'me', 'mover' and 'winners'.",
    {
        "count": expression("The number of seats: a constant from 1 to 16."),
        "current": expression("The seat that moves next when no question waits."),
        "score": expression("An int that the seat 'me' makes as large as it can."),
    },
    "count",
    "current",
)
_SEARCH = fixed(
    "What the built-in policy 'search:N' needs to know.",
    {
        "redeal": block("Turns the hidden state into another that 'me' could not tell from it."),
        "rollout": text("The policy that plays on in a playout."),
        "value": expression("An int that says how well 'me' stands."),
        "depth": expression("After how many steps a playout stops and reads 'value'."),
    },
)
_RULE = fixed(
    "A block that runs after an event, or once in each step.",
    {
        "id": identifier("The rule's name."),
        "on": text("The event that the rule answers. Its arguments can be read by name."),
        "when": expression("The rule fires only if this holds."),
        "do": block("What the rule does."),
        "stop": flag("When this rule fires, skips the rest of its list."),
    },
    "id",
    "do",
)
_GOAL = fixed(
    "A way for the game to end.",
    {
        "id": identifier("The goal's name."),
        "when": expression("The game ends when this holds after a step."),
        "won": expression("Whether that is a win."),
    },
    "id",
    "when",
    "won",
)
_INVARIANT = fixed(
    "Exactly one of: " + ", ".join(INVARIANT_KINDS) + ".",
    {kind: expression(description) for kind, description in INVARIANT_KINDS.items()},
)
_FEEDBACK = fixed(
    "An event that blocks can emit.",
    {
        "args": _ARGS,
        "text": text("What players read, as in 'Hit for {amount}'. Without it they see nothing."),
        "tone": choice("How the event should feel.", "reward", "penalty", "neutral"),
        "size": expression("How big the event is: an int over its arguments."),
        "seen": expression("Whether the seat 'me' is shown the event (default true)."),
    },
)
_CHECK = fixed(
    "What must hold of tables and params before any run starts.",
    {
        "for": text("'r in Table', or any constant list: checks each item, and names it."),
        "that": expression("What must hold. It reads only params and tables."),
        "else": text("What is wrong if it does not. {expressions} are filled in."),
    },
    "that",
    short=EXPRESSION_TYPES,
)
_METRIC = fixed(
    "An int or bool expression, read when a run ends.",
    {
        "value": expression("The expression."),
        "when": expression("Counts only the runs in which this holds at the end."),
        "for": text("'r in Table' or 'i in range(n)' makes one metric each: 'metric.rowId'."),
    },
    "value",
    short=EXPRESSION_TYPES,
)
_TARGET = fixed(
    "A design goal on a metric.",
    {
        "id": text("The target's name, in any words.", pattern=TITLE_PATTERN),
        "metric": text("The metric to measure."),
        "min": typed("number", "The least acceptable value. It may have a fraction."),
        "max": typed("number", "The greatest acceptable value. It may have a fraction."),
        "stat": text(
            "mean (the default), min, max, or a percentile from p1 to p99.",
            pattern=r"^(mean|min|max|p[1-9][0-9]?)$(?!\n)",
        ),
        "per": text("Another metric: measures the ratio of the two totals."),
        "policy": text("A policy of the spec, or the built-in 'first', 'random' or 'search:N'."),
        "seats": array("In place of 'policy', one policy for each seat.", {"type": "string"}),
        "preset": _PRESET,
        "params": _SETTINGS,
        "from": text("A scenario: each run starts as it ends."),
        "until": expression("Ends each run early, when this holds."),
        "exact": flag("Solves exactly, rather than sampling."),
        "maximize": text("A metric: measures under optimal play for it."),
        "hard": flag("A miss fails 'check', rather than warning."),
        "known_miss": text(
            "Why the game misses it. 'check' then only counts the miss.", pattern=TITLE_PATTERN
        ),
    },
    "id",
    "metric",
)
_ACTION = typed(["string", "array"], 'An action: "play(0)", or ["play", 0].', minItems=1)
_EXPECT = array("Conditions that must hold.", expression("A condition."))
_STEP = fixed(
    "An action; 'reload'; conditions to check; or a policy, with the action it must choose.",
    {"expect": _EXPECT, "policy": _POLICY, "chooses": _ACTION},
    short=["string", "array"],
) | {"minItems": 1}
_PLAY = fixed(
    "The steps to take, or a policy that plays a whole run.",
    {"policy": _POLICY},
    "policy",
    short=["array"],
) | {"items": _STEP}
_SCENARIO = fixed(
    "A worked example, run on every host.",
    {
        "id": text("The scenario's name, in any words.", pattern=TITLE_PATTERN),
        "seed": _SEED,
        "preset": _PRESET,
        "params": _SETTINGS,
        "given": block("Runs after setup, with no rules or goals."),
        "draws": typed(
            "object",
            "The next results of streams, by name.",
            additionalProperties={"type": "array", "items": {"type": EXPRESSION_TYPES}},
        ),
        "play": _PLAY,
        "expect": _EXPECT,
        "events": array("Events that appeared, in order, as in 'hit(4)'.", {"type": "string"}),
        "no_events": array("Events that did not appear.", {"type": "string"}),
        "refused": array("Actions that are illegal at the end.", _ACTION),
        "digest": typed("object", "The digest at the end."),
        "fault": choice("The fault that must end the run.", *FAULT_CODES),
    },
    "id",
)
_PERCEIVED = fixed(
    "A formula for feel. It may use decimals, /, sqrt, exp, log, pow, sin and cos.",
    {
        "value": typed(["string", "integer"], "The formula."),
        "tolerance": text(
            "How closely hosts must agree: a decimal in quotes, such as '1e-9'.",
            pattern=r"^[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?$(?!\n)",
        ),
    },
    "value",
    short=["string", "integer"],
)
_MIGRATION = fixed(
    "Lifts a save by one version.",
    {
        "to": typed("integer", "The version that it lifts to, from 2 up.", minimum=2),
        "rename": typed(
            "object",
            "Old names to new ones: 'gold' to 'coins', or 'Enemy.life' to 'hp'.",
            additionalProperties={"type": "string"},
        ),
        "rows": typed(
            "object",
            "Old rows to new ones: 'Card.bash' to 'Card.heavy'.",
            additionalProperties={"type": "string"},
        ),
        "old": named("Fields that the spec no longer has, for 'do'.", text("The field's type.")),
        "do": block("Changes the state. No draws or events."),
    },
    "to",
)
_RETIRED = text(
    "'Table.row', 'Record.field', 'section.name', or a bare name.",
    pattern=r"^[A-Za-z][A-Za-z0-9_]*(\.[A-Za-z0-9_][A-Za-z0-9_.-]*)?$(?!\n)",
)

SPEC = fixed(
    "A turn-based game: its state, verbs, rules, goals and randomness.",
    {
        "$schema": text("Where editors find this schema."),
        "spec_version": {"description": "The version of the language.", "const": 1},
        "id": identifier("The game's name in ASCII. Saves and replays carry it."),
        "title": text("The game's name as players see it."),
        "extends": text("A base spec's .json file, which makes this file an overlay on it."),
        "include": array(
            ".play or .json files that hold more sections of this spec.", {"type": "string"}
        ),
        "params": named("The tuning knobs.", _PARAM),
        "presets": named("Difficulty levels and variants.", _SETTINGS, ID_PATTERN),
        "tables": named("Fixed rows: cards, enemies, phases.", _TABLE),
        "records": named(
            "Types with fields.",
            array("The fields, each as 'hp: int' or 'hp: int = 10'.", {"type": "string"}),
        ),
        "state": named("What changes during a run.", _STATE),
        "resources": named("Ints of the state, with bounds.", _RESOURCE),
        "derived": named("Values computed when read.", _DERIVED),
        "functions": named("Blocks that other code calls.", _FUNCTION),
        "random": _RANDOM,
        "players": _PLAYERS,
        "setup": block("Runs once, as step 0."),
        "verbs": named("What a player can do.", _VERB),
        "questions": named("Choices in the middle of an effect.", _QUESTION),
        "rules": array("What follows an action, in order.", _RULE),
        "goals": array("How the game ends. The first that holds decides.", _GOAL),
        "invariants": named("What must stay true. A breach is a fault.", _INVARIANT),
        "feedback": named("The events, and how players see them.", _FEEDBACK),
        "policies": named("Automatic players.", block("Lines that end in 'choose verb(args)'.")),
        "search": _SEARCH,
        "digest": named("What hosts must agree on (default: all state).", expression("A value.")),
        "checks": named("What 'validate' requires of tables and params.", _CHECK),
        "metrics": named("What is measured in each run (default: won, steps).", _METRIC),
        "targets": array("Design goals on metrics.", _TARGET),
        "experience": fixed(
            "Settings for the measures of experience.",
            {
                "frustration_budget": typed(
                    "integer", "Penalties in a row that a player will bear (default 3).", minimum=0
                )
            },
        ),
        "scenarios": array("Worked examples.", _SCENARIO),
        "perceived": named("Formulas for feel, which no rule can read.", _PERCEIVED),
        "view": VIEW,
        "retired": array("Names that are gone, and may not be used again.", _RETIRED),
        "version": typed("integer", "Numbers the game's saves, from 1 up.", minimum=1),
        "migrations": array("How old saves are lifted to this version.", _MIGRATION),
    },
    "spec_version",
    "id",
    "verbs",
)

SCHEMA: Schema = {**SPEC, "$defs": {"widget": WIDGET}}
