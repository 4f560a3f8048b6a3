"""What a player sees and does on a page with a `view`."""

import pytest

from playspec.spec._load import load_data
from support.pages import source_of
from support.paths import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS = """async () => (await axe.run({resultTypes: ['violations']})).violations.flatMap(
  ({id, nodes}) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
BOXES = """() => [...document.querySelectorAll('.column .flow > .widget')].map(
  (it) => it.getBoundingClientRect().toJSON())"""


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def burn(page):
    page.take("burn()")
    page.click("[data-confirm]")


def test_a_confirmation_is_the_pages_and_not_the_games(open_game):
    page = open_game("casino")
    page.take("burn()")
    assert "Burn 10 of your 10 coins?" in page.inner_text("dialog")
    page.press_button("Cancel")
    page.take("burn()")
    page.keyboard.press("Escape")
    page.take("burn()")
    page.reload()
    assert (page.steps(), page.locator("[data-confirm]").count()) == (0, 0)
    burn(page)
    assert page.state()["coins"] == 0


def test_an_illegal_control_says_why_and_does_nothing(open_game):
    page = open_game("casino")
    burn(page)
    button = page.get_by_role("button", name="Burn")
    assert "You need 10 more." in button.inner_text()
    assert (button.get_attribute("data-action"), button.is_disabled()) == (None, True)
    page.mouse.click(*centre(button))
    assert (page.inner_text(".hint"), page.steps()) == ("You need 10 more.", 1)


def test_a_double_click_acts_once_and_quick_single_clicks_all_count(open_game):
    page = open_game("casino")
    spot = centre(page.control("roll()"))
    page.mouse.dblclick(*spot)
    assert page.steps() == 1
    page.mouse.click(*spot)
    page.mouse.click(*spot)
    assert page.steps() == 3
    # A person who clicks again within the system's interval still has a click count of 2.
    page.wait_for_timeout(450)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.steps() == 4


def test_a_double_click_does_not_confirm_what_it_opened(open_game):
    page = open_game("casino")
    page.take("burn()")
    spot = centre(page.locator("[data-confirm]"))
    page.press_button("Cancel")
    page.control("burn()").evaluate(
        "(it, [x, y]) => Object.assign(it.style, "
        "{position: 'fixed', zIndex: 1, left: x - 20 + 'px', top: y - 20 + 'px'})",
        list(spot),
    )
    page.mouse.dblclick(*spot)
    assert (page.steps(), page.locator("[data-confirm]").count()) == (0, 1)


def test_every_way_to_a_second_action(open_game):
    page = open_game("casino")
    page.control("mark(0)").click(button="right")
    page.control("mark(1)").click(delay=700)
    page.control("mark(2)").press("Shift+Enter")
    page.control("mark(3)").dblclick(button="right")
    page.take("mark(4)")
    page.press_button("Flag")
    page.take("flag(5)")
    page.click('[data-action-alt="mark(6)"]', button="right")
    assert (page.state()["marks"], page.steps()) == ([2, 2, 2, 2, 1, 2, 1, 0, 0], 7)


def test_a_finger_taps_and_holds(open_game):
    page = open_game("casino", has_touch=True, is_mobile=True)
    page.control("mark(0)").tap()
    x, y = centre(page.control("mark(8)"))
    touch = page.context.new_cdp_session(page._target)
    touch.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
    )
    page.wait_for_timeout(1200)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.control("mark(4)").tap()
    assert page.state()["marks"] == [1, 0, 0, 0, 1, 0, 0, 0, 2]


def test_a_whole_game_by_keyboard(open_game):
    page = open_game("ashdeck", address="#seed=20261014")
    focused = "document.activeElement.dataset.action"
    while legal := page.evaluate("playspec.legal()"):
        wanted = legal[min(1, len(legal) - 1)]
        for _ in range(15):
            if page.evaluate(focused) == wanted:
                break
            page.keyboard.press("Tab")
        assert page.evaluate(focused) == wanted
        page.keyboard.press("Enter")
    assert page.state()["playerHp"] == 48
    page.wait_for_timeout(500)
    page.keyboard.press("Space")
    assert (page.steps(), page.evaluate(focused) is not None) == (0, True)


BETTING = {
    "spec_version": 1,
    "id": "betting",
    "state": {"rolls": "[int]", "bets": "int", "open": "bool = true"},
    "verbs": {
        "roll": {"do": ["rolls.push(1)", "for line in range(len(rolls) * 4): emit said(line)"]},
        "cashOut": {"when": "open", "do": "open = false"},
        "bet": {"when": "not open", "do": ["open = true", "bets += 1"]},
    },
    "feedback": {"said": {"args": ["n: int"], "text": "Line {n}"}},
    "goals": [{"id": "end", "when": "bets == 2", "won": True}],
    "view": {
        "widgets": [
            {"type": "cards", "for": "n in rolls + rolls", "item": {"text": "{n}"}},
            {
                "type": "actions",
                "buttons": [
                    {"label": "Roll ({len(rolls)})", "action": "roll()"},
                    {"when": "open", "label": "Cash out", "action": "cashOut()"},
                    {"when": "not open", "label": "Bet", "action": "bet()"},
                ],
            },
        ]
    },
}
# A busy machine must not turn a quick second stroke into a slow one.
STOPPED_CLOCK = """window.now = 0; performance.now = () => now;
  Object.defineProperty(Event.prototype, 'timeStamp', {get: () => now})"""


def test_no_accidental_move_and_a_whole_report(open_game):
    page = open_game(load_data(BETTING), before=STOPPED_CLOCK, has_touch=True, is_mobile=True)
    roll = centre(page.control("roll()"))
    for _ in range(4):
        page.touchscreen.tap(*roll)
    assert (page.steps(), centre(page.control("roll()"))) == (4, roll)
    assert page.locator(".news").all_inner_texts() == [f"Line {n}" for n in range(16)]
    assert page.locator(".ticker").evaluate("it => it.scrollHeight <= it.clientHeight")

    x, y = centre(page.control("cashOut()"))
    page.touchscreen.tap(x, y)
    page.touchscreen.tap(x + 9, y - 8)
    assert (page.steps(), page.state()["open"]) == (5, False)
    page.evaluate("now += 500")
    page.touchscreen.tap(x, y)
    assert page.state()["bets"] == 1

    page.control("cashOut()").press("Enter")
    page.keyboard.press("Enter")
    assert page.steps() == 7
    page.evaluate("now += 500")
    page.keyboard.press("Enter")
    for _ in range(3):
        page.evaluate("now += 300")
        page.keyboard.press("Enter")
    result, buttons = (page.locator(it).bounding_box() for it in (".result", ".actions-widget"))
    assert (page.steps(), result["y"] + result["height"] <= buttons["y"]) == (8, True)


def test_arrow_keys_move_over_a_board(open_game):
    page = open_game("casino")
    page.control("mark(0)").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowUp", "ArrowUp", "Space"):
        page.keyboard.press(key)
    assert page.state()["marks"] == [0, 1, 0, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("name", "theme"),
    [
        ("casino", "dark"),
        ("caravan", "light"),
        pytest.param("casino", "light", marks=pytest.mark.deep),
        pytest.param("ashdeck", "light", marks=pytest.mark.deep),
        pytest.param("ashdeck", "dark", marks=pytest.mark.deep),
        pytest.param("dungeon_sweeper", "dark", marks=pytest.mark.deep),
    ],
)
def test_axe_finds_nothing(open_game, name, theme):
    page = open_game(name, color_scheme=theme, before=AXE.read_text(encoding="utf-8"))
    page.evaluate("playspec.act(playspec.legal().at(-1))")
    assert page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("theme", ["light", pytest.param("dark", marks=pytest.mark.deep)])
def test_axe_finds_nothing_in_a_dialog_the_drawer_or_the_result(open_game, theme):
    page = open_game("casino", "#seed=7&dev", AXE.read_text(encoding="utf-8"), color_scheme=theme)
    page.take("burn()")
    assert page.evaluate(VIOLATIONS) == []
    page.click("[data-confirm]")
    page.press_button("To the end")
    assert page.locator("[data-end=won]").count() == 1
    assert page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("name", ["ashdeck", "treasure_dive"])
def test_nothing_moves_during_a_game(open_game, name):
    page = open_game(name)
    boxes = page.evaluate(BOXES)
    while legal := page.evaluate("playspec.legal()"):
        assert page.evaluate(BOXES) == boxes
        page.evaluate("action => playspec.act(action)", legal[-1])


def test_events_animate_by_tone_and_size_unless_motion_is_reduced(open_game):
    page = open_game("casino", reduced_motion="no-preference")
    flash = """action => {
      playspec.act(action);
      const flash = document.querySelector('.flash');
      const frames = flash.getAnimations().at(-1).effect.getKeyframes();
      return [flash.dataset.tone, Number(frames[0].opacity) ** 2];
    }"""
    assert page.evaluate(flash, "burn()") == ["penalty", 1]
    tone, strength = page.evaluate(flash, "roll()")
    size = sum(page.state()["dice"])
    assert (tone, strength) == ("reward", pytest.approx(size / max(size, 10), abs=1e-4))
    page.emulate_media(reduced_motion="reduce")
    page.reload()
    assert page.evaluate("playspec.act('roll()'), document.getAnimations().length") == 0


def test_what_a_view_forgets_or_breaks_can_still_be_played(open_game):
    broken = {"type": "cards", "for": "cell in range(10)", "item": {"value": "marks[cell]"}}
    page = open_game(load_data({**source_of("casino"), "view": {"widgets": [broken]}}))
    offered = page.eval_on_selector_all("[data-action]", "all => all.map(it => it.dataset.action)")
    assert sorted(offered) == sorted(page.evaluate("playspec.legal()"))
    assert "cannot be shown" in page.text()
    assert "/view" not in page.text()
