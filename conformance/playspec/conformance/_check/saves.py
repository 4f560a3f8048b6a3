"""Crosses saves between a host and the reference: going on from one must not change a run."""

import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from playspec.conformance._cases import case_flags
from playspec.conformance._check.known import Ledger
from playspec.conformance._check.plan import Plan
from playspec.conformance._difference import first_field
from playspec.conformance._explain.explainer import Explainer, describe
from playspec.conformance._findings import Case, Difference, Divergence, Replay, SpecResult
from playspec.conformance._hosts.builtin import BuiltinHost, trace_request
from playspec.conformance._hosts.host import Host
from playspec.conformance._hosts.traces import NO_FRAMES, first_parting, paged
from playspec.conformance._playing import play
from playspec.conformance._ports.reference import actions_of
from playspec.sim import GaveUp
from playspec.sim._shared import bind
from playspec.spec._shared import CheckedSpec

CROSSED_SEEDS = 2
# Seeds that known failures spoil are passed over, up to this many.
CANDIDATE_SEEDS = 20
_MAX_STEPS = 60
RELOADED_SEEDS = 10
_MAX_RELOADED = 500
# Crossing holds several copies of a state, each many times the size of its JSON.
MAX_STATE_CHARS = 4_000_000


def save_divergences(
    plan: Plan, host: BuiltinHost, known: Ledger, result: SpecResult
) -> Iterator[Divergence]:
    """Warns, in `result`, of each way to play under which no save could be crossed."""

    def skip(which: str) -> None:
        if (warning := f"the save check was skipped under {which}") not in result.warnings:
            result.warnings.append(warning)

    for case, seeds in plan.plays:
        runs = _runs_to_save(plan.spec, case, itertools.islice(seeds, CANDIDATE_SEEDS))
        usable = (run for run in runs if not (run and known.excuses(host, case, run)))
        chosen = list(itertools.islice(usable, CROSSED_SEEDS))
        if None in chosen:
            skip(f"{case.label}, whose state is over 4 MB as JSON")
        elif not chosen and result.ok:
            skip(f"{case.label} on {host.name}, for its known failures")
        for replay, found in filter(None, (_cross_save(host, run) for run in chosen if run)):
            flags = ("--seeds", str(replay.seed), *case_flags(case))
            divergence = describe(plan.spec, host.name, case, replay, found)
            yield replace(divergence, reproduce=plan.command(host.name, *flags))


def port_save_divergences(
    plan: Plan, port: Host, known: Ledger, explainer: Explainer
) -> Iterator[Divergence]:
    """A port has its own format, so only its play after a save is compared."""
    for case, seeds in plan.plays:
        machine = bind(plan.spec, case.params)
        for seed in itertools.islice(seeds, RELOADED_SEEDS):
            actions = actions_of(machine, seed, case.policy, min(case.max_steps, _MAX_RELOADED))
            run = Replay(seed, case.params, actions)
            if not known.covers_run(port.name, case, seed) and (found := port.compare(run)):
                yield explainer.explain(port, case, run.showing(found), found)


def _runs_to_save(spec: CheckedSpec, case: Case, seeds: Iterable[int]) -> Iterator[Replay | None]:
    """The start of each run that does not fault; None for one whose state is too large."""
    machine = bind(spec, case.params)
    for seed in seeds:
        run = play(machine, seed, case.policy, min(case.max_steps, _MAX_STEPS))
        if not run.fault:
            too_large = len(machine.call(machine.rules.state_json)) > MAX_STATE_CHARS
            yield None if too_large else Replay(seed, case.params, run.actions)


def _cross_save(host: BuiltinHost, whole: Replay) -> tuple[Replay, Difference] | None:
    """Saves half-way through the run.

    The host must write the reference's bytes, so to go on from those is to go on from either's.
    """
    half = len(whole.actions) // 2
    before = trace_request(replace(whole, actions=whole.actions[:half]))
    reached = host.reference_tracing(before)(NO_FRAMES)
    if reached["end"] == "gave_up":
        raise GaveUp(reached["at"])
    save = reached["save"]
    found = _compare_saves(half, save, host.tracing(before)(NO_FRAMES)["save"])
    if found is None and save is not None:
        found = _compare_resumed(host, whole, half, save)
    if found:
        return replace(whole, actions=whole.actions[: found.step]), found
    return None


def _compare_saves(step: int, expected: str | None, actual: str | None) -> Difference | None:
    if expected == actual:
        return None
    found = first_field(json.loads(expected or "null"), json.loads(actual or "null"))
    if found is None or not found[0]:
        return Difference(step, "save", expected, actual)
    return Difference(step, f"save.{found[0]}", found[1], found[2])


def _compare_resumed(host: BuiltinHost, whole: Replay, step: int, save: str) -> Difference | None:
    request = trace_request(replace(whole, actions=whole.actions[step:]), step)
    request["save"] = save
    opened = host.request(paged({**request, "actions": []}, NO_FRAMES))
    if "error" in opened:
        return Difference(step, "save", "a save that opens", opened["error"])
    reference = host.reference_tracing(trace_request(whole))
    parting = first_parting(host.spec, reference, host.tracing(request), step + 1)
    if parting is None:
        return None
    found = parting[0]
    field = f"save.{found.field} (going on from a save made at step {step})"
    return Difference(max(found.step, step), field, found.expected, found.actual)
