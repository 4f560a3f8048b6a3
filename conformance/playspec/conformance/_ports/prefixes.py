"""Replays shorter lists of actions, to find the first step at which a port differs."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from playspec.conformance._findings import Difference, Replay
from playspec.conformance._ports.outcome import Outcome

Ask = Callable[[Replay], Outcome]

# Digests can differ and then agree again, so halving may pass over the first. It is kept for long
# runs, where trying every list would take quadratic time.
MAX_SCANNED_STEPS = 200
_LIVE_TRACE = (
    "its digest is right when the run ends at step {0}, and only its trace is wrong: does the "
    "trace hold a list that later steps change? Copy each digest as it is noted"
)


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
            shorter = ask(replay.cut(step))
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


def untraced_steps(expected: Outcome, actual: Outcome) -> list[int]:
    """The steps whose digests could have been compared, had the port sent them."""
    shown = {step for step, _ in actual.digests()}
    return [step for step in expected.trace if step not in shown]


def shortest(
    replay: Replay, found: Difference, compare: Callable[[Replay], Difference | None]
) -> Difference:
    """The difference on the fewest of these actions that show one, so that they show it again."""
    while True:
        # A reply that ends early may lack its lists, and a trace shows a bad save a step late.
        shows_late = bool(replay.reloads) or found.field in ("fault", "refused", "error")
        first = max(0, found.step - shows_late)
        # A guard faults in the step before its action's.
        for length in range(first, min(found.step + 2, len(replay.actions))):
            if earlier := compare(replay.cut(length)):
                replay, found = replay.cut(length), earlier
                break
        else:
            break
    if len(replay.actions) > found.step and found.expected_state and compare(replay) == found:
        found = replace(found, note=_LIVE_TRACE.format(found.step))
    return replace(found, length=len(replay.actions))
