"""Plays the search's runs on the instrumented spec, and tries whether a run feels an edge."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from playspec.conformance._edges.probe import Edge, Probe, Site
from playspec.conformance._findings import Params
from playspec.conformance._playing import Step, step_now
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import Action, CompiledMachine, Moment, all_params, blueprint_of
from playspec.spec._shared import CheckedSpec

# Work is counted in calls of the probe. These are about what other things cost in the same unit.
_STEP_WORK = 30
_MOMENT_WORK = 60
_MAX_STEP_WORK = 400_000
_STEPS_BETWEEN_MOMENTS = 8
_MACHINES_KEPT = 16
HORIZON = 40
"""How many steps a wrong turn has in which to show."""

Chooser = Callable[[CompiledMachine, list[Action]], Action | None]
"""Picks from the legal actions, or ends the run."""


@dataclass(eq=False)
class Trial:
    seed: int
    overrides: Params
    actions: list[Action] = field(default_factory=list)
    moments: dict[int, Moment] = field(default_factory=dict)

    def cut(self, step: int) -> "Trial":
        """Its beginning, up to the last moment kept at or before that step."""
        moments = {at: moment for at, moment in self.moments.items() if at <= step}
        return Trial(self.seed, self.overrides, self.actions[: max(moments, default=0)], moments)


@dataclass(frozen=True)
class Felt:
    """The step at which a wrong turn showed, and an action whose legality it changed there."""

    step: int
    action: Action | None = None


class Player:
    def __init__(self, spec: CheckedSpec, sites: Sequence[Site]) -> None:
        self.probe = Probe(sites)
        self.stalled = False
        """Whether a step took too long in code that the probe does not count."""
        self._blueprint = blueprint_of(spec)
        self._bind_work = 3 * len(sites) + 10 * len(spec.constants)
        self._deaf = list(self.probe.wanted)
        self._machines: dict[tuple[object, ...], CompiledMachine] = {}

    def play(self, trial: Trial, choose: Chooser) -> dict[Edge, list[int]] | None:
        """Goes on from the trial's last moment. Gives the steps at which each edge was heard.

        None if the run gives up, or its params do not load.
        """
        probe, hits, step = self.probe, defaultdict[Edge, list[int]](list), len(trial.actions)
        probe.heard.clear()

        def gather() -> None:
            for edge in sorted(probe.heard):
                hits[edge].append(step)
            probe.heard.clear()

        machine = None
        try:
            machine = self._machine(trial.overrides)
            self._enter(machine, trial.seed, trial.moments.get(step))
            while True:
                legal = machine.legal()
                probe.work += len(legal) // 2
                gather()
                if not legal:
                    break
                if step % _STEPS_BETWEEN_MOMENTS == 0 and step not in trial.moments:
                    trial.moments[step] = self._moment(machine)
                action = choose(machine, legal)
                # What a policy's own thinking passes is not part of the run.
                probe.heard.clear()
                if action is None:
                    break
                step += 1
                trial.actions.append(action)
                self._act(machine, action)
        except Fault:
            gather()
        except GaveUp:
            self.stalled |= probe.work <= probe.max_work
            return None
        return hits if machine else None

    @contextlib.contextmanager
    def hearing(self, flipped: Edge | None) -> Iterator[None]:
        probe, wanted = self.probe, self.probe.wanted
        probe.wanted, probe.flipped = self._deaf, flipped
        site = flipped[0] if flipped else 0
        before, self._deaf[site] = self._deaf[site], set(flipped[1:] if flipped else ())
        try:
            yield
        finally:
            probe.wanted, probe.flipped, self._deaf[site] = wanted, None, before

    def _machine(self, overrides: Params, anew: bool = False) -> CompiledMachine:
        """Raises Fault or GaveUp for params that do not load."""
        key = tuple(sorted(overrides.items()))
        machine = None if anew else self._machines.pop(key, None)
        if machine is None:
            self._pay(self._bind_work)
            params = all_params(self._blueprint, overrides, None)
            machine = CompiledMachine(self._blueprint, params, None, self.probe)
        if not anew:
            self._machines[key] = machine
            if len(self._machines) > _MACHINES_KEPT:
                del self._machines[next(iter(self._machines))]
        return machine

    def _pay(self, work: int) -> None:
        self.probe.work += work
        self.probe.max_work = self.probe.work + _MAX_STEP_WORK

    def _moment(self, machine: CompiledMachine) -> Moment:
        self._pay(_MOMENT_WORK)
        return machine.moment()

    def _enter(self, machine: CompiledMachine, seed: int, moment: Moment | None) -> None:
        self._pay(_MOMENT_WORK)
        if moment:
            machine.go_to(moment)
        else:
            machine.start(seed)

    def _act(self, machine: CompiledMachine, action: Action) -> None:
        self._pay(_STEP_WORK)
        machine.act(action)

    def moment_before(self, trial: Trial, step: int) -> Moment | None:
        if step == 0:
            return None
        machine, known = self._machine(trial.overrides), trial.cut(step - 1)
        self._enter(machine, trial.seed, known.moments.get(len(known.actions)))
        for action in trial.actions[len(known.actions) : step - 1]:
            self._act(machine, action)
        return self._moment(machine)

    def steps(self, trial: Trial, start: Moment | None, first: int, count: int) -> Iterator[Step]:
        """Setup is played on a machine of its own, since constants are computed as it is made."""
        try:
            machine = self._playing = self._machine(trial.overrides, anew=start is None)
            self._enter(machine, trial.seed, start)
            for step in range(first, min(first + count, len(trial.actions) + 1)):
                if step:
                    self._act(machine, trial.actions[step - 1])
                record = step_now(machine)
                self._pay(_STEP_WORK + len(record.digest) // 20)
                yield record
                if record.fault:
                    return
        except Fault as fault:
            yield Step(fault=fault.code)
        except GaveUp:
            self.stalled |= self.probe.work <= self.probe.max_work
            yield Step(fault="gave_up")

    def where(self) -> Moment:
        """All that the rest of the run depends on, after `steps`."""
        return self._moment(self._playing)


class Branching:
    """A step of a trial, from which the run is played again with one edge going wrong."""

    def __init__(self, player: Player, trial: Trial, step: int) -> None:
        self._player, self._trial, self._step = player, trial, step
        self._right: list[Step] = []
        self._count = 1
        with player.hearing(None), contextlib.suppress(Fault, GaveUp):
            self._start = player.moment_before(trial, step)
            self._right = list(self._steps(1))
            self._after = None if self._right[0].fault else player.where()

    def feel(self, edge: Edge, horizon: int) -> Felt | None:
        """Whether one of the next so many steps would show it."""
        if not self._right:
            return None
        with self._player.hearing(edge):
            if (wrong := next(self._steps(1))) != self._right[0]:
                return Felt(self._step, _disputed(self._right[0], wrong))
            if wrong.fault or self._player.where() == self._after:
                return None
        if self._count < horizon:
            with self._player.hearing(None):
                self._right, self._count = list(self._steps(horizon)), horizon
        with self._player.hearing(edge):
            pairs = zip(self._steps(horizon), self._right, strict=False)
            return next((Felt(n) for n, (a, b) in enumerate(pairs, self._step) if a != b), None)

    def _steps(self, count: int) -> Iterator[Step]:
        return self._player.steps(self._trial, self._start, self._step, count)


def _disputed(right: Step, wrong: Step) -> Action | None:
    if right.fault or wrong.fault or right.digest != wrong.digest:
        return None
    both = set(right.legal) & set(wrong.legal)
    return next((action for action in (*right.legal, *wrong.legal) if action not in both), None)
