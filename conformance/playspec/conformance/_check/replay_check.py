"""What of a replay the hosts can be compared on."""

from dataclasses import replace

from playspec.conformance._findings import Replay
from playspec.conformance._hosts.host import Host
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.reference import Reference
from playspec.sim._shared import action_text
from playspec.spec._shared import CheckedSpec, plural


def playable_parts(spec: CheckedSpec, replay: Replay) -> tuple[list[Replay], list[str]]:
    """The replays to compare, and a warning if the reference stops short. Raises GaveUp."""
    outcome = Reference(spec).outcome(replay)
    if outcome.end == "played":
        return [replay], []
    step = outcome.step or 0
    later = len(replay.actions) - step
    rest = f"; the {plural(later, 'action')} after it went unplayed" if later > 0 else ""
    if outcome.end == "fault":
        return [replay], [
            f"the replay faults at step {replay.first_step + step}, with {outcome.detail}{rest}"
        ]
    action = action_text(spec, replay.actions[step - 1])
    # A port that cannot refuse is never handed an illegal action, but can play what comes before.
    legal = replace(replay, actions=replay.actions[: step - 1])
    which = f"step {replay.first_step + step}, {action}"
    return [legal, replay], [f"the replay's {which}, is illegal and refused{rest}"]


def why_unplayable(host: Host, replay: Replay) -> str | None:
    """For a log that begins at a save, or holds draws of its own."""
    if not isinstance(host, PortHost):
        return None if replay.draws is None else "it cannot be handed the log's draws"
    lacking = " and ".join(f'"{ability}"' for ability in host.lacks(replay))
    return f'the log needs {lacking} in its "can"' if lacking else None
