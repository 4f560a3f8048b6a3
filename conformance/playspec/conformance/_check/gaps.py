"""What a check did not compare, so that a pass is not read as more than it is."""

from collections.abc import Iterator

from playspec.conformance._cases import all_policies
from playspec.conformance._check.plan import Plan
from playspec.conformance._findings import SpecResult
from playspec.conformance._hosts.pool import Port, host_name
from playspec.spec._shared import Chooses, Expect, Scenario, listed, plural


def left_out(plan: Plan, result: SpecResult) -> list[str]:
    """What the flags and playspec.toml leave out, and what the hosts could not take."""
    gaps = ["agreement, as no second host played"] if result.hosts == ["py"] else []
    if plan.replay:
        return [*gaps, "anything but this replay"]
    gaps += unplayed(plan, result)
    if plan.options.shard.number > 1:
        return [*gaps, "all that has no seeds, which is the first shard's"]
    if result.gave_up_at is not None:
        return [*gaps, "all that comes after the give-up"]
    if result.stopped:
        gaps.append("the lock, targets, exports and all else that comes after the seeds")
    for host in result.hosts:
        # A port has lines of its own for those that it lacks an ability for.
        lacking = result.ports[host].scenarios_lacking.values() if host in result.ports else ()
        if missed := set(result.scenarios).difference(result.scenarios_run.get(host, ()), *lacking):
            gaps.append(f"{plural(len(missed), 'scenario')} on {host}")
    if "web" in result.hosts and not plan.wants_playthrough:
        gaps.append("the playthrough")
    undecided = [it["id"] for it in result.targets if it["status"] in ("unmeasured", "too_close")]
    return gaps + _named("undecided target", "undecided targets", undecided)


def unplayed(plan: Plan, result: SpecResult) -> list[str]:
    """The ports, the ways to play and the ends of runs that the seeds leave out, and the lock."""
    hosts = set(map(host_name, plan.hosts))
    policies = {case.policy for case, _ in plan.plays}
    presets = {case.preset for case, _ in plan.plays}
    ports = [name for name, port in plan.config.ports.items() if port and name not in hosts]
    gaps = _named("port", "ports", ports)
    gaps += _named("policy", "policies", [p for p in all_policies(plan.spec) if p not in policies])
    gaps += _named("preset", "presets", [p for p in plan.spec.presets if p not in presets])
    if None not in presets or plan.options.overrides:
        gaps.append("the plain params")
    if unfinished := sum(grid.counts["py"].get("unfinished", 0) for grid in result.grids):
        gaps.append(f"the end of {plural(unfinished, 'unfinished run')}")
    return gaps + ["changes of play, as there is no lock"] * (plan.lock is None)


def _named(one: str, several: str, names: list[str]) -> list[str]:
    return [f"{one if len(names) == 1 else several} {listed(names)}"] if names else []


def plan_warnings(plan: Plan) -> Iterator[str]:
    """What will be checked less than its author thinks."""
    spec, options = plan.spec, plan.options
    yield from (f"{it.file}:{it.line}:{it.column}: {it.message}" for it in spec.warnings)
    yield from plan.config.warnings
    if not spec.digest and any(isinstance(ref, Port) for ref in plan.hosts):
        yield "the digest is empty, and a port is compared on its digest"
    if plan.replay:
        if options.max_steps is not None or options.playthrough:
            yield "--max-steps and --playthrough have no effect with --replay"
        return
    if options.playthrough and "web" not in plan.hosts:
        yield "--playthrough has no effect, since `web` is not among the hosts"
    if not plan.runs:
        yield f"shard {options.shard} has no seeds, so it compared no run"
    if idle := [each.id for each in spec.scenarios if not _expects_something(each)]:
        yield f"nothing is expected of the outcome in {_named('scenario', 'scenarios', idle)[0]}"


def _expects_something(scenario: Scenario) -> bool:
    at_the_end = (scenario.expect, scenario.events, scenario.no_events, scenario.refused)
    on_the_way = (
        isinstance(step, Chooses) or (isinstance(step, Expect) and step.checks)
        for step in scenario.play
    )
    return any((*at_the_end, scenario.digest, scenario.fault, *on_the_way))
