"""The `solve` and `explore` commands."""

import csv
import io
from pathlib import Path

import pytest

from support.cli import playspec, write_spec
from support.paths import ASHDECK, ROOT

GAMES = Path(__file__).parent / "games"
CRAPS, JUGS, RED_BLACK = (GAMES / f"{name}.json" for name in ("craps", "jugs", "red_black"))


def rows(outcome):
    return list(csv.reader(io.StringIO(outcome.out)))


def test_solve_in_each_format():
    result = playspec("solve", CRAPS, "--json")
    won, steps = (result.json["metrics"][name] for name in ("won", "steps"))
    assert (result.status, won["exact"], won["mean"]) == (0, "244/495", 244 / 495)
    assert steps["tail"]["above"] == steps["distribution"][-1]["value"]
    assert "won: mean 244/495" in playspec("solve", CRAPS).out
    assert ["won", "0", "251/495", str(251 / 495)] in rows(playspec("solve", CRAPS, "--csv"))


def test_best_moves_in_each_format():
    asked = ("solve", RED_BLACK, "--maximize", "gain", "--set", "half=1")
    result = playspec(*asked, "--json").json
    assert result["saw_hidden"]
    assert [it["action"] for it in result["optimal"]["moves"]] == ["draw()", "draw()", "stop()"]
    assert "hidden" in playspec(*asked).out
    assert rows(playspec(*asked, "--csv", "--moves"))[1][-4:] == ["draw()", "", "1/2", "0.5"]


def test_a_target_lends_its_settings():
    house = ROOT / "examples" / "dice_house"
    result = playspec("solve", house, "--target", "house_edge_small", "--json").json
    assert result["metrics"]["houseTake"]["exact"] == "15/4"


def test_a_fraction_longer_than_python_will_print(tmp_path):
    spec = write_spec(
        tmp_path,
        state={"alive": "bool = true"},
        verbs={"go": {"do": "alive = main.chance(1, 1000000000)"}},
        goals=[{"id": "end", "when": "steps == 500 or not alive", "won": "alive"}],
        metrics={"won": "won"},
    )
    assert playspec("solve", spec, "--json").json["metrics"]["won"]["exact"] == "1/1" + "0" * 4500


def test_a_game_that_can_fault_exits_with_1():
    assert playspec("solve", JUGS).status == 1
    result = playspec("explore", JUGS, "--json")
    assert (result.status, result.json["deadlocks"], result.json["complete"]) == (1, 1, True)
    assert ["never", "verbs", "drink"] in rows(playspec("explore", JUGS, "--csv"))
    assert '"fault": "deadlock"' in playspec("explore", JUGS).out


def test_too_large():
    result = playspec("solve", ASHDECK, "--max-states", 500)
    assert result.status == 2
    assert "500 states" in result.err
    assert "simulate" in result.err
    assert "an estimate from" in result.out
    result = playspec("explore", ASHDECK, "--max-states", 500)
    assert (result.status, result.out.startswith("not complete")) == (0, True)


def test_a_refusal_estimates_the_part_that_was_asked_for(tmp_path):
    spec = write_spec(
        tmp_path,
        state={"n": "int", "top": "int = 1000"},
        verbs={"roll": {"do": "n = main.roll(1, top) * 2 - n"}},
        goals=[{"id": "end", "when": "steps == 1", "won": "n > 1000"}],
        scenarios=[{"id": "wide", "given": "top = 2000"}],
    )
    result = playspec("solve", spec, "--from", "wide", "--max-states", 10, "--json")
    won = result.json["estimate"]["metrics"]["won"]
    assert (result.status, result.json["ok"]) == (2, False)
    assert won["mean"] == pytest.approx(0.75, abs=0.02)


def test_a_limit_that_no_seed_can_reach_is_only_noted(tmp_path):
    rolling = ["let d = 8", "while d == 8 limit 100:", "  d = main.roll(1, 8)", "  total += d"]
    spec = write_spec(
        tmp_path,
        state={"total": "int"},
        verbs={"roll": {"do": rolling}},
        goals=[{"id": "end", "when": "steps == 1", "won": "total >= 10"}],
        metrics={"won": "won", "total": "total"},
    )
    result = playspec("solve", spec)
    assert (result.status, "fault" in result.out) == (0, False)
    for text in ("too remote", "0.109375 (about 7/64)", "(about 36/7)", "median 4, p75 6, p95 13"):
        assert text in result.out


def test_explore_merges_when_the_plain_states_are_too_many(tmp_path):
    spec = write_spec(
        tmp_path,
        state={"log": "[int]", "n": "int"},
        verbs={"go": {"do": ["let d = main.roll(1, 3)", "log.push(d)", "n += d"]}},
        invariants={"skips": {"never": "count(log, 3) == 4"}},
        goals=[{"id": "end", "when": "n >= 12", "won": True}],
    )
    result = playspec("explore", spec, "--max-states", 300, "--json").json
    assert (result["merged"], result["complete"]) == (True, True)
    assert [(it["at"], it["steps"]) for it in result["findings"]] == [("/invariants/skips", 4)]


def test_explore_goes_deep_when_it_cannot_finish(tmp_path):
    spec = write_spec(
        tmp_path,
        state={"n": "int"},
        verbs={"go": {"do": "n = n * 2 + main.roll(0, 1)"}},
        invariants={"small": {"always": "n < 1000000"}},
    )
    result = playspec("explore", spec, "--max-states", 100)
    assert (result.status, result.out.startswith("not complete, so nothing was proved")) == (
        1,
        True,
    )
    assert "--max-states" in result.out
    assert '"fault": "invariant"' in result.out


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--maximize", "wn"], "did you mean 'won'"),
        (["--policy", "frist"], "did you mean 'first'"),
        (["--from", "nowhere"], "no scenario"),
        (["--target", "none"], "no target"),
        (["--maximize", "won", "--policy", "first"], "cannot be used together"),
        (["--moves"], "needs --maximize"),
        (["--optimal"], "needs a game with `players`"),
        (["--policy", "search:10"], "cannot be solved"),
    ],
)
def test_bad_usage(flags, says):
    result = playspec("solve", CRAPS, *flags)
    assert result.status == 2
    assert says in result.err
