"""A short `check`, as items of the balance report's checklist."""

from collections.abc import Sequence
from pathlib import Path

from playspec._workers.jobs import Jobs
from playspec.balance._shared import Result, item, plural
from playspec.conformance._check.plan import Options
from playspec.conformance._check.runner import check
from playspec.conformance._findings import Params, Progress, SpecResult
from playspec.conformance._project.config import read_config
from playspec.conformance._seeds import Seeds
from playspec.sim import GaveUp
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec

FEW_SEEDS = Seeds.parse("1..20")


def checked_items(
    spec: CheckedSpec, hosts: Sequence[str], overrides: Params, jobs: Jobs, progress: Progress
) -> list[Result]:
    """Raises SpecError for a bad host, lock or playspec.toml, and GaveUp."""
    given = read_config(spec).seeds
    seeds = None if given is not None and len(given) <= len(FEW_SEEDS) else FEW_SEEDS
    options = Options(seeds, hosts, overrides=overrides, playthrough=False, targets=False)
    report = check([Path(spec.path)], options, jobs, progress=progress)
    if report.errors:
        raise SpecError(report.errors)
    result = report.specs[0]
    if result.gave_up_at is not None:
        raise GaveUp(result.gave_up_at)
    items = [_hosts(result), *([_scenarios(result)] if result.scenarios else [])]
    if flaws := [it.message for it in result.failures if it.kind == "redeal"]:
        items.append(item("redeal", "Search is fair", "fail", "`redeal` is wrong.", flaws))
    return items


def _hosts(result: SpecResult) -> Result:
    title = "Hosts agree"
    differences = [
        f"{it.host} differs at step {it.step} of seed {it.seed}, in {it.field}"
        for it in result.divergences
    ]
    differences += [it.message for it in result.failures if it.scenario and it.host != "py"]
    if differences:
        return item("hosts", title, "fail", "They do not all play the same game.", differences)
    broken = [failure.message for failure in result.failures if failure.kind == "host"]
    working = [host for host in result.hosts if host not in result.broken_hosts]
    if len(working) < 2:
        return item("hosts", title, "warn", "No second host played the game.", broken)
    names = f"{', '.join(working[:-1])} and {working[-1]}"
    summary = f"{names} played {plural(result.runs, 'run')} alike, byte for byte."
    if result.excused:
        summary = f"{names} played {plural(result.runs, 'run')} alike, but for known failures."
    broken += [
        f"{host} is excused {plural(n, 'known failure')}" for host, n in result.excused.items()
    ]
    return item("hosts", title, "warn" if broken else "ok", summary, broken)


def _scenarios(result: SpecResult) -> Result:
    failed = [it.message for it in result.failures if it.scenario and it.host == "py"]
    summary = (
        f"{len(result.scenarios) - len(failed):,} of {len(result.scenarios):,} worked examples"
    )
    status = "fail" if failed else "ok"
    return item("scenarios", "Scenarios pass", status, f"{summary} play out as written.", failed)
