"""The words for a finding, which every rendering shares."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playspec.balance._shared import is_known_miss
from playspec.conformance._difference import field_path
from playspec.conformance._findings import (
    Coverage,
    Divergence,
    Failure,
    Feeder,
    Finding,
    Place,
    SpecResult,
)
from playspec.sim._shared import policy_label
from playspec.spec._shared import clipped, plural

_MAX_VALUE_CHARS = 200
_MAX_READ_CHARS = 60
_MAX_MOVES = 30
_MAX_LOG_LINES = 5
_MAX_NAMES = 5
_COMPARED = {
    "refuse": "illegal actions",
    "legal": "legal actions",
    "events": "events",
    "save": "saves",
    "draws": "draws",
}


@dataclass(frozen=True)
class Told:
    """A finding in words. `facts` are (label, one line of text)."""

    finding: Finding
    kind: str
    headline: str
    facts: list[tuple[str, str]]

    @property
    def rest(self) -> str:
        """The headline as it goes on after `kind`, which some headlines begin with."""
        rest = self.headline.removeprefix(self.kind)
        return rest if rest.startswith(" ") else f": {self.headline}"

    def lines(self) -> list[str]:
        return [f"{label:<10} {text}" for label, text in self.facts]


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=repr)
    return clipped(text, _MAX_VALUE_CHARS)


def where(place: Place) -> str:
    return f"{place.file}:{place.line}"


def summary(result: SpecResult) -> str:
    parts = [f"{plural(result.runs, 'run')} on {', '.join(result.hosts)}"]
    if result.shard:
        parts.append(f"shard {result.shard}")
    if result.scenarios:
        ran = {name: len(result.scenarios_run.get(name, ())) for name in result.ports}
        parts.append(_count(len(result.scenarios), "scenario", ran))
    if result.locked and not any(failure.kind == "lock" for failure in result.failures):
        parts.append("lock held")
    if result.exports and not any(failure.kind == "export" for failure in result.failures):
        parts.append(f"{plural(len(result.exports), 'export')} up to date")
    if result.edge_runs:
        ran = {name: port.edge_runs for name, port in result.ports.items()}
        parts.append(_count(result.edge_runs, "edge run", ran))
    if known := sum(map(is_known_miss, result.targets)):
        parts.append(f"{plural(known, 'target')} missed for a known reason")
    for host, count in result.excused.items():
        parts.append(f"{host} is excused {plural(count, 'known failure')}")
    return "; ".join(parts + [f"{host} skips it: {why}" for host, why in result.skipped.items()])


def _count(total: int, noun: str, ran: Mapping[str, int]) -> str:
    """The first line is often all that is read, so it says which ports ran fewer."""
    fewer = ", ".join(f"{count:,} on {name}" for name, count in ran.items() if count < total)
    return plural(total, noun) + f" ({fewer})" * bool(fewer)


def gaps(result: SpecResult) -> list[str]:
    """Lines on what each port was compared on, and on what was left out."""
    lines = [f"not checked: {'; '.join(result.not_checked)}"] if result.not_checked else []
    for name, port in result.ports.items():
        ran = [
            _share(len(result.scenarios_run.get(name, ())), len(result.scenarios), "scenario"),
            _share(port.edge_runs, result.edge_runs, "edge run"),
        ]
        played = f" ran {' and '.join(filter(None, ran))}, and" if any(ran) else ""
        compared = ["the digest after each step" if "trace" in port.compared else "the last digest"]
        compared += [_COMPARED[it] for it in port.compared if it in _COMPARED]
        lines.append(f"{name}{played} was compared on {', '.join(compared)}")
        lines += [f"not checked on {name}: {what} ({how})" for what, how in port.untested]
    return lines


def _share(count: int, total: int, noun: str) -> str:
    return f"{count:,} of {plural(total, noun)}" if total else ""


def caveats(result: SpecResult) -> list[str]:
    return [*gaps(result), *(f"warning: {warning}" for warning in result.warnings)]


def tell(result: SpecResult, *, each_scenario: bool = False) -> list[Told]:
    """Each finding once: the same under another policy or preset is a line under the first.

    So are the scenarios that fail on one host alone, since one bug there may break a hundred.
    """
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for divergence in result.divergences:
        key = (divergence.host, field_path(divergence.field)[:1], divergence.at)
        groups.setdefault(key, []).append(divergence)
    for failure in result.failures:
        by_host = failure.kind == "scenario" and failure.host != "py" and not each_scenario
        groups.setdefault((failure.kind, failure.host if by_host else failure.message), []).append(
            failure
        )
    return [_tell(first, others, result.reference) for first, *others in groups.values()]


def _tell(finding: Finding, others: list[Finding], reference: str) -> Told:
    if isinstance(finding, Failure):
        kind, headline = str(finding.kind), finding.message
    else:
        kind = "divergence"
        other = "what it should do" if finding.host == reference else reference
        headline = f"{finding.host} differs from {other} at step {finding.step}"
        headline += f", in {finding.field}"
    return Told(finding, kind, headline, list(_facts(finding, others)))


def _facts(finding: Finding, others: list[Finding]) -> Iterator[tuple[str, str]]:
    if isinstance(finding, Divergence):
        yield from _values(finding)
    if finding.place:
        yield "line", f"{where(finding.place)}  {finding.place.text.rstrip('{[ ')}".rstrip()
    if isinstance(finding, Divergence) and finding.likely_cause:
        yield "cause", finding.likely_cause
    yield from _edits(finding)
    if isinstance(finding, Divergence):
        yield from (("fed by", _feeder(each)) for each in finding.fed)
    is_lock = isinstance(finding, Failure) and finding.kind == "lock"
    if finding.seed is not None and not is_lock:
        yield "run", _run(finding)
        yield from (("also", _run(other)) for other in others)
    elif names := [each.scenario for each in others if isinstance(each, Failure) and each.scenario]:
        listed = ", ".join([*names[:_MAX_NAMES], *["…"] * (len(names) > _MAX_NAMES)])
        yield "also", f"{plural(len(names), 'more scenario')}: {listed}"
    if finding.moves:
        yield "actions", _moves(finding)
    if isinstance(finding, Failure):
        yield from (("note", detail) for detail in finding.details)
    elif not finding.repeats:
        yield "note", "it did not repeat: does the host use a clock, or keep state between runs?"
    elif finding.note:
        yield "note", finding.note
    if isinstance(finding, Divergence):
        lines = finding.log.splitlines()[-_MAX_LOG_LINES:]
        yield from (("log", line[:_MAX_VALUE_CHARS]) for line in lines)
    if finding.replay:
        yield "replay", finding.replay
    if finding.reproduce:
        yield "reproduce", finding.reproduce


def _edits(finding: Finding) -> Iterator[tuple[str, str]]:
    for number, edit in enumerate(finding.likely_edits):
        words = clipped(edit.words, 2 * _MAX_VALUE_CHARS)
        yield "or" if number else "edit", f"the port {words}  ({where(edit.place)})"
    if finding.edit_note:
        yield "evidence" if finding.likely_edits else "edit", finding.edit_note


def _feeder(feeder: Feeder) -> str:
    values = [
        f"{name} = {clipped(shown(it), _MAX_READ_CHARS)}" for name, it in feeder.values.items()
    ]
    line = f"{Path(feeder.place.file).name}:{feeder.place.line}"
    text = clipped(feeder.text, _MAX_VALUE_CHARS)
    return f"{line}  {text}" + (f"  with {', '.join(values)}" if values else "")


def _values(divergence: Divergence) -> Iterator[tuple[str, str]]:
    expected, actual = divergence.expected, divergence.actual
    if isinstance(expected, str) and isinstance(actual, str) and divergence.field == "digest":
        # Show the bytes themselves, from a little before the first that differs.
        pairs = enumerate(zip(expected, actual, strict=False))
        same = next((i for i, (a, b) in pairs if a != b), min(len(expected), len(actual)))
        start = max(0, same - _MAX_VALUE_CHARS // 2)
        for label, text in (("expected", expected), ("actual", actual)):
            yield label, "…" * (start > 0) + text[start : start + _MAX_VALUE_CHARS]
    else:
        yield "expected", shown(expected)
        yield "actual", shown(actual)


def _run(finding: Finding) -> str:
    parts = [f"seed {finding.seed}"]
    parts += [policy_label(finding.policy)] if finding.policy else []
    parts += [f"preset {finding.preset}"] if finding.preset else []
    if isinstance(finding, Failure) and finding.step is not None:
        parts.append(f"step {finding.step}")
    more = (finding.runs or 1) - 1
    return ", ".join(parts) + (f" (and {plural(more, 'more seed')})" if more else "")


def _moves(finding: Finding) -> str:
    moves = finding.moves
    text = " ".join(moves if len(moves) <= _MAX_MOVES else ["…", *moves[-_MAX_MOVES:]])
    shrunk_from = getattr(finding, "found_at_step", None)
    return text + (f"  (shrunk from the run's first {shrunk_from})" if shrunk_from else "")


def coverage_lines(result: SpecResult) -> list[str]:
    if result.coverage is None:
        return []
    kinds = {kind: each for kind, each in result.coverage.items() if each.total}
    lines = ["reached " + ", ".join(_reached(kind, each) for kind, each in kinds.items())]
    for kind, each in kinds.items():
        for missed in each.unreached:
            what = missed.place.text if kind == "lines" else missed.name
            if kind == "edges":
                what = f"{missed.name.partition(': ')[2]}, in {missed.place.text}"
            lines.append(f"never reached: {kind[:-1]} {what}  ({where(missed.place)})")
    if quirks := result.quirks:
        labels = {
            "caught": "these seeds would catch",
            "missed": f"that {plural(quirks['runs'], 'run')} would miss",
            "inapplicable": "that cannot apply",
        }
        for key, label in labels.items():
            lines.append(f"quirks {label} ({len(quirks[key])}): {', '.join(quirks[key]) or 'none'}")
    return lines


def _reached(kind: str, coverage: Coverage) -> str:
    return f"{coverage.total - len(coverage.unreached)}/{coverage.total} {kind}"
