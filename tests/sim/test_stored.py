"""Saves and replays: between hosts, between processes, and when they are wrong."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from playspec._workers.node import NodeKernel
from playspec.sim import Game, SaveError
from playspec.sim._program import bind
from playspec.sim._runs import trace
from playspec.sim._stored import read_replay, read_save_file
from playspec.spec import SpecError, load
from support.cli import playspec
from support.games import example
from support.paths import EXAMPLES

FORMATS = Path(__file__).parents[1] / "formats"
VAULT = FORMATS / "save-1.spec.json"
SAVE = FORMATS / "save-1.json"
REPLAY = FORMATS / "replay-1.json"
SPEC = load(VAULT)


def test_the_sample_replay_reaches_the_sample_save():
    replay = read_replay(REPLAY, SPEC)
    game = Game(SPEC, replay.seed, replay.params)
    for action in replay.actions:
        game.act(action)
    assert game.replay() == REPLAY.read_text("utf-8").strip()
    assert game.save() == read_save_file(SAVE, SPEC).save() == SAVE.read_text("utf-8").strip()


@pytest.mark.parametrize(
    ("seven", "fits"),
    [
        *((text, True) for text in ("7.0", "0.7e1", "700E-2", "7e+0")),
        *((text, False) for text in ("7.5", "7.0000000000000001", "7e-400", "7e300")),
    ],
)
def test_a_whole_number_may_be_written_as_a_double(tmp_path, seven, fits):
    clean = SAVE.read_text("utf-8").strip()
    save = json.dumps(json.loads(clean, parse_int=float)).replace('"seed": 7.0', f'"seed": {seven}')
    (tmp_path / "save.json").write_text(save)
    with closing(NodeKernel()) as kernel:
        kernel.load(SPEC)
        run = {"cmd": "trace", "seed": 7, "params": {}, "actions": [], "save": save}
        assert (kernel.request(run).get("save") == clean) == fits
    if fits:
        assert Game.restore(SPEC, save).save() == Game.restore(SPEC, json.loads(save)).save()
        assert read_save_file(tmp_path / "save.json", SPEC).save() == clean
    else:
        with pytest.raises(SpecError, match="expected an integer"):
            read_save_file(tmp_path / "save.json", SPEC)


def test_a_restored_game_has_no_replay():
    with pytest.raises(SaveError):
        read_save_file(SAVE, SPEC).replay()


@pytest.mark.parametrize("name", ["ashdeck", "drift_probe", "dice_house"])
def test_a_save_from_any_step_goes_on_in_the_other_host(name):
    spec = example(name)
    machine = bind(spec)
    run = {"cmd": "trace", "seed": 7, "params": {}, "policy": "random"}
    whole = trace(machine, 7, policy="random", max_steps=25)
    with closing(NodeKernel()) as kernel:
        kernel.request({"cmd": "load", "spec": dict(spec.flattened)})
        for step in range(whole["steps"] + 1):
            save = trace(machine, 7, policy="random", max_steps=step)["save"]
            assert kernel.request({**run, "max_steps": step})["save"] == save
            assert kernel.request({**run, "max_steps": 25, "save": save})["save"] == whole["save"]
            game = Game.restore(spec, save)
            game.play("random", 25)
            assert game.save() == whole["save"]


def test_nothing_depends_on_the_hash_seed():
    program = f"""
from playspec.sim import Game
from playspec.sim._export import export_python
from playspec.spec import load
for path in {[str(VAULT), str(EXAMPLES / "drift_probe")]}:
    game = Game(load(path))
    print(ascii((game.play("random", 20), game.save(), export_python(load(path)))))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def changed(path, at, value):
    stored = json.loads(path.read_text("utf-8"))
    *parents, last = [int(it) if it.isdigit() else it for it in at.split("/")[1:]]
    holder = stored
    for key in parents:
        holder = holder[key]
    holder[last] = value
    return stored


@pytest.mark.parametrize(
    ("at", "value"),
    [
        ("/format", "playspec-save/2"),
        ("/spec", "other"),
        ("/version", 3),
        ("/version", True),
        ("/seed", 2**53),
        ("/steps", -1),
        ("/over", 0),
        ("/won", True),
        ("/extra", 1),
        ("/params/luck", 99),
        ("/streams/main", 0),
        ("/streams/main", 2147483647),
        ("/state", []),
        ("/state/coins", True),
        ("/state/coins", 2**53),
        ("/state/coins", "3"),
        ("/state/unheard", 1),
        ("/state/note", None),
        ("/state/finds/0/gem", "coal"),
        ("/state/finds/0/colour", 1),
        ("/state/tally/coal", 1),
        ("/noted/digsOnlyRise", "1"),
    ],
)
def test_a_bad_save_is_refused_at_its_place(tmp_path, at, value):
    path = tmp_path / "save.json"
    path.write_text(json.dumps(changed(SAVE, at, value), indent=1))
    with pytest.raises(SpecError) as error:
        read_save_file(path, SPEC)
    [problem] = error.value.errors
    assert (problem.file, problem.at) == (str(path), at)
    assert at.rpartition("/")[2] in path.read_text().split("\n")[problem.line - 1]


@pytest.mark.parametrize(
    "save",
    [
        "",
        "[]",
        "[" * 100_000,
        b"\xff\xfe\x00",
        SAVE.read_text("utf-8")[:-20],
        SAVE.read_text("utf-8").replace('"seed":7', '"seed":7,"seed":8'),
        SAVE.read_text("utf-8").replace('"seed":7', '"seed":' + "9" * 5000),
        changed(SAVE, "/state/coins", -1),
        changed(SAVE, "/state/note", "\ud800"),
        changed(SAVE, "/state/finds", [{}] * 100_001),
        changed(SAVE, "/noted/digsOnlyRise", 99),
        None,
    ],
    ids=lambda _: "",
)
def test_a_broken_save_is_a_save_error(save):
    with pytest.raises(SaveError):
        Game.restore(SPEC, save)


PLACES = [f"/{key}" for key in json.loads(SAVE.read_text("utf-8"))] + [
    f"/state/{key}" for key in ("coins", "finds", "finds/0", "tally", "note")
]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "opal", "main"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["main", "gem", "luck", "opal", "a/b"]), inner, max_size=2
        )
    ),
)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(PLACES), ANY_JSON)
def test_any_save_is_refused_or_can_be_saved_again(at, value):
    try:
        game = Game.restore(SPEC, changed(SAVE, at, value))
    except SaveError:
        return
    assert Game.restore(SPEC, game.save()).save() == game.save()


@pytest.mark.parametrize(
    ("at", "value"),
    [
        ("/format", "playspec-save/1"),
        ("/spec", "other"),
        ("/seed", -1),
        ("/params/luck", False),
        ("/params/lock", 1),
        ("/actions", {}),
        ("/actions/1", "dig()"),
        ("/actions/0/1", None),
    ],
)
def test_a_bad_replay_is_refused_at_its_place(tmp_path, at, value):
    path = tmp_path / "replay.json"
    path.write_text(json.dumps(changed(REPLAY, at, value)))
    with pytest.raises(SpecError) as error:
        read_replay(path, SPEC)
    assert error.value.errors[0].at == at


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, encoding):
    for sample, read in ((SAVE, lambda *it: read_save_file(*it).save()), (REPLAY, read_replay)):
        path = tmp_path / "存档 1.json"
        text = json.dumps(json.loads(sample.read_text("utf-8")), indent="\t", ensure_ascii=False)
        path.write_text(text, encoding, newline="\r\n")
        assert read(path, SPEC) == read(sample, SPEC)


def test_migrate_lifts_an_old_save(tmp_path):
    old = FORMATS / "save-1.older-game.json"
    lifted = playspec("migrate", VAULT, old)
    assert lifted.status == 0
    save = json.loads(lifted.out)
    assert (save["version"], save["state"]["coins"]) == (2, 7)
    assert save["state"]["finds"] == [{"carats": 2, "gem": "opal"}]
    assert playspec("migrate", VAULT, old, "--json").json["save"] == save
    assert playspec("migrate", VAULT, old, "-o", tmp_path / "new.json").out == ""
    assert (tmp_path / "new.json").read_text("utf-8") == lifted.out


def test_migrate_leaves_a_save_that_it_cannot_lift(tmp_path):
    path = tmp_path / "save.json"
    text = json.dumps(changed(SAVE, "/version", 9))
    path.write_text(text)
    result = playspec("migrate", VAULT, path, "-o", path)
    assert (result.status, path.read_text()) == (2, text)
    assert "newer" in result.err
