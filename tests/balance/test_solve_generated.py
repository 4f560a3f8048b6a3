"""`solve` and `explore` against the plain enumerator, on generated games."""

import json
from itertools import count

import pytest

from playspec.balance._exact import dice, explore as exploring, graph
from playspec.balance._exact.explore import explore
from playspec.balance._exact.solve import Question, solve
from playspec.spec._load import load_data
from support.every_run import TooMany, best_score, every_run, every_state, odds_of
from support.tiny_games import KINDS, tiny_game

MOST_RUNS = 150


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    """The games are so small that these shortcuts would otherwise never apply."""
    monkeypatch.setattr(graph, "_TARGETS_WORTH_A_JUNCTION", 1)
    monkeypatch.setattr(exploring.Witness, "scenario", lambda _: None)
    return monkeypatch


def explored(spec, merged, monkeypatch):
    with monkeypatch.context() as patch:
        if merged:
            search = exploring.Reach.search

            def only_merged(reach, max_steps):
                if reach.merging:
                    search(reach, max_steps)
                else:
                    reach.stopped, reach.flag = "too many", "--max-states"

            patch.setattr(exploring.Reach, "search", only_merged)
        return explore(spec)


def compare(kind, seed, monkeypatch):
    """Raises TooMany if the game's runs are too many to list."""
    spec = load_data(tiny_game(kind, seed))
    policy = ("random", "first") if spec.players and seed % 2 else "default"
    odds, reached = every_run(spec, 2, MOST_RUNS, policy), every_state(spec, MOST_RUNS)
    # Games of dice mostly leave them pending, and the others now and then.
    pending = (kind == "rolling") != (seed % 7 == 0)
    monkeypatch.setattr(dice, "_DRAWS_OF_EACH_TRY", [(-1, 10**6)] if pending else [])
    solution = solve(spec, Question(policy))
    assert odds_of(solution) == odds
    for name, it in solution.metrics.items():
        if it.counted:
            assert it.mean * it.counted == sum(k * p for (m, k), p in odds.items() if m == name)
    if spec.players:
        assert solve(spec, Question(optimal=True)).play.value == best_score(spec)

    merged = seed % 5 < (4 if kind == "dealing" else 2)
    found = explored(spec, merged, monkeypatch)
    assert (found.complete, found.merged) == (True, merged)
    assert {(it.fault, it.at) for it in found.findings if it.fault} == reached.faults
    # A question without arguments fires without ever being a legal action.
    assert {*found.never["verbs"], "show"} == {*reached.unused_verbs, "show"}
    counts = found.states, found.terminal, found.won, found.deadlocks
    if merged:
        assert [bool(it) for it in counts] == [bool(it) for it in reached[:4]]
        assert (found.terminal > found.won) == (reached.terminal > reached.won)
    else:
        assert (counts, found.wins) == (reached[:4], reached.wins)


def campaign(kind, games, first_seed, monkeypatch):
    for seed in count(first_seed):
        try:
            compare(kind, seed, monkeypatch)
        except TooMany:
            continue
        except Exception as error:
            error.add_note(f"seed {seed}: {json.dumps(tiny_game(kind, seed))}")
            raise
        if not (games := games - 1):
            return


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_games(kind, eager):
    campaign(kind, 15, 0, eager)


@pytest.mark.deep
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("part", range(5))
def test_five_thousand_games(kind, part, eager):
    campaign(kind, 250, 10_000 * (part + 1), eager)
