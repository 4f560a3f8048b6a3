"""Each mistake, planted in a port that shares no code with the reference, is caught and named."""

import json
import re
import shlex
import shutil
from dataclasses import replace

import pytest

from playspec.conformance._cases import make_case
from playspec.conformance._findings import Replay
from playspec.conformance._quirks import likely_cause
from playspec.conformance._quirks.spelling import spelling_quirks
from playspec.sim._interpreter.quirks import QUIRKS
from playspec.spec import load
from support.cli import playspec
from support.paths import EXAMPLES
from support.ports import counter_spec, first_divergence, loaded_port, probe_command

PROBE = EXAMPLES / "drift_probe"
MISTAKES = list(json.loads((PROBE / "port/mistakes.json").read_text(encoding="utf-8")))
SEEDS = range(40)


@pytest.fixture(scope="module")
def spec():
    return load(PROBE)


@pytest.fixture(scope="module")
def right_port(spec):
    with loaded_port(spec, probe_command()) as port:
        yield port


def diagnose(spec, command, policy=None):
    """The quirks that the cause names, in order, and the cause itself."""
    with loaded_port(spec, command) as port:
        case, replay, _ = first_divergence(spec, port, SEEDS, policy)
        cause = likely_cause(spec, port, replay, case)
    return names_in(cause), cause


def names_in(cause):
    return cause and re.findall(r"(?:^|Also |Or )(\w+): ", cause)


def test_the_right_port_agrees(spec, right_port):
    assert first_divergence(spec, right_port, [*SEEDS, 2**31 - 1, 2**53 - 1], "random") is None


def test_every_quirk_is_planted():
    assert set(QUIRKS) <= set(MISTAKES)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught_at_its_step_and_named(spec, right_port, mistake):
    with loaded_port(spec, probe_command(mistake)) as port:
        case, replay, found = first_divergence(spec, port, SEEDS)
        cause = likely_cause(spec, port, replay, case)
        right, wrong = right_port.ask(replay), port.ask(replay)
        # A port that breaks gives no trace, so the steps before are asked for by themselves.
        before = replace(replay, actions=replay.actions[:-1])
        right_before, wrong_before = right_port.ask(before), port.ask(before)
    # The two ports alone say where the mistake first shows: at the replay's last step.
    assert found.step == len(replay.actions)
    assert right != wrong
    for step in range(found.step):
        assert wrong_before.trace[step] == right_before.trace[step]
    quirk = mistake.split(".")[0]
    expected = [quirk, "remainder_sign"] if mistake.endswith("with_remainder") else [quirk]
    assert names_in(cause) == (None if quirk == "unlisted" else expected)


@pytest.mark.parametrize("mistake", ["round_half_even", "shuffle_off_by_one", "spaced_json"])
def test_a_port_without_a_trace_is_diagnosed(spec, mistake):
    assert diagnose(spec, probe_command("--no-trace", mistake), "random")[0] == [mistake]


@pytest.mark.parametrize(
    "mistakes", [("old_multiplier", "shuffle_ascending"), ("aliased_lists", "round_half_away")]
)
def test_two_mistakes_are_both_named(spec, mistakes):
    assert sorted(diagnose(spec, probe_command(*mistakes))[0]) == list(mistakes)


def test_a_quirk_that_explains_only_some_of_the_output_is_not_named(spec):
    assert diagnose(spec, probe_command("round_half_even", "unlisted.wrong_price"))[1] is None


def test_a_mistake_on_one_line_is_placed(spec):
    _, cause = diagnose(spec, probe_command("exclusive_roll.on_one_line"))
    assert cause.endswith("(only at /verbs/close/do/3)")


def test_check_reports_the_cause():
    host = "js=" + shlex.join(probe_command("zero_seed"))
    result = playspec("check", PROBE, "--hosts", "py", "--host", host, "--seeds", "0..3", "--json")
    divergences = result.json["specs"][0]["divergences"]
    assert result.status == 1
    assert {(found["seed"], found["step"]) for found in divergences} == {(0, 0)}
    assert all(found["likely_cause"].startswith("zero_seed: ") for found in divergences)


@pytest.mark.parametrize(
    ("actual", "names"),
    [
        ('{"B":0,"a":[3,"é: 1.0, -0"]}', []),
        ('{"B":-0.0,"a":[3,"é: 1.0, -0"]}', ["negative_zero"]),
        ('{"B":0,"a":[3e0,"é: 1.0, -0"]}', ["float_format"]),
        ('{"B":-0.0,"a":[3.0,"é: 1.0, -0"]}', ["float_format", "negative_zero"]),
        ('{"B":0,"a":[3,"\\u00E9: 1.0, -0"]}', ["escaped_text"]),
        ('{"a": [3, "\\u00e9: 1.0, -0"], "B": 0}', ["escaped_text", "spaced_json", "key_order"]),
        ('{"B":0,"a":[3,"é: 1.0, -0"]}\n', []),
        ('{"B":0,"B":0,"a":[3,"é: 1.0, -0"]}', []),
        ('{"B": 1,"a":[3,"é: 1.0, -0"]}', []),
        ("{", []),
    ],
)
def test_spelling(actual, names):
    assert spelling_quirks('{"B":0,"a":[3,"é: 1.0, -0"]}', actual) == names


@pytest.mark.parametrize(
    ("right", "wrong", "names"),
    [
        ("self:below(i) + 1", "self:below(i - 1) + 1", ["shuffle_off_by_one"]),
        # Nearly every run breaks in setup, on a negative index.
        (
            "self.random * MULTIPLIER % MODULUS\n  return self.random % n",
            "math.fmod((self.random * MULTIPLIER + 0x80000000) % 2^32 - 2^31, MODULUS) // 1 | 0\n"
            "  assert(math.fmod(self.random, n) >= 0)\n  return self.random % n",
            ["int32_generator"],
        ),
        # The deck is emptied with the discard pile, so the port draws nil and breaks.
        (
            "self.deck, self.discard = self:shuffled(self.discard), {}",
            "self:shuffled(self.discard) self.deck = self.discard\n"
            "for i = #self.discard, 1, -1 do self.discard[i] = nil end assert(self.deck[1])",
            ["aliased_lists"],
        ),
        pytest.param("self:shuffled(self.discard)", "self.discard", None, marks=pytest.mark.deep),
        ("self.block = 0", "assert(self.turn < 2) self.block = 0", None),
        ("game:shuffled(game.deck)", "error('not written yet')", None),
        ("self.block = 0", "", None),
    ],
    ids=["shuffle", "generator", "alias", "no reshuffle", "breaks later", "breaks", "keeps block"],
)
def test_mistakes_in_the_lua_port(tmp_path, right, wrong, names):
    shutil.copytree(EXAMPLES / "ashdeck/ports/lua", tmp_path, dirs_exist_ok=True)
    source = (tmp_path / "ashdeck.lua").read_text()
    assert right in source
    (tmp_path / "ashdeck.lua").write_text(source.replace(right, wrong))
    command = ["lua5.4", str(tmp_path / "host.lua")]
    assert diagnose(load(EXAMPLES / "ashdeck"), command)[0] == names


class SharedRowsHost:
    """Builds its two rows of one list, as `[[]] * 2` and `dict.fromkeys(keys, [])` do."""

    name = "shared"

    def __init__(self, rows):
        self.rows = rows

    def request(self, message):
        return {"digest": {"rows": self.rows([7] * len(message["actions"]))}}


@pytest.mark.parametrize(
    ("start", "first", "rows"),
    [
        ("[[int]] = repeat([], 2)", "rows[0]", lambda row: [row, row]),
        ("{Side: [int]}", "rows[Side.a]", lambda row: {"a": row, "b": row}),
        (
            "[Row] = [Row(), Row(n=1)]",
            "rows[0].xs",
            lambda row: [{"n": n, "xs": row} for n in (0, 1)],
        ),
    ],
    ids=["repeat", "map", "default"],
)
def test_a_list_shared_within_a_start_value_is_named(start, first, rows):
    spec = counter_spec(
        tables={"Side": ["a", "b"]},
        records={"Row": ["n: int", "xs: [int]"]},
        state={"rows": start},
        verbs={"add": {"do": [f"{first}.push(7)", "total += 4"]}},
        digest={"rows": "rows"},
    )
    case = make_case(spec)
    cause = likely_cause(spec, SharedRowsHost(rows), Replay(1, case.params, [["add"]]), case)
    assert names_in(cause) == ["aliased_lists"]


def rounding_game(halved):
    return counter_spec(
        setup=[f"total = round_div({halved}, 2)"],
        verbs={},
        goals=[{"id": "g", "when": True, "won": True}],
    )


class RoundingHost:
    """Plays `rounding_game`, whose one draw is from 0 to 29."""

    name = "rounding"

    def __init__(self, total):
        self.total = total

    def request(self, message):
        drawn = message["seed"] * 48271 % 2147483647 % 30
        return {"digest": {"over": True, "total": self.total(drawn)}}


def cause_of_rounding(halved, total):
    spec = rounding_game(halved)
    case = make_case(spec)
    return names_in(likely_cause(spec, RoundingHost(total), Replay(1, case.params, []), case))


def test_quirks_that_no_seed_tells_apart_are_all_named():
    assert cause_of_rounding("-3", lambda drawn: -2) == ["round_half_even", "round_half_away"]


def test_more_seeds_tell_quirks_apart():
    # The two differ only on -1 / 2, and the first samples do not draw it.
    halved = "-1 if main.roll(0, 29) == 0 else -3"
    assert cause_of_rounding(halved, lambda drawn: -2 if drawn else -1) == ["round_half_away"]
    assert cause_of_rounding(halved, lambda drawn: -2 if drawn else 0) == ["round_half_even"]
