"""Crosses saves between a host and the reference: going on from one must not change a run."""

import json
from collections.abc import Iterator
from dataclasses import replace

from playspec.conformance._difference import first_field
from playspec.conformance._findings import Case, Difference, Replay
from playspec.conformance._hosts.builtin import BuiltinHost, trace_request
from playspec.conformance._hosts.traces import NO_FRAMES, first_parting, paged
from playspec.conformance._playing import play
from playspec.sim import GaveUp
from playspec.sim._program import bind

CROSSED_SEEDS = 2
_MAX_STEPS = 60
# Crossing holds several copies of a state, each many times the size of its JSON.
MAX_STATE_CHARS = 4_000_000


def cross_saves(
    host: BuiltinHost, case: Case, seeds: list[int]
) -> Iterator[tuple[Replay, Difference]]:
    """Saves half-way through each run.

    The host must write the reference's bytes, so to go on from those is to go on from either's.
    """
    machine = bind(host.spec, case.params)
    for seed in seeds:
        run = play(machine, seed, case.policy, min(case.max_steps, _MAX_STEPS))
        if run.fault or len(machine.call(machine.rules.state_json)) > MAX_STATE_CHARS:
            continue
        whole = Replay(seed, case.params, run.actions)
        half = len(run.actions) // 2
        before = trace_request(replace(whole, actions=run.actions[:half]))
        reached = host.reference_tracing(before)(NO_FRAMES)
        if reached["end"] == "gave_up":
            raise GaveUp(reached["at"])
        save = reached["save"]
        found = _compare_saves(half, save, host.tracing(before)(NO_FRAMES)["save"])
        if found is None and save is not None:
            found = _compare_resumed(host, whole, half, save)
        if found:
            yield replace(whole, actions=run.actions[: found.step]), found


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
