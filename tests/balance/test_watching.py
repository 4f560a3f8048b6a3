import csv

import pytest

from playspec.balance._ranking import rank
from support.balancing import lasting, result_of
from support.cli import playspec, write_spec

# Three times, two of the tools are offered and one is taken. The score adds up their worth.
DRAFT = lasting(
    3,
    tables={
        "Tool": {
            "columns": {"worth": "int"},
            "rows": [
                {"id": "twig", "worth": 0},
                {"id": "axe", "worth": 30},
                {"id": "saw", "worth": 10},
                {"id": "myth", "worth": 99},
            ],
        }
    },
    state={"shelf": "[Tool]", "score": "int"},
    verbs={"take": {"args": ["tool in shelf"], "do": "score += tool.worth"}},
    rules=[
        {
            "id": "stock",
            "do": ["shelf = main.shuffle([Tool.twig, Tool.axe, Tool.saw])", "shelf.pop()"],
        }
    ],
    policies={
        "greedy": ["if Tool.axe in shelf: choose take(Tool.axe)", "choose take(shelf[0])"],
        "coin": "choose take(policy.pick(shelf))",
    },
    metrics={"score": "score", "rich": {"value": "score", "when": "score == 90"}},
)
BY_SLOT = {
    "verbs": {"take": {"args": ["slot in range(len(shelf))"], "do": "score += shelf[slot].worth"}},
    "policies": {},
}


def choices_of(tmp_path, game, *flags):
    flags = ("--choices", "--metric", "score", "--runs", 600, *flags)
    (found,) = result_of("simulate", tmp_path, game, *flags)["choices"]
    return found, {row["row"]: row for row in found["rows"]}


@pytest.mark.parametrize("change", [{}, BY_SLOT])
def test_a_pick_by_lot_shows_what_each_row_is_worth(tmp_path, change):
    found, rows = choices_of(tmp_path, DRAFT | change)
    assert [*rows] == ["Tool.axe", "Tool.saw", "Tool.twig"]
    for row, beyond_the_others in zip(rows.values(), (25, -5, -20), strict=True):
        assert row["low"] - 1 < beyond_the_others < row["high"] + 1
        assert row["share"] == pytest.approx(0.5, abs=0.05)
    assert sum(row["offered"] for row in rows.values()) == 600 * 3 * 2
    assert sum(row["taken"] for row in rows.values()) == 600 * 3
    assert found["never_offered"] == ["Tool.myth"]
    assert (found["confounded"], found["ranking"]["settled"]) == (False, True)


def test_it_says_when_the_policy_has_a_taste(tmp_path):
    assert not choices_of(tmp_path, DRAFT, "--policy", "coin")[0]["confounded"]
    found, rows = choices_of(tmp_path, DRAFT, "--policy", "greedy")
    assert found["confounded"]
    assert (rows["Tool.axe"]["share"], rows["Tool.axe"]["difference"]) == (1, None)
    flags = ("--choices", "--policy", "greedy", "--runs", 20)
    assert "confounded by the taste" in playspec("simulate", tmp_path, *flags).out
    head, *lines = csv.reader(playspec("simulate", tmp_path, *flags, "--csv").out.splitlines())
    assert [len(line) for line in lines] == [len(head)] * 3


def test_a_figure_is_followed_step_by_step(tmp_path):
    flags = ("--over-time", "score", "--over-time", "rich", "--policy", "greedy", "--runs", 400)
    found = result_of("simulate", tmp_path, DRAFT, *flags)
    score, rich = (found["over_time"][name]["steps"] for name in ("score", "rich"))
    assert [(it["p10"], it["median"], it["p90"]) for it in score[:2]] == [(0, 0, 0), (0, 30, 30)]
    at_the_end = found["metrics"]["score"]
    assert (score[3]["mean"], score[3]["median"]) == (at_the_end["mean"], at_the_end["p50"])
    assert [it["p10"] for it in rich] == [0, 30, 60, 90]
    assert {it["runs"] for it in rich} == {found["metrics"]["rich"]["runs"]}
    lines = playspec("simulate", tmp_path, *flags, "--csv").out.splitlines()
    assert lines[:2] == ["metric,step,runs,p10,median,p90,mean", "score,0,400,0,0,0,0.0"]


def test_what_cannot_be_followed_is_named(tmp_path):
    outcome = playspec("simulate", write_spec(tmp_path, **DRAFT), "--over-time", "scor")
    assert outcome.status == 2
    assert "'score'" in outcome.err


def test_overlapping_intervals_are_no_ranking():
    figures = {"a": 10, "b": 9, "c": 2, "d": -1.9}
    found = [{"name": k, "x": x, "low": x - 2, "high": x + 2} for k, x in figures.items()]
    ranking = rank(found, "name", "x", 100)
    assert [it["rank"] for it in found] == [[1, 2], [1, 2], [3, 4], [3, 4]]
    assert (ranking["settled"], ranking["groups"]) == (False, [["a", "b"], ["c", "d"]])
    assert ranking["next"] == {"pair": ["c", "d"], "runs": 110}
    assert ranking["runs_to_settle"] == 1600
