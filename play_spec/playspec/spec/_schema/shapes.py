"""The pieces that the schema is made of.

A value with a short and a long form lists both types instead of using `oneOf`, so that each
mistake gives one error at the right place.
"""

from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

# Python's `$` also matches before a final line break.
NAME_PATTERN = r"^[A-Za-z][A-Za-z0-9_]*$(?!\n)"
ID_PATTERN = r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$(?!\n)"
TITLE_PATTERN = r"^[^\x00-\x1f\x7f-\x9f]+$(?!\n)"
EXPRESSION_TYPES = ["string", "integer", "boolean"]


def typed(kind: str | list[str], description: str, **keywords: Any) -> Schema:
    return {"description": description, "type": kind, **keywords}


def text(description: str, **keywords: Any) -> Schema:
    return typed("string", description, **keywords)


def flag(description: str) -> Schema:
    return typed("boolean", description)


def identifier(description: str) -> Schema:
    return text(description, pattern=ID_PATTERN)


def choice(description: str, *options: str) -> Schema:
    return {"description": description, "enum": list(options)}


def expression(description: str) -> Schema:
    return typed(EXPRESSION_TYPES, description)


def block(description: str) -> Schema:
    return typed(["array", "string"], description, items={"type": "string"})


def array(description: str, items: Schema) -> Schema:
    return typed("array", description, items=items)


def named(description: str, values: Schema, pattern: str = NAME_PATTERN) -> Schema:
    """An object from names to things."""
    return typed(
        "object", description, propertyNames={"pattern": pattern}, additionalProperties=values
    )


def fixed(description: str, keys: Schema, *required: str, short: list[str] | None = None) -> Schema:
    """An object with fixed keys, or else a short form of one of the types `short`."""
    return typed(
        [*short, "object"] if short else "object",
        description,
        properties={**keys, "doc": DOC},
        additionalProperties=False,
        **({"required": list(required)} if required else {}),
    )


DOC = text("A note for readers. It changes nothing.")
