"""The C# export as programs use it: typed, beside other exports, and with any names and text."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from tools.dotnet import RUNTIMES, compile_csharp

from playspec._codegen import csharp
from playspec.sim import Game
from playspec.spec._load import load_data
from support.awkward import sections
from support.cli import playspec
from support.games import spec_of
from support.paths import EXAMPLES

SHOP = spec_of(
    params={"startGold": {"value": 10, "min": 0}, "sale": False},
    presets={"rich": {"startGold": 50}},
    players={"count": 2, "current": "steps // 2 % 2"},
    tables={
        "Item": {
            "columns": {"weight": "int", "price": "int"},
            "rows": [
                {"id": "cup", "weight": 1, "price": 1},
                {"id": "long_sword", "weight": "2 * 3", "price": "4 if sale else 8"},
                {"id": "crown", "weight": 2, "price": 1000},
            ],
        }
    },
    records={"Parcel": ["item: Item", "kind: text"]},
    state={
        "gold": "int = startGold",
        "shelves": "{Item: [Parcel]}",
        "luck": {"type": "[int]", "own": True},
    },
    setup="luck = main.shuffle([5, 6])",
    derived={"worth": "gold + sum([len(shelves[it]) * it.price for it in Item])"},
    verbs={
        "buy": {
            "args": ["item in Item", "wrapped in [false, true]"],
            "requires": [{"that": "item.price <= gold", "else": "It costs {item.price}."}],
            "do": [
                "let parcel = Parcel(item=item, kind='gift' if wrapped else 'plain')",
                "gold -= item.price",
                "shelves[item].push(parcel)",
                "emit bought(parcel)",
                "ask tip(2)",
            ],
        },
        "save": {"when": "steps == 0", "do": "gold = gold // (steps - 1)"},
    },
    questions={
        "tip": {
            "with": ["most: int"],
            "text": "Up to {most}?",
            "args": ["coins in range(most + 1)"],
            "do": "gold -= coins",
        }
    },
    feedback={
        "bought": {"args": ["parcel: Parcel"], "text": "{gold} left", "tone": "reward", "size": 3}
    },
    metrics={"rich": "gold > 0", "never": {"value": "gold", "when": "false"}},
)

EMPTY_LISTS = spec_of(
    tables={"Suit": ["hearts", "clubs"]},
    state={"piles": "[[Suit]] = [[] for i in range(2)]", "names": "[[[text]]]", "n": "int"},
    verbs={
        "go": {
            "do": [
                "piles += repeat([], 2) + reversed([[]])",
                "names = [[[]], []] if n > 0 else slice([[] for it in Suit], 0, 1)",
                "piles[0] = main.shuffle([]) + [Suit.clubs] + sorted([])",
                "n += count(piles, []) + int([] in piles) + int(piles[0] in [[]])",
                "n += int(piles[0] == [Suit.clubs]) + int(Suit.clubs in []) + index([], piles)",
                "if n < 0: piles[1] = [first([])]",
            ]
        }
    },
)


def clashing_spec(words):
    """Each word names something of every kind that can stand beside the others."""
    some = words[:6]
    return spec_of(
        tables={it: [it, f"{it}_"] for it in words[::2]},
        records={it: [f"{it}: int = 1", f"{it.swapcase()}: {words[0]}"] for it in words[1::2]},
        params={f"{it}_": 1 for it in words},
        presets={it: {} for it in words},
        state={f"{it}__": it for it in words},
        functions={f"{it}___": {"returns": "int", "do": f"return {it}_"} for it in words},
        feedback={it: {"args": [f"{arg}____: int" for arg in some]} for it in words},
        verbs={
            it: {
                "args": [f"{it}____ in range(2)"],
                "do": [
                    f"{it}__ = {it}()" if i % 2 else f"{it}__ = {it}.{it}_",
                    f"emit {it}({', '.join([f'{it}___()'] * len(some))})",
                ],
            }
            for i, it in enumerate(words)
        },
        policies={it: f"choose {it}(0)" for it in words},
    )


def words_of_an_export():
    """Every word of the code but the language's own, and names that only C# takes for the same."""
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"', "", csharp.write_file(SHOP, "Shop"))
    reserved = """let if elif else for in while break continue return emit choose and or not true
    false over won steps main policy self int bool text range first random"""
    return sorted(set(re.findall(r"\b[A-Za-z][A-Za-z0-9]*\b", code)) - set(reserved.split()))


FEW_WORDS = """Game game GameAction Runtime System List Item item Text Math Fault Act Save class
event params string object ToString Equals Name Default default Clashing value Set Random
GamePolicy OwnParts""".split()  # noqa: SIM905


def expected_lines(others):
    game = Game(SHOP, 7, {"sale": True}, "rich")
    game.act("buy", "long_sword", True)
    observed = json.dumps(game.observe(1), sort_keys=True, separators=(",", ":"))
    game.act("tip", 2)
    save = game.save()
    resumed = Game.restore(SHOP, save)
    return [
        "cells: 6 4 8 cup",
        "event: LongSword gift 46 left reward 3",
        "state: 50 46 50 1 0",
        "twin: 0 50",
        "question: 2 0 Up to 2?",
        "legal: True tip(2) False",
        f"secret: True {observed}",
        "refused: buy(Item.crown, false): It costs 1000.",
        "no row: buy(9, false): That is not possible now.",
        "param: param 'startGold' must be at least 0, not -1",
        "seed: a seed is an integer from 0 to 2^53 - 1",
        "bad save: the save is not JSON: expected ',' or '}' at character 13",
        f"save: {save}",
        f"digests: {game.play('random', 6)} {resumed.play('random', 6)}",
        f"replay: {game.replay()}",
        f"log: {game.log()}",
        f"resumed log: {resumed.log()}",
        "metrics: 1 True",
        "fault: division_by_zero fault at /verbs/save/do in step 1",
        'after: /verbs/save/do 0 {"at":"/verbs/save/do","fault":"division_by_zero","step":1}',
        "after AutoPlay: 48 left 50 50",
        "text: True",
        f"awkward: {Game(others['Awkward'], 1).play()}",
        f"clashing: {Game(others['Clashing'], 3).play('random', 40)}",
        f"empty lists: {Game(others['Empty'], 3).play('random', 3)}",
    ]


@pytest.mark.parametrize("runtime", ["dotnet", pytest.param("mono", marks=pytest.mark.deep)])
def test_a_program_uses_several_exports(tmp_path, runtime):
    others = {
        "Awkward": load_data({"spec_version": 1, **sections()}),
        "Clashing": clashing_spec(FEW_WORDS if runtime == "dotnet" else words_of_an_export()),
        "Empty": EMPTY_LISTS,
    }
    for namespace, spec in ({"Studio.Shop": SHOP} | others).items():
        (tmp_path / f"{namespace}.cs").write_text(csharp.write_file(spec, namespace), "utf-8")
    files = [Path(__file__).with_name("Client.cs"), *tmp_path.glob("*.cs")]
    command = compile_csharp(tmp_path / "client.exe", files, runtime=runtime)
    printed = subprocess.check_output(command, timeout=120).decode()
    assert printed.split("\n") == [*expected_lines(others), ""]


LARGE_PROGRAM = """
static class Program {
    static void Main() {
        System.Console.WriteLine(new Large.Game(3).AutoPlay(Large.GamePolicy.Random, 20));
        foreach (string verb in new[] { "spin", "grow" })
            try { new Endless.Game().Act(verb); }
            catch (Endless.GaveUpException error) { System.Console.WriteLine(error.Message); }
    }
}"""


@pytest.mark.deep
@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_large_game_plays_and_an_endless_one_gives_up(tmp_path, runtime):
    rows = [{"id": f"r{i}", "n": i, "name": f"'{i}'"} for i in range(10_000)]
    chain = {f"f{i}": {"returns": "int", "do": f"return f{i + 1}() + 1"} for i in range(2000)}
    large = spec_of(
        tables={"Row": {"columns": {"n": "int", "name": "text"}, "rows": rows}},
        state={"seen": "{Row: int}", **{f"s{i}": "int" for i in range(2000)}},
        functions=chain | {"f2000": {"returns": "int", "do": "return s0"}},
        verbs={
            "long": {
                "do": [f"let v{i} = s{i % 2000} + 1" for i in range(11_000)] + ["s0 = v10999"]
            },
            **{f"go{i}": {"do": f"seen[Row.r{i}] += f0() + s{i}"} for i in range(300)},
        },
    )
    loops = ["for a in range(100000):", " for b in range(100000):"]
    endless = spec_of(
        state={"n": "int", "lists": "[[int]]"},
        verbs={
            "spin": {"do": [*loops, "  for c in range(100000): n = (n + c) % 7"]},
            "grow": {"do": "for a in range(100000): lists.push(range(100000))"},
        },
    )
    sources = {"Large": csharp.write_file(large, "Large"), "Program": LARGE_PROGRAM}
    for name, source in (sources | {"Endless": csharp.write_file(endless, "Endless")}).items():
        (tmp_path / f"{name}.cs").write_text(source, "utf-8")
    command = compile_csharp(tmp_path / "large.exe", tmp_path.glob("*.cs"), runtime=runtime)
    digest, spin, grow = subprocess.check_output(command, text=True, timeout=600).splitlines()
    assert digest == Game(large, 3).play("random", 20)
    assert re.fullmatch("gave up at /verbs/spin/do/.: the step is still running after 20 s", spin)
    assert grow == "gave up at /verbs/grow/do: the step needs too much memory"


@pytest.mark.parametrize(
    ("flags", "namespace"), [([], "DriftProbe"), (["--namespace", "Studio.Rules"], "Studio.Rules")]
)
def test_the_namespace(tmp_path, flags, namespace):
    file = tmp_path / "Game.cs"
    result = playspec("export", EXAMPLES / "drift_probe", "--to", "csharp", "-o", file, *flags)
    assert result.status == 0
    found = set(re.findall(r"^namespace (.*)", file.read_text("utf-8"), re.MULTILINE))
    assert found == {namespace, f"{namespace}.Runtime"}


@pytest.mark.parametrize(
    ("to", "namespace"),
    [("lua", "Rules"), *(("csharp", it) for it in ("", "a b", "A..B", "A.class", "System", "1"))],
)
def test_a_namespace_that_would_not_compile_is_refused(tmp_path, to, namespace):
    flags = ["--to", to, "-o", tmp_path / "Game.cs", "--namespace", namespace]
    result = playspec("export", EXAMPLES / "drift_probe", *flags)
    assert (result.status, "namespace" in result.err) == (2, True)
    assert not list(tmp_path.iterdir())
