"""`run`: plays seeds or a replay on one host."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from playspec.conformance._findings import Action, Case, Params, Replay
from playspec.conformance._hosts.builtin import BuiltinHost, seed_request, trace_request
from playspec.conformance._hosts.traces import NO_FRAMES, whole_trace
from playspec.conformance._project.replays import read_replay
from playspec.conformance._seeds import Seeds
from playspec.sim import SaveError
from playspec.sim._actions import action_text
from playspec.sim._program import bind
from playspec.sim._protocol import Frame, InspectRequest, Run
from playspec.sim._stored import stored_json
from playspec.spec._model.spec import CheckedSpec

_MAX_BATCH = 4096
_BATCH_SEC = 0.2


@dataclass(frozen=True, slots=True)
class Played:
    """A seed's run. If it was traced, with its actions, and frames that can be read once."""

    seed: int
    run: Run
    actions: Sequence[Action] = ()
    frames: Iterable[Frame] = ()


def run_seeds(host: BuiltinHost, case: Case, seeds: Seeds, *, traced: bool) -> Iterator[Played]:
    """Ends with the first run that is given up on, since each further one could take as long."""
    for played in (_traced if traced else _batched)(host, case, seeds):
        yield played
        if played.run["end"] == "gave_up":
            return


def _traced(host: BuiltinHost, case: Case, seeds: Seeds) -> Iterator[Played]:
    for seed in seeds:
        run, frames = whole_trace(host.tracing(seed_request(case, seed)))
        yield Played(seed, run, run["actions"], frames)


def _batched(host: BuiltinHost, case: Case, seeds: Seeds) -> Iterator[Played]:
    # Batches grow while they are quick, so that a slow game shows each result as it comes.
    size, pending = 1, iter(seeds)
    while chunk := list(islice(pending, size)):
        began = time.monotonic()
        runs = host.batch(case, chunk, hashed=False, steps=case.max_steps * len(chunk))
        if time.monotonic() - began < _BATCH_SEC:
            size = min(size * 2, _MAX_BATCH)
        yield from map(Played, chunk, runs)


def adjusted_replay(
    file: Path, spec: CheckedSpec, preset: str | None, overrides: Params, max_steps: int | None
) -> Replay:
    """The replay in a file, with a preset and settings over its own params."""
    replay = read_replay(file, spec)
    params = {**replay.params, **spec.presets.get(preset or "", {}), **overrides}
    bound = dict(bind(spec, params, preset).params)
    return replace(replay, params=bound, actions=replay.actions[:max_steps])


def run_replay(host: BuiltinHost, replay: Replay, file: Path, *, traced: bool) -> Iterator[Played]:
    """Raises SpecError, placed in the file, for an action that is refused."""
    trace = host.tracing(trace_request(replay))
    run, frames = whole_trace(trace) if traced else (trace(NO_FRAMES), ())
    if run["end"] == "refused":
        with stored_json(file):
            raise _refusal(host, replay, run["refused"])
    return iter([Played(replay.seed, run, run["actions"], frames)])


def _refusal(host: BuiltinHost, replay: Replay, step: int) -> SaveError:
    action = replay.actions[step - 1]
    request: InspectRequest = {
        "cmd": "inspect",
        "seed": replay.seed,
        "params": dict(replay.params),
        "actions": replay.actions[: step - 1],
        "refusals": [action],
    }
    [reason] = host.request(request).get("refusals", ["it is not legal now"])
    message = f"step {step}, {action_text(host.spec, action)}, is refused: {reason}"
    return SaveError(message, f"/actions/{step - 1}")
