import json

import pytest

from support.cli import playspec, write_spec
from support.planted import edit

CLIMB = {
    "params": {"top": 3},
    "state": {"height": "int"},
    "verbs": {"climb": {"do": ["height += 1"]}},
    "goals": [{"id": "summit", "when": "height >= top", "won": True}],
    "scenarios": [{"id": "one", "play": ["climb()"], "expect": ["height == 1"]}],
}


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr("playspec.conformance._mutate.WORK", 10_000)


def changes(result, told):
    found = (it for it in result["survived"] if (it["witness"] is not None) == told)
    return {(it["from"], it["to"]) for it in found}


def test_survivors_come_with_a_replay_that_tells_them_apart(tmp_path):
    spec = write_spec(tmp_path, **CLIMB)
    outcome = playspec("mutate", spec, "--json")
    result = outcome.json
    assert outcome.status == 0
    assert "there is no lock" in outcome.err
    assert result["caught"] + len(result["survived"]) == result["mutants"]
    assert {("height >= top", "height > top"), ("3", "4")} <= changes(result, told=True)
    assert ("height >= top", "height == top") in changes(result, told=False)
    assert ("1", "2") not in changes(result, True) | changes(result, False)
    replay = tmp_path / "run.json"
    for after, old, new in (("height > top", ">=", ">"), ("4", '"top": 3', '"top": 4')):
        [survivor] = [it for it in result["survived"] if it["to"] == after]
        replay.write_text(json.dumps(survivor["witness"]))
        edit(mutant := write_spec(tmp_path / "mutant", **CLIMB), old, new)
        ends = [playspec("run", each, "--replay", replay).out for each in (spec, mutant)]
        assert ['"won":true' in end for end in ends] == [True, False]


def test_update_adds_runs_that_a_later_lock_keeps(tmp_path):
    spec = write_spec(tmp_path, **CLIMB)
    assert playspec("lock", spec, "--max-steps", "1").status == 0
    first = playspec("mutate", spec, "--update", "--json").json
    assert 0 < first["added"] < len(changes(first, told=True))
    assert playspec("lock", spec, "--max-steps", "1").status == 0
    second = playspec("mutate", spec, "--json").json
    assert not changes(second, told=True)
    assert changes(second, told=False) == changes(first, told=False)


def test_a_sample_repeats_and_only_min_fails(tmp_path):
    spec = write_spec(tmp_path, **CLIMB)
    sampled = playspec("mutate", spec, "--sample", "6", "--json").json
    assert sampled["mutants"] == 6 < sampled["edits"]
    outcome = playspec("mutate", spec, "--sample", "6", "--min", "100%")
    assert outcome.status == 1
    assert f"{sampled['caught']} of 6 edits" in outcome.out
    assert playspec("mutate", spec, "--min", "nan").status == 2


def test_what_fails_already_cannot_judge_edits(tmp_path):
    spec = write_spec(tmp_path, **CLIMB)
    assert playspec("lock", spec).status == 0
    for old, new, words in ((">=", ">", "lock is broken"), ("== 1", "== 2", "'one' fails")):
        edit(spec, old, new)
        outcome = playspec("mutate", spec)
        assert outcome.status == 2
        assert words in outcome.err
