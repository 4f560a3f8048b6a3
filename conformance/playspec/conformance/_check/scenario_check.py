"""Runs the scenarios on every host."""

from collections.abc import Iterator, Mapping
from typing import Any

from playspec.conformance._difference import compare_digests, first_field, flat_state
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Action, Failure, Replay
from playspec.conformance._hosts.builtin import BuiltinHost
from playspec.conformance._hosts.host import Host
from playspec.sim._observer import Observer
from playspec.sim._program import bind
from playspec.sim._protocol import ScenarioResult, ScenariosRequest
from playspec.sim._runtime.canonical import canonical
from playspec.sim._scenarios import run_scenarios
from playspec.spec._model.spec import CheckedSpec

_STEPS_PER_SCENARIO = 1000


def failure_of(spec: CheckedSpec, host: str, result: ScenarioResult) -> Failure:
    first, *others = result["problems"]
    return Failure(
        "scenario",
        f"scenario {result['id']} fails on {host}: {first['message']}",
        host=host,
        scenario=result["id"],
        at=first["at"],
        place=place_of(spec, first["at"]),
        details=[f"also at {problem['at']}: {problem['message']}" for problem in others],
    )


def compare_scenarios(
    spec: CheckedSpec, host: Host, reference: list[ScenarioResult]
) -> Iterator[tuple[str, Failure | None]]:
    """Each scenario that the host can run, and its failure if it does not end as the reference."""
    passing = {result["id"]: result for result in reference if result["ok"]}
    if not isinstance(host, BuiltinHost):
        yield from _replay_on_port(spec, host, passing)
    elif passing:
        request: ScenariosRequest = {"cmd": "scenarios", "ids": list(passing)}
        for result in host.ask(request, _STEPS_PER_SCENARIO * len(passing))["scenarios"]:
            yield result["id"], _judge(spec, host.name, passing[result["id"]], result)


def _judge(
    spec: CheckedSpec, host: str, expected: ScenarioResult, actual: ScenarioResult
) -> Failure | None:
    if not actual["ok"]:
        return failure_of(spec, host, actual)
    states = (flat_state(result["full"]) if result["full"] else {} for result in (expected, actual))
    found = first_field(*states)
    if found is None and expected["digest"] != actual["digest"]:
        difference = compare_digests(0, expected["digest"] or "null", actual["digest"] or "null")
        found = (difference.field, difference.expected, difference.actual) if difference else None
    return _ends_differently(spec, host, expected["id"], *found) if found else None


def _ends_differently(
    spec: CheckedSpec, host: str, name: str, field: str, expected: Any, actual: Any
) -> Failure:
    at = next(scenario.at for scenario in spec.scenarios if scenario.id == name)
    values = f"{field} is {canonical(actual)}, not {canonical(expected)}"
    message = f"scenario {name} goes differently on {host}: {values}"
    return Failure("scenario", message, host=host, scenario=name, at=at, place=place_of(spec, at))


class _Actions(Observer):
    def __init__(self) -> None:
        self.taken: list[Action] = []

    def step(self, number: int, action: tuple[Any, ...] | None) -> None:
        if action:
            self.taken.append(list(action))


def _replay_on_port(
    spec: CheckedSpec, port: Host, passing: Mapping[str, ScenarioResult]
) -> Iterator[tuple[str, Failure | None]]:
    """A port is only handed actions, so it cannot take `given` or `draws`."""
    for scenario in spec.scenarios:
        if scenario.id in passing and not (scenario.given or scenario.draws):
            actions = _Actions()
            run_scenarios(spec, [scenario.id], actions)
            params = bind(spec, scenario.params, scenario.preset).params
            found = port.compare(Replay(scenario.seed, dict(params), actions.taken))
            failure = None
            if found:
                field = f"at step {found.step}, {found.field}"
                values = (field, found.expected, found.actual)
                failure = _ends_differently(spec, port.name, scenario.id, *values)
            yield scenario.id, failure
