"""Many dice in one step, against a direct count."""

from collections import Counter
from fractions import Fraction as F
from math import comb

import pytest

from playspec.balance._exact.limits import Limits
from playspec.balance._exact.solve import Question, solve
from support.games import spec_of

ACE = ["let total = 0", "while true limit 30:", "  let d = main.roll(1, n)", "  total += d"]
POOL = "let pool = [ace(10) for i in range(6)]"


def rolled(*lines):
    exploding = {"args": ["n: int"], "returns": "int", "do": [*ACE, "  if d < n: return total"]}
    spec = spec_of(
        state={"result": "int"},
        functions={"ace": exploding},
        verbs={"roll": {"do": list(lines)}},
        goals=[{"id": "done", "when": "steps == 1", "won": True}],
        metrics={"result": "result"},
    )
    # Listing these runs one by one would pass this many states in a single step.
    return solve(spec, Question(), Limits(states=2000)).metrics["result"]


def test_the_better_of_two_exploding_dice():
    odds = rolled("result = max(ace(8), ace(6))").distribution
    assert sum(p for k, p in odds.items() if k >= 10) == pytest.approx(47 / 256, rel=1e-15)


@pytest.mark.parametrize(
    "lines",
    [
        ["result = sum(slice(sorted(pool), 3, 6))"],
        ["for i in range(3): pool.remove(min(pool))", "result = sum(pool)"],
        ["result = sum(slice(sort_by(pool, [-d for d in pool]), 0, 3))"],
    ],
)
def test_the_best_three_of_six_exploding_dice(lines):
    # The best three add up to the number of them that reach 1, plus those that reach 2, and so on.
    mean = 0
    for reached in range(1, 200):
        tens, rest = divmod(reached, 10)
        p = F(11 - max(rest, 1), 10 ** (tens + 1))
        mean += sum(min(k, 3) * comb(6, k) * p**k * (1 - p) ** (6 - k) for k in range(7))
    assert rolled(POOL, *lines).mean == pytest.approx(mean, rel=1e-15)


def test_a_long_loop_is_not_played_again_for_each_pass():
    walk = ["result = 3", "while 0 < result < 10 limit 1000: result += main.pick([-1, 1])"]
    assert rolled(*walk).distribution[10] == pytest.approx(0.3, rel=1e-15)


def test_successes_in_a_pool():
    odds = rolled(POOL, "result = len([d for d in pool if d >= 8])").distribution
    wanted = Counter({k: comb(6, k) * 0.3**k * 0.7 ** (6 - k) for k in range(7)})
    assert {k: float(p) for k, p in odds.items()} == pytest.approx(wanted)
