"""Annotations and a step summary for GitHub Actions."""

import os
from collections.abc import Iterator
from pathlib import Path

from playspec.conformance._findings import Report
from playspec.conformance._render.markdown import escaped, fenced, table
from playspec.conformance._render.wording import caveats, coverage_lines, summary, tell
from playspec.spec._shared import printable

# GitHub drops a summary of more than 1 MiB whole.
_MAX_SUMMARY_BYTES = 900_000


def annotations(report: Report) -> Iterator[str]:
    for problem in report.errors:
        lines = [problem.message, *([problem.hint] if problem.hint else [])]
        yield _annotation("playspec", lines, problem.file, problem.line, problem.column)
    for result in report.specs:
        for told in tell(result):
            place = told.finding.place
            file, line = (place.file, place.line) if place else (result.file, 1)
            title = f"playspec: {told.kind} in {result.name}"
            yield _annotation(title, [told.headline, *told.lines()], file, line)


def _annotation(
    title: str, lines: list[str], file: str | None, line: int | None, column: int | None = None
) -> str:
    fields = {"file": file and _in_workspace(file), "line": line, "col": column, "title": title}
    given = ",".join(f"{key}={_property(str(value))}" for key, value in fields.items() if value)
    return f"::error {given}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _in_workspace(file: str) -> str:
    """GitHub finds a file only by its path from the top of the checkout."""
    path, workspace = Path(file).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else file


def step_summary(report: Report) -> str:
    rows = [["✅" if each.ok else "❌", each.name, summary(each)] for each in report.specs]
    parts = ["## playspec check", *([table(["", "spec", "checked"], rows)] if rows else [])]
    parts += [fenced(problem.render().split("\n")) for problem in report.errors]
    notes = [f"{each.name}: {line}" for each in report.specs for line in caveats(each)]
    if notes := [*report.warnings, *notes]:
        parts.append("\n".join(f"- {escaped(note)}" for note in notes))
    for result in report.specs:
        for told in tell(result):
            parts.append(f"### {escaped(f'{result.name}: {told.headline}')}")
            parts += [fenced(told.lines())] if told.facts else []
        if lines := coverage_lines(result):
            parts += [f"### {escaped(result.name)}: coverage", fenced(lines)]
    text, size = [], 0
    for part in parts:
        size += len(part.encode())
        if size > _MAX_SUMMARY_BYTES:
            text.append("The rest is in the log.")
            break
        text.append(part)
    return "\n\n".join(text) + "\n"
