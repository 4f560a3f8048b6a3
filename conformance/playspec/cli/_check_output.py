"""Where the report of `check` goes: the terminal, a folder, and GitHub Actions."""

import os
import sys
from pathlib import Path
from typing import TextIO

from playspec.cli._errors import show_problems
from playspec.cli._output import console, json_text, print_json, warn
from playspec.conformance._shared import (
    Report,
    github,
    html_page,
    junit_xml,
    report_json,
    report_lines,
)
from playspec.spec._shared import printable, unlinked, write_atomic


def show_report(report: Report, report_dir: Path | None, *, as_json: bool) -> None:
    if report_dir:
        write_atomic(unlinked(report_dir / "index.html"), html_page(report))
        write_atomic(unlinked(report_dir / "junit.xml"), junit_xml(report))
        text = json_text(report_json(report)) + "\n"
        write_atomic(unlinked(report_dir / "report.json"), text.encode("utf-8", "backslashreplace"))
    for warning in report.warnings:
        warn(printable(f"warning: {warning}"))
    for result in report.specs:
        for warning in result.warnings:
            warn(printable(f"warning: {result.name}: {warning}"))
    if as_json:
        print_json(report_json(report))
    else:
        terminal = console()
        for line in report_lines(report):
            terminal.print(line)
        show_problems(report.errors)
    if report_dir:
        warn(f"report: {report_dir / 'index.html'}")
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(report, sys.stderr if as_json else sys.stdout)


def _tell_github(report: Report, log: TextIO) -> None:
    for annotation in github.annotations(report):
        print(annotation, file=log)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(github.step_summary(report))
        except OSError as error:
            warn(f"warning: cannot write the step summary: {error}")
