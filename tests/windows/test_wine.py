"""The installed package on Windows' own Python and Node. No browser starts under Wine."""

import contextlib
import json
import shutil
import subprocess

import pytest

from support import wine
from support.cli import Outcome, playspec, write_spec
from support.paths import ASHDECK
from support.planted import COUNTDOWN, countdown_port, edit, write_config

pytestmark = pytest.mark.windows

PLAYSPEC = ["wine", wine.PYTHON, "-m", "playspec.cli"]


@pytest.fixture(scope="module", autouse=True)
def installed():
    wine.install()
    wine.start()
    yield
    wine.stop()


@pytest.fixture
def game(tmp_path):
    return shutil.copytree(ASHDECK, tmp_path / "Zoë's 游戏")


def run(folder, *command):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=wine.environment(),
        input=b"",
        capture_output=True,
        timeout=600,
    )
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))


def on_windows(folder, *arguments):
    return run(folder, *PLAYSPEC, *arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        ("run", ".", "--seeds", "1..3"),
        ("run", ".", "--seeds", "1..3", "--host", "ts"),
        ("simulate", ".", "--runs", 30_000, "--jobs", 2, "--json"),
        ("sweep", ".", "--vary", "enemyAttack=14..16:2", "--runs", 300, "--json"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_the_output_is_that_of_this_machine(game, monkeypatch, arguments):
    monkeypatch.chdir(game)
    here, there = playspec(*arguments), on_windows(game, *arguments)
    assert here.status == 0
    assert (there.status, there.out) == (0, here.out), there.err


def test_a_new_game_is_checked_built_and_held_to_its_lock(tmp_path):
    assert on_windows(tmp_path, "init", "my game").status == 0
    game = tmp_path / "my game"
    check = ("check", "--locked", "--hosts", "py,ts", "--seeds", "1..20", "--jobs", 2)
    export = ("export", ".", "--to", "python", "-o", "out\\game.py")
    for arguments in (("validate", "."), check, export, ("build", ".", "-o", "out\\page.html")):
        outcome = on_windows(game, *arguments)
        assert outcome.status == 0, outcome.err
    assert playspec("build", game, "-o", tmp_path / "page.html").status == 0
    assert (game / "out" / "page.html").read_bytes() == (tmp_path / "page.html").read_bytes()
    assert playspec("check", game, "--locked", "--hosts", "py").status == 0


def test_a_lock_from_another_system_holds_with_windows_line_ends(game):
    for file in game.glob("*.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    check = ("check", "--locked", "--hosts", "py,ts", "--seeds", "1..5")
    assert "lock held" in on_windows(game, *check).out
    edit(game / "play_spec.json", '"value": 50', '"value": 51')
    assert on_windows(game, *check).status == 1


def port_beside_its_project(folder, on_run="pass"):
    project = folder / "my game"
    write_spec(project, **COUNTDOWN)
    (project / "bin").mkdir()
    countdown_port(project / "bin", on_run)
    (project / "bin" / "host.cmd").write_text('@python "%~dp0port.py"\r\n')
    return project


@pytest.mark.parametrize("command", ["bin\\host", ["bin/host.cmd"], "python bin\\port.py"])
def test_a_ports_program_is_found_from_its_folder(tmp_path, command):
    write_config(port_beside_its_project(tmp_path), 'hosts = ["py", "toy"]', toy=command)
    outcome = on_windows(tmp_path, "check", "my game", "--seeds", "1..3", "--json")
    assert outcome.status == 0, outcome.out
    assert "toy" in outcome.json["specs"][0]["hosts"]


def test_the_command_that_reproduces_a_divergence_runs_in_cmd(tmp_path):
    project = port_beside_its_project(tmp_path, "half += seed == 2")
    host = f'toy=python "{wine.windows_path(project)}\\bin\\port.py"'
    flags = ("--hosts", "py", "--host", host, "--seeds", "1..3", "--policy", "first", "--json")
    [found] = on_windows(tmp_path, "check", "my game", *flags).json["specs"][0]["divergences"]
    (tmp_path / "playspec.cmd").write_text("@python -m playspec.cli %*\r\n")
    (tmp_path / "again.cmd").write_text(f"@{found['reproduce']} --json\r\n")
    again = json.loads(run(tmp_path, "wine", "cmd", "/c", "again.cmd").out)
    assert [it["seed"] for it in again["specs"][0]["divergences"]] == [2]


def test_a_read_only_file_is_named_and_nothing_is_left_beside_it(game):
    (game / "page.html").write_text("checked in")
    (game / "page.html").chmod(0o444)
    before = sorted(game.iterdir())
    outcome = on_windows(game, "build", ".", "-o", "page.html")
    assert (outcome.status, "read-only" in outcome.err) == (2, True)
    assert sorted(game.iterdir()) == before


def test_a_second_play_takes_another_port(game):
    with contextlib.ExitStack() as stack:
        lines = []
        for _ in range(2):
            command = [*PLAYSPEC, "play", ".", "--no-open"]
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            server = subprocess.Popen(command, cwd=game, env=wine.environment(), **pipes)
            stack.callback(server.kill)
            lines.append(server.stdout.readline())
    assert all(line.startswith(b"playing at") for line in lines)
    assert lines[0] != lines[1]
