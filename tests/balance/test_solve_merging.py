"""However the solver merges states, it must agree with listing every run one by one."""

import contextlib

import pytest

from generated.search import sample_from, search
from playspec.balance._exact import graph, recall
from playspec.balance._exact.solve import Question, solve
from playspec.spec._load import load_data
from support.every_run import TooMany, every_run, odds_of
from support.games import spec_of

STEPS = 3


def game(*lines, setup=(), metrics=None, **sections):
    state = {"n": "int", "m": "int", "deck": "[int]", "hand": "[int]", **sections.pop("state", {})}
    verbs = {"go": {"do": list(lines)}, **sections.pop("verbs", {})}
    metrics = metrics or {"n": "n", "m": "m"}
    return spec_of(state=state, setup=list(setup), verbs=verbs, metrics=metrics, **sections)


def cards(*lines):
    return game(
        *lines,
        setup=["cards = main.shuffle([Card(a=1), Card(a=1), Card(a=1, b=true), Card(a=2)])"],
        records={"Card": ["a: int", "b: bool"]},
        state={"cards": "[Card]", "store": "[Card]"},
    )


TWO_LOOPS = ["for i in range(2):", "  for j in range(2):"]
DEAL = ["deck = main.shuffle([1, 1, 2, 3])"]
HAND = "slice(main.shuffle([1, 1, 2, 3]), 1, 3)"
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
    "deck, cut": game(
        "hand = slice(deck, 0, 1)",
        "deck = slice(deck, 1, len(deck))",
        "n = n * 4 + hand[0] + last(deck)",
        setup=DEAL,
    ),
    "deck, cut short": game(
        "m += deck[0]", "deck = slice(deck, steps - 1, 2)", "n += sum(deck) * deck[0]", setup=DEAL
    ),
    "record deck, cut": cards("cards = slice(cards, 1, 9)", "n = n * 3 + cards[0].a + len(cards)"),
    "hand": game(f"hand = {HAND}", "n = n * 3 + len(unique(hand))", "m += sum(hand)"),
    "hand, local": game(f"let held = {HAND}", "let same = held", "n = n * 5 + sum(same)"),
    "hand, empty or whole": game("n += sum(slice(main.shuffle([1, 2]), steps - 1, 2))"),
    "hand, beside one read in order": game(
        f"if steps == 1: n += sum({HAND})", f"if steps == 2: m = first(unique({HAND}))"
    ),
    "hand, copied and read in order": game(
        f"let held = {HAND}", "let same = reversed(held)", "n += sum(held) + same[0]"
    ),
    "hand of records": cards(
        "store = slice(main.shuffle([Card(a=1), Card(a=1), Card(a=2)]), 0, 2)",
        "n = n * 4 + sum([it.a for it in store])",
    ),
    "pile, dealt to in a loop": game(
        "if steps == 1:",
        "  for i in range(3): hand.push(main.roll(0, 2))",
        "n += len(unique(hand)) + max(hand)",
        setup=[f"for i in range(3): hand.push({COIN})"],
    ),
    "bag": game("m = main.bag(deck, [1, 2])", "n = n * 3 + m"),
    "records": game(
        "cards = main.shuffle([Card(a=1), Card(a=1), Card(a=2)])",
        "cards[0].a += 1",
        "n += cards[1].a + main.pick(cards).a * int(steps == 1)",
        records={"Card": ["a: int"]},
        state={"cards": "[Card]"},
    ),
    "record deck, dealt": cards("let card = cards.pop()", "n = n * 5 + card.a * 2 + int(card.b)"),
    "record deck, a copy changed": cards(
        "let card = cards[1]", "card.a += 5", "m += card.a", "n += cards[1].a + first(cards).a"
    ),
    "record deck, written to": cards("cards[0].a += 1", "n += last(cards).a * cards[0].a"),
    "record deck, searched and returned to": cards(
        "let card = cards.take(0)",
        "m += count(cards, Card(a=1)) + sum([it.a for it in cards])",
        "n = n * 4 + card.a",
        "card.a += 1",
        "cards.insert(1, card)",
    ),
    "record bag": cards("let card = main.bag(store, [Card(a=1), Card(a=2)])", "n = n * 3 + card.a"),
    "recalled, by state and locals": game(
        f"let k = {COIN}",
        f"m = {COIN}",
        "n += sum([i * k + j * m + steps for i in range(2) for j in range(3)])",
    ),
    "recalled, then changed": game(
        f"m = {COIN}",
        "hand = pairs",
        "hand.push(7)",
        "n += sum(hand) + 1 // (3 - steps + pairs[1])",
        derived={"pairs": "[i + j * m for i in range(2) for j in range(2)]"},
    ),
    "recalled, and what it gave is changed": game(
        "let copy = longer()",
        "copy.push(1)",
        "n = len(deck) + len(hand)",
        setup=["deck = [1]"],
        functions={
            "longer": {
                "returns": "[int]",
                "do": [*TWO_LOOPS, "    if len(hand) > i + j: return hand", "return deck"],
            }
        },
    ),
    "pile, whose items fault in two ways": game(
        "for i in range(2): hand.push(main.roll(0, 2))",
        "if steps == 2: n = sum([6 // x + [1, 1][x] for x in hand])",
    ),
    "not recalled, as it changes state": game(
        f"m = {COIN}",
        "let grown = grow()",
        "n = n * grown",
        "hand[sum([m for i in range(1) for j in range(1)])] += 1",
        "n += hand[0]",
        setup=["hand = [0, 0]"],
        functions={"grow": {"returns": "int", "do": [*TWO_LOOPS, "    n += m", "return 2"]}},
    ),
    "a start value calls what no step does": game(
        "n += r",
        resources={"r": {"start": "two"}},
        derived={"two": "sum([1 for i in range(2) for j in range(1)])"},
    ),
    "wide reroll, shared": game(
        "m = main.roll(0, 8)", "n += m", verbs={"bank": {"when": "m > 6", "do": "n += m"}}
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
    assert odds_of(solution) == every_run(GAMES[name], STEPS)
    for measure in solution.metrics.values():
        if measure.counted:
            assert measure.mean == sum(k * p for k, p in measure.distribution.items())


def test_nor_in_generated_specs(monkeypatch):
    # They are small, so these would otherwise seldom apply.
    monkeypatch.setattr(graph, "_TARGETS_WORTH_A_JUNCTION", 1)
    monkeypatch.setattr(recall, "_COSTLY_LOOP_DEPTH", 1)
    compared = 0
    for tape in search(60, seed=7):
        spec = load_data(sample_from(tape).spec)
        with contextlib.suppress(TooMany):
            odds = every_run(spec, 2, 300)
            assert odds_of(solve(spec, Question(max_steps=2))) == odds
            compared += 1
    assert compared >= 20
