"""Lists a game's runs one by one, with no merging: what `solve` has to agree with."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate

from playspec.sim import Fault
from playspec.sim._program import bind
from playspec.sim._runtime.errors import Trap
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.streams import MODULUS, Stream, total_weight


class Undecided(Exception):
    pass


class Scripted(Stream):
    """The language's own draws, all made from `below`, whose results are listed beforehand."""

    def __init__(self, script):
        super().__init__("any")
        self.script = script

    def below(self, sides):
        if not 0 < sides < MODULUS:
            raise Trap("domain")
        if not self.script:
            raise Undecided(sides)
        return self.script.pop(0)

    def roll(self, low, high):
        return low + self.below(high - low + 1)

    def pick(self, items, ids=()):
        if not items:
            raise Trap("index")
        return items[self.below(len(items))]

    def chance(self, numerator, denominator):
        return self.below(denominator) < numerator

    def weighted(self, weights, ids=None):
        drawn = self.below(total_weight(weights))
        return sum(total <= drawn for total in accumulate(weights))

    def shuffle(self, items):
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


def every_run(spec, steps, most_runs=10**6):
    """The probability of each (metric, value) and each ("fault", code); None if it is too large."""
    script, odds, pending = [], Counter(), [((), Fraction(1))]
    bound = bind(spec)
    machine = CompiledMachine(bound.blueprint, bound.params, lambda _: Scripted(script))
    while pending:
        results, chance = pending.pop()
        script[:] = results
        try:
            machine.start(1)
            machine.run("default", steps)
            odds.update({it: chance for it in machine.metrics().items() if it[1] is not None})
        except Fault as fault:
            odds["fault", fault.code] += chance
        except Undecided as undecided:
            sides = undecided.args[0]
            if (most_runs := most_runs - sides) < 0:
                return None
            pending += [((*results, it), chance / sides) for it in range(sides)]
    return odds


def odds_of(solution):
    """The same from a solution."""
    odds = Counter()
    for failure, chance in solution.faults.items():
        odds["fault", failure.code] += chance
    for metric, measure in solution.metrics.items():
        odds.update({(metric, k): p * measure.counted for k, p in measure.distribution.items()})
    return odds
