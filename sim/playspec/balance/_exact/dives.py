"""Random runs to the end of the game, for a search that ran out of room near the start."""

import time
from random import Random
from typing import NamedTuple

from playspec.balance._exact.limits import Limits
from playspec.balance._exact.reach import BEFORE_SETUP, Reach, Step
from playspec.balance._exact.stepper import OVER
from playspec.sim._shared import MAX_STEPS, Action

_FEWEST_STEPS, _MOST_STEPS = 2_000, 50_000
_SHARE_OF_THE_LIMITS = 0.15
_FIRST_DEPTH = 250
_TASTES = (1, 1, 10, 100)


class Dives(NamedTuple):
    """`longest` is in steps."""

    runs: int
    ended: int
    longest: int


def dive(reach: Reach, limits: Limits, max_steps: int | None) -> Dives:
    """Adds what the runs meet to the search.

    Each run favours some verbs, so that together they stray further than even choices would. Every
    result of a draw is as likely as any other. A run that is cut short lets the next go further.
    """
    random, deadline = Random(0), time.thread_time() + limits.seconds * _SHARE_OF_THE_LIMITS
    left = min(_MOST_STEPS, max(_FEWEST_STEPS, int(limits.states * _SHARE_OF_THE_LIMITS)))
    deepest = MAX_STEPS if max_steps is None else max_steps
    depth, runs, ended, longest = min(_FIRST_DEPTH, deepest), 0, 0, 0
    while left > 0 and time.thread_time() < deadline:
        tastes: dict[str, int] = {}
        reach.stepper.forget_memory()
        node, steps = reach.take_one(Step(BEFORE_SETUP, (), random.getrandbits(32))), 0
        while node is not None and not reach.states[node][OVER] and steps < depth:
            if time.thread_time() > deadline or not (legal := reach.legal(node)):
                break
            action = _chosen(legal, tastes, random)
            node, steps = reach.take_one(Step(node, action, random.getrandbits(32))), steps + 1
        runs, longest, left = runs + 1, max(longest, steps), left - steps - 1
        ended += node is not None and reach.states[node][OVER]
        depth = min(2 * depth, deepest) if steps == depth else depth
    return Dives(runs, ended, longest)


def _chosen(legal: list[Action], tastes: dict[str, int], random: Random) -> Action:
    verbs = list(dict.fromkeys(action[0] for action in legal))
    weights = [tastes.setdefault(verb, random.choice(_TASTES)) for verb in verbs]
    (verb,) = random.choices(verbs, weights)
    return random.choice([action for action in legal if action[0] == verb])
