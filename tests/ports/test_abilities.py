"""Each ability of a port catches a mistake that the digests alone let through."""

import json
import shlex
import shutil
import sys

import pytest

from support.cli import playspec, write_spec
from support.paths import EXAMPLES
from support.ports import COUNTER, counter_command, lua_port

ALL = ["refuse", "legal", "events", "save", "given", "draws", "params"]
CAN = 'local can = { "refuse", "legal", "events", "save", "given", "draws", "params" }'
OWN = ("can = can }", 'can = can, generator = "own" }')
OTHER_GENERATOR = ("MULTIPLIER = 48271", "MULTIPLIER = 69621")
EXTRA_DRAW = ("  self:refill()\n  self:check", "  self:refill()\n  self:order(0)\n  self:check")
NO_LISTS_WITH_ERROR = (
    "reply.error, reply.step = tostring(problem), #reply.asked - 1",
    "reply = { error = problem }",
)
TAKES_ANY_RESULT = ('type(order) == "table" and #order == count', "order")


def only(*abilities):
    return CAN, "local can = { " + ", ".join(map(json.dumps, abilities)) + " }"


@pytest.fixture(scope="module")
def ashdeck(tmp_path_factory):
    """With its lock, and so its edge runs, but with no targets to measure."""
    folder = tmp_path_factory.mktemp("ashdeck")
    for file in (EXAMPLES / "ashdeck").glob("*.json"):
        shutil.copy(file, folder)
    spec = json.loads((folder / "play_spec.json").read_text())
    spec.pop("targets", None)
    (folder / "play_spec.json").write_text(json.dumps(spec))
    return folder


@pytest.fixture(autouse=True)
def _no_causes(monkeypatch):
    """The search for a cause has its own tests, and takes most of the time."""
    for search in ("_likely_cause", "name_edits"):
        name = f"playspec.conformance._explain.explainer.Explainer.{search}"
        monkeypatch.setattr(name, lambda *_, **__: None)


def check(spec, command, *flags):
    host = f"p={shlex.join(command)}"
    return playspec("check", spec, "--hosts", "py", "--host", host, "--seeds", "1..2", *flags)


def report(spec, command, *flags):
    result = check(spec, command, "--policy", "random", "--json", *flags)
    return result.status, result.json["specs"][0]


@pytest.mark.parametrize(
    ("edits", "field", "at"),
    [
        ([('"struck", card.damage', '"struck", card.cost')], "events", "/verbs/play/do/7"),
        (
            [("slot = 0, #game.hand - 1", "slot = 1, #game.hand - 1")],
            "legal",
            "/verbs/play/requires/0/that",
        ),
        (
            [("card.cost <= self", "card.cost - 1 <= self"), only("refuse")],
            "refused",
            "/verbs/play/requires/0/that",
        ),
        ([("self.turn > self.params.turnLimit", "self.turn > 10")], "over", "/goals/2"),
        (
            [("self:shuffled(self.discard), {}", "self.discard, {}"), OWN],
            "draws",
            "/functions/refill/do/2",
        ),
        ([EXTRA_DRAW, OWN], "draws", "/verbs/endTurn"),
        ([EXTRA_DRAW, OWN, NO_LISTS_WITH_ERROR, TAKES_ANY_RESULT], "draws", "/verbs/endTurn"),
    ],
    ids=["event", "legal", "lenient guard", "param", "skipped draw", "extra draw", "ran out"],
)
def test_a_mistake_is_caught_in_its_own_field(ashdeck, tmp_path, edits, field, at):
    status, found = report(ashdeck, lua_port(tmp_path, *edits))
    first = found["divergences"][0]
    assert (status, first["field"], first["repeats"]) == (1, field, True)
    assert first["at"] == at


def test_a_port_that_only_refuses_is_probed_at_a_guards_edge(tmp_path):
    spec = write_spec(tmp_path, **COUNTER, policies={"big": "choose add(3)"})
    port = "p=" + shlex.join(counter_command("forgets_the_guard"))
    result = playspec(
        "check", spec, "--hosts", "py", "--host", port, "--seeds", "3", "--policy", "big", "--json"
    )
    notes = [
        it["note"] for it in result.json["specs"][0]["divergences"] if it["field"] == "refused"
    ]
    assert any("edge run" in (note or "") for note in notes)


def test_a_save_that_loses_something_is_caught_and_its_replay_shows_it(ashdeck, tmp_path):
    port = lua_port(
        tmp_path,
        (
            "  game:set_state(save.state)\n",
            "  save.state.block = 0\n  game:set_state(save.state)\n",
        ),
    )
    status, found = report(ashdeck, port)
    [first] = found["divergences"]
    assert (status, first["field"], first["actual"]) == (1, "block", 0)
    assert "reload" in first["note"]
    assert playspec(*shlex.split(first["reproduce"])[1:]).status == 1


def test_a_port_with_its_own_generator_passes_once_it_is_handed_draws(ashdeck, tmp_path):
    status, found = report(ashdeck, lua_port(tmp_path, OTHER_GENERATOR, OWN))
    assert (status, found["compared"]["p"], found["scenarios_run"]["p"]) == (0, [*ALL, "trace"], 2)
    assert [gap for gap in found["not_checked"] if "its generator" in gap]
    assert report(ashdeck, lua_port(tmp_path, OTHER_GENERATOR))[0] == 1


def test_the_summary_says_what_a_port_was_not_compared_on(ashdeck, tmp_path):
    result = check(ashdeck, lua_port(tmp_path, only("refuse", "saves")))
    assert result.status == 0
    assert "p ran 1 of 2 scenarios and " in result.out
    for ability in ("legal", "events", "save", "given", "params"):
        assert f'add "{ability}" to "can" in its hello)' in result.out
    assert "'saves', which is no ability; did you mean" in result.err


def test_each_scenario_that_a_port_cannot_play_is_named_once_with_all_that_it_needs(tmp_path):
    scenarios = [
        {"id": "both", "given": ["total = 1"], "play": ["add(1)", "reload"]},
        {"id": "plain", "play": ["add(1)"]},
        {"id": "saved", "play": ["add(1)", "reload"]},
        *({"id": it, "given": ["total = 2"], "play": ["add(1)"]} for it in ("one", "two")),
    ]
    out = check(write_spec(tmp_path, **COUNTER | {"scenarios": scenarios}), counter_command()).out
    both, saved, given = (
        it for it in out.splitlines() if "not checked on p" in it and "scenario" in it
    )
    assert "p: the reload in 1 scenario: saved (" in saved
    assert "p: 1 scenario: both (" in both
    assert 'add "save" and "given" to "can"' in both
    assert '2 scenarios: one, two (take the given state, and add "given" to "can"' in given


def test_an_ability_that_is_announced_and_not_answered_is_no_pass(ashdeck, tmp_path):
    port = lua_port(tmp_path, ('{ "trace", "legal", "events" }', '{ "trace", "legal" }'))
    status, found = report(ashdeck, port)
    assert status == 3
    assert 'sent no "events"' in found["failures"][0]["message"]


def test_a_port_without_a_trace_is_asked_for_shorter_runs(tmp_path):
    spec = write_spec(tmp_path, **COUNTER)
    status, found = report(spec, counter_command("no_trace", "slips_at_step_2", "cannot_refuse"))
    assert (status, found["divergences"][0]["step"]) == (1, 2)
    status, found = report(spec, counter_command("no_trace"))
    assert (status, found["compared"]["p"]) == (0, ["refuse"])
    assert [gap for gap in found["not_checked"] if "the digests before the last step" in gap]


@pytest.mark.parametrize(("flaw", "repeats"), [("shares_its_trace", True), ("wavers", False)])
def test_only_a_port_that_answers_in_two_ways_did_not_repeat(tmp_path, flaw, repeats):
    status, found = report(write_spec(tmp_path, **COUNTER), counter_command(flaw))
    assert status == 1
    assert {each["repeats"] for each in found["divergences"]} == {repeats}
    assert ("only its trace is wrong" in (found["divergences"][0]["note"] or "")) == repeats


EVERY_DRAW = {
    "tables": {"Gem": ["ruby", "opal", "jade"]},
    "records": {"Haul": ["gem: Gem", "sizes: [int]"]},
    "random": {"streams": ["loot"]},
    "state": {"pile": "[int]", "sack": "[int]", "gem": "Gem", "sum": "int"},
    "setup": ["pile = main.shuffle(range(4))", "emit found(Haul())"],
    "verbs": {
        "dig": {
            "when": "sum < 40",
            "do": [
                "gem = loot.pick(Gem)",
                "let size = main.bag(sack, [1, 2, 3])",
                "sum += size + main.roll(1, 6) + int(loot.chance(1, 3)) + main.weighted([1, 0, 2])",
                "emit found(Haul(gem=gem, sizes=[size]))",
            ],
        }
    },
    "goals": [{"id": "rich", "when": "sum >= 20", "won": True}],
    "invariants": {"grows": {"never_falls": "sum"}},
    "feedback": {"found": {"args": ["haul: Haul"]}},
    "scenarios": [
        {
            "id": "forced",
            "draws": {"loot": ["jade", 1], "main": [6, 2]},
            "play": ["dig()", "reload", "dig()"],
            "events": ["found"],
        },
        {
            "id": "given_draws",
            "given": "pile = main.shuffle(pile)",
            "play": ["dig()"],
            "expect": ["sum > 0"],
        },
        {"id": "full", "given": "sum = 40", "refused": ["dig()"]},
    ],
}


def test_the_exported_python_plays_every_scenario(tmp_path):
    spec = write_spec(tmp_path, **EVERY_DRAW)
    module = tmp_path / "game.py"
    playspec("export", spec, "--to", "python", "-o", module)
    status, found = report(spec, [sys.executable, str(module)])
    assert (status, found["compared"]["p"], found["scenarios_run"]["p"]) == (0, [*ALL, "trace"], 3)
    wrong = tmp_path / "wrong"
    playspec(
        "export",
        write_spec(
            wrong,
            **json.loads(
                json.dumps(EVERY_DRAW)
                .replace("sum < 40", "sum < 41")
                .replace("sum = 40", "sum = 41")
            ),
        ),
        "--to",
        "python",
        "-o",
        module,
    )
    status, found = report(spec, [sys.executable, str(module)])
    assert (status, [each["scenario"] for each in found["failures"]]) == (1, ["full"])


@pytest.fixture
def _long_check(monkeypatch):
    monkeypatch.setattr("playspec.conformance._check.seed_check.LONG_CHECK_WORK", 100)


def whole_check(spec, command, *flags):
    options = ("--hosts", "py", "--host", f"p={shlex.join(command)}", "--policy", "random")
    found = playspec("check", spec, *options, "--json", *flags).json["specs"][0]
    return found, [it for it in found["not_checked"] if "differs already" in it]


@pytest.mark.usefixtures("_long_check")
@pytest.mark.parametrize(
    ("edit", "policy"),
    [(("damage = 12,", "damage = 21,"), "random"), (("self.params.turnLimit", "10"), None)],
    ids=["on a seed", "on an edge run"],
)
def test_a_long_check_stops_once_its_only_port_differs_and_says_so(ashdeck, tmp_path, edit, policy):
    found, gaps = whole_check(ashdeck, lua_port(tmp_path, edit))
    assert [it["policy"] for it in found["divergences"]] == [policy]
    assert found["runs"] == 25
    assert gaps == ["383 runs on p, as it differs already (with --seeds, all is checked)"]
    assert any(it.startswith("the lock, targets") for it in found["not_checked"])


@pytest.mark.usefixtures("_long_check")
@pytest.mark.parametrize("more", ["--locked", "another port"])
def test_a_long_check_goes_on_if_more_is_asked_of_it(tmp_path, more):
    spec = write_spec(tmp_path, **COUNTER)
    assert playspec("lock", spec).status == 0
    write_spec(tmp_path, **COUNTER | {"presets": {"new": {}}})
    flags = [more] if more == "--locked" else ["--host", f"q={shlex.join(counter_command())}"]
    found, gaps = whole_check(spec, counter_command("drifts"), *flags)
    assert (found["runs"], len(gaps)) == (408, 1)
    assert "lock" in [it["kind"] for it in found["failures"]]


def test_saves_are_not_said_to_be_compared_before_they_are(ashdeck, tmp_path):
    status, found = report(ashdeck, lua_port(tmp_path, ("    turn = 1,", "    turn = 0,")))
    assert (status, "save" in found["compared"]["p"]) == (1, False)
    assert any("tested once its rules agree" in it for it in found["not_checked"])


@pytest.mark.usefixtures("_long_check")
def test_a_long_check_plays_on_if_the_port_agrees_or_the_seeds_are_named(tmp_path):
    spec = write_spec(tmp_path, **COUNTER)
    assert whole_check(spec, counter_command())[1] == []
    assert whole_check(spec, counter_command("drifts"))[1] != []
    found, gaps = whole_check(spec, counter_command("drifts"), "--seeds", "1..100")
    assert (found["divergences"][0]["runs"], gaps) == (100, [])
