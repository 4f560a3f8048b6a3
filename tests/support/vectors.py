"""Reads conformance/vectors and turns its cases into specs and requests."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2] / "conformance" / "vectors"
SPEC_PATH = "game/play_spec.json"
PROBE_KEYS = {"eval", "do", "is", "type", "line", "literal"}

# Text literals and comments are matched only so that the digits in them are left alone.
INT_LITERAL = re.compile(r"'(?:\\.|[^'\\])*'|#.*|(?<!\w)(\d\w*)")


@dataclass(frozen=True)
class Group:
    topic: str
    name: str
    files: dict[str, str]
    cases: list[dict]


def read_topics(kind):
    return {
        path.stem: json.loads(path.read_text(encoding="utf-8"))
        for path in sorted((ROOT / kind).glob("*.json"))
    }


def valid_groups():
    return [
        Group(topic, group["name"], *_pack(group))
        for topic, file in read_topics("valid").items()
        for group in file["groups"]
    ]


def file_texts(files):
    return {
        path: content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        for path, content in files.items()
    }


def invalid_files(spec, case):
    """The files of an invalid case, and the pointers at which its mistake may be reported."""
    at = case.get("at", f"/verbs/probe/do/{case.get('line', 0)}")
    if "files" in case:
        files = case["files"]
    elif "text" in case:
        files = {SPEC_PATH: case["text"]}
    else:
        patch = case["patch"] if "patch" in case else {"verbs": {"probe": {"do": _block(case)}}}
        files = {SPEC_PATH: _merged(spec, patch)}
    return file_texts(files), at if isinstance(at, list) else [at]


def _merged(base, patch):
    if not isinstance(patch, dict):
        return patch
    merged = dict(base) if isinstance(base, dict) else {}
    for key, value in patch.items():
        if value is None:
            del merged[key]
        else:
            merged[key] = _merged(merged.get(key), value)
    return merged


def _pack(group):
    """One spec for the whole group, with each `eval` and `do` rewritten as a run of actions."""
    if "files" in group:
        return file_texts(group["files"]), group["cases"]
    spec = {"spec_version": 1, "id": "vectors", "verbs": {}, **group["spec"]}
    cases = []
    for case in group["cases"]:
        if "eval" not in case and "do" not in case:
            cases.append(case)
            continue
        state = spec.setdefault("state", {})
        state["probeZero"] = "int"
        result = None
        if "is" in case:
            kind = case.get("type") or _type_of(case["is"])
            result = "probe_" + re.sub(r"\W", "_", kind)
            state[result] = kind
            case = {**case, "state": {**case.get("state", {}), result: case["is"]}}
        block = _block(case, result)
        opaque = [_opaque(line) for line in block]
        cases.append(_as_verb(spec, block, case))
        if opaque != block and not case.get("literal"):
            cases.append(_as_verb(spec, opaque, case))
    return file_texts({SPEC_PATH: spec}), cases


def _block(case, result=None):
    target = result or "let probeValue"
    return [*case.get("do", []), *([f"{target} = {case['eval']}"] if "eval" in case else [])]


def _opaque(line):
    return INT_LITERAL.sub(lambda m: f"({m[1]} + probeZero)" if m[1] else m[0], line)


def _as_verb(spec, block, case):
    verb = f"probe{len(spec['verbs'])}"
    spec["verbs"][verb] = {"do": block}
    run = {"name": " | ".join(block), **case, "actions": [[verb]]}
    if "fault" in case:
        run = {"at": f"/verbs/{verb}/do/{case.get('line', len(block) - 1)}", "step": 1, **run}
    return {key: value for key, value in run.items() if key not in PROBE_KEYS}


def _type_of(value):
    if isinstance(value, list):
        return f"[{_type_of(next(item for item in value if item != []))}]"
    return {bool: "bool", int: "int", str: "text"}[type(value)]
