"""A spec that nests as deep as it may, in every way at once, runs in every host and build."""

import runpy

import pytest

from support.cli import playspec, write_spec

DEEP = 100


def deepest():
    headers = [f"for i{k} in [1]:" if k % 2 else "if n >= 0:" for k in range(DEEP)]
    block = [" " * k + header for k, header in enumerate(headers)]
    total = "min(9, 1 + " * (DEEP - 1) + "main.roll(0, 1)" + ")" * (DEEP - 1)
    widget = {"type": "stat", "value": "nest"}
    for _ in range(48):
        widget = {"type": "panel", "widgets": [widget]}
    return {
        "params": {"size": {"value": 1, "min": 1, "max": 2}},
        "records": {f"R{k}": [f"x: R{k + 1}" if k + 1 < DEEP else "x: int"] for k in range(DEEP)},
        "state": {"n": "int", "nest": "[" * DEEP + "int" + "]" * DEEP, "chain": "R0"},
        "verbs": {
            "go": {
                "when": "not " * (DEEP - 2) + "n >= 0",
                "do": [
                    f"nest = {'[' * DEEP}n{']' * DEEP}",
                    *block,
                    f"{' ' * DEEP}n += {total}",
                    f"chain{'.x' * DEEP} = n",
                ],
            }
        },
        "goals": [{"id": "end", "when": "steps == 2", "won": True}],
        "digest": {"n": "n", "nest": "nest", "chain": "chain"},
        "scenarios": [{"id": "kept", "play": ["go()", "reload"], "expect": ["n == 9"]}],
        "view": {"widgets": [widget]},
    }


@pytest.fixture(autouse=True)
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_spec(".", **deepest())


@pytest.mark.parametrize(
    "command",
    [
        "check --seeds 1 --policy first --coverage",
        pytest.param("run --trace --json", marks=pytest.mark.deep),
        "simulate --runs 9",
        "solve",
        pytest.param("explore", marks=pytest.mark.deep),
    ],
)
def test_a_command(command):
    name, *flags = command.split()
    result = playspec(name, ".", *flags)
    assert result.status == 0, result.err + result.out


def test_a_save_file_from_the_python_export(spec):
    assert playspec("export", ".", "--to", "python", "-o", "game.py").status == 0
    game = runpy.run_path("game.py")["Game"]()
    game.act("go")
    spec.with_name("save.json").write_text(game.save())
    assert playspec("migrate", ".", "save.json").out == game.save() + "\n"
