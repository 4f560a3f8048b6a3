"""The Lua export's `Game` and port, as a program that uses them sees them."""

import json
import subprocess
from pathlib import Path

import pytest

from exports.luas import LUAS
from playspec._codegen.lua import write_module
from playspec.sim import Game
from playspec.spec import load
from support.games import example, spec_of
from support.paths import ROOT

VAULT = ROOT / "tests" / "formats" / "save-1.spec.json"


@pytest.fixture
def printed(tmp_path):
    """The lines that a case of game_test.lua prints, which must be the same in every Lua."""

    def run(spec, *arguments, before=""):
        (file := tmp_path / "game.lua").write_text(write_module(spec), "utf-8")
        words = ["-e", before, Path(__file__).with_name("game_test.lua"), file, *arguments]
        [out] = {subprocess.check_output([it, *words], timeout=60) for it in LUAS}
        return out.decode().splitlines()

    return run


def test_a_game_can_be_read_played_cloned_and_misused(printed):
    game = Game(example("ashdeck"), 7, {"handSize": 4}, "hard")
    game.act("endTurn")
    assert printed(example("ashdeck"), "ashdeck") == [game.replay(), game.log()]


def test_a_save_goes_on_in_lua_and_back(printed):
    spec = example("night_auction")
    game = Game(spec, 11, {"seats": 3})
    game.play("random", 4)
    as_doubles = json.dumps(json.loads(game.save(), parse_int=float), indent=1)
    game = Game.restore(spec, game.save())
    digest = game.play(seats=["random", "first", "default"], max_steps=9)
    assert printed(spec, "go_on", "\ufeff" + as_doubles) == [digest, game.save(), game.log()]


def test_an_old_save_is_lifted(printed):
    old = VAULT.with_name("save-1.older-game.json").read_text()
    assert printed(load(VAULT), "lift", old) == [Game.restore(load(VAULT), old).save()]


def test_a_fault_ends_the_run_and_an_endless_step_is_given_up(printed):
    spin = ["for i in range(99999):", " for j in range(99999):", "  for k in range(99999): n = k"]
    verbs = {"pop": {"do": ["xs.pop()"]}, "spin": {"do": spin}}
    spec = spec_of(state={"xs": "[int]", "n": "int"}, verbs=verbs)
    fast_clock = "local now = 0; function os.clock() now = now + 5; return now end"
    [digest] = printed(spec, "breaks", before=fast_clock)
    assert json.loads(digest) == {"at": "/verbs/pop/do/0", "fault": "index", "step": 1}


@pytest.mark.parametrize("lua", LUAS)
def test_the_port_answers_junk_with_errors_and_a_required_module_reads_nothing(tmp_path, lua):
    (tmp_path / "game.lua").write_text(write_module(example("ashdeck")), "utf-8")
    (tmp_path / "main.lua").write_text('print(require("game").id)')
    junk = ["nonsense", "[]", '{"cmd":"run"}', '{"cmd":"run","seed":-1,"actions":[]}', "[" * 9999]

    def run(file):
        lines = "\n".join(junk)
        return subprocess.check_output(
            [lua, file], input=lines, text=True, cwd=tmp_path, timeout=60
        )

    assert [list(json.loads(it)) for it in run("game.lua").splitlines()] == [["error"]] * len(junk)
    assert run("main.lua") == "ashdeck\n"
