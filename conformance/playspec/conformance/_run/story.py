"""A traced run, step by step: the action, what it set off, and what changed."""

import contextlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NotRequired, TypedDict

from playspec.conformance._difference import differing_fields
from playspec.conformance._findings import Params, Replay
from playspec.conformance._ports.reference import Reference, begin
from playspec.conformance._run.running import Played
from playspec.sim import Fault
from playspec.sim._shared import Action, BadDraw, Observer, action_text, canonical, shown_event
from playspec.spec._shared import CheckedSpec

Change = TypedDict("Change", {"field": str, "from": Any, "to": Any})


class Step(TypedDict):
    step: int
    action: list[Any] | None
    happened: list[dict[str, Any]]
    """Events, rules and goals, in order."""
    changes: list[Change]
    digest: str
    seat: NotRequired[int]
    """With players: who took the action."""
    questions: NotRequired[list[dict[str, Any]]]
    """With questions: those that wait after the step."""


class _Witness(Observer):
    def __init__(self) -> None:
        self.happened: list[dict[str, Any]] = []

    def step(self, number: int, action: Action | None) -> None:
        self.happened = []

    def rule(self, name: str, fired: bool) -> None:
        if fired:
            self.happened.append({"rule": name})

    def goal(self, name: str, reached: bool) -> None:
        if reached:
            self.happened.append({"goal": name})

    def event(self, at: str, event: list[Any]) -> None:
        self.happened.append(_event(event))


def _event(event: list[Any]) -> dict[str, Any]:
    return {"event": event[0], "args": event[1:], "text": None}


def steps_of(spec: CheckedSpec, params: Params, played: Played) -> Iterator[Step]:
    """Actions, events and changes are the host's own.

    Rules, goals, seats and texts are added by the reference, for as long as it plays alike.
    """
    witness = _Witness()
    reference = Reference(spec, witness)
    machine, start = reference.machine(params), played.start or Replay(played.seed, params, [])
    reference.dealer.begin(start.draws)
    actions = [None, *played.actions]
    before: dict[str, Any] | None = None
    alike = True
    frames = chain(played.frames, [None] * (played.run["end"] == "fault"))
    for number, (action, frame) in enumerate(zip(actions, frames, strict=False), played.first_step):
        witness.happened = []
        actor = machine.mover
        with contextlib.suppress(Fault, BadDraw):
            if action is None:
                begin(machine, start)
            elif alike and machine.allows(tuple(action)):
                machine.act(tuple(action))
        step: Step = {
            "step": number,
            "action": action,
            "happened": witness.happened,
            "changes": [],
            "digest": frame["digest"] if frame else played.run["digest"] or "null",
        }
        if spec.players and action and alike:
            step["seat"] = actor
        if frame is None:
            yield step
            return
        alike = alike and (machine.full_state(), machine.events()) == (
            frame["full"],
            frame["events"],
        )
        if alike:
            events = (each for each in step["happened"] if "event" in each)
            for event, emitted in zip(events, machine.rules.events, strict=True):
                shown = shown_event(machine, emitted, actor)
                event["text"] = shown.text
                if spec.players:
                    event |= {"seen_by": shown.seen_by, "texts": shown.texts}
        else:
            step["happened"] = [_event(event) for event in frame["events"]]
        full = frame["full"]
        state = {**full["state"], "over": full["over"], "won": full["won"]}
        unset: dict[str, Any] = {"over": False, "won": False}
        if spec.players:
            state["winners"], unset["winners"] = full["winners"], []
        if spec.has_questions:
            step["questions"] = full["questions"]
        changed = differing_fields(before or unset, state)
        step["changes"] = [{"field": name, "from": old, "to": new} for name, old, new in changed]
        yield step
        before = state


def step_lines(spec: CheckedSpec, step: Step) -> Iterator[str]:
    start = "restored" if step["step"] else "setup"
    action = action_text(spec, step["action"]) if step["action"] else start
    yield f"step {step['step']}: {action}" + (f" by seat {step['seat']}" if "seat" in step else "")
    for each in step["happened"]:
        if "event" in each:
            yield f"  event {_event_text(each)}"
        else:
            yield from (f"  {kind} {name}" for kind, name in each.items())
    for change in step["changes"]:
        old = " =" if change["from"] is None else f": {canonical(change['from'])} →"
        yield f"  {change['field']}{old} {canonical(change['to'])}"
    if waiting := step.get("questions"):
        yield f"  waiting: {questions_text(spec, waiting)}"


def _event_text(event: dict[str, Any]) -> str:
    """With the actor's words or, if that seat is not shown it, those of the first that is."""
    words = f"{event['event']}({', '.join(map(canonical, event['args']))})"
    seats, texts = event.get("seen_by", ()), event.get("texts", ())
    if len(seats) < len(texts):
        words += f", seen by {', '.join(map(str, seats)) or 'nobody'}"
    text = next(filter(None, (event["text"], *texts)), None)
    return f"{words}: {text}" if text else words


def questions_text(spec: CheckedSpec, waiting: Iterable[dict[str, Any]]) -> str:
    """As they were asked: `bid(3) of 1; reveal() of 0`."""
    texts = []
    for asked in waiting:
        values = (asked["with"][it.name] for it in spec.questions[asked["name"]].given)
        seat = f" of {asked['seat']}" if spec.players else ""
        texts.append(f"{asked['name']}({', '.join(map(canonical, values))}){seat}")
    return "; ".join(texts)
