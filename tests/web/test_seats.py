"""People and bots in the seats, their secrets, and choosing in steps."""

import json
import re

import pytest

from playspec.sim import Game
from playspec.spec._load import load_data
from playspec.web._playthrough import Plan, play_through, runner
from support.cli import playspec
from support.pages import SPECS, page_of, source_of, spec_named

NO_WAIT = "window.playspecPause = async () => {}"
COURT = SPECS / "court.json"


def card(page, name):
    return page.locator(".card", has_text=name)


def secrets_in(page):
    return sorted(set(re.findall(r"\b(?:700|1400)\d\b", page.inner_html("#app"))))


def test_two_people_share_a_phone_and_choose_in_steps(open_game):
    page = open_game("court")
    assert secrets_in(page) == []
    page.select_option('[data-seat-choice="1"]', label="Person")
    page.select_option('[data-seat-choice="2"]', label="Person")
    page.press_button("Start")
    assert (page.inner_text(".curtain h2"), secrets_in(page)) == ("Pass to Player 1", [])
    page.click("[data-lift]")
    assert (secrets_in(page), page.locator("main button").count()) == (["7001"], 4)

    card(page, "Knave").click()
    card(page, "Spy").click()
    assert page.locator(".card[data-selected]").all_inner_texts() == ["Spy"]
    assert page.locator(".choosing .verb button").all_inner_texts() == ["Player 2", "Player 3"]
    page.click(".choosing >> text=Player 2")
    page.click("[data-back]")
    page.click(".choosing >> text=Player 3")
    assert page.steps() == 0
    page.click(".choosing >> text=Queen")
    # What only Player 1 may read holds the curtain back.
    assert (page.steps(), secrets_in(page)) == (1, ["14006", "7001"])
    assert page.locator("[data-action], [data-step]").count() == 0
    page.click("[data-pass]")
    assert ("Player 1 accuses." in page.text(), secrets_in(page)) == (True, [])
    page.click("[data-lift]")
    assert secrets_in(page) == ["7002"]
    page.reload()
    assert (page.inner_text(".curtain h2"), secrets_in(page)) == ("Pass to Player 2", [])

    # With one other seat there is nobody to choose; the question goes to that seat.
    page.evaluate("playspec.reset({seed: 7, preset: 'duel', seats: [null, null]})")
    page.click("[data-lift]")
    card(page, "Queen").click()
    page.click(".choosing >> text=Knave")
    assert secrets_in(page) == []
    page.click("[data-lift]")
    assert "Bow, number 7002" in page.inner_text(".prompt")
    assert page.locator(".card[data-lit]").count() == 3


def test_a_built_page_starts_with_its_seats_and_searches_in_a_worker(open_game, game_file):
    page = open_game("court", address="#idle", before=NO_WAIT)
    options = ("--seats", "search:9,person", "--preset", "duel", "-o", game_file)
    assert playspec("build", COURT, *options).status == 0
    page.goto("about:blank")
    page.goto(game_file.as_uri() + "#seed=7")
    page.wait_for_function("() => playspec.state().turn === 1")
    assert (len(page.workers), secrets_in(page)) == (1, ["7002"])
    for bad in (["--seats", "person,random"], ["--seats", "person,a,b"], ["--preset", "nope"]):
        assert playspec("build", COURT, *bad, "-o", game_file).status == 2


@pytest.mark.parametrize(
    "bots",
    [
        (None, "search:20", None),
        pytest.param(("random", "default", "random"), marks=pytest.mark.deep),
        pytest.param((None, None, None), marks=pytest.mark.deep),
    ],
)
def test_a_playthrough_plays_people_and_bots(browser, tmp_path, bots):
    spec = spec_named("court")
    [outcome] = play_through(browser, spec, [Plan(7, bots=bots)], tmp_path, page_of(spec))
    assert (outcome.problem, outcome.end) == (None, "over")


LEAKS = {
    "an event": ("'Your spy whispers 14004.'", "Your spy whispers"),
    "the view": (None, "seat 1's view"),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_playthrough_fails_on_a_leak(browser, tmp_path, monkeypatch, name):
    monkeypatch.setattr(runner, "_trace", lambda *_: "")
    text, words = LEAKS[name]
    leak = f"document.querySelector('h1').title = {text}"
    if not text:
        leak = "document.querySelector('[data-shows^=\"/state/codes#v\"]')?.replaceChildren(7002)"
    spec = spec_named("court")
    page = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", page_of(spec)).replace(
        "<body>",
        f"<body><script>addEventListener('click', () => setTimeout(() => {leak}))</script>",
    )
    [outcome] = play_through(browser, spec, [Plan(7, max_steps=2)], tmp_path, page)
    assert (outcome.problem.kind, words in outcome.problem.message) == ("leak", True), outcome


def test_presets_explanations_a_commit_button_and_a_hint(open_game):
    source = source_of("casino") | {"presets": {"tough": {}}}
    die = {"value": "n", "pick": {"mark.cell": "n"}, "confirm": "Keep it", "explain": "Die {n}"}
    source["view"] = {
        "preset": "tough",
        "presets": [{"label": "Plain"}, {"preset": "tough", "label": "Tough"}],
        "widgets": [
            {"type": "stat", "label": "Coins", "value": "coins", "explain": "You have {coins}."},
            {"type": "dice", "for": "n in range(9)", "item": die},
        ],
    }
    spec = load_data(source)
    page = open_game(spec, address="#dev")
    page.press_button("New game")
    assert page.inner_text(".offers :has(:checked)") == "Tough"
    page.click("text=Plain")
    page.press_button("Start")
    assert page.get_by_label("Preset").input_value() == ""

    page.click(".stat-widget")
    assert page.inner_text(".hint") == "You have 10."
    page.press_button("Explain")
    page.locator(".die").nth(3).click()
    assert (page.inner_text(".hint"), page.locator("[data-selected]").count()) == ("Die 3", 0)
    page.press_button("Explain")
    page.locator(".die").nth(3).click()
    page.locator(".die").nth(5).click()
    assert (page.locator("[data-selected]").count(), page.steps()) == (1, 0)
    page.press_button("Keep it")
    assert page.state()["marks"].index(1) == 5

    before = page.save()
    page.press_button("Hint")
    hinted = page.get_attribute("[data-hint]", "data-hint")
    assert (Game.restore(spec, json.dumps(before)).refusal(hinted), page.save()) == (None, before)
