"""Holds an exported game to the vectors and to the reference, whatever its language.

`request` is a driver that has the export loaded. It answers `trace` and `inspect` as
`sim/_host.py` does, but for the keys in LEFT_OUT, and with {"error": ...} for a bad save or param.
"""

import json
import shlex
import subprocess

from generated.comparison import MAX_STEPS, _first_difference
from playspec.sim._host import Session
from support.cli import playspec
from support.vector_runs import mismatches

# Perceived values are compared in each frame.
LEFT_OUT = {"hash", "view", "id", "perceived"}


class Driver:
    """A program that answers a line of JSON with another."""

    def __init__(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, **pipes, encoding="utf-8")

    def request(self, message):
        print(json.dumps(message), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def close(self):
        self._process.kill()
        self._process.communicate()


def wrong_vectors(request, spec, group):
    """An export has no view, and its scenarios are played through `check_as_port`."""
    cases = [{k: it for k, it in case.items() if k != "view"} for case in group.cases]
    return [
        line
        for case in map(_measured, cases)
        if "scenario" not in case
        for line in mismatches(lambda it: _measured(request(it)), spec.flattened, case)
    ]


def _measured(reply):
    """A metric that is null may be left out, since a Lua table cannot hold it."""
    metrics = {name: it for name, it in reply.get("metrics", {}).items() if it is not None}
    return reply | {"metrics": metrics} if "metrics" in reply else reply


def answers_to(spec, requests):
    """Each request, with the reference's reply."""
    session = Session(spec)
    return [(it, json.loads(json.dumps(session.answer(it)))) for it in requests]


def answers_for(sample, spec):
    """Requests for a generated spec, each with the reference's reply."""
    session, asked = Session(spec), []

    def ask(cmd, **request):
        request = {"cmd": cmd, "max_steps": MAX_STEPS, **request}
        asked.append((request, json.loads(json.dumps(session.answer(request)))))
        return asked[-1][1]

    trace, *_ = [ask("trace", **run) for run in sample.runs]
    start = {key: sample.runs[0][key] for key in ("seed", "params")}
    if trace["frames"]:
        taken = [frame["action"] for frame in trace["frames"][1:]]
        ask("inspect", **start, actions=taken[:3], refusals=taken)
        ask("inspect", **start, actions=taken[:2], seat=0)
        ask("trace", **start, actions=taken[::-1][:4])
    if "migrations" in sample.spec and trace["save"]:
        save = json.loads(trace["save"])
        save |= {"version": 1, "state": save["state"] | sample.old_state}
        ask("trace", **start, actions=[], save=json.dumps(save))
    return asked


def differences(request, answers):
    def comparable(reply):
        kept = {key: value for key, value in reply.items() if key not in LEFT_OUT}
        return {"error": True} if "error" in reply else _measured(kept)

    for asked, expected in answers:
        actual = request(asked)
        if difference := _first_difference(comparable(expected), comparable(actual)):
            yield f"{difference} in the reply to {asked} {actual.get('error', '')}"


def check_as_port(spec_path, commands, *flags):
    """`check`'s result for the spec, with a port for each command by name."""
    ports = [f"--host={name}={shlex.join(map(str, it))}" for name, it in commands.items()]
    outcome = playspec("check", spec_path, "--hosts", "py", *ports, *flags, "--json")
    assert outcome.status in (0, 1), outcome.out + outcome.err
    [result] = outcome.json["specs"]
    assert set(commands) <= set(result["hosts"])
    return result
