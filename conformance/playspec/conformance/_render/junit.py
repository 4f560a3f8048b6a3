"""A report as JUnit XML: a suite for each spec; a case for each scenario, host and the lock."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playspec.conformance._findings import Failure, Finding, Report, SpecResult
from playspec.conformance._render.wording import Told, tell
from playspec.spec._render import printable, printable_lines

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(report: Report) -> str:
    root = Element("testsuites", name="playspec")
    root.extend(map(_suite, report.specs))
    if report.errors:
        suite = SubElement(root, "testsuite", name="input")
        for problem in report.errors:
            name = printable(f"{problem.file}:{problem.line}")
            case = SubElement(suite, "testcase", classname="input", name=name)
            SubElement(case, "error", message=_text(problem.message)).text = _text(problem.render())
    for element in (root, *root):
        for name, tag in _COUNTED.items():
            element.set(name, str(len(list(element.iter(tag)))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _text(text: str) -> str:
    """XML has no way to write control characters, or these two."""
    return printable_lines(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def _suite(result: SpecResult) -> Element:
    names = [f"scenario {name}" for name in result.scenarios]
    names += [f"host {host}" for host in (*result.hosts, *result.skipped)]
    findings: dict[str, list[Told]] = {name: [] for name in names + ["lock"] * result.locked}
    for told in tell(result, each_scenario=True):
        findings.setdefault(_case_name(told.finding), []).append(told)
    suite = Element("testsuite", name=result.id, file=_text(result.file))
    for name, each in findings.items():
        case = SubElement(suite, "testcase", classname=result.id, name=_text(name))
        host = name.removeprefix("host ")
        if each:
            tag = "error" if host in result.broken_hosts else "failure"
            element = SubElement(case, tag, type=each[0].kind, message=_text(each[0].headline))
            element.text = _text("\n\n".join("\n".join([t.headline, *t.lines()]) for t in each))
        elif host in result.skipped:
            SubElement(case, "skipped", message=_text(result.skipped[host]))
    return suite


def _case_name(finding: Finding) -> str:
    if isinstance(finding, Failure):
        if finding.kind == "scenario":
            return f"scenario {finding.scenario}"
        if finding.kind in ("lock", "playthrough", "target"):
            return f"{finding.kind} {finding.target or ''}".strip()
    return f"host {finding.host or 'py'}"
