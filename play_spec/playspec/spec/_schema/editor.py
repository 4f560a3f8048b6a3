"""The schema for editors, which also fits overlays and included parts.

`python -m playspec.spec._schema.editor` writes it to `play_spec.schema.json`.
"""

import json

from .._files import write_atomic
from . import SCHEMA_PATH
from .definition import SPEC
from .shapes import Schema, text
from .view import WIDGET

_MARKS = {
    "$before": text("Puts this item before the one with that id."),
    "$remove": {"description": "Takes the base's item with this id out.", "const": True},
}


def editor_schema() -> Schema:
    sections = {key: value for key, value in SPEC.items() if key != "required"}
    whole = {"anyOf": [{"required": [key]} for key in ("spec_version", "id", "title", "include")]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Play spec",
        "description": SPEC["description"],
        "type": "object",
        "if": {"required": ["extends"]},
        "then": {"$ref": "#/$defs/overlay"},
        "else": {
            "allOf": [
                {"$ref": "#/$defs/sections"},
                {
                    "if": whole,
                    "then": {
                        "required": ["spec_version", "id"],
                        "anyOf": [{"required": ["verbs"]}, {"required": ["include"]}],
                    },
                },
            ]
        },
        "$defs": {"sections": sections, "overlay": _as_patch(sections), "widget": WIDGET},
    }


def _as_patch(schema: Schema) -> Schema:
    """In a merge patch every key is optional, and null removes one."""
    patch = {key: value for key, value in schema.items() if key not in ("required", "minItems")}
    if "properties" in patch:
        patch["properties"] = {key: _removable(item) for key, item in patch["properties"].items()}
    if isinstance(patch.get("additionalProperties"), dict):
        patch["additionalProperties"] = _removable(patch["additionalProperties"])
    items = patch.get("items", {})
    if {"id", "to"} & items.get("properties", {}).keys():
        patch["items"] = _as_patch(items)
        patch["items"]["properties"] |= _MARKS
    elif schema is SPEC["properties"]["records"]["additionalProperties"]:
        marks = {"id": text("The field's name."), "$remove": _MARKS["$remove"]}
        patch["items"] = {"type": ["string", "object"], "properties": marks}
    return patch


def _removable(schema: Schema) -> Schema:
    patch = _as_patch(schema)
    if "enum" in patch:
        patch["enum"] = [*patch["enum"], None]
    elif kinds := patch.get("type"):
        patch["type"] = [kinds, "null"] if isinstance(kinds, str) else [*kinds, "null"]
    return patch


if __name__ == "__main__":
    write_atomic(SCHEMA_PATH, json.dumps(editor_schema(), indent=2) + "\n")
