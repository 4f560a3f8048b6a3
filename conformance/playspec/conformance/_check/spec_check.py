"""Checks one spec, stage by stage, into one SpecResult."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from playspec._workers.errors import HostError
from playspec._workers.jobs import Jobs
from playspec._workers.searcher import RedealFlaw, redeal_flaws
from playspec.conformance._cases import case_flags, make_case
from playspec.conformance._check.coverage import Reach, coverage_of
from playspec.conformance._check.edge_check import EdgeCheck
from playspec.conformance._check.known import KnownFailure, Ledger
from playspec.conformance._check.lock_check import check_lock
from playspec.conformance._check.plan import Plan
from playspec.conformance._check.port_summary import complete
from playspec.conformance._check.replay_check import playable_parts, why_unplayable
from playspec.conformance._check.saves import port_save_divergences, save_divergences
from playspec.conformance._check.scenario_check import compare_scenarios, failure_of
from playspec.conformance._check.seed_check import SeedCheck
from playspec.conformance._explain.explainer import (
    Explainer,
    describe,
    give_up_failure,
    host_failure,
    playthrough_failure,
)
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import (
    Case,
    Divergence,
    Failure,
    PortSummary,
    Replay,
    SpecResult,
)
from playspec.conformance._hosts.builtin import BrowserHost, BuiltinHost
from playspec.conformance._hosts.host import Host
from playspec.conformance._hosts.pool import HostPool, HostRef, Port, host_name
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.reference import actions_of
from playspec.sim import GaveUp
from playspec.sim._shared import bind, run_scenarios

# What a host that plays by other rules cannot explain.
_PAGE_FLAWS = ("console", "network", "overflow")
_REDEALT_RUNS = 50


class SpecCheck:
    """`start_hosts` comes first. Each later stage may be left out."""

    def __init__(self, plan: Plan, jobs: Jobs) -> None:
        self.result = SpecResult(plan.spec.id, plan.spec.path, hosts=["py"])
        self._plan = plan
        self._spec = plan.spec
        self._jobs = jobs
        self._pool = jobs.kept.get(HostPool)
        self._hosts: tuple[HostRef, ...] = ()
        self._explainer = Explainer(plan)
        self._known = Ledger(plan.spec, plan.config.known_failures)
        self._reach = Reach(plan.spec) if plan.options.coverage else None
        self._edges = EdgeCheck(plan, self.result, self._known, self._explainer, self._reach)

    @property
    def gave_up(self) -> bool:
        return self.result.gave_up_at is not None

    def start_hosts(self) -> None:
        refs = ("py", *self._plan.hosts)
        loads = [self._pool.slot(ref).load(self._spec) for ref in refs]
        for ref, load in zip(self._plan.hosts, loads[1:], strict=True):
            with self._noting_errors():
                if (reason := load.result()) is None:
                    self._hosts += (ref,)
                    self.result.hosts.append(host_name(ref))
                    if isinstance(ref, Port):
                        self.result.ports[ref.name] = PortSummary()
                else:
                    self.result.skipped[host_name(ref)] = reason

    def scenarios(self) -> None:
        reference = run_scenarios(self._spec, None, self._reach)
        self.result.scenarios = [result["id"] for result in reference]
        for result in reference:
            failure = None if result["ok"] else failure_of(self._spec, "py", result)
            self._note_scenario("py", result["id"], failure)
            if "gave_up" in result:
                self.result.gave_up_at = result["problems"][-1]["at"]
        for host in self._working_hosts():
            with self._noting_errors():
                summary = self.result.ports.get(host.name, PortSummary())
                for it in compare_scenarios(self._spec, host, reference, summary):
                    if self._note_scenario(host.name, it.scenario, it.failure):
                        summary.has_other_rules |= not it.needs_saves

    def seeds(self, advance: Callable[[int], None] = lambda _: None) -> None:
        seeds = SeedCheck(self._plan, self.result, self._known, self._explainer, self._pool)
        for tally in seeds.play(self._hosts, self._jobs, advance, self._differs_without_seeds):
            if self._reach:
                self._reach.reached |= tally.reached

    def _differs_without_seeds(self, port: PortHost) -> bool:
        with self._noting_errors():
            return self._edges.has_other_rules(port)
        return False

    def saves(self) -> None:
        for host in (self._pool.slot("py").host, *self._agreeing_hosts()):
            with self._noting_errors():
                found: Iterable[Divergence] = ()
                if isinstance(host, BuiltinHost):
                    found = save_divergences(self._plan, host, self._known, self.result)
                elif isinstance(host, PortHost) and "save" in host.can:
                    if self._edges.has_other_rules(host):
                        continue
                    found = port_save_divergences(self._plan, host, self._known, self._explainer)
                self.result.divergences += itertools.islice(found, 1)

    def redeal(self) -> None:
        """Only the kernel can run `redeal`."""
        if not (self._spec.search and self._spec.search.redeal):
            return
        if not {"ts", "web"} & {*self.result.hosts} - self.result.broken_hosts:
            self.result.not_checked.append(
                "the search bot's `redeal`, which needs the host ts or web"
            )
            return
        found: dict[tuple[bool, str], tuple[Case, RedealFlaw]] = {}
        with self._noting_errors():
            for case, seeds in self._plan.plays:
                some = itertools.islice(seeds, _REDEALT_RUNS)
                for flaw in redeal_flaws(self._spec, case.params, case.policy, some):
                    found.setdefault((flaw.is_leak, flaw.at), (case, flaw))
        for case, flaw in found.values():
            if flaw.is_leak:
                self.result.warnings.append(f"{case.label}: {flaw.message}")
                continue
            command = self._plan.command("ts", "--seeds", str(flaw.seed), *case_flags(case))
            place = place_of(self._spec, flaw.at)
            failure = Failure("redeal", flaw.message, at=flaw.at, place=place, reproduce=command)
            self.result.failures.append(replace(failure, policy=case.policy, preset=case.preset))

    def edges(self) -> None:
        if not self.result.stopped:
            self._edges.on_reference()
        for host in self._agreeing_hosts():
            with self._noting_errors():
                self._edges.on_host(host)

    def replay(self, replay: Replay, file: Path) -> None:
        self.result.runs = 1
        parts, warnings = playable_parts(self._spec, replay)
        self.result.warnings += warnings
        for host in self._working_hosts():
            if why := why_unplayable(host, replay):
                self.result.hosts.remove(host.name)
                self.result.skipped[host.name] = why
                continue
            with self._noting_errors():
                if difference := next(filter(None, map(host.compare, parts)), None):
                    short = replay.showing(difference)
                    case = Case("random", None, replay.params, len(replay.actions))
                    if replay.save is None and replay.draws is None:
                        found = self._explainer.explain(host, case, short, difference)
                    else:
                        # Its actions mean nothing without the rest of the log.
                        found = describe(self._spec, host.name, case, short, difference)
                        step = replay.first_step + found.step
                        found = replace(found, step=step, replay=file.as_posix())
                    command = self._plan.command(host.name, "--replay", str(file))
                    self.result.divergences.append(replace(found, policy=None, reproduce=command))

    def fuzz(self, examples: int) -> None:
        from playspec.conformance._fuzz import fuzz

        max_steps = max(case.max_steps for case, _ in self._plan.plays)
        hosts = {host.name: host for host in self._agreeing_hosts()}
        spared: set[str] = set()

        def excused(host: str, replay: Replay) -> bool:
            if covered := self._known.covers_replay(host, replay):
                spared.add(host)
            return covered

        with self._noting_errors():
            for found in fuzz(self._spec, list(hosts.values()), examples, max_steps, excused):
                if isinstance(found, Divergence):
                    self.result.divergences.append(self._explainer.complete(found, hosts))
                else:
                    place = place_of(self._spec, found.at) if found.at else None
                    self.result.failures.append(self._reproducible(replace(found, place=place)))
        for name in sorted(spared):
            self.result.not_checked.append(f"fuzzed runs on {name} that known failures cover")

    def _reproducible(self, failure: Failure) -> Failure:
        """Where no replay can show what the search found, the same search does."""
        from playspec.conformance._fuzz.showing import run_flags

        if failure.kind == "host":
            return failure
        flags = None if failure.host else run_flags(self._spec, failure)
        if flags is None:
            return replace(failure, reproduce=self._plan.fuzz_command())
        return replace(failure, run_flags=flags)

    def lock(self) -> None:
        if failure := check_lock(self._plan, self._jobs, self.result.warnings):
            self.result.failures.append(failure)
        self.result.locked = self._plan.lock is not None

    def playthrough(self, report_dir: Path | None) -> None:
        for host in self._agreeing_hosts():
            if isinstance(host, BrowserHost):
                from playspec.web._shared import short_playthrough

                with self._noting_errors():
                    for problem in short_playthrough(host.browser, self._spec, report_dir):
                        case = make_case(self._spec)
                        run = Replay(problem.seed, case.params, list(map(list, problem.actions)))
                        if problem.kind in _PAGE_FLAWS or not self._known.excuses(host, case, run):
                            self.result.failures.append(playthrough_failure(self._spec, problem))
                        else:
                            self.result.warnings.append("a known failure stops the playthrough")

    def coverage(self) -> None:
        from playspec.conformance._quirks import quirk_coverage

        self.result.coverage = coverage_of(
            self._spec, self._reach.reached if self._reach else set(), self._edges.runs
        )
        self.result.quirks = quirk_coverage(self._spec, self._plan.plays)

    @contextlib.contextmanager
    def until_given_up(self) -> Iterator[None]:
        """Ends the stages inside at the first give-up, since any further run could take as long."""
        try:
            yield
        except GaveUp as error:
            self.result.gave_up_at = error.at
            self.result.failures.append(give_up_failure(self._spec, error.at))

    def finish(self, judged: Callable[[KnownFailure], bool]) -> SpecResult:
        """Settles the known failures that are `judged`, and gathers what hosts left untested."""
        options = self._plan.options
        whole = options.shard.count == 1
        self._known.settle(self.result, judged, whole=whole, all_seeds=options.seeds is None)
        for ref in self._hosts:
            host = self._pool.slot(ref).host
            self.result.warnings += host.notes()
            if isinstance(host, PortHost) and host.name in self.result.hosts:
                self._summarise(host)
                self._name_edits(host)
                self._explainer.name_quirks(host, self.result)
            else:
                self.result.ports.pop(host.name, None)
        return self.result

    def _name_edits(self, port: PortHost) -> None:
        result, log = self.result, self._plan.replay
        if self.gave_up or port.name in result.broken_hosts or (log and (log.save or log.draws)):
            return
        if port.name in {it.host for it in result.divergences} | {
            it.host for it in result.failures
        }:
            self._explainer.name_edits(port, result, self._edges.for_naming)

    def _summarise(self, port: PortHost) -> None:
        # Seeds may have been played in other processes, which do not say what the port sent.
        if not (self._plan.replay or self.gave_up) and port in self._agreeing_hosts():
            for case, seeds in self._plan.share:
                machine = bind(self._spec, case.params)
                for seed in itertools.islice(seeds, 1):
                    actions = actions_of(machine, seed, case.policy, case.max_steps)
                    run = Replay(seed, case.params, actions)
                    if not self._known.covers_run(port.name, case, seed):
                        with contextlib.suppress(HostError, GaveUp):
                            port.probe(run)
        complete(self.result.ports[port.name], port, self._plan, gave_up=self.gave_up)

    def _working_hosts(self) -> list[Host]:
        slots = (self._pool.slot(ref) for ref in self._hosts)
        out = {*self.result.broken_hosts, *self.result.skipped}
        return [slot.host for slot in slots if slot.name not in out]

    def _agreeing_hosts(self) -> list[Host]:
        """Further tests of a host that already differs would only find the same bug."""
        differing = {divergence.host for divergence in self.result.divergences}
        return [host for host in self._working_hosts() if host.name not in differing]

    @contextlib.contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except HostError as error:
            if error.host not in self.result.broken_hosts:
                self.result.broken_hosts.add(error.host)
                self.result.failures.append(host_failure(error))

    def _note_scenario(self, host: str, name: str, failure: Failure | None) -> bool:
        """Gives whether it fails the check."""
        known = self._known.note_scenario(host, name, agrees=failure is None)
        if failure and known:
            self.result.excuse(host, 1)
            return False
        self.result.scenarios_run.setdefault(host, set()).add(name)
        if failure:
            self.result.failures.append(failure)
        return failure is not None
