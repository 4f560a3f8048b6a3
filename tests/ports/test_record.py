"""Recorded cases, played by a Lua test file with no Python."""

import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

from playspec.conformance import _ports
from support.cli import playspec, write_spec
from support.paths import EXAMPLES
from support.ports import COUNTER, lua_port

FEW = ("--seeds", "1", "--policy", "random")


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    file = tmp_path_factory.mktemp("recorded") / "cases.jsonl"
    assert playspec("record", EXAMPLES / "ashdeck", "-o", file, *FEW).status == 0
    return file


def lines_of(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (("MULTIPLIER = 48271", "MULTIPLIER = 69621"), None),
        (
            ('"attacked", wound', '"attacked", 9'),
            "FAIL scenario block_soaks_first: at step 1, events",
        ),
        (("self.turn > self.params.turnLimit", "self.turn > 10"), "FAIL edge run"),
        (("over = self.over, won", "over = false, won"), "with reloads"),
        (
            ("if not self:can_play(slot) then", "if not self.hand[slot + 1] then"),
            "refused is nothing",
        ),
    ],
    ids=["own generator", "event", "param", "save", "illegal action"],
)
def test_lua_plays_the_cases(cases, tmp_path, edit, says):
    lua_port(tmp_path, edit)
    done = subprocess.run(["luajit", tmp_path / "test.lua", cases], capture_output=True, text=True)
    total = len(lines_of(cases))
    assert done.returncode == (1 if says else 0)
    assert (says or f"{total} of {total} cases passed") in done.stdout


def test_the_cases_fit_the_schema(cases):
    schema = json.loads(Path(_ports.__file__).with_name("protocol.schema.json").read_text())
    lines = lines_of(cases)
    assert len({line["name"] for line in lines}) == len(lines)
    for key, part in (("request", "request"), ("expect", "runReply")):
        validator = jsonschema.Draft202012Validator(
            {"$defs": schema["$defs"], "$ref": f"#/$defs/{part}"}
        )
        for line in lines[:6]:
            validator.validate(line[key])


def test_fewer_abilities_and_a_stale_file(tmp_path):
    scenario = {"id": "near", "given": "total = 9", "play": ["add(1)"], "expect": ["won"]}
    spec, file = write_spec(tmp_path, **COUNTER, scenarios=[scenario]), tmp_path / "cases.jsonl"
    command = ("record", spec, "-o", file, "--can", "legal", *FEW)
    assert (playspec(*command, "--check").status, file.exists()) == (1, False)
    assert 'left out 1 case, for want of "given"' in playspec(*command).err
    for line in lines_of(file):
        assert set(line["request"]) == {"id", "cmd", "seed", "params", "actions", "trace", "legal"}
        assert set(line["expect"]) == {"digest", "trace", "legal"}
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert playspec(*command, "--check").status == 0
    write_spec(tmp_path, **COUNTER | {"setup": "total = main.roll(1, 2)"})
    assert "is stale" in playspec(*command, "--check").out
    assert playspec("record", spec, "-o", file, "--can", "saves").status == 2
    assert playspec("record", spec, "-o", spec).status == 2
