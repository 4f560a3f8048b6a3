import os
import signal
import subprocess
import sys

import pytest

from playspec.cli._output import csv_cell
from support.cli import playspec, write_spec
from support.paths import ASHDECK
from support.planted import COUNTDOWN, countdown_port

COMMAND = [sys.executable, "-m", "playspec.cli"]


def start(*arguments, **environment):
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **environment},
        # A test runner in the background hands down a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["chek"], "check"),
        (["run"], "SPEC"),
        (["validate"], "SPEC"),
        (["run", ASHDECK, "--sead", "1"], "--seed"),
        (["run", ASHDECK, "--seed", "9007199254740992"], "9007199254740991"),
        (["run", ASHDECK, "--seeds", "5..1"], "empty"),
        (["run", ASHDECK, "--seeds", ""], "not a seed"),
        (["run", ASHDECK, "--seed", "0", "--seeds", "1..2"], "together"),
        (["run", ASHDECK, "--host", "lua"], "web"),
        (["run", ASHDECK, "--set", "handSize=1.5"], "whole number"),
        (["run", ASHDECK, "--set", "handsize=1"], "handSize"),
        (["run", ASHDECK, "--set", "handSize=11"], "10"),
        (["run", ASHDECK, "--policy", "randon"], "random"),
        (["run", ASHDECK, "--preset", "hrad"], "hard"),
        (["run", "absent.json"], "no such file"),
        (["check", ASHDECK, "--hosts", "py,wep"], "web"),
        (["check", ASHDECK, "--replay", "a", "--replay=b"], "one file"),
        (["run", ASHDECK, "--replay", "a", "--replay", "b"], "one file"),
        (["check", ASHDECK, "--host", "ts"], "--hosts"),
        (["check", ASHDECK, "--host", "lua="], "empty"),
        (["check", ASHDECK, "--report", __file__], "file"),
    ],
)
def test_bad_usage_is_status_2_in_words_or_as_json(arguments, words):
    status, out, err = playspec(*arguments)
    assert (status, out) == (2, "")
    assert words in err
    outcome = playspec(*arguments, "--json")
    assert (outcome.status, outcome.json["format"]) == (2, 1)
    assert set(outcome.json["errors"][0]) == {"file", "line", "column", "at", "message", "hint"}


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        (["--seed", "1", "--seed=2"], "--seed is given 2 times"),
        (["--set", "handSize=3", "--set", "handSize=4"], "handSize more than once"),
    ],
)
def test_an_option_given_twice_warns_and_the_last_counts(flags, warning):
    twice, once = (playspec("run", ASHDECK, *given) for given in (flags, flags[2:]))
    assert (twice.status, twice.out, once.err) == (0, once.out, "")
    assert warning in twice.err


def test_help_and_version():
    assert "validate" in playspec("--help").out
    assert playspec("check", "-h").status == 0
    assert playspec("--version").out.startswith("playspec ")
    assert playspec().status == 2


def test_validate_lists_the_errors_of_every_spec(tmp_path):
    good = write_spec(tmp_path / "good", **COUNTDOWN)
    typos = write_spec(tmp_path / "typos", setup=["a = 1"], verbs={"go": {"do": ["b = 1"]}})
    start_value = {"params": {"n": 1}, "presets": {"p": {"n": 0}}, "state": {"x": "int = 1 // n"}}
    preset = write_spec(tmp_path / "preset", **start_value)
    assert playspec("validate", good) == (0, f"{good}: ok\n", "")
    outcome = playspec("validate", typos, good, "--json", "--", preset)
    assert outcome.status == 2
    places = {error["at"] for error in outcome.json["errors"]}
    assert places == {"/setup/0", "/verbs/go/do/0", "/state/x"}


def test_validate_imports_nothing_heavy():
    out, err = start("validate", ASHDECK, PYTHONPROFILEIMPORTTIME="1").communicate()
    assert out.endswith(b": ok\n")
    imported = {line.split("|")[-1].strip() for line in err.decode().splitlines()}
    assert not imported & {"typer", "rich", "numpy", "playwright", "hypothesis"}


def test_output_is_utf_8_whatever_the_locale(tmp_path):
    spec = write_spec(tmp_path, **COUNTDOWN | {"digest": {"name": "'骰子\u2028'"}})
    out, _ = start("run", spec, LC_ALL="C", PYTHONIOENCODING="ascii").communicate()
    assert out == '{"name":"骰子\u2028"}\n'.encode()


def test_a_reader_that_goes_away_ends_the_command_quietly():
    with start("run", ASHDECK, "--seeds", "1..1000000000") as process:
        assert process.stdout.readline().startswith(b"{")
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_check_stops_its_hosts(tmp_path, stop):
    pipe = tmp_path / "alive"
    os.mkfifo(pipe)
    port = countdown_port(tmp_path, f"pipe = open({str(pipe)!r}, 'w'); import time; time.sleep(99)")
    spec = write_spec(tmp_path, **COUNTDOWN)
    with start("check", spec, "--hosts", "ts", "--host", f"toy={port}") as process:
        with pipe.open() as alive:
            process.send_signal(stop)
            assert alive.read() == ""
        assert process.wait(60) == 128 + stop
        assert b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize(
    ("value", "cell"),
    [("=1+1", "'=1+1"), (" @x", "' @x"), ("-a", "'-a"), (-3, "-3"), ("-3/4", "-3/4"), (None, "")],
)
def test_a_csv_cell_is_never_a_formula(value, cell):
    assert csv_cell(value) == cell


def test_a_wrong_choice_is_told_without_the_validators_prefix():
    assert "'--host': 'lua' is not one of" in playspec("run", ".", "--host", "lua").err
