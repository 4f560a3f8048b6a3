"""A pass says what it did not compare, and a known failure excuses only what it names."""

import json
from pathlib import Path

import pytest

from playspec._workers import node
from playspec.conformance._check import saves
from playspec.web._playthrough import runner
from support.cli import playspec, write_spec
from support.planted import COUNTDOWN, countdown_port, misread, write_config

KNOB = {"params": {"knob": {"value": 0, "min": 0, "max": 9}}, "presets": {"hard": {"knob": 1}}}
ALONE = ("--hosts", "py", "--seeds", "1..3")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checked(*flags, status=0):
    outcome = playspec("check", *flags, "--json")
    assert outcome.status == status, outcome.out
    return outcome.json["specs"][0]


def excuse(host, entry="", **ports):
    known = f'[[known_failures]]\nhost = "{host}"\nreason = "r"\n{entry}'
    write_config(".", f'seeds = "1..3"\nhosts = ["{host}"]\n{known}', **ports)


@pytest.mark.parametrize("entry", ["seeds = 2", 'policy = "first"\npreset = "hard"'])
def test_a_known_failure_leaves_fuzzing_on(tmp_path, entry):
    write_spec(".", **COUNTDOWN, **KNOB)
    bug = "knob = request['params']['knob']; half += knob > 4 or (seed, knob) == (2, 1)"
    excuse("toy", entry, toy=countdown_port(tmp_path, bug))
    flags = ("--policy", "first")
    assert checked(*flags)["excused"] == {"toy": 1}
    [found] = checked(*flags, "--fuzz", "50", status=1)["divergences"]
    assert found["params"]["knob"] > 4


def test_fuzzing_spares_the_seeds_of_a_known_failure(tmp_path):
    write_spec(".", **COUNTDOWN)
    excuse("toy", "seeds = 0", toy=countdown_port(tmp_path, "half += seed == 0"))
    result = checked("--fuzz", "30")
    assert "fuzzed runs on toy that known failures cover" in result["not_checked"]
    assert any("covers nothing that was played" in each for each in result["warnings"])


def test_a_known_failure_leaves_saves_on(monkeypatch):
    write_spec(".", **COUNTDOWN, **KNOB)
    excuse("ts", 'preset = "hard"')
    misread(monkeypatch, "secret += 2", "secret += 2 + knob")
    assert "skipped under policy first, preset hard on ts" in " ".join(checked()["warnings"])
    request = node.NodeKernel.request

    def flawed(self, *arguments):
        reply = request(self, *arguments)
        return reply | {"save": reply["save"] + " "} if reply.get("save") else reply

    monkeypatch.setattr(node.NodeKernel, "request", flawed)
    assert checked(status=1)["divergences"][0]["field"] == "save"


def test_a_known_failure_leaves_the_playthrough_on(monkeypatch):
    write_spec(".", **COUNTDOWN, **KNOB)
    excuse("web", 'preset = "hard"')
    misread(monkeypatch, "secret += 2", "secret += 2 + knob")
    build = runner.build_page
    monkeypatch.setattr(runner, "build_page", lambda spec: build(spec) + "<script>boom()</script>")
    result = checked("--report", "out", status=1)
    assert result["excused"] == {"web": 6}
    assert [each["kind"] for each in result["failures"]] == ["playthrough"]


def test_a_host_that_finished_no_run_has_not_played(tmp_path):
    write_spec(".", **COUNTDOWN)
    excuse("toy", toy=countdown_port(tmp_path, "sys.exit(1)"))
    result = checked("--policy", "first", status=3)
    assert result["hosts"] == ["py"]
    assert "finished none" in result["failures"][0]["message"]


def test_a_skipped_save_check_says_so(monkeypatch):
    write_spec(".", **COUNTDOWN)
    monkeypatch.setattr(saves, "MAX_STATE_CHARS", 5)
    [warning] = checked(*ALONE, "--policy", "first")["warnings"]
    assert "the save check was skipped" in warning


def test_a_shard_with_no_seeds_says_so():
    write_spec(".", **COUNTDOWN)
    result = checked(*ALONE, "--shard", "4/5", "--report", "out")
    assert result["warnings"] == ["shard 4/5 has no seeds, so it compared no run"]
    assert '<skipped message="it played no seeds"' in Path("out/junit.xml").read_text()


def test_a_replay_with_an_illegal_action_says_so_and_is_compared_up_to_it(tmp_path):
    write_spec(".", **COUNTDOWN)
    header = {"format": "playspec-replay/1", "spec": "game", "version": 1, "seed": 1, "params": {}}
    Path("r.json").write_text(json.dumps(header | {"actions": [["burn"], ["fly"], ["burn"]]}))
    flags = ("--hosts", "py", "--replay", "r.json")
    [warning] = checked(*flags)["warnings"]
    assert "step 2, fly(), is illegal and refused; the 1 action after it" in warning
    port = countdown_port(tmp_path, "half += len(request['actions'])")
    assert checked(*flags, "--host", f"toy={port}", status=1)["divergences"][0]["step"] == 1


def test_a_pass_lists_what_it_left_out(tmp_path):
    scenarios = [{"id": "rich", "given": ["fuel = 99"], "expect": ["fuel == 99"]}, {"id": "idle"}]
    metrics = {"never": {"value": "fuel", "when": "fuel > 99"}}
    targets = [{"id": "vague", "metric": "never", "min": 1}]
    write_spec(".", **COUNTDOWN, **KNOB, scenarios=scenarios, metrics=metrics, targets=targets)
    settings = 'seeds = 1\npolicies = ["first"]\npresets = []\nmax_steps = 2\nhosts = ["toy"]'
    write_config(".", settings, toy=countdown_port(tmp_path), lua="absent")
    outcome = playspec("check")
    assert outcome.status == 0
    assert outcome.out.splitlines()[1] == (
        "  not checked: port lua; policy random; preset hard; "
        "the end of 1 unfinished run; "
        "changes of play, as there is no lock; undecided target vague"
    )
    assert "not checked on toy: 1 scenario: rich (" in outcome.out
    assert "1 of 1 runs unfinished" not in outcome.err  # `first` is not meant to end a game.
    assert "unfinished at 2 steps (seed 1)" in playspec("check", "--policy", "random").err
    assert "nothing is expected of the outcome in scenario idle" in outcome.err


def test_specs_that_the_search_passes_over_are_named():
    write_spec("a", **COUNTDOWN)
    write_spec(".drafts", id="draft")
    write_spec("node_modules/b", id="b")
    Path("a/winter.json").write_text('{"extends": "play_spec.json"}')
    Path("a/tsconfig.json").write_text('{"extends": "./absent.json"}')
    Path("play_spec.lock.json").write_text("{}")
    specs, lock = playspec("check", *ALONE, "--json").json["warnings"]
    assert specs.startswith("not checked: .drafts/play_spec.json, a/winter.json (")
    assert lock.startswith("not checked: play_spec.lock.json,")
