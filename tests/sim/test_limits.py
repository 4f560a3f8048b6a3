"""Specs that Python's own limits would refuse, and steps that must be given up."""

import subprocess
import sys

import pytest

from playspec.sim import Fault, Game, GaveUp
from playspec.sim._runtime import watch
from support.games import spec_doing, spec_of
from support.paths import EXAMPLES


def state_after(*lines, **sections):
    game = Game(spec_doing(*lines, **sections))
    game.act("go")
    return game.state


def nested(headers, *innermost):
    lines = [" " * depth + header for depth, header in enumerate(headers)]
    return lines + [" " * len(headers) + line for line in innermost]


@pytest.mark.parametrize("depth", [15, 16, 20, 21, 22, 31, 98])
def test_every_way_out_of_deep_loops(depth):
    loops = [f"for i{level} in [1]:" for level in range(depth - 1)] + ["for k in range(9):"]
    inside = ["if k == 1: continue", "if k == 4: break", "total += k", "seen.push(k)"]
    block = ["let total = 0", "let seen: [int] = []", *nested(loops, *inside)]
    assert state_after(*block, "n = total * 10 + len(seen)")["n"] == 53
    finds = {"returns": "int", "do": [*nested(loops, "if k == 7: return k + i0"), "return -1"]}
    assert state_after("n = finds()", functions={"finds": finds})["n"] == 8


def test_a_break_crosses_many_ifs():
    headers = ["for k in range(9):", *(f"if k > {-level}:" for level in range(1, 99))]
    assert state_after(*nested(headers, "n += 1", "if k == 2: break"))["n"] == 3


def test_a_deep_fault_knows_its_line():
    with pytest.raises(Fault) as fault:
        state_after(*nested([f"for i{level} in [0]:" for level in range(60)], "n = 1 // i3"))
    assert fault.value.at == "/verbs/go/do/60"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (" + ".join(["n + k"] * 2500), 2500),
        (" else ".join(f"{i} if n + k * 1999 == {i}" for i in range(2000)) + " else -1", 1999),
        ("len(" + " + ".join(["[n, k]"] * 2000) + ")", 4000),
        ("int(" + " and ".join(["n < k"] * 3000) + ")", 1),
        ("min(n + k, " * 99 + "7" + ")" * 99, 1),
        ("[n + " * 49 + "k" + "][n]" * 49, 1),
    ],
    ids=["sum", "conditional", "join", "and", "calls", "indexes"],
)
def test_long_and_deep_expressions(expression, value):
    assert state_after("let k = n + 1", f"n = {expression}")["n"] == value


def test_a_long_elif_chain():
    chain = [f"elif n + 1500 == {i}: n = {i} // (n + 1)" for i in range(1, 2000)]
    assert state_after("if n == 1: n = -1", *chain, "else: n = -2")["n"] == 1500


def test_a_long_chain_of_calls():
    derived = {f"d{i}": f"d{i + 1} + 1" for i in range(2000)} | {"d2000": "n"}
    assert state_after("n = d0", derived=derived)["n"] == 2000


def test_a_verb_with_many_arguments():
    args = [f"a{i} in [{i}]" for i in range(30)]
    assert Game(spec_of(verbs={"go": {"args": args}})).legal() == [["go", *range(30)]]


DOUBLING = {f"f{i}": {"do": [f"f{i + 1}()", f"f{i + 1}()"]} for i in range(60)} | {
    "f60": {"do": "n = 1"}
}


@pytest.mark.parametrize(
    ("lines", "sections", "at"),
    [
        (["while true limit 9007199254740991: n = 1"], {}, "/verbs/go/do/0"),
        (nested([f"for i{k} in [1, 2]:" for k in range(60)], "n = 1"), {}, "/verbs/go/do/"),
        (["f0()"], {"functions": DOUBLING}, "/functions/f"),
        (
            ["n = len([1 for a in range(99999) for b in range(99999) if a < 0])"],
            {},
            "/verbs/go/do/0",
        ),
        (["let xs = range(99999)", "for x in xs: n = sum(xs)"], {}, "/verbs/go/do/1"),
        (
            ["for x in range(99999): n = compound(1, 9007199254740991, 9007199254740990, 10000)"],
            {},
            "/verbs/go/do/0",
        ),
    ],
    ids=["while", "loops", "calls", "comprehension", "built-in", "compound"],
)
def test_an_endless_step_is_given_up(monkeypatch, lines, sections, at):
    monkeypatch.setattr(watch, "STEP_CPU_SECONDS", 0.05)
    game = Game(spec_doing(*lines, **sections))
    with pytest.raises(GaveUp) as error:
        game.act("go")
    assert error.value.at.startswith(at)
    assert game.legal() == []


def test_many_quick_steps_are_not_one_slow_step(monkeypatch):
    monkeypatch.setattr(watch, "STEP_CPU_SECONDS", 0.1)
    game = Game(spec_doing("for i in range(3000): n = i"))
    game.play()
    assert game.steps == 10_000


@pytest.mark.parametrize(
    "line",
    [
        "grid = repeat(repeat(0, 100000), 100000)",
        "grid = [range(100000) for i in range(100000)]",
        "grid.push(range(100000))",
    ],
)
def test_a_run_that_fills_memory_is_given_up(line):
    program = f"""
from playspec.sim import Game, GaveUp
from playspec.sim._runtime import watch
from support.games import spec_doing
watch.RUN_MEMORY_BYTES = 50 * 2**20
try:
    Game(spec_doing({line!r}, state={{"grid": "[[int]]"}})).play(max_steps=200)
except GaveUp as error:
    print(error)
"""
    command = [sys.executable, "-c", program]
    out = subprocess.check_output(command, cwd=EXAMPLES.parent / "tests", text=True, timeout=60)
    assert out.startswith("gave up at /verbs")
    assert "memory" in out
