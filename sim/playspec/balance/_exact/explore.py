"""What can happen in a game, and what cannot."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from playspec.balance._exact.dives import Dives, dive
from playspec.balance._exact.limits import DEFAULT, Budget, Limits
from playspec.balance._exact.merging import Exemptions
from playspec.balance._exact.reach import DEPTH_FLAG, Reach, Step
from playspec.balance._exact.reports import CounterFell
from playspec.balance._exact.stepper import OVER, WINNERS, WON, Failure, State
from playspec.balance._exact.witness import Witness
from playspec.sim._shared import Json, bind
from playspec.spec._shared import CheckedSpec, deep_recursion


class Finding(NamedTuple):
    """`kind` is `deadlock`, `invariant`, `fault` or `unwinnable`. `actions` lead to it."""

    kind: str
    fault: str | None
    at: str | None
    actions: list[str]
    scenario: dict[str, Json] | None

    def to_json(self) -> dict[str, Json]:
        return {**self._asdict(), "steps": len(self.actions)}


class Exploration(NamedTuple):
    """`never` has what did not fire, which proves that it cannot only if the search is complete.

    With `merged`, the counts are of merged states. `flag` raises the limit that `stopped` names.
    With players, `wins` has the number of endings that each seat wins.
    """

    states: int
    terminal: int
    won: int
    deadlocks: int
    unwinnable: int | None
    stopped: str | None
    findings: list[Finding]
    never: dict[str, list[str]]
    merged: bool = False
    flag: str | None = None
    dives: Dives | None = None
    wins: list[int] | None = None

    @property
    def complete(self) -> bool:
        return self.stopped is None

    @property
    def faults(self) -> int:
        """The places at which a fault other than deadlock can happen."""
        return sum(it.kind in ("invariant", "fault") for it in self.findings)

    def to_json(self) -> dict[str, Json]:
        counts = ("states", "terminal", "won", "deadlocks", "faults", "unwinnable")
        result = {name: getattr(self, name) for name in (*counts, "complete", "stopped")}
        if self.wins is not None:
            result["wins"] = self.wins
        if self.merged:
            result["merged"] = True
        if self.dives:
            result |= {"raise": self.flag, "dives": self.dives._asdict()}
        return result | {"findings": [it.to_json() for it in self.findings], "never": self.never}


def explore(
    spec: CheckedSpec,
    preset: str | None = None,
    params: Mapping[str, Any] | None = None,
    limits: Limits = DEFAULT,
    max_steps: int | None = None,
) -> Exploration:
    """Raises SpecError for a bad preset or param, and GaveUp."""
    with deep_recursion():
        values = bind(spec, params, preset).params
        reach = Reach(spec, values, Budget(limits))
        reach.search(max_steps)
        searches, dives, stopped, flag = [reach], None, reach.stopped, reach.flag
        if flag not in (None, DEPTH_FLAG):
            merged = _merged_search(spec, values, limits, max_steps)
            if merged.flag in (None, DEPTH_FLAG):
                reach, searches, stopped, flag = merged, [merged], merged.stopped, merged.flag
            else:
                searches.append(merged)
                stopped, flag = f"{merged.stopped}, even when states are merged", merged.flag
                dives = dive(reach, limits, max_steps)
        lost = reach.unwinnable()
        ends: dict[State, tuple[Reach, list[Step]]] = {}
        for search in searches:
            for failure, step in search.failures.items():
                ends.setdefault(failure, (search, [*search.path_to(step.node), step]))
        ends |= {reach.states[node]: (reach, reach.path_to(node)) for node in lost[:1]}
        settings = {k: it for k, it in (("preset", preset), ("params", dict(params or {}))) if it}
        taken = {scenario.id for scenario in spec.scenarios}
        findings = [
            _finding(Witness(spec, *way, end), end, settings, taken) for end, way in ends.items()
        ]
    fired = {at for it in searches for at in it.stepper.reports.fired}
    terminal = sum(state[OVER] for state in reach.states)
    return Exploration(
        # What the dives found takes the place of states that were never looked into.
        states=min(len(reach.states), max(limits.states, terminal)),
        terminal=terminal,
        won=sum(state[OVER] and state[WON] for state in reach.states),
        deadlocks=max(len(it.deadlocked) for it in searches),
        unwinnable=None if stopped else len(lost),
        stopped=stopped,
        findings=findings,
        never={
            "verbs": [
                name
                for name, verb in spec.verbs.items()
                if verb.at not in fired and not any(name in it.verbs for it in searches)
            ],
            "rules": [rule.id for rule in spec.rules if rule.at not in fired],
            "goals": [goal.id for goal in spec.goals if goal.at not in fired],
        },
        merged=reach.merging is not None,
        flag=flag,
        dives=dives,
        wins=_wins(reach) if spec.players else None,
    )


def _wins(reach: Reach) -> list[int]:
    slot, seats = reach.stepper.slots[WINNERS], reach.stepper.rules.seats
    return [sum(seat in state[slot] for state in reach.states) for seat in range(seats)]


def _merged_search(
    spec: CheckedSpec, params: Mapping[str, int], limits: Limits, max_steps: int | None
) -> Reach:
    exempt = Exemptions()
    while True:
        reach = Reach(spec, params, Budget(limits), exempt)
        try:
            reach.search(max_steps)
        except CounterFell as fell:
            exempt = exempt.with_counters(fell.args[0])
            continue
        assert reach.merging is not None
        if reach.flag or not reach.merging.may_hide_faults(reach.failures):
            return reach
        exempt = exempt._replace(loops_read_order=True)


def _finding(
    witness: Witness, end: State, settings: Mapping[str, Json], taken: set[str]
) -> Finding:
    code, at = end if isinstance(end, Failure) else (None, None)
    kind = "unwinnable" if code is None else code if code in ("deadlock", "invariant") else "fault"
    scenario = witness.scenario()
    if scenario is not None:
        names = (f"reaches_{code or kind}{f'_{n}' if n > 1 else ''}" for n in count(1))
        name = next(it for it in names if it not in taken)
        taken.add(name)
        scenario = {"id": name, **settings, **scenario}
    return Finding(kind, code, at, witness.actions(), scenario)
