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


def test_each_legal_action_has_one_control(open_game):
    page = open_game("caravan")
    offered = page.eval_on_selector_all("[data-action]", "all => all.map(it => it.dataset.action)")
    assert sorted(offered) == sorted(page.evaluate("playspec.legal()"))
    assert len(offered) > 300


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
