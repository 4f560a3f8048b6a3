"""Plays the edge runs on every host."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from playspec.conformance._check.known import Ledger
from playspec.conformance._check.plan import Plan
from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain.explainer import Explainer
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Case, Difference, Params, Replay, SpecResult
from playspec.conformance._hosts.host import Host
from playspec.conformance._ports import PortHost
from playspec.sim import GaveUp
from playspec.sim._shared import Observer, bind, replay
from playspec.spec import SpecError
from playspec.spec._shared import plural

_Compare = Callable[[Replay], Difference | None]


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


class _Run(NamedTuple):
    run: EdgeRun
    params: Params


class _Pass(NamedTuple):
    """What came of some edge runs on a host. Those that it was excused are in neither list."""

    agreeing: list[_Run]
    differing: list[tuple[EdgeRun, Replay, Difference]]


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
        self._playable: list[_Run] | None = None
        self._without_saves: dict[str, _Pass] = {}

    @cached_property
    def runs(self) -> list[EdgeRun]:
        """They bring their own params."""
        plan, options = self._plan, self._plan.options
        if options.overrides or options.presets:
            self._result.not_checked.append("edge runs, as the flags choose the params")
            return []
        return edge_runs_of(plan)

    @property
    def for_naming(self) -> list[EdgeRun]:
        """Those that the check played, or would have played had it not stopped."""
        return self.runs if self._result.stopped else [it.run for it in self._playable or ()]

    def on_reference(self) -> list[_Run]:
        """Plays them once. A fault is behaviour to compare, since no policy may ever come to it."""
        if self._playable is not None:
            return self._playable
        playable = self._playable = []
        faults: dict[tuple[str, str], list[EdgeRun]] = {}
        for run in self.runs:
            with contextlib.suppress(SpecError):
                machine = bind(self._spec, run.overrides, observer=self._observer)
                reply = replay(machine, run.seed, run.actions)
                if "error" not in reply:
                    playable.append(_Run(run, machine.params))
                if "fault" in reply:
                    faults.setdefault((reply["fault"], reply["at"]), []).append(run)
        self._result.edge_runs = len(playable)
        for (code, at), runs in faults.items():
            place, run = place_of(self._spec, at), min(runs, key=lambda it: len(it.overrides))
            where = f"{place.file}:{place.line}: {code} fault at {at}"
            self._result.warnings.append(f"{where} in an edge run, {run.label}")
        return playable

    def has_other_rules(self, port: PortHost) -> bool:
        """Plays the edge runs to see, unless that is known. Raises HostError."""
        summary = self._result.ports[port.name]
        return summary.has_other_rules or bool(self._plainly(port).differing)

    def on_host(self, host: Host) -> None:
        """Raises HostError."""
        if not isinstance(host, PortHost):
            played = self._play(host, self.on_reference(), host.compare, host.compare)
        elif "save" in host.can and not self.has_other_rules(host):
            agreeing = self._plainly(host).agreeing
            played = self._play(host, agreeing, host.examiner.with_saves, lambda _: None)
        else:
            played = self._plainly(host)
        if played.differing:
            run, asked, difference = min(played.differing, key=lambda it: it[2].step)
            case = Case("random", None, asked.params, len(asked.actions))
            found = self._explainer.explain(host, case, asked.showing(difference), difference)
            note = "; ".join(filter(None, (f"found by the edge run of {run.label}", found.note)))
            found = replace(found, policy=None, runs=len(played.differing), note=note)
            self._result.divergences.append(found)

    def _plainly(self, port: PortHost) -> _Pass:
        """Without saves, which take most of the time."""
        if port.name not in self._without_saves:
            summary, runs = self._result.ports[port.name], self.on_reference()
            if "params" not in port.can:
                usual = [case.params for case, _ in self._plan.plays]
                runs = [it for it in runs if it.params in usual]
            summary.edge_runs_lacking = self._result.edge_runs - len(runs)
            is_spared = self._result.is_long and not self._known.names(port.name)
            if is_spared:
                runs = sorted(runs, key=lambda it: len(it.run.actions))
            played = self._play(port, runs, port.examiner.without_saves, port.probe, is_spared)
            is_cut = is_spared and played.differing
            summary.edge_runs = len(played.agreeing) + 1 if is_cut else len(runs)
            summary.has_other_rules |= bool(played.differing)
            self._without_saves[port.name] = played
        return self._without_saves[port.name]

    def _play(
        self,
        host: Host,
        runs: list[_Run],
        compare: _Compare,
        probe: _Compare,
        until_one_differs: bool = False,
    ) -> _Pass:
        played, unfinished = _Pass([], []), 0
        for run, params in runs:
            try:
                whole, *asks = run.replays(params)
                compared = chain([(whole, compare(whole))], ((it, probe(it)) for it in asks))
                found = next(((it, difference) for it, difference in compared if difference), None)
            except GaveUp:
                unfinished += 1
                continue
            if not found:
                played.agreeing.append(_Run(run, params))
            elif self._known.excuses_edge_run(host.name, run.seed):
                self._result.excuse(host.name, 1)
            else:
                played.differing.append((run, *found))
                if until_one_differs:
                    break
        if unfinished:
            self._result.not_checked.append(f"{plural(unfinished, 'edge run')} that gave up")
        return played
