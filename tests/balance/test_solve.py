"""`solve` on games whose answers are published, or follow from a formula."""

from fractions import Fraction as F
from functools import cache
from math import comb
from pathlib import Path

import pytest

from playspec.balance._exact.limits import Limits, TooLarge
from playspec.balance._exact.solve import Question, solve
from playspec.balance._exact.targets import exact_target
from playspec.spec import load
from support.games import example, spec_of

GAMES = Path(__file__).parent / "games"
AT_ONCE = [{"id": "done", "when": "true", "won": True}]


def solved(spec, **question):
    if isinstance(spec, str):
        spec = load(GAMES / f"{spec}.json")
    return solve(spec, Question(**question))


def means(spec, **question):
    return {name: it.mean for name, it in solved(spec, **question).metrics.items()}


def goal(when, won=True):
    return [{"id": "done", "when": when, "won": won}]


def after_setup(*lines, **state):
    """The distribution of `n` when these lines have run."""
    spec = spec_of(
        state={"n": "int", **state}, setup=list(lines), goals=AT_ONCE, metrics={"n": "n"}
    )
    return solved(spec).metrics["n"].distribution


def until_six(**metrics):
    verbs = {"roll": {"do": "die = main.roll(1, 6)"}}
    return spec_of(state={"die": "int"}, verbs=verbs, goals=goal("die == 6"), metrics=metrics)


def test_craps():
    solution = solved("craps")
    steps = solution.metrics["steps"]
    assert (solution.metrics["won"].mean, steps.mean) == (F(244, 495), F(557, 165))
    second = sum(F(ways, 36) * F(ways + 6, 36) for ways in (3, 4, 5)) * 2
    assert (steps.distribution[1], steps.distribution[2]) == (F(1, 3), second)
    assert 0 < steps.tail < 1e-6
    assert sum(steps.distribution.values()) + steps.tail == 1


def test_random_tic_tac_toe():
    assert means("tic_tac_toe")["won"] == F(737, 1260)


def test_gamblers_ruin_with_a_long_loop():
    spec = spec_of(
        resources={"coins": {"start": 100, "min": 0}},
        verbs={"bet": {"do": "coins += 1 if main.chance(1, 3) else -1"}},
        goals=goal("coins == 0 or coins == 300", "coins > 0"),
    )
    won = F(2**100 - 1, 2**300 - 1)
    assert means(spec, distributions=False) == {"won": won, "steps": 3 * (100 - 300 * won)}


def test_a_walk_on_a_grid_leaves_by_each_side_alike():
    spec = spec_of(
        state={"x": "int", "y": "int"},
        verbs={
            "across": {"args": ["d in [-1, 1]"], "do": "x += d"},
            "along": {"args": ["d in [-1, 1]"], "do": "y += d"},
        },
        goals=goal("max(abs(x), abs(y)) == 10", "x == 10"),
        metrics={"won": "won", "martingale": "x * x + y * y - steps"},
    )
    assert means(spec, distributions=False) == {"won": F(1, 4), "martingale": 0}


def test_coupon_collector():
    spec = spec_of(
        state={"have": "[bool] = repeat(false, 8)"},
        verbs={"buy": {"do": ["let coupon = main.roll(0, 7)", "have[coupon] = true"]}},
        goals=goal("all(have)"),
    )
    assert means(spec, distributions=False)["steps"] == sum(F(8, k) for k in range(1, 9))


def test_metrics_that_read_steps_in_a_loop():
    spec = until_six(
        quick="steps <= 3",
        odd="steps % 2 == 1",
        cost="10 - 2 * steps",
        capped="min(steps, 2)",
        late={"value": "steps", "when": "steps > 4"},
    )
    found = solved(spec).metrics
    wanted = {"quick": F(91, 216), "odd": F(6, 11), "cost": -2, "capped": F(11, 6), "late": 10}
    assert {name: it.mean for name, it in found.items()} == wanted
    assert found["late"].counted == F(5, 6) ** 4
    assert (found["cost"].distribution[6], found["cost"].tail_side) == (F(5, 36), -1)


def test_a_metric_that_is_too_costly_does_not_take_the_others_with_it():
    spec = until_six(rolls="steps", square="steps * steps")
    found = solve(spec, Question(), Limits(states=300)).metrics
    assert (found["rolls"].mean, found["square"].mean) == (6, None)
    assert "simulate" in found["square"].note


def test_max_steps_stops_runs_unfinished():
    solution = solved(until_six(won="won", rolls="steps"), max_steps=2)
    assert solution.unfinished == F(25, 36)
    assert solution.metrics["rolls"].distribution == {1: F(1, 6), 2: F(5, 6)}


def test_twenty_dice_are_not_listed_one_by_one():
    ways = sum((-1) ** k * comb(20, k) * comb(69 - 6 * k, 19) for k in range(9))
    assert after_setup("n = sum([main.roll(1, 6) for i in range(20)])")[70] == F(ways, 6**20)
    assert after_setup("for i in range(20): n += main.roll(1, 6)")[70] == F(ways, 6**20)
    assert after_setup(*["n += main.roll(1, 6)"] * 20)[70] == F(ways, 6**20)


def test_a_wide_draw_is_one_branch_for_each_result():
    assert after_setup("n = int(main.chance(3, 2000000000))")[1] == F(3, 2 * 10**9)
    assert after_setup("n = main.weighted([999999999, 0, 1])")[2] == F(1, 10**9)


def test_five_cards_from_a_full_deck():
    aces = after_setup(
        "let deck = main.shuffle([rank for rank in range(13) for suit in range(4)])",
        "for i in range(3):",
        "  let card = deck.pop()",
        "  n += int(card == 0)",
    )
    assert aces == {k: F(comb(4, k) * comb(48, 3 - k), comb(52, 3)) for k in range(4)}
    hand = "slice(main.shuffle([suit for suit in range(4) for rank in range(13)]), 0, 5)"
    assert after_setup(f"n = len(unique({hand}))")[1] == F(4 * comb(13, 5), comb(52, 5))


@pytest.mark.parametrize(
    "deal",
    [
        ["hand = slice(main.shuffle(ranks), 0, 5)"],
        [
            "let deck = main.shuffle(ranks)",
            "for i in range(5):",
            "  let card = deck.pop()",
            "  hand.push(card)",
        ],
    ],
)
def test_a_poker_hand_with_one_pair(deal):
    ranks = "let ranks = [rank for rank in range(13) for suit in range(4)]"
    assert after_setup(ranks, *deal, "n = len(unique(hand))", hand="[int]")[4] == F(352, 833)


def test_two_of_52_different_cards():
    lowest = after_setup("n = min(slice(main.shuffle(range(52)), 0, 2))")
    assert lowest == {k: F(51 - k, comb(52, 2)) for k in range(51)}


def test_what_is_left_of_a_cut_deck_stays_unshuffled():
    cut = ["deck = main.shuffle(range(52))", "deck = slice(deck, 1, len(deck))", "n = deck[0]"]
    assert after_setup(*cut, deck="[int]") == dict.fromkeys(range(52), F(1, 52))


def test_derangements():
    found = after_setup("n = count([i == x for i, x in main.shuffle(range(5))], true)")
    assert found[0] == F(44, 120)


def test_yahtzee_by_keeping_the_commonest_face():
    spec = spec_of(
        state={"dice": "[int]"},
        setup="dice = sorted([main.roll(1, 6) for i in range(5)])",
        verbs={
            "keep": {
                "args": ["face in range(1, 7)"],
                "do": "dice = sorted([d if d == face else main.roll(1, 6) for d in dice])",
            }
        },
        goals=goal("steps == 2", "min(dice) == max(dice)"),
        policies={"default": "choose keep(dice[argmax([count(dice, d) for d in dice])])"},
    )
    assert means(spec)["won"] == F(347897, 7558272)


@pytest.mark.parametrize("order", ["sorted", "reversed"])
def test_the_best_rerolls_for_three_of_a_kind(order):
    spec = spec_of(
        state={"dice": "[int]"},
        setup=f"dice = {order}([main.roll(1, 6) for i in range(3)])",
        verbs={
            "reroll": {
                "args": ["mask in range(8)"],
                "do": [
                    "for i in range(3):",
                    "  if mask // pow(2, i) % 2 == 1: dice[i] = main.roll(1, 6)",
                    f"dice = {order}(dice)",
                ],
            }
        },
        goals=goal("steps == 1", "dice[0] == dice[1] == dice[2]"),
    )
    assert means(spec, maximize="won")["won"] == (6 + F(90, 6) + F(120, 36)) / 216


def test_a_pair_from_a_hidden_deck_of_records():
    spec = spec_of(
        records={"Card": ["rank: int", "suit: int"]},
        state={"deck": {"type": "[Card]", "hidden": True}, "hand": "[Card]"},
        setup="deck = main.shuffle([Card(rank=r, suit=s) for r in range(13) for s in range(4)])",
        verbs={"draw": {"do": ["let card = deck.pop()", "hand.push(card)"]}},
        goals=goal("len(hand) == 2", "hand[0].rank == hand[1].rank"),
    )
    solution = solved(spec, maximize="won")
    assert solution.metrics["won"].mean == F(3, 51)
    assert "not its order" in solution.notes[0]
    assert {"rank": 12, "suit": 3} in next(solution.play.moves()).state["deck"]


def test_the_best_time_to_stop_in_a_hidden_deck():
    @cache
    def worth(red, black):
        if not red or not black:
            return red
        onward = red * (1 + worth(red - 1, black)) + black * (worth(red, black - 1) - 1)
        return max(0, F(onward, red + black))

    solution = solved("red_black", maximize="gain")
    assert solution.metrics["gain"].mean == worth(26, 26)
    assert "not its order" in solution.notes[0]


def test_a_deck_in_plain_view_is_played_with_foresight():
    data = load(GAMES / "red_black.json").flattened
    spec = spec_of(**{**data, "state": {**data["state"], "deck": "[int]"}})
    solution = solved(spec, maximize="gain", params={"half": 2})
    assert (solution.metrics["gain"].mean, solution.saw_hidden) == (F(5, 6), False)
    with pytest.raises(TooLarge, match="knows the order of deck, which is not marked hidden"):
        solved(spec, maximize="gain", params={"half": 26})


def test_monty_hall():
    spec = spec_of(
        state={"car": {"type": "int", "hidden": True}, "opened": "int", "taken": "int = -1"},
        setup=["car = main.roll(0, 2)", "opened = main.pick([d for d in [1, 2] if d != car])"],
        verbs={"stay": {"do": "taken = 0"}, "switch": {"do": "taken = 3 - opened"}},
        goals=goal("taken >= 0", "taken == car"),
        policies={"switcher": "choose switch()"},
    )
    assert means(spec, policy="switcher")["won"] == F(2, 3)
    assert means(spec)["won"] == F(1, 2)
    best = solved(spec, maximize="won")
    assert (best.metrics["won"].mean, best.saw_hidden) == (1, True)


def test_pig_agrees_with_value_iteration():
    goal = 25
    turns = {}
    for score in reversed(range(goal)):
        for _ in range(200):
            for total in reversed(range(goal - score)):
                rolled = sum(turns.get((score, total + die), 0) for die in range(2, 7))
                roll = (1 + turns.get((score, 0), 0) + rolled) / 6
                turns[score, total] = min(roll, 1 + turns[score + total, 0]) if total else roll
    best = means("pig", minimize="turns", params={"goal": goal})["turns"]
    assert float(best) == pytest.approx(1 + turns[0, 0], abs=1e-9)
    assert best < means("pig", params={"goal": goal, "holdAt": 10})["turns"]


def test_hanoi_in_the_fewest_moves():
    spec = spec_of(
        state={"peg": "[int] = repeat(0, 5)"},
        verbs={
            "move": {
                "args": ["disk in range(5)", "to in range(3)"],
                "when": "index(peg, peg[disk]) == disk and to not in slice(peg, 0, disk + 1)",
                "do": "peg[disk] = to",
            }
        },
        goals=goal("count(peg, 2) == 5"),
    )
    solution = solved(spec, minimize="steps")
    assert solution.metrics["steps"].distribution == {31: 1}
    assert next(solution.play.moves()).action == "move(0, 2)"
    assert solved(spec, maximize="steps").play.value is None


def test_bold_play_is_best_and_stalling_is_never_chosen():
    spec = spec_of(
        state={"coins": "int = 3"},
        verbs={
            "bet": {
                "args": ["stake in range(min(coins, 8 - coins) + 1)"],
                "do": "coins += stake if main.chance(2, 5) else -stake",
            }
        },
        goals=goal("coins == 0 or coins == 8", "coins == 8"),
    )
    solution, p = solved(spec, maximize="won"), F(2, 5)
    assert solution.metrics["won"].mean == p * (p + (1 - p) * p)
    assert solution.unfinished == 0
    assert all(it.action != "bet(0)" and "bet(0)" in it.ties for it in solution.play.moves())


def test_a_deadlock_is_no_way_to_save_steps():
    solution = solved("jugs", minimize="steps")
    assert (solution.metrics["steps"].mean, solution.faulted) == (6, 0)


def test_of_two_ways_to_lose_the_one_without_a_fault_is_taken():
    spec = spec_of(
        state={"n": "int"},
        setup="n = main.roll(0, 1)",
        verbs={"crash": {"do": "n = 1 // n"}, "quit": {"do": "n = 2"}},
        goals=goal("n > 0", "n == 1"),
    )
    solution = solved(spec, maximize="won")
    assert (solution.metrics["won"].mean, solution.faulted) == (F(1, 2), 0)


def test_faults_and_endless_runs_have_their_probability():
    spec = spec_of(
        state={"n": "int"},
        setup="n = main.roll(0, 3)",
        verbs={"go": {"when": "n != 1", "do": "if n != 2: n = 12 // n"}},
        goals=goal("n == 4"),
    )
    solution = solved(spec)
    faults = {failure.code: odds for failure, odds in solution.faults.items()}
    assert faults == {"deadlock": F(1, 4), "division_by_zero": F(1, 4)}
    assert solution.unfinished == F(1, 4)
    assert (solution.metrics["won"].mean, solution.metrics["won"].counted) == (F(1, 2), F(1, 2))
    assert solution.metrics["steps"].mean is None


def test_a_long_game_needs_no_recursion():
    spec = spec_of(state={"n": "int"}, verbs={"go": {"do": "n += 1"}}, goals=goal("n == 5000"))
    assert means(spec, maximize="won") == {"won": 1, "steps": 5000}


def test_dice_house():
    spec = example("dice_house")
    targets = {target.id: target for target in spec.targets}
    for tier, pays in {"small": 198, "standard": 188, "high": 178, "all_in": 165}.items():
        edge = 1 - F(105, 216) * F(pays, 100)
        assert exact_target(spec, targets[f"house_edge_{tier}"]).value == edge
    assert exact_target(spec, targets["no_strategy_beats_small"]).value == -F(3, 80)


@pytest.mark.parametrize(("stat", "value"), [("min", 1), ("p50", 4), ("p99", 26), ("max", None)])
def test_a_targets_statistic(stat, value):
    target = {"id": "it", "metric": "steps", "stat": stat, "exact": True}
    spec = spec_of(**{**until_six(won="won").flattened, "targets": [target]})
    assert exact_target(spec, spec.targets[0]).value == value


@pytest.mark.parametrize(("name", "says"), [("ashdeck", "2,000"), ("dungeon_sweeper", "one step")])
def test_a_large_game_is_refused(name, says):
    with pytest.raises(TooLarge, match=f"{says}.*simulate"):
        solve(example(name), Question(), Limits(states=2000))
