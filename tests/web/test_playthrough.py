"""A playthrough passes on any sound page, and fails on each flaw planted in one."""

import re
import zipfile
from pathlib import Path

import pytest

from playspec.spec._load import load_data
from playspec.web._playthrough import Plan, play_through, runner, short_playthrough
from support.cli import playspec, write_spec
from support.pages import SPECS, page_of, spec_named

ROLL = '[data-action="roll()"]'


def once_paid(change):
    """A script that makes a change to each drawing of the page, from the first roll on."""
    return f"""<script>addEventListener('click', () => {{
      const $ = (selector) => document.querySelector(selector);
      if (playspec.state().coins % 10) {{ {change} }}
    }})</script>"""


def planted(name, flaw):
    page = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", page_of(spec_named(name)))
    return page.replace("<body>", f"<body>{flaw}", 1)


def problem_with(browser, flaw, report_dir, name="casino"):
    plan = Plan(7, max_steps=4)
    [outcome] = play_through(browser, spec_named(name), [plan], report_dir, planted(name, flaw))
    return outcome.problem


@pytest.fixture
def without_traces(monkeypatch):
    monkeypatch.setattr(runner, "_trace", lambda *_: "")


def test_a_covered_button_fails_and_leaves_a_screenshot_and_a_trace(browser, tmp_path):
    cover = "<style>.buttons::after { content: ''; position: absolute; inset: 0 }</style>"
    problem = problem_with(browser, cover, tmp_path / "report")
    assert (problem.kind, problem.step) == ("soft-lock", 0)
    assert "burn() is covered by div.buttons" in problem.message
    screenshot, trace = map(Path, problem.files)
    assert screenshot.read_bytes().startswith(b"\x89PNG")
    assert "trace.trace" in zipfile.ZipFile(trace).namelist()


REROLL = """<script>
  const saved = JSON.parse(localStorage.getItem('playspec:casino:7'));
  if (saved) saved.streams.main++, localStorage.setItem('playspec:casino:7', JSON.stringify(saved));
</script>"""
NO_GUARD = "<script>Object.defineProperty(UIEvent.prototype, 'detail', {value: 1})</script>"
NO_SCROLL = "<style>html { overflow: hidden } main { padding-top: 2000px }</style>"
FLAWS = {
    "wrong number": (once_paid("$('.value').textContent++"), "shown", "/view/widgets/0"),
    "lost pip": (once_paid("$('.pips i')?.remove()"), "shown", "/view/widgets/2"),
    "wrong event": (once_paid("$('.news').textContent += 0"), "shown", "events"),
    "reroll on reload": (REROLL, "reload", "streams.main"),
    "missing control": (once_paid(f"$('{ROLL}').remove()"), "soft-lock", "nothing to click"),
    "out of reach": (NO_SCROLL, "soft-lock", "cannot be scrolled to"),
    "illegal control": (once_paid("$('h1').dataset.action = 'mark(9)'"), "illegal", "mark(9)"),
    "too wide": ("<style>body { width: 400px }</style>", "overflow", "10 px"),
    "no double-click guard": (NO_GUARD, "double-click", "steps"),
    "console error": (once_paid("console.error('oops')"), "console", "oops"),
    "request": ('<img src="missing.png" alt="">', "network", "missing.png"),
}


@pytest.mark.usefixtures("without_traces")
@pytest.mark.parametrize("name", FLAWS)
def test_a_planted_flaw_is_named(browser, tmp_path, name):
    flaw, kind, words = FLAWS[name]
    problem = problem_with(browser, flaw, tmp_path)
    assert (problem.kind, words in problem.message) == (kind, True), problem


def test_a_page_with_nothing_planted_passes(browser, tmp_path):
    assert problem_with(browser, "", tmp_path) is None


@pytest.mark.usefixtures("without_traces")
def test_a_wrong_number_in_the_default_layout_is_found(browser, tmp_path):
    flaw = """<script>addEventListener('click', () =>
      document.querySelector('[data-shows="/state/bandits/1/hp#value"]').textContent = 10
    )</script>"""
    problem = problem_with(browser, flaw, tmp_path, "caravan")
    assert problem.message == 'bandits.1.hp shows as "10", but should be 9'


def test_a_spec_with_no_view_passes_at_three_viewports():
    result = playspec("playthrough", SPECS / "caravan.json", "--json")
    runs = [(run["viewport"], run["end"], run["steps"]) for run in result.json["runs"]]
    assert runs == [("phone", "over", 7), ("laptop", "over", 7), ("wide", "over", 7)]
    assert all(run["reloads"] and run["double_clicks"] for run in result.json["runs"])
    assert result.status == 0


def counting(**verb):
    return {"state": {"n": "int"}, "verbs": {"go": {"do": "n += 1", **verb}}}


ODD_GAMES = {
    "no verbs": {"verbs": {}},
    "over at once": {"verbs": {}, "goals": [{"id": "end", "when": True, "won": False}]},
    "faults in setup": {**counting(), "setup": "n = 1 // n"},
    "faults in a step": counting(do=["n += 1", "n += 0 // (2 - n)"]),
    "faults in a guard": counting(when="1 // (1 - n) > 0"),
    "deadlocks": counting(when="n < 1"),
    "policy never chooses": {**counting(), "policies": {"default": "if n > 0: choose go()"}},
    "never ends": counting(),
    "thousands of choices": counting(args=["a in range(40)", "b in range(-20, 20)"], when="n < 2"),
}


@pytest.mark.parametrize("name", ODD_GAMES)
def test_checks_short_playthrough_passes_on_an_odd_game(browser, name):
    spec = load_data({"spec_version": 1, "id": "odd", **ODD_GAMES[name]})
    assert short_playthrough(browser, spec) == []


def test_the_command_fails_a_game_that_leaves_its_player_stuck(tmp_path):
    spec = write_spec(tmp_path, **counting(when="n < moves"), params={"moves": 5})
    result = playspec("playthrough", spec, "--viewport", "phone", "--set", "moves=2")
    assert (result.status, "deadlock" in result.out, "step 2" in result.out) == (1, True, True)
