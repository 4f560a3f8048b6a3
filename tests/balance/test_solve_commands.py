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
    result = playspec("explore", ASHDECK, "--max-states", 500)
    assert (result.status, result.out.startswith("not complete")) == (0, True)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--maximize", "wn"], "did you mean 'won'"),
        (["--policy", "frist"], "did you mean 'first'"),
        (["--from", "nowhere"], "no scenario"),
        (["--target", "none"], "no target"),
        (["--maximize", "won", "--policy", "first"], "cannot be used together"),
        (["--moves"], "needs --maximize"),
    ],
)
def test_bad_usage(flags, says):
    result = playspec("solve", CRAPS, *flags)
    assert result.status == 2
    assert says in result.err
