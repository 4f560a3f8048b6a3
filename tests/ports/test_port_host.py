"""The port protocol: every shape of reply, and every way for a port to misbehave."""

import json
import shlex
import time
from pathlib import Path

import jsonschema
import pytest

from playspec._workers.errors import HostError
from playspec._workers.process import JsonLinesProcess
from playspec.conformance import _ports
from playspec.conformance._findings import Replay
from playspec.conformance._ports.outcome import Outcome, SenselessReply, read_reply
from playspec.conformance._ports.prefixes import MAX_SCANNED_STEPS, fill_trace
from support.cli import playspec
from support.ports import (
    COUNTER,
    counter_command,
    counter_spec,
    first_divergence,
    loaded_port,
)
from support.units import is_alive

SEEDS = range(1, 21)


def divergence(*flaws, spec=None, **settings):
    spec = spec or counter_spec()
    with loaded_port(spec, counter_command(*flaws)) as port:
        found = first_divergence(spec, port, SEEDS, **settings)
    return found and found[1:]


def check(folder, *flaws, seeds="1..6"):
    (folder / "play_spec.json").write_text(json.dumps(COUNTER))
    host = "fake=" + shlex.join(counter_command(*flaws))
    return playspec("check", folder, "--hosts", "py", "--host", host, "--seeds", seeds, "--json")


@pytest.mark.parametrize(
    "style",
    ["plain", "object_digests", "no_trace", "no_ids", "prints_a_banner", "writes_empty_members"],
)
def test_a_right_port_agrees_in_any_style(style):
    assert divergence(style) is None


def test_faults_agree_by_code_and_step():
    assert divergence(cap=8) is None


@pytest.mark.parametrize(("flaw", "actual"), [("wrong_fault", "index"), ("ignores_bounds", None)])
def test_a_wrong_or_missing_fault_diverges(flaw, actual):
    replay, found = divergence(flaw, cap=5)
    assert (found.field, found.expected, found.actual) == ("fault", "bounds", actual)
    assert found.step == len(replay.actions)


@pytest.mark.parametrize(
    ("flaws", "field"),
    [
        (["drifts"], "total"),
        (["drifts", "no_trace"], "total"),
        (["slips_at_step_2"], "total"),
        (["slips_at_step_2", "object_digests"], "total"),
        (["refuses_step_2"], "refused"),
        (["throws_at_step_2"], "error"),
        (["throws_at_step_2", "omits_the_step"], "error"),
        (["throws_at_step_2", "omits_the_step", "no_trace"], "error"),
    ],
    ids="+".join,
)
def test_the_first_differing_step_is_found(flaws, field):
    replay, found = divergence(*flaws)
    assert (found.step, found.field, len(replay.actions)) == (2, field, 2)


def test_a_wrong_digest_is_found_behind_a_later_fault_without_a_trace():
    _, found = divergence("slips_at_step_2", "wrong_fault", "no_trace", policy="first", cap=6)
    assert (found.step, found.field) == (2, "total")


def test_a_long_run_without_a_trace_is_halved():
    asked = []

    def ask(replay):
        asked.append(len(replay.actions))
        return Outcome("played", asked[-1], {}, "wrong" if asked[-1] >= 7777 else "right")

    replay = Replay(1, {}, [["add", 1]] * 10_000)
    filled = fill_trace(ask, replay, ask(replay), 10_000, lambda _, digest: digest == "right")
    assert (filled.trace[7776], filled.trace[7777]) == ("right", "wrong")
    assert len(asked) < MAX_SCANNED_STEPS + 20


@pytest.mark.parametrize("flaw", ["forgets_the_guard", "takes_any_amount", "plays_on_when_over"])
def test_probes_find_an_illegal_action_that_is_taken(flaw):
    replay, found = divergence(flaw)
    assert (found.field, found.expected, found.actual) == ("refused", True, False)
    assert found.step == len(replay.actions)


def test_a_port_that_cannot_refuse_is_not_probed_and_the_report_says_so(tmp_path):
    result = check(tmp_path, "cannot_refuse", "forgets_the_guard", "takes_any_amount")
    assert result.status == 0
    assert "legality went untested" in result.out + result.err


@pytest.mark.parametrize(
    "sections",
    [
        {"policies": {"default": ["if total < 4: choose add(1)"]}},
        {"policies": {"default": ["choose add(1 + 0 // (4 - total))"]}},
        {"policies": {"default": ["choose add(1)"]}},
    ],
    ids=["no choice", "a fault in the policy", "an illegal choice"],
)
def test_a_failing_policy_is_not_blamed_on_the_port(sections):
    assert divergence(spec=counter_spec(**sections)) is None


def test_a_deadlock_is_not_blamed_on_the_port():
    verb = COUNTER["verbs"]["add"] | {"when": "total < 3"}
    assert divergence("cannot_refuse", spec=counter_spec(verbs={"add": verb})) is None


@pytest.mark.parametrize(
    ("flaw", "says"),
    [
        ("crashes", "exited with status 9"),
        ("hangs", "hung"),
        ("floods", "flooded"),
        ("prints_junk", "not a JSON object"),
        ("wrong_id", "id of another"),
        ("empty_reply", "no digest, fault, refused or error"),
    ],
)
def test_a_broken_port_is_reported_and_restarted(flaw, says):
    spec = counter_spec()
    with loaded_port(spec, counter_command(flaw), 2 if flaw == "hangs" else 30) as port:
        with pytest.raises(HostError) as raised:
            first_divergence(spec, port, [3])
        assert first_divergence(spec, port, [4]) is None
    error = raised.value
    assert error.host == "port"
    assert says in error.message
    assert "about to go wrong" in error.log
    assert '"seed":3' in error.request


@pytest.mark.parametrize(
    ("flaw", "says"),
    [("wrong_protocol", "protocol"), ("fails_load", "could not load"), ("short_trace", "trace")],
)
def test_a_port_that_breaks_the_protocol_is_told_how(flaw, says):
    with pytest.raises(HostError, match=says):
        divergence(flaw)


@pytest.mark.parametrize(
    "reply",
    [
        {"digest": 3},
        {"digest": "{}", "trace": "{}"},
        {"digest": "{}", "trace": [True]},
        {"fault": "index"},
        {"fault": "index", "step": -1},
        {"fault": "index", "step": float("inf")},
        {"refused": "2"},
        {"refused": True},
        {"error": "what", "step": 1.5},
    ],
    ids=str,
)
def test_a_senseless_reply_is_refused(reply):
    with pytest.raises(SenselessReply):
        read_reply(reply, 0)


def test_a_crash_loses_no_finished_run_and_leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTER_PIDS", str(tmp_path / "pids"))
    result = check(tmp_path, "crashes", "leaves_a_child", "drifts")
    [report] = result.json["specs"]
    [failure] = report["failures"]
    assert result.status == 3
    assert (failure["kind"], failure["host"], failure["seed"]) == ("host", "fake", 3)
    assert {found["runs"] for found in report["divergences"]} == {5}
    pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
    deadline = time.monotonic() + 5
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_alive, pids))


def test_a_port_that_skips_every_spec_is_no_pass(tmp_path):
    result = check(tmp_path, "skips")
    assert result.status != 0
    assert "not my game" in result.out + result.err


def test_every_exchange_fits_the_schema(monkeypatch):
    schema = json.loads(Path(_ports.__file__).with_name("protocol.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)

    def fits(part, message):
        return jsonschema.Draft202012Validator(
            {"$defs": schema["$defs"], "$ref": f"#/$defs/{part}"}
        ).is_valid(message)

    send, shapes = JsonLinesProcess.request, set()

    def checked(process, request, *timeout, **rest):
        reply = send(process, request, *timeout, **rest)
        assert fits("request", {"id": 1, **request})
        assert fits(f"{request['cmd']}Reply", reply)
        shapes.update(reply)
        return reply

    monkeypatch.setattr(JsonLinesProcess, "request", checked)
    divergence("object_digests", cap=11)
    divergence("throws_at_step_2")
    assert shapes >= {"protocol", "ok", "digest", "trace", "fault", "refused", "error"}
    assert not any(fits("reply", bad) for bad in [{}, {"fault": "index"}, {"digest": 3}])
