"""`explore` counts every state, and its scenarios replay."""

import json
from pathlib import Path

import pytest

from playspec.balance._exact.explore import explore
from playspec.balance._exact.limits import Limits
from playspec.sim._scenarios import run_scenarios
from playspec.spec import load
from support.games import example, spec_of

GAMES = Path(__file__).parent / "games"


def replayed(spec, **settings):
    """The exploration, once each of its scenarios has passed inside the spec."""
    found = explore(spec, **settings)
    scenarios = json.loads(json.dumps([it.scenario for it in found.findings]))
    results = run_scenarios(spec_of(**{**spec.flattened, "scenarios": scenarios}))
    assert [it["problems"] for it in results] == [[]] * len(scenarios)
    return found


def only(found, kind):
    (finding,) = [it for it in found.findings if it.kind == kind]
    return finding


def test_tic_tac_toe():
    found = replayed(load(GAMES / "tic_tac_toe.json"))
    assert (found.states, found.terminal, found.won, found.complete) == (5478, 958, 626, True)
    assert found.deadlocks == 0


def test_a_sliding_puzzle_reaches_half_of_its_arrangements():
    spec = spec_of(
        state={"tiles": "[int] = range(6)"},
        derived={"gap": "index(tiles, 0)"},
        verbs={
            "slide": {
                "args": ["at in range(6)"],
                "when": "abs(at // 3 - gap // 3) + abs(at % 3 - gap % 3) == 1",
                "do": ["tiles[gap] = tiles[at]", "tiles[at] = 0"],
            }
        },
        goals=[{"id": "swapped", "when": "tiles == [0, 2, 1, 3, 4, 5]", "won": True}],
    )
    found = replayed(spec)
    assert (found.states, found.unwinnable, found.never["goals"]) == (360, 360, ["swapped"])


def test_the_shortest_way_to_a_deadlock_and_past_winning():
    found = replayed(load(GAMES / "jugs.json"))
    assert only(found, "unwinnable").actions == ["fill()", "pour()", "spill()"]
    assert only(found, "deadlock").actions == ["fill()", "pour()", "spill()", "pour()"]
    assert found.never["verbs"] == ["drink"]


def test_steps_tell_states_apart_only_if_play_reads_them():
    flip = {"state": {"on": "bool"}, "verbs": {"flip": {"do": "on = not on"}}}
    assert explore(spec_of(**flip, metrics={"length": "steps"})).states == 2
    goals = [{"id": "late", "when": "steps == 9", "won": True}]
    assert explore(spec_of(**flip, goals=goals)).states == 10


def test_rules_that_never_fire():
    rules = [
        {"id": "at_setup", "when": "n == 0", "do": "n = 1", "stop": True},
        {"id": "shadowed", "when": "n == 0", "do": "n = 2"},
        {"id": "unheard", "on": "ping", "do": "n = 3"},
    ]
    spec = spec_of(state={"n": "int"}, feedback={"ping": {}}, rules=rules, verbs={"wait": {}})
    assert explore(spec).never["rules"] == ["shadowed", "unheard"]


@pytest.mark.parametrize(
    ("setup", "line", "broken"),
    [
        ([], "n = main.roll(1, 99) + 100 * main.weighted([1, 0, 999])", "n == 7"),
        ([], "n = main.pick([4, 4, 7]) * int(loot.chance(1, 1000))", "n == 7"),
        (["n = main.roll(1, 20)"], "n = 0", "n == 7"),
        (["for i in range(3): xs.push(int(main.chance(1, 999)))"], "n = sum(xs)", "n == 3"),
        (["xs = main.shuffle(range(4))"], "n = int(xs == [2, 0, 3, 1])", "n == 1"),
        ([], "xs = main.shuffle([main.roll(1, 3), 5, 6])", "xs == [6, 2, 5]"),
        ([], "while main.chance(1, 99) and n < 5 limit 9: n += 1", "n == 4"),
        (["xs = [0]"], "n = main.bag(xs, [1, 2, 3])", "n == 2 and xs == [3, 1]"),
    ],
)
def test_a_broken_invariant_replays_whatever_was_drawn(setup, line, broken):
    spec = spec_of(
        random={"streams": ["main", "loot"]},
        state={"n": "int", "xs": "[int]"},
        setup=setup,
        verbs={"go": {"when": "n == 0", "do": line}},
        invariants={"rare": {"never": broken}},
    )
    assert only(replayed(spec), "invariant").at == "/invariants/rare"


def test_a_state_that_no_seed_finds_is_given():
    spec = spec_of(
        params={"odds": 1},
        tables={"Gem": ["ruby", "opal"]},
        records={"Chest": ["gems: {Gem: int}", "label: text"]},
        state={"chests": "[Chest]"},
        setup=[
            "if main.chance(1, odds):",
            "  chests = [Chest(label='it\\'s')]",
            "  chests[0].gems[Gem.opal] = 2",
        ],
        verbs={"wait": {"when": "chests == [] or chests[0].gems[Gem.opal] != 2"}},
    )
    scenario = only(replayed(spec, params={"odds": 10**9}), "deadlock").scenario
    assert scenario["params"] == {"odds": 10**9}
    assert "chests[0].gems[Gem.opal] = 2" in scenario["given"]


def test_a_guard_that_faults_leaves_the_search_incomplete():
    spec = spec_of(state={"n": "int = 2"}, verbs={"go": {"when": "6 // n > 0", "do": "n -= 1"}})
    found = replayed(spec)
    assert (only(found, "fault").at, found.complete) == ("/verbs/go/when", False)


def test_a_search_that_stops_claims_nothing_that_it_has_not_seen():
    goals = [{"id": "far", "when": "n == 99", "won": True}]
    spec = spec_of(state={"n": "int"}, verbs={"go": {"do": "n += 1"}}, goals=goals)
    found = explore(spec, limits=Limits(states=99))
    assert (found.states, found.complete, found.unwinnable, found.findings) == (99, False, None, [])
    assert explore(spec, limits=Limits(states=100)).complete
    assert explore(spec, max_steps=99).complete
    assert explore(spec, max_steps=98).states == 99


@pytest.mark.parametrize("name", ["ashdeck", "dungeon_sweeper"])
def test_a_step_that_is_too_wide_is_sampled(name):
    found = explore(example(name), limits=Limits(states=200))
    assert not found.complete
    assert found.states > 8
    assert found.faults == 0
