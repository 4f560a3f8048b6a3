"""Each measure on a game whose answer can be worked out on paper."""

import math

import pytest

from playspec._workers.jobs import Jobs
from playspec.balance._experience.study import Study
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._setting import Setting
from support.balancing import DIE, lasting
from support.games import spec_of

TONES = {"gift": {"tone": "reward"}, "blow": {"tone": "penalty"}}


def measure(game, *names, runs=None, **options):
    with Jobs(1) as jobs:
        study = Study(Setting(spec_of(**game)), Sampler(jobs, "py"), 1, runs=runs, **options)
        found = [estimate and estimate.value for estimate in map(study.measure, names)]
    return found if len(found) > 1 else found[0]


def test_policy_entropy_counts_only_real_choices():
    verbs = {
        "pick": {"args": ["n in range(4)"], "when": "steps % 2 == 0"},
        "forced": {"when": "steps % 2 == 1"},
    }
    game = lasting(6, verbs=verbs)
    assert measure(game, "policy_entropy") == pytest.approx(2, abs=0.01)
    steady = {"default": ["if legal(forced()): choose forced", "choose pick(0)"]}
    assert measure(game | {"policies": steady}, "policy_entropy") == 0


def test_emergence_is_sequences_for_each_part():
    # Two verbs at random make 2 * 2 * 2 sequences of three steps. Taking turns, they make 2.
    game = lasting(10, verbs={"a": {}, "b": {}})
    assert measure(game, "emergence") == pytest.approx(8 / 2, abs=0.02)
    turns = {"default": ["if steps % 2 == 0: choose a", "choose b"]}
    assert measure(game | {"policies": turns}, "emergence") == pytest.approx(2 / 2)


def guessing(secret):
    return lasting(
        1,
        state={"secret": "int", "said": "int"},
        setup=f"secret = {secret}",
        verbs={"say": {"args": ["n in range(4)"], "do": "said = n"}},
        policies={"wise": "choose say(secret)"},
        metrics={"won": "said == secret"},
    )


def test_dominance_is_how_often_the_strongest_action_is_the_best():
    assert measure(guessing(2), "dominance") == 1
    assert measure(guessing("main.roll(0, 1)"), "dominance") == pytest.approx(1 / 2, abs=0.08)


def test_the_skill_gap_is_the_best_policy_less_random():
    assert measure(guessing("main.roll(0, 3)"), "skill_gap") == pytest.approx(3 / 4, abs=0.02)


def test_the_solvable_rate_searches_beyond_the_policies():
    # One door in 50 opens, unless a coin has locked them all.
    game = {
        "state": {"locked": "bool", "door": "int"},
        "setup": "locked = main.chance(1, 2)",
        "verbs": {"open": {"args": ["n in range(1, 51)"], "do": "door = n"}},
        "goals": [{"id": "end", "when": "door > 0", "won": "door == 37 and not locked"}],
    }
    assert measure(game, "solvable_rate") == pytest.approx(1 / 2, abs=0.07)


@pytest.mark.parametrize(
    ("lines", "gain", "delay", "stability"),
    [
        (["x *= 2"], 1, 1, 2),
        (["x += (4000 - x) // 2"], -1 / 2, 1, 1 / 2),
        (["x += 3"], 0, 1, 1),
        # The roots of z*z - z + 1/2 are (1 ± i) / 2.
        (
            ["let now = x", "x += main.roll(-50, 50) - before // 2", "before = now"],
            -1 / 2,
            2,
            math.sqrt(1 / 2),
        ),
    ],
)
def test_feedback_loops(lines, gain, delay, stability):
    game = lasting(
        30, resources={"x": {"start": 1}}, state={"before": "int"}, verbs={"go": {"do": lines}}
    )
    found = measure(game, "loop_gain.x", "loop_delay.x", "loop_stability.x", runs=200)
    assert found == pytest.approx([gain, delay, stability], abs=0.02)


def test_reward_rhythm():
    names = ("reward_gap", "reward_irregularity", "reward_period")
    steady = lasting(48, feedback=TONES, verbs={"go": {"do": "if steps % 6 == 0: emit gift"}})
    assert measure(steady, *names, runs=10) == [6, 0, 6]
    # Geometric gaps: the mean is 1 / p, and the spread over the mean is sqrt(1 - p).
    lucky = lasting(400, feedback=TONES, verbs={"go": {"do": "if main.chance(1, 4): emit gift"}})
    assert measure(lucky, *names[:2], runs=50) == pytest.approx([4, math.sqrt(3 / 4)], rel=0.04)


def test_frustration_is_streaks_over_the_budget():
    # Of the 8 ways to toss three coins, the longest streak is 0 in 1, 1 in 4, 2 in 2 and 3 in 1.
    toss = ["if main.chance(1, 2): emit blow", "else: emit gift"]
    game = lasting(3, feedback=TONES, verbs={"go": {"do": toss}})
    found = measure(game, "frustration", "penalty_streak", frustration_budget=1)
    assert found == pytest.approx([3 / 8, 11 / 8], abs=0.05)
    assert measure(DIE, "frustration", "reward_gap") == [None, None]


def test_stream_variance():
    # Doubling a die makes its variance four times as great.
    game = DIE | {
        "random": {"streams": ["loot", "unused"]},
        "verbs": {"roll": {"do": "face = main.roll(1, 6) + 2 * loot.roll(1, 6)"}},
    }
    names = (f"stream_variance.{name}" for name in ("main", "loot", "unused"))
    assert measure(game, *names, metric="face") == pytest.approx([1 / 5, 4 / 5, 0], abs=0.09)
