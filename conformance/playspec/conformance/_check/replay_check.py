"""What of a replay the hosts can be compared on."""

from dataclasses import replace

from playspec.conformance._findings import Replay
from playspec.conformance._ports.reference import outcome_of
from playspec.sim._actions import action_text
from playspec.sim._program import bind
from playspec.spec._hints import plural
from playspec.spec._model.spec import CheckedSpec


def playable_parts(spec: CheckedSpec, replay: Replay) -> tuple[list[Replay], list[str]]:
    """The replays to compare, and a warning if the reference stops short. Raises GaveUp."""
    outcome = outcome_of(bind(spec, replay.params), replay)
    if outcome.end == "played":
        return [replay], []
    step = outcome.step or 0
    later = len(replay.actions) - step
    rest = f"; the {plural(later, 'action')} after it went unplayed" if later > 0 else ""
    if outcome.end == "fault":
        return [replay], [f"the replay faults at step {step}, with {outcome.detail}{rest}"]
    action = action_text(spec, replay.actions[step - 1])
    # A port that cannot refuse is never handed an illegal action, but can play what comes before.
    legal = replace(replay, actions=replay.actions[: step - 1])
    return [legal, replay], [f"the replay's step {step}, {action}, is illegal and refused{rest}"]
