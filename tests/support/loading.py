"""Loads small specs from sections given in a test."""

import json

import pytest

from playspec.spec import SpecError
from playspec.spec._load import load_text

HEAD = {"spec_version": 1, "id": "game", "verbs": {}}


def spec_text(**sections):
    return json.dumps(HEAD | sections, indent=2, ensure_ascii=False)


def spec_of(**sections):
    return load_text(spec_text(**sections))


def errors_in(text):
    with pytest.raises(SpecError) as raised:
        load_text(text)
    return raised.value.errors


def errors_of(**sections):
    return errors_in(spec_text(**sections))


def written_at(text, problem):
    """The rest of the line, from the line and column that a problem names."""
    return text.split("\n")[problem.line - 1][problem.column - 1 :]
