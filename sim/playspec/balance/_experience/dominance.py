"""Whether some action is the best wherever it is legal. Each is tried, and the policy plays on."""

import contextlib
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from playspec.balance._playing import Playing, Position
from playspec.sim import Fault
from playspec.sim._shared import Action, batch_seed

MAX_ACTIONS = 12
MIN_DECISIONS = 5


class Standing(NamedTuple):
    """Of the decisions that mattered and offered this action, how often none did better."""

    action: Action
    offered: int
    best: int


def standings(
    playing: Playing, metric: str, seeds: Sequence[int], tries: int, most_runs: int
) -> list[Standing]:
    """Tests one decision of each seed's run, until the runs are spent. The best come first."""
    offered: Counter[Action] = Counter()
    best: Counter[Action] = Counter()
    for seed in seeds:
        if most_runs <= 0:
            break
        position, actions = _decision(playing, seed)
        most_runs -= 2 + tries * len(actions)
        if position is None:
            continue
        values = {a: _worth(playing, metric, position, a, seed, tries) for a in actions}
        known = {action: value for action, value in values.items() if value is not None}
        if len(set(known.values())) > 1:
            offered.update(known.keys())
            best.update(action for action, value in known.items() if value == max(known.values()))
    tested = [Standing(a, n, best[a]) for a, n in offered.items() if n >= MIN_DECISIONS]
    return sorted(tested, key=lambda it: (-it.best / it.offered, -it.offered, str(it.action)))


def _decision(playing: Playing, seed: int) -> tuple[Position | None, list[Action]]:
    """One of the first seat's moments with a choice, each as likely as another."""
    chance = random.Random(seed)
    found: tuple[Position | None, list[Action]] = (None, [])
    moments = 0
    with contextlib.suppress(Fault):
        playing.start(seed)
        for _ in playing.choices():
            legal = [] if playing.machine.mover else playing.machine.legal()
            moments += len(legal) > 1
            if len(legal) > 1 and chance.random() * moments < 1:
                shuffled = sorted(legal, key=lambda _: chance.random())
                found = (playing.position(), shuffled[:MAX_ACTIONS])
    return found


def _worth(
    playing: Playing, metric: str, position: Position, action: Action, seed: int, tries: int
) -> float | None:
    """Every action of a decision meets the same fresh seeds."""
    values = []
    for attempt in range(tries):
        with contextlib.suppress(Fault):
            playing.go_to(position)
            playing.machine.reseed(batch_seed(seed, attempt))
            playing.machine.act(action)
            playing.finish()
            if (value := playing.machine.metrics()[metric]) is not None:
                values.append(value)
    return sum(values) / len(values) if values else None
