"""Plays the seeds on every host, and turns what came of them into findings."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import replace

from playspec._workers.jobs import Jobs
from playspec.conformance._cases import case_flags, is_probe
from playspec.conformance._check.known import Ledger
from playspec.conformance._check.plan import Plan
from playspec.conformance._check.units import SAMPLED_SEEDS, Mark, Tally, run_units
from playspec.conformance._explain.explainer import Explainer, fault_failure, host_failure
from playspec.conformance._findings import Grid, SpecResult
from playspec.conformance._hosts.pool import HostPool, HostRef, host_name
from playspec.conformance._ports import PortHost
from playspec.conformance._seeds import Seeds
from playspec.sim._shared import reachable_lines
from playspec.spec._shared import listed, plural

# A check is long if its steps, times the lines of the spec's rules, are on their way to more.
LONG_CHECK_WORK = 1_000_000

Hosts = tuple[HostRef, ...]


class SeedCheck:
    def __init__(
        self, plan: Plan, result: SpecResult, known: Ledger, explainer: Explainer, pool: HostPool
    ) -> None:
        self._plan = plan
        self._result = result
        self._known = known
        self._explainer = explainer
        self._pool = pool

    def play(
        self,
        hosts: Hosts,
        jobs: Jobs,
        advance: Callable[[int], None],
        differs_elsewhere: Callable[[PortHost], bool],
    ) -> list[Tally]:
        """Gives a tally for each way to play."""
        by_label = {case.label: Tally(case) for case, _ in self._plan.plays}
        tallies = list(by_label.values())
        spared: set[str] = set()
        for tally in run_units(functools.partial(self._plan.units, hosts), hosts, jobs, spared):
            advance(tally.runs)
            by_label[tally.case.label].absorb(tally)
            if places := [at for code, at in tally.faults if code == "gave_up"]:
                self._result.gave_up_at = min(places)
                break
            for port in self._ports_to_spare(hosts, tallies):
                if _count(tallies, port.name, "differs") or differs_elsewhere(port):
                    spared.add(port.name)
            if spared and len(spared) == len(hosts) and not self._plan.options.asks_for_more:
                self._result.stopped = True
                break
        for name in sorted(spared):
            if count := self._plan.runs - sum(it.compared[name] for it in tallies):
                why = "as it differs already (with --seeds, all is checked)"
                self._result.not_checked.append(f"{plural(count, 'run')} on {name}, {why}")
        for case, seeds in self._plan.share:
            self._read_tally(by_label[case.label], seeds, hosts)
        self._read_host_errors(tallies, hosts)
        self._strike_idle_hosts(tallies, hosts)
        return tallies

    @functools.cached_property
    def _lines(self) -> int:
        return len(reachable_lines(self._plan.spec))

    def _ports_to_spare(self, hosts: Hosts, tallies: list[Tally]) -> list[PortHost]:
        """If they differ. A known failure must be seen to fail still, so its port plays on."""
        options = self._plan.options
        if options.seeds is not None or options.shard.count > 1 or not self._result.ports:
            return []
        steps, runs = sum(it.steps for it in tallies), sum(it.runs for it in tallies)
        self._result.is_long |= steps * self._lines * self._plan.runs > LONG_CHECK_WORK * runs
        if not self._result.is_long:
            return []
        broken = self._result.broken_hosts.union(*(it.errors for it in tallies))
        slots = map(self._pool.slot, hosts)
        free = (it.host for it in slots if not (it.name in broken or self._known.names(it.name)))
        return [it for it in free if isinstance(it, PortHost)]

    def _read_tally(self, tally: Tally, seeds: Seeds, hosts: Hosts) -> None:
        case, result = tally.case, self._result
        result.runs += tally.runs
        result.grids.append(_grid(tally, seeds, result.hosts))
        for entry, record in tally.known.items():
            self._known.records[entry].absorb(record)
        for (code, at), sample in sorted(tally.faults.items(), key=lambda item: item[1].seeds):
            name = tally.first_to_give_up(sample.seeds[0]) if code == "gave_up" else "py"
            result.failures.append(fault_failure(self._plan.spec, case, code, at, sample, name))
        unfinished = tally.marked("py", "unfinished")
        if unfinished.count and not is_probe(self._plan.spec, case.policy):
            count = f"{unfinished.count:,} of {tally.runs:,} runs unfinished"
            which = f"seed {listed(map(str, unfinished.seeds))}"
            result.warnings.append(f"{case.label}: {count} at {case.max_steps:,} steps ({which})")
        for ref in hosts:
            result.excuse(host_name(ref), tally.marked(host_name(ref), "known").count)
            if (differing := tally.marked(host_name(ref), "differs")).count:
                host = self._pool.slot(ref).host
                result.divergences.append(self._explainer.explain_seeds(host, case, differing))
                if isinstance(host, PortHost):
                    result.ports[host.name].has_other_rules = True

    def _read_host_errors(self, tallies: list[Tally], hosts: Hosts) -> None:
        """One failure for each host: the first run that broke it, and what that cost."""
        for name in map(host_name, hosts):
            broken = [tally for tally in tallies if name in tally.errors]
            if not broken:
                continue
            case, (seed, error) = broken[0].case, broken[0].errors[name]
            finished = sum(tally.compared[name] for tally in tallies)
            progress = f"it finished {finished:,} of {self._result.runs:,} runs"
            self._result.broken_hosts.add(name)
            self._result.failures.append(
                replace(
                    host_failure(error),
                    seed=seed,
                    policy=case.policy,
                    preset=case.preset,
                    params=case.params,
                    runs=_count(broken, name, "error"),
                    details=[*error.details(), progress],
                    reproduce=self._plan.command(name, "--seeds", str(seed), *case_flags(case)),
                )
            )

    def _strike_idle_hosts(self, tallies: list[Tally], hosts: Hosts) -> None:
        """A host that finished no run has not played, even if known failures cover them all."""
        has_played = self._result.runs and self._result.gave_up_at is None
        for name in map(host_name, hosts) if has_played else ():
            if not any(tally.compared[name] for tally in tallies):
                self._result.hosts.remove(name)
                if name not in self._result.broken_hosts:
                    self._result.skipped[name] = "it broke on every run, and finished none"


def _grid(tally: Tally, seeds: Seeds, hosts: list[str]) -> Grid:
    shown = list(itertools.islice(seeds, min(SAMPLED_SEEDS, tally.runs)))
    marks: dict[str, dict[int, str]] = {host: {} for host in hosts}
    counts: dict[str, dict[str, int]] = {host: {} for host in hosts}
    for (host, mark), sample in sorted(tally.marks.items(), key=lambda item: item[0]):
        marks[host] |= dict.fromkeys(sample.seeds, mark)
        counts[host][mark] = sample.count
    return Grid(tally.case, tally.runs, shown, marks, counts)


def _count(tallies: list[Tally], host: str, mark: Mark) -> int:
    return sum(tally.marked(host, mark).count for tally in tallies)
