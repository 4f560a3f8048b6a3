import json
import random
import subprocess
from pathlib import Path

import pytest
from scipy import stats

from playspec.conformance._diff.paired import Pairs
from support.cli import playspec, write_spec
from support.git import commit_all
from support.planted import COUNTDOWN, copy_ashdeck, edit

QUICK = ("--runs", "20", "--policy", "default")


@pytest.fixture
def versions(tmp_path):
    return copy_ashdeck(tmp_path / "old"), copy_ashdeck(tmp_path / "new")


def diffed(*arguments):
    outcome = playspec("diff", *arguments, "--json")
    assert outcome.status == 0, outcome.out
    return outcome.json


def test_it_names_the_card_and_the_change_in_win_rate(versions):
    edit(versions[1], '"damage": 6', '"damage": 5')
    flags = ("--policy", "default", "--preset", "hard", "--seeds", "1..150")
    diff = diffed(*versions, *flags)
    path = "tables.Card.strike.damage"
    assert diff["edits"] == [{"path": path, "kind": "changed", "old": 6, "new": 5}]
    [play] = diff["plays"]
    won = play["metrics"]["won"]
    rates = [playspec("run", each, *flags).out.count('"won":true') / 150 for each in versions]
    assert [won["old"], won["new"]] == rates
    assert won["low"] < won["change"] < won["high"] < 0
    assert play["parting"]["old"] - play["parting"]["new"] == 1
    assert diff["saves"]["opened"] == diff["saves"]["tried"] > 0
    for form in ([], ["--markdown"]):
        text = playspec("diff", *versions, *flags, *form).out
        assert f"{path}: 6 → 5" in text
        assert f"{100 * won['change']:+.3g} pts" in text


def test_layout_and_long_forms_are_no_edits(versions):
    edit(versions[1], '"turn": "int = 1"', '"turn": {"type": "int = 1"}')
    versions[1].write_text(json.dumps(json.loads(versions[1].read_text()), sort_keys=True))
    diff = diffed(*versions, *QUICK)
    assert (diff["edits"], diff["play_changed"]) == ([], False)
    assert diff["replays"] == {"tried": 40, "opened": 40, "same": 40, "problem": None}


def test_rows_are_matched_by_id_and_blocks_by_line(versions):
    spec = json.loads(versions[1].read_text())
    spec["tables"]["Card"]["rows"].insert(0, {"id": "spare", "cost": 1, "copies": 0})
    spec["goals"].reverse()
    spec["verbs"]["endTurn"]["do"].insert(1, "# Ouch.")
    versions[1].write_text(json.dumps(spec))
    edits = [(each["path"], each["kind"]) for each in diffed(*versions, *QUICK)["edits"]]
    assert edits == [
        ("goals.(order)", "changed"),
        ("tables.Card.spare", "added"),
        ("verbs.endTurn.do", "changed"),
    ]
    assert "verbs.endTurn.do:\n    + # Ouch.\n" in playspec("diff", *versions, *QUICK).out


@pytest.mark.parametrize(
    ("old", "new", "step", "field"),
    [
        ("secret += 2", "half += int(steps == 5) + int(steps == 6)", 1, "secret"),
        ("fuel // 4", "min(fuel // 4, 1) - int(steps >= 4)", 4, "half"),
        ("fuel // 4", "fuel // 4 + 0 // (fuel - 1)", 3, "fault"),
        ("steps == 6", "steps == 5", 5, "over"),
    ],
)
def test_the_first_step_where_runs_part(tmp_path, old, new, step, field):
    before, after = (write_spec(tmp_path / name, **COUNTDOWN) for name in ("a", "b"))
    edit(after, old, new)
    parting = diffed(before, after, "--runs", "2")["plays"][0]["parting"]
    assert (parting["step"], parting["field"]) == (step, field)


def test_saves_and_replays_that_no_longer_open_are_reported(versions):
    edit(versions[1], "discard", "pile")
    edit(versions[1], "endTurn", "rest")
    diff = diffed(*versions, *QUICK)
    assert (diff["saves"]["opened"], diff["replays"]["opened"]) == (0, 0)
    assert "discard" in diff["saves"]["problem"]
    assert "refuses" in diff["replays"]["problem"]


def test_a_revision_reads_its_base_from_that_revision(tmp_path, monkeypatch):
    base = copy_ashdeck(tmp_path / "base")
    overlay = tmp_path / "模 组" / "play_spec.json"
    overlay.parent.mkdir()
    overlay.write_text('{"extends": "../base/play_spec.json"}')
    commit_all(tmp_path)
    edit(base, '"damage": 8', '"damage": 9')
    monkeypatch.chdir(overlay.parent)
    for old in ("HEAD:模 组", "HEAD:./play_spec.json", "HEAD:play_spec.json", "HEAD:.", ":."):
        assert diffed(old, ".", "--runs", "1")["edits"][0]["path"] == "tables.Card.bash.damage"
    for old, words in (("v9:base", "revision"), ("HEAD:x", "no such spec"), ("--all:base", "")):
        outcome = playspec("diff", "--", old, Path())
        assert outcome.status == 2
        assert words in outcome.err


def test_a_branch_that_only_the_remote_has_is_named(tmp_path, monkeypatch):
    write_spec(tmp_path, **COUNTDOWN)
    commit_all(tmp_path)
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "update-ref", "refs/remotes/origin/trunk", "HEAD"], check=True)
    outcome = playspec("diff", "trunk:play_spec.json", ".")
    assert outcome.status == 2
    assert "has only origin/trunk" in outcome.err
    assert not diffed("origin/trunk:play_spec.json", ".", "--runs", "1")["play_changed"]


@pytest.mark.parametrize(
    ("old", "hint"),
    [
        ("trunk", "as in trunk:game"),
        ("trunk:", "it has game/play_spec.json"),
        (":nowhere", "it has game/play_spec.json"),
        ("develop:game", "the branches here are: trunk"),
    ],
)
def test_a_misnamed_old_version_gets_what_to_write(tmp_path, monkeypatch, old, hint):
    write_spec(tmp_path / "game", **COUNTDOWN)
    commit_all(tmp_path)
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "branch", "-M", "trunk"], check=True)
    outcome = playspec("diff", old, "game")
    assert outcome.status == 2
    assert hint in outcome.err


def test_a_new_special_case_is_found_with_no_lock(tmp_path):
    game = COUNTDOWN | {"params": {"luck": {"value": 0, "min": 0, "max": 5000}}}
    before, after = (write_spec(tmp_path / name, **game) for name in ("a", "b"))
    edit(after, '"fuel -= 3"', '"fuel -= 3", "if luck == 777 and steps == 4: fuel += 1"')
    edges = diffed(before, after, "--runs", "2")["edges"]
    assert (edges["params"], edges["parting"]["field"]) == ({"luck": 777}, "fuel")


def test_the_interval_of_a_mean_is_the_paired_t_interval():
    old, new, pairs = [3, 9, 4, 7, 5], [5, 9, 8, 6, 9], Pairs()
    for pair in zip(old, new, strict=True):
        pairs.add(*pair)
    movement = pairs.movement(is_rate=False)
    expected = stats.ttest_rel(new, old).confidence_interval()
    assert (movement.low, movement.high) == pytest.approx(tuple(expected))


def test_the_interval_of_a_rate_covers_the_true_change():
    chance, covered = random.Random(1), 0
    for _ in range(500):
        pairs = Pairs()
        for draw in (chance.random() for _ in range(200)):
            pairs.add(draw < 0.5, 0.05 < draw < 0.65)
        covered += pairs.movement(True).low <= 0.1 <= pairs.movement(True).high
    assert 460 <= covered <= 490
