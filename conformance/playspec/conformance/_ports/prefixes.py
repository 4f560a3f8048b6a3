"""Finds the first differing step of a port that sent no trace, by replaying shorter lists."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from playspec.conformance._findings import Replay
from playspec.conformance._ports.outcome import Outcome

Ask = Callable[[Replay], Outcome]

# Digests can differ and then agree again, so halving may pass over the first. It is kept for long
# runs, where trying every list would take quadratic time.
MAX_SCANNED_STEPS = 200


def fill_trace(
    ask: Ask, replay: Replay, actual: Outcome, before: int, is_right: Callable[[int, str], bool]
) -> Outcome:
    """Adds the digests of the steps ahead of `before`, at least up to the first wrong one.

    A shorter list on which the port ends early replaces the ending, whose step may be a guess.
    """
    before = min(before, len(replay.actions))
    trace = dict(actual.trace)
    endings = [actual]

    def is_wrong(step: int) -> bool:
        if step not in trace:
            shorter = ask(replace(replay, actions=replay.actions[:step]))
            trace.update(shorter.digests())
            if shorter.end != "played":
                endings.append(shorter)
        return step not in trace or not is_right(step, trace[step])

    if before > 0:
        # Many ports send a trace with a digest, though not with a fault or a refusal.
        is_wrong(before - 1)
    if not any(map(is_wrong, range(min(before, MAX_SCANNED_STEPS)))):
        bisect_left(range(MAX_SCANNED_STEPS, before), True, key=is_wrong)
    return replace(min(endings, key=lambda outcome: outcome.step), trace=trace)
