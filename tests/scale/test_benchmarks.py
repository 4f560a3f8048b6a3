"""The benchmark still runs, and its contenders still agree. No time is judged here."""

import subprocess
import sys

from support.cli import ROOT


def test_hand_written_games_and_a_multiplied_spec_give_the_same_digests():
    command = [sys.executable, "-m", "benchmarks", "--smoke", "ashdeck", "size"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "ts / hand-written JavaScript" in done.stdout
    assert "py: a run at 10x / 1x" in done.stdout
