import json
import shutil

import pytest

from support.cli import playspec, write_spec
from support.git import commit_all
from support.paths import EXAMPLES, ROOT
from support.planted import COUNTDOWN, copy_ashdeck, edit

QUICK = ("--hosts", "py", "--seeds", "1")


@pytest.fixture(scope="module")
def locked_ashdeck(tmp_path_factory):
    spec = copy_ashdeck(tmp_path_factory.mktemp("locked"))
    # Without scenarios, only the lock can notice a change of play.
    spec.write_text(json.dumps(json.loads(spec.read_text()) | {"scenarios": []}, indent=1))
    assert playspec("lock", spec).status == 0
    return spec.parent


@pytest.fixture
def spec(locked_ashdeck, tmp_path):
    return shutil.copytree(locked_ashdeck, tmp_path / "game") / "play_spec.json"


def lock_failures(spec, *flags):
    [result] = playspec("check", spec, *QUICK, *flags, "--json").json["specs"]
    return [failure for failure in result["failures"] if failure["kind"] == "lock"]


def test_changing_a_cards_damage_fails_until_it_is_locked_again(spec):
    commit_all(spec.parent)
    edit(spec, '"damage": 12', '"damage": 13')
    outcome = playspec("check", spec, *QUICK)
    assert outcome.status == 1
    assert "tables.Card.heavy.damage: 12 → 13" in outcome.out
    assert "of 100 runs differ (mean" in outcome.out
    assert playspec("lock", spec, "--json").json["changed"]
    assert playspec("check", spec, *QUICK, "--locked").status == 0
    assert not playspec("lock", spec, "--json").json["changed"]


def test_layout_comments_and_a_faithful_rewrite_keep_the_lock(spec):
    edit(spec, '"energy -= card.cost"', '"# Pay first.", "energy = energy - card.cost"')
    edit(spec, '"turns": "turn"', '"rounds": "turn - 1"')
    spec.write_text(json.dumps(json.loads(spec.read_text()), sort_keys=True), "utf-16")
    assert playspec("check", spec, *QUICK, "--locked").status == 0


def test_flags_do_not_change_what_the_lock_holds(spec):
    assert not lock_failures(spec, "--set", "handSize=2", "--max-steps", "3", "--policy", "first")
    edit(spec, '"enemyAttack": 12', '"enemyAttack": 13')
    assert lock_failures(spec, "--policy", "first")[0]["preset"] == "hard"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"presets": {', '"presets": {"easy": {"enemyAttack": 1},', "preset easy: not locked"),
        ('"hard"', '"cruel"', "preset hard: gone"),
    ],
)
def test_a_preset_that_comes_or_goes_breaks_the_lock(spec, old, new, words):
    edit(spec, old, new)
    assert words in lock_failures(spec)[0]["message"]


def test_other_actions_to_the_same_digest_break_the_lock(tmp_path):
    game = COUNTDOWN | {"verbs": {"a": {}, "b": {}}, "policies": {"default": "choose a()"}}
    spec = write_spec(tmp_path, **game)
    assert playspec("lock", spec).status == 0
    edit(spec, "choose a()", "choose b()")
    assert lock_failures(spec)[0]["policy"] == "default"


def test_a_locked_fault_may_move_to_another_line_but_not_to_another_step(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN)
    edit(spec, "fuel // 4", "4 // (fuel - 1)")
    assert "runs fault" in playspec("lock", spec).err
    edit(spec, '"fuel -= 3"', '"# Burn.", "fuel -= 3"')
    assert not lock_failures(spec)
    edit(spec, "fuel - 1", "fuel - 4")
    assert lock_failures(spec)


def test_only_locked_needs_a_lock_and_it_is_named_for_the_spec(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN).rename(tmp_path / "v1.2.json")
    assert not lock_failures(spec)
    assert "v1.2.lock.json" in lock_failures(spec, "--locked")[0]["message"]
    assert playspec("lock", spec).status == 0
    assert not lock_failures(spec, "--locked")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("lock/2", "lock/3", "upgrade"),
        ('  "plays"', '<<<<<<< HEAD\n  "plays"', "merge conflict"),
        ('"plays"', '"games"', "'plays' is missing"),
        ("0..96", "0..960000000000", "seeds and 100 runs"),
        ('"max_steps": 500', '"max_steps": "500"', "max_steps"),
        ('"runs": [', '"runs": [7,', "damaged"),
    ],
)
def test_a_damaged_lock_is_bad_input(spec, old, new, words):
    edit(spec.with_suffix(".lock.json"), old, new)
    outcome = playspec("check", spec, *QUICK)
    assert outcome.status == 2
    assert words in outcome.err


def assert_noticed(old, new):
    assert "play has changed" in lock_failures(new, "--locked")[0]["message"]
    outcome = playspec("diff", old, new, "--runs", "2", "--policy", "default")
    assert outcome.out.startswith("Play changed")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("turn > turnLimit", "turn >= turnLimit"),
        ('"when": "playerHp <= 0"', '"when": "playerHp < 0"'),
        ("let wound = max(0, enemyAttack - block)", "let wound = max(1, enemyAttack - block)"),
        ("let wound = max(0, enemyAttack - block)", "let wound = enemyAttack - block"),
    ],
)
def test_edges_that_only_other_params_reach_are_held(locked_ashdeck, spec, old, new):
    edit(spec, old, new)
    assert_noticed(locked_ashdeck, spec)


@pytest.mark.parametrize("lock_again", [False, pytest.param(True, marks=pytest.mark.deep)])
def test_a_goal_that_is_met_to_the_coin_is_held(tmp_path, lock_again):
    old = shutil.copytree(EXAMPLES / "lucky_dice", tmp_path / "old")
    if lock_again:
        for file in old.glob("*.lock*.json"):
            file.unlink()
        assert playspec("lock", old).status == 0
    new = shutil.copytree(old, tmp_path / "new")
    edit(new / "pipeline.play", "coins >= coinGoal", "coins > coinGoal")
    assert_noticed(old, new)


DUEL = {
    "params": {"spare": 1},
    "state": {"hp": "int = 4"},
    "verbs": {
        "hit": {"do": ["hp -= 1", "emit struck(1)"]},
        "flee": {"when": "hp < 2", "do": ["hp = 0"]},
    },
    "goals": [{"id": "end", "when": "hp == 0", "won": True}],
    "feedback": {"struck": {"args": ["amount: int"], "text": "Ouch."}},
    "digest": {"hp": "hp"},
}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"won": true', '"won": false'),
        ("emit struck(1)", "emit struck(2)"),
        ("emit struck(1)", "if hp > 0: emit struck(1)"),
        ("hp < 2", "hp <= 2"),
    ],
)
def test_what_the_digest_leaves_out_is_held(tmp_path, old, new):
    before = write_spec(tmp_path / "old", **DUEL)
    assert playspec("lock", before).status == 0
    after = shutil.copytree(before.parent, tmp_path / "new") / before.name
    edit(after, old, new)
    assert_noticed(before, after)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("gold += wage", "gold += min(wage, 89)"),
        ("gold += wage", "gold += max(wage, 1)"),
        ("steps >= days", "steps >= min(days, 25)"),
        ("gold += wage", "gold = min(gold + wage, 1000)"),
    ],
)
def test_a_cap_or_a_floor_that_was_not_there_is_noticed(tmp_path, old, new):
    spec = write_spec(
        tmp_path,
        params={"wage": {"value": 5, "min": 0, "max": 90}, "days": {"value": 3, "max": 30}},
        state={"gold": "int"},
        verbs={"work": {"do": ["gold += wage"]}},
        goals=[{"id": "end", "when": "steps >= days", "won": True}],
    )
    assert playspec("lock", spec).status == 0
    edit(spec, old, new)
    assert "edge run" in lock_failures(spec)[0]["message"]


def test_a_param_that_no_run_feels_is_held(tmp_path):
    before, after = (write_spec(tmp_path / name, **DUEL) for name in ("old", "new"))
    assert playspec("lock", after).status == 0
    edit(after, '"spare": 1', '"spare": 2')
    assert "param spare: 1 → 2" in lock_failures(after)[0]["message"]
    assert playspec("diff", before, after, "--runs", "2", "--json").json["play_changed"]


def test_saves_of_every_version_seen_must_go_on_opening(tmp_path):
    spec = write_spec(tmp_path, **DUEL, version=1)
    assert playspec("lock", spec).status == 0
    renamed = json.loads(json.dumps(DUEL).replace("hp", "life")) | {"digest": {"hp": "life"}}
    write_spec(tmp_path, **renamed, version=1)
    assert "a save of version 1 no longer opens" in lock_failures(spec)[0]["message"]
    write_spec(tmp_path, **renamed, version=2)
    assert "saves of version 1 no longer open" in playspec("lock", spec).err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--set", "spare=3"), "made with --set spare=3"),
        (("--max-steps", "1"), "made with --max-steps 1"),
        (("--policy", "first"), "holds only policy first"),
    ],
)
def test_a_weak_lock_says_so_when_it_is_written_and_when_it_holds(tmp_path, flags, words):
    spec = write_spec(tmp_path, **DUEL)
    assert words in playspec("lock", spec, *flags).err
    outcome = playspec("check", spec, *QUICK, "--locked")
    assert outcome.status == 0
    assert words in outcome.err


@pytest.mark.parametrize("sample", ["lock-1", "lock-2"])
def test_a_lock_with_no_runs_or_of_another_spec_says_so(tmp_path, sample):
    spec = shutil.copytree(ROOT / "tests" / "formats" / sample, tmp_path / "sample") / "game.json"
    edit(spec, '"race"', '"chase"')
    outcome = playspec("check", spec, *QUICK)
    assert "written for the spec 'race', not 'chase'" in outcome.out + outcome.err
    lock = spec.with_suffix(".lock.json")
    lock.write_text(json.dumps(json.loads(lock.read_text()) | {"plays": []}))
    assert "has no runs" in lock_failures(spec)[0]["message"]


@pytest.mark.parametrize("sample", ["lock-1", "lock-2"])
def test_a_lock_of_each_format_still_holds_and_can_still_fail(tmp_path, sample):
    spec = shutil.copytree(ROOT / "tests" / "formats" / sample, tmp_path / "sample") / "game.json"
    outcome = playspec("check", spec, *QUICK, "--locked", "--preset", "crash")
    assert ("holds no events, legal actions" in outcome.err) == (sample == "lock-1")
    assert not lock_failures(spec, "--locked")
    edit(spec, "roll(1, 6)", "roll(1, 5)")
    assert lock_failures(spec)


def test_a_partial_lock_holds_only_what_was_named_under_the_params_given(spec):
    locking = playspec(
        "lock", spec, "--policy", "default", "--preset", "hard", "--set", "enemyAttack=1", "--json"
    )
    assert locking.json["runs"] == 100
    [play] = json.loads(spec.with_suffix(".lock.json").read_text())["plays"]
    assert (play["policy"], play["preset"], play["params"]) == (
        "default",
        "hard",
        {"enemyAttack": 1},
    )
    assert not lock_failures(spec, "--locked")
    edit(spec, '"damage": 12', '"damage": 13')
    assert lock_failures(spec)
