"""The browser cases of Dice House's design."""

import json

from playspec.sim import Game
from support.pages import spec_named

BET = ["waitForNight()", "bet(Tier.standard)"]
CALL = "call(Call.big)"


def after(seed, *actions):
    game = Game(spec_named("dice_house"), seed)
    for action in actions:
        game.act(action)
    return game


def seed_where_the_call(*, wins):
    return next(n for n in range(1, 99) if (after(n, *BET, CALL).state["pot"] > 0) == wins)


def figures(page):
    stats = page.locator(".stat-widget")
    labels, values = (stats.locator(part).all_inner_texts() for part in (".label", ".value"))
    return dict(zip(labels, values, strict=True))


def test_a_reload_after_commit_returns_no_stake_and_changes_no_die(open_game):
    page = open_game("dice_house")
    page.take(*BET)
    page.reload()
    assert (page.state()["coins"], page.state()["stake"]) == (102, 18)
    page.take(CALL)
    page.reload()
    assert page.state() == after(7, *BET, CALL).state


def test_the_five_sums_show_and_a_double_click_cashes_out_once(open_game):
    page = open_game("dice_house", f"#seed={seed_where_the_call(wins=True)}")
    page.take(*BET, CALL)
    # 15 % of 120 is 18; stage 1 pays 1.88 times that, and stage 2 3.5 times the pot.
    sums = {"Wealth": 102, "Stake": 18, "Cash out now": 34, "Win if you go on": 119}
    sums["Left if you lose"] = 102
    assert {name: int(figures(page)[name]) for name in sums} == sums
    page.control("cashOut()").dblclick()
    page.reload()
    assert (page.state()["coins"], page.steps()) == (136, 4)


def test_going_bust_asks_first_takes_only_coins_and_shuts_the_den(open_game):
    page = open_game("dice_house", f"#seed={seed_where_the_call(wins=False)}")
    belongings = page.state()["belongings"]
    page.take("waitForNight()", "bet(Tier.high)")
    assert "you keep 78" in page.inner_text("dialog")
    page.press_button("Cancel")
    page.take("bet(Tier.all_in)")
    assert "your coins go to 0" in page.inner_text("dialog")
    page.click("[data-confirm]")
    page.take(CALL)
    assert (page.state()["coins"], page.state()["belongings"]) == (0, belongings)
    assert page.evaluate("playspec.legal()") == ["sleep()"]
    assert "shut to you until tomorrow" in page.inner_text(".actions-widget")
    page.take("sleep()", "relief(Call.big)")
    page.click(".dice-widget button")
    assert page.state()["phase"] == "rerolling"
    page.click("text=reroll the others")
    assert page.state()["reliefEarned"] > 0


def test_a_save_from_before_the_den_opens(open_game):
    old = json.loads(after(7).save()) | {"version": 1, "state": {"day": 3, "purse": 45}}
    store = f"localStorage.setItem('playspec:dice_house:7', {json.dumps(json.dumps(old))})"
    page = open_game("dice_house", before=store)
    assert figures(page)["Wealth"] == "45"
    page.take("relief(Call.small)")
    assert (page.state()["day"], page.state()["tokens"]) == (3, 2)


def test_each_figure_is_of_the_game_in_hand(open_game):
    page = open_game("dice_house", f"#seed={seed_where_the_call(wins=True)}")
    assert figures(page)["Income tonight"] == "20"
    assert "Left if you lose" not in figures(page)
    page.take("waitForNight()")
    assert "102 left" in page.control("bet(Tier.standard)").inner_text()
    page.take("bet(Tier.standard)", CALL)
    assert "call a range: 25 % to win 119" in page.control("goOn()").inner_text()


def test_a_purse_between_the_two_games_is_told_why_there_is_none(open_game):
    page = open_game("dice_house", f"#seed={seed_where_the_call(wins=False)}")
    page.take(*BET, CALL)
    assert page.state()["coins"] == 102
    assert "Relief is for purses under 60 coins" in page.inner_text("main")
