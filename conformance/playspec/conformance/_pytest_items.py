"""A spec as pytest items: `scenario[ID-HOST]`, `seeds[HOST]`, `lock` and others."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from playspec._workers.jobs import Jobs
from playspec.conformance._check.export_check import check_exports
from playspec.conformance._check.gaps import plan_warnings, unplayed
from playspec.conformance._check.plan import Options, Plan, make_plan
from playspec.conformance._check.runner import OTHER_SPECS, fail_idle_host, with_replays
from playspec.conformance._check.spec_check import SpecCheck
from playspec.conformance._check.target_check import check_targets
from playspec.conformance._findings import Failure, SpecResult
from playspec.conformance._hosts.pool import HostPool, HostRef, host_name
from playspec.conformance._project.paths import confined, load_checked, shortest
from playspec.conformance._pytest_plugin import NOTE
from playspec.conformance._render.wording import caveats, tell
from playspec.conformance._seeds import Seeds
from playspec.spec import SpecError
from playspec.spec._shared import printable

_JOBS = pytest.StashKey[Jobs]()
_PLANS = pytest.StashKey[list[Plan]]()


class SpecFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            plan = make_plan(load_checked(confined(shortest(self.path))), self._options())
        except SpecError as error:
            raise self.CollectError(str(error)) from None
        self.add_marker("playspec")
        self.config.stash.setdefault(_PLANS, []).append(plan)
        for ref in ("py", *plan.hosts):
            scenarios = functools.cache(functools.partial(self._check, plan, ref, _scenarios))
            for scenario in plan.spec.scenarios:
                if isinstance(ref, str) or not (scenario.given or scenario.draws):
                    line = plan.spec.locate(scenario.at).line
                    find = functools.partial(_only_scenario, scenarios, scenario.id, host_name(ref))
                    yield self._item(f"scenario[{scenario.id}-{host_name(ref)}]", find, line)
            seeds = functools.partial(self._check, plan, ref, _seeds)
            yield self._item(f"seeds[{host_name(ref)}]", seeds)
        if plan.lock is not None:
            yield self._item("lock", functools.partial(self._check, plan, "py", SpecCheck.lock))
        if plan.config.exports:
            yield self._item("exports", functools.partial(self._exports, plan))
        if plan.spec.targets:
            yield self._item("targets", functools.partial(self._targets, plan))
        if "web" in plan.hosts and plan.wants_playthrough:
            yield self._item("playthrough", functools.partial(self._check, plan, "web", _click))
        for name in plan.options.hosts or ():
            if name not in ("py", *map(host_name, plan.hosts)):
                yield self._item(f"seeds[{name}]", functools.partial(self._not_given, plan, name))

    def _options(self) -> Options:
        hosts, seeds = map(self.config.getoption, ("playspec_hosts", "playspec_seeds"))
        try:
            return Options(
                seeds and Seeds.parse(seeds), hosts and [it.strip() for it in hosts.split(",")]
            )
        except ValueError as error:
            raise self.CollectError(f"--playspec-seeds: {error}") from None

    def _item(self, name: str, find: Callable[[], SpecResult], line: int = 1) -> pytest.Item:
        return SpecItem.from_parent(self, name=name, find=find, line=line)

    @property
    def _jobs(self) -> Jobs:
        if _JOBS not in self.config.stash:
            self.config.stash[_JOBS] = Jobs(1)
            self.config.add_cleanup(self.config.stash[_JOBS].close)
        return self.config.stash[_JOBS]

    def _check(self, plan: Plan, ref: HostRef, stage: Callable[[SpecCheck], None]) -> SpecResult:
        """What the stage finds against this host. The reference's own faults are `py`'s alone."""
        alone = replace(plan, hosts=() if ref == "py" else (ref,))
        stages = SpecCheck(alone, self._jobs)
        stages.start_hosts()
        declined = bool(stages.result.skipped)
        with stages.until_given_up():
            stage(stages)
        result = stages.finish(lambda entry: stage is (_scenarios if entry.scenario else _seeds))
        with_replays(alone, result, None)
        if stage is _seeds and ref == "py":
            result.warnings += plan_warnings(plan)
            result.not_checked += unplayed(plan, result)
        elif stage is _seeds:
            # After a give-up, this host has not played the seeds that were left.
            if not stages.gave_up:
                result.failures = [each for each in result.failures if each.kind != "fault"]
            if result.skipped and not (declined and self._plays_some_spec(host_name(ref))):
                fail_idle_host(result, host_name(ref))
        return result

    def _exports(self, plan: Plan) -> SpecResult:
        result = SpecResult(plan.spec.id, plan.spec.path)
        check_exports(plan, result)
        return result

    def _targets(self, plan: Plan) -> SpecResult:
        result = SpecResult(plan.spec.id, plan.spec.path)
        check_targets(plan, self._jobs, lambda *_: None, result)
        return result

    def _not_given(self, plan: Plan, host: str) -> SpecResult:
        result = SpecResult(plan.spec.id, plan.spec.path, skipped={host: OTHER_SPECS})
        if not self._plays_some_spec(host):
            fail_idle_host(result, host)
        return result

    def _plays_some_spec(self, host: str) -> bool:
        pool = self._jobs.kept.get(HostPool)
        loads = (
            pool.slot(ref).load(plan.spec)
            for plan in self.config.stash[_PLANS]
            for ref in plan.hosts
            if host_name(ref) == host
        )
        return any(load.exception() is None and load.result() is None for load in loads)


def _click(stages: SpecCheck) -> None:
    stages.playthrough(None)


def _scenarios(stages: SpecCheck) -> None:
    stages.scenarios()


def _seeds(stages: SpecCheck) -> None:
    stages.seeds()
    if not stages.gave_up:
        stages.saves()
        stages.edges()


def _only_scenario(find: Callable[[], SpecResult], name: str, host: str) -> SpecResult:
    result = find()
    failures = [each for each in result.failures if each.scenario in (name, None)]
    ran = name in result.scenarios_run.get(host, ())
    if result.gave_up_at is not None and not (ran or failures):
        failures = [Failure("scenario", f"scenario {name} was not run: a host gave up before it")]
    return replace(result, failures=failures, excused={} if ran else result.excused)


class SpecItem(pytest.Item):
    def __init__(self, *, find: Callable[[], SpecResult], line: int, **others: Any) -> None:
        super().__init__(**others)
        self._find = find
        self._line = line
        # Some plugins, such as pytest-lsp, fail on an item that lacks this.
        self.funcargs: dict[str, object] = {}

    def runtest(self) -> None:
        result = self._find()
        self.user_properties += [
            (NOTE, printable(f"{result.file}: {it}")) for it in caveats(result)
        ]
        if not result.ok:
            lines = [line for told in tell(result) for line in (told.headline, *told.lines(), "")]
            pytest.fail("\n".join(map(printable, lines)), pytrace=False)
        for host, reason in result.skipped.items():
            pytest.skip(f"{host} skips this spec: {reason}")
        for host in result.excused:
            pytest.xfail(f"{host} has known failures")

    def reportinfo(self) -> tuple[Path, int, str]:
        # The heading of a failure, in which two specs' items must not look alike.
        return self.path, self._line - 1, f"{self.name} of {shortest(self.path).as_posix()}"
