"""Runs one valid vector on a host, given as a function from a request to its reply."""

import json
import math

INPUTS = {"seed", "params", "policy", "seats", "seat", "actions", "max_steps", "save", "save_at"}
SHOWN = {
    "legal",
    "feedback",
    "refusals",
    "metrics",
    "view",
    "mover",
    "question",
    "scores",
    "observed",
}
FAILURES = {"fault", "refused", "error"}
DEFAULT_SEED = 1


def canonical(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def mismatches(request, spec, case):
    """What the host got wrong, as lines to show. `spec` is the flattened spec that it loaded."""
    expected = {key: value for key, value in case.items() if key not in {*INPUTS, "name"}}
    actual = _scenario(request, case) if "scenario" in case else _run(request, spec, case)
    label = case.get("name") or case["scenario"]
    return [
        f"{label[:200]}: {key} is {actual.get(key)!r:.900}, expected {expected.get(key)!r:.900}"
        + (f" ({actual['why']})" if "why" in actual else "")
        for key in sorted(expected.keys() | (actual.keys() & FAILURES))
        if key not in expected or key not in actual or not _agrees(key, expected[key], actual[key])
    ]


def _scenario(request, case):
    [result] = request({"cmd": "scenarios", "ids": [case["scenario"]]})["scenarios"]
    assert result["ok"] == (not result["problems"])
    return {"scenario": result["id"], "ok": result["ok"], "why": result["problems"]}


def _run(request, spec, case):
    seed = spec.get("random", {}).get("seed", DEFAULT_SEED)
    inputs = {"seed": seed, "params": {}, **{key: case[key] for key in case.keys() & INPUTS}}
    if not isinstance(inputs.get("save", ""), str):
        inputs["save"] = canonical(inputs["save"])
    looking = {"seat": inputs.pop("seat")} if "seat" in inputs else {}
    reply = request({"cmd": "trace", **inputs})
    if "error" in reply:
        return {"error": True, "why": reply["error"]}
    actual = _traced(spec, reply)
    if "state" in actual:
        actual["state"] = {name: actual["state"].get(name) for name in case.get("state", {})}
        actual["streams"] = {name: actual["streams"].get(name) for name in case.get("streams", {})}
    if case.keys() & SHOWN:
        refusals = [action for action, _ in case.get("refusals", [])]
        actual |= request({"cmd": "inspect", **inputs, **looking, "refusals": refusals})
    return actual


def _traced(spec, reply):
    frames = reply["frames"]
    last = frames[-1] if frames else {}
    actual = {
        **last.get("full", {}),
        **{key: reply[key] for key in reply.keys() & {"end", "steps", "digest", "refused"}},
        "taken": reply["actions"],
        "saved": reply["save"],
        "events": [event for frame in frames for event in frame["events"]],
    }
    if "perceived" in last:
        actual["perceived"] = dict(zip(sorted(spec["perceived"]), last["perceived"], strict=True))
    if reply["end"] == "fault":
        actual |= json.loads(reply["digest"])
    if reply["end"] == "gave_up":
        actual["error"] = f"gave up at {reply['at']}"
    return actual


def _agrees(key, expected, actual):
    match key:
        case "digest" | "saved":
            return actual == (expected if isinstance(expected, str) else canonical(expected))
        case "perceived":
            return all(_close(value, actual[name]) for name, value in expected.items())
        case "refusals":
            return all(
                isinstance(given, str) if reason is True else given == reason
                for (_, reason), given in zip(expected, actual, strict=True)
            )
    # As text, because Python holds that 1, 1.0 and True are equal.
    return canonical(actual) == canonical(expected)


def _close(expected, actual):
    if expected is None or actual is None:
        return expected is actual
    return math.isclose(expected, actual, rel_tol=1e-9, abs_tol=1e-9)
