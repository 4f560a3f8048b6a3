"""The exports that playspec.toml lists: `export` writes them, and `check` holds them."""

import json
import os
import subprocess
import sys

import pytest

from playspec.conformance._exports import TARGETS
from support.cli import playspec, write_spec
from support.paths import EXAMPLES

LISTED = """
[[exports]]
to = "lua"
output = 'game\\rules.lua'

[[exports]]
spec = "game"
to = "json"
output = "flat.json"

[[exports]]
spec = "design"
to = "python"
output = "rules.py"
"""


def write_game(folder, limit=3, **more):
    goals = [{"id": "end", "when": f"steps == {limit}", "won": True}]
    return write_spec(folder, verbs={"go": {}}, goals=goals, **more)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()
    write_game(tmp_path / "design")
    (tmp_path / "playspec.toml").write_text(LISTED)
    return tmp_path


def check():
    return playspec("check", "--hosts", "py", "--seeds", "1", "--json")


def failures():
    outcome = check()
    found = [it["message"] for it in outcome.json["specs"][0]["failures"] if it["kind"] == "export"]
    assert outcome.status == bool(found)
    return found


def test_check_fails_until_export_has_written_them_all(project):
    assert ["is missing" in it for it in failures()] == [True] * 3
    assert playspec("export").status == 0
    assert failures() == []
    assert json.loads((project / "flat.json").read_text())["id"] == "game"
    assert check().json["specs"][0]["exports"] == ["game/rules.lua", "flat.json", "rules.py"]
    assert "flat.json" not in playspec("check", "--hosts", "py", "--seeds", "1").err

    write_game(project / "design", limit=4)
    assert len(failures()) == 3
    assert "playspec export design/play_spec.json" in failures()[0]
    assert playspec("export", "design").status == 0
    assert failures() == []


def test_line_ends_do_not_count_but_an_edit_does(project, monkeypatch):
    playspec("export")
    module = project / "game" / "rules.lua"
    module.write_bytes(module.read_bytes().replace(b"\n", b"\r\n"))
    assert failures() == []
    (project / "rules.py").write_text((project / "rules.py").read_text() + "# mine\n")
    assert [it.split()[0] for it in failures()] == ["rules.py"]
    monkeypatch.chdir(project / "game")
    assert [it["changed"] for it in playspec("export", "--json").json["files"]] == [0, 0, 1]
    assert b"\r\n" in module.read_bytes()


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ('to = "lau"\noutput = "a.lua"', "lua"),
        ('to = "lua"', "`output` is missing"),
        ('to = "lua"\noutput = 3', "must be text"),
        ('to = "lua"\noutput = "playspec.toml"', "a .lua file"),
        ('to = "lua"\noutput = "../a.lua"', "outside the project"),
        ('to = "lua"\noutput = ".git/a.lua"', "outside the project"),
        ('to = "lua"\noutput = "game/rules.lua"', "another export"),
        ('to = "lua"\noutput = "a.lua"\nspec = "gaem"', "called `gaem`"),
        ('to = "json"\noutput = "design/play_spec.json"', "playspec.toml:"),
    ],
)
def test_a_bad_entry_is_named_and_nothing_is_written(project, entry, says):
    (project / "playspec.toml").write_text(f"{LISTED}\n[[exports]]\n{entry}\n")
    for outcome in (playspec("export"), playspec("check", "--hosts", "py")):
        assert outcome.status == 2
        assert says in outcome.err
    assert not (project / "game").exists()


def test_with_several_specs_an_entry_must_say_which(project):
    write_game(project / "other", id="other")
    outcome = playspec("export")
    assert (outcome.status, "other/play_spec.json" in outcome.err) == (2, True)
    (project / "playspec.toml").write_text(
        LISTED.replace('to = "lua"', 'to = "lua"\nspec = "other"')
    )
    [file] = playspec("export", "other", "--json").json["files"]
    assert file["to"] == "lua"
    assert (project / file["file"]).read_text("utf-8").startswith("-- other,")


def test_every_target_can_be_listed(project):
    entries = [
        '"typescript"\noutput = "a.mts"',
        '"csharp"\noutput = "A.cs"\nnamespace = "My.Rules"',
    ]
    (project / "playspec.toml").write_text("".join(f"[[exports]]\nto = {it}\n" for it in entries))
    assert playspec("export").status == 0
    assert "namespace My.Rules" in (project / "A.cs").read_text("utf-8")
    assert failures() == []


@pytest.mark.deep
@pytest.mark.parametrize("to", TARGETS)
@pytest.mark.parametrize("name", ["deck_builder", "night_auction"])
def test_an_export_is_the_same_from_any_process_and_folder(tmp_path, name, to):
    def exported(hash_seed, spec, folder):
        output = tmp_path / f"{hash_seed}{TARGETS[to].suffix}"
        command = [sys.executable, "-m", "playspec.cli", "export", spec, "--to", to, "-o", output]
        subprocess.run(
            command, cwd=folder, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True
        )
        return output.read_bytes()

    assert exported("1", name, EXAMPLES) == exported("2", EXAMPLES / name, tmp_path)


def test_export_says_what_it_lacks(project):
    assert "give -o too" in playspec("export", "design", "--to", "lua").err
    (project / "playspec.toml").unlink()
    outcome = playspec("export")
    assert (outcome.status, "[[exports]]" in outcome.err) == (2, True)
