"""Wherever a spec hangs, a command names the line and pays for one give-up, not one a seed."""

import json

import pytest

from playspec.sim import Game, GaveUp
from playspec.sim._runtime import watch
from playspec.spec import load
from support.cli import playspec, write_spec
from support.planted import countdown_port, patch_kernel

SPIN = "/functions/spin/do/1"
HANG = "spin(n)"
GAME = {
    "params": {"size": {"value": 1, "min": 1, "max": 9}},
    "state": {"n": "int"},
    "functions": {
        "spin": {
            "args": ["start: int"],
            "returns": "int",
            "do": ["let k = start", "while k >= 0 limit 9007199254740991: k = 1", "return k"],
        }
    },
    "feedback": {"went": {}},
    "verbs": {"go": {"do": ["n += main.roll(1, 2)", "emit went()"]}},
    "goals": [{"id": "end", "when": "steps == 3", "won": True}],
    "digest": {"n": "n"},
}
GO = GAME["verbs"]["go"]
PLACES = {
    "setup": {"setup": f"n = {HANG}"},
    "verb": {"verbs": {"go": {"do": f"n = {HANG}"}}},
    "guard": {"verbs": {"go": {**GO, "when": f"{HANG} > 0"}}},
    "arguments": {"verbs": {"go": {**GO, "args": [f"x in [{HANG}]"]}}},
    "policy": {"policies": {"default": [f"if {HANG} > 0: choose go()"]}},
    "invariant": {"invariants": {"sane": {"always": f"{HANG} > 0"}}},
    "digest": {"digest": {"n": HANG}},
    "passing digest": {"digest": {"n": f"n if over else {HANG}"}},
    "metric": {"metrics": {"won": "won", "spun": HANG}},
    "perceived": {"perceived": {"broken": "1 // (n - n)", "spun": HANG}},
    "feedback": {"feedback": {"went": {"text": f"{{{HANG}}}"}}},
    "view": {"view": {"widgets": [{"type": "stat", "value": HANG}]}},
    "constant": {"state": {"n": "int = spin(1)"}},
    "param": {"setup": f"if size == 9: n = {HANG}"},
    "scenarios": {"scenarios": [{"id": f"s{i}", "expect": [f"{HANG} > 0"]} for i in range(3)]},
}
IN_EVERY_RUN = ["setup", "verb", "guard", "arguments", "policy", "invariant"]
CHECK = ["check", "--hosts", "py", "--seeds", "1..9"]
COMMANDS = {
    "run": (["run", "--seeds", "1..9"], [*IN_EVERY_RUN, "digest"]),
    "trace": (["run", "--seeds", "1..9", "--trace"], ["verb", "perceived", "feedback"]),
    "check": (CHECK, [*IN_EVERY_RUN, "digest", "passing digest", "perceived", "scenarios"]),
    "coverage": ([*CHECK, "--coverage", "--fuzz", "20"], ["verb", "metric"]),
    "fuzz": ([*CHECK, "--fuzz", "50"], ["param"]),
    "lock": (["lock"], ["verb", "policy", "metric"]),
    "diff": (["diff", "."], ["guard", "digest"]),
    "simulate": (["simulate", "--host", "py"], ["verb", "policy", "metric"]),
    "sweep": (["sweep", "--host", "py", "--vary", "size=1..9"], ["verb"]),
    "solve": (["solve"], ["verb", "guard"]),
    "explore": (["explore"], ["verb", "arguments"]),
    "report": (["report", "--hosts", "py"], ["verb", "metric"]),
    "playthrough": (["playthrough", "--seeds", "1..3"], ["view"]),
}


@pytest.fixture
def give_ups(monkeypatch, tmp_path):
    """The reason for each time that the reference gave up."""
    reasons = []
    exhausted = watch._exhausted
    monkeypatch.setattr(watch, "STEP_CPU_SECONDS", 0.05)
    monkeypatch.setattr(watch, "_exhausted", lambda why: (reasons.append(why), exhausted(why)))
    monkeypatch.chdir(tmp_path)
    return reasons


@pytest.mark.parametrize(
    ("command", "place"), [(name, place) for name, it in COMMANDS.items() for place in it[1]]
)
def test_a_command_gives_up_once(give_ups, command, place):
    write_spec(".", **GAME | PLACES[place])
    name, *flags = COMMANDS[command][0]
    result = playspec(name, ".", *flags)
    # With no lock, the search for edge runs tries a param's bounds before the fuzzer does.
    assert (result.status, len(give_ups)) == (1, 2 if command == "fuzz" else 1), result
    assert SPIN in result.out + result.err


@pytest.mark.parametrize("command", ["validate", "check", "run", "lock", "build", "simulate"])
def test_an_endless_start_value_is_bad_input(give_ups, command):
    write_spec(".", **GAME | PLACES["constant"])
    result = playspec(command, ".")
    assert (result.status, len(give_ups)) == (2, 1), result
    assert SPIN in result.err


def test_check_fails_on_a_text_that_only_the_page_needs(give_ups):
    write_spec(".", **GAME | PLACES["view"])
    result = playspec("check", "--hosts", "web", "--seeds", "1", "--json")
    [failure] = result.json["specs"][0]["failures"]
    assert (result.status, failure["at"], len(give_ups)) == (1, SPIN, 1)


def test_a_port_is_not_tried_on_seed_after_seed(give_ups):
    write_spec(".", **GAME | PLACES["passing digest"])
    result = playspec(*CHECK, "--host", f"port={countdown_port('.')}")
    assert (result.status, len(give_ups)) == (1, 1), result


def test_what_is_only_shown_is_given_up_on_too(give_ups):
    game = Game(load(write_spec(".", **GAME | PLACES["perceived"] | PLACES["feedback"])))
    for show in (game.perceived, lambda: game.act("go")):
        with pytest.raises(GaveUp, match=SPIN):
            show()
    assert game.steps == 1


@pytest.fixture
def impatient_kernel(monkeypatch, tmp_path):
    patch_kernel(monkeypatch, tmp_path, "MAX_PASSES = 4e8", "MAX_PASSES = 4e3")


@pytest.mark.parametrize("place", ["verb", "guard", "arguments", "policy", "digest"])
def test_typescript_stops_at_its_first_give_up(impatient_kernel, tmp_path, place):
    spec = write_spec(tmp_path, **GAME | PLACES[place])
    result = playspec("run", spec, "--host", "ts", "--seeds", "1..9", "--json")
    assert [run["end"] for run in json.loads(result.out)["runs"]] == ["gave_up"]
    assert (result.status, SPIN in result.err) == (1, True)


def test_a_host_that_gives_up_alone_is_named(impatient_kernel, tmp_path):
    spec = write_spec(tmp_path, **GAME | {"setup": "for i in range(20000): n = i"})
    result = playspec("check", spec, "--hosts", "ts", "--seeds", "1..9", "--json")
    [found] = result.json["specs"]
    [failure] = found["failures"]
    assert (result.status, found["divergences"]) == (1, [])
    assert (failure["host"], failure["at"], failure["seed"]) == ("ts", "/setup", 1)
    assert "--host ts" in failure["reproduce"]
