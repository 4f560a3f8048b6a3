"""What chance decides: whether a seed can be won at all, and how much each stream matters."""

import contextlib
from collections.abc import Iterator, Sequence
from statistics import variance

from playspec.balance._experience.jackknife import Estimates, Values, jackknifed
from playspec.balance._playing import Playing, Position
from playspec.sim import Fault
from playspec.sim._shared import Action, first_position, mixed

_Outcomes = tuple[int, dict[str, int | None]]


def outcome(playing: Playing, metric: str, seed: int, redrawn: str | None = None) -> int | None:
    """The metric at the end of a run, in which the stream `redrawn` has another seed."""
    streams = {redrawn: first_position(mixed(f"{seed}'"), redrawn)} if redrawn else None
    try:
        playing.start(seed, streams)
        playing.finish()
        return playing.machine.metrics()[metric]
    except Fault:
        return None


def stream_variance(playing: Playing, metric: str, seeds: Sequence[int]) -> Estimates:
    """Sobol's total effect of each stream, by Jansen's estimator."""
    streams = list(playing.machine.streams)

    def measure(runs: Sequence[_Outcomes]) -> Values:
        spread = variance(value for value, _ in runs) if len(runs) > 1 else 0
        shares: dict[str, float | None] = {}
        for name in streams:
            moves = [(other - v) ** 2 for v, others in runs if (other := others[name]) is not None]
            share = sum(moves) / (2 * len(moves) * spread) if moves and spread else None
            shares[f"stream_variance.{name}"] = share
        return shares

    runs: list[_Outcomes] = [
        (int(value), {name: outcome(playing, metric, seed, name) for name in streams})
        for seed in seeds
        if (value := outcome(playing, metric, seed)) is not None
    ]
    return jackknifed(measure, runs)


def is_winnable(playing: Playing, seed: int, most_steps: int) -> bool | None:
    """Whether any actions win with this seed. None if a search of so many steps cannot tell."""
    setting, machine = playing.setting, playing.machine
    for policy in dict.fromkeys([setting.policy, *setting.spec.policies]):
        with contextlib.suppress(Fault):
            playing.start(seed)
            playing.finish(policy)
            if machine.won:
                return True
    try:
        playing.start(seed)
    except Fault:
        return False
    return machine.won or _search(playing, most_steps)


def _search(playing: Playing, most_steps: int) -> bool | None:
    """Depth first. With the streams in the position, every action has one result."""
    machine = playing.machine
    seen: set[Position] = set()
    path: list[tuple[Position, Iterator[Action]]] = []

    def enter() -> None:
        if not playing.ended and (position := playing.position()) not in seen:
            seen.add(position)
            path.append((position, iter(machine.legal())))

    with contextlib.suppress(Fault):
        enter()
    while path:
        position, actions = path[-1]
        if (action := next(actions, None)) is None:
            path.pop()
            continue
        if (most_steps := most_steps - 1) < 0:
            return None
        with contextlib.suppress(Fault):
            playing.go_to(position)
            machine.act(action)
            if machine.won:
                return True
            enter()
    return False
