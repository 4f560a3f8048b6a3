"""`playspec build`, and the page's script interface."""

import json
import re

import pytest

from playspec._workers.errors import HostError
from playspec.sim import Game
from playspec.spec._load import load_data
from support.cli import playspec, write_spec
from support.pages import page_of, spec_named
from support.paths import ASHDECK

PLAY_ASHDECK = """() => {
  playspec.reset({seed: 20261014});
  for (let legal; (legal = playspec.legal()).length; ) playspec.act(legal[1] ?? legal[0]);
  return playspec.digest();
}"""


def test_ashdeck_is_one_small_file(tmp_path):
    result = playspec("build", ASHDECK, "-o", tmp_path / "ash deck.html", "--json")
    assert result.status == 0
    assert [file.name for file in tmp_path.iterdir()] == ["ash deck.html"]
    assert result.json["bytes"] == (tmp_path / "ash deck.html").stat().st_size <= 200_000


def test_a_broken_spec_leaves_the_old_page(tmp_path):
    page = tmp_path / "game.html"
    page.write_text("old")
    result = playspec("build", write_spec(tmp_path, setup="nope += 1"), "-o", page)
    assert (result.status, page.read_text()) == (2, "old")
    assert "nope" in result.err


def test_the_page_never_overwrites_its_spec(tmp_path):
    spec = write_spec(tmp_path)
    assert playspec("build", spec, "-o", spec).status == 2
    assert json.loads(spec.read_text())["id"] == "game"


def test_the_policy_allows_only_the_pages_own_scripts(open_game):
    page = open_game("ashdeck")
    policy = page.get_attribute("meta[http-equiv]", "content")
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy
    assert not re.search(r"\beval\(|\bFunction\(", page_of(spec_named("ashdeck")))


def test_a_script_reaches_the_reference_digest(open_game):
    page = open_game("ashdeck", address="")
    assert page.evaluate(PLAY_ASHDECK) == Game(spec_named("ashdeck")).play()
    assert "You win!" in page.text()


def test_the_script_interface(open_game):
    page = open_game("ashdeck")
    page.evaluate("playspec.reset({seed: 3, params: {handSize: 2}})")
    assert page.evaluate("playspec.legal()") == ["endTurn()", "play(0)", "play(1)"]
    page.evaluate("playspec.act('play(0)'); playspec.act(['endTurn']); playspec.act('play', 1)")
    game = Game(spec_named("ashdeck"), 3, {"handSize": 2})
    for action in ("play(0)", "endTurn()", "play(1)"):
        game.act(action)
    for refused in ("act('play(7)')", "reset({params: {handSize: 99}})", "reset({seed: -1})"):
        with pytest.raises(HostError):
            page.evaluate(f"playspec.{refused}")
    page.reload()
    assert (page.state(), page.evaluate("playspec.digest()")) == (game.state, game.digest())


def test_text_from_a_spec_stays_text(open_game):
    text = '</script><!--<script></title><b id="markup">&amp; $& `${1}` \u2028 末'
    template = text.replace("{", "{{").replace("}", "}}")
    stat = {"type": "stat", "label": template, "tone": template, "value": "Row.a.name"}
    spec = {
        "spec_version": 1,
        "id": "texts",
        "title": text,
        "tables": {"Row": {"columns": {"name": "text"}, "rows": [{"id": "a", "name": text}]}},
        "feedback": {"said": {"text": template}},
        "verbs": {"say": {"do": "emit said()"}},
        "view": {"icon": text, "help": template, "widgets": [stat]},
    }
    page = open_game(load_data(spec), address="#dev")
    page.take("say()")
    assert page.title() == text
    assert page.locator("#markup").count() == 0
    assert page.locator(".stat-widget [data-shows], .news").all_text_contents() == [text] * 3
