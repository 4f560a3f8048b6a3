"""`check`: every spec on every host."""

import itertools
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from playspec._workers.jobs import Jobs
from playspec.conformance._check.export_check import check_exports
from playspec.conformance._check.gaps import left_out, plan_warnings
from playspec.conformance._check.plan import Options, Plan, make_plan, spec_argument
from playspec.conformance._check.spec_check import SpecCheck
from playspec.conformance._check.target_check import check_targets
from playspec.conformance._findings import Failure, Progress, Report, SpecResult
from playspec.conformance._hosts.builtin import BUILT_IN_HOSTS
from playspec.conformance._hosts.pool import host_name
from playspec.conformance._project.paths import confined, find_specs, load_checked
from playspec.conformance._project.replays import Finding, with_replay_file
from playspec.conformance._project.survey import passed_over
from playspec.conformance._shell import command_line
from playspec.sim._shared import action_text
from playspec.spec import Problem, SpecError
from playspec.spec._shared import spec_file

OTHER_SPECS = "playspec.toml gives it other specs"


def check(
    paths: Sequence[Path],
    options: Options,
    jobs: Jobs,
    report_dir: Path | None = None,
    progress: Progress = lambda *_: None,
) -> Report:
    """With no paths, every play_spec.json under the working folder."""
    if report_dir:
        report_dir.mkdir(parents=True, exist_ok=True)  # To fail now, and not after all the work.
    report = Report()
    plans = _make_plans(paths, options, report)
    report.specs = [_check_spec(plan, jobs, report_dir, progress) for plan in plans]
    ids = Counter(plan.spec.id for plan in plans)
    for plan, result in zip(plans, report.specs, strict=True):
        inherited = plan.spec.locate("/id").file != plan.spec.path
        result.shares_id = inherited or ids[result.id] > 1
    _fail_idle_hosts(plans, report, options)
    return report


def _make_plans(paths: Sequence[Path], options: Options, report: Report) -> list[Plan]:
    def unreadable(error: OSError) -> None:
        report.warnings.append(f"not checked: the folder {error.filename}, which cannot be read")

    files = list(map(spec_file, paths)) or list(find_specs(Path(), unreadable))
    if not files:
        hint = "name a spec, or write one with `playspec init`"
        report.errors.append(Problem("there is no play_spec.json under this folder", hint=hint))
    plans = []
    for file in {os.path.abspath(file): file for file in files}.values():  # noqa: PTH100
        try:
            plans.append(make_plan(load_checked(file if paths else confined(file)), options))
        except SpecError as error:
            report.errors += [problem for problem in error.errors if problem not in report.errors]
    if not paths:
        flattened = [it.output for plan in plans for it in plan.config.exports]
        report.warnings += passed_over(Path(), files + flattened, [plan.spec for plan in plans])
    return plans


def _check_spec(plan: Plan, jobs: Jobs, report_dir: Path | None, progress: Progress) -> SpecResult:
    options, done = plan.options, 0

    def advance(runs: int) -> None:
        nonlocal done
        done += runs
        progress(f"checking {plan.spec.id}", done, plan.runs)

    advance(0)
    stages = SpecCheck(plan, jobs)
    stages.result.warnings += plan_warnings(plan)
    if options.shard.count > 1:
        stages.result.shard = str(options.shard)
    stages.start_hosts()
    with stages.until_given_up():
        if plan.replay and options.replay:
            stages.replay(plan.replay, options.replay)
        else:
            # Shards split the seeds, and the first does all else.
            first = options.shard.number == 1
            if first:
                stages.scenarios()
            # After a host has given up, any further run could take as long.
            if not stages.gave_up:
                stages.seeds(advance)
            if stages.result.stopped:
                stages.edges()  # A port may have failed only a scenario so far.
            elif first and not stages.gave_up:
                _check_further(plan, stages, report_dir)
                if options.targets and plan.spec.targets:
                    check_targets(plan, jobs, progress, stages.result)
    result = stages.finish(lambda _: not (options.narrowed or stages.result.stopped))
    result.not_checked += left_out(plan, result)
    return with_replays(plan, result, report_dir / "replays" if report_dir else None)


def with_replays(plan: Plan, result: SpecResult, folder: Path | None) -> SpecResult:
    result.divergences = [_with_replay(plan, each, folder) for each in result.divergences]
    result.failures = [_with_replay(plan, each, folder) for each in result.failures]
    return result


def _check_further(plan: Plan, stages: SpecCheck, report_dir: Path | None) -> None:
    options = plan.options
    stages.saves()
    stages.redeal()
    stages.edges()
    stages.lock()
    check_exports(plan, stages.result)
    if options.fuzz:
        stages.fuzz(options.fuzz)
    if options.coverage:
        stages.coverage()
    faulted = any(failure.kind == "fault" for failure in stages.result.failures)
    if plan.wants_playthrough and not faulted:
        stages.playthrough(report_dir)


def _with_replay(plan: Plan, finding: Finding, folder: Path | None) -> Finding:
    moves = [action_text(plan.spec, action) for action in finding.actions or ()]
    finding = with_replay_file(plan.spec, replace(finding, moves=moves), folder)
    if finding.reproduce or not finding.replay:
        return finding
    if isinstance(finding, Failure) and finding.kind != "host":
        words = ["playspec", "run", spec_argument(plan.spec), "--replay", finding.replay, "--trace"]
        return replace(finding, reproduce=command_line(words + finding.run_flags))
    return replace(
        finding, reproduce=plan.command(finding.host or "py", "--replay", finding.replay)
    )


def _fail_idle_hosts(plans: list[Plan], report: Report, options: Options) -> None:
    """A host that was asked for and ran no spec is never a pass."""
    planned = itertools.chain.from_iterable(map(host_name, plan.hosts) for plan in plans)
    for name in dict.fromkeys([*(options.hosts or ()), *planned]):
        if not report.specs or any(name in {*s.hosts, *s.broken_hosts} for s in report.specs):
            continue
        result = next((each for each in report.specs if name in each.skipped), report.specs[0])
        if options.replay and name in BUILT_IN_HOSTS:
            continue  # Only the reference can take a log's own draws, and the summary says so.
        fail_idle_host(result, name)


def fail_idle_host(result: SpecResult, name: str) -> None:
    reason = result.skipped.get(name, OTHER_SPECS)
    result.broken_hosts.add(name)
    result.failures.append(Failure("host", f"host {name} ran no spec: {reason}", host=name))
