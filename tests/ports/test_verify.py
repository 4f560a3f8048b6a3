"""Logs of real play: written by a game, and held to the rules."""

import json
import shlex

import pytest

from playspec.sim import Fault, Game
from playspec.spec import load
from support.cli import playspec, write_spec
from support.paths import EXAMPLES, ROOT
from support.ports import lua_port

PIG = {
    "state": {"pot": "int", "score": "int"},
    "verbs": {
        "roll": {"do": ["let die = main.roll(1, 6)", "pot += die"]},
        "bank": {
            "requires": [{"that": "score < 99"}, {"that": "pot > 0"}],
            "do": ["score += pot", "pot = 0"],
        },
        "split": {"do": "score = score // pot"},
    },
}


@pytest.fixture
def spec(tmp_path):
    return write_spec(tmp_path / "game", **PIG)


def log_of(game, *actions):
    for action in actions:
        game.act(action)
    return json.loads(game.log())


def verified(spec, log):
    file = spec.parent / "log.json"
    file.write_text(json.dumps(log))
    result = playspec("verify", spec, file, "--json")
    return result.status, (result.json["logs"] or result.json["errors"])[0]


def test_a_log_is_the_replay_with_its_digests(spec):
    game = Game(load(spec), seed=1)
    log = log_of(game, "roll()", "bank()")
    assert log["trace"] == [
        f'{{"over":false,"pot":{pot},"score":{score},"won":false}}'
        for pot, score in ((0, 0), (2, 0), (0, 2))
    ]
    assert log == json.loads(game.replay()) | {"digest": game.digest(), "trace": log["trace"]}
    status, found = verified(spec, log)
    assert (status, found["compared"]) == (0, ["actions", "digest", "trace"])


def test_a_restored_game_counts_its_steps_on(spec):
    game = Game(load(spec), seed=1)
    log_of(game, "roll()", "roll()")
    log = log_of(Game.restore(load(spec), game.save()).clone(), "bank()", "roll()")
    assert (log["from"], verified(spec, log)[0]) == (json.loads(game.save()), 0)
    for host in ("py", "ts"):
        played = playspec(
            "run", spec, "--replay", spec.parent / "log.json", "--trace", "--host", host
        )
        assert "step 3: bank()" in played.out
        assert played.out.splitlines()[-1] == log["digest"]
    log["actions"][1] = ["bank"]
    status, found = verified(spec, log)
    assert (status, found["step"], found["field"]) == (1, 4, "refused")
    assert found["at"] == "/verbs/bank/requires/1/that"


def test_another_result_is_placed_at_its_step_and_line(spec):
    log = log_of(Game(load(spec), seed=1), "roll()", "bank()", "roll()")
    log["trace"][2] = json.loads(log["trace"][2]) | {"score": 3.0}
    status, found = verified(spec, log)
    assert (status, found["step"], found["at"]) == (1, 2, "/verbs/bank/do/0")
    assert (found["field"], found["expected"], found["actual"]) == ("score", 2, 3)
    assert verified(spec, log | {"trace": log["trace"][2:]})[0] == 2


def test_a_fault_is_a_result(spec):
    game = Game(load(spec))
    with pytest.raises(Fault):
        game.act("split()")
    log = log_of(game)
    assert (log["digest"], verified(spec, log)[0]) == (game.digest(), 0)
    status, found = verified(spec, log | {"digest": log["trace"][0], "trace": None})
    assert (status, found["field"], found["at"]) == (1, "fault", "/verbs/split/do")


@pytest.mark.parametrize(
    ("draws", "step", "says"),
    [
        ([6, 5], None, ""),
        ([6, 7], 2, "cannot give 7"),
        ([6], 2, "no result left"),
        ([6, 5, 1], 2, "never drawn"),
    ],
)
def test_a_log_may_hold_its_own_draws(spec, draws, step, says):
    log = log_of(Game(load(spec)), "roll()", "roll()")
    digest = {"over": False, "won": False, "pot": 11, "score": 0}
    status, found = verified(
        spec, log | {"draws": {"main": draws}, "digest": digest, "trace": None}
    )
    assert (status, found.get("step")) == (1 if step else 0, step)
    assert says in found.get("message", "")
    if len(draws) < 3:
        played = playspec("run", spec, "--replay", spec.parent / "log.json", "--trace")
        assert (played.status, "pot: 6 → 11" in played.out) == ((2, False) if step else (0, True))
        assert not step or found["at"] == "/verbs/roll/do/0"


def test_a_folder_says_what_it_passed_over(spec, tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    assert playspec("verify", spec, logs).status == 2
    game = Game(load(spec))
    for name, text in {
        "a.json": game.log(),
        "b.json": game.replay(),
        "c.json": game.save(),
        "d.txt": "",
    }.items():
        (logs / name).write_text(text)
    result = playspec("verify", spec, logs)
    assert (result.status, result.err.count("not checked")) == (0, 2)
    assert "b.json: 0 legal actions; it holds no digest" in result.out
    (logs / "cut.json").write_text(game.log()[:-9])
    result = playspec("verify", spec, logs)
    assert (result.status, result.out.count("ok  ")) == (2, 2)


def test_the_sample_log_still_verifies():
    formats = ROOT / "tests/formats"
    assert playspec("verify", formats / "save-1.spec.json", formats / "log-1.json").status == 0


@pytest.mark.parametrize(("edits", "status"), [([], 0), ([("played + 1", "played + 2")], 1)])
def test_check_puts_a_restored_log_to_a_port(tmp_path, edits, status):
    spec = load(EXAMPLES / "ashdeck")
    game = Game(spec, seed=3)
    game.play(max_steps=4)
    game = Game.restore(spec, game.save())
    game.play()
    (tmp_path / "log.json").write_text(game.log())
    host = "p=" + shlex.join(lua_port(tmp_path, *edits))
    flags = ("--hosts", "ts", "--host", host, "--replay", tmp_path / "log.json", "--json")
    result = playspec("check", EXAMPLES / "ashdeck", *flags)
    assert result.status == status
    assert [it["step"] for it in result.json["specs"][0]["divergences"]] == [5] * status
