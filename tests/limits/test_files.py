"""No command reads outside a spec's project, writes over the spec, or leaves half a file."""

import os
from pathlib import Path

import pytest

from playspec.sim import Game
from playspec.spec import load
from support.cli import playspec, write_spec
from support.git import commit_all
from support.planted import COUNTDOWN

SECRET = '{"doc": "the secret", "oops": 1}'
WRITERS = {
    "build": ["build", "game"],
    "python": ["export", "game", "--to", "python"],
    "typescript": ["export", "game", "--to", "typescript"],
    "migrate": ["migrate", "game", "save.json"],
    "report": ["report", "game", "--runs", "10", "--hosts", "py"],
}


@pytest.fixture
def spec(tmp_path, monkeypatch):
    """In a repository, with a part inside it and a secret outside."""
    (tmp_path / "secret.json").write_text(SECRET)
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    path = write_spec("game", **COUNTDOWN, include=["part.json"])
    path.with_name("part.json").write_text("{}")
    Path("save.json").write_text(Game(load(path)).save())
    Path(".git").mkdir()
    return path


def files():
    return {it: it.read_bytes() for it in Path("..").rglob("*") if it.is_file()}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("output", ["game/part.json", "new/../game/play_spec.json", "link.txt"])
def test_no_output_overwrites_the_spec(spec, writer, output):
    Path("link.txt").symlink_to(spec)
    before = files()
    assert playspec(*WRITERS[writer], "-o", output).status == 2
    assert files() == before


@pytest.mark.parametrize(
    ("command", "link", "target"),
    [
        (WRITERS["build"], "game.html", "../secret.json"),
        (WRITERS["report"], "game.report.html", "../secret.json"),
        (["check", "--hosts", "py", "--report", "."], "index.html", "../secret.json"),
        (["lock", "game"], "game/play_spec.lock.json", "../../secret.json"),
        (["lock", "game"], "game/play_spec.lock.json", "play_spec.json"),
    ],
)
def test_an_output_that_nobody_named_follows_no_link(spec, command, link, target):
    Path(link).symlink_to(target)
    before = files()
    assert playspec(*command).status == 2
    assert files() == before


@pytest.mark.parametrize(
    ("command", "failure"),
    [
        *(([*it, "-o", "old.txt"], KeyboardInterrupt) for it in WRITERS.values()),
        (["lock", "game"], KeyboardInterrupt),
        (["lock", "game"], OSError("disk full")),
        (["init", "fresh"], KeyboardInterrupt),
        (["init", "fresh"], OSError("disk full")),
    ],
)
def test_a_write_that_breaks_off_changes_nothing(spec, monkeypatch, command, failure):
    for old in ("old.txt", "game/play_spec.lock.json"):
        if command[0] != "report" or old == "old.txt":
            Path(old).write_text("old")
    before, writes = files(), []

    def fsync(_):
        writes.append(1)
        if command[0] != "init" or len(writes) == 3:
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    try:
        assert playspec(*command).status in (2, 130)
    except KeyboardInterrupt:
        assert failure is KeyboardInterrupt
    assert writes
    assert files() == before


@pytest.mark.parametrize("name", ["part.json", "play_spec.lock.json", "playspec.toml"])
def test_a_pipe_is_not_waited_for(spec, name):
    spec.with_name(name).unlink(missing_ok=True)
    os.mkfifo(spec.with_name(name))
    result = playspec("check", "--hosts", "py")
    assert (result.status, "not a regular file" in result.err) == (2, True)


@pytest.mark.parametrize("link", ["../../secret.json", "link.json", "folder/secret.json"])
@pytest.mark.parametrize("key", ["extends", "include"])
def test_neither_a_file_nor_a_revision_reaches_outside(spec, key, link):
    spec.with_name("link.json").symlink_to("../../secret.json")
    spec.with_name("folder").symlink_to("../..")
    write_spec("game", **{key: link if key == "extends" else [link]})
    write_spec("sound", **COUNTDOWN)
    commit_all(".")
    for old in ("game", "HEAD:game"):
        result = playspec("diff", old, "sound")
        assert result.status == 2
        assert "the secret" not in result.err
        assert "oops" not in result.err


def test_a_revision_is_never_an_option_of_git(spec):
    commit_all(".")
    assert playspec("diff", "--", "--output=planted:game", "game").status == 2
    assert not Path("planted").exists()
