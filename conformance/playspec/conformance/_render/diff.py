"""A diff of two specs, for a terminal, a pull request, or a script."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from playspec.balance._shared import Table, wording as w
from playspec.conformance._diff.edits import Edit
from playspec.conformance._diff.effects import Diff, PlayDiff, Stored
from playspec.conformance._diff.paired import Movement
from playspec.conformance._diff.parting import Parting
from playspec.conformance._edges import EdgeRun
from playspec.conformance._findings import Params, case_label
from playspec.conformance._render.markdown import escaped, fenced, table
from playspec.conformance._render.wording import shown
from playspec.spec._shared import plural, printable

_METRIC_HEAD = ("metric", "old", "new", "change", "95% interval")
_MAX_MARKDOWN_EDITS = 100


def diff_json(diff: Diff) -> dict[str, Any]:
    data = asdict(diff)
    for play in data["plays"]:
        for movement in play["metrics"].values():
            del movement["is_rate"]
    return {"play_changed": diff.play_changed, **data}


def diff_text(diff: Diff) -> str:
    lines = [_verdict(diff), "", f"Spec: {plural(len(diff.edits), 'edit')}"]
    lines += [f"  {line}" for edit in diff.edits for line in _edit_lines(edit)]
    for play in diff.plays:
        lines += ["", _headline(play), *(f"  {line}" for line in _notes(play))]
        if rows := _metric_rows(play):
            lines += [f"  {line}" for line in Table(_METRIC_HEAD, "<>>><", rows).lines()]
    return "\n".join(map(printable, [*lines, "", *_closing_lines(diff)]))


def diff_markdown(diff: Diff) -> str:
    parts = ["## What this change does to play", _verdict(diff)]
    edits = [line for edit in diff.edits[:_MAX_MARKDOWN_EDITS] for line in _edit_lines(edit)]
    if len(diff.edits) > _MAX_MARKDOWN_EDITS:
        edits.append(f"and {len(diff.edits) - _MAX_MARKDOWN_EDITS} more")
    parts += [fenced(edits)] if edits else []
    for play in diff.plays:
        parts += [f"**{escaped(_headline(play))}**", *map(escaped, _notes(play))]
        if rows := _metric_rows(play):
            parts.append(table(_METRIC_HEAD, rows))
    return "\n\n".join([*parts, "\n".join(f"- {escaped(line)}" for line in _closing_lines(diff))])


def _verdict(diff: Diff) -> str:
    runs, differing = sum(p.runs for p in diff.plays), sum(p.differing for p in diff.plays)
    if differing:
        return f"Play changed in {differing:,} of {plural(runs, 'run')}."
    if diff.edges.differing:
        where = f"{diff.edges.differing:,} of {plural(diff.edges.runs, 'edge run')}"
        return f"Play changed in {where}, though in none of {plural(runs, 'run')} by policies."
    if diff.breaks_lock:
        return f"No difference shows in {plural(runs, 'run')}, but the change breaks a lock."
    edges = f" and {plural(diff.edges.runs, 'edge run')}" if diff.edges.runs else ""
    return f"Play is the same in all {plural(runs, 'run')}{edges}."


def _edit_lines(edit: Edit) -> list[str]:
    lines = edit.lines()
    return [f"{edit.path}:", *(f"  {line}" for line in lines)] if lines else [edit.summary()]


def _headline(play: PlayDiff) -> str:
    label = case_label(play.policy, play.preset)
    return f"{label}: {play.differing:,} of {plural(play.runs, 'seed')} play differently"


def _notes(play: PlayDiff) -> Iterator[str]:
    if parting := play.parting:
        yield parting_text(parting, {})
    if play.old_faults or play.new_faults:
        yield f"runs that fault, and count in no metric: {play.old_faults} → {play.new_faults}"


def parting_text(parting: Parting, params: Params) -> str:
    action = f", {parting.action}" if parting.action else ""
    values = f"{parting.field} {shown(parting.old)} → {shown(parting.new)}"
    run = EdgeRun(parting.seed, params, []).label
    return f"{run} parts at step {parting.step}{action}: {values}"


def _metric_rows(play: PlayDiff) -> list[tuple[str, ...]]:
    """Those that moved; and `won`, for the news that it did not."""
    return [
        (name, *_figures(movement))
        for name, movement in play.metrics.items()
        if movement.change or (name == "won" and play.differing)
    ]


def _figures(movement: Movement) -> tuple[str, ...]:
    rate, interval = movement.is_rate, "too few runs"
    if movement.low is not None:
        interval = w.change_interval(asdict(movement), rate)
        interval += "" if movement.is_clear else " (may be chance)" * bool(movement.change)
    old, new = (w.amount(value, rate) for value in (movement.old, movement.new))
    return old, new, w.change(movement.change, rate), interval


def _closing_lines(diff: Diff) -> list[str]:
    lines = [f"Not compared: {', '.join(diff.not_compared)}."] if diff.not_compared else []
    if (edges := diff.edges).parting:
        first = parting_text(edges.parting, edges.params)
        lines.append(f"Edge runs: {edges.differing:,} of {edges.runs:,} play differently; {first}.")
    lines += [f"Breaks a lock: {text}." for text in diff.breaks_lock]
    saves = _stored("Old saves", diff.saves, "still open", "with the same digest")
    return [*lines, saves, _stored("Old replays", diff.replays, "still play", "to the same digest")]


def _stored(what: str, stored: Stored, opens: str, same: str) -> str:
    text = f"{what}: {stored.opened} of {stored.tried} {opens}, {stored.same} {same}"
    return f"{text} ({stored.problem})." if stored.problem else f"{text}."
