"""The search for what seeds alone do not reach."""

import json
import shlex
import subprocess
import sys
from contextlib import closing

import pytest

from playspec.conformance._fuzz import fuzz
from playspec.conformance._hosts.builtin import PythonHost, open_builtin
from playspec.spec import load
from support.cli import playspec, write_spec
from support.ports import (
    COUNTER,
    EXAMPLES,
    counter_command,
    counter_spec,
    loaded_port,
    probe_command,
)

SAFE = {"cap": 12}


def test_right_hosts_give_nothing():
    spec = load(EXAMPLES / "drift_probe")
    with closing(open_builtin("ts")) as ts, loaded_port(spec, probe_command()) as port:
        ts.load(spec)
        assert fuzz(spec, [ts, port], 30, 100) == []


def test_a_fault_that_needs_other_params_is_found_and_shrunk():
    [found] = fuzz(counter_spec(), [], 100, 100)
    assert (found.kind, found.fault, found.at) == ("fault", "bounds", "/resources/total")
    assert 5 <= found.params["cap"] < 12
    assert found.step == len(found.actions) <= 5


def test_each_fault_is_reported_once():
    verbs = COUNTER["verbs"] | {"split": {"do": "let share = 1 // (total - 5)"}}
    found = fuzz(counter_spec(verbs=verbs), [], 200, 100)
    assert sorted(each.fault for each in found) == ["bounds", "division_by_zero"]


def test_a_deadlock_is_found():
    verb = COUNTER["verbs"]["add"] | {"when": "total < 3"}
    [found] = fuzz(counter_spec(params=SAFE, verbs={"add": verb}), [], 50, 100)
    assert (found.fault, len(found.actions)) == ("deadlock", 1)


def test_params_in_bounds_that_cannot_be_bound_are_found():
    spec = counter_spec(params=SAFE | {"k": {"value": 2, "min": 0}}, state={"x": "int = 6 // k"})
    [found] = fuzz(spec, [], 50, 100)
    assert (found.params["k"], found.at) == (0, "/state/x")


def test_params_that_a_check_refuses_are_no_fault():
    params = SAFE | {"k": {"value": 2, "min": 0}}
    spec = counter_spec(params=params, state={"x": "int = 6 // k"}, checks={"some": "k > 0"})
    assert fuzz(spec, [], 50, 100) == []


def test_a_port_divergence_is_shrunk():
    spec = counter_spec(params=SAFE)
    with loaded_port(spec, counter_command("drifts")) as port:
        [found] = fuzz(spec, [port], 50, 100)
    assert (found.host, found.seed, found.step, len(found.actions)) == ("port", 0, 2, 2)


def test_a_port_is_sent_illegal_actions():
    spec = counter_spec(params=SAFE)
    with loaded_port(spec, counter_command("takes_any_amount")) as port:
        [found] = fuzz(spec, [port], 100, 100)
    assert (found.field, found.step) == ("refused", 1)


def test_a_port_that_dies_is_reported_once():
    spec = counter_spec(params=SAFE)
    with loaded_port(spec, counter_command("empty_reply", "at_every_seed")) as port:
        [found] = fuzz(spec, [port], 20, 100)
    assert (found.kind, found.host) == ("host", "port")


class ForgetfulHost(PythonHost):
    """Its saves lose the stream's position."""

    name = "forgetful"

    def request(self, message, timeout_sec=0):
        reply = super().request(message)
        for frame in reply["frames"][min(message["save_at"], default=10**9) + 1 :]:
            frame["full"]["streams"]["main"] = 1
        return reply


def test_a_save_that_changes_the_run_is_found():
    spec, host = counter_spec(params=SAFE), ForgetfulHost()
    host.load(spec)
    [found] = fuzz(spec, [host], 100, 100)
    assert (found.host, found.step, len(found.actions)) == ("forgetful", 1, 1)
    assert "restoring at step 0 changes main" in found.message


def test_the_command_repeats_itself_and_leaves_no_files(tmp_path):
    (tmp_path / "play_spec.json").write_text(json.dumps(COUNTER))
    flags = ["--hosts", "py", "--seeds", "1", "--fuzz", "60", "--json"]
    command = [sys.executable, "-m", "playspec.cli", "check", *flags]
    runs = [subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120) for _ in "12"]
    first, second = (json.loads(run.stdout)["specs"][0]["failures"] for run in runs)
    assert [run.returncode for run in runs] == [1, 1]
    assert first == second
    assert first[0]["fault"] == "bounds"
    assert [path.name for path in tmp_path.iterdir()] == ["play_spec.json"]


@pytest.mark.parametrize(
    ("sections", "way"),
    [
        ({"verbs": {"add": {"do": "total += 1 // (cap - 5)"}}}, "--replay"),
        ({"verbs": {"add": {"when": "cap > 5", "do": "total = 1"}}}, "--then"),
        ({"verbs": {"add": {"when": "9 // (cap - 5) > 0", "do": "total = 1"}}}, "--then"),
    ],
    ids=["in a verb", "a deadlock", "in a guard"],
)
def test_a_fault_comes_with_a_command_that_shows_it(tmp_path, sections, way):
    spec = write_spec(tmp_path, **COUNTER | sections)
    flags = ("--hosts", "py", "--seeds", "1", "--max-steps", "3", "--fuzz", "40", "--json")
    [failure] = playspec("check", spec, *flags).json["specs"][0]["failures"]
    shown = playspec(*shlex.split(failure["reproduce"])[1:])
    assert way in failure["reproduce"]
    assert (shown.status, json.loads(shown.out.splitlines()[-1])["fault"]) == (1, failure["fault"])
