"""A report as JUnit XML: a suite for each spec; a case for each scenario, host, target, lock."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playspec.conformance._findings import Failure, Finding, Report, SpecResult
from playspec.conformance._render.wording import Told, caveats, tell
from playspec.spec._shared import printable_lines

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(report: Report) -> str:
    root = Element("testsuites", name="playspec")
    root.extend(map(_suite, report.specs))
    if report.errors:
        suite = SubElement(root, "testsuite", name="input")
        for problem in report.errors:
            name = _text(f"{problem.file}:{problem.line}: {problem.message}")
            file = _text(problem.file or ".")
            case = SubElement(suite, "testcase", classname="input", name=name, file=file)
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
    names += [f"target {verdict['id']}" for verdict in result.targets]
    names += ["export"] * bool(result.exports)
    findings: dict[str, list[Told]] = {name: [] for name in names + ["lock"] * result.locked}
    for told in tell(result, each_scenario=True):
        findings.setdefault(_case_name(told.finding), []).append(told)
    # Of cases with one class and name GitLab keeps the first, also across the jobs of a matrix.
    group = _text(result.name + (f" shard {result.shard}" if result.shard else ""))
    file, unproven = _text(result.file), _unproven(result)
    suite = Element("testsuite", name=group, file=file)
    for name, each in findings.items():
        case = SubElement(suite, "testcase", classname=group, name=_text(name), file=file)
        if each:
            tag = "error" if name.removeprefix("host ") in result.broken_hosts else "failure"
            element = SubElement(case, tag, type=each[0].kind, message=_text(each[0].headline))
            element.text = _text("\n\n".join("\n".join([t.headline, *t.lines()]) for t in each))
        elif name in unproven:
            SubElement(case, "skipped", message=_text(unproven[name]))
    if lines := caveats(result):
        SubElement(suite, "system-err").text = _text("\n".join(lines))
    return suite


def _unproven(result: SpecResult) -> dict[str, str]:
    """The cases that are no pass even if they have no finding, and why."""
    hosts = dict.fromkeys(() if result.runs else result.hosts, "it played no seeds")
    hosts |= dict.fromkeys(result.excused, "it has known failures")
    reasons = {f"host {host}": why for host, why in (hosts | result.skipped).items()}
    unmet = (verdict for verdict in result.targets if verdict["status"] != "met")
    return reasons | {f"target {it['id']}": it["status"].replace("_", " ") for it in unmet}


def _case_name(finding: Finding) -> str:
    if isinstance(finding, Failure):
        if finding.kind == "scenario":
            return f"scenario {finding.scenario}"
        if finding.kind in ("lock", "export", "playthrough", "redeal", "target"):
            return f"{finding.kind} {finding.target or ''}".strip()
    return f"host {finding.host or 'py'}"
