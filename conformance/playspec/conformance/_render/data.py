"""A report as JSON."""

import json
from dataclasses import asdict
from typing import Any

from playspec.conformance._findings import Divergence, Failure, Finding, Report, SpecResult

_DIVERGENCE_KEYS = (
    *("host", "seed", "policy", "preset", "params", "step", "field", "expected", "actual", "at"),
    *("actions", "likely_cause", "runs", "found_at_step", "repeats", "reproduce", "replay", "log"),
    "note",
)


def report_json(report: Report) -> dict[str, Any]:
    data = {"ok": report.status == 0, "specs": [_spec(result) for result in report.specs]}
    if report.warnings:
        data["warnings"] = report.warnings
    if report.errors:
        data["errors"] = [problem.to_json() for problem in report.errors]
    return data


def comparison_json(result: SpecResult) -> dict[str, Any]:
    """For `compare`, which has no spec."""
    keys = ("runs", "hosts", "compared", "not_checked", "divergences", "failures", "warnings")
    data = _spec(result)
    return {"ok": result.ok, **{key: data[key] for key in keys}}


def _spec(result: SpecResult) -> dict[str, Any]:
    data = {
        "id": result.id,
        "name": result.name,
        "file": result.file,
        "runs": result.runs,
        "edge_runs": result.edge_runs,
        "exports": result.exports,
        "scenarios": len(result.scenarios),
        "hosts": result.hosts,
        "skipped": result.skipped,
        "excused": result.excused,
        "scenarios_run": {host: len(result.scenarios_run.get(host, ())) for host in result.hosts},
        "compared": {name: port.compared for name, port in result.ports.items()},
        "not_checked": [
            *result.not_checked,
            *(
                f"on {name}, {what} ({how})"
                for name, port in result.ports.items()
                for what, how in port.untested
            ),
        ],
        "divergences": [_divergence(each) for each in result.divergences],
        "failures": [_failure(each) for each in result.failures],
        "warnings": result.warnings,
        "targets": result.targets,
    }
    if result.shard:
        data["shard"] = result.shard
    if result.coverage is not None:
        kinds = result.coverage.items()
        data["coverage"] = {
            "total": {kind: each.total for kind, each in kinds},
            "unreached": {kind: [it.name for it in each.unreached] for kind, each in kinds},
            "quirks": result.quirks,
        }
    return data


def _divergence(divergence: Divergence) -> dict[str, Any]:
    place = divergence.place
    data = {key: getattr(divergence, key) for key in _DIVERGENCE_KEYS}
    # A port may send NaN or Infinity, which JSON cannot hold.
    data["actual"] = json.loads(json.dumps(divergence.actual), parse_constant=str)
    data["fed"] = [
        {"at": it.at, "file": it.place.file, "line": it.place.line, "text": it.text}
        | {"values": it.values}
        for it in divergence.fed
    ]
    return data | _edits(divergence) | {"file": place and place.file, "line": place and place.line}


def _edits(finding: Finding) -> dict[str, Any]:
    edits = [
        {"at": it.at, "from": it.before, "to": it.after}
        | ({"likewise": list(it.likewise)} if it.likewise else {})
        for it in finding.likely_edits
    ]
    first = {**edits[0], **({"also": edits[1:]} if edits[1:] else {})} if edits else None
    return {"likely_edit": first, "edit_note": finding.edit_note}


def _failure(failure: Failure) -> dict[str, Any]:
    data = asdict(failure) | _edits(failure)
    del data["moves"], data["place"], data["run_flags"], data["likely_edits"]
    if failure.place:
        data |= {"file": failure.place.file, "line": failure.place.line}
    data["details"] = failure.details or None
    if failure.seed is not None:
        return {k: value for k, value in data.items() if value is not None or k == "preset"}
    return {key: value for key, value in data.items() if value is not None}
