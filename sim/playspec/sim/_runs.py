"""Batches and traces, as the plain data of the built-in hosts' protocol."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache, partial, reduce
from zlib import crc32

from playspec.sim._machine import Machine
from playspec.sim._runtime.canonical import Action, Json, canonical
from playspec.sim._runtime.errors import Fault, GaveUp
from playspec.sim._runtime.machine import MAX_STEPS, CompiledMachine
from playspec.sim._runtime.port import glimpse, replay
from playspec.sim._runtime.saves import read_save, write_save

__all__ = ["batch", "replay", "trace"]

Run = dict[str, Json]


def _ending(machine: Machine, play: Callable[[], object]) -> Run:
    """Plays, then reads the digest."""
    try:
        play()
        digest = machine.digest()
    except Fault as fault:
        return {"end": "fault", "steps": machine.steps, "digest": fault.digest()}
    except GaveUp as error:
        return {"end": "gave_up", "steps": machine.steps, "digest": None, "at": error.at}
    return {
        "end": "over" if machine.over else "unfinished",
        "steps": machine.steps,
        "digest": digest,
    }


def batch(
    machine: CompiledMachine,
    seeds: Iterable[int],
    policy: str = "default",
    max_steps: int = MAX_STEPS,
    hashed: bool = False,
) -> list[Run]:
    """A run for each seed. If `hashed`, with the CRC-32 of each step's action, events and state."""
    choose = machine.policy(policy)
    if hashed:
        hasher = _Hasher(machine, choose, max_steps)
        return [hasher.run(seed) for seed in seeds]
    return [_ending(machine, partial(_play, machine, seed, policy, max_steps)) for seed in seeds]


def _play(machine: CompiledMachine, seed: int, policy: str, max_steps: int) -> None:
    machine.start(seed)
    machine.run(policy, max_steps)


class _Hasher:
    def __init__(
        self, machine: CompiledMachine, choose: Callable[[], Action], max_steps: int
    ) -> None:
        self._machine = machine
        self._choose = choose
        self._max_steps = max_steps
        names = machine.blueprint.streams
        self._streams = [machine.streams[name] for name in names]
        self._positions = ",".join(f'"{name}":%d' for name in names)
        self._action_json = lru_cache(4096)(canonical)
        self._hash = 0
        self._perceived: list[list[float | None]] = []

    def run(self, seed: int) -> Run:
        machine = self._machine
        self._hash, self._perceived = 0, []
        machine.reseed(seed)
        run = _ending(machine, partial(machine.call, self._play))
        run["hash"] = self._hash
        if machine.rules.perceived:
            run["perceived"] = self._perceived
        return run

    def _play(self) -> None:
        rules, streams = self._machine.rules, self._streams
        rules.setup()
        action_json = "null"
        while True:
            steps, over, won = rules.progress()
            positions = self._positions % tuple([stream.position for stream in streams])
            line = (
                f'[{action_json},{rules.events_json()},{{"over":{"true" if over else "false"},'
                f'"state":{rules.state_json()},"steps":{steps},"streams":{{{positions}}},'
                f'"won":{"true" if won else "false"}}}]'
            )
            self._hash = crc32(line.encode(), self._hash)
            if rules.perceived:
                self._perceived.append(list(self._machine.perceived().values()))
            if over or steps >= self._max_steps:
                return
            action = self._choose()
            rules.act(action)
            action_json = self._action_json(action)


def trace(
    machine: Machine,
    seed: int,
    *,
    policy: str | None = None,
    actions: Iterable[Sequence[Json]] | None = None,
    max_steps: int = MAX_STEPS,
    save: Json = None,
    save_at: Collection[int] = (),
) -> Run:
    """One run with a frame for each step, by the actions if there are any, else by the policy.

    Raises SaveError for a bad `save`. Saves and perceived values need a compiled machine.
    """
    tracer = _Tracer(machine, frozenset(save_at))
    if isinstance(machine, CompiledMachine):
        if actions is None:
            machine.policy(policy or "default")
        if save is not None:
            tracer.load(save)
    chosen = tracer.chosen(policy or "default") if actions is None else tracer.checked(actions)
    return tracer.run(seed if save is None else None, chosen, max_steps)


class _Tracer:
    def __init__(self, machine: Machine, save_at: Collection[int]) -> None:
        self._machine = machine
        self._save_at = save_at
        self._frames: list[dict[str, Json]] = []
        self._actions: list[list[Json]] = []
        self._refused: int | None = None

    def load(self, save: Json) -> None:
        machine = self._machine
        assert isinstance(machine, CompiledMachine)
        self._machine = read_save(machine.blueprint, save, machine.rebound)

    def chosen(self, policy: str) -> Iterator[Action]:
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

    def run(self, seed: int | None, actions: Iterator[Action], max_steps: int) -> Run:
        machine = self._machine
        run = _ending(machine, partial(self._play, seed, actions, max_steps))
        if self._refused is not None:
            run |= {"end": "refused", "refused": self._refused}
        lines = (canonical([it["action"], it["events"], it["full"]]) for it in self._frames)
        run["hash"] = reduce(lambda crc, line: crc32(line.encode(), crc), lines, 0)
        run |= {"actions": self._actions, "frames": self._frames, "save": None}
        if isinstance(machine, CompiledMachine):
            if machine.rules.perceived:
                run["perceived"] = [frame["perceived"] for frame in self._frames]
            if run["end"] not in ("fault", "gave_up"):
                run["save"] = write_save(machine)
        return run

    def _play(self, seed: int | None, actions: Iterator[Action], max_steps: int) -> None:
        machine = self._machine
        if seed is not None:
            machine.start(seed)
        self._completed(None)
        while machine.steps < max_steps and (action := next(actions, None)) is not None:
            machine.act(action)
            self._completed(list(action))

    def _completed(self, action: list[Json] | None) -> None:
        machine = self._machine
        frame: dict[str, Json] = {
            "action": action,
            "events": machine.events(),
            "full": machine.full_state(),
        }
        frame["digest"] = glimpse(machine)
        self._frames.append(frame)
        if isinstance(machine, CompiledMachine):
            if machine.rules.perceived:
                frame["perceived"] = list(machine.perceived().values())
            if machine.steps in self._save_at:
                self.load(write_save(machine))
