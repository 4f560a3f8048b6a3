from contextlib import closing

import pytest

from playspec._workers.node import NodeKernel
from playspec.sim import Game
from playspec.sim._host import Session
from playspec.sim._measure import measure
from playspec.sim._runtime.streams import batch_seed
from support.games import example, spec_of

DICE = spec_of(
    params={"purse": 3},
    resources={"coins": {"start": "purse", "min": 0}},
    verbs={"bet": {"do": ["coins -= 1", "coins += main.roll(-1, 2)"]}},
    goals=[{"id": "rich", "when": "coins >= 6", "won": True}],
    metrics={"coins": "coins", "long": {"value": "steps > 3", "when": "won"}},
    scenarios=[{"id": "close", "given": "coins = 5"}],
    targets=[{"id": "slip", "metric": "coins", "from": "close", "until": "coins < 5"}],
)


def test_columns_are_those_of_single_games():
    spec = example("ashdeck")
    columns = measure(spec, 9, 5, 20, preset="hard")
    games = [Game(spec, batch_seed(9, index), preset="hard") for index in range(5, 25)]
    for game in games:
        game.play()
    assert columns["ends"] == "o" * 20
    assert columns["steps"] == [game.steps for game in games]
    assert columns["metrics"]["hpLeft"] == [game.metrics()["hpLeft"] for game in games]


def test_faulted_and_unfinished_runs_are_counted():
    columns = measure(DICE, 1, 0, 200, max_steps=6)
    assert set(columns["ends"]) == {"o", "u", "f"}
    assert [it["index"] for it in columns["faults"]] == [
        index for index, end in enumerate(columns["ends"]) if end == "f"
    ]
    assert [it is None for it in columns["metrics"]["long"]] == [
        it != "o" for it in columns["ends"]
    ]


def test_a_target_starts_from_a_scenario_and_stops_early():
    columns = measure(DICE, 1, 0, 100, target="slip")
    assert set(zip(columns["ends"], columns["metrics"]["coins"], strict=True)) == {
        ("o", 6),
        ("t", 4),
        ("t", 3),
    }


@pytest.mark.parametrize(("target", "start"), [(None, 300), ("slip", 500)])
def test_the_ledger_sums_exactly(target, start):
    columns = measure(DICE, 1, 0, 100, target=target, ledger=True)
    coins = columns["ledger"]["coins"]
    assert coins["start"] == str(start)
    assert coins["lines"]["/verbs/bet/do/0"] == ["0", str(sum(columns["steps"]))]
    moved = sum(int(gains) - int(losses) for gains, losses in coins["lines"].values())
    assert start + moved == int(coins["end"])


@pytest.mark.parametrize("target", [None, "slip"])
def test_the_kernel_measures_the_same(target):
    request = {"cmd": "measure", "base_seed": 3, "start": 2, "count": 50, "max_steps": 6}
    request |= {"params": {"purse": 2}, "policy": "default", "ledger": True}
    request |= {"target": target} if target else {}
    with closing(NodeKernel()) as kernel:
        kernel.request({"cmd": "load", "spec": dict(DICE.flattened)})
        theirs = kernel.request(request)
    theirs.pop("id", None)
    assert Session(DICE).answer(request) == theirs
