"""The designer's drawer, and `playspec play`."""

import contextlib
import json
import re
import signal
import threading
import urllib.error
import urllib.request

import pytest

from playspec.sim import Game
from playspec.spec import load
from playspec.web._server import LivePage, address_of, listen
from support.cli import playspec, write_spec
from support.pages import SPECS, GamePage, page_of, source_of, spec_named
from support.paths import ROOT
from support.units import started

DEV = "#seed=7&dev"


def test_only_the_drawer_shows_secrets(open_game):
    page = open_game("casino")
    assert "987654" not in page.inner_html("#app")
    page.goto(f"{page.url}&dev")
    assert "987654" in page.inner_text(".drawer")
    assert page.inner_text("[data-digest]") == Game(spec_named("casino"), 7).digest()


def test_stepping_back_and_forward(open_game):
    page = open_game("casino", DEV)
    page.take("roll()")
    first = page.save()
    page.take("roll()")
    second = page.save()
    page.reload()
    assert "pay fired on rolled" in page.inner_text(".trace")
    page.press_button("Back")
    assert page.save() == first
    page.press_button("Forward")
    assert page.save() == second


def test_a_change_of_params_replays_the_moves_and_shows_why_rules_fire(open_game):
    page = open_game("casino", DEV)
    page.take("roll()")
    coins = page.state()["coins"]
    assert "bonus did not fire" in page.inner_text(".drawer")
    page.get_by_label("generous").check()
    assert page.state()["coins"] == coins + 5
    assert "generous → true" in page.inner_text(".drawer")
    page.get_by_label("goal slider").fill("200")
    assert page.save()["params"] == {"generous": True, "goal": 200}
    page.get_by_label("goal", exact=True).fill("9999")
    page.keyboard.press("Enter")
    assert "500" in page.inner_text(".problem")
    page.get_by_label("Preset").select_option("quick")
    assert page.save()["params"] == {"generous": False, "goal": 12}


def test_a_policy_plays_and_the_exports_reproduce_its_run(open_game, tmp_path):
    page = open_game("casino", DEV)
    page.get_by_label("Seed").fill("11")
    page.keyboard.press("Enter")
    page.get_by_label("generous").check()
    page.press_button("One step")
    page.press_button("To the end")
    digest = Game(spec_named("casino"), 11, {"generous": True}).play()
    assert page.evaluate("playspec.digest()") == digest

    page.press_button("Replay")
    replay = tmp_path / "replay.json"
    replay.write_text(page.input_value("textarea"))
    assert playspec("run", SPECS / "casino.json", "--replay", replay).out == digest + "\n"

    page.press_button("Log")
    assert json.loads(page.input_value("textarea"))["digest"] == digest

    page.press_button("Scenario")
    scenario = json.loads(page.input_value("textarea"))
    assert scenario["digest"] == json.loads(digest)
    spec = write_spec(tmp_path, **source_of("casino"), scenarios=[scenario])
    assert playspec("check", spec, "--hosts", "py", "--seeds", "1").status == 0


def test_lucky_dice_shows_its_decisions_in_the_drawer_alone(open_game):
    page = open_game("lucky_dice", DEV)
    page.take("roll()")
    silent = [it.name for it in Game(spec_named("lucky_dice"), 7).act("roll") if it.text is None]
    assert silent
    assert page.inner_text(".drawer").count("emit ") >= len(silent)
    assert all(f"emit {name}" in page.inner_text(".drawer") for name in silent)
    assert "emit" not in page.inner_text("main")


@contextlib.contextmanager
def serving(spec):
    with contextlib.closing(LivePage(spec, lambda errors: None)) as live, listen(live, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield address_of(server, 7)
        finally:
            server.shutdown()


def test_play_rebuilds_on_save_and_shows_errors_in_the_page(browser, tmp_path):
    part = tmp_path / "part.json"

    def save(line):
        part.write_text(json.dumps({"verbs": {"add": {"do": line}}}))

    save("total += 1")
    spec = write_spec(tmp_path, include=["part.json"], state={"total": "int"})
    with serving(spec) as address, contextlib.closing(browser.open_tab()) as tab:
        page = GamePage.of(browser, tab)
        page.goto(address)
        page.take("add()", "add()")
        save("totl += 1 # <b>")
        errors = page.inner_text(".errors")
        assert all(text in errors for text in ("part.json:1", "totl", "# <b>"))
        save("total += 50")
        page.wait_for_selector('[data-action="add()"]')
        assert page.state() == {"total": 100}


CLIMB = {"params": {"top": {"value": 9, "min": 0, "max": 20}}, "state": {"height": "int"}}
CLIMB["verbs"] = {
    "up": {"requires": [{"that": "height < top", "else": "Too high."}], "do": "height += 1"},
    "rest": {"do": "emit rested()"},
}
CLIMB["feedback"] = {"rested": {}}


def test_no_setting_and_no_other_move_loses_the_moves(open_game, tmp_path):
    page = open_game(load(write_spec(tmp_path, **CLIMB)), DEV)
    page.evaluate("'up up rest up up up'.split(' ').forEach((verb) => playspec.act(verb))")
    whole, slider = page.save(), page.get_by_label("top slider")
    slider.fill("2")
    assert page.steps() == 3
    assert all(it in page.inner_text(".halt") for it in ("3 of 6", "up()", "Too high.", ".json:"))
    assert page.locator(".row[data-changed] .undo").inner_text() == "↺ 9"
    page.reload()
    slider.fill("9")
    assert (page.save(), page.locator(".halt, .row[data-changed]").count()) == (whole, 0)

    page.press_button("Back")
    slider.fill("1")
    page.click(".undo")
    assert page.steps() == 5
    page.press_button("Forward")
    assert page.save() == whole

    page.get_by_label("Step", exact=True).fill("1")
    page.evaluate("playspec.act('up')")
    assert "Step 2 of 6" in page.inner_text(".drawer")
    page.evaluate("playspec.act('up')")
    assert page.get_by_role("button", name="Forward").is_disabled()
    page.press_button("Earlier moves (6)")
    assert page.save() == whole


def test_moves_as_first_stored_still_open(open_game):
    formats = ROOT / "tests" / "formats"
    sample = (formats / "page-moves-1.json").read_text(encoding="utf-8")
    page = open_game("casino", DEV, before=f"Object.assign(localStorage, {sample})")
    page.press_button("Forward")
    assert page.state()["marks"][4] == 2
    page.press_button("Earlier moves (1)")
    assert page.state()["marks"][0] == 1


RULES = """param {top} = {value}

state {height}: int
state gear: Gear = Gear.rope

verb climb(tool in Gear):
    {height} += 10 // ({top} - {height} // 10)
    gear = tool
"""


def test_under_play_the_moves_and_the_drawer_outlive_every_edit(browser, tmp_path):
    def write(top="top", value=1, height="height", rows="rope,1\npick,1", cut=""):
        rules = RULES.format(top=top, value=value, height=height)
        (tmp_path / "rules.play").write_text(rules.replace(f"{height} // 10", cut or "0"))
        (tmp_path / "gear.csv").write_text(f"id,grip\n{rows}\n")

    def edit(**changes):
        revision = page.get_attribute("html", "data-revision")
        write(**changes)
        page.wait_for_selector(f'html:not([data-revision="{revision}"]) .drawer')

    write()
    gear = {"Gear": {"columns": {"grip": "int"}, "rows": "gear.csv"}}
    spec = tmp_path / "play_spec.json"
    head = {"spec_version": 1, "id": "climb", "title": "Climb"}
    spec.write_text(json.dumps({**head, "include": ["rules.play"], "tables": gear}))
    tab = browser.open_tab(viewport={"width": 1000, "height": 400})
    with serving(spec) as address, contextlib.closing(tab):
        page = GamePage.of(browser, tab)
        page.goto(f"{address}&dev")
        page.evaluate("['rope', 'rope', 'pick', 'pick'].map((it) => playspec.act('climb', it))")
        page.get_by_label("top slider").fill("2")
        page.get_by_label("Policy").select_option("random")
        page.get_by_text("State and digest").click()
        page.eval_on_selector(".drawer", "drawer => drawer.scrollTop = 150")

        edit(height="altitude", rows="rope,1")
        assert page.state() == {"altitude": 10, "gear": "rope"}
        assert "Gear has no row pick" in page.inner_text(".halt")
        assert page.eval_on_selector(".drawer", "drawer => drawer.scrollTop") == 150
        assert page.get_by_label("Policy").input_value() == "random"
        assert not page.is_visible("[data-digest]")

        edit(value=3, cut="steps")
        assert "top = 2 was dropped: the spec has changed it to 3" in page.inner_text(".notice")
        assert "3 of 4 moves" in page.inner_text(".halt")
        assert "rules.play:7: division_by_zero" in page.inner_text(".halt")

        page.get_by_label("top slider").fill("10")
        edit(top="peak")
        assert "top = 10 was dropped" in page.inner_text(".notice")
        assert page.state() == {"height": 40, "gear": "pick"}
    assert tab.errors == []


def test_a_cell_is_placed_in_its_sheet(tmp_path):
    (tmp_path / "gear.csv").write_text("id,use\nrope,\npick,height = 10 // top\n")
    gear = {"Gear": {"columns": {"use": {"args": [], "do": "height = 0"}}, "rows": "gear.csv"}}
    page = page_of(load(write_spec(tmp_path, **CLIMB, tables=gear)))
    assert re.search(r'"gear.csv":{[^}]*/use":"3, cell B3"', page)
    assert tmp_path.name not in page


def test_play_serves_loopback_alone_and_stops_on_ctrl_c(tmp_path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with started("play", write_spec(tmp_path), "--no-open", "--port", "0") as process:
        address = process.stdout.readline().split()[2]
        assert address.startswith("http://127.0.0.1:")
        assert b"playspec-source" in direct.open(address).read()
        with pytest.raises(urllib.error.HTTPError, match="404"):
            direct.open(address + "play_spec.json")
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(urllib.request.Request(address, headers={"Host": "other.test"}))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


def test_play_refuses_a_spec_that_is_not_there(tmp_path):
    assert playspec("play", tmp_path / "nope.json", "--no-open").status == 2
