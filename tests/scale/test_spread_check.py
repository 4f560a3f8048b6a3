"""`check` finds the same however its work is spread."""

import pytest

from playspec.conformance._check import plan
from support.cli import playspec, write_spec
from support.paths import ASHDECK
from support.planted import COUNTDOWN, countdown_port, write_config

DRIFTS = "half += seed % 50 == 17"


@pytest.fixture(autouse=True)
def small_units(monkeypatch):
    monkeypatch.setattr(plan, "SEEDS_PER_UNIT", range(7, 8))


def ported(folder, on_run):
    spec = write_spec(folder, **COUNTDOWN)
    return spec, "--hosts", "py", "--host", f"port={countdown_port(folder, on_run)}"


def test_a_divergence_depends_neither_on_jobs_nor_on_how_work_is_cut(tmp_path, monkeypatch):
    command = ("check", *ported(tmp_path, DRIFTS), "--seeds", "1..1500", "--policy", "first")
    spread = playspec(*command, "--json", "--jobs", 3)
    monkeypatch.setattr(plan, "SEEDS_PER_UNIT", range(2000, 2001))
    alone = playspec(*command, "--json", "--jobs", 1)
    [divergence] = alone.json["specs"][0]["divergences"]
    assert (alone.status, divergence["seed"], divergence["runs"]) == (1, 17, 30)
    assert (spread.status, spread.out) == (alone.status, alone.out)


def test_the_default_seeds_of_one_policy_are_many_units_each_shown_as_progress(
    tmp_path, monkeypatch
):
    monkeypatch.undo()
    monkeypatch.setattr("playspec.cli._output._PROGRESS_LINE_SEC", 0)
    spec = write_spec(tmp_path, **COUNTDOWN)
    outcome = playspec("check", spec, "--hosts", "py", "--policy", "first")
    shown = [line for line in outcome.err.splitlines() if line.endswith("/204")]
    assert (outcome.status, len(shown)) == (0, 14)


def test_a_host_is_dropped_at_the_same_seed_with_any_jobs(tmp_path):
    crashes = "assert not 401 <= seed <= 404"
    command = ("check", *ported(tmp_path, crashes), "--seeds", "1..600", "--policy", "first")
    for jobs in (1, 3):
        outcome = playspec(*command, "--json", "--jobs", jobs)
        [failure] = outcome.json["specs"][0]["failures"]
        assert (outcome.status, failure["seed"], failure["runs"]) == (3, 401, 3)
        assert failure["details"][-1] == "it finished 400 of 600 runs"


def test_shards_together_find_what_the_whole_does(tmp_path):
    command = ("check", *ported(tmp_path, DRIFTS), "--seeds", "1..100", "--policy", "first")
    shards = [playspec(*command, "--json", "--shard", f"{n}/3") for n in (1, 2, 3)]
    results = [outcome.json["specs"][0] for outcome in shards]
    assert [outcome.status for outcome in shards] == [1, 1, 0]
    assert [(each["shard"], each["runs"]) for each in results] == [
        ("1/3", 34),
        ("2/3", 33),
        ("3/3", 33),
    ]
    assert [[found["seed"] for found in each["divergences"]] for each in results] == [
        [67],
        [17],
        [],
    ]


def test_the_first_shard_alone_runs_scenarios_and_holds_the_lock(tmp_path):
    scenario = {"id": "wrong", "play": ["burn()"], "expect": ["fuel == 0"]}
    command = ("check", write_spec(tmp_path, **COUNTDOWN, scenarios=[scenario]), "--hosts", "py")
    first = playspec(*command, "--locked", "--json", "--shard", "1/2").json["specs"][0]
    assert [failure["kind"] for failure in first["failures"]] == ["scenario", "lock"]
    assert playspec(*command, "--locked", "--shard", "2/2").status == 0


def test_a_shard_may_be_empty():
    outcome = playspec("check", ASHDECK, "--hosts", "py,ts", "--seeds", "1", "--shard", "2/9")
    assert outcome.status == 0
    assert outcome.out.startswith("ok   ashdeck: 0 runs on py, ts; shard 2/9\n")
    assert "shard 2/9 has no seeds" in outcome.err


def test_a_known_failure_of_another_shard_is_no_unexpected_pass(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN)
    known = '[[known_failures]]\nhost = "port"\nreason = "rounding"\n'
    settings = 'seeds = "1..20"\nhosts = ["port"]\n'
    write_config(tmp_path, settings + known, port=countdown_port(tmp_path, DRIFTS))
    assert [playspec("check", spec, "--shard", part).status for part in ("1/2", "2/2")] == [0, 0]
    write_config(
        tmp_path, f"{settings}{known}seeds = [17, 18]", port=countdown_port(tmp_path, DRIFTS)
    )
    assert [playspec("check", spec, "--shard", part).status for part in ("1/2", "2/2")] == [0, 1]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--shard", "0/2"], "I counts from 1 to N"),
        (["--shard", "3/2"], "no shard 3/2"),
        (["--shard", "half"], "is not I/N"),
        (["--shard", "1/2", "--coverage"], "cannot be used together"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_flags_are_usage_errors(flags, says):
    outcome = playspec("check", ASHDECK, *flags)
    assert outcome.status == 2
    assert says in outcome.err
