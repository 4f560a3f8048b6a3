"""Plays one generated spec on `py` and `ts`, and compares everything that they report."""

import json
import math
from dataclasses import dataclass, field

from playspec.sim import Fault
from playspec.sim._host import Session
from playspec.sim._interpreter.machine import Interpreter
from playspec.sim._program import bind
from playspec.sim._runs import trace as trace_of
from playspec.spec._load import load_from
from playspec.spec._model.spec import CheckedSpec

SPEC_PATH = "play_spec.json"
MAX_STEPS = 12
TOLERANCE = 1e-9


class Divergence(AssertionError):
    pass


@dataclass
class Outcome:
    """The loaded spec, and the reference's trace of each run."""

    spec: CheckedSpec
    traces: list[dict] = field(default_factory=list)

    @property
    def faults(self):
        return [json.loads(t["digest"])["fault"] for t in self.traces if t["end"] == "fault"]


def compare(sample, kernel):
    """Raises Divergence where the hosts differ, and SpecError if Python refuses the spec."""
    files = {SPEC_PATH: json.dumps(sample.spec, ensure_ascii=False)}
    outcome = Outcome(load_from(SPEC_PATH, files.__getitem__))
    loaded = kernel.request({"cmd": "load", "path": SPEC_PATH, "files": files})
    if not loaded.get("ok"):
        raise Divergence(f"ts refuses a spec that py accepts: {loaded}")
    session = Session(outcome.spec)

    def ask_both(request):
        expected, actual = (
            _comparable(session.answer(request)),
            _comparable(kernel.request(request)),
        )
        if difference := _first_difference(expected, actual):
            raise Divergence(f"{difference} in the reply to {request}")
        return expected

    for run in sample.runs:
        request = {"cmd": "trace", "max_steps": MAX_STEPS, **run}
        trace = ask_both(request)
        assert "error" not in trace, session.answer(request)
        outcome.traces.append(trace)
    _compare_what_is_shown(sample, outcome.traces[0], ask_both)
    # Batches run through loops of their own, which skip what a trace records.
    for run in sample.runs:
        batch = {"policy": run["policy"], "params": run["params"], "seeds": [run["seed"]]}
        ask_both({"cmd": "batch", "max_steps": MAX_STEPS, "hash": False, **batch})
    if "scenarios" in sample.spec:
        ask_both({"cmd": "scenarios"})
    return outcome


def compare_with_interpreter(sample, spec):
    """Raises Divergence where the compiled game and the interpreter differ."""
    for run in sample.runs:
        compiled = bind(spec, run["params"])
        expected, actual = (
            _all_of_a_run(machine, run)
            for machine in (compiled, Interpreter(spec, compiled.params))
        )
        if difference := _first_difference(expected, actual):
            raise Divergence(f"{difference} in {run}, where the second host is the interpreter")


def _all_of_a_run(machine, run):
    found = dict(trace_of(machine, run["seed"], policy=run["policy"], max_steps=MAX_STEPS))
    found |= {"save": None, "perceived": None}  # The interpreter has neither.
    found["frames"] = [{**frame, "perceived": None} for frame in found["frames"]]
    for name in ("legal", "metrics") if found["end"] != "fault" else ():
        try:
            found[name] = getattr(machine, name)()
        except Fault as fault:
            found[name] = fault.digest()
    return found


def _compare_what_is_shown(sample, trace, ask_both):
    if not trace["frames"]:
        return
    start = {key: sample.runs[0][key] for key in ("seed", "params")}
    taken = [frame["action"] for frame in trace["frames"][1:]]
    if sample.spec.keys() & {"view", "scenarios", "players", "questions"}:  # It compiles again.
        ask_both({"cmd": "inspect", **start, "actions": taken[:3], "refusals": taken})
    if "players" in sample.spec:
        ask_both({"cmd": "inspect", **start, "actions": taken[:2], "seat": 0})
    # Out of order, some of the actions are illegal.
    ask_both({"cmd": "trace", **start, "actions": taken[::-1][:4]})
    if "migrations" in sample.spec and trace["save"]:
        save = json.loads(trace["save"])
        save |= {"version": 1, "state": save["state"] | sample.old_state}
        ask_both({"cmd": "trace", **start, "actions": [], "save": json.dumps(save)})


def _comparable(reply):
    """Drops the request's id and the wording of messages, which hosts need not share."""
    reply = {key: value for key, value in reply.items() if key != "id"}
    if "error" in reply:
        return {"error": True}
    if "scenarios" in reply:
        # Where a failing scenario stops is each host's own affair.
        return {"scenarios": [result["ok"] and result for result in reply["scenarios"]]}
    return reply


def _first_difference(expected, actual, path=""):
    if json.dumps(expected, sort_keys=True) == json.dumps(actual, sort_keys=True):
        return None
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
        keys = sorted(expected, key=lambda key: key != "frames")
    elif isinstance(expected, list | tuple) and isinstance(actual, list):
        keys = range(min(len(expected), len(actual)))
    elif "/perceived/" in path and None not in (expected, actual):
        close = math.isclose(expected, actual, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        return None if close else f"{path}: py has {expected}, the other has {actual}"
    else:
        return f"{path}: py has {expected!r:.300}, the other has {actual!r:.300}"
    for key in keys:
        if difference := _first_difference(expected[key], actual[key], f"{path}/{key}"):
            return difference
    if len(expected) != len(actual):
        return f"{path}: py has {len(expected)} items, the other has {len(actual)}"
    return None
