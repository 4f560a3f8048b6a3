"""Batches and traces, as the plain data of the built-in hosts' protocol."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from operator import call
from typing import cast
from zlib import crc32

from playspec.sim._machine import Machine
from playspec.sim._protocol import End, Frame, Run, Trace
from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import Fault, GaveUp
from playspec.sim._runtime.machine import MAX_STEPS, CompiledMachine, Players
from playspec.sim._runtime.port import glimpse, replay
from playspec.sim._runtime.rules import FAULTS, Rules
from playspec.sim._runtime.saves import read_save, write_save

__all__ = ["batch", "replay", "trace"]


def _ending(machine: Machine, play: Callable[[], str]) -> Run:
    """How a run ends. `play` gives its digest."""
    try:
        digest = play()
    except (Fault, GaveUp) as error:
        return _broken_off(machine, error)
    end: End = "over" if machine.over else "unfinished"
    return {"end": end, "steps": machine.steps, "digest": digest}


def _broken_off(machine: Machine, error: Fault | GaveUp) -> Run:
    if isinstance(error, Fault):
        return {"end": "fault", "steps": machine.steps, "digest": error.digest()}
    return {"end": "gave_up", "steps": machine.steps, "digest": None, "at": error.at}


def batch(
    machine: CompiledMachine,
    seeds: Iterable[int],
    policy: Players = "default",
    max_steps: int = MAX_STEPS,
    hashed: bool = False,
) -> list[Run]:
    """A run for each seed. If `hashed`, with the CRC-32 of each step's action, events and state.

    A run that is given up on is the last, since each further one could take as long.
    """
    choose, reseed = machine.policy(policy), machine.seeder(policy)
    # Within one spec a verb's arguments have fixed types, so the cache never takes True for 1.
    play = partial(_play_hashed, lru_cache(4096)(canonical)) if hashed else _play
    runs = []
    for seed in seeds:
        reseed(seed)
        run = cast(Run, {})  # `play` fills it in, so a fault keeps the hash so far.
        try:
            machine.call(play, machine, choose, max_steps, run)
        except (Fault, GaveUp) as error:
            run.update(_broken_off(machine, error))
        runs.append(run)
        if run["end"] == "gave_up":
            break
    return runs


def _play(machine: CompiledMachine, choose: Callable[[], Action], max_steps: int, run: Run) -> None:
    rules = machine.rules
    rules.setup()
    if not rules.progress()[1]:
        act = rules.act
        for _ in range(max_steps):
            if act(choose()):
                break
    _finish(rules, run)


def _finish(rules: Rules, run: Run) -> None:
    run["steps"], over, _ = rules.progress()
    run["end"] = "over" if over else "unfinished"
    run["digest"] = rules.digest()


def _play_hashed(
    action_texts: Callable[[Action], str],
    machine: CompiledMachine,
    choose: Callable[[], Action],
    max_steps: int,
    run: Run,
) -> None:
    rules = machine.rules
    act, frame_json, formulas = rules.act, rules.frame_json, rules.perceived.values()
    assert frame_json is not None
    perceived: list[list[float | None]] = []
    if formulas:
        run["perceived"] = perceived
    crc, action_json = 0, "null"
    try:
        rules.setup()
        steps, over, _ = rules.progress()
        while True:
            crc = crc32(frame_json(action_json).encode(), crc)
            if formulas:
                try:
                    perceived.append(list(map(call, formulas)))
                except FAULTS:
                    perceived.append(list(machine.perceived().values()))
            if over or steps >= max_steps:
                break
            action = choose()
            over = act(action)
            steps += 1
            action_json = action_texts(action)
    finally:
        run["hash"] = crc
    _finish(rules, run)


def trace(
    machine: Machine,
    seed: int,
    *,
    policy: Players | None = None,
    actions: Iterable[Sequence[Json]] | None = None,
    max_steps: int = MAX_STEPS,
    save: Json = None,
    save_at: Collection[int] = (),
    first_step: int = 0,
    max_chars: float = math.inf,
) -> Trace:
    """One run with a frame for each step, by the actions if there are any, else by the policy.

    Frames begin at `first_step`. Once two or more hold over `max_chars` of JSON, the run stops
    unfinished, with `more`.

    Raises SaveError for a bad `save`. Saves and perceived values need a compiled machine.
    """
    tracer = _Tracer(machine, frozenset(save_at), first_step, max_chars)
    if isinstance(machine, CompiledMachine):
        if actions is None:
            machine.policy(policy or "default")
        if save is not None:
            tracer.load(save)
    chosen = tracer.chosen(policy or "default") if actions is None else tracer.checked(actions)
    return tracer.run(seed if save is None else None, chosen, max_steps)


class _Tracer:
    def __init__(
        self, machine: Machine, save_at: Collection[int], first_step: int, max_chars: float
    ) -> None:
        self._machine = machine
        self._save_at = save_at
        self._first_step = first_step
        self._chars_left = max_chars
        self._hash = 0
        self._frames: list[Frame] = []
        self._actions: list[list[Json]] = []
        self._refused: int | None = None

    def load(self, save: Json) -> None:
        machine = self._machine
        assert isinstance(machine, CompiledMachine)
        self._machine = read_save(machine.blueprint, save, machine.rebound)

    def chosen(self, policy: Players) -> Iterator[Action]:
        while not self._machine.over:
            action = self._machine.choose(policy)
            self._actions.append(list(action))
            yield action

    def checked(self, actions: Iterable[Sequence[Json]]) -> Iterator[Action]:
        for action in actions:
            self._actions.append(list(action))
            if not self._machine.allows(tuple(action)):
                self._refused = self._machine.steps + 1
                return
            yield tuple(action)

    def run(self, seed: int | None, actions: Iterator[Action], max_steps: int) -> Trace:
        machine = self._machine
        run = cast(Trace, _ending(machine, partial(self._play, seed, actions, max_steps)))
        run |= {"hash": self._hash, "actions": self._actions, "frames": self._frames, "save": None}
        if self._refused is not None:
            run["end"], run["refused"] = "refused", self._refused
        if run["end"] == "unfinished" and self._is_full():
            run["more"] = True
        if isinstance(machine, CompiledMachine):
            if machine.rules.perceived:
                run["perceived"] = [frame["perceived"] for frame in self._frames]
            if run["end"] not in ("fault", "gave_up"):
                run["save"] = write_save(machine)
        return run

    def _play(self, seed: int | None, actions: Iterator[Action], max_steps: int) -> str:
        machine = self._machine
        if seed is not None:
            machine.start(seed)
        self._completed(None)
        while machine.steps < max_steps and not self._is_full():
            if (action := next(actions, None)) is None:
                break
            machine.act(action)
            self._completed(list(action))
        return machine.digest()

    def _is_full(self) -> bool:
        return self._chars_left < 0 and len(self._frames) > 1 and not self._machine.over

    def _completed(self, action: list[Json] | None) -> None:
        machine = self._machine
        if machine.steps >= self._first_step:
            self._frames.append(self._frame(action))
        if isinstance(machine, CompiledMachine) and machine.steps in self._save_at:
            self.load(write_save(machine))

    def _frame(self, action: list[Json] | None) -> Frame:
        machine = self._machine
        frame: Frame = {
            "action": action,
            "events": machine.events(),
            "full": machine.full_state(),
            "digest": glimpse(machine),
        }
        if isinstance(machine, CompiledMachine) and machine.rules.perceived:
            frame["perceived"] = list(machine.perceived().values())
        line = canonical([action, frame["events"], frame["full"]])
        self._hash = crc32(line.encode(), self._hash)
        self._chars_left -= len(line) + len(frame["digest"])
        return frame
