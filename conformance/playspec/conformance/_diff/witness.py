"""Searches for a run that tells two versions of a spec apart."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from playspec.conformance._edges import EdgeRun
from playspec.conformance._edges.search import runs_near
from playspec.conformance._playing import steps_of
from playspec.sim import GaveUp
from playspec.sim._shared import CompiledMachine, bind
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec

WORK = 300_000


def find_witness(
    old: CheckedSpec,
    new: CheckedSpec,
    places: Collection[str],
    starts: Iterable[EdgeRun],
    work: int,
) -> EdgeRun | None:
    """A run that `old` can play, with as few params set as may be. The same on any machine.

    The search stays near `places`, which are pointers into `old`.
    """
    runs = runs_near(old, places, starts, work)
    runs.sort(key=lambda run: (len(run.overrides), len(run.actions)))
    pair = Pair(old, new)
    try:
        found = next(filter(None, map(pair.witness_in, runs)), None)
        for name in list(found.overrides) if found else ():
            assert found
            fewer = {key: value for key, value in found.overrides.items() if key != name}
            found = pair.witness_in(replace(found, overrides=fewer)) or found
    except GaveUp:
        return None
    return found


class Pair:
    def __init__(self, old: CheckedSpec, new: CheckedSpec) -> None:
        self._specs = old, new
        self._machines: dict[tuple[object, ...], list[CompiledMachine | None]] = {}

    def witness_in(self, run: EdgeRun) -> EdgeRun | None:
        """The run up to the first step that shows a difference. Raises GaveUp."""
        key = tuple(sorted(run.overrides.items()))
        if key not in self._machines:
            self._machines[key] = [_bound(spec, run) for spec in self._specs]
        old, new = self._machines[key]
        if old is None or new is None:
            return run.cut(0) if old else None
        steps = (steps_of(machine, run.seed, run.actions) for machine in (old, new))
        for number, (before, after) in enumerate(zip(*steps, strict=False)):
            if before != after:
                # With an action that only `old` allows, a plain replay shows the difference too.
                lost = [list(action) for action in before.legal if action not in after.legal]
                return EdgeRun(run.seed, run.overrides, [*run.actions[:number], *lost[:1]])
        return None


def _bound(spec: CheckedSpec, run: EdgeRun) -> CompiledMachine | None:
    try:
        return bind(spec, run.overrides)
    except SpecError:
        return None
