"""The schema of the `view` section."""

from .shapes import Schema, array, choice, expression, fixed, named, text, typed

_WIDGETS = array("Widgets, in order.", {"$ref": "#/$defs/widget"})
_WHEN = expression("Shown only while this holds.")
_FOR = text("Repeats for each item of a list: 'x in xs' or 'i, x in xs'.")
_LABEL = text("A heading or caption. {expressions} are filled in.")
_ICON = text("An emoji or other short symbol. {expressions} are filled in.")
_TONE = text("neutral, reward, penalty, red, orange, yellow, green, blue or purple, as a template.")
_NOTE = text("A small line beside the value. {expressions} are filled in.")
_TEXT = text("Body text. {expressions} are filled in.")
_EXPLAIN = text("What this is, shown on a tap. {expressions} are filled in.")
_SHOWN = expression("The value to show: any expression, or a perceived name.")

_ITEM_KEYS = {
    "when": _WHEN,
    "label": _LABEL,
    "icon": _ICON,
    "text": _TEXT,
    "badge": text("A short mark in the corner. {expressions} are filled in."),
    "value": _SHOWN,
    "tone": _TONE,
    "selected": expression("Drawn as selected while this holds."),
    "covered": expression("Drawn face down while this holds."),
    "action": text("The action that a click takes, such as 'play(i)'."),
    "alt": text("The action that a right-click or long press takes."),
    "pick": named(
        "The arguments that a tap chooses, one step of an action: {'play.slot': 'i'}.",
        expression("The value for that argument."),
        r"^[A-Za-z][A-Za-z0-9_]*\.[A-Za-z][A-Za-z0-9_]*$(?!\n)",
    ),
    "explain": _EXPLAIN,
    "confirm": text("A question to ask before the action is taken."),
    "confirm_when": expression("Asks only while this holds."),
}
_COLLECTION_KEYS = {
    "for": _FOR,
    "item": fixed("How each item is drawn.", _ITEM_KEYS),
    "empty": text("Shown when there are no items."),
    "action_label": text("Names the items' action."),
    "alt_label": text("Names the items' second action."),
}

# Each type's description, own keys and required keys.
WIDGET_TYPES: dict[str, tuple[str, Schema, tuple[str, ...]]] = {
    "panel": (
        "A group of widgets.",
        {
            "for": _FOR,
            "text": _TEXT,
            "layout": choice("How the widgets are arranged.", "row", "column"),
            "widgets": _WIDGETS,
        },
        (),
    ),
    "stat": ("One value.", {"for": _FOR, "value": _SHOWN, "note": _NOTE}, ("value",)),
    "meter": (
        "A bar.",
        {
            "for": _FOR,
            "value": expression("The int that fills the bar."),
            "max": expression("The int at which the bar is full."),
            "min": expression("The int at which the bar is empty (default 0)."),
            "note": _NOTE,
        },
        ("value", "max"),
    ),
    "cards": ("A row of cards.", _COLLECTION_KEYS, ("for", "item")),
    "dice": ("A row of dice.", _COLLECTION_KEYS, ("for", "item")),
    "grid": (
        "A board of cells.",
        {**_COLLECTION_KEYS, "columns": expression("Cells in a row.")},
        ("for", "item", "columns"),
    ),
    "actions": (
        "Buttons. Without 'buttons', one for each legal action that nothing else offers.",
        {"buttons": array("The buttons.", fixed("A button.", {**_ITEM_KEYS, "for": _FOR}))},
        (),
    ),
    "log": ("The events so far.", {}, ()),
}
_TYPE = choice("The kind of widget.", *WIDGET_TYPES)
_COMMON_KEYS = {
    "type": _TYPE,
    "when": _WHEN,
    "label": _LABEL,
    "icon": _ICON,
    "tone": _TONE,
    "explain": _EXPLAIN,
    "shake": typed(
        ["string", "number"], "0 to 1: a number, an int expression or a perceived name."
    ),
    "glow": typed(["string", "number"], "0 to 1: a number, an int expression or a perceived name."),
}

WIDGET = typed(
    "object",
    "A part of the page.",
    properties={"type": _TYPE},
    required=["type"],
    allOf=[
        {
            "if": {"type": "object", "properties": {"type": {"const": name}}, "required": ["type"]},
            "then": fixed(description, {**_COMMON_KEYS, **keys}, *required),
        }
        for name, (description, keys, required) in WIDGET_TYPES.items()
    ],
)

_OFFER = fixed(
    "A way to play.",
    {
        "preset": text("Its preset. Without one, the spec's own params."),
        "label": text("Its name for players."),
        "text": text("A line that describes it."),
    },
    "label",
)

VIEW = fixed(
    "How the page draws the game. Everything here is pure and may not read hidden state.",
    {
        "icon": text("An emoji for the game."),
        "accent": text("The page's main colour, as #rrggbb.", pattern=r"^#[0-9a-fA-F]{6}$(?!\n)"),
        "help": text("How to play. {expressions} are filled in."),
        "won": text("Shown on a win. {expressions} are filled in."),
        "lost": text("Shown on a loss. {expressions} are filled in."),
        "preset": text("The preset that a new player starts on."),
        "presets": array("What a player may choose for a new game.", _OFFER),
        "seats": array("What the page calls each seat.", text("A seat's name.")),
        "widgets": _WIDGETS,
    },
    "widgets",
)
