"""However the solver merges states, it must agree with listing every run one by one."""

from collections import Counter
from fractions import Fraction

import pytest

from playspec.balance._exact.solve import Question, solve
from playspec.sim import Fault
from playspec.sim._program import blueprint_of
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.streams import Stream
from support.games import spec_of

STEPS = 3


class Undecided(Exception):
    pass


class Scripted(Stream):
    """The language's own draws, all made from `below`, whose results are listed beforehand."""

    def __init__(self, script):
        super().__init__("any")
        self.script = script

    def below(self, sides):
        if not self.script:
            raise Undecided(sides)
        return self.script.pop(0)

    def roll(self, low, high):
        return low + self.below(high - low + 1)

    def pick(self, items, ids=()):
        return items[self.below(len(items))]

    def chance(self, numerator, denominator):
        return self.below(denominator) < numerator

    def shuffle(self, items):
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


def every_run(spec):
    """The probability of each (metric, value), and of each ("fault", code)."""
    script, odds, pending = [], Counter(), [((), Fraction(1))]
    machine = CompiledMachine(blueprint_of(spec), {}, lambda _: Scripted(script))
    while pending:
        results, chance = pending.pop()
        script[:] = results
        try:
            machine.start(1)
            machine.run("default", STEPS)
            odds.update({it: chance for it in machine.metrics().items() if it[1] is not None})
        except Fault as fault:
            odds["fault", fault.code] += chance
        except Undecided as undecided:
            sides = undecided.args[0]
            pending += [((*results, it), chance / sides) for it in range(sides)]
    return odds


def game(*lines, setup=(), metrics=None, **sections):
    state = {"n": "int", "m": "int", "deck": "[int]", "hand": "[int]", **sections.pop("state", {})}
    verbs = {"go": {"do": list(lines)}, **sections.pop("verbs", {})}
    metrics = metrics or {"n": "n", "m": "m"}
    return spec_of(state=state, setup=list(setup), verbs=verbs, metrics=metrics, **sections)


DEAL = ["deck = main.shuffle([1, 1, 2, 3])"]
COIN = "main.roll(0, 1)"
ADD = {"add": {"returns": "int", "do": ["m += 1", f"return {COIN} + m % 2"]}}
GAMES = {
    "deck, both ends": game("let a = deck.take(0)", "n = n * 4 + a + last(deck)", setup=DEAL),
    "deck, returned to": game("m = deck.pop()", "n = n * 4 + m", "deck.insert(1, m)", setup=DEAL),
    "deck, read twice": game("n += deck[1] * deck[steps]", "m = count(deck, 1)", setup=DEAL),
    "deck, runs out": game("n += deck.pop()", "m += deck.pop()", setup=DEAL),
    "deck, written to": game("deck[0] = 5", "n += deck.take(1)", setup=DEAL),
    "deck, copied": game("hand = deck", "n = n * 4 + hand[steps]", setup=DEAL),
    "deck, seen by a guard": game(
        "n += deck.pop()", setup=DEAL, verbs={"skip": {"when": "deck[0] == 1", "do": "m += 1"}}
    ),
    "deck, reshuffled": game(
        "if deck == []:",
        "  deck = main.shuffle(hand)",
        "  hand.clear()",
        "m = deck.pop()",
        "hand.push(m)",
        "n = n * 4 + m",
        setup=["deck = main.shuffle([1, 2])"],
        invariants={"cards": {"conserved": "sorted(deck + hand)"}},
    ),
    "deck, local": game(
        "let cards = main.shuffle([1, 2, 3])", "for i in range(2): n += cards[i] * cards[0]"
    ),
    "bag": game("m = main.bag(deck, [1, 2])", "n = n * 3 + m"),
    "records": game(
        "cards = main.shuffle([Card(a=1), Card(a=1), Card(a=2)])",
        "cards[0].a += 1",
        "n += cards[1].a + main.pick(cards).a * int(steps == 1)",
        records={"Card": ["a: int"]},
        state={"cards": "[Card]"},
    ),
    "pile": game(f"hand.push({COIN})", "let s = 0", "for x in hand: s += x", "n += s"),
    "not a pile": game(f"hand.push({COIN})", "let s = 0", "for x in hand: s += s + x", "n = s"),
    "pile, feeds a list": game(f"hand.push({COIN})", "deck = hand", "n += deck[0]"),
    "counter, both ways": game("n += main.roll(-1, 1)", metrics={"n": "3 * n - steps"}),
    "counter, dips": game(f"n += 3 * {COIN}", "n += -2", "m += int(n > 0)", "n += 2"),
    "counter, capped": game(f"n = n + {COIN} * 3", "if n > 1 and n % 2 == 0: m += 1"),
    "counter, from a call": game("n += add()", "if n > 1: m += 1", functions=ADD),
    "counter, bounded": game("r += main.roll(-1, 2)", resources={"r": {"min": 0}}),
    "counter, noted": game("n += main.roll(-1, 2)", invariants={"up": {"never_falls": "n"}}),
    "counter, by ending": game(
        f"n += {COIN}", f"m = {COIN}", metrics={"it": "n if m == 1 else 7", "product": "n * m"}
    ),
    "overwritten": game(f"m = {COIN}", verbs={"bank": {"do": "n = n * 2 + m"}}),
    "overwritten, unless it returns": game(
        f"if {COIN} == 0: return",
        "m = steps",
        rules=[{"id": "adds", "do": "n += m"}],
        metrics={"n": "n"},
    ),
    "reroll": game(
        "for i in range(2):",
        f"  if i != m: hand[i] = {COIN}",
        "m = hand[0] + hand[1]",
        "n = n * 3 + m",
        setup=[f"hand = [{COIN}, 1]"],
    ),
    "reroll, now and then read": game(
        f"if {COIN} == 1: n += len(unique(hand)) - hand[1]",
        f"hand = [{COIN}, hand[0]]",
        setup=[f"hand = [0, {COIN}]"],
    ),
    "loop, with locals": game(
        "let best = 0",
        "for i in range(3):",
        f"  if {COIN} == 1: best = best * 2 + i",
        "n += best",
    ),
    "loop, with events": game(
        f"for i in range(3): emit ping({COIN})",
        feedback={"ping": {"args": ["x: int"]}},
        rules=[{"id": "hears", "on": "ping", "do": "n = n * 2 + x"}],
    ),
    "loop, to its limit": game(f"while {COIN} == 1 limit 2: n += 1"),
    "loop, in a caller's sum": game(
        f"n += {COIN} * 10 + two()",
        functions={
            "two": {
                "returns": "int",
                "do": ["let s = 0", f"for i in range(2): s += {COIN}", "return s"],
            }
        },
    ),
    "lines": game(f"let a = {COIN}", f"let b = {COIN} + a", f"m += {COIN}", "n += b * b"),
    "policy that draws": game(
        "n += 1",
        verbs={"other": {"do": f"m += {COIN}"}},
        policies={"default": ["if policy.chance(1, 3): choose go()", "choose random"]},
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_merging_changes_no_probability(name):
    solution = solve(GAMES[name], Question(max_steps=STEPS))
    found = Counter()
    for failure, odds in solution.faults.items():
        found["fault", failure.code] += odds
    for metric, measure in solution.metrics.items():
        found.update({(metric, k): p * measure.counted for k, p in measure.distribution.items()})
        if measure.counted:
            assert measure.mean == sum(k * p for k, p in measure.distribution.items())
    assert found == every_run(GAMES[name])
