"""Whether the game is ready. Each item is `ok`, `warn` or `fail`, and says on what evidence."""

from collections.abc import Callable, Sequence

from playspec.balance._render import wording as w
from playspec.balance._results import Result
from playspec.balance._targets import fails
from playspec.spec._shared import CheckedSpec

_BROKEN_PROMISES = ("invariant", "bounds")


def item(key: str, title: str, status: str, summary: str, details: Sequence[str] = ()) -> Result:
    return {"id": key, "title": title, "status": status, "summary": summary, "details": [*details]}


def checklist(spec: CheckedSpec, report: Result, checked: Sequence[Result]) -> list[Result]:
    """`checked` is the items that come from comparing the hosts."""
    return [
        _valid(spec),
        *checked,
        _invariants(spec, report),
        _deadlocks(report),
        _endings(report),
        _targets(report["simulate"]["targets"]),
    ]


def _valid(spec: CheckedSpec) -> Result:
    warnings = [f"{it.file}:{it.line}: {it.message}" for it in spec.warnings]
    summary = "Every name and type checks out"
    summary += f", with {w.plural(len(warnings), 'warning')}." if warnings else "."
    return item("valid", "The spec is valid", "warn" if warnings else "ok", summary, warnings)


def _met(report: Result, is_kind: Callable[[str], bool]) -> list[str]:
    """Such faults, in the runs and in the search."""
    played = [report["simulate"], *report["simulate"]["targets"], *(report["players"] or ())]
    lines = {}
    for found in reversed(played):
        for fault in found["faults"]:
            if is_kind(fault["fault"]):
                lines[fault["fault"], fault["at"]] = f"{w.fault(fault)} ({w.setting(found)})"
    for finding in (report["explore"] or {}).get("findings", ()):
        if finding["fault"] and is_kind(finding["fault"]):
            path = ", ".join(finding["actions"]) or "setup"
            text = f"{finding['fault']} at {finding['at']}, after {path}"
            lines[finding["fault"], finding["at"]] = text
    return [*lines.values()]


def _evidence(report: Result) -> str:
    search = report["explore"]
    if search and search["complete"]:
        return f"in any of the {search['states']:,} states that can be reached. That is a proof."
    runs = w.plural(report["simulate"]["runs"], "run")
    searched = ", nor in a search of the opening" if search else ""
    return f"in {runs}{searched}. The game is too large for a quick proof."


def _invariants(spec: CheckedSpec, report: Result) -> Result:
    title = "Invariants hold"
    if broken := _met(report, _BROKEN_PROMISES.__contains__):
        return item("invariants", title, "fail", "Play can break a promise of the spec.", broken)
    if not spec.invariants and not any(it.min or it.max for it in spec.resources.values()):
        return item("invariants", title, "ok", "The spec states no invariant or bound.")
    return item("invariants", title, "ok", f"No invariant or bound breaks {_evidence(report)}")


def _deadlocks(report: Result) -> Result:
    if stuck := _met(report, "deadlock".__eq__):
        return item("deadlock", "No deadlock", "fail", "A player can be left with no move.", stuck)
    return item("deadlock", "No deadlock", "ok", f"A player is never stuck {_evidence(report)}")


def _endings(report: Result) -> Result:
    title, result = "Runs end cleanly", report["simulate"]
    runs = w.plural(result["runs"], "run")
    # A policy that only others hand over to may be unable to play a whole game.
    others = _met(report, lambda code: code not in (*_BROKEN_PROMISES, "deadlock", "policy"))
    if result["faulted"] or others:
        summary = f"Of {runs}: {w.mishaps(result)}." if result["faulted"] else "Play can fault."
        return item("runs", title, "fail", summary, others or [*map(w.fault, result["faults"])])
    if result["unfinished"]:
        return item("runs", title, "warn", f"Of {runs}: {w.mishaps(result)}.")
    return item("runs", title, "ok", f"None of {runs} faulted or was left unfinished.")


def _targets(verdicts: list[Result]) -> Result:
    title = "Targets are met"
    if not verdicts:
        return item("targets", title, "warn", "The spec has no targets to hold it to.")
    parts = []
    for key, text in w.STATUS.items():
        if ids := [verdict["id"] for verdict in verdicts if verdict["status"] == key]:
            parts.append(f"{len(ids)} {text}" + f" ({', '.join(ids)})" * (key != "met"))
    summary = ", ".join(parts)
    status = "ok" if all(verdict["status"] == "met" for verdict in verdicts) else "warn"
    details = [
        w.verdict_sentence(it) + (f". Known: {it['known_miss']}" if w.is_known_miss(it) else "")
        for it in verdicts
        if it["status"] != "met"
    ]
    status = "fail" if any(map(fails, verdicts)) else status
    return item("targets", title, status, f"{summary}.", details)
