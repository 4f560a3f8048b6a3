"""Plays the edge runs on every host."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

from playspec.conformance._check.known import Ledger
from playspec.conformance._check.plan import Plan
from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain.explainer import Explainer
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Case, Difference, Params, Replay, SpecResult
from playspec.conformance._hosts.host import Host
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.saving import SAVES_NOTE
from playspec.sim import GaveUp
from playspec.sim._shared import Observer, bind, replay
from playspec.spec import SpecError
from playspec.spec._shared import plural

_Compare = Callable[[Replay], Difference | None]
_Found = tuple[Replay, Difference]


def edge_runs_of(plan: Plan) -> list[EdgeRun]:
    """The lock's, or else those of a short search."""
    if plan.lock and plan.lock.params is not None:
        runs = [run for run, _ in plan.lock.edge_runs]
    else:
        from playspec.conformance._edges.search import SMALL, find_edges

        steps = max(case.max_steps for case, _ in plan.plays)
        runs = find_edges(plan.spec, SMALL, steps, [it.policy for it, _ in plan.plays]).runs
    return (
        runs if plan.options.max_steps is None else [it.cut(plan.options.max_steps) for it in runs]
    )


class EdgeCheck:
    def __init__(
        self,
        plan: Plan,
        result: SpecResult,
        known: Ledger,
        explainer: Explainer,
        observer: Observer | None,
    ) -> None:
        self._observer = observer
        self._plan = plan
        self._spec = plan.spec
        self._result = result
        self._known = known
        self._explainer = explainer
        self._playable: list[tuple[EdgeRun, Params]] = []
        self._is_played = False
        self._settled: set[tuple[str, int]] = set()
        self._without_saves: dict[str, list[_Found]] = {}

    @cached_property
    def runs(self) -> list[EdgeRun]:
        """They bring their own params."""
        plan, options = self._plan, self._plan.options
        if options.overrides or options.presets:
            self._result.not_checked.append("edge runs, as the flags choose the params")
            return []
        return edge_runs_of(plan)

    @property
    def played(self) -> list[EdgeRun]:
        return [run for run, _ in self._playable]

    def on_reference(self) -> None:
        """A fault is behaviour to compare, since no policy may ever come to it."""
        if self._is_played:
            return
        self._is_played = True
        faults: dict[tuple[str, str], list[EdgeRun]] = {}
        for run in self.runs:
            with contextlib.suppress(SpecError):
                machine = bind(self._spec, run.overrides, observer=self._observer)
                reply = replay(machine, run.seed, run.actions)
                if "error" not in reply:
                    self._playable.append((run, machine.params))
                if "fault" in reply:
                    faults.setdefault((reply["fault"], reply["at"]), []).append(run)
        self._result.edge_runs = len(self._playable)
        for (code, at), runs in faults.items():
            place, run = place_of(self._spec, at), min(runs, key=lambda it: len(it.overrides))
            where = f"{place.file}:{place.line}: {code} fault at {at}"
            self._result.warnings.append(f"{where} in an edge run, {run.label}")

    def has_other_rules(self, port: PortHost) -> bool:
        """Whether it differs without saves, on a scenario or an edge run. Raises HostError."""
        failed = (it for it in self._result.failures if it.host == port.name and it.scenario)
        return any(SAVES_NOTE not in it.details for it in failed) or bool(self._plainly(port))

    def _plainly(self, port: PortHost) -> list[_Found]:
        """Without saves, which take most of the time."""
        if port.name not in self._without_saves:
            self.on_reference()
            summary, count = self._result.ports[port.name], len(self._runs_for(port))
            summary.edge_runs, summary.edge_runs_lacking = count, len(self._playable) - count
            found = self._differing(port, port.examiner.without_saves, port.probe)
            self._without_saves[port.name] = list(found)
        return self._without_saves[port.name]

    def on_host(self, host: Host) -> None:
        """Raises HostError."""
        if not isinstance(host, PortHost):
            differing = list(self._differing(host, host.compare, host.compare))
        elif "save" in host.can and not self.has_other_rules(host):
            differing = list(self._differing(host, host.examiner.with_saves, lambda _: None))
        else:
            differing = self._plainly(host)
        if differing:
            run, difference = min(differing, key=lambda it: it[1].step)
            short = run.showing(difference)
            case = Case("random", None, run.params, len(run.actions))
            found = self._explainer.explain(host, case, short, difference)
            label = next(
                it.label
                for it, params in self._playable
                if (it.seed, params) == (run.seed, run.params)
            )
            note = "; ".join(filter(None, (f"found by the edge run of {label}", found.note)))
            found = replace(found, policy=None, runs=len(differing), note=note)
            self._result.divergences.append(found)

    def _runs_for(self, host: Host) -> list[tuple[EdgeRun, Params]]:
        if not isinstance(host, PortHost) or "params" in host.can:
            return self._playable
        usual = [case.params for case, _ in self._plan.plays]
        return [it for it in self._playable if it[1] in usual]

    def _differing(self, host: Host, compare: _Compare, probe: _Compare) -> Iterator[_Found]:
        """Passes over the runs that an earlier pass excused, or gave up on."""
        unfinished = 0
        for number, (run, params) in enumerate(self._runs_for(host)):
            if (host.name, number) in self._settled:
                continue
            try:
                whole, *asks = run.replays(params)
                compared = chain([(whole, compare(whole))], ((it, probe(it)) for it in asks))
                found = next(((it, difference) for it, difference in compared if difference), None)
            except GaveUp:
                unfinished += 1
                self._settled.add((host.name, number))
                continue
            if found and self._known.excuses_edge_run(host.name, run.seed):
                self._settled.add((host.name, number))
                self._result.excuse(host.name, 1)
            elif found:
                yield found
        if unfinished:
            self._result.not_checked.append(f"{plural(unfinished, 'edge run')} that gave up")
