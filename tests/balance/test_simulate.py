import csv
import json

import pytest

from playspec.sim import Game
from playspec.sim._runtime.streams import batch_seed
from playspec.spec import load
from support.balancing import DIE, lasting, result_of
from support.cli import playspec, write_spec
from support.paths import ASHDECK

MAX = 2**53 - 1


def test_it_plays_the_mixed_batch_seeds(tmp_path):
    found = result_of("simulate", tmp_path, DIE, "--runs", 50, "--seed", 9)
    spec = load(tmp_path)
    faces = sorted(json.loads(Game(spec, batch_seed(9, i)).play())["face"] for i in range(50))
    face = found["metrics"]["face"]
    assert (found["runs"], found["faulted"], found["unfinished"]) == (50, 0, 0)
    assert face["mean"] == sum(faces) / 50
    assert [face[key] for key in ("p10", "p50", "p90")] == [faces[4], faces[24], faces[44]]
    assert [each["runs"] for each in face["histogram"]] == [faces.count(n) for n in range(1, 7)]
    assert found["metrics"]["won"]["mean"] == sum(face >= 5 for face in faces) / 50


def test_both_hosts_print_the_same_bytes():
    flags = ("--runs", 300, "--json", "--preset", "hard")
    py, ts = (playspec("simulate", ASHDECK, *flags, "--host", host) for host in ("py", "ts"))
    assert py.status == 0
    assert py.out == ts.out


@pytest.mark.parametrize("host", ["py", "ts"])
def test_faulted_and_unfinished_runs_are_counted_and_the_ledger_still_sums(tmp_path, host):
    game = {
        "state": {"fate": "int"},
        "resources": {"gold": {"start": MAX - 10}},
        "setup": "fate = main.roll(0, 2)",
        "verbs": {"go": {"do": ["gold -= MAXIMUM", "gold += MAXIMUM // fate"]}},
        "derived": {"MAXIMUM": MAX},
        "goals": [{"id": "done", "when": "steps == 1 and fate == 2", "won": True}],
    }
    flags = ("--runs", 90, "--max-steps", 3, "--host", host)
    found = result_of("simulate", tmp_path, game, *flags, status=1)
    won, fault, gold = found["metrics"]["won"], found["faults"][0], found["ledger"]["gold"]
    assert min(found["faulted"], found["unfinished"], won["total"]) > 10
    assert found["faulted"] + found["unfinished"] + won["total"] == 90
    assert won["runs"] == 90 - found["faulted"]
    assert (fault["fault"], fault["at"]) == ("division_by_zero", "/verbs/go/do/1")
    assert "division_by_zero" in playspec("run", tmp_path, "--seed", fault["seed"]).out
    gained, lost = (sum(flow["total"] for flow in gold[side]) for side in ("sources", "sinks"))
    assert gold["start"] == 90 * (MAX - 10)
    assert gold["start"] + gained - lost == gold["end"]
    assert gold["sinks"][0]["text"] == "gold -= MAXIMUM"


def test_a_metric_counts_only_the_runs_that_its_when_allows(tmp_path):
    metrics = {"high": {"value": "face", "when": "won"}, "never": {"value": 1, "when": False}}
    found = result_of("simulate", tmp_path, DIE | {"metrics": metrics}, "--runs", 60)["metrics"]
    assert found["high"]["min"] == 5
    assert 0 < found["high"]["runs"] < 60
    assert (found["never"]["mean"], found["never"]["p50"]) == (None, None)
    assert "No run gave a value for never" in playspec("simulate", tmp_path, "--runs", 60).out


@pytest.mark.parametrize("table", ["metrics", "histogram", "ledger", "targets", "experience"])
def test_each_table_is_csv(table):
    outcome = playspec("simulate", ASHDECK, "--runs", 10, "--csv", "--table", table)
    head, *rows = csv.reader(outcome.out.splitlines())
    assert rows
    assert {len(row) for row in rows} == {len(head)}


def test_spec_text_cannot_steer_the_terminal(tmp_path):
    game = lasting(1, resources={"gold": {}}, verbs={"go": {"do": "gold += len(['\x1b[2J'])"}})
    shown = playspec("simulate", write_spec(tmp_path, **game), "--runs", 2).out
    assert "gold += len(" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--runs", 0), "--runs"),
        (("--policy", "frist"), "first"),
        (("--preset", "hrad"), "hard"),
        (("--set", "handSize=99"), "at most 10"),
        (("--target", "hard"), "no target"),
        (("--json", "--csv"), "together"),
    ],
)
def test_bad_usage_is_named(flags, said):
    outcome = playspec("simulate", ASHDECK, *flags)
    assert outcome.status == 2
    assert said in outcome.out + outcome.err
