"""Crosses saves between a host and the reference: going on from one must not change a run."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from playspec.conformance._builtin import BuiltinHost, trace_request
from playspec.conformance._difference import Trace, compare_traces, first_field
from playspec.conformance._findings import Case, Difference, Replay
from playspec.conformance._playing import play
from playspec.sim._host import Session
from playspec.sim._program import bind

CROSSED_SEEDS = 2
_MAX_STEPS = 60


def cross_saves(
    host: BuiltinHost, case: Case, seeds: list[int]
) -> Iterator[tuple[Replay, Difference]]:
    """Saves half-way through each run.

    The host must write the reference's bytes, so to go on from those is to go on from either's.
    """
    reference = Session(host.spec)
    machine = bind(host.spec, case.params)
    for seed in seeds:
        run = play(machine, seed, case.policy, min(case.max_steps, _MAX_STEPS))
        if run.fault:
            continue
        whole = Replay(seed, case.params, run.actions)
        half = len(run.actions) // 2
        before = replace(whole, actions=run.actions[:half])
        save = reference.answer(trace_request(before))["save"]
        found = _compare_saves(half, save, host.ask(trace_request(before), half)["save"])
        if found is None:
            request = trace_request(replace(whole, actions=run.actions[half:]), half)
            resumed = host.request({**request, "save": save})
            found = _compare_resumed(host, half, reference.answer(trace_request(whole)), resumed)
        if found:
            yield replace(whole, actions=run.actions[: found.step]), found


def _compare_saves(step: int, expected: str | None, actual: str | None) -> Difference | None:
    if expected == actual:
        return None
    found = first_field(json.loads(expected or "null"), json.loads(actual or "null"))
    if found is None or not found[0]:
        return Difference(step, "save", expected, actual)
    return Difference(step, f"save.{found[0]}", found[1], found[2])


def _compare_resumed(
    host: BuiltinHost, step: int, whole: Trace, resumed: Trace
) -> Difference | None:
    if "error" in resumed:
        return Difference(step, "save", "a save that opens", resumed["error"])

    def after_save(trace: Trace) -> dict[str, Any]:
        frames = [frame for frame in trace["frames"] if frame["full"]["steps"] > step]
        return {**trace, "frames": frames}

    found = compare_traces(host.spec, after_save(whole), after_save(resumed))
    if found is None:
        return None
    field = f"save.{found.field} (going on from a save made at step {step})"
    return Difference(max(found.step, step), field, found.expected, found.actual)
