"""Seats and questions through `Game`. The vectors hold every host to the rules themselves."""

import json

import pytest

from playspec.sim import Game, IllegalAction, Question
from playspec.sim._host import Session
from playspec.sim._program import metrics_of
from playspec.spec import SpecError, load
from support.games import example, spec_of
from support.paths import ROOT


@pytest.fixture
def game():
    return Game(example("night_auction"), seed=3)


def test_an_event_says_who_is_shown_it_and_is_still_five_values(game):
    struck, glimpsed = game.act("peek")
    assert (struck.seen_by, glimpsed.seen_by) == ([1, 2], [0])
    assert struck.texts == [None, "Dealer 1 strikes a match.", "Dealer 1 strikes a match."]
    assert struck == ("struck", {"by": 0}, None, "neutral", None)


def test_a_clone_has_its_own_questions(game):
    for _ in range(3):
        game.act("wait")
    twin = game.clone()
    game.act("bid(0)")
    assert twin.question == Question("bid", 0, {}, "Seal one note as your bid.")
    assert (game.mover, game.observe(1)["bids"]) == (1, 0)
    assert game.observe(0)["bids"] == game.state["hands"][0][0]
    with pytest.raises(IllegalAction):
        twin.act("wait")
    twin.act("bid(0)")
    assert twin.play() == game.play()
    assert (twin.mover, twin.question, twin.winners) == (None, None, game.winners)


def test_each_seat_plays_its_own_policy(game):
    game.play(seats=["valuer", "first", "valuer"])
    assert game.state["matches"] == [2, 0, 2]


@pytest.mark.parametrize(
    ("use", "says"),
    [
        (lambda game: game.observe(3), "from 0 to 2"),
        (lambda game: game.perceived(True), "from 0 to 2"),
        (lambda game: game.play(seats=["first"]), "3, not 1"),
        (lambda game: game.play("first", seats=["first"] * 3), "either"),
        (lambda game: game.choose("search:10"), "does not search"),
    ],
)
def test_what_a_game_refuses(game, use, says):
    with pytest.raises(ValueError, match=says):
        use(game)
    assert game.steps == 0


def test_a_game_without_players_has_one_seat():
    game = Game(spec_of(goals=[{"id": "won", "when": True, "won": True}]))
    assert (game.seats, game.mover, game.winners, game.scores()) == (1, None, [0], [1])
    assert json.loads(game.save()).keys().isdisjoint({"winners", "questions"})


def test_the_names_of_metrics_follow_the_params():
    spec = example("night_auction")
    assert list(metrics_of(spec, preset="four")) == list(Game(spec, preset="four").metrics())
    with pytest.raises(SpecError, match="from 1 to 16, not 17"):
        Game(spec_of(params={"n": 2}, players={"count": "n", "current": 0}), params={"n": 17})


def test_a_batch_reseeds_a_policy_that_draws_through_a_function():
    spec = spec_of(
        state={"n": "int"},
        functions={"die": {"returns": "int", "do": "return policy.roll(0, 99)"}},
        verbs={"set": {"args": ["to in range(100)"], "do": "n = to"}},
        policies={"default": "choose set(die())"},
    )
    runs = Session(spec).answer({"cmd": "batch", "seeds": [4, 5], "max_steps": 1})["runs"]
    assert [run["digest"] for run in runs] == [Game(spec, it).play(max_steps=1) for it in (4, 5)]


def test_a_stored_save_with_questions_opens_and_is_lifted():
    folder = ROOT / "tests" / "formats"
    save = (folder / "save-1.questions.json").read_text(encoding="utf-8")
    game = Game.restore(load(folder / "save-1.questions.spec.json"), save)
    assert (game.mover, game.question.args, game.winners) == (1, {"card": "queen"}, [])
    game.act("take(true)")
    assert game.winners == [1]
