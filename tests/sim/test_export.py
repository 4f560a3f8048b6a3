import ast
import json
import runpy
import shlex
import subprocess
import sys

import pytest

from playspec._workers.node import find_node
from playspec.sim import Game
from playspec.sim._export import export_python
from playspec.spec import load
from support.cli import playspec
from support.games import example, spec_of
from support.paths import EXAMPLES, ROOT

VAULT = ROOT / "tests" / "formats" / "save-1.spec.json"

CLASHING = spec_of(
    tables={"Game": ["class", "None"], "Rows": {"columns": {"ids": "int = 1"}, "rows": ["a"]}},
    records={"Event": ["list: [int]", "self: Game", 'class: text = \'"""\\n\''], "Any": []},
    state={"len": "[Event]", "checked": "int", "events": "Any", "main_": "int", "print": "bool"},
    functions={
        "build": {"args": ["next: int"], "returns": "int", "do": "return next + Rows.a.ids"}
    },
    verbs={
        "lambda": {
            "args": ["from in Game"],
            "do": ["len.push(Event(self=from))", "checked = build(main.roll(1, len(len)))"],
        }
    },
    policies={
        "deep": [" " * level + "if steps > 0:" for level in range(30)]
        + [" " * 30 + "choose lambda(Game.None)", "choose first"]
    },
)


def exported(folder, spec):
    path = folder / f"{spec.id}_game.py"
    path.write_text(export_python(spec), "utf-8")
    return path


@pytest.mark.parametrize("spec", [CLASHING, load(VAULT), example("ashdeck")], ids=lambda it: it.id)
def test_an_exported_game_plays_as_the_reference_does(tmp_path, spec):
    module = runpy.run_path(exported(tmp_path, spec))
    ours, theirs = Game(spec, 5), module["Game"](5)
    assert theirs.act(theirs.legal()[0]) == ours.act(ours.legal()[0])
    theirs = module["Game"].restore(theirs.save())
    assert theirs.play("random", 30) == ours.play("random", 30)
    assert theirs.save() == ours.save()


def test_an_export_takes_params_lifts_saves_and_places_faults(tmp_path):
    module = runpy.run_path(exported(tmp_path, example("ashdeck")))
    assert module["Game"](params={"handSize": 2}, preset="hard").state["enemyHp"] == 100
    with pytest.raises(ValueError, match="at most 10"):
        module["Game"](params={"handSize": 11})

    old = VAULT.with_name("save-1.older-game.json").read_text()
    module = runpy.run_path(exported(tmp_path, load(VAULT)))
    assert module["Game"].restore(old).save() == Game.restore(load(VAULT), old).save()

    faulty = spec_of(state={"xs": "[int]"}, verbs={"go": {"do": ["xs.clear()", "xs.pop()"]}})
    module = runpy.run_path(exported(tmp_path, faulty))
    with pytest.raises(module["Fault"], match="index fault at /verbs/go/do/1 in step 1"):
        module["Game"]().play()


def test_exports_need_only_the_standard_library_and_pass_mypy(tmp_path):
    examples = [load(path) for path in sorted(EXAMPLES.glob("*/play_spec.json"))]
    paths = [exported(tmp_path, spec) for spec in (CLASHING, load(VAULT), *examples)]
    for node in ast.walk(ast.parse(paths[0].read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            name = getattr(node, "module", node.names[0].name)
            assert name.partition(".")[0] in sys.stdlib_module_names
    command = [sys.executable, "-m", "mypy", "--strict", *paths]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout


def check_as_port(name, *command):
    host = f"export={shlex.join(map(str, command))}"
    flags = ["--hosts", "py", "--host", host, "--seeds", "1..10", "--json"]
    result = playspec("check", EXAMPLES / name, *flags)
    assert result.status == 0, result.out + result.err
    assert "export" in result.json["specs"][0]["hosts"]


@pytest.mark.parametrize("name", ["ashdeck", "drift_probe"])
def test_check_tests_the_python_export_as_a_host(tmp_path, name):
    path = tmp_path / "game.py"
    assert playspec("export", EXAMPLES / name, "--to", "python", "-o", path).status == 0
    check_as_port(name, sys.executable, "-I", "-S", path)


TYPESCRIPT_HOST = """
import { createInterface } from "node:readline";
import { answerRequest } from "./game.ts";

createInterface({ input: process.stdin }).on("line", (line) => console.log(answerRequest(line)));
"""


@pytest.mark.parametrize("name", ["ashdeck", "drift_probe"])
def test_check_tests_the_typescript_export_as_a_host(tmp_path, name):
    exporting = playspec(
        "export", EXAMPLES / name, "--to", "typescript", "-o", tmp_path / "game.ts"
    )
    assert exporting.status == 0
    (tmp_path / "host.ts").write_text(TYPESCRIPT_HOST)
    bundle = ["--bundle", "--platform=node", "--outfile=host.cjs", "--log-level=warning"]
    esbuild = ROOT / "node_modules" / ".bin" / "esbuild"
    subprocess.run([esbuild, "host.ts", *bundle], cwd=tmp_path, check=True, timeout=60)
    check_as_port(name, find_node(), tmp_path / "host.cjs")


def test_the_python_export_answers_junk_with_errors(tmp_path):
    requests = ["nonsense", "[]", '{"cmd":"run"}', '{"cmd":"run","seed":-1,"actions":[]}']
    command = [sys.executable, exported(tmp_path, example("ashdeck"))]
    out = subprocess.check_output(command, input="\n".join(requests), text=True, timeout=60)
    assert [list(json.loads(line)) for line in out.splitlines()] == [["error"]] * len(requests)


def test_export_does_not_overwrite_a_spec(tmp_path):
    path = tmp_path / "play_spec.json"
    path.write_bytes(VAULT.read_bytes())
    assert playspec("export", path, "--to", "python", "-o", path).status == 2
    assert path.read_bytes() == VAULT.read_bytes()


def test_export_reports_its_file_as_json(tmp_path):
    path = tmp_path / "game.py"
    report = playspec("export", EXAMPLES / "ashdeck", "--to", "python", "-o", path, "--json").json
    assert report == {"format": 1, "file": str(path), "bytes": len(path.read_bytes())}


def test_an_exported_game_can_be_cloned(tmp_path):
    game = runpy.run_path(exported(tmp_path, example("ashdeck")))["Game"](5)
    before = game.save()
    assert game.clone().play() == game.clone().play() == Game(example("ashdeck"), 5).play()
    assert game.save() == before
