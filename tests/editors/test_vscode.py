"""The VS Code extension packs with vsce, and its grammar colours a game under VS Code's engine."""

import json
import shutil
import subprocess
import zipfile

import pytest

from support.paths import ROOT

SCOPES = """
const fs = require("fs"), textmate = require("vscode-textmate"), onig = require("vscode-oniguruma");
const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
new textmate.Registry({
  onigLib: onig.loadWASM(wasm).then(() => onig),
  loadGrammar: async () => require("./syntaxes/play.tmLanguage.json"),
}).loadGrammar("source.play").then((grammar) => {
  let stack = textmate.INITIAL;
  const found = fs.readFileSync(0, "utf8").split("\\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    return result.tokens.map((it) => [line.slice(it.startIndex, it.endIndex), it.scopes.at(-1)]);
  });
  console.log(JSON.stringify(found));
});
"""


@pytest.mark.deep
def test_it_packs_and_colours(tmp_path):
    folder = tmp_path / "extension"
    left_out = shutil.ignore_patterns("node_modules", "dist", "*.vsix")
    shutil.copytree(ROOT / "editors/vscode", folder, ignore=left_out)

    def run(program, *arguments, **options):
        command = [shutil.which(program), *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("npm", "ci", "--ignore-scripts", "--no-audit")
    run("npm", "run", "package")
    [package] = folder.glob("*.vsix")
    with zipfile.ZipFile(package) as packed:
        manifest = json.loads(packed.read("extension/package.json"))
        [grammar], [language] = (manifest["contributes"][it] for it in ("grammars", "languages"))
        for path in (manifest["main"], grammar["path"], language["configuration"]):
            assert packed.read(path.replace("./", "extension/"))

    rules = (ROOT / "examples/treasure_dive/rules.play").read_text("utf-8")
    scopes = {
        (text, scope.split(".")[0])
        for text, scope in json.loads(run("node", "-e", SCOPES, input=rules))
    }
    assert scopes >= {
        ("verb", "storage"),
        ("require", "storage"),
        ("scenario", "storage"),
        ("surface", "entity"),
        ("tone", "entity"),
        ("let", "keyword"),
        ("Find", "support"),
        ("Your net is empty.", "string"),
        ("{kept}", "variable"),
        ("## How many moves the air lasts.", "comment"),
    }
