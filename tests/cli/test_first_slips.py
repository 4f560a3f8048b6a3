"""What a newcomer gets wrong first, and whether the hint leads on."""

import json
import shlex
import sys

import pytest

from support.cli import playspec, write_spec

MAIN = '{"spec_version": 1, "id": "game", "include": ["rules.play"]}'
VERB = "state n: int\nverb go(): n += 1\ngoal end, when n > 1, won true\n"

# A game of one roll, with a generator of its own.
PORT = """
import json, sys
hello, key = json.loads(sys.argv[1]), sys.argv[2]
for line in sys.stdin:
    request = json.loads(line)
    reply = {"protocol": 1, "ok": True, **hello}
    if request["cmd"] == "run":
        rolls = request.get("draws", {"main": [6 - request["seed"] % 5]})["main"]
        steps = len(request["actions"])
        reply["digest"] = {key: 7 * rolls[0] ** 3 % 100 if steps else 0}
        reply["asked"] = [[], [["main", "roll", 1, 6]]][: steps + 1]
    print(json.dumps(reply), flush=True)
"""


@pytest.mark.parametrize("command", [(), ("play",)])
def test_help_does_not_show_a_flag_as_taking_a_value(command):
    shown = playspec(*command, "--help").out
    assert "--help" in shown
    assert "<bool>" not in shown


def test_a_folder_with_no_spec_is_told_what_to_put_there(tmp_path):
    (tmp_path / "rules.play").write_text(VERB)
    outcome = playspec("validate", tmp_path)
    assert outcome.status == 2
    assert MAIN in outcome.out + outcome.err
    (tmp_path / "play_spec.json").write_text(MAIN)
    assert playspec("validate", tmp_path).status == 0


@pytest.mark.parametrize(
    ("main", "rules", "hint"),
    [
        ('{"spec_version": 1, "id": "game"}', "", '"include": ["rules.play"]'),
        (MAIN, "players 2", "players, count 2, current turn"),
        (MAIN, 'table Card(cost: int), rows "cards.csv"', 'rows {from: "FILE", id: "HEADER"}'),
        (MAIN, "state deck: [int], hidden", "`search: deck = main.shuffle(sorted(deck))`"),
    ],
)
def test_a_hint_is_written_as_its_file_takes_it(tmp_path, main, rules, hint):
    (tmp_path / "play_spec.json").write_text(main)
    (tmp_path / "rules.play").write_text(f"{VERB}{rules}\n")
    (tmp_path / "cards.csv").write_text("Name,Cost\nJab,1\n")
    outcome = playspec("run", tmp_path, "--policy", "search:2")
    assert outcome.status == 2
    assert hint in outcome.err


def test_an_unknown_seat_gets_all_that_could_sit_there(tmp_path):
    (tmp_path / "play_spec.json").write_text(MAIN)
    (tmp_path / "rules.play").write_text(f"{VERB}players, count 2, current n % 2\n")
    built = playspec("build", tmp_path, "-o", tmp_path / "page.html", "--seats", "me,random")
    assert "person, random, first or search:N" in built.err
    assert "search:N" in playspec("simulate", tmp_path, "--seats", "bot,random").err


def test_a_key_of_the_default_digest_is_blamed_on_no_line(tmp_path):
    (tmp_path / "play_spec.json").write_text(MAIN)
    (tmp_path / "rules.play").write_text(VERB)
    port = shlex.join([sys.executable, "-S", "-c", PORT, "{}", "n"])
    flags = ("--hosts", "py", "--seeds", "1", "--policy", "first", "--json")
    found = playspec("check", tmp_path, "--host", f"p={port}", *flags).json["specs"][0]
    first = found["divergences"][0]
    assert (first["field"], first["at"]) == ("over", None)
    assert first["note"] == 'its digest lacks "over", "won"'


@pytest.mark.parametrize(
    ("hello", "key", "note"),
    [
        ({}, "n", 'if the port has its own generator, put "generator": "own"'),
        ({"can": ["draws"]}, "n", "it agrees on this run when it is handed the draws"),
        ({"generator": "own"}, "N", 'its digest lacks "n", and also has "N"'),
        ({"generator": "own"}, "n", None),
    ],
)
def test_a_first_port_is_told_what_it_has_left_out(tmp_path, hello, key, note):
    write_spec(
        tmp_path,
        state={"n": "int", "die": "int"},
        verbs={"go": {"do": ["die = main.roll(1, 6)", "n = 7 * die * die * die % 100"]}},
        goals=[{"id": "end", "when": "die > 0", "won": True}],
        digest={"n": "n"},
    )
    port = shlex.join([sys.executable, "-S", "-c", PORT, json.dumps(hello), key])
    flags = ("--hosts", "py", "--seeds", "1..4", "--policy", "first", "--json")
    outcome = playspec("check", tmp_path, "--host", f"p={port}", *flags)
    assert outcome.status == (1 if note else 0)
    if note:
        assert note in outcome.json["specs"][0]["divergences"][0]["note"]
