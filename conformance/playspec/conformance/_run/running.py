"""`run`: plays seeds or a replay on one host."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from playspec.conformance._findings import Case, Params, Replay
from playspec.conformance._hosts.builtin import BuiltinHost, policy_fields, trace_request
from playspec.conformance._hosts.host import Run
from playspec.conformance._hosts.traces import NO_FRAMES, whole_trace
from playspec.conformance._project.replays import read_replay
from playspec.conformance._seeds import Seeds
from playspec.sim import SaveError
from playspec.sim._actions import action_text
from playspec.sim._program import bind
from playspec.sim._stored import stored_json
from playspec.spec._model.spec import CheckedSpec

_MAX_BATCH = 4096
_BATCH_SEC = 0.2


def run_seeds(host: BuiltinHost, case: Case, seeds: Seeds, *, traced: bool) -> Iterator[Run]:
    """Ends with the first run that is given up on, since each further one could take as long."""
    for run in (_traced if traced else _batched)(host, case, seeds):
        yield run
        if run["end"] == "gave_up":
            return


def _traced(host: BuiltinHost, case: Case, seeds: Seeds) -> Iterator[Run]:
    for seed in seeds:
        request = {"cmd": "trace", "seed": seed, **policy_fields(case)}
        yield whole_trace(host.tracing(request)) | {"seed": seed}


def _batched(host: BuiltinHost, case: Case, seeds: Seeds) -> Iterator[Run]:
    # Batches grow while they are quick, so that a slow game shows each result as it comes.
    size, pending = 1, iter(seeds)
    while chunk := list(islice(pending, size)):
        began = time.monotonic()
        runs = host.batch(case, chunk, hashed=False, steps=case.max_steps * len(chunk))
        if time.monotonic() - began < _BATCH_SEC:
            size = min(size * 2, _MAX_BATCH)
        yield from runs


def adjusted_replay(
    file: Path, spec: CheckedSpec, preset: str | None, overrides: Params, max_steps: int | None
) -> Replay:
    """The replay in a file, with a preset and settings over its own params."""
    replay = read_replay(file, spec)
    params = {**replay.params, **spec.presets.get(preset or "", {}), **overrides}
    bound = dict(bind(spec, params, preset).params)
    return replace(replay, params=bound, actions=replay.actions[:max_steps])


def run_replay(host: BuiltinHost, replay: Replay, file: Path, *, traced: bool) -> Iterator[Run]:
    """Raises SpecError, placed in the file, for an action that is refused."""
    trace = host.tracing(trace_request(replay))
    run = whole_trace(trace) if traced else dict(trace(NO_FRAMES))
    if run["end"] == "refused":
        with stored_json(file):
            raise _refusal(host, replay, run["refused"])
    return iter([run | {"seed": replay.seed}])


def _refusal(host: BuiltinHost, replay: Replay, step: int) -> SaveError:
    action = replay.actions[step - 1]
    before = trace_request(replace(replay, actions=replay.actions[: step - 1]))
    reply = host.request({**before, "cmd": "inspect", "refusals": [action]})
    [reason] = reply.get("refusals", ["it is not legal now"])
    message = f"step {step}, {action_text(host.spec, action)}, is refused: {reason}"
    return SaveError(message, f"/actions/{step - 1}")
