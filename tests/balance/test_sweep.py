import csv

import pytest

from playspec.balance._sweep.flips import Reading, find_flips
from playspec.sim import _program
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
    derived={"worthless": "[1, 2, 3][int(Gem.dust)]"},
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
    assert "which would be another row's" in error["message"]
    assert "Gem.dust" in (tmp_path / "play_spec.json").read_text().split("\n")[error["line"] - 1]


def test_the_row_that_takes_over_a_start_value_is_named(tmp_path):
    state = {"worn": {"type": "Hat = Hat.fez", "hidden": True}}
    hats = {"columns": {"worth": "int = 1"}, "rows": ["cap", {"id": "fez", "worth": 8}]}
    game = lasting(
        1, tables={"Hat": hats}, state=state, verbs={"go": {}}, metrics={"score": "worn.worth"}
    )
    flags = ("--without", "Hat.fez", "--runs", 2)
    [found] = result_of("sweep", tmp_path, game, *flags, "--host", "ts")["without"]
    assert (found["adds"], [*found["stand_ins"].values()]) == (7, ["cap"])
    assert "cap takes its place at /state/worn" in playspec("sweep", tmp_path, *flags).out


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


# The score is 10 * 3 + 1 * 20 = 50.
KIT = lasting(
    1,
    params={"base": 2},
    tables={
        "Tool": {
            "columns": {"size": "int = 1", "worth": "int", "kept": "bool = true"},
            "rows": [{"id": "saw", "size": 10, "worth": "base + 1"}, {"id": "awl", "worth": 20}],
        }
    },
    verbs={"go": {}},
    policies={"default": "choose go"},
    metrics={"score": "sum([it.size * it.worth for it in Tool if it.kept])"},
    targets=[{"id": "aim", "metric": "score", "min": 60}],
)


@pytest.mark.parametrize("host", ["py", "ts"])
def test_a_cell_is_set_and_varied_like_a_param(tmp_path, host):
    flags = ("--set", "Tool.awl.size=2", "--runs", 2, "--host", host)
    alone = result_of("simulate", tmp_path, KIT, *flags)
    assert (alone["targets"][0]["value"], alone["params"]) == (70, {"Tool.awl.size": 2})
    axes = ("--vary", "Tool.saw.size=0,1", "--vary", "Tool.awl.kept")
    assert means(result_of("sweep", tmp_path, KIT, *flags, *axes), "score") == [0, 40, 3, 43]


def test_a_cell_is_set_in_solve(tmp_path):
    found = result_of("solve", tmp_path, KIT, "--set", "Tool.awl.kept=false")
    assert found["metrics"]["score"]["mean"] == 30
    assert "params only" in playspec("check", tmp_path, "--set", "Tool.awl.kept=false").err


def test_moved_cells_share_one_compiled_spec(tmp_path, monkeypatch):
    compiled, write = set(), _program.write_module
    monkeypatch.setattr(
        _program, "write_module", lambda spec, *rest: compiled.add(spec) or write(spec, *rest)
    )
    flags = ("--sensitivity=Tool.size,Tool.awl.worth", "--runs", 2, "--jobs", 1, "--host", "ts")
    found = result_of("sweep", tmp_path, KIT, *flags)
    assert [it["effect"] for it in found["sensitivity"]] == [40, 6, 4]
    assert found["points"][1]["params"] == {"Tool.saw.size": 9}
    assert len(compiled) == 2  # The spec itself, and the one with dials.


def test_a_tables_cells_are_ranked(tmp_path):
    found = result_of("sweep", tmp_path, KIT, "--sensitivity", "Tool", "--runs", 2)
    assert [(it["param"], it["value"], it["effect"]) for it in found["sensitivity"]] == [
        ("Tool.awl.size", 1, 40),
        ("Tool.saw.worth", 3, 20),
        ("Tool.saw.size", 10, 6),
        ("Tool.awl.worth", 20, 4),
    ]
    assert found["ranking"]["settled"]


def test_a_goal_is_answered_for_each_policy(tmp_path):
    game = KIT | {
        "state": {"bonus": "int"},
        "verbs": {"go": {}, "run": {"do": "bonus = 9"}},
        "policies": {"slow": "choose go", "fast": "choose run"},
        "metrics": {"score": "3 * Tool.saw.size + bonus"},
    }
    flags = ("--vary", "Tool.saw.size", "--vary", "policy=slow,fast", "--goal", "score=60")
    goals = result_of("sweep", tmp_path, game, *flags, "--runs", 2)["goals"]
    assert [(it["settings"]["policy"], it["value"]) for it in goals] == [("slow", 20), ("fast", 17)]


def test_the_strongest_comes_first_and_what_ends_the_game_is_left_out(tmp_path):
    game = {
        "tables": {"Hat": ["cap", "fez", "veil"]},
        "state": {"score": "int", "clock": "int", "worn": "Hat"},
        "verbs": {"go": {"do": ["worn = Hat.fez", "score += 5 * int(worn == Hat.fez)"]}},
        "rules": [
            {"id": "curse", "do": "score -= 9"},
            {"id": "tick", "do": "clock += 1"},
            {"id": "gift", "do": "score += 2"},
        ],
        "goals": [{"id": "end", "when": "clock == 1 and steps > 0 or clock > 1", "won": True}],
        "metrics": {"score": "score"},
    }
    flags = ("--without", "rules,Hat.fez", "--runs", 2, "--max-steps", 9)
    found = result_of("sweep", tmp_path, game, *flags)
    assert [it["name"] for it in found["without"]] == ["Hat.fez", "rules.gift", "rules.curse"]
    [skipped] = found["skipped"]
    assert "cannot end without rules.tick: 0 of 20" in skipped["reason"]


def test_overlapping_intervals_are_no_ranking(tmp_path):
    rules = [{"id": name, "do": "face += main.roll(0, 1)"} for name in ("one", "two")]
    path = write_spec(
        tmp_path,
        **lasting(
            1, state={"face": "int"}, verbs={"go": {}}, rules=rules, metrics={"face": "face"}
        ),
    )
    text = playspec("sweep", path, "--without", "rules", "--runs", 30).out
    assert "not a ranking" in text
    assert "1-2" in text


def test_what_clearly_helps_or_hurts_is_named_where_the_order_is_not_sure(tmp_path):
    moves = {"one": "+= main.roll(3, 9)", "two": "+= main.roll(3, 9)", "tax": "-= main.roll(3, 9)"}
    rules = [{"id": name, "do": f"face {move}"} for name, move in moves.items()]
    rules.append({"id": "idle", "when": "false", "do": "face = 0"})
    game = lasting(
        1, state={"face": "int"}, verbs={"go": {}}, rules=rules, metrics={"face": "face"}
    )
    text = playspec("sweep", write_spec(tmp_path, **game), "--without", "rules", "--runs", 30).out
    above, below = (line for line in text.splitlines() if line.startswith("Clearly"))
    assert set(above.removeprefix("Clearly above 0: ")[:-1].split(", ")) == {
        "rules.one",
        "rules.two",
    }
    assert below == "Clearly below 0: rules.tax."


def test_policies_are_compared_seed_by_seed(tmp_path):
    game = lasting(
        1,
        state={"face": "int"},
        verbs={"go": {"args": ["extra in range(3)"], "do": "face = main.roll(1, 1000) + extra"}},
        policies={"meek": "choose go(0)", "bold": "choose go(2)"},
        metrics={"face": "face"},
    )
    flags = ("--vary", "policy=meek,bold", "--runs", 20)
    found = result_of("sweep", tmp_path, game, *flags)
    assert found["differences"] == [
        {"settings": {"policy": "bold"}, "difference": 2, "low": 2, "high": 2}
    ]
    alone = result_of("simulate", tmp_path, game, "--policy", "bold", "--runs", 20)
    assert found["points"][1]["metrics"] == alone["metrics"]
    assert "against policy=meek" in playspec("sweep", write_spec(tmp_path, **game), *flags).out


def test_a_goal_says_how_closely_the_runs_place_it(tmp_path):
    flags = ("--vary", "skill", "--goal", "won=40%", "--runs")
    rough, close = (result_of("sweep", tmp_path, RAMP, *flags, n)["goal"] for n in (30, 2000))
    assert rough["between"][0] < close["between"][0] < 40 < close["between"][1]
    assert close["between"][1] < rough["between"][1]
    edge = result_of("sweep", tmp_path, RAMP, "--vary", "skill=38..70", *flags[2:], 30)["goal"]
    assert edge["between"] is None


def test_a_param_that_a_check_pins_is_shown_as_held(tmp_path):
    path = write_spec(tmp_path, **FORMULA, checks={"pinned": "idle == 5"})
    assert "held at 5" in playspec("sweep", path, "--sensitivity", "--runs", 2, "--budget", 2).out
