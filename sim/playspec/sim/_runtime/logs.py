"""A log: a replay that also says what came of it, and may begin at a save."""

import json
from collections.abc import Sequence

from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import Fault, GaveUp
from playspec.sim._runtime.machine import CompiledMachine, Moment
from playspec.sim._runtime.saves import write_replay, write_save

_MAX_TRACE_CHARS = 4_000_000


def write_log(
    machine: CompiledMachine,
    start: Moment | None,
    actions: Sequence[Action],
    ended_by: Fault | GaveUp | None,
) -> str:
    """The trace is played again on a clone, so a game that is never logged pays nothing for it."""
    log: dict[str, Json] = json.loads(
        write_replay(machine.blueprint, machine.seed, machine.params, actions)
    )
    twin = machine.clone()
    if start:
        twin.go_to(start)
        log["from"] = json.loads(write_save(twin))
    else:
        twin.start(machine.seed)
    if isinstance(ended_by, GaveUp):
        return canonical(log)
    trace = [_digest_or_none(twin)]
    chars = 0
    try:
        for action in actions:
            twin.allows(action)  # A guard may be what faulted.
            twin.act(action)
            if chars <= _MAX_TRACE_CHARS:
                trace.append(_digest_or_none(twin))
                chars += len(trace[-1] or "")
        # A policy's fault is no result of the actions, and is left out.
        digest = twin.digest() if twin.over else _digest_or_none(twin)
    except Fault as fault:
        digest = fault.digest()
    results = {"digest": digest, "trace": trace if chars <= _MAX_TRACE_CHARS else None}
    return canonical(log | {key: value for key, value in results.items() if value is not None})


def _digest_or_none(machine: CompiledMachine) -> str | None:
    try:
        return machine.digest()
    except Fault:
        return None
