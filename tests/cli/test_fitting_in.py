"""`init` and its workflow, the pre-commit hooks, and the pytest plugin."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock

import jsonschema
import pytest
import yaml

from playspec.conformance import _pytest_plugin
from support.cli import playspec, write_spec
from support.git import commit_all
from support.paths import ROOT
from support.planted import COUNTDOWN, countdown_port, edit, write_config

SOURCE = "https://example.invalid/tools/playspec.git@v1"


@pytest.fixture
def project(tmp_path, monkeypatch):
    assert playspec("init", tmp_path / "new game", "--from", SOURCE).status == 0
    monkeypatch.chdir(tmp_path / "new game")
    return Path()


def test_the_starter_is_the_tutorials_game_with_its_schema(project):
    spec = json.loads((project / "play_spec.json").read_text("utf-8"))
    jsonschema.validate(spec, json.loads((project / spec.pop("$schema")).read_text("utf-8")))
    tutorial = json.loads((ROOT / "examples/treasure_dive/play_spec.json").read_text("utf-8"))
    tutorial.pop("$schema", None)
    assert spec == tutorial
    for name in ("rules.play", "finds.csv"):
        example = ROOT / "examples/treasure_dive" / name
        assert (project / name).read_text("utf-8-sig") == example.read_text("utf-8")


def test_init_overwrites_nothing(project):
    (project / "play_spec.json").write_text("mine")
    assert playspec("init").status == 2
    assert (project / "play_spec.json").read_text() == "mine"


def test_an_example_is_copied_whole_and_holds_its_lock(tmp_path):
    outcome = playspec("init", tmp_path, "--example", "ashdeck", "--json")
    assert (tmp_path / "ports/lua/host.lua").as_posix() in outcome.json["files"]
    for file in map(Path, outcome.json["files"]):
        original = ROOT / "examples/ashdeck" / file.relative_to(tmp_path)
        assert file.read_bytes() == original.read_bytes()
    assert playspec("check", tmp_path, "--locked", "--hosts", "py", "--seeds", "1").status == 0


def test_an_example_overwrites_nothing_and_leaves_nothing(tmp_path):
    (tmp_path / "rules.play").write_text("mine")
    outcome = playspec("init", tmp_path, "--example", "treasure_dive")
    assert (outcome.status, "already there" in outcome.err) == (2, True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["chess", "", "../examples/ashdeck"])
def test_an_unknown_example_gives_the_list(tmp_path, name):
    outcome = playspec("init", tmp_path / "new", "--example", name)
    assert (outcome.status, "ashdeck, deck_builder" in outcome.err) == (2, True)
    assert not (tmp_path / "new").exists()


def test_the_workflows_check_passes_and_then_fails_on_a_change_of_play(project, tmp_path):
    write_config(project, 'seeds = "1..5"')
    job = yaml.safe_load((project / ".github/workflows/playspec.yml").read_text())["jobs"]["check"]
    assert job["env"]["PLAYSPEC_SOURCE"] == f"git+{SOURCE}"
    [script] = [step["run"] for step in job["steps"] if "playspec check" in step.get("run", "")]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    subprocess.run(["sh", "-ec", script], env={**os.environ, "PATH": path, **github}, check=True)
    assert "lock held" in (tmp_path / "summary.md").read_text("utf-8")
    assert (project / job["steps"][-1]["with"]["path"] / "index.html").is_file()
    edit(project / "rules.play", "tank = 12", "tank = 13")
    outcome = playspec(*shlex.split(script)[1:], "--hosts", "py", **github)
    assert (outcome.status, "::error" in outcome.out) == (1, True)


def test_the_workflow_shows_the_diff_in_a_shallow_checkout(project, tmp_path):
    def git(*words):
        subprocess.run(["git", *map(str, words)], check=True, capture_output=True)

    base = "$(false)'main"
    write_config(project, "seeds = 1")
    write_spec("old", **COUNTDOWN)
    commit_all(project)
    git("branch", base)
    git("rm", "-r", "old")
    write_spec("a `new` $one", **COUNTDOWN)
    edit(project / "rules.play", "tank = 12", "tank = 13")
    commit_all(project)
    git("clone", "--depth=1", project.resolve().as_uri(), tmp_path / "checkout")
    job = yaml.safe_load((project / ".github/workflows/playspec.yml").read_text())["jobs"]["check"]
    assert not any("${{" in step.get("run", "") for step in job["steps"])
    [script] = [step["run"] for step in job["steps"] if "playspec diff" in step.get("run", "")]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    github = {"GITHUB_BASE_REF": base, "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    environment = {**os.environ, "PATH": path, **github}
    subprocess.run(["sh", "-ec", script], cwd=tmp_path / "checkout", env=environment, check=True)
    new, changed, removed = (tmp_path / "summary.md").read_text("utf-8").split("\n---\n")[1:]
    assert "    a `new` $one/play_spec.json\n\nThis spec is new" in new
    assert "Play changed in" in changed
    assert "    old/play_spec.json\n\nThis spec was removed" in removed


def test_the_pre_commit_hooks_pass_and_fail(project):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    write_config(project, "seeds = 1")

    def statuses():
        for hook in hooks:
            files = [file for file in project.iterdir() if re.search(hook["files"], file.name)]
            assert files
            arguments = files if hook.get("pass_filenames", True) else []
            yield playspec(*shlex.split(hook["entry"])[1:], *arguments).status

    assert list(statuses()) == [0, 0]
    edit(project / "rules.play", "tank = 12", "tank = 13")
    assert list(statuses()) == [0, 1]
    edit(project / "rules.play", "tank = 13", "tank = 1.3")
    assert list(statuses()) == [2, 2]


def test_under_pytest_6_the_plugin_minds_only_projects_that_have_specs(monkeypatch):
    monkeypatch.delattr(pytest, "StashKey")
    config = mock.Mock(getini=lambda _: ["play_spec.json"])
    _pytest_plugin.pytest_configure(config)
    [plugin], _ = config.pluginmanager.register.call_args
    monkeypatch.undo()
    assert not hasattr(_pytest_plugin, "pytest_collect_file")
    parent = mock.Mock(config=config)
    assert plugin.pytest_collect_file(path="test_a.py", parent=parent) is None
    with pytest.raises(pytest.UsageError, match="pytest 7"):
        plugin.pytest_collect_file(path="play_spec.json", parent=parent)


def run_pytest(folder, hosts):
    flags = [
        "-v",
        "-Werror",
        "-p",
        "no:asyncio",
        "--playspec-hosts",
        hosts,
        "--playspec-seeds",
        "1..3",
    ]
    out = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *flags],
        cwd=folder,
        env={**os.environ, "XDG_CACHE_HOME": str(folder)},
        capture_output=True,
        text=True,
    ).stdout
    return out, dict(re.findall(r"^play_spec.json::(\S+) (\w+)", out, re.M))


def test_pytest_passes_nothing_that_check_would_fail(tmp_path):
    targets = [{"id": "long", "metric": "steps", "min": 99, "hard": True}]
    write_spec(tmp_path, **COUNTDOWN, targets=targets, scenarios=[{"id": "idle"}])
    ports = {}
    for name, flaw in {
        "shy": {"on_load": "reply = {'skip': 'not my game'}"},
        "off": {"on_run": "half += seed == 2"},
    }.items():
        (tmp_path / name).mkdir()
        ports[name] = countdown_port(tmp_path / name, **flaw)
    known = '[[known_failures]]\nhost = "off"\nreason = "r"\n'
    write_config(tmp_path, f'{known}seeds = 2\n{known}scenario = "idle"', **ports)
    out, verdicts = run_pytest(tmp_path, "shy,off")
    assert verdicts == {
        "scenario[idle-py]": "PASSED",
        "seeds[py]": "PASSED",
        "scenario[idle-shy]": "SKIPPED",
        "seeds[shy]": "FAILED",
        "scenario[idle-off]": "FAILED",
        "seeds[off]": "XFAIL",
        "targets": "FAILED",
    }
    assert "_ targets of play_spec.json _" in out
    assert "nothing is expected of the outcome in scenario idle" in out
    assert "there is no lock" in out


def test_pytest_collects_scenarios_hosts_and_the_lock(tmp_path):
    scenarios = [{"id": "good", "play": ["burn()"]}, {"id": "bad", "expect": ["fuel == 0"]}]
    assert playspec("lock", write_spec(tmp_path, **COUNTDOWN, scenarios=scenarios)).status == 0
    port = countdown_port(tmp_path, "half += len(request['actions']) >= 4")
    write_config(tmp_path, "", toy=port)
    out, verdicts = run_pytest(tmp_path, "ts,toy")
    assert verdicts == {
        "scenario[good-py]": "PASSED",
        "scenario[bad-py]": "FAILED",
        "seeds[py]": "PASSED",
        "scenario[good-ts]": "PASSED",
        "scenario[bad-ts]": "FAILED",
        "seeds[ts]": "PASSED",
        "scenario[good-toy]": "PASSED",
        "scenario[bad-toy]": "FAILED",
        "seeds[toy]": "FAILED",
        "lock": "PASSED",
    }
    assert "toy differs from the reference at step 4, in half" in out
