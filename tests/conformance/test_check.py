import json
import shlex
import shutil
from pathlib import Path

import pytest

from playspec._workers import node
from playspec.conformance._check import units
from playspec.conformance._explain import explainer
from playspec.web._playthrough import runner
from support.cli import playspec, write_spec
from support.paths import ASHDECK, ROOT
from support.planted import COUNTDOWN, copy_ashdeck, countdown_port, edit, misread, patch_kernel

QUICK = ("--seeds", "1..5", "--hosts", "py,ts")


def checked(spec, *flags, status=1):
    outcome = playspec("check", spec, *flags, "--json")
    assert outcome.status == status, outcome.out
    assert outcome.json["ok"] is (status == 0)
    return outcome.json["specs"][0]


def test_ashdeck_agrees_on_three_hosts_under_every_policy_and_preset():
    result = checked(ASHDECK, status=0)
    assert result["hosts"] == ["py", "ts", "web"]
    assert result["runs"] == 204 * 3 * 2


def test_a_wrong_division_in_the_kernel_is_caught_at_its_step(tmp_path, monkeypatch):
    spec = write_spec(tmp_path, **COUNTDOWN)
    checked(spec, *QUICK, status=0)
    patch_kernel(monkeypatch, tmp_path, "Math.floor(", "Math.trunc(")
    found = checked(spec, *QUICK)["divergences"][0]
    assert (found["host"], found["seed"], found["step"], found["field"]) == ("ts", 1, 4, "half")
    assert (found["expected"], found["actual"], found["at"]) == (-1, 0, "/verbs/burn/do/1")
    assert found["actions"] == [["burn"]] * 4
    assert found["likely_cause"].startswith("truncating_division")
    assert playspec(*shlex.split(found["reproduce"])[1:]).status == 1
    assert playspec("check", spec, "--hosts", "ts", "--replay", found["replay"]).status == 1


def test_a_difference_that_the_digest_hides_is_caught(tmp_path, monkeypatch):
    spec = write_spec(tmp_path, **COUNTDOWN)
    # Wrong for one step only, so not even the final state shows it.
    misread(monkeypatch, "secret += 2", "secret = 2 * steps + int(steps == 3)")
    assert playspec("run", spec).out == playspec("run", spec, "--host", "ts").out
    found = checked(spec, *QUICK)["divergences"][0]
    assert (found["step"], found["field"], found["expected"], found["actual"]) == (
        3,
        "secret",
        6,
        7,
    )


@pytest.mark.parametrize(
    ("old", "new", "field", "step", "at"),
    [
        ("emit tick(1)", "emit tick(2)", "events", 1, "/verbs/go/do/1"),
        ("main.roll(1, 1)", "1", "main", 1, "/verbs/go/do/0"),
        ("main.roll(1, 1)", "main.roll(1, 1) // (2 - steps)", "fault", 2, "/verbs/go/do/0"),
        ("choose go()", "choose wait()", "action", 1, "/policies/default"),
        ("n * 2", "n * 3", "twice", 1, "/verbs/go/do/0"),
        ("n / 3", "n / 3 + 0.01", "perceived.shake", 0, "/perceived/shake"),
    ],
)
def test_each_kind_of_difference_is_named(tmp_path, monkeypatch, old, new, field, step, at):
    spec = write_spec(tmp_path, **TICKER)
    misread(monkeypatch, old, new)
    found = checked(spec, *QUICK, "--policy", "default")["divergences"][0]
    assert (found["field"], found["step"], found["at"], found["repeats"]) == (field, step, at, True)


TICKER = {
    "state": {"n": "int"},
    "verbs": {"go": {"do": ["n += main.roll(1, 1)", "emit tick(1)"]}, "wait": {}},
    "goals": [{"id": "done", "when": "steps == 3", "won": True}],
    "feedback": {"tick": {"args": ["by: int"]}},
    "policies": {"default": ["choose go()"]},
    "digest": {"twice": "n * 2"},
    "perceived": {"shake": {"value": "n / 3", "tolerance": "1e-6"}},
}


def test_perceived_values_may_differ_within_their_tolerance(tmp_path, monkeypatch):
    misread(monkeypatch, "n / 3", "n / 3 + 0.0000001")
    checked(write_spec(tmp_path, **TICKER), *QUICK, status=0)


@pytest.mark.parametrize("side", ["writes", "reads"])
def test_a_host_that_mishandles_saves_is_caught(tmp_path, monkeypatch, side):
    request = node.NodeKernel.request

    def reset_stream(save):
        return json.dumps(json.loads(save) | {"streams": {"main": 1}})

    def flawed(self, message, timeout_sec=None):
        if side == "reads" and message.get("save"):
            message = {**message, "save": reset_stream(message["save"])}
        reply = request(self, message, timeout_sec)
        if side == "writes" and reply.get("save"):
            reply["save"] = reset_stream(reply["save"])
        return reply

    monkeypatch.setattr(node.NodeKernel, "request", flawed)
    [found] = checked(write_spec(tmp_path, **TICKER), *QUICK)["divergences"]
    assert found["field"].startswith("save.")
    assert "main" in found["field"]


def test_actions_are_shrunk_and_still_show_the_bug(tmp_path, monkeypatch):
    spec = copy_ashdeck(tmp_path)
    misread(monkeypatch, '"turn += 1"', '"turn += 1 + int(turn == 3)"')
    found = checked(spec, *QUICK, "--policy", "default")["divergences"][0]
    assert found["actions"] == [["endTurn"]] * 3
    assert found["step"] == 3 < found["found_at_step"]
    assert json.loads(playspec("run", spec, "--replay", found["replay"]).out)["turn"] == 4


@pytest.mark.deep
def test_a_bug_in_dungeon_sweeper_comes_out_as_a_short_replay_and_its_line(tmp_path, monkeypatch):
    # Neither the lock nor the search for a cause is at stake here, and both are slow.
    unlocked = shutil.ignore_patterns("*.lock.json")
    game = shutil.copytree(ROOT / "examples/dungeon_sweeper", tmp_path / "game", ignore=unlocked)
    monkeypatch.setattr(explainer, "NAMING_SEC_PER_HOST", 0)
    misread(monkeypatch, ".taken += lost", ".taken += lost + 1")
    flags = ("--hosts", "ts", "--seeds", "1", "--policy", "normal", "--preset", "level1")
    found = checked(game, *flags)["divergences"][0]
    line = Path(found["file"]).read_text("utf-8").splitlines()[found["line"] - 1]
    assert ".taken += lost" in line
    assert len(json.loads(Path(found["replay"]).read_text())["actions"]) == found["step"]
    assert found["step"] <= 8  # A whole round, after which the enemies first strike.


def test_faults_are_folded_by_place(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN)
    edit(spec, "fuel // 4", "4 // (fuel - 1)")
    [fault] = checked(spec, *QUICK, "--policy", "first")["failures"]
    assert (fault["kind"], fault["fault"], fault["runs"]) == ("fault", "division_by_zero", 5)
    assert (fault["seed"], fault["step"], fault["at"]) == (1, 3, "/verbs/burn/do/1")
    replayed = playspec("run", spec, "--replay", fault["replay"])
    assert (replayed.status, json.loads(replayed.out)["step"]) == (1, 3)


def test_a_scenario_fails_once_for_the_spec_or_on_the_host_that_breaks_it(tmp_path, monkeypatch):
    scenarios = [
        {"id": "wrong", "play": ["burn()"], "expect": ["fuel == 8"]},
        {"id": "rich", "given": ["fuel = 99"], "play": ["burn()"], "expect": ["fuel == 96"]},
    ]
    misread(monkeypatch, "secret += 2", "secret += 2 + int(fuel > 90)")
    result = checked(write_spec(tmp_path, **COUNTDOWN, scenarios=scenarios), *QUICK)
    failures = [(each["kind"], each["scenario"], each["host"]) for each in result["failures"]]
    assert failures == [("scenario", "wrong", "py"), ("scenario", "rich", "ts")]
    assert "secret is 3, not 2" in result["failures"][1]["message"]


def test_one_bug_that_breaks_many_scenarios_on_a_host_is_told_once(tmp_path, monkeypatch):
    scenarios = [{"id": f"s{n}", "play": ["burn()"]} for n in range(9)]
    misread(monkeypatch, "secret += 2", "secret += 3")
    out = playspec("check", write_spec(tmp_path, **COUNTDOWN, scenarios=scenarios), *QUICK).out
    assert out.count("goes differently on ts") == 1
    assert "8 more scenarios: s1, s2" in out


def test_a_port_that_crashes_on_one_seed_loses_only_that_run(tmp_path):
    port = countdown_port(
        tmp_path, "if seed == 2: sys.exit('no cheese')\n        half += seed == 4"
    )
    flags = ("--seeds", "1..5", "--policy", "first", "--hosts", "py", "--host", f"toy={port}")
    result = checked(write_spec(tmp_path, **COUNTDOWN), *flags, status=3)
    [failure] = result["failures"]
    assert (failure["kind"], failure["host"], failure["seed"]) == ("host", "toy", 2)
    assert "log: no cheese" in failure["details"]
    assert "it finished 4 of 5 runs" in failure["details"]
    assert [each["seed"] for each in result["divergences"]] == [4]


def test_a_port_that_always_hangs_is_dropped(tmp_path):
    port = countdown_port(tmp_path, "import time; time.sleep(99)")
    flags = ("--hosts", "py", "--host", f"toy={port}", "--timeout", "0.3")
    [failure] = checked(write_spec(tmp_path, **COUNTDOWN), *flags, status=3)["failures"]
    assert "hung" in failure["message"]
    assert failure["runs"] == 3


def test_a_difference_that_does_not_repeat_still_fails_with_the_ports_log(tmp_path):
    once = "half += 'seen' not in globals(); seen = print('warming up', file=sys.stderr)"
    flags = ("--seeds", "1", "--hosts", "py", "--host", f"toy={countdown_port(tmp_path, once)}")
    [found] = checked(write_spec(tmp_path, **COUNTDOWN), *flags)["divergences"]
    assert (found["repeats"], found["likely_cause"]) == (False, None)
    assert "warming up" in found["log"]


def test_no_more_seeds_are_played_after_giving_up(tmp_path, monkeypatch):
    def batch(machine, seeds, *_):
        return [{"end": "gave_up", "at": "/verbs/burn/do/0", "steps": 1} for _ in seeds]

    monkeypatch.setattr(units, "batch", batch)
    result = checked(write_spec(tmp_path, **COUNTDOWN), "--hosts", "py")
    [failure] = result["failures"]
    assert (result["runs"], failure["kind"], failure["at"]) == (1, "fault", "/verbs/burn/do/0")


def test_fuzzing_finds_what_the_seeds_miss(tmp_path, monkeypatch):
    knob = {"knob": {"value": 0, "min": 0, "max": 9}}
    spec = write_spec(tmp_path, **COUNTDOWN, params=knob)
    misread(monkeypatch, "secret += 2", "secret += 2 + knob // 5")
    checked(spec, *QUICK, status=0)
    [found] = checked(spec, *QUICK, "--fuzz", "50")["divergences"]
    assert (found["params"], found["step"], found["at"]) == ({"knob": 5}, 1, "/verbs/burn/do/2")
    assert playspec(*shlex.split(found["reproduce"])[1:]).status == 1


def test_a_page_that_logs_an_error_fails_the_playthrough(tmp_path, monkeypatch):
    build = runner.build_page
    flaw = "<script>throw new Error('planted')</script>"
    monkeypatch.setattr(runner, "build_page", lambda spec: build(spec) + flaw)
    flags = ("--seeds", "1", "--hosts", "web", "--report", tmp_path / "out")
    [failure] = checked(write_spec(tmp_path, **COUNTDOWN), *flags)["failures"]
    assert failure["kind"] == "playthrough"
    assert "console" in failure["message"]
    assert list((tmp_path / "out").glob("*.png"))


def test_a_host_that_cannot_start_or_skips_every_spec_is_no_pass(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN)
    skipper = countdown_port(tmp_path, on_load="reply = {'skip': 'not my game'}")
    for command, words in ((tmp_path / "absent", "could not start"), (skipper, "not my game")):
        result = checked(spec, "--hosts", "py", "--host", f"toy={command}", status=3)
        assert result["hosts"] == ["py"]
        assert words in result["failures"][0]["message"]


def test_without_the_kernel_each_host_that_needs_it_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(node, "KERNEL_BUNDLE", tmp_path / "absent.cjs")
    failures = checked(write_spec(tmp_path, **COUNTDOWN), "--seeds", "1", status=3)["failures"]
    assert [(each["host"], "is missing" in each["message"]) for each in failures] == [
        ("ts", True),
        ("web", True),
    ]


def test_without_a_spec_all_under_the_folder_are_checked_and_bad_input_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert playspec("check").status == 2
    write_spec("games/a", id="a", **COUNTDOWN)
    write_spec("node_modules/b", id="b")
    write_spec(".hidden", id="c")
    assert [each["id"] for each in playspec("check", *QUICK, "--json").json["specs"]] == ["a"]
    write_spec("bad", verb={})
    outcome = playspec("check", "--hosts", "py", "--host", "toy=./absent", "--json")
    assert outcome.status == 2
    assert outcome.json["errors"][0]["file"] == "bad/play_spec.json"


def test_coverage_lists_what_no_run_reached(tmp_path):
    spec = write_spec(
        tmp_path,
        tables={"Card": ["used", "idle"]},
        state={"n": "int", "card": "Card"},
        verbs={
            "go": {"do": ["card = Card.used", "if n > 9:", "  n = 0", "n += 1"]},
            "never": {"when": "n > 9"},
        },
        rules=[{"id": "always", "do": "n += 0"}, {"id": "rare", "when": "n > 9", "do": "n = 1"}],
        goals=[{"id": "done", "when": "n == 2", "won": True}],
    )
    coverage = checked(spec, *QUICK, "--coverage", status=0)["coverage"]
    assert "/verbs/never/when: `>` with its sides equal" in coverage["unreached"].pop("edges")
    assert coverage["unreached"] == {
        "verbs": ["never"],
        "rules": ["rare"],
        "goals": [],
        "rows": ["Card.idle"],
        "lines": ["/verbs/go/do/2", "/rules/1/do"],
    }
    assert "never reached: line n = 0" in playspec("check", spec, *QUICK, "--coverage").out


def test_a_row_is_reached_as_the_value_of_a_cell_a_field_or_an_event(tmp_path):
    cards = {"columns": {"kind": "Kind"}, "rows": [{"id": "only", "kind": "cell"}]}
    lines = [
        "let a = kind",
        "kind = Card.only.kind",
        "for i, k in Kind:",
        "  if i == 2: emit saw(k)",
    ]
    spec = write_spec(
        tmp_path,
        tables={"Kind": ["start", "cell", "emitted", "looped"], "Card": cards},
        state={"kind": "Kind"},
        verbs={"go": {"do": lines}},
        feedback={"saw": {"args": ["what: Kind"]}},
        goals=[{"id": "done", "when": "steps == 1", "won": True}],
    )
    coverage = checked(spec, "--hosts", "py", "--seeds", "1", "--coverage", status=0)["coverage"]
    assert coverage["unreached"]["rows"] == ["Kind.looped"]
