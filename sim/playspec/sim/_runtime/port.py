"""Answers the port protocol, so that `playspec check --host` can test an exported game."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.draws import BadDraw, Dealer
from playspec.sim._runtime.errors import Fault, GaveUp, SaveError, SettingError
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.rules import Blueprint
from playspec.sim._runtime.saves import read_save, take_given, write_save
from playspec.sim._runtime.settings import all_params, checked_seed

ABILITIES = ("refuse", "legal", "events", "save", "given", "draws", "params")


class Playable(Protocol):
    @property
    def steps(self) -> int: ...

    def start(self, seed: int) -> None: ...

    def allows(self, action: Action) -> bool: ...

    def act(self, action: Action) -> None: ...

    def digest(self) -> str: ...


def glimpse(machine: Playable) -> str:
    """The digest in the middle of a run, where a fault in it ends nothing."""
    try:
        return machine.digest()
    except Fault as fault:
        return fault.digest()


def replay(
    machine: Playable,
    seed: int,
    actions: Iterable[Json],
    traced: bool = False,
    lists: Mapping[str, Callable[[], Json]] | None = None,
    after_setup: Callable[[], object] | None = None,
    reload: Callable[[], object] | None = None,
) -> dict[str, Json]:
    """The reply to `run`. Each of `lists` gives a step's entry in the member of that name."""
    entries = dict(lists or {})
    if traced:
        entries["trace"] = lambda: glimpse(machine)
    reply: dict[str, Json] = {name: [] for name in entries}

    def note_step() -> None:
        for name, entry in entries.items():
            reply[name].append(entry())

    step = steps_given = 0
    try:
        machine.start(seed)
        if after_setup:
            after_setup()
            steps_given = machine.steps
        note_step()
        for given in actions:
            if reload and given == "reload":
                reload()
                continue
            step += 1
            action = tuple(given) if isinstance(given, list | tuple) else ()
            if not machine.allows(action):
                return reply | {"refused": step}
            machine.act(action)
            note_step()
        return reply | {"digest": machine.digest()}
    except Fault as fault:
        return reply | {"fault": fault.code, "step": fault.step - steps_given, "at": fault.at}
    except (GaveUp, BadDraw, SaveError) as error:
        if isinstance(error, BadDraw) and "asked" in entries:
            reply["asked"].append(entries["asked"]())
        return reply | {"error": str(error), "step": step}


def legal_or_none(machine: CompiledMachine) -> list[Action] | None:
    try:
        return machine.legal()
    except Fault:
        return None


class Port:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._machine: CompiledMachine | None = None
        self._dealer = Dealer()

    def serve(self) -> None:
        """Answers each line of stdin with a line on stdout, until the input ends."""
        for line in sys.stdin.buffer:
            if line.strip():
                print(json.dumps(self._reply(line)), flush=True)

    def _reply(self, line: bytes) -> dict[str, Json]:
        try:
            request = json.loads(line)
            echo = {"id": request["id"]} if "id" in request else {}
        except (ValueError, TypeError, RecursionError):
            return {"error": "a request is a JSON object on one line"}
        try:
            return echo | self._answer(request)
        except (SettingError, Fault, GaveUp) as error:
            return echo | {"error": str(error)}
        except (KeyError, TypeError, AttributeError):
            return echo | {"error": "the request does not follow the protocol"}

    def _answer(self, request: Mapping[str, Json]) -> dict[str, Json]:
        blueprint = self._blueprint
        if request["cmd"] == "hello":
            return {"protocol": 1, "name": f"{blueprint.id}-python", "can": list(ABILITIES)}
        if request["cmd"] == "load":
            is_mine = request["spec"]["id"] == blueprint.id
            return {"ok": True} if is_mine else {"skip": f"this module plays only {blueprint.id}"}
        if request["cmd"] != "run":
            return {"error": f"unknown command {request['cmd']!r}"}
        return self._run(request)

    def _run(self, request: Mapping[str, Json]) -> dict[str, Json]:
        blueprint = self._blueprint
        params = all_params(blueprint, request.get("params"), None)
        if self._machine is None or self._machine.params != params:
            self._machine = CompiledMachine(blueprint, params, self._dealer.wrap)
        machine, given = self._machine, request.get("given")
        lists: dict[str, Callable[[], Json]] = {"asked": self._dealer.take_asked}
        if request.get("legal"):
            lists["legal"] = lambda: legal_or_none(machine)
        if request.get("events"):
            lists["events"] = machine.events
        self._dealer.begin(request.get("draws"))
        return replay(
            machine,
            checked_seed(request.get("seed", blueprint.seed)),
            request["actions"],
            bool(request.get("trace")),
            lists,
            after_setup=given and (lambda: take_given(machine, given)),
            reload=lambda: read_save(blueprint, write_save(machine), machine.rebound),
        )
