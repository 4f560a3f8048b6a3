"""The benchmark still runs, and its contenders still agree. No time is judged here."""

import runpy
import subprocess
import sys

import pytest

from playspec.sim import Game
from playspec.spec import load
from playspec.spec._load import load_data
from support.paths import ROOT


def test_the_hand_written_games_give_the_digests_of_both_hosts():
    command = [sys.executable, "-m", "benchmarks", "--smoke", "ashdeck", "lua"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "ts / hand-written JavaScript" in done.stdout
    assert "hand-written Lua" in done.stdout


@pytest.mark.deep
def test_a_multiplied_spec_is_valid_and_plays_its_first_copy():
    multiplied = runpy.run_path(str(ROOT / "benchmarks" / "multiply.py"))["multiplied"]
    one = load(ROOT / "examples" / "dungeon_sweeper")
    two = load_data(multiplied(one.flattened, 2))
    games = [Game(spec, preset="level1") for spec in (one, two)]
    for game in games:
        game.play("perfect", max_steps=50)
    assert len(two.variables) == 2 * len(one.variables)
    assert games[0].state.items() <= games[1].state.items()
