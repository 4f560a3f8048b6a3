import pytest

from support.cli import playspec, write_spec
from support.planted import COUNTDOWN, countdown_port, write_config

SMALL = 'hosts = ["py"]\nseeds = "1..3"\n'


@pytest.fixture
def spec(tmp_path):
    tuning = {"params": {"knob": 1}, "presets": {"hard": {"knob": 2}}}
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
            '[[known_failures]]\nhost = "a"\nreason = ""\n[[known_failures]]\nhost = "a"',
            4,
            "reason",
        ),
        ("ports = 3", 1, "table"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, spec, text, line, words):
    write_config(tmp_path, text)
    outcome = playspec("check", spec, "--json")
    [error] = outcome.json["errors"]
    assert (outcome.status, error["line"]) == (2, line)
    assert error["file"].endswith("playspec.toml")
    assert words in f"{error['message']} {error['hint']}"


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
