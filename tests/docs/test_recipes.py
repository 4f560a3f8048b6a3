"""Each recipe is a whole game that loads without a warning, and passes its scenario."""

import re

import pytest

from support.cli import playspec
from support.paths import ROOT

PAGE = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")
ROOT_FILE = re.search(r"```json file=play_spec.json\n(.*?)```", PAGE, re.DOTALL)[1]
RECIPES = dict(re.findall(r"^## (.*?)\n.*?```play file=rules.play\n(.*?)```", PAGE, re.S | re.M))


@pytest.mark.parametrize("title", re.findall(r"^## (.*)", PAGE, re.MULTILINE))
def test_the_recipe_plays(title, tmp_path):
    (tmp_path / "play_spec.json").write_text(ROOT_FILE, encoding="utf-8")
    (tmp_path / "rules.play").write_text(RECIPES[title], encoding="utf-8")
    outcome = playspec("check", tmp_path, "--hosts", "py", "--seeds", "1..3", "--json")
    assert outcome.status == 0, outcome.out
    [spec] = outcome.json["specs"]
    assert (spec["scenarios"], spec["warnings"]) == (1, [])
    assert playspec("validate", tmp_path, "--json").json["warnings"] == []
