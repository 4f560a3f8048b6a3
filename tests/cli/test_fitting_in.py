"""`init` and its workflow, the pre-commit hooks, and the pytest plugin."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from support.cli import playspec, write_spec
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


def test_init_overwrites_nothing(project):
    (project / "play_spec.json").write_text("mine")
    assert playspec("init").status == 2
    assert (project / "play_spec.json").read_text() == "mine"


def test_the_workflows_check_passes_and_then_fails_on_a_change_of_play(project, tmp_path):
    job = yaml.safe_load((project / ".github/workflows/playspec.yml").read_text())["jobs"]["check"]
    assert job["env"]["PLAYSPEC_SOURCE"] == f"git+{SOURCE}"
    [script] = [step["run"] for step in job["steps"] if "playspec check" in step.get("run", "")]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    subprocess.run(["sh", "-ec", script], env={**os.environ, "PATH": path, **github}, check=True)
    assert "lock held" in (tmp_path / "summary.md").read_text("utf-8")
    assert (project / job["steps"][-1]["with"]["path"] / "index.html").is_file()
    edit(project / "play_spec.json", '"value": 12', '"value": 13')
    outcome = playspec(*shlex.split(script)[1:], "--hosts", "py", **github)
    assert (outcome.status, "::error" in outcome.out) == (1, True)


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
    edit(project / "play_spec.json", '"value": 12', '"value": 13')
    assert list(statuses()) == [0, 1]
    edit(project / "play_spec.json", '"value": 13', '"value": 1.3')
    assert list(statuses()) == [2, 2]


def test_pytest_collects_scenarios_hosts_and_the_lock(tmp_path):
    scenarios = [{"id": "good", "play": ["burn()"]}, {"id": "bad", "expect": ["fuel == 0"]}]
    playspec("lock", write_spec(tmp_path, **COUNTDOWN, scenarios=scenarios))
    port = countdown_port(tmp_path, "half += len(request['actions']) >= 4")
    write_config(tmp_path, "", toy=port)
    flags = ["-v", "--playspec-hosts", "ts,toy", "--playspec-seeds", "1..3"]
    out = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *flags],
        cwd=tmp_path,
        env={**os.environ, "XDG_CACHE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    ).stdout
    assert dict(re.findall(r"^play_spec.json::(\S+) (\w+)", out, re.M)) == {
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
