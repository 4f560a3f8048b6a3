"""`run`: plays seeds or a replay on one host."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from playspec.conformance._findings import Action, Case, Params, Replay
from playspec.conformance._hosts.builtin import BuiltinHost, seed_request, trace_request
from playspec.conformance._hosts.traces import NO_FRAMES, whole_trace
from playspec.conformance._project.replays import read_replay
from playspec.conformance._seeds import Seeds
from playspec.sim import Game, SaveError
from playspec.sim._shared import Frame, Run, Trace, TraceRequest, action_text, bind, stored_json
from playspec.spec import Problem, SpecError
from playspec.spec._shared import CheckedSpec

_MAX_BATCH = 4096
_BATCH_SEC = 0.2


@dataclass(frozen=True, slots=True)
class Played:
    """A seed's run. If it was traced, with its actions, and frames that can be read once."""

    seed: int
    run: Run
    actions: Sequence[Action] = ()
    frames: Iterable[Frame] = ()
    start: Replay | None = None
    """The replay that it began with, which may hold a save or draws."""

    @property
    def first_step(self) -> int:
        return self.start.first_step if self.start else 0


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
    if replay.save is not None and bound != replay.params:
        raise SpecError([Problem("a log that begins at a save keeps its params", file=str(file))])
    return replace(replay, params=bound, actions=replay.actions[:max_steps])


def run_replay(
    host: BuiltinHost, replay: Replay, file: Path, then: Case | None, *, traced: bool
) -> Iterator[Played]:
    """The policy of `then` plays on after it. Raises SpecError for an action that is refused."""
    if replay.draws is not None and host.name != "py":
        message = f"this log has its own draws, which the host {host.name} cannot be handed"
        raise SpecError([Problem(message, file=str(file), hint="use --host py")])

    def play(request: TraceRequest) -> tuple[Trace, Iterable[Frame]]:
        trace = host.tracing(request)
        return whole_trace(trace) if traced else (trace(NO_FRAMES), ())

    run, frames = play(trace_request(replay))
    if run["end"] == "refused":
        with stored_json(file):
            raise _refusal(host, replay, run["refused"] - replay.first_step, run["save"])
    actions = run["actions"]
    if then and run["end"] == "unfinished" and run["save"]:
        run, later = play({**seed_request(then, replay.seed), "save": run["save"]})
        actions, frames = [*actions, *run["actions"]], chain(frames, islice(later, 1, None))
    return iter([Played(replay.seed, run, actions, frames, replay)])


def _refusal(host: BuiltinHost, replay: Replay, step: int, save: str | None) -> SaveError:
    action = replay.actions[step - 1]
    reason = save and Game.restore(host.spec, save).refusal(action)
    which = f"step {replay.first_step + step}, {action_text(host.spec, action)}"
    return SaveError(
        f"{which}, is refused: {reason or 'it is not legal now'}", f"/actions/{step - 1}"
    )
