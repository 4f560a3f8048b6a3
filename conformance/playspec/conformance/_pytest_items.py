"""A spec as pytest items: `scenario[ID-HOST]`, `seeds[HOST]` and `lock`."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from playspec._workers.jobs import Jobs
from playspec.conformance._check.plan import Options, Plan, make_plan
from playspec.conformance._check.runner import with_replays
from playspec.conformance._check.spec_check import SpecCheck
from playspec.conformance._findings import Failure, SpecResult
from playspec.conformance._hosts.pool import HostRef, host_name
from playspec.conformance._project.paths import confined, load_checked, shortest
from playspec.conformance._render.wording import tell
from playspec.conformance._seeds import Seeds
from playspec.spec import SpecError
from playspec.spec._render import printable

_JOBS = pytest.StashKey[Jobs]()


class SpecFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            plan = make_plan(load_checked(confined(shortest(self.path))), self._options())
        except SpecError as error:
            raise self.CollectError(str(error)) from None
        self.add_marker("playspec")
        for ref in ("py", *plan.hosts):
            scenarios = functools.cache(functools.partial(self._check, plan, ref, _scenarios))
            for scenario in plan.spec.scenarios:
                if isinstance(ref, str) or not (scenario.given or scenario.draws):
                    line = plan.spec.locate(scenario.at).line
                    find = functools.partial(_only_scenario, scenarios, scenario.id)
                    yield self._item(f"scenario[{scenario.id}-{host_name(ref)}]", find, line)
            seeds = functools.partial(self._check, plan, ref, _seeds)
            yield self._item(f"seeds[{host_name(ref)}]", seeds)
        if plan.lock is not None:
            yield self._item("lock", functools.partial(self._check, plan, "py", SpecCheck.lock))

    def _options(self) -> Options:
        hosts, seeds = map(self.config.getoption, ("playspec_hosts", "playspec_seeds"))
        try:
            return Options(seeds and Seeds.parse(seeds), hosts and hosts.split(","))
        except ValueError as error:
            raise self.CollectError(f"--playspec-seeds: {error}") from None

    def _item(self, name: str, find: Callable[[], SpecResult], line: int = 1) -> pytest.Item:
        return SpecItem.from_parent(self, name=name, find=find, line=line)

    def _check(self, plan: Plan, ref: HostRef, stage: Callable[[SpecCheck], None]) -> SpecResult:
        """What the stage finds against this host. The reference's own faults are `py`'s alone."""
        if _JOBS not in self.config.stash:
            self.config.stash[_JOBS] = Jobs(1)
            self.config.add_cleanup(self.config.stash[_JOBS].close)
        plan = replace(plan, hosts=() if ref == "py" else (ref,))
        stages = SpecCheck(plan, self.config.stash[_JOBS])
        stages.start_hosts()
        with stages.until_given_up():
            stage(stages)
        result = with_replays(plan, stages.finish(judge_known=stage is _seeds), None)
        if stage is _seeds and ref != "py":
            result.failures = [each for each in result.failures if each.kind != "fault"]
        return result


def _scenarios(stages: SpecCheck) -> None:
    stages.scenarios()


def _seeds(stages: SpecCheck) -> None:
    stages.seeds()
    if not stages.gave_up:
        stages.saves()


def _only_scenario(find: Callable[[], SpecResult], name: str) -> SpecResult:
    result = find()
    failures: list[Failure] = [each for each in result.failures if each.scenario in (name, None)]
    return replace(result, failures=failures)


class SpecItem(pytest.Item):
    def __init__(self, *, find: Callable[[], SpecResult], line: int, **others: Any) -> None:
        super().__init__(**others)
        self._find = find
        self._line = line

    def runtest(self) -> None:
        result = self._find()
        if not result.ok:
            lines = [line for told in tell(result) for line in (told.headline, *told.lines(), "")]
            pytest.fail("\n".join(map(printable, lines)), pytrace=False)
        for host, reason in result.skipped.items():
            pytest.skip(f"{host} skips this spec: {reason}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, self.name
