"""Plays a spec's scenarios."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

from playspec._codegen import sides_of
from playspec.sim._chance import Source
from playspec.sim._forced import ForcedDraws, ScenarioFailed
from playspec.sim._observer import Observer
from playspec.sim._program import bind, settings_checked
from playspec.sim._protocol import ScenarioResult
from playspec.sim._runtime.actions import write_action
from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import Fault, GaveUp, SaveError
from playspec.sim._runtime.machine import MAX_STEPS, CompiledMachine
from playspec.sim._runtime.port import glimpse
from playspec.sim._runtime.saves import read_save, write_save
from playspec.sim._runtime.settings import unknown
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, code as c, sections as s

_SHOWN_CHARACTERS = 200


def run_scenarios(
    spec: CheckedSpec, ids: Collection[str] | None = None, observer: Observer | None = None
) -> list[ScenarioResult]:
    """Plays the scenarios with these `ids`, or all of them.

    One that is given up on says so in `gave_up`, and is the last: the next could take as long.
    """
    results = []
    draws = ForcedDraws(spec)
    machines: dict[str, CompiledMachine] = {}
    for scenario in spec.scenarios:
        if ids is None or scenario.id in ids:
            try:
                key = canonical([scenario.preset, dict(scenario.params)])
                if key not in machines:
                    settings = (scenario.params, scenario.preset)
                    machines[key] = bind(
                        spec, *settings, source=draws, observer=observer, probed=True
                    )
                result = ScenarioPlay(scenario, machines[key], draws).result()
            except SpecError as error:
                problems = [{"at": it.at, "message": it.message} for it in error.errors]
                result = {"problems": problems, "digest": None, "full": None}
                if isinstance(error.__cause__, GaveUp):
                    result["gave_up"] = True
            result = {"id": scenario.id, "ok": not result["problems"], **result}
            results.append(cast(ScenarioResult, result))
            if "gave_up" in result:
                break
    return results


def machine_after(
    spec: CheckedSpec,
    scenario_id: str,
    params: Mapping[str, Any] | None = None,
    preset: str | None = None,
    source: Source | None = None,
    observer: Observer | None = None,
) -> CompiledMachine:
    """A probed machine that stands where a scenario's play ends, whatever its checks say.

    The preset and then `params` go over the scenario's own. Raises SpecError if the play fails.
    """
    scenarios = {scenario.id: scenario for scenario in spec.scenarios}
    with settings_checked(spec):
        if scenario_id not in scenarios:
            raise unknown("scenario", scenario_id, scenarios, "/scenarios")
        if preset is not None and preset not in spec.presets:
            raise unknown("preset", preset, spec.presets, "/presets")
    scenario = scenarios[scenario_id]
    settings = {**scenario.params, **(spec.presets[preset] if preset else {}), **(params or {})}
    draws = ForcedDraws(spec)
    played = bind(spec, settings, scenario.preset, source=draws, probed=True)
    try:
        ScenarioPlay(scenario, played, draws).play()
    except (Fault, GaveUp, ScenarioFailed) as error:
        cause = error.message if isinstance(error, ScenarioFailed) else str(error)
        message = f"nothing can start from the scenario {scenario_id!r}: {cause}"
        raise SpecError([spec.problem(scenario.at, message)]) from None
    machine = bind(spec, played.params, source=source, observer=observer, probed=True)
    machine.go_to(played.moment())
    return machine


def _shortened(value: Json) -> str:
    text = canonical(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."


class ScenarioPlay:
    def __init__(self, scenario: s.Scenario, machine: CompiledMachine, draws: ForcedDraws) -> None:
        self._scenario = scenario
        self._machine = machine
        self._draws = draws
        self._fault: Fault | None = None
        self._events: list[list[Json]] = []
        self._problems: list[dict[str, str]] = []

    def result(self) -> dict[str, Json]:
        try:
            return self._result()
        except GaveUp as error:
            self._problem(error.at, str(error))
            return {"problems": self._problems, "digest": None, "full": None, "gave_up": True}

    def _result(self) -> dict[str, Json]:
        digest = None
        try:
            digest = self._digest_after_play()
            # After a fault that nobody expected, more failures would only hide it.
            if self._fault is None or self._scenario.fault is not None:
                self._check_end(digest)
        except ScenarioFailed as failure:
            self._problem(failure.at, failure.message)
        digest = glimpse(self._machine) if digest is None else digest
        return {"problems": self._problems, "digest": digest, "full": self._machine.full_state()}

    def _problem(self, at: str, message: str) -> None:
        self._problems.append({"at": at, "message": message})

    def play(self) -> None:
        machine, scenario = self._machine, self._scenario
        self._draws.force({}, "")
        machine.start(scenario.seed)
        if scenario.given is None:
            self._events += machine.events()
        else:
            self._give()
        self._draws.force(scenario.draws, f"{scenario.at}/draws")
        for step in scenario.play:
            self._take(step)

    def _give(self) -> None:
        machine, scenario = self._machine, self._scenario
        machine.rules.events.clear()
        machine.call(machine.rules.probes[f"{scenario.at}/given"])
        machine.call(machine.rules.check_seats)
        machine.call(machine.rules.note)

    def _digest_after_play(self) -> str:
        machine, scenario = self._machine, self._scenario
        try:
            self.play()
            if scenario.fault == "deadlock" and not machine.over and not machine.legal():
                raise Fault("deadlock", "/verbs", machine.steps)
            digest = machine.digest()
        except Fault as fault:
            self._fault = fault
            machine.rules.look(0)
            if scenario.fault is None:
                self._problem(fault.at, f"the run ended with the {fault}")
            elif fault.code != scenario.fault:
                self._problem(f"{scenario.at}/fault", f"expected {scenario.fault}, not the {fault}")
            return fault.digest()
        if scenario.fault is not None:
            self._problem(f"{scenario.at}/fault", f"expected {scenario.fault}, but nothing faulted")
        return digest

    def _take(self, step: s.ScenarioStep) -> None:
        machine = self._machine
        match step:
            case c.Action():
                action = self._action(step)
                if not machine.allows(action):
                    raise ScenarioFailed(step.at, f"{self._text(action)} is not legal here")
                self._act(action)
            case s.Expect(_, checks):
                self._expect(checks)
            case s.Chooses():
                self._chooses(step)
            case s.PlayPolicy(_, policy):
                while not machine.over and machine.steps < MAX_STEPS:
                    self._act(machine.choose(policy))
            case s.Reload(at):
                try:
                    read_save(machine.blueprint, write_save(machine), machine.rebound)
                except SaveError as error:
                    raise ScenarioFailed(at, f"the save does not open: {error}") from None

    def _act(self, action: Action) -> None:
        self._machine.act(action)
        if self._scenario.events or self._scenario.no_events:
            self._events += self._machine.events()

    def _chooses(self, step: s.Chooses) -> None:
        wanted = self._action(step.action)
        if self._machine.over:
            raise ScenarioFailed(step.at, "the run is already over")
        chosen = self._machine.choose(step.policy)
        if chosen != wanted:
            message = f"{step.policy} chooses {self._text(chosen)}, not {self._text(wanted)}"
            raise ScenarioFailed(step.at, message)

    def _text(self, action: Action) -> str:
        return write_action(self._machine.blueprint, action)

    def _probe(self, at: str) -> Any:
        """A fault in the scenario's own code is the scenario's, not the run's."""
        try:
            return self._machine.call(self._machine.rules.probes[at])
        except Fault as fault:
            raise ScenarioFailed(at, f"this cannot be computed: {fault}") from None

    def _action(self, action: c.Action) -> Action:
        return (action.verb, *json.loads(self._probe(action.at)))

    def _expect(self, checks: Iterable[c.Formula]) -> None:
        for check in checks:
            with self._checking():
                if not self._probe(check.at):
                    self._problem(check.at, f"expected {check.text}{self._sides(check)}")

    def _sides(self, check: c.Formula) -> str:
        if sides_of(check.at) not in self._machine.rules.probes:
            return ""
        left, right = map(_shortened, json.loads(self._probe(sides_of(check.at))))
        return f", but the left side is {left} and the right side is {right}"

    @contextmanager
    def _checking(self) -> Iterator[None]:
        """One check that cannot be made does not stop the others."""
        try:
            yield
        except ScenarioFailed as failure:
            self._problem(failure.at, failure.message)

    def _check_end(self, digest: str) -> None:
        scenario = self._scenario
        self._expect(scenario.expect)
        with self._checking():
            self._check_events()
        for action in scenario.refused:
            with self._checking():
                self._check_refused(action)
        if scenario.digest is not None and canonical(dict(scenario.digest)) != digest:
            self._problem(f"{scenario.at}/digest", _difference(scenario.digest, json.loads(digest)))
        for at in self._draws.unused():
            self._problem(at, "this forced draw was never used")

    def _check_refused(self, action: c.Action) -> None:
        try:
            if self._fault is None and self._machine.allows(self._action(action)):
                self._problem(action.at, f"{action.text} is legal, but should be refused")
        except Fault as fault:
            self._problem(action.at, f"the guard of {action.text} has the {fault}")

    def _matches(self, pattern: s.EventPattern) -> Callable[[list[Json]], bool]:
        args = None if pattern.args is None else json.loads(self._probe(pattern.at))
        return lambda event: event[0] == pattern.event and args in (None, event[1:])

    def _check_events(self) -> None:
        emitted = f"; the events were {_shortened(self._events)}"
        for pattern in self._scenario.no_events:
            if any(map(self._matches(pattern), self._events)):
                self._problem(pattern.at, f"{pattern.text} should not happen{emitted}")
        remaining = iter(self._events)
        for pattern in self._scenario.events:
            if not any(map(self._matches(pattern), remaining)):
                raise ScenarioFailed(pattern.at, f"expected {pattern.text} at this point{emitted}")


def _difference(wanted: Mapping[str, Json], found: Mapping[str, Json]) -> str:
    def shown(digest: Mapping[str, Json], key: str) -> str:
        return _shortened(digest[key]) if key in digest else "absent"

    keys = [
        key
        for key in sorted({*wanted, *found})
        if key not in wanted or key not in found or canonical(wanted[key]) != canonical(found[key])
    ]
    return "in the digest, " + "; ".join(
        f"{key} is {shown(found, key)}, not {shown(wanted, key)}" for key in keys
    )
