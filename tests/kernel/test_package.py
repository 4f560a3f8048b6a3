"""The kernel as an npm package, used from a fresh project."""

import json
import shutil
import subprocess

from playspec.sim import Game
from support.games import example
from support.paths import EXAMPLES, ROOT

TSC = ROOT / "node_modules" / "typescript" / "bin" / "tsc"

PROGRAM = """
import { type Action, Game, IllegalAction, load } from "playspec";

declare const console: { log(text: string): void };

const spec = load(SPEC_TEXT);
const game = new Game<{ turn: number }>(spec, { seed: 7, params: { handSize: 4 } });
const legal: Action[] = game.legal();
game.act(legal[0]!);
const turn: number = game.state.turn;
let refused = false;
try {
  game.act("play", 99);
} catch (error) {
  refused = error instanceof IllegalAction;
}
// @ts-expect-error A seed is a number.
const mistyped = () => new Game(spec, { seed: "7" });
console.log(JSON.stringify([turn, refused, Game.restore(spec, game.save()).play()]));
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_tarball_installs_with_types_and_plays_as_the_reference_does(tmp_path):
    npm = shutil.which("npm")
    assert npm, "npm is not on PATH"
    tarball = run(npm, "pack", "--silent", ROOT / "core_ts", cwd=tmp_path).split()[-1]
    (tmp_path / "package.json").write_text('{"private": true, "type": "module"}')
    run(npm, "install", "--offline", "--no-audit", "--no-fund", f"./{tarball}", cwd=tmp_path)
    assert [path.name for path in tmp_path.glob("node_modules/[!.]*")] == ["playspec"]

    text = (EXAMPLES / "ashdeck" / "play_spec.json").read_text(encoding="utf-8")
    (tmp_path / "play.ts").write_text(PROGRAM.replace("SPEC_TEXT", json.dumps(text)))
    run("node", TSC, "--strict", "--module", "nodenext", "--lib", "es2022", "play.ts", cwd=tmp_path)

    reference = Game(example("ashdeck"), seed=7, params={"handSize": 4})
    reference.act(reference.legal()[0])
    assert json.loads(run("node", "play.js", cwd=tmp_path)) == [2, True, reference.play()]
