"""The schema that editors use."""

import json

import pytest
from jsonschema import Draft202012Validator

from playspec.spec import load
from playspec.spec._schema import SCHEMA_PATH
from playspec.spec._schema.editor import editor_schema
from support.loading import HEAD
from support.paths import ROOT

SHIPPED = json.loads(SCHEMA_PATH.read_text(encoding="utf-8"))
EDITOR = Draft202012Validator(SHIPPED)


def test_the_shipped_schema_is_current_and_valid():
    assert editor_schema() == SHIPPED, "run: python -m playspec.spec._schema.editor"
    Draft202012Validator.check_schema(SHIPPED)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/**/play_spec.json")), ids=str)
def test_every_file_of_an_example_fits_it(path):
    spec = load(path)
    assert spec.warnings == ()
    for text in spec.files.values():
        EDITOR.validate(json.loads(text))


def test_an_overlay_may_leave_out_remove_and_reorder():
    patch = {
        "params": {"hp": {"max": None}},
        "goals": [{"id": "a", "$remove": True}, {"id": "b", "$before": "c"}],
        "records": {"Enemy": [{"id": "hp", "$remove": True}]},
        "view": None,
    }
    assert EDITOR.is_valid({"extends": "base.json", **patch})
    assert not any(EDITOR.is_valid(HEAD | {key: value}) for key, value in patch.items())


@pytest.mark.parametrize(
    "document",
    [
        {"id": "no_verbs", "spec_version": 1},
        {"verbs": {"go": {"wen": 1}}},
        {"extends": "a.json", "x": 1},
    ],
)
def test_mistakes_show_in_specs_parts_and_overlays(document):
    assert not EDITOR.is_valid(document)


def test_every_key_has_a_description_for_completion():
    pending = [SHIPPED]
    while pending:
        schema = pending.pop()
        if isinstance(schema, dict):
            for key, value in schema.get("properties", {}).items():
                assert value.get("description"), key
            pending += [value for key, value in schema.items() if key != "if"]
        elif isinstance(schema, list):
            pending += schema
