import copy
import json
import pickle

import numpy as np
import pytest

from playspec.sim import Event, Fault, Game, GaveUp, IllegalAction, SaveError
from playspec.sim._actions import action_text
from playspec.sim._program import blueprint_of
from playspec.sim._runtime.actions import read_action
from playspec.spec import SpecError
from support.games import example, spec_doing, spec_of

BETS = spec_of(
    params={"stake": {"value": 2, "min": 1, "max": 9}, "rigged": False},
    presets={"bold": {"stake": 9, "rigged": True}},
    tables={"Tier": ["small", "big"]},
    state={"coins": "int = stake * 2", "bets": "[Tier]"},
    verbs={
        "bet": {
            "args": ["tier in Tier", "twice in [true, false]"],
            "requires": [{"that": "tier == Tier.small", "else": "{tier} needs {coins + 1} coins."}],
            "do": ["bets.push(tier)", "emit placed(tier, bets)"],
        },
        "lose": {"args": ["n in range(-1, 2)"], "do": "coins = coins // n"},
    },
    feedback={
        "placed": {"args": ["tier: Tier", "all: [Tier]"], "text": "Bet {tier}.", "size": "len(all)"}
    },
)


def test_ashdeck_reaches_its_reference_digest():
    spec = example("ashdeck")
    [reference] = [it.digest for it in spec.scenarios if it.id == "reference_run"]
    assert json.loads(Game(spec).play()) == reference


@pytest.mark.parametrize(
    "action", [("bet", "small", True), (["bet", "small", True],), (" bet(Tier.small, true,) ",)]
)
def test_an_action_in_any_form_gives_its_events(action):
    assert Game(BETS).act(*action) == [
        Event("placed", {"tier": "small", "all": ["small"]}, "Bet small.", "neutral", 1)
    ]


@pytest.mark.parametrize(
    "action",
    [
        ["bet", "small", 1],
        ["bet", 0, True],
        ["bet", "small"],
        ["bet", ["small"], True],
        ["lose", True],
        ["lose", 1.0],
        ["lose", 10**5000],
        ["lose", "1"],
        [["lose"]],
        ["nope"],
        [],
        None,
        "bet(small, true)",
        "bet(Other.small, true)",
        "lose(01)",
        "lose(1",
        "lose(,)",
    ],
    ids=lambda _: "",
)
def test_a_malformed_action_is_refused_and_changes_nothing(action):
    game = Game(BETS)
    before = game.save()
    with pytest.raises(IllegalAction):
        game.act(action)
    assert game.refusal(action)
    assert game.save() == before


def test_a_refusal_says_why():
    game = Game(BETS)
    assert game.refusal(["bet", "small", False]) is None
    assert game.refusal(["bet", "big", False]) == "big needs 5 coins."
    with pytest.raises(IllegalAction) as refused:
        game.act("bet", "big", False)
    assert str(refused.value) == "bet(Tier.big, false): big needs 5 coins."


def test_taking_each_choice_plays_as_the_policy_does():
    game = Game(example("ashdeck"), seed=7)
    while not game.over:
        game.act(game.choose("random"))
    assert game.digest() == Game(example("ashdeck"), seed=7).play("random")
    with pytest.raises(IllegalAction):
        game.choose()


def test_action_text_reads_back():
    for action in Game(BETS).legal():
        assert list(read_action(blueprint_of(BETS), action_text(BETS, action))) == action


def test_params_go_over_the_preset():
    game = Game(BETS, preset="bold", params={"stake": 3})
    assert game.params == {"rigged": True, "stake": 3}
    assert game.state == {"bets": [], "coins": 6}


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"params": {"steak": 1}}, "did you mean 'stake'"),
        ({"params": {"stake": 10}}, "at most 9"),
        ({"params": {"stake": True}}, "an integer"),
        ({"params": {"rigged": 1}}, "true or false"),
        ({"preset": "bald"}, "did you mean 'bold'"),
        ({"seed": 2**53}, "a seed"),
        ({"seed": -1}, "a seed"),
        ({"seed": 7.0}, "a seed"),
    ],
)
def test_bad_settings_are_spec_errors(settings, says):
    with pytest.raises(SpecError, match=says):
        Game(BETS, **settings)


def test_a_fault_in_a_start_value_is_placed_in_the_spec():
    spec = spec_of(params={"d": 1}, state={"n": "int = 6 // d"})
    with pytest.raises(SpecError) as error:
        Game(spec, params={"d": 0})
    assert error.value.errors[0].at == "/state/n"


def test_a_fault_ends_the_run():
    game = Game(BETS)
    with pytest.raises(Fault) as raised:
        game.act("lose", 0)
    assert game.fault is raised.value
    assert game.digest() == '{"at":"/verbs/lose/do","fault":"division_by_zero","step":1}'
    assert game.legal() == []
    assert json.loads(game.replay())["actions"] == [["lose", 0]]
    with pytest.raises(IllegalAction):
        game.act("lose", 1)
    with pytest.raises(SaveError):
        game.save()
    with pytest.raises(Fault):
        game.play()


def test_a_faulty_guard_ends_the_run_only_when_acting():
    game = Game(spec_of(state={"n": "int"}, verbs={"go": {"when": "1 // n > 0"}}))
    with pytest.raises(Fault):
        game.legal()
    assert game.fault is None
    with pytest.raises(Fault):
        game.act("go")
    assert game.fault.at == "/verbs/go/when"


def test_play_stops_unfinished_and_goes_on():
    game = Game(spec_doing("n += 1"))
    assert json.loads(game.play(max_steps=3))["n"] == 3
    assert json.loads(game.play("first", max_steps=5))["n"] == 5
    with pytest.raises(ValueError, match="no policy 'frist'; did you mean 'first'"):
        game.play("frist")


def test_games_and_their_state_share_nothing():
    one, other = Game(BETS), Game(BETS)
    one.act("bet", "small", True)
    one.state["bets"].clear()
    assert (one.state["bets"], other.state["bets"]) == (["small"], [])


@pytest.mark.parametrize(
    "error",
    [Fault("index", "/a", 3), GaveUp("/a"), IllegalAction("a()", "no"), SaveError("no", "/a")],
)
def test_errors_cross_between_processes(error):
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


@pytest.mark.parametrize("duplicate", [Game.clone, copy.copy, copy.deepcopy])
def test_a_copy_goes_on_by_itself(duplicate):
    game = Game(example("ashdeck"), 3)
    game.play("random", 4)
    before, twin = game.save(), duplicate(game)
    ending = twin.play("random")
    assert game.save() == before
    assert (game.play("random"), game.replay()) == (ending, twin.replay())


def test_numpy_integers_are_integers():
    game = Game(BETS, np.int64(7), {"stake": np.int32(3)})
    game.act("lose", np.int8(1))
    assert json.loads(game.replay())["actions"] == [["lose", 1]]


def test_a_new_game_keeps_nothing_of_a_dropped_one():
    first = Game(BETS, 1)
    fresh = first.save()
    first.act("bet", "small", True)
    del first
    second, third = Game(BETS, 1), Game(BETS, 1)
    assert second.save() == fresh
    second.act("bet", "small", True)
    assert third.save() == fresh
    del second
    assert Game(BETS, 1, {"stake": 5}).state["coins"] == 10


def test_a_bad_seed_is_not_blamed_on_a_line_of_the_spec():
    with pytest.raises(SpecError) as raised:
        Game(example("ashdeck"), seed=-1)
    assert raised.value.errors[0].line is None


def test_a_clone_on_a_reused_machine_keeps_nothing_of_its_last_run():
    game = Game(example("ashdeck"), 3)
    alive = []
    while not game.over:
        game.clone().play("random")
        alive.append(game.clone())
        assert alive[-1].save() == game.save()
        game.act(game.choose())
    assert {it.play() for it in alive} == {game.digest()}
    assert {it.replay() for it in alive} == {game.replay()}
