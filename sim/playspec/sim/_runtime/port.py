"""Answers the port protocol, so that `playspec check --host` can test an exported game."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Protocol

from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.errors import Fault, GaveUp, SettingError
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.rules import Blueprint
from playspec.sim._runtime.settings import all_params, checked_seed


class Playable(Protocol):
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
    machine: Playable, seed: int, actions: Iterable[Json], traced: bool = False
) -> dict[str, Json]:
    """The reply to `run`."""
    digests: list[str] = []
    reply: dict[str, Json] = {"trace": digests} if traced else {}
    step = 0
    try:
        machine.start(seed)
        for step, given in enumerate(actions, 1):
            if traced:
                digests.append(glimpse(machine))
            action = tuple(given) if isinstance(given, list | tuple) else ()
            if not machine.allows(action):
                return reply | {"refused": step}
            machine.act(action)
        if traced:
            digests.append(glimpse(machine))
        return reply | {"digest": machine.digest()}
    except Fault as fault:
        return reply | {"fault": fault.code, "step": fault.step, "at": fault.at}
    except GaveUp as error:
        return reply | {"error": str(error), "step": step}


class Port:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._machine: CompiledMachine | None = None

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
            return {"protocol": 1, "name": f"{blueprint.id}-python", "can": ["refuse"]}
        if request["cmd"] == "load":
            is_mine = request["spec"]["id"] == blueprint.id
            return {"ok": True} if is_mine else {"skip": f"this module plays only {blueprint.id}"}
        if request["cmd"] != "run":
            return {"error": f"unknown command {request['cmd']!r}"}
        params = all_params(blueprint, request.get("params"), None)
        if self._machine is None or self._machine.params != params:
            self._machine = CompiledMachine(blueprint, params)
        seed = checked_seed(request.get("seed", blueprint.seed))
        return replay(self._machine, seed, request["actions"], bool(request.get("trace")))
