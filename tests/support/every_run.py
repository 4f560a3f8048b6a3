"""Lists a game's runs one by one on the interpreter: what `solve` and `explore` must agree with.

It shares no code with the compiler or the solver, and merges nothing.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from playspec.sim import Fault
from playspec.sim._interpreter.machine import Interpreter
from playspec.sim._interpreter.primitives import Primitives


class TooMany(Exception):
    pass


class Player:
    """An interpreter whose every draw can be made to give each of its results in turn."""

    def __init__(self, spec, most_runs):
        params = {name: it.value for name, it in spec.params.items()}
        self.machine = Interpreter(spec, params, Primitives(reduce=self._below))
        self._runs_left = most_runs

    def _below(self, _, sides):
        if self._made == len(self._draws):
            self._draws.append([0, sides])
        self._made += 1
        self._ways *= sides
        return self._draws[self._made - 1][0]

    def _each_way(self, play):
        """Each result of `play`, or its fault as a (code, pointer), with its probability."""
        self._draws, found = [], []
        while True:
            self._runs_left -= 1
            if self._runs_left < 0:
                raise TooMany
            self._made, self._ways = 0, 1
            try:
                result = play()
            except Fault as fault:
                result = fault.code, fault.at
            found.append((result, Fraction(1, self._ways)))
            while self._draws and self._draws[-1][0] + 1 == self._draws[-1][1]:
                self._draws.pop()
            if not self._draws:
                return found
            self._draws[-1][0] += 1

    def from_setup(self):
        return self._each_way(lambda: self.machine.start(1) or self.machine.snapshot())

    def from_state(self, state, steps, choose):
        def play():
            self.machine.restore(state, steps)
            self.machine.act(choose())
            return self.machine.snapshot()

        return self._each_way(play)


def every_run(spec, most_steps, most_runs=10**6, policy="default"):
    """The probability of each (metric, value) and each fault's (code, pointer)."""
    player, odds = Player(spec, most_runs), Counter()
    machine = player.machine
    pending = [(state, 0, chance) for state, chance in player.from_setup()]
    while pending:
        state, steps, chance = pending.pop()
        if isinstance(state, tuple):
            odds[state] += chance
            continue
        machine.restore(state, steps)
        if machine.over or steps == most_steps:
            try:
                odds.update({it: chance for it in machine.metrics().items() if it[1] is not None})
            except Fault as fault:
                odds[fault.code, fault.at] += chance
        else:
            onward = player.from_state(state, steps, lambda: machine.choose(policy))
            pending += [(after, steps + 1, chance * share) for after, share in onward]
    return odds


def best_score(spec, most_runs=10**6):
    """Seat 0's mean under minimax, where scores add up to 0 and a fault is a tie."""
    player = Player(spec, most_runs)
    machine = player.machine

    def mean(outcomes):
        return sum(chance * worth(state) for state, chance in outcomes)

    def worth(state):
        if isinstance(state, tuple):
            return 0
        machine.restore(state, 1)
        if machine.over:
            return machine.metrics()["score.0"]
        best, legal = (max, min)[machine.mover], machine.legal()
        return best(mean(player.from_state(state, 1, lambda a=action: a)) for action in legal)

    return mean(player.from_setup())


def odds_of(solution):
    """The same from a solution."""
    odds = Counter({tuple(failure): chance for failure, chance in solution.faults.items()})
    for metric, measure in solution.metrics.items():
        odds.update({(metric, k): p * measure.counted for k, p in measure.distribution.items()})
    return odds


class Reached(NamedTuple):
    states: int
    terminal: int
    won: int
    deadlocks: int
    faults: set
    unused_verbs: list
    wins: list


def every_state(spec, most_runs=10**6):
    """What any actions and draws can reach, in a game whose rules do not read `steps`."""
    player, counts, faults, used, seen = Player(spec, most_runs), Counter(), set(), set(), set()
    machine = player.machine
    pending = [state for state, _ in player.from_setup()]
    while pending:
        state = pending.pop()
        if isinstance(state, tuple):
            faults.add(state)
        elif state not in seen:
            seen.add(state)
            machine.restore(state, 1)
            legal = machine.legal()
            counts.update(over=int(machine.over), won=int(machine.won))
            counts.update(machine.full_state().get("winners", ()))
            if not legal and not machine.over:
                counts["stuck"] += 1
                faults.add(("deadlock", "/verbs"))
            for action in legal:
                used.add(action[0])
                pending += [it for it, _ in player.from_state(state, 1, lambda a=action: a)]
    unused = [name for name in spec.verbs if name not in used]
    wins = [counts[0], counts[1]] if spec.players else None
    return Reached(len(seen), counts["over"], counts["won"], counts["stuck"], faults, unused, wins)
