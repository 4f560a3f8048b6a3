"""`TypedGame` makes tsc and mypy catch each typo, and leaves `Game` as loose as it was."""

import json
import re
import subprocess
import sys

import pytest

from playspec._workers.node import NodeKernel, find_node
from playspec.sim._export import export_python
from support.games import spec_of
from support.paths import ROOT

SPEC = spec_of(
    params={"power": 3, "kind": False},
    presets={"hard": {"power": 5}},
    tables={
        "Card": {
            "columns": {"cost": "int", "class": "[Tables] = []"},
            "rows": [{"id": "jab", "cost": "power", "class": ["a"]}, {"id": "hook", "cost": 1}],
        },
        "Tables": ["a"],
    },
    records={"State": ["from: Card"]},
    state={"hp": "int = 9", "last": "State", "secret": {"type": "int", "hidden": True}},
    derived={"double": "hp * 2", "broken": "1 // (hp - hp)", "peek": "secret"},
    verbs={
        "play": {"args": ["card in Card", "new in range(2)"], "do": ["emit hit(card.cost)"]},
        "rest": {"do": ["emit rested()", "ask wake(4)"]},
    },
    questions={"wake": {"with": ["hour: int"], "args": ["up in range(2)"], "do": "hp += hour"}},
    feedback={"hit": {"args": ["damage: int"]}, "rested": {}},
    policies={"lazy": "choose first"},
)

TYPESCRIPT = """
import { Game, TypedGame } from "./game";

const game = new TypedGame({ seed: 1, preset: "hard", params: { kind: true } });
const seen: unknown[] = [];
for (const event of game.act("play", "jab", 0)) {
  if (event.name === "hit") seen.push(event.args.damage + game.params.power);
}
game.act(["rest"]);
const { question } = game;
if (question?.name === "wake") seen.push(question.args.hour);
game.act(game.choose("lazy"));
const twin = TypedGame.restore(game.save()).clone();
seen.push(twin.tables().Card[twin.state.last.from].cost, twin.derived().double);
seen.push(twin.refusal(twin.legal()[0]), twin.tables(), twin.derived());

const [word, number]: [string, string] = ["play", "power"];
const loose = new Game({ params: { [number]: 2 } });
seen.push(loose.act(word, "jab", 0)[0].args[word] ?? loose.act("rest()").length);
console.log(JSON.stringify(seen));
"""
PYTHON = """
import json

from game import Game, TypedGame

game = TypedGame(seed=1, preset="hard", params={"kind": True})
seen: list[object] = []
for event in game.act("play", "jab", 0):
    if event.name == "hit":
        seen.append(event.args["damage"] + game.params["power"])
game.act(("rest",))
question = game.question
if question and question.name == "wake":
    seen.append(question.args["hour"])
game.act(game.choose("lazy"))
twin = TypedGame.restore(game.save()).clone()
seen += [twin.tables()["Card"][twin.state["last"]["from"]]["cost"], twin.derived()["double"]]
seen += [twin.refusal(twin.legal()[0]), twin.tables(), twin.derived()]

word, number = "play", "power"
loose = Game(params={number: 2})
seen.append(loose.act(word, "jab", 0)[0].args.get(word) or len(loose.act("rest()")))
print(json.dumps(seen))
"""
TABLES = {
    "Card": {"jab": {"cost": 5, "class": ["a"]}, "hook": {"cost": 1, "class": []}},
    "Tables": {"a": {}},
}
SEEN = [10, 4, 5, 26, None, TABLES, {"broken": None, "double": 26}, 1]
# Each is made at the first place where its word stands.
TYPOS = {
    "verb": ("play", "paly"),
    "verb in a whole action": ("rest", "rset"),
    "row as an argument": ("jab", "jib"),
    "missing argument": (", 0)", ")"),
    "event": ("hit", "hti"),
    "event's argument": ("damage", "damgae"),
    "param that is set": ("kind", "knid"),
    "param that is read": ("power", "pwoer"),
    "preset": ("hard", "hrad"),
    "policy": ("lazy", "lzay"),
    "question": ("wake", "waek"),
    "table": ("Card", "Crad"),
    "column": ("cost", "csot"),
    "derived value": ("double", "duoble"),
    "state": ("last", "lsat"),
}


def typescript(folder, clients):
    with NodeKernel() as kernel:
        (folder / "game.ts").write_text(kernel.compile(SPEC, "typescript"), "utf-8")
    tsc = ROOT / "node_modules" / "typescript" / "bin" / "tsc"
    return [find_node(), tsc, "--strict", "--skipLibCheck", *clients], [find_node(), "right.js"]


def python(folder, clients):
    (folder / "game.py").write_text(export_python(SPEC), "utf-8")
    return [sys.executable, "-m", "mypy", "--strict", *clients], [sys.executable, "right.py"]


@pytest.mark.parametrize(
    ("prepare", "suffix", "client"),
    [(typescript, "ts", TYPESCRIPT), (python, "py", PYTHON)],
    ids=["tsc", "mypy"],
)
def test_each_typo_is_caught_and_the_right_program_runs(tmp_path, prepare, suffix, client):
    typos = {re.sub(r"\W", "_", name): client.replace(*it, 1) for name, it in TYPOS.items()}
    clients = {f"{name}.{suffix}": text for name, text in {"right": client, **typos}.items()}
    for name, text in clients.items():
        (tmp_path / name).write_text(text)
    check, run = prepare(tmp_path, clients)
    report = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True, timeout=300).stdout
    assert set(re.findall(rf"^(\w+)\.{suffix}\W.* error", report, re.M)) == set(typos), report
    assert json.loads(subprocess.check_output(run, cwd=tmp_path, timeout=60)) == SEEN
