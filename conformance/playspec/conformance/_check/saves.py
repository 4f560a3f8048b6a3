"""Crosses saves between a host and the reference: going on from one must not change a run."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from playspec.conformance._difference import first_field
from playspec.conformance._findings import Case, Difference, Replay
from playspec.conformance._hosts.builtin import BuiltinHost, trace_request
from playspec.conformance._hosts.traces import NO_FRAMES, first_parting, paged
from playspec.conformance._playing import play
from playspec.sim import GaveUp
from playspec.sim._program import bind
from playspec.spec._model.spec import CheckedSpec

CROSSED_SEEDS = 2
# Seeds that known failures spoil are passed over, up to this many.
CANDIDATE_SEEDS = 20
_MAX_STEPS = 60
# Crossing holds several copies of a state, each many times the size of its JSON.
MAX_STATE_CHARS = 4_000_000


def runs_to_save(spec: CheckedSpec, case: Case, seeds: Iterable[int]) -> Iterator[Replay | None]:
    """The start of each run that does not fault; None for one whose state is too large."""
    machine = bind(spec, case.params)
    for seed in seeds:
        run = play(machine, seed, case.policy, min(case.max_steps, _MAX_STEPS))
        if not run.fault:
            too_large = len(machine.call(machine.rules.state_json)) > MAX_STATE_CHARS
            yield None if too_large else Replay(seed, case.params, run.actions)


def cross_save(host: BuiltinHost, whole: Replay) -> tuple[Replay, Difference] | None:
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
