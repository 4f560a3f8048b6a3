"""Runs the scenarios on every host."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from playspec.conformance._difference import compare_digests, first_field, flat_state
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Difference, Failure, PortSummary
from playspec.conformance._hosts.builtin import BuiltinHost
from playspec.conformance._hosts.host import Host
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.scenarios import scenario_runs
from playspec.sim._shared import ScenarioResult, ScenariosRequest, canonical
from playspec.spec._shared import CheckedSpec

_STEPS_PER_SCENARIO = 1000


class Compared(NamedTuple):
    """`failure` is None if the scenario ends as on the reference."""

    scenario: str
    failure: Failure | None
    needs_saves: bool = False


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
    spec: CheckedSpec, host: Host, reference: list[ScenarioResult], summary: PortSummary
) -> Iterator[Compared]:
    """Each scenario that the host can run. A port's `summary` counts those that it cannot."""
    passing = {result["id"]: result for result in reference if result["ok"]}
    if isinstance(host, PortHost):
        for name, found in _replay_on_port(spec, host, list(passing), summary):
            failure = _port_failure(spec, host.name, name, found) if found else None
            yield Compared(name, failure, found is not None and found.needs_saves)
    elif passing and isinstance(host, BuiltinHost):
        request: ScenariosRequest = {"cmd": "scenarios", "ids": list(passing)}
        for result in host.ask(request, _STEPS_PER_SCENARIO * len(passing))["scenarios"]:
            yield Compared(result["id"], _judge(spec, host.name, passing[result["id"]], result))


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


def _port_failure(spec: CheckedSpec, host: str, name: str, found: Difference) -> Failure:
    values = (f"at step {found.step}, {found.field}", found.expected, found.actual)
    failure = _ends_differently(spec, host, name, *values)
    return replace(failure, details=[found.note] if found.note else [])


def _replay_on_port(
    spec: CheckedSpec, port: PortHost, ids: list[str], summary: PortSummary
) -> Iterator[tuple[str, Difference | None]]:
    """One with a reload that the port cannot do is played without it, and counts only to fail."""
    for name, run in scenario_runs(spec, ids):
        if run is None:
            continue
        lacks = port.lacks(run.replay)
        if lacks:
            summary.scenarios_lacking.setdefault(tuple(lacks), []).append(name)
        if set(lacks) - {"save"}:
            continue
        probes = (port.probe(replace(probe, reloads=())) for probe in run.probes())
        found = port.compare(run.replay) or next(filter(None, probes), None)
        if found or not lacks:
            yield name, found
