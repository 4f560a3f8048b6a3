"""A reload, a second tab, an old save or a bad store never rerolls, pays twice or loses a game."""

import json

import pytest

from playspec.sim import Game
from playspec.spec._load import load_data
from support.pages import page_of, source_of, spec_named
from support.paths import ROOT

KEY = "playspec:casino:7"
BLOCKED = """Object.defineProperty(window, 'localStorage', {
  get() { throw new DOMException('denied', 'SecurityError') } })"""
FILL = """() => {
  for (let size = 1 << 22, n = 0; size; ) {
    try { localStorage.setItem(n++, 'x'.repeat(size)) } catch { size >>= 1 }
  }
}"""


def casino_after(*actions):
    game = Game(spec_named("casino"), 7)
    for action in actions:
        game.act(action)
    return game


def second_version(**sections):
    text = json.dumps(source_of("casino")).replace("coins", "chips")
    return load_data({**json.loads(text), "version": 2, **sections})


def test_the_save_is_the_references_and_is_stored_before_anything_is_drawn(open_game):
    page = open_game("casino", reduced_motion="no-preference")
    page.evaluate(
        """key => {
          const animate = Element.prototype.animate;
          Element.prototype.animate = function (...args) {
            window.savedAtFirstMotion ??= localStorage.getItem(key);
            return animate.apply(this, args);
          };
        }""",
        KEY,
    )
    page.take("roll()")
    assert page.evaluate("savedAtFirstMotion") == casino_after("roll()").save()


def test_a_reload_resumes_the_step_and_its_log(open_game):
    page = open_game("casino")
    page.take("roll()")
    before = page.text()
    page.reload()
    assert page.text() == before
    page.take("roll()")
    assert page.state() == casino_after("roll()", "roll()").state


def test_each_seed_has_its_save_and_no_seed_resumes_the_last(open_game, game_file):
    page = open_game("casino")
    page.take("roll()")
    page.goto(f"{game_file.as_uri()}#seed=8")
    page.take("mark(0)", "mark(1)")
    page.goto(game_file.as_uri())
    assert (page.save()["seed"], page.steps()) == (8, 2)
    page.goto(f"{game_file.as_uri()}#seed=7")
    page.wait_for_selector('[data-action="mark(0)"]')
    assert (page.save()["seed"], page.steps()) == (7, 1)


def test_a_drawn_seed_outlives_a_reload_but_not_a_new_game(open_game):
    page = open_game("casino", address="")
    seed = page.save()["seed"]
    page.reload()
    assert page.save()["seed"] == seed
    page.press_button("New game")
    page.click("[data-confirm]")
    assert page.save()["seed"] != seed
    assert [key for key in page.stored() if str(seed) in key] == []


def test_a_seed_that_is_none_is_refused_in_sight(open_game):
    page = open_game("casino", address=f"#seed={2**53}")
    assert "whole number" in page.inner_text(".notice")


def test_a_stale_tab_catches_up_instead_of_acting(open_game):
    page = open_game("casino")
    stale = page.twin()
    page.take("roll()")
    stale.wait_for_function(f"() => JSON.parse(localStorage.getItem('{KEY}')).steps === 1")
    stale.take("roll()")
    assert stale.state() == casino_after("roll()").state
    assert "another tab" in stale.text()
    stale.take("roll()")
    assert stale.stored()[KEY] == casino_after("roll()", "roll()").save()


@pytest.mark.parametrize("trouble", ["blocked", "full"])
def test_bad_storage_stops_no_play_and_gives_no_reroll(open_game, trouble):
    page = open_game("casino", before=BLOCKED if trouble == "blocked" else None)
    if trouble == "full":
        page.evaluate(FILL)
    page.take("roll()", "roll()")
    assert "cannot save" in page.text()
    page.reload()
    page.take("roll()")
    assert page.state() == casino_after("roll()", "roll()", "roll()").state


def test_an_old_save_is_lifted_as_python_lifts_it(open_game, game_file):
    page = open_game("casino")
    page.take("roll()")
    spec = second_version(migrations=[{"to": 2, "rename": {"coins": "chips"}, "do": "chips += 3"}])
    game_file.write_bytes(page_of(spec).encode())
    page.reload()
    assert page.stored()[KEY] == Game.restore(spec, casino_after("roll()").save()).save()
    assert page.state()["chips"] == casino_after("roll()").state["coins"] + 3


def test_a_save_that_cannot_be_lifted_is_kept(open_game, game_file):
    page = open_game("casino")
    page.take("roll()")
    old = page.stored()[KEY]
    game_file.write_bytes(page_of(second_version()).encode())
    page.reload()
    assert "The save is kept." in page.inner_text(".notice")
    assert "migration" in page.inner_text(".notice")
    page.take("mark(0)", "mark(1)")
    page.reload()
    assert (page.steps(), page.stored()[KEY]) == (2, old)
    game_file.write_bytes(page_of(spec_named("casino")).encode())
    page.reload()
    assert page.state() == casino_after("roll()").state


def test_damaged_storage_is_kept_too(open_game):
    page = open_game("casino")
    page.take("roll()")
    page.evaluate("key => localStorage.setItem(key + ':journal', '{\"steps\": 1')", KEY)
    page.reload()
    assert page.steps() == 1
    page.evaluate("key => localStorage.setItem(key, '{cut sho')", KEY)
    page.reload()
    page.take("roll()")
    assert (page.stored()[KEY], page.locator(".notice").count()) == ("{cut sho", 1)


def test_storage_as_the_first_release_wrote_it_still_opens(open_game):
    sample = (ROOT / "tests" / "formats" / "page-storage-1.json").read_text(encoding="utf-8")
    page = open_game("casino", address="", before=f"Object.assign(localStorage, {sample})")
    assert page.state() == casino_after("roll()", "flag(4)").state
    assert "You roll" in page.inner_text(".lines")
