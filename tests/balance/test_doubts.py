import json

import pytest

from playspec.balance._doubts.survey import doubts
from playspec.balance._render import wording as w
from playspec.balance._setting import Setting
from playspec.spec import load
from support.balancing import DIE, lasting, result_of
from support.cli import playspec, write_spec
from support.paths import EXAMPLES

PRIZES = {
    "Prize": {
        "columns": {"weight": "int", "pays": "int"},
        "rows": [
            {"id": "dud", "weight": 900_000, "pays": 0},
            {"id": "crown", "weight": 1, "pays": 9_000_000},
        ],
    }
}


def slot_machine(*lines, **target):
    return lasting(
        2,
        params={"big": 30_000_000},
        presets={"rich": {"big": 7}},
        tables=PRIZES,
        state={"net": "int", "lights": "int"},
        verbs={"pull": {"do": ["net -= main.roll(1, 3)", *lines]}},
        metrics={"net": "net", "ahead": "net > 0"},
        targets=[{"id": "edge", "hard": True, **(target or {"metric": "net", "max": 0})}],
    )


@pytest.mark.parametrize(
    "line",
    [
        "lights = int(main.chance(3, 700000000))",
        "lights = main.roll(-big, big)",
        "lights = main.weighted([big * 2, 1])",
        "lights = main.weighted([Prize.crown.pays, 1])",
        "lights = main.weighted([it.pays for it in Prize])",
    ],
)
def test_validate_warns_of_an_uneven_draw(tmp_path, line):
    (warning,) = result_of("validate", tmp_path, slot_machine(line))["warnings"]
    assert warning["at"] == "/verbs/pull/do/1"
    assert "uneven" in warning["message"]


@pytest.mark.parametrize("size", [1_000_000, (2**31 - 2) // 2])
def test_an_even_draw_is_left_alone(tmp_path, size):
    game = slot_machine(f"lights = main.roll(1, {size})")
    assert result_of("validate", tmp_path, game)["warnings"] == []


@pytest.mark.parametrize("command", [("simulate",), ("sweep", "--vary", "big=1,2")])
def test_the_run_warns_of_computed_odds(tmp_path, command):
    path = write_spec(tmp_path, **slot_machine("lights = main.roll(net, 800000000)"))
    assert "uneven" not in playspec("validate", path).err
    said = playspec(command[0], path, *command[1:], "--runs", 5).err
    assert "(/verbs/pull/do/1): this draw is uneven" in said


@pytest.mark.parametrize(
    "lines",
    [
        ["if main.chance(1, 500000): net += big"],
        ["if not main.chance(499999, 500000): net += big"],
        ["let ticket = main.roll(1, 900000)", "if ticket == 4242: net += big"],
        ["net += Prize[main.weighted([it.weight for it in Prize])].pays"],
        ["if main.chance(1, 900):", "  if main.chance(1, 900): net += big"],
        ["let reels = [main.roll(1, 90) for i in range(3)]", "if reels == [7, 7, 7]: net += big"],
    ],
)
def test_a_jackpot_that_no_run_met_leaves_the_target_open(tmp_path, lines):
    found = result_of("simulate", tmp_path, slot_machine(*lines), "--runs", 300)
    assert found["metrics"]["net"]["max"] < 0
    (warning,) = found["warnings"]
    assert (warning["kind"], warning["metric"]) == ("rare_outcome", "net")
    assert warning["text"].strip('",') == lines[0]
    assert found["targets"][0]["status"] == "too_close"


@pytest.mark.parametrize(
    ("line", "target", "status"),
    [
        ("if main.chance(0, 500000): net += big", {}, "met"),
        ("if main.chance(1, 500000): lights += big", {}, "met"),
        ("if main.chance(1, 500000): net -= big", {}, "met"),
        ("if main.chance(1, 500000): net += big", {"metric": "ahead", "max": 0.5}, "met"),
        ("if main.chance(1, 500000): net += big", {"metric": "ahead", "max": 0}, "too_close"),
        ("if main.chance(1, 500000): net += big", {"metric": "net", "min": 1}, "too_close"),
        (
            "if main.chance(1, 500000): net += big",
            {"metric": "net", "stat": "max", "max": 99},
            "too_close",
        ),
    ],
)
def test_only_a_jackpot_that_could_turn_a_verdict_does(tmp_path, line, target, status):
    found = result_of("simulate", tmp_path, slot_machine(line, **target), "--runs", 300)
    assert found["targets"][0]["status"] == status


def test_the_tail_of_a_sum_of_dice_is_no_jackpot(tmp_path):
    game = slot_machine("net -= sum([main.roll(1, 6) for i in range(12)])")
    assert result_of("simulate", tmp_path, game, "--runs", 300)["warnings"] == []


def test_an_everyday_ending_of_a_long_game_is_no_jackpot():
    found = playspec("simulate", EXAMPLES / "deck_builder", "--runs", 100, "--no-targets", "--json")
    assert json.loads(found.out)["warnings"] == []


def test_more_draws_than_the_generator_holds(tmp_path):
    setting = Setting(
        load(write_spec(tmp_path, **slot_machine("let x = main.shuffle(range(500))")))
    )
    assert doubts(setting, 1, 100_000, {}) == []
    (warning,) = doubts(setting, 1, 6_442_451, {})
    assert "2.00 times as wide" in warning["message"]


def test_a_goal_inside_a_jump_is_not_reached(tmp_path):
    game = lasting(1, params={"wall": {"value": 2, "min": 0, "max": 40}}, verbs={"go": {}})
    game["goals"][0]["won"] = "wall > 17"
    flags = ("--vary", "wall", "--goal", "won=70%", "--runs", 50)
    goal = result_of("sweep", tmp_path, game, *flags)["goal"]
    assert not goal["reached"]
    assert goal["jump"] == [{"value": 17, "mean": 0}, {"value": 18, "mean": 1}]
    assert "from 0% to 100% between wall = 17 and 18" in playspec("sweep", tmp_path, *flags).out


def test_the_ends_of_an_interval_never_read_alike():
    assert w.interval({"low": 0.00392, "high": 0.00417}, True) == "0.39% to 0.42%"
    assert w.interval({"low": 12345.61, "high": 12345.64}) == "12,345.61 to 12,345.64"
    assert w.change_interval({"low": 1.001e-6, "high": 1.004e-6}, True) == (
        "+0.0001001 to +0.0001004 pts"
    )
    assert w.interval({"low": -1, "high": -1}) == "no spread"


@pytest.mark.parametrize("host", ["py", "ts"])
def test_an_unfinished_run_comes_with_its_seed(tmp_path, host):
    game = DIE | {"verbs": {"roll": {"do": "if steps < 2: face = main.roll(-1, 6)"}}}
    flags = ("--runs", 200, "--max-steps", 9, "--host", host)
    seeds = result_of("simulate", tmp_path, game, *flags)["unfinished_seeds"]
    assert len(seeds) == 5
    assert str(seeds[4]) in playspec("simulate", tmp_path, *flags).out
    for seed in seeds:
        assert "unfinished" in playspec("run", tmp_path, "--seed", seed, "--max-steps", 9).err
