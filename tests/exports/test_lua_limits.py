"""Specs that strain Lua: its names, its text, its doubles and the sizes that it allows."""

import random
import subprocess
from pathlib import Path

import pytest

from exports.luas import wrong_runs
from playspec._codegen import lua
from playspec._codegen.lua.spelling import RESERVED
from playspec.spec import SpecError
from support import awkward
from support.games import spec_doing, spec_of


def names():
    def is_allowed(name):
        try:
            return spec_doing(f"let {name} = 1")
        except SpecError:
            return False

    words = [
        it
        for it in sorted({*RESERVED, "main_", "policy_", "arg", "n_"} - {"until"})
        if is_allowed(it)
    ]
    assert {"end", "g", "nil", "checked", "rules"} <= set(words)
    body = [f"let {it} = n + {i}" for i, it in enumerate(words)]
    fields = ["end: int", "nil: [int] = [1]", "goto: text = 'a'"]
    return spec_of(
        params={"until": 2},
        tables={"Math": {"columns": {"then": "int = until"}, "rows": ["end", "local"]}},
        records={"Self": fields},
        state={"n": "int", "events": "[Self]", "handled": "{Math: bool}", "seed": "Math"},
        feedback={"do": {"args": ["function: Self"], "text": "{function.end}"}},
        verbs={
            "go": {"do": [*body, *(f"n = (n + {it}) % 1000" for it in words)]},
            "end_": {},
            "elseif": {
                "args": ["row in Math"],
                "do": [
                    "events.push(Self(end=row.then))",
                    "handled[row] = true",
                    "emit do(events[0])",
                ],
            },
        },
    )


def text():
    return spec_of(**awkward.sections())


def locals_and_arguments(count=300):
    numbers = range(count)
    total = " + ".join(f"a{i}" for i in range(80))
    return spec_of(
        state={"n": "int", **{f"s{i}": "int" for i in numbers}},
        functions={
            "wide": {
                "args": [f"a{i}: int" for i in numbers],
                "returns": "int",
                "do": f"return {total}",
            },
            **{f"f{i}": {"returns": "int", "do": f"return s{i} + {i}"} for i in numbers},
        },
        feedback={"said": {"args": [f"a{i}: int" for i in numbers], "text": "{a299}"}},
        verbs={
            "go": {
                "do": [
                    *(f"let v{i} = f{i}() + n" for i in numbers),
                    *(f"s{i} = v{i} % 7" for i in numbers),
                    f"n = wide({', '.join(f'v{i}' for i in numbers)}) % 99",
                    f"emit said({', '.join(f'v{i}' for i in numbers)})",
                    f"n += max({', '.join(f'v{i}' for i in numbers)})",
                ]
            }
        },
    )


def upvalues():
    """The JSON of this state is one expression, which reads a local for each list."""
    lists = {f"list{i}": "[int] = [1]" for i in range(100)}
    return spec_doing("list99.push(n)", state=lists | {f"m{i}": "int" for i in range(300)})


def nesting():
    lines = []
    for level in range(30):
        indent = " " * level
        lines += [f"{indent}for i{level} in range({3 if level % 10 == 0 else 1}):"]
        lines += [f"{indent} if (n + {level}) % 41 == 0: n += 1"]
        lines += [
            f"{indent} if (n + {level}) % 43 == 0: continue",
            f"{indent} if n % 47 == 46: break",
        ]
    nested = "n"
    for _ in range(7):
        nested = f"[{'[], ' * 49 * (nested != 'n')}{nested}]"
    return spec_doing(*lines, " " * 30 + "n += 3", f"n += len({nested})")


def long_jumps(count=4500):
    steps = [f"  m = (m * 3 + i + {k}) % 1009" for k in range(count)]
    steps[count // 2] = "  if i == 1: continue"
    steps[-2] = "  if i == 2: break"
    return spec_doing("let m = n", "for i in range(5):", *steps, "n = m")


def constants(count=70_000):
    rows = [{"id": f"r{i}", "name": f"t{i}", "tags": [i]} for i in range(count)]
    items = ", ".join(f"n + {100_000 + i}" for i in range(count // 4))
    return spec_doing(
        "said = main.pick(Big).name",
        f"if steps > 1: n = sum([{items}]) % 97 + main.pick(Big).tags[0]",
        tables={"Big": {"columns": {"name": "text", "tags": "[int]"}, "rows": rows}},
        state={"said": "text"},
    )


@pytest.mark.parametrize(
    "make",
    [names, text, locals_and_arguments, upvalues, nesting]
    + [pytest.param(it, marks=pytest.mark.deep) for it in (long_jumps, constants)],
)
def test_a_game_plays_as_on_the_reference(luas, make):
    request = {"cmd": "trace", "seed": 3, "policy": "random", "max_steps": 4, "save_at": [2]}
    assert wrong_runs(luas, make(), [request]) == []


def test_arithmetic_is_exact_near_the_largest_int(luas):
    rng = random.Random(5)
    formulas = ["a * b", "a // b", "a % b", "ceil_div(a, b)", "round_div(a, b)", "scale(a, b, c)"]
    formulas += ["isqrt(abs(a))", "compound(a, b, c, d)", "pow(b, d)", "a + b", "a - b"]
    verbs = {f"f{i}": {"do": f"n = {it}"} for i, it in enumerate(formulas)}
    spec = spec_of(params=dict.fromkeys("abcd", 1), state={"n": "int"}, verbs=verbs)

    def number():
        top = 2 ** rng.choice([2, 8, 26, 27, 52, 53, 53])
        return rng.choice([-1, 1]) * rng.choice([rng.randrange(top), top - rng.randint(1, 3)])

    requests = []
    for _ in range(30):
        params = {"a": number(), "b": number(), "c": number(), "d": rng.choice([0, 1, 2, 3, 40])}
        if rng.random() < 0.5:
            params["c"] = max(-(2**53) + 1, params["b"] - rng.randrange(3))
        requests += [{"cmd": "trace", "params": params, "actions": [[it]]} for it in verbs]
    assert wrong_runs(luas, spec, requests) == []


TWO_NAMES = """
local lists = require("lists")
local function growth(list, same, i)
  local before = #list
  lists.push(same, i)
  return #list - before
end
local list, total = {}, 0
local names = { list, list }
for i = 1, 500 do total = total + growth(list, ({ list })[1], i) end
for i = 1, 500 do total = total + growth(names[1], names[2], i) end
print(total)
"""


def test_luajit_sees_a_length_that_changed_through_another_name():
    runtime = Path(lua.__file__).parent / "runtime"
    assert subprocess.check_output(["luajit", "-e", TWO_NAMES], cwd=runtime) == b"1000\n"
