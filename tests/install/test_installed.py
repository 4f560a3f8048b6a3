"""playspec as a user gets it: from a wheel or a git URL, outside the checkout, with no Node."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from support.paths import ROOT

UV = str(Path(sys.executable).with_name("uv"))
PINS = ("--constraints", ROOT / "requirements.txt")


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's files, without bundles or packages, as one commit."""
    folder = tmp_path_factory.mktemp("repository")
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], [*author, "commit", "-qm", "All"]):
        run("git", *arguments, cwd=folder)
    return folder


def check_a_new_game(requirement, folder, python=sys.executable, versions=PINS):
    """Gives a function that runs the installed command in the new game's folder."""
    run(UV, "venv", "--python", python, "env", cwd=folder)
    run(UV, "pip", "install", "--python", "env", *versions, requirement, cwd=folder)

    # A PATH with the system's programs but no Node, which playspec must then bring.
    programs = folder / "programs"
    programs.mkdir()
    for entry in map(Path, os.environ["PATH"].split(os.pathsep)):
        for program in entry.glob("*"):
            if (
                program.name not in ("node", "nodejs")
                and not (programs / program.name).is_symlink()
            ):
                (programs / program.name).symlink_to(program)
    env = os.environ | {"PATH": str(programs), "GITHUB_ACTIONS": ""}

    playspec = folder / "env" / "bin" / "playspec"
    run(playspec, "init", "my game", cwd=folder, env=env)
    arguments = ["check", "--locked", "--seeds", "1..5", "--report", "out", "--json"]
    result = json.loads(run(playspec, *arguments, cwd=folder / "my game", env=env))
    assert result["ok"]
    assert result["specs"][0]["hosts"] == ["py", "ts", "web"]
    return lambda *arguments: run(playspec, *arguments, cwd=folder / "my game", env=env)


def use_every_dependency(playspec):
    playspec("check", "--hosts", "py", "--seeds", "1..2", "--fuzz", "10")
    playspec("simulate", ".", "--runs", "200")
    playspec("report", ".", "--runs", "100", "-o", "report.html")
    playspec("diff", ".", ".")


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    (built,) = folder.glob("*.whl")
    return built


@pytest.mark.deep
def test_with_the_lowest_versions_allowed(wheel, tmp_path):
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    versions = ("--resolution", "lowest-direct", *needs)
    use_every_dependency(check_a_new_game(wheel, tmp_path, versions=versions))


@pytest.mark.deep
def test_with_the_newest_python_and_packages(wheel, tmp_path):
    run("micromamba", "create", "-qy", "-c", "conda-forge", "-p", "./new", "python", cwd=tmp_path)
    python = tmp_path / "new" / "bin" / "python"
    run(python, "-c", "import sys; assert sys.version_info >= (3, 14)", cwd=tmp_path)
    use_every_dependency(check_a_new_game(wheel, tmp_path, python, versions=()))


@pytest.mark.deep
def test_from_a_wheel(wheel, tmp_path):
    assert {
        name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if "-" not in name
    } == {"playspec"}
    check_a_new_game(wheel, tmp_path)


def test_from_a_git_url(repository, tmp_path):
    playspec = check_a_new_game(f"git+{repository.as_uri()}", tmp_path)
    playspec("init", "season", "--example", "lucky_dice")
    playspec("validate", "season/harvest")
    workflow = tmp_path / "my game" / ".github" / "workflows" / "playspec.yml"
    assert repository.as_uri() in workflow.read_text(encoding="utf-8")
