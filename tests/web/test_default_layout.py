"""The page of a spec with no `view`."""

from playspec.spec._load import load_data


def test_hidden_state_and_developer_fields_never_show(open_game):
    page = open_game("caravan", address="#seed=31337")
    markup = page.inner_html("#app")
    assert "Danger" in markup
    assert [it for it in ("424242", "848484", "515151", "31337", "mbush") if it in markup] == []


def test_types_become_widgets(open_game):
    page = open_game("caravan")
    assert page.inner_text(".meter-widget").split() == ["💧", "Water", "12", "/", "12"]
    assert "茶叶" in page.inner_text('.card[data-action="sell(1)"]')
    assert page.locator(".die .pips i").count() == 2 + 5
    assert page.locator(".cell").nth(5 * 1 + 4).get_attribute("data-action") == "dig(4, 1)"
    assert "水袋是满的" in page.get_by_role("button", name="Rest").inner_text()


def test_hundreds_of_actions_are_a_few_controls(open_game):
    page = open_game("caravan")
    assert len(page.evaluate("playspec.legal()")) > 300
    assert page.locator("[data-action], [data-step]").count() < 30
    page.click('[data-step="buy(Good.tea)"]')
    page.take("buy(Good.tea, 42)")
    assert page.state()["stock"]["tea"] == 42


def test_colours_columns_a_farms_seeds_and_the_goal(open_game):
    drop = ["slots[heights[column] * 7 + column] = Disc.yellow", "heights[column] += 1"]
    spec = {
        "spec_version": 1,
        "id": "discs",
        "tables": {"Disc": ["none", "red", "yellow"]},
        "state": {
            "heights": "[int] = repeat(0, 7)",
            "slots": "[Disc] = repeat(Disc.none, 42)",
            "seedPrice": "int = 31",
        },
        "verbs": {"drop": {"args": ["column in range(7)"], "do": drop}},
        "goals": [
            {"id": "left", "when": "heights[0] > 0", "won": True},
            {"id": "tooFarRight", "when": "heights[5] > 0", "won": False},
        ],
    }
    page = open_game(load_data(spec))
    head = page.control("drop(5)").bounding_box()
    page.take("drop(5)")
    cell = page.locator(".cells:not(.heads) .cell").nth(5 * 7 + 5)
    assert (cell.get_attribute("data-tone"), cell.bounding_box()["x"]) == ("yellow", head["x"])
    page.reload()
    assert ("Seed price" in page.text(), page.inner_text(".result p")) == (True, "Too far right")


def test_a_square_list_is_a_board_whose_cells_are_the_buttons(open_game):
    page = open_game("noughts")
    for cell in (0, 3, 1, 4, 2):
        page.locator(".cell").nth(cell).click()
    assert page.locator(".cell .value").all_inner_texts() == [*"XXXOO"]
    assert "You win!" in page.text()


def test_the_pages_own_words_follow_the_specs_language(open_game):
    page = open_game("caravan")
    assert page.get_attribute("html", "lang") == "zh"
    assert page.get_by_role("button", name="新游戏").count() == 1


def test_a_huge_choice_is_searched_and_a_huge_list_is_cut(open_game):
    spec = {
        "spec_version": 1,
        "id": "huge",
        "state": {"numbers": "[int] = range(50000)", "picked": "int"},
        "verbs": {"pick": {"args": ["n in range(20000)"], "do": "picked = n"}},
    }
    page = open_game(load_data(spec))
    assert page.locator("#app *").count() < 3000
    page.fill("[data-find]", "12345")
    page.take("pick(12345)")
    assert page.state()["picked"] == 12345


def test_a_few_fixed_choices_keep_their_places_while_illegal(open_game):
    spec = {
        "spec_version": 1,
        "id": "pads",
        "tables": {"Way": ["up", "down", "left"]},
        "state": {"last": "Way"},
        "verbs": {"move": {"args": ["way in Way"], "when": "way != last", "do": "last = way"}},
    }
    page = open_game(load_data(spec))
    page.take("move(Way.down)")
    buttons = page.locator("main button")
    assert buttons.all_inner_texts() == ["Up", "Down", "Left"]
    assert [buttons.nth(place).is_disabled() for place in range(3)] == [False, True, False]
