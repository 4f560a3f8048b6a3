"""What `verify` found, as lines and as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from playspec.conformance._render.wording import shown, where
from playspec.conformance._verify import Mismatch, Verdict, Verification
from playspec.spec._shared import plural

_RESULTS = {"trace": "the digest after each step", "digest": "the last digest"}


def verification_lines(found: Verification) -> Iterator[str]:
    for verdict in found.verdicts:
        if verdict.mismatch:
            yield f"FAIL {verdict.file}: {verdict.mismatch.message}"
            yield from (f"    {label:<10} {text}" for label, text in _facts(verdict.mismatch))
        else:
            yield f"ok   {verdict.file}: {_compared(verdict)}"
    if len(found.verdicts) > 1:
        failed, logs = sum(bool(it.mismatch) for it in found.verdicts), len(found.verdicts)
        verdicts = f"{failed:,} of {logs:,} logs failed" if failed else f"{logs:,} logs passed"
        yield verdicts + "; others could not be read" * bool(found.errors)


def _compared(verdict: Verdict) -> str:
    result = next((words for key, words in _RESULTS.items() if key in verdict.compared), None)
    text = plural(verdict.actions, "legal action") + (f", and {result}" if result else "")
    text += "; it holds no digest, so its result went unchecked" * (result is None)
    return text + "; its draws are possible, but are taken on trust" * ("draws" in verdict.compared)


def _facts(mismatch: Mismatch) -> Iterator[tuple[str, str]]:
    difference = mismatch.difference
    if difference.field not in ("refused", "draws", "run"):
        yield "expected", shown(difference.expected)
        yield "actual", shown(difference.actual)
        if difference.note:
            yield "note", difference.note
    if mismatch.place:
        yield "line", f"{where(mismatch.place)}  {mismatch.place.text.rstrip('{[ ')}".rstrip()


def verification_json(found: Verification) -> dict[str, Any]:
    return {
        "ok": found.status == 0,
        "logs": [_log(verdict) for verdict in found.verdicts],
        "errors": [problem.to_json() for problem in found.errors],
        "warnings": found.warnings,
    }


def _log(verdict: Verdict) -> dict[str, Any]:
    mismatch = verdict.mismatch
    data = {"log": verdict.file, "ok": not mismatch, "actions": verdict.actions}
    data["compared"] = verdict.compared
    if mismatch is None:
        return data
    difference, place = mismatch.difference, mismatch.place
    return data | {
        "message": mismatch.message,
        "step": difference.step,
        "field": difference.field,
        "expected": difference.expected,
        "actual": json.loads(json.dumps(difference.actual), parse_constant=str),
        "at": mismatch.at,
        "file": place and place.file,
        "line": place and place.line,
    }
