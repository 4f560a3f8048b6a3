import csv

import pytest

from playspec.balance._sweep.flips import Reading, find_flips
from support.balancing import DIE, lasting, result_of
from support.cli import playspec, write_spec
from support.paths import ASHDECK

# The chance of winning is exactly skill / 100.
RAMP = {
    **DIE,
    "params": {"skill": {"value": 20, "min": 0, "max": 100}},
    "verbs": {"roll": {"do": "face = main.roll(1, 100)"}},
    "goals": [{"id": "rolled", "when": "face > 0", "won": "face <= skill"}],
}
FORMULA = lasting(
    1,
    params={"a": 10, "b": 20, "c": 30, "idle": 5, "bonus": False},
    presets={"big": {"c": 100}},
    verbs={"go": {}},
    metrics={"score": "a * b - 5 * c + int(bonus)"},
)
MECHANICS = lasting(
    1,
    tables={"Gem": ["dust", "ruby", "opal"]},
    state={"score": "int", "bag": "[Gem] = [Gem.ruby, Gem.opal, Gem.ruby]"},
    verbs={"go": {"do": "score = len([gem for gem in bag if gem != Gem.opal])"}},
    derived={"worthless": "Gem.dust.id"},
    rules=[
        {"id": "plus", "when": "steps > 0", "do": "score += 3"},
        {"id": "twice", "do": "score *= 2"},
    ],
    metrics={"score": "score"},
)


def means(found, metric):
    return [point["metrics"][metric]["mean"] for point in found["points"]]


def test_each_point_is_a_simulate_result_on_the_same_seeds(tmp_path):
    found = result_of("sweep", tmp_path, DIE, "--vary", "need=2..6:2", "--runs", 100)
    alone = result_of("simulate", tmp_path, DIE, "--set", "need=4", "--runs", 100)
    assert [point["settings"] for point in found["points"]] == [{"need": n} for n in (2, 4, 6)]
    assert found["points"][1]["metrics"] == alone["metrics"]
    assert len(set(means(found, "face"))) == 1


def test_the_flip_and_its_width(tmp_path):
    found = result_of("sweep", tmp_path, RAMP, "--vary", "skill=0..100:5", "--runs", 2000)
    (flip,) = found["flips"]
    assert flip["direction"] == "rises"
    assert (flip["at"], flip["width"]) == pytest.approx((50, 80), abs=3)
    assert flip["low"] < flip["at"] < flip["high"]


def test_a_hump_flips_twice_and_noise_never():
    def flips(values, reach):
        return find_flips([Reading(x, y, y - reach, y + reach) for x, y in enumerate(values)], True)

    assert [(it["at"], it["direction"]) for it in flips([0, 1, 1, 0], 0.01)] == [
        (0.5, "rises"),
        (2.5, "falls"),
    ]
    assert flips([0.48, 0.52, 0.49, 0.51], 0.05) == []
    assert flips([0.3, 0.7], 0.05)[0]["width"] is None


def test_presets_policies_and_bools_can_be_varied(tmp_path):
    axes = ("--vary", "preset", "--vary", "bonus", "--vary", "policy=first")
    found = result_of("sweep", tmp_path, FORMULA, *axes, "--runs", 2)
    assert means(found, "score") == [50, 51, -300, -299]
    assert found["points"][2]["settings"] == {"preset": "big", "bonus": False, "policy": "first"}


@pytest.mark.parametrize("budget", [3, 30])
def test_a_large_grid_is_sampled_within_the_budget(tmp_path, budget):
    axes = ("--vary", "a=-1000000..1000000", "--vary", "b=1..1000000000")
    found = result_of("sweep", tmp_path, FORMULA, *axes, "--runs", 2, "--budget", budget)
    assert found["grid"] == {"size": 2_000_001 * 10**9, "budget": budget, "sampled": True}
    assert budget * 0.8 <= len(found["points"]) <= budget
    assert found["pairs"][0]["relation"] == "help"


def test_sensitivity_ranks_params_and_finds_pairs(tmp_path):
    found = result_of("sweep", tmp_path, FORMULA, "--sensitivity", "--runs", 5)
    effects = [(it["param"], it["effect"]) for it in found["sensitivity"]]
    assert effects == [("a", 40), ("b", 40), ("c", -30), ("bonus", 1), ("idle", 0)]
    linked = [it for it in found["pairs"] if it["relation"] != "independent"]
    assert [(it["pair"], it["interaction"], it["relation"]) for it in linked] == [
        (["a", "b"], 2, "help")
    ]


@pytest.mark.parametrize("how", [("--host", "py"), ("--host", "ts", "--jobs", 2)])
def test_what_rules_and_rows_add_alone_and_in_pairs(tmp_path, how):
    flags = ("--without", "rules", "--without", "Gem", "--runs", 3, *how)
    found = result_of("sweep", tmp_path, MECHANICS, *flags)
    adds = {it["name"]: it["adds"] for it in found["without"]}
    assert adds == {"rules.plus": 6, "rules.twice": 5, "Gem.ruby": 4, "Gem.opal": 0}
    assert [it["name"] for it in found["skipped"]] == ["Gem.dust"]
    pair = next(it for it in found["pairs"] if {*it["pair"]} == {"rules.plus", "rules.twice"})
    assert (pair["adds"], pair["interaction"], pair["relation"]) == (8, 3, "help")


@pytest.mark.parametrize("host", ["py", "ts"])
def test_rows_that_are_only_looked_for_are_ranked(tmp_path, host):
    lines = ["if Hat.cap in worn: score += 2", "for hat in worn: score += int(Hat.fez == hat)"]
    spec = lasting(
        1,
        tables={"Hat": ["cap", "fez"]},
        state={"score": "int", "worn": "[Hat] = Hat"},
        verbs={"go": {"do": lines}},
        metrics={"score": "score"},
    )
    found = result_of("sweep", tmp_path, spec, "--without", "Hat", "--runs", 2, "--host", host)
    assert {it["name"]: it["adds"] for it in found["without"]} == {"Hat.cap": 2, "Hat.fez": 1}


def test_a_row_that_is_still_needed_names_the_line(tmp_path):
    error = result_of("sweep", tmp_path, MECHANICS, "--without", "Gem.dust", status=2)["errors"][0]
    assert error["at"] == "/derived/worthless"
    assert "Gem.dust.id" in (tmp_path / "play_spec.json").read_text().split("\n")[error["line"] - 1]


def test_a_goal_is_found_by_halving(tmp_path):
    found = result_of(
        "sweep", tmp_path, RAMP, "--vary", "skill", "--goal", "won=40%", "--runs", 4000
    )
    assert found["goal"]["reached"]
    assert found["goal"]["value"] == pytest.approx(40, abs=2)
    assert len(found["points"]) < 15
    flags = ("--vary", "c=0..1000000000", "--runs", 2, "--goal")
    assert result_of("sweep", tmp_path, FORMULA, *flags, "score=-617086")["goal"]["value"] == 123457
    beyond = result_of("sweep", tmp_path, FORMULA, *flags, "score=300")["goal"]
    assert (beyond["reached"], beyond["value"]) == (False, 0)


@pytest.mark.parametrize(
    "flags",
    [
        ("--vary", "a=1..3", "--vary", "b=1,2"),
        ("--vary", "a=1..3", "--goal", "score=0"),
        ("--sensitivity",),
        ("--without", "plus,twice"),
    ],
)
def test_every_kind_prints_text_and_csv(tmp_path, flags):
    path = write_spec(
        tmp_path, **FORMULA | {k: MECHANICS[k] for k in ("rules",)} | {"resources": {"score": {}}}
    )
    assert "score" in playspec("sweep", path, *flags, "--runs", 2).out
    head, *rows = csv.reader(playspec("sweep", path, *flags, "--runs", 2, "--csv").out.splitlines())
    assert {len(row) for row in rows} == {len(head)}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ((), "say what to sweep"),
        (("--vary", "handsize=1..3"), "handSize"),
        (("--vary", "handSize=1-3"), "name=A..B"),
        (("--vary", "handSize=3..1"), "backwards"),
        (("--vary", "handSize=1..3:0"), "at least 1"),
        (("--vary", "handSize=1..99"), "above its max"),
        (("--vary", "policy=best"), "no policy"),
        (("--vary", "handSize", "--metric", "hp"), "no metric"),
        (("--vary", "handSize", "--goal", "won=40"), "40%"),
        (("--goal", "won=0.4"), "--vary"),
        (("--without", "Card.strke"), "Card.strike"),
    ],
)
def test_bad_usage_is_named(flags, said):
    outcome = playspec("sweep", ASHDECK, *flags)
    assert outcome.status == 2
    assert said in outcome.err
