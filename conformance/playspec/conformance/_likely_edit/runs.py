"""The runs on which an edit is put to the test."""

from collections.abc import Callable, Collection, Iterator, Sequence, Set
from dataclasses import replace
from itertools import cycle, product

from playspec.conformance._check.plan import Plan
from playspec.conformance._diff.witness import WORK
from playspec.conformance._edges import EdgeRun
from playspec.conformance._edges.search import runs_near
from playspec.conformance._edges.variation import bounds_of
from playspec.conformance._findings import Replay
from playspec.conformance._likely_edit.trial import Player
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.reference import Reference
from playspec.conformance._ports.scenarios import scenario_runs
from playspec.conformance._quirks.evidence import MAX_SAMPLE_STEPS, sample_of
from playspec.spec import SpecError

_MAX_STEPS_TO_GROW_FROM = 200
_NUDGES = [way * by for by in (1, 2, 3, 5, 8, 13, 21, 34) for way in (1, -1)]
_RUNS_NUDGED = 2


class Runs:
    """Gives only such runs as a check could put to this port."""

    def __init__(self, plan: Plan, port: PortHost, can: Set[str]) -> None:
        self._spec, self._port, self._can = plan.spec, port, can
        self._cases = [case for case, _ in plan.plays]
        self._reference = Reference(plan.spec)
        self._samples = 0
        self._lists: list[str] = [it for it in ("events", "legal") if it in can]
        self._lists += ["asked"] * ("draws" in can) + ["legal"] * ("refuse" in can)

    def favour(self, shown: Sequence[Replay]) -> None:
        """Half of the fresh runs then have the params of these, as a mistake may need them."""
        unusual = [it.params for it in shown if all(it.params != c.params for c in self._cases)]
        pairs = zip(cycle(unusual), self._cases, strict=False)
        favoured = [replace(case, params=params) for params, case in pairs]
        if favoured:
            self._cases = [it for pair in zip(favoured, self._cases, strict=True) for it in pair]

    def fresh(self, count: int, player: Callable[[], Player]) -> Iterator[Replay]:
        """Each is new, and played by the rules of `player`, by turns under a policy and at random.

        Once a port has parted from the spec, it may refuse the spec's actions and show no more.
        """
        for _ in range(count):
            index, self._samples = self._samples, self._samples + 1
            case = self._cases[index // 2 % len(self._cases)]
            seed, policy = sample_of(case, index)
            drawn = self._port.own_generator
            yield player().play(case, seed, policy, MAX_SAMPLE_STEPS, drawn=drawn)

    def scenarios(self, ids: Sequence[str]) -> Iterator[Replay]:
        for _, run in scenario_runs(self._spec, ids):
            if run and not set(self._port.lacks(run.replay)) - {"save"}:
                probes = run.probes() if "refuse" in self._can else []
                yield from (replace(it, reloads=()) for it in (run.replay, *probes))

    def of(self, runs: Sequence[EdgeRun]) -> Iterator[Replay]:
        usual = [case.params for case in self._cases]
        for run in runs:
            try:
                params = self._reference.params_with(run.overrides)
            except SpecError:
                continue
            if "params" in self._can or params in usual:
                is_probed = "refuse" in self._can and "legal" not in self._can
                yield from run.replays(params)[: None if is_probed else 1]

    def near(self, lines: Collection[str], shown: Sequence[Replay]) -> Iterator[Replay]:
        """Varied runs that pass these lines, grown from those that have `shown` the mistake."""
        own = self._reference.params_with({})
        starts = [
            EdgeRun(it.seed, {k: v for k, v in it.params.items() if v != own[k]}, it.actions)
            for it in shown
            if it.given is None and len(it.actions) <= _MAX_STEPS_TO_GROW_FROM
        ]
        return self.of(runs_near(self._spec, lines, starts, WORK)[::-1])

    def nudged(self, names: Set[str], shown: Sequence[Replay]) -> Iterator[Replay]:
        """The runs that have `shown` the mistake, with one of these params off by more and more."""
        params = [self._spec.params[it] for it in sorted(names)]
        plain = [it for it in shown if it.given is None][:_RUNS_NUDGED]
        for by, run, param in product(_NUDGES, plain, params):
            value = run.params[param.name] + by
            least, most = bounds_of(param)
            if least <= value <= most and not isinstance(param.value, bool):
                overrides = {**run.params, param.name: value}
                yield from self.of([EdgeRun(run.seed, overrides, run.actions)])

    def telling_apart(self, players: Sequence[Player], replay: Replay) -> Replay | None:
        """As much of the run as makes these show the port's eye different things."""
        for steps in zip(*(it.steps(replay, self._lists) for it in players), strict=False):
            first = steps[0]
            if other := next((it for it in steps if it != first), None):
                short = replay.cut(first.number)
                sides = (it.lists.get("legal") or frozenset() for it in (first, other))
                disputed = next(sides) ^ next(sides)
                if disputed and "legal" not in self._can:
                    return replace(short, actions=[*short.actions, list(min(disputed, key=repr))])
                return short
        return None
