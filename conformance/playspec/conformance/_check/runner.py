"""`check`: every spec on every host."""

import itertools
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from playspec._workers.jobs import Jobs
from playspec.conformance._check.plan import Options, Plan, make_plan, spec_argument
from playspec.conformance._check.spec_check import SpecCheck
from playspec.conformance._check.target_check import check_targets
from playspec.conformance._findings import Failure, Progress, Report, SpecResult
from playspec.conformance._hosts.pool import host_name
from playspec.conformance._project.paths import confined, find_specs, load_checked
from playspec.conformance._project.replays import Finding, with_replay_file
from playspec.sim._actions import action_text
from playspec.spec import Problem, SpecError
from playspec.spec._load import spec_file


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
    plans = _make_plans(paths, options, report.errors)
    report.specs = [_check_spec(plan, jobs, report_dir, progress) for plan in plans]
    _fail_idle_hosts(plans, report, options)
    return report


def _make_plans(paths: Sequence[Path], options: Options, errors: list[Problem]) -> list[Plan]:
    files = list(map(spec_file, paths)) or list(find_specs(Path()))
    if not files:
        hint = "name a spec, or write one with `playspec init`"
        errors.append(Problem("there is no play_spec.json under this folder", hint=hint))
    plans = []
    for file in dict.fromkeys(files):
        try:
            plans.append(make_plan(load_checked(file if paths else confined(file)), options))
        except SpecError as error:
            errors += [problem for problem in error.errors if problem not in errors]
    return plans


def _check_spec(plan: Plan, jobs: Jobs, report_dir: Path | None, progress: Progress) -> SpecResult:
    options, done = plan.options, 0

    def advance(runs: int) -> None:
        nonlocal done
        done += runs
        progress(f"checking {plan.spec.id}", done, plan.runs)

    advance(0)
    stages = SpecCheck(plan, jobs)
    stages.result.warnings += [_warning_text(problem) for problem in plan.spec.warnings]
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
            if first and not stages.gave_up:
                _check_further(plan, stages, report_dir)
                if options.targets and plan.spec.targets:
                    check_targets(plan, jobs, progress, stages.result)
    result = stages.finish(judge_known=not options.narrowed)
    return with_replays(plan, result, report_dir / "replays" if report_dir else None)


def with_replays(plan: Plan, result: SpecResult, folder: Path | None) -> SpecResult:
    result.divergences = [_with_replay(plan, each, folder) for each in result.divergences]
    result.failures = [_with_replay(plan, each, folder) for each in result.failures]
    return result


def _check_further(plan: Plan, stages: SpecCheck, report_dir: Path | None) -> None:
    options = plan.options
    stages.saves()
    stages.lock()
    if options.fuzz:
        stages.fuzz(options.fuzz)
    if options.coverage:
        stages.coverage()
    wanted = plan.config.playthrough if options.playthrough is None else options.playthrough
    if wanted and not any(failure.kind == "fault" for failure in stages.result.failures):
        stages.playthrough(report_dir)


def _warning_text(problem: Problem) -> str:
    return f"{problem.file}:{problem.line}:{problem.column}: {problem.message}"


def _with_replay(plan: Plan, finding: Finding, folder: Path | None) -> Finding:
    moves = [action_text(plan.spec, action) for action in finding.actions or ()]
    finding = with_replay_file(plan.spec, replace(finding, moves=moves), folder)
    if finding.reproduce or not finding.replay:
        return finding
    if isinstance(finding, Failure):
        words = ["playspec", "run", spec_argument(plan.spec), "--replay", finding.replay, "--trace"]
        return replace(finding, reproduce=shlex.join(words))
    return replace(finding, reproduce=plan.command(finding.host, "--replay", finding.replay))


def _fail_idle_hosts(plans: list[Plan], report: Report, options: Options) -> None:
    """A host that was asked for and ran no spec is never a pass."""
    planned = itertools.chain.from_iterable(map(host_name, plan.hosts) for plan in plans)
    for name in dict.fromkeys([*(options.hosts or ()), *planned]):
        if not report.specs or any(name in {*s.hosts, *s.broken_hosts} for s in report.specs):
            continue
        result = next((each for each in report.specs if name in each.skipped), report.specs[0])
        reason = result.skipped.get(name, "playspec.toml gives it other specs")
        result.broken_hosts.add(name)
        result.failures.append(Failure("host", f"host {name} ran no spec: {reason}", host=name))
