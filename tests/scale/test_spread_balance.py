"""The shards of `simulate` and `sweep` add up to the whole."""

import pytest

from support.cli import playspec
from support.paths import ASHDECK


def whole_and_shards(*command):
    parts = [[], *(["--shard", f"{n}/3"] for n in (1, 2, 3))]
    whole, *shards = outcomes = [playspec(*command, "--json", *part) for part in parts]
    assert [outcome.status for outcome in outcomes] == [0] * 4
    return whole.json, [shard.json for shard in shards]


def test_the_shards_of_simulate_play_each_run_once():
    whole, shards = whole_and_shards("simulate", ASHDECK, "--runs", 400, "--no-targets")
    assert [shard["runs"] for shard in shards] == [133, 133, 134]
    total = sum(shard["runs"] * shard["metrics"]["hpLeft"]["mean"] for shard in shards)
    assert total == pytest.approx(400 * whole["metrics"]["hpLeft"]["mean"], abs=0.01)
    assert sum(s["ledger"]["enemyHp"]["end"] for s in shards) == whole["ledger"]["enemyHp"]["end"]


def test_the_shards_of_sweep_hold_the_points_of_the_whole():
    whole, shards = whole_and_shards("sweep", ASHDECK, "--vary", "enemyAttack=16..20", "--runs", 90)
    assert [shard["points"] for shard in shards] == [whole["points"][n::3] for n in range(3)]
