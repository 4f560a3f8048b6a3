"""Asks the kernel, which alone can search, on behalf of a run on the reference."""

import threading
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, cast

from playspec._workers.node import MEASURE_TIMEOUT_SEC, NodeKernel
from playspec.sim._shared import (
    Action,
    CompiledMachine,
    Fault,
    GaveUp,
    Message,
    Trace,
    fault_of,
    request_keys,
    write_save,
)
from playspec.spec._shared import CheckedSpec

# `diff` plays two specs by turns, and loading one takes longer than a move.
_KERNELS = 2
_REDEALT_STEPS = 500

_kernels: dict[CheckedSpec, NodeKernel] = {}
_lock = threading.Lock()


def _ask(spec: CheckedSpec, request: Mapping[str, Any]) -> Message:
    """The kernels end with the process."""
    with _lock:
        kernel = _kernels.pop(spec, None)
        if kernel is None:
            is_full = len(_kernels) == _KERNELS
            kernel = _kernels.pop(next(iter(_kernels))) if is_full else NodeKernel()
        _kernels[spec] = kernel
        kernel.load(spec)
        reply = kernel.request(request, MEASURE_TIMEOUT_SEC)
        if "error" in reply:
            kernel.fail(f"broke on `{request['cmd']}`: {reply['error']}")
        return reply


def searched_move(spec: CheckedSpec, machine: CompiledMachine, search: str) -> Action:
    """A search depends on nothing that a save does not hold. Raises Fault and GaveUp."""
    step = machine.steps + 1
    request = {"cmd": "trace", "save": write_save(machine), "policy": search}
    trace = cast(Trace, _ask(spec, request | {"max_steps": step, "from": step + 1}))
    if trace["actions"]:
        action = tuple(trace["actions"][0])
        if not machine.allows(action):
            _kernels[spec].fail(f"chose {action} by {search}, which the reference refuses")
        return action
    if trace["end"] == "gave_up":
        raise GaveUp(trace["at"])
    fault: Any = fault_of(trace)
    raise Fault(fault["fault"], fault["at"], fault["step"])


class RedealFlaw(NamedTuple):
    """A leak makes search stronger than a player could be. Any other flaw makes it wrong."""

    is_leak: bool
    at: str
    message: str
    seed: int
    step: int


def redeal_flaws(
    spec: CheckedSpec, params: Mapping[str, int | bool], policy: str, seeds: Iterable[int]
) -> list[RedealFlaw]:
    """Tries `redeal` before each move of these runs, and gives the first flaw of each kind."""
    if not (spec.search and spec.search.redeal):
        return []
    request = {"cmd": "redeal", "seeds": [*seeds], "params": dict(params)}
    reply = _ask(spec, {**request, **request_keys(policy), "max_steps": _REDEALT_STEPS})
    return [
        RedealFlaw(
            it["kind"] == "leak",
            it["at"],
            f"{it['message']} (seed {it['seed']}, after step {it['step']}, seat {it['seat']})",
            it["seed"],
            it["step"],
        )
        for it in reply["problems"]
    ]
