"""`Game.log()` gives the same bytes in TypeScript as in Python."""

import contextlib
import json
import subprocess

from playspec._workers.node import find_node
from playspec.sim import Fault, Game
from support.games import example, spec_of
from support.paths import ROOT

PLAYER = """
import { readFileSync } from "node:fs";
import { Game, load } from "./src/index.ts";

const logs = JSON.parse(readFileSync(0, "utf8")).map(([source, before, after]) => {
  const spec = load(JSON.stringify(source));
  const go = (game, plan) => {
    try {
      if (Array.isArray(plan)) for (const action of plan) game.act(action);
      else game.play("default", plan);
    } catch (error) {
      if (error.name !== "Fault") throw error;
    }
    return game;
  };
  const game = go(new Game(spec, { seed: 3 }), before);
  return (after === null ? game : go(Game.restore(spec, game.save()).clone(), after)).log();
});
console.log(JSON.stringify(logs));
"""
ODD = spec_of(
    state={"n": "int = 1"},
    verbs={
        "drop": {"do": "n -= 1"},
        "guarded": {"when": "1 // n > 0", "do": "n += 1"},
        "split": {"do": "n = 1 // n"},
        "quit": {"do": "n = 7"},
    },
    goals=[{"id": "gone", "when": "n == 7", "won": False}],
    digest={"word": "'中😀\"'", "ratio": "1 // (n % 7)"},
    policies={"default": "if n > 5: choose first"},
)


def wordy(characters):
    text = "😀" * characters
    return spec_of(verbs={"go": {"do": "n += 1"}}, state={"n": "int"}, digest={"w": f"'{text}'"})


CASES = [
    (example("ashdeck"), 0, None),
    (example("ashdeck"), 3, 999),
    (example("night_auction"), 999, None),
    (example("night_auction"), 4, 11),
    (ODD, ["drop"], None),
    (ODD, ["drop", "drop"], ["split"]),
    (ODD, ["drop", "guarded"], None),
    (ODD, ["drop"], ["split"]),
    (ODD, ["quit"], None),
    (ODD, 5, None),
    # On either side of the longest trace, which is counted in characters.
    (wordy(50_000), 79, None),
    (wordy(50_000), 80, None),
]


def played(game, plan):
    with contextlib.suppress(Fault):
        if isinstance(plan, int):
            game.play("default", plan)
        for action in plan if isinstance(plan, list) else ():
            game.act(action)
    return game


def test_both_languages_write_the_same_logs(tmp_path):
    ours = []
    for spec, before, after in CASES:
        game = played(Game(spec, 3), before)
        ours.append((played(Game.restore(spec, game.save()), after) if after else game).log())
    assert ['"trace"' in log for log in ours[-2:]] == [True, False]

    player = tmp_path / "player.cjs"
    esbuild = [ROOT / "node_modules" / ".bin" / "esbuild", "--bundle", "--platform=node"]
    player.write_bytes(
        subprocess.check_output(esbuild, input=PLAYER.encode(), cwd=ROOT / "core_ts")
    )
    given = json.dumps([(spec.flattened, *plans) for spec, *plans in CASES]).encode()
    theirs = json.loads(subprocess.check_output([find_node(), player], input=given, timeout=120))
    assert [log == other for log, other in zip(ours, theirs, strict=True)] == [True] * len(CASES)
