from types import SimpleNamespace

import pytest

from playspec.conformance import _shell
from playspec.conformance._project.config import port_command
from support.cli import playspec, write_spec
from support.planted import COUNTDOWN, countdown_port, write_config

SMALL = 'hosts = ["py"]\nseeds = "1..3"\n'
KNOWN = '[[known_failures]]\nreason = "r"\n'


@pytest.fixture
def spec(tmp_path):
    tuning = {"params": {"knob": 1}, "presets": {"hard": {"knob": 2}}}
    write_spec(tmp_path / "games" / "else", id="other", presets={"easy": {}}, **COUNTDOWN)
    return write_spec(tmp_path / "games" / "toy", **COUNTDOWN, **tuning)


def result(*arguments):
    return playspec("check", *arguments, "--json").json["specs"][0]


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("", 3 * 2 * 2),
        ('policies = ["first"]\npresets = []', 3),
        ('seeds_for = { first = [7, "1..9"] }\npresets = []', 3 + 9),
        ("[specs.game]\nseeds = 5\n[specs.other]\nseeds = '1..99'", 4),
        ('[specs."games/toy"]\nseeds = 5', 4),
    ],
)
def test_the_file_above_a_spec_narrows_what_is_played(tmp_path, spec, text, runs):
    write_config(tmp_path, SMALL + text)
    assert result(spec)["runs"] == runs


def test_flags_win_over_the_file(tmp_path, spec):
    write_config(tmp_path, SMALL + 'policies = ["first"]')
    assert result(spec, "--seeds", "1..7", "--policy", "random", "--preset", "hard")["runs"] == 7


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_works_as_people_save_it(tmp_path, spec, encoding):
    (tmp_path / "playspec.toml").write_text(SMALL + "# 骰子", encoding, newline="\r\n")
    assert result(spec)["runs"] == 12


def test_a_file_outside_the_repository_is_not_read(tmp_path, spec):
    (tmp_path / "games" / ".git").mkdir()
    write_config(tmp_path, SMALL)
    assert result(spec, "--hosts", "py")["runs"] == 204 * 4


@pytest.mark.parametrize("name", ["playspec.toml", "play_spec.lock.json"])
def test_a_link_out_of_the_project_is_not_followed(tmp_path, spec, name):
    (tmp_path / "games" / ".git").mkdir()
    (tmp_path / "private").write_text("hunter2")
    (spec.parent / name).symlink_to(tmp_path / "private")
    for command in ("check", "lock"):
        outcome = playspec(command, spec)
        assert outcome.status == 2
        assert "outside the project" in outcome.err
        assert "hunter2" not in outcome.err
    assert (tmp_path / "private").read_text() == "hunter2"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('# notes\nsedes = "1..3"', 2, "seeds"),
        ("\nseeds = 1..3", 2, '"1..200"'),
        ("seeds = “1..3”", 1, "ASCII"),
        ('seeds = "9..3"', 1, "empty"),
        ("seeds = 9007199254740992", 1, "2^53"),
        ("seeds = 1\nseeds = 2", 2, "overwrite"),
        ("max_steps = true", 1, "whole number"),
        ("policies = []", 1, "nothing to check"),
        ('seeds = 1\n[specs.game]\n\npresets = ["hrad"]', 4, "hard"),
        ('hosts = ["py", "lua"]', 1, "no host `lua`"),
        ("\n[ports.lua]\ntimeout = 3", 2, "`command` is missing"),
        ('[ports.ts]\ncommand = "x"', 1, "built-in"),
        ('[ports.lua]\ncommand = "lua \'x"', 2, "quotation"),
        (
            '[[known_failures]]\nhost = "ts"\nreason = ""\n[[known_failures]]\nhost = "ts"',
            4,
            "reason",
        ),
        ("ports = 3", 1, "table"),
        ('[ports.lua]\ncommand = "x"\nspecs = ["game", "ohter"]', 3, "did you mean 'other'"),
        ('[ports.lua]\ncommand = "x"\nspecs = ["games"]', 3, "no spec `games`"),
        ('[specs."games/tyo"]\nseeds = 1', 1, "did you mean 'games/toy'"),
        ('[specs.other]\npresets = ["esay"]', 2, "did you mean 'easy'"),
        ('[specs.other]\nhosts = ["wep"]', 2, "did you mean 'web'"),
        ('policies = ["frist"]\n[specs.game]\npolicies = ["first"]', 1, "'first'"),
        (KNOWN + 'host = "lua"', 3, "no host `lua`"),
        (KNOWN + 'host = "py"', 3, "the reference"),
        (KNOWN + 'host = "ts"\nspec = "gmae"', 4, "'game'"),
        (KNOWN + 'host = "ts"\npolicy = "randon"', 4, "'random'"),
        (KNOWN + 'host = "ts"\nspec = "game"\npreset = "easy"', 5, "game has no preset"),
        (KNOWN + 'host = "ts"\nscenario = "absent"', 4, "scenario `absent`"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, spec, text, line, words):
    write_config(tmp_path, text)
    outcome = playspec("check", spec, "--json")
    [error] = outcome.json["errors"]
    assert (outcome.status, error["line"]) == (2, line)
    assert error["file"].endswith("playspec.toml")
    assert words in f"{error['message']} {error['hint']}"


def test_a_name_may_be_that_of_any_spec_in_the_project(tmp_path, spec):
    write_spec(tmp_path / ".drafts", id="hidden")
    (tmp_path / "games/toy/winter.json").write_text('{"extends": "play_spec.json", "id": "winter"}')
    write_spec(tmp_path / "broken", id="broken").write_text('{"id": "broken", ')
    names = ["other", "hidden", "winter", "broken", "./games/else/", "games/toy/winter.json"]
    sections = "".join(f'[specs."{name}"]\nseeds = 9\n' for name in names)
    write_config(tmp_path, SMALL + sections + KNOWN + 'host = "ts"\npreset = "easy"')
    found = result(spec)
    assert (found["runs"], found["warnings"]) == (12, [])


def test_a_spec_with_a_nearer_file_is_said_to_be_out_of_reach(tmp_path, spec):
    write_config(tmp_path / "games" / "else", "")
    write_config(tmp_path, SMALL + '[ports.lua]\ncommand = "x"\nspecs = ["other"]')
    [warning] = result(spec)["warnings"]
    assert "`other` has no effect" in warning


def test_a_port_that_is_asked_for_but_given_other_specs_is_said_not_to_play(tmp_path, spec):
    port = '[ports.lua]\ncommand = "x"\nspecs = ["other"]\n'
    write_config(tmp_path, SMALL + port + '[specs.game]\nhosts = ["lua"]')
    [warning] = result(spec)["warnings"]
    assert warning.startswith("port lua does not play")


def test_the_file_may_name_a_port_that_a_flag_gives(tmp_path, spec):
    write_config(tmp_path, SMALL + KNOWN + 'host = "toy"')
    port = countdown_port(tmp_path, "half += seed == 2")
    assert playspec("check", spec, "--host", f"toy={port}").status == 0
    assert playspec("diff", spec, spec, "--runs", "2").status == 0


def test_default_means_the_policy_that_plays_by_default(tmp_path, spec):
    write_config(tmp_path, SMALL + 'presets = []\nseeds_for = { default = "1..9" }')
    assert result(spec)["runs"] == 9 + 3


def test_on_windows_a_command_keeps_its_backslashes_and_is_quoted_for_cmd(monkeypatch):
    monkeypatch.setattr(_shell, "sys", SimpleNamespace(platform="win32"))
    words = (r"C:\Games\host.exe", r"D:\My Game\#1")
    assert port_command(r'C:\Games\host.exe "D:\My Game\#1"') == words
    quoted = _shell.command_line([*words, "a&b", "my dir\\", 'say "hi"'])
    assert quoted == r'C:\Games\host.exe "D:\My Game\#1" "a&b" "my dir\\" "say ""hi"""'


def test_naming_the_hosts_starts_no_port_of_the_file(tmp_path, spec):
    port = countdown_port(tmp_path, on_load="open('started', 'w').close()")
    write_config(tmp_path, 'seeds = 1\nhosts = ["toy"]', toy=port)
    assert result(spec, "--hosts", "py")["hosts"] == ["py"]
    assert not (tmp_path / "started").exists()
    assert result(spec)["hosts"] == ["py", "toy"]
    assert (tmp_path / "started").exists()


@pytest.mark.parametrize(
    ("entry", "bug", "status", "words"),
    [
        ("", "half += seed == 2", 0, "known runs: rounding"),
        ("seeds = 2", "half += seed == 2", 0, "known runs: rounding"),
        ("seeds = 2", "if seed == 2: sys.exit(1)", 0, "known runs: rounding"),
        ("seeds = 2", "half += seed >= 2", 1, "seed 3"),
        ('seeds = "2..3"', "half += seed == 2", 1, "unexpected pass: toy now passes seed 3"),
        ("", "pass", 1, "unexpected pass"),
        ('preset = "hard"', "half += 1", 1, "toy differs"),
        ('spec = "other"', "half += 1", 1, "toy differs"),
    ],
)
def test_a_known_failure_must_fail_and_excuses_nothing_else(
    tmp_path, spec, entry, bug, status, words
):
    known = f'[[known_failures]]\nhost = "toy"\nreason = "rounding"\n{entry}'
    settings = 'seeds = "1..3"\nhosts = ["toy"]\npolicies = ["first"]\n'
    write_config(tmp_path, settings + known, toy=countdown_port(tmp_path, bug))
    outcome = playspec("check", spec)
    assert outcome.status == status
    assert words in outcome.out + outcome.err
