"""Ashdeck in Lua and under headless Godot, really run."""

import shlex

import pytest

from support.cli import playspec
from support.paths import EXAMPLES

PORTS = EXAMPLES / "ashdeck/ports"
COMMANDS = {
    "lua": ["lua5.4", str(PORTS / "lua/host.lua")],
    "luajit": ["luajit", str(PORTS / "lua/host.lua")],
    "godot": [
        *("godot3-server", "--path", str(PORTS / "godot")),
        *("--script", "host.gd", "--playspec={address}"),
    ],
}


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize(
    ("flags", "seeds"),
    [(["--seeds", "1..4,9007199254740991"], 5), pytest.param([], 204, marks=pytest.mark.deep)],
)
def test_the_port_agrees(name, flags, seeds, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    host = f"{name}={shlex.join(COMMANDS[name])}"
    result = playspec(
        *("check", EXAMPLES / "ashdeck", EXAMPLES / "drift_probe"),
        *("--hosts", "py", "--host", host, "--json", *flags),
    )
    ashdeck, probe = result.json["specs"]
    assert result.status == 0, result.out
    assert ashdeck["hosts"] == ["py", name]
    assert ashdeck["runs"] >= 6 * seeds
    assert (len(ashdeck["compared"][name]), ashdeck["scenarios_run"][name]) == (8, 2)
    assert probe["hosts"] == ["py"]
