"""docs/language.md: its opening spec works, and it leaves out no part of the language."""

import re
from pathlib import Path

from generated import constructs
from playspec.sim._scenarios import run_scenarios
from playspec.spec._load import load_text
from playspec.spec._model import code

PAGE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")


def test_the_opening_spec_passes_its_scenario():
    spec = load_text(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
    assert [result["ok"] for result in run_scenarios(spec)] == [True]


def test_every_section_fault_and_call_is_described():
    words = [f"`{word}`" for word in constructs.EVERY_SECTION | constructs.EVERY_FAULT]
    for node in (code.BuiltinCall, code.Draw, code.ListMethod):
        words += [f"{name}(" for name in constructs.VARIANTS[node].split()]
    assert [word for word in words if word not in PAGE] == []
