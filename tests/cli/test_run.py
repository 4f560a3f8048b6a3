import csv
import io
import json

import pytest

from playspec.sim import Game
from playspec.spec import load
from support.cli import playspec, write_spec
from support.paths import ASHDECK
from support.planted import COUNTDOWN, edit, misread

STORY = {
    "state": {"hp": "int = 5", "log": "[int]"},
    "verbs": {"hit": {"do": ["hp -= 3", "emit hurt(3)"]}},
    "rules": [{"id": "note", "on": "hurt", "do": "log.push(amount)"}],
    "goals": [{"id": "dead", "when": "hp < 0", "won": False}],
    "feedback": {"hurt": {"args": ["amount: int"], "text": "Down to {hp}."}},
}


@pytest.mark.parametrize("host", ["py", "ts", "web"])
def test_each_host_prints_the_reference_digest_and_nothing_else(host):
    scenarios = json.loads((ASHDECK / "play_spec.json").read_text("utf-8"))["scenarios"]
    [digest] = [each["digest"] for each in scenarios if each["id"] == "reference_run"]
    line = json.dumps(digest, separators=(",", ":"), sort_keys=True) + "\n"
    assert playspec("run", ASHDECK, "--host", host) == (0, line, "")


@pytest.mark.parametrize("host", ["py", "ts"])
def test_seeds_include_both_ends_and_take_every_setting(host):
    flags = ("--preset", "hard", "--set", "handSize=3", "--policy", "random", "--host", host)
    games = (Game(load(ASHDECK), seed, {"handSize": 3}, "hard") for seed in range(10))
    lines = playspec("run", ASHDECK, "--seeds", "0..9", *flags).out.splitlines()
    assert lines == [game.play("random") for game in games]


def test_an_unfinished_run_is_noted_and_a_fault_is_status_1(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN)
    outcome = playspec("run", spec, "--max-steps", "2")
    assert outcome == (0, '{"fuel":4,"half":1}\n', "seed 1: unfinished after 2 steps\n")
    edit(spec, "fuel // 4", "4 // (fuel - 1)")
    status, out, err = playspec("run", spec)
    assert (status, out) == (1, '{"at":"/verbs/burn/do/1","fault":"division_by_zero","step":3}\n')
    assert "half = 4 // (fuel - 1)" in err
    assert playspec("run", spec, "--trace").out.endswith(f"step 3: burn()\n{out}")


@pytest.mark.parametrize("host", ["py", "ts"])
def test_a_trace_tells_each_step(tmp_path, host):
    lines = playspec("run", write_spec(tmp_path, **STORY), "--trace", "--host", host).out
    assert lines.splitlines() == [
        "step 0: setup",
        "  hp = 5",
        "  log = []",
        "step 1: hit()",
        "  event hurt(3): Down to 2.",
        "  rule note",
        "  hp: 5 → 2",
        "  log: [] → [3]",
        "step 2: hit()",
        "  event hurt(3): Down to -1.",
        "  rule note",
        "  goal dead",
        "  hp: 2 → -1",
        "  log: [3] → [3,3]",
        "  over: false → true",
        '{"hp":-1,"log":[3,3],"over":true,"won":false}',
    ]


def test_a_trace_shows_the_hosts_own_run(tmp_path, monkeypatch):
    misread(monkeypatch, "hp -= 3", "hp -= 9")
    outcome = playspec("run", write_spec(tmp_path, **STORY), "--trace", "--host", "ts", "--json")
    step = outcome.json["runs"][0]["trace"][1]
    assert step["changes"][0] == {"field": "hp", "from": 5, "to": -4}
    assert step["happened"] == [{"event": "hurt", "args": [3], "text": None}]


def test_csv_has_a_column_for_each_digest_value(tmp_path):
    digest = {"fuel": "fuel", "name": "'=cmd(\"a,b\")\\n'", "seed": "[1, 2]"}
    out = playspec("run", write_spec(tmp_path, **COUNTDOWN | {"digest": digest}), "--csv").out
    assert list(csv.reader(io.StringIO(out))) == [
        ["run.seed", "fuel", "name", "seed", "end", "steps", "fault", "at"],
        ["1", "-8", '\'=cmd("a,b")\n', "[1,2]", "over", "6", "", ""],
    ]


@pytest.mark.parametrize("host", ["py", "ts"])
def test_a_replay_plays_again_and_a_refused_action_is_placed(tmp_path, host):
    game = Game(load(ASHDECK), 7, {"handSize": 4})
    game.play("random")
    file = tmp_path / "run.json"
    file.write_text(game.replay(), "utf-16")
    assert playspec("run", ASHDECK, "--replay", file, "--host", host).out == game.digest() + "\n"
    file.write_text(json.dumps(json.loads(game.replay()) | {"actions": [["endTurn"], ["play", 9]]}))
    outcome = playspec("run", ASHDECK, "--replay", file, "--host", host, "--json")
    [error] = outcome.json["errors"]
    assert (outcome.status, error["at"]) == (2, "/actions/1")
    assert "step 2, play(9), is refused" in error["message"]


def test_a_trace_says_who_moved_who_saw_and_what_waits():
    flags = ("--trace", "--seats", "first,valuer,valuer", "--max-steps", "3")
    lines = playspec("run", ASHDECK.with_name("night_auction"), *flags).out.splitlines()
    assert "step 2: wait() by seat 1" in lines
    assert "  event struck(0), seen by 1, 2: Dealer 1 strikes a match." in lines
    assert lines[-2] == "  waiting: bid() of 0; bid() of 1; bid() of 2; open() of 2"
