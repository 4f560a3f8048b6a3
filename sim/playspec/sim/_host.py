"""The reference's answers to the built-in hosts' protocol, in this process."""

import math
from collections.abc import Mapping
from typing import assert_never

from playspec.sim._game import Game
from playspec.sim._measure import measure
from playspec.sim._program import bind, check_bindings
from playspec.sim._protocol import (
    Inspection,
    InspectRequest,
    LoadRequest,
    Message,
    Playing,
    Request,
)
from playspec.sim._runs import batch, replay, trace
from playspec.sim._runtime.canonical import canonical
from playspec.sim._runtime.draws import BadDraw, Dealer
from playspec.sim._runtime.errors import Fault, GaveUp, IllegalAction, SaveError, SettingError
from playspec.sim._runtime.game import NOT_POSSIBLE
from playspec.sim._runtime.machine import MAX_STEPS, CompiledMachine, Players
from playspec.sim._runtime.settings import checked_seed
from playspec.sim._scenarios import run_scenarios
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec, load_data, load_from


class Session:
    """Holds one loaded spec at a time."""

    def __init__(self, spec: CheckedSpec | None = None) -> None:
        self._spec = spec
        self._bound: tuple[str, CompiledMachine] | None = None

    def answer(self, request: Request) -> Message:
        try:
            return dict(self._answer(request))
        except SpecError as error:
            return {"error": "; ".join(problem.message for problem in error.errors)}
        except (BadDraw, Fault, GaveUp, IllegalAction, SaveError, SettingError) as error:
            return {"error": str(error)}

    def _answer(self, request: Request) -> Mapping[str, object]:
        if request["cmd"] == "hello":
            return {"protocol": 1, "name": "py", "can": ["refuse", "builtin"]}
        if request["cmd"] == "load":
            return self._load(request)
        if self._spec is None:
            return {"error": "no spec is loaded"}
        spec = self._spec
        if request["cmd"] == "scenarios":
            return {"scenarios": run_scenarios(spec, request.get("ids"))}
        params = request.get("params")
        policy: Players = request.get("seats", request.get("policy") or "default")
        max_steps = request.get("max_steps", MAX_STEPS)
        seed = checked_seed(request.get("seed", spec.seed))
        match request["cmd"]:
            case "run":
                machine = self._machine(spec, request)
                return replay(machine, seed, request["actions"], request.get("trace", False))
            case "batch":
                machine, seeds = self._machine(spec, request), map(checked_seed, request["seeds"])
                return {
                    "runs": batch(machine, seeds, policy, max_steps, request.get("hash", False))
                }
            case "trace":
                machine = self._machine(spec, request)
                if "draws" in request:
                    dealer = Dealer()
                    machine = bind(spec, params, dealer=dealer)
                    dealer.begin(request["draws"])
                return trace(
                    machine,
                    seed,
                    policy=policy,
                    actions=request.get("actions"),
                    max_steps=max_steps,
                    save=request.get("save"),
                    save_at=request.get("save_at", ()),
                    first_step=request.get("from", 0),
                    max_chars=request.get("max_chars", math.inf),
                )
            case "measure":
                return measure(
                    spec,
                    checked_seed(request["base_seed"]),
                    request.get("start", 0),
                    request["count"],
                    params=params,
                    policy=policy,
                    max_steps=max_steps,
                    target=request.get("target"),
                    ledger=request.get("ledger", False),
                )
            case "inspect":
                return _inspect(Game(spec, seed, params), request)
        assert_never(request)

    def _load(self, request: LoadRequest) -> Message:
        self._spec = self._bound = None
        try:
            if "files" in request:
                spec = load_from(request["path"], request["files"].__getitem__)
            else:
                spec = load_data(request["spec"])
            check_bindings(spec)
        except SpecError as error:
            return {"errors": [{"at": it.at, "message": it.message} for it in error.errors]}
        self._spec = spec
        return {"ok": True}

    def _machine(self, spec: CheckedSpec, request: Playing) -> CompiledMachine:
        # As text, since True == 1.
        key = canonical(request.get("params"))
        if self._bound is None or self._bound[0] != key:
            self._bound = (key, bind(spec, request.get("params")))
        return self._bound[1]


def _inspect(game: Game, request: InspectRequest) -> Inspection:
    events = []
    for action in request.get("actions", ()):
        events = game.act(action)
    seat = game._seat(request.get("seat"))
    is_offered = game._spec.players is None or seat == game.mover
    seen = [event for event in events if seat in event.seen_by]
    refused = request.get("refusals", ())
    found: Inspection = {
        "legal": game.legal() if is_offered else [],
        "feedback": [[event.texts[seat], event.tone, event.sizes[seat]] for event in seen],
        "refusals": [game.refusal(it) if is_offered else NOT_POSSIBLE for it in refused],
        "metrics": game.metrics(),
        "view": game._view(seat),
    }
    if game._spec.players or game._spec.has_questions:
        question = game.question
        found["question"] = question._asdict() if question else None
        found |= {"mover": game.mover, "scores": game.scores(), "observed": game.observe(seat)}
    return found
