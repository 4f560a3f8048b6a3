"""Games with seats and questions, whose values are published or can be counted."""

import json
from fractions import Fraction as F
from itertools import product
from pathlib import Path
from random import Random

import pytest

from playspec.balance._exact.duel import Duel
from playspec.balance._exact.explore import explore
from playspec.balance._exact.graph import Move
from playspec.balance._exact.limits import DEFAULT, Budget
from playspec.balance._exact.solve import Question, solve
from playspec.balance._exact.targets import exact_target
from support.cli import playspec, write_spec
from support.games import spec_of

TURNS = {"count": 2, "current": "steps % 2"}
NIM = {
    "params": {"seats": 2},
    "players": {"count": "seats", "current": "steps % seats"},
    "state": {"heaps": "[int] = [3, 4, 5]"},
    "verbs": {
        "take": {
            "args": ["heap in range(3)", "n in range(1, heaps[heap] + 1)"],
            "do": "heaps[heap] -= n",
        }
    },
    "goals": [{"id": "last", "when": "sum(heaps) == 0", "won": "me == (steps - 1) % seats"}],
}


def means(spec, **question):
    return {name: it.mean for name, it in solve(spec, Question(**question)).metrics.items()}


def test_tic_tac_toe_is_a_draw():
    game = json.loads((Path(__file__).parent / "games" / "tic_tac_toe.json").read_text("utf-8"))
    game["goals"][0]["won"] = "winner == [Mark.x, Mark.o][me]"
    spec = spec_of(**game, players=TURNS)
    found = means(spec, optimal=True)
    assert [found[name] for name in ("score.0", "score.1", "wins.0", "wins.1")] == [0, 0, 0, 0]
    found = explore(spec)
    assert (found.states, found.terminal, found.wins) == (5478, 958, [626, 316])


def test_nim(tmp_path):
    spec = write_spec(tmp_path, **NIM)
    result = playspec("solve", spec, "--optimal", "--json").json
    assert [result["metrics"][f"score.{seat}"]["exact"] for seat in (0, 1)] == ["1", "-1"]
    for move in result["optimal"]["moves"]:
        first, second, third = move["state"]["heaps"]
        assert move["mean"] == (1 if first ^ second ^ third else -1)
    assert "seat 0 plays take(0, 2), worth 1\n" in playspec("solve", spec, "--optimal").out
    result = playspec("solve", spec, "--seats", "first,first", "--json").json
    assert (result["seats"], result["metrics"]["wins.1"]["exact"]) == (["first", "first"], "1")


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--optimal", "--set", "seats=3"], "needs two seats"),
        (["--seats", "first"], "a policy for each seat"),
        (["--seats", "first,first,first"], "2, not 3"),
        (["--seats", "first,random", "--max-states", 5], "too large"),
        (["--optimal", "--max-states", 5], "too large"),
        (["--seats", "first,search:9"], "cannot be solved"),
        (["--seats", "first,first", "--optimal"], "cannot be used together"),
    ],
)
def test_bad_usage(flags, says, tmp_path):
    result = playspec("solve", write_spec(tmp_path, **NIM), *flags)
    assert (result.status, says in result.err) == (2, True)


def test_scores_that_are_not_opposite_are_refused(tmp_path):
    players = NIM["players"] | {"score": "steps"}
    result = playspec("solve", write_spec(tmp_path, **NIM | {"players": players}), "--optimal")
    assert (result.status, "needs opposite scores" in result.err) == (2, True)


def test_piglet_loops_through_chance():
    # Pig with a coin, to 2 points. Neller and Presser give 4/7 for the first player.
    passing = ["run = 0", "turn = 1 - turn"]
    spec = spec_of(
        players={"count": 2, "current": "turn", "score": "int(me in winners)"},
        state={"turn": "int", "run": "int", "bank": "[int] = [0, 0]"},
        verbs={
            "hold": {"do": ["bank[me] += run", *passing]},
            "flip": {"do": ["run += 1", "if main.chance(1, 2): return", *passing]},
        },
        goals=[{"id": "home", "when": "bank[turn] + run >= 2", "won": "me == turn"}],
    )
    found = means(spec, optimal=True)
    assert (found["score.0"], found["score.1"]) == (F(4, 7), F(3, 7))


def test_pong_hau_ki_goes_on_for_ever():
    spec = spec_of(
        players=TURNS,
        state={"board": "[int] = [0, 0, -1, 1, 1]"},
        derived={
            "links": "[[2, 3], [2, 4], [0, 1, 3, 4], [0, 2, 4], [1, 2, 3]]",
            "gap": "index(board, -1)",
            "movable": "[at for at in links[gap] if board[at] == steps % 2]",
        },
        verbs={"slide": {"args": ["at in movable"], "do": ["board[gap] = me", "board[at] = -1"]}},
        goals=[{"id": "blocked", "when": "movable == []", "won": "me != steps % 2"}],
    )
    solution = solve(spec, Question(optimal=True))
    assert (solution.metrics["score.0"].mean, solution.unfinished) == (0, 1)
    assert means(spec)["wins.0"] > 0


def test_kuhn_poker_at_its_equilibrium():
    def in_thirds(question, odds):
        return f"if asking({question}): choose {question}(policy.chance({odds}[cards[me]], 3))"

    yes = ["yes in [false, true]"]
    spec = spec_of(
        players={"count": 2, "current": "0", "score": "stake if me in winners else -stake"},
        state={"cards": {"type": "[int]", "own": True}, "stake": "int", "folded": "int = -1"},
        setup=["cards = slice(main.shuffle(range(3)), 0, 2)", "ask bet()"],
        verbs={},
        questions={
            "bet": {
                "args": yes,
                "do": [
                    "if yes: ask call() of 1 - me",
                    "elif me == 0: ask bet() of 1",
                    "else: stake = 1",
                ],
            },
            "call": {"args": yes, "do": ["stake = 1 + int(yes)", "if not yes: folded = me"]},
        },
        goals=[
            {"id": "fold", "when": "folded >= 0", "won": "me != folded"},
            {"id": "show", "when": "stake > 0", "won": "cards[me] == max(cards)"},
        ],
        policies={
            "opener": [in_thirds("bet", [1, 0, 3]), in_thirds("call", [0, 2, 3]), "choose first"],
            "dealer": [in_thirds("bet", [1, 0, 3]), in_thirds("call", [0, 1, 3]), "choose first"],
        },
        targets=[
            {"id": "value", "metric": "score.0", "exact": True, "seats": ["opener", "dealer"]}
        ],
    )
    assert exact_target(spec, spec.targets[0]).value == F(-1, 18)
    seeing = solve(spec, Question(optimal=True))
    assert (seeing.play.value, seeing.saw_hidden) == (0, True)
    assert next(seeing.play.moves()).questions == [{"name": "bet", "seat": 0, "with": {}}]


def test_a_question_that_needs_no_answer_is_seen_to_fire():
    spec = spec_of(
        state={"n": "int"},
        verbs={"go": {"when": "n == 0", "do": "ask after()"}},
        questions={"after": {"do": "n = 1"}, "unasked": {"do": "n = 2"}},
    )
    assert explore(spec).never["verbs"] == ["unasked"]


def played_out(chosen, worth):
    """The mean worth from each node, to within 1e-9. Every move has one or two targets."""
    values = dict.fromkeys(chosen, 0.0) | worth
    for _ in range(400):
        before = dict(values)
        for node, move in chosen.items():
            values[node] = sum(values[it] for it in move.targets) / move.total
        if values == before:
            break
    return values[0]


@pytest.mark.parametrize("guesses", [0, 200])
def test_neither_seat_can_do_better_in_a_random_loop(guesses, monkeypatch):
    monkeypatch.setattr("playspec.balance._exact.duel._MOST_GUESSES", guesses)
    random, worth = Random(1), {5: -2, 6: 1, 7: 3}

    def move():
        targets = random.sample([*range(5), random.choice([*worth])], random.choice([1, 1, 2]))
        return Move(tuple(targets), (1,) * len(targets), len(targets), ())

    for _ in range(150):
        options = [[move(), move()] for _ in range(5)] + [[]] * len(worth)
        second = set(random.sample(range(5), random.randint(1, 4)))
        duel = Duel(options, worth, second, Budget(DEFAULT))
        chosen = {node: options[node][0] for node in range(5)} | duel.chosen
        for nodes, best in ((sorted(second), min), (sorted(set(range(5)) - second), max)):
            ways = product(*(options[node] for node in nodes))
            found = best(
                played_out(chosen | dict(zip(nodes, it, strict=True)), worth) for it in ways
            )
            assert found == pytest.approx(duel.values[0][0] / duel.values[0][1], abs=1e-3)
