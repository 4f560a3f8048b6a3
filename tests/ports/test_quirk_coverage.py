"""Which quirks a set of seeds would catch."""

import pytest

from playspec.conformance._cases import make_cases
from playspec.conformance._quirks import coverage, quirk_coverage
from playspec.conformance._seeds import DEFAULT_SEEDS, Seeds
from playspec.sim._interpreter.quirks import QUIRKS
from playspec.spec import load
from support.cli import playspec
from support.paths import EXAMPLES
from support.ports import counter_spec


def covered(spec, seeds):
    return quirk_coverage(spec, [(case, seeds) for case in make_cases(spec)])


def test_the_default_seeds_catch_every_quirk_in_the_probe():
    found = covered(load(EXAMPLES / "drift_probe"), DEFAULT_SEEDS)
    assert (found["caught"], found["missed"], found["inapplicable"]) == (list(QUIRKS), [], [])


def test_ordinary_seeds_miss_the_zero_seed():
    assert covered(load(EXAMPLES / "drift_probe"), Seeds.parse("1..10"))["missed"] == ["zero_seed"]


def test_check_sorts_every_quirk_for_ashdeck():
    flags = ("--hosts", "py", "--seeds", "1..5", "--coverage", "--json")
    found = playspec("check", EXAMPLES / "ashdeck", *flags).json["specs"][0]["coverage"]["quirks"]
    assert sorted(found["caught"] + found["missed"] + found["inapplicable"]) == sorted(QUIRKS)
    assert {"old_multiplier", "stream_restarts", "spaced_json"} <= set(found["caught"])
    assert {"zero_seed", "int32_wrap"} <= set(found["missed"])
    assert {"truncating_division", "exclusive_roll", "shared_stream"} <= set(found["inapplicable"])


@pytest.mark.parametrize(
    ("sections", "verdict"),
    [
        ({"setup": "total = -7 // 2"}, "caught"),
        ({"setup": "total = 7 // 2"}, "missed"),
        ({"setup": "let unseen = -7 // 2"}, "missed"),
        ({"metrics": {"half": "-7 // 2"}}, "inapplicable"),
    ],
)
def test_a_quirk_is_caught_only_where_it_shows(sections, verdict):
    assert "truncating_division" in covered(counter_spec(**sections), Seeds.parse("1..3"))[verdict]


def test_a_run_that_faults_anyway_catches_nothing_more():
    spec = counter_spec(setup=["let unseen = -7 // 2", "total = [1][3]"])
    assert "truncating_division" in covered(spec, Seeds.parse("1"))["missed"]


def test_a_billion_seeds_stay_within_the_allowance(monkeypatch):
    monkeypatch.setattr(coverage, "COVERAGE_WORK", 20_000)
    found = covered(counter_spec(), Seeds.parse("1..1000000000"))
    assert 0 < found["runs"] < 1000
    assert "exclusive_roll" in found["caught"]
