"""A report for a terminal or a CI log."""

from collections.abc import Iterator

from rich.text import Text

from playspec.conformance._findings import Report, SpecResult
from playspec.conformance._render.wording import coverage_lines, gaps, summary, tell
from playspec.spec._shared import plural, printable


def report_lines(report: Report) -> Iterator[Text]:
    for result in report.specs:
        yield from _result_lines(result)
    failed = sum(not result.ok for result in report.specs)
    if len(report.specs) > 1 or (report.specs and report.errors):
        specs = plural(len(report.specs), "spec")
        verdict = f"{failed} of {specs} failed" if failed else f"{specs} passed"
        yield Text(verdict + "; others could not be checked" * bool(report.errors), "bold")


def _result_lines(result: SpecResult) -> Iterator[Text]:
    badge = ("ok  ", "bold green") if result.ok else ("FAIL", "bold red")
    name = (printable(result.name), "bold")
    yield Text.assemble(badge, " ", name, ": ", printable(summary(result)))
    for line in gaps(result) if result.ok else ():
        yield Text("  " + printable(line), "dim")
    for told in tell(result):
        yield Text()
        yield Text.assemble("  ", (told.kind, "bold red"), (printable(told.rest), "bold"))
        for label, text in told.facts:
            yield Text.assemble("    ", (f"{label:<10} ", "dim"), printable(text))
    if not result.ok:
        yield Text()
    for line in coverage_lines(result):
        yield Text("  " + printable(line))
