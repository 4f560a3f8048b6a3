import pytest

from support.balancing import DIE, result_of
from support.cli import playspec, write_spec

WALK = {
    "params": {"stride": 1},
    "presets": {"long": {"stride": 10}},
    "state": {"place": "int"},
    "verbs": {"walk": {"do": "place += stride"}, "wait": {}},
    "policies": {"default": "choose walk", "idle": "choose wait"},
    "goals": [{"id": "end", "when": "steps == 5", "won": "place > 0"}],
    "metrics": {"place": "place"},
    "scenarios": [{"id": "far", "given": "place = 100", "play": ["walk()"]}],
}


def verdict_on(folder, game, *flags, status=0, **target):
    sections = game | {"targets": [{"id": "aim", **target}]}
    return result_of("simulate", folder, sections, "--runs", 600, *flags, status=status)["targets"][
        0
    ]


@pytest.mark.parametrize(
    ("target", "status"),
    [
        ({"metric": "won", "min": 0.2, "max": 0.5}, "met"),
        ({"metric": "won", "min": 0.5}, "missed"),
        ({"metric": "won", "max": 0.2}, "missed"),
        ({"metric": "won", "min": 0.3333}, "too_close"),
        ({"metric": "won", "min": 0.3333, "exact": True}, "met"),
        ({"metric": "won", "min": 1, "params": {"need": 1}}, "met"),
        ({"metric": "won", "max": 0, "params": {"need": 7}}, "met"),
        ({"metric": "won", "min": 1, "params": {"need": 2}}, "missed"),
        ({"metric": "face", "stat": "max", "max": 6}, "met"),
        ({"metric": "face", "stat": "min", "min": 2}, "missed"),
        ({"metric": "face", "stat": "p25", "min": 2, "max": 2}, "met"),
        ({"metric": "face", "stat": "p50", "min": 4}, "too_close"),
        ({"metric": "face", "per": "steps", "min": 3, "max": 4}, "met"),
        ({"metric": "face", "per": "won", "params": {"need": 7}}, "unmeasured"),
        ({"metric": "face", "per": "won", "stat": "p10"}, "unmeasured"),
        ({"metric": "experience.solvable_rate", "min": 0.6}, "missed"),
    ],
)
def test_verdicts(tmp_path, target, status):
    assert verdict_on(tmp_path, DIE, **target)["status"] == status


def test_a_bound_is_the_decimal_that_was_written(tmp_path):
    tenth = DIE | {"verbs": {"roll": {"do": "face = main.roll(1, 10)"}}}
    target = {"metric": "won", "params": {"need": 4}, "min": 0.7, "max": 0.7, "exact": True}
    verdict = verdict_on(tmp_path, tenth, **target)
    assert (verdict["status"], verdict["exact"]) == ("met", "7/10")


@pytest.mark.parametrize("how", [("--host", "py"), ("--host", "ts"), ()], ids=["py", "ts", "exact"])
@pytest.mark.parametrize(
    ("target", "value"),
    [
        ({"policy": "idle"}, 0),
        ({"preset": "long"}, 50),
        ({"preset": "long", "params": {"stride": 2}}, 10),
        ({"until": "place >= 3"}, 3),
        ({"from": "far", "preset": "long"}, 150),
        ({"from": "far", "until": "steps == 2"}, 102),
        ({"metric": "won"}, 1),
    ],
)
def test_a_target_has_its_own_setting(tmp_path, how, target, value):
    target = {"metric": "place", "exact": not how, **target}
    assert verdict_on(tmp_path, WALK, "--policy", "first", *how, **target)["value"] == value


def test_maximize_means_optimal_play(tmp_path):
    assert (
        verdict_on(tmp_path, WALK, metric="place", policy="idle", maximize="place")["exact"] == "5"
    )


def test_set_goes_over_the_preset_and_under_the_targets_params(tmp_path):
    flags = ("--set", "stride=3")
    assert verdict_on(tmp_path, WALK, *flags, metric="place", preset="long")["value"] == 15
    assert verdict_on(tmp_path, WALK, *flags, metric="place", params={"stride": 2})["value"] == 10


def test_a_targets_setting_can_be_simulated_and_swept(tmp_path):
    game = WALK | {"targets": [{"id": "aim", "metric": "place", "from": "far"}]}
    flags = ("--runs", 5, "--target", "aim")
    assert result_of("simulate", tmp_path, game, *flags)["metrics"]["place"]["mean"] == 105
    points = result_of("sweep", tmp_path, game, *flags, "--vary", "stride=2,3")["points"]
    assert [point["metrics"]["place"]["mean"] for point in points] == [110, 115]


def check(folder, game, **target):
    path = write_spec(folder, **game, targets=[{"id": "aim", **target}])
    return playspec("check", path, "--hosts", "py", "--seeds", "1", "--json")


def test_a_soft_miss_only_warns(tmp_path):
    outcome = check(tmp_path, DIE, metric="won", min=0.9)
    assert outcome.status == 0
    assert "target aim is missed" in outcome.err
    assert outcome.json["specs"][0]["targets"][0]["status"] == "missed"


@pytest.mark.parametrize(
    "target",
    [
        {"metric": "won", "min": 0.9, "hard": True},
        {"metric": "face", "per": "won", "params": {"need": 7}, "hard": True},
        {"metric": "experience.fun"},
    ],
)
def test_a_hard_miss_or_a_target_that_cannot_be_measured_fails_check(tmp_path, target):
    outcome = check(tmp_path, DIE, **target)
    assert outcome.status == 1
    assert [failure["kind"] for failure in outcome.json["specs"][0]["failures"]] == ["target"]


def test_a_hard_target_that_is_too_close_to_call_only_warns(tmp_path):
    outcome = check(tmp_path, DIE, metric="won", min=0.3333, hard=True)
    assert outcome.status == 0
    assert "too close to call" in outcome.err


def test_a_fault_that_only_a_target_meets_fails_check(tmp_path):
    game = DIE | {"metrics": {"odd": "1 // (need - 1)"}}
    outcome = check(tmp_path, game, metric="odd", params={"need": 1})
    assert outcome.status == 1
    assert outcome.json["specs"][0]["failures"][0]["fault"] == "division_by_zero"


def test_a_known_miss_is_counted_and_a_stale_mark_warns(tmp_path):
    aim = {"id": "aim", "metric": "won", "min": 0.9, "hard": True, "known_miss": "Dice are cruel."}
    path = write_spec(tmp_path, **DIE, targets=[aim, aim | {"id": "also"}])
    flags = ("--hosts", "py,ts", "--seeds", "1..2", "--no-playthrough")
    checked = playspec("check", path, *flags)
    assert checked.status == 0
    assert "2 targets missed for a known reason" in checked.out
    assert "aim" not in checked.out + checked.err
    simulated = playspec("simulate", path, "--runs", 100)
    assert (simulated.status, simulated.err) == (0, "")
    assert "known miss aim: Dice are cruel." in simulated.out
    stale = playspec("check", path, *flags, "--set", "need=1")
    assert "it is marked as a known miss" in stale.out + stale.err
