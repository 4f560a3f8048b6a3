"""The keywords of a `.play` file. Keys and their types come from the schema, and are not listed.

A new section needs one line in FORMS. A new key needs nothing.
"""

from collections.abc import Mapping
from typing import NamedTuple

from .._outline import OUTLINES, Outline
from .._schema.definition import SPEC
from .._schema.shapes import EXPRESSION_TYPES, Schema

WHOLE = ""
"""As a key: the declaration's value itself, which is then no object."""


class Form(NamedTuple):
    """How one declaration is written. `equals`, `typed`, `listed` and `block` are keys."""

    section: str
    schema: Schema
    example: str
    outline: Outline | None = None
    """None for a section that is one thing, and so has no name."""
    equals: str | None = None
    """Follows `=`."""
    typed: str | None = None
    """Follows a colon after the name."""
    listed: str | None = None
    """Stands in brackets after the name."""
    block: str | None = None
    """Follows the last colon. Without one, further keys may follow it, a line each."""

    @property
    def keys(self) -> Mapping[str, Schema]:
        keys: Mapping[str, Schema] = self.schema.get("properties", {})
        return keys

    def schema_of(self, key: str) -> Schema:
        return self.schema if key == WHOLE else member_schema(self.schema, key)


def member_schema(schema: Schema, key: str) -> Schema:
    found: Schema = (
        schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}
    )
    return found


def kinds_of(schema: Schema) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def is_block(schema: Schema) -> bool:
    return kinds_of(schema) == ["array", "string"] and "items" in schema


def is_expression(schema: Schema) -> bool:
    return kinds_of(schema)[:3] == EXPRESSION_TYPES


def _form(section: str, example: str, schema: Schema | None = None, **parts: str) -> Form:
    outline = OUTLINES.get(section) if schema is None else Outline()
    if schema is None:
        schema = SPEC["properties"][section]
        if outline:
            schema = schema["items" if outline.identity else "additionalProperties"]
    keys = schema.get("properties", {})
    usual = {"equals": "value", "listed": "args", "block": "do"}
    parts = {part: key for part, key in usual.items() if key in keys} | parts
    return Form(section, schema, example, outline, **parts)


FORMS: Mapping[str, Form] = {
    "param": _form("params", "param tank = 12, min 2"),
    "preset": _form("presets", "preset hard, tank 8"),
    "table": _form(
        "tables", 'table Card(cost: int), rows "cards.csv"', equals="rows", listed="columns"
    ),
    "record": _form("records", "record Enemy(hp: int = 10)", listed=WHOLE),
    "random": _form("random", "random, seed 7"),
    "players": _form("players", "players, count 2, current turn"),
    "state": _form("state", "state hand: [Card]", typed="type"),
    "resource": _form("resources", "resource air = 10, min 0", equals="start"),
    "derived": _form("derived", "derived alive = hp > 0"),
    "event": _form("feedback", 'event hit(amount: int), text "Hit for {amount}."'),
    "function": _form("functions", "function double(n: int) -> int: return n * 2"),
    "setup": _form("setup", "setup: hp = 10", block=WHOLE),
    "verb": _form("verbs", "verb rest(), when hp < 10: hp += 1"),
    "question": _form("questions", "question keep(slot in range(3)): hand.take(slot)"),
    "rule": _form("rules", "rule thorns, on hit: hp -= 1"),
    "goal": _form("goals", "goal rich, when coins >= 10, won true"),
    "invariant": _form("invariants", "invariant solvent, always coins >= 0"),
    "check": _form("checks", "check cheap = card.cost <= 3, for card in Card", equals="that"),
    "policy": _form("policies", "policy default: choose rest()", block=WHOLE),
    "search": _form("search", "search: deck = main.shuffle(deck)", block="redeal"),
    "digest": _form("digest", "digest coins = coins", equals=WHOLE),
    "metric": _form("metrics", "metric coinsLeft = coins, when won"),
    "perceived": _form("perceived", "perceived danger = 1 - hp / 10"),
    "target": _form("targets", "target fair, metric won, min 0.4, max 0.6"),
    "scenario": _form("scenarios", 'scenario "rest heals", play [rest()], expect [hp == 6]'),
    "migration": _form("migrations", "migration 2, rename {gold: coins}"),
}

_TABLE = FORMS["table"].keys
IN_A_TABLE: Mapping[str, Form] = {
    "column": _form(
        "columns", "column effect(target: int):", _TABLE["columns"]["additionalProperties"]
    ),
    "row": _form("rows", "row jab, cost 1", _TABLE["rows"]["items"])._replace(
        outline=Outline("id")
    ),
}

# These add to something that another file may declare.
ADDITIONS: Mapping[str, Form] = {
    "cell": _form("cells", "cell Card.heal.effect: hp += 5", FORMS["setup"].schema, block=WHOLE),
    "stream": _form("streams", "stream loot", {}),
}
KEYWORDS: Mapping[str, Form] = {**FORMS, **ADDITIONS}
