"""The hand-written C# port of Ashdeck, under `check` and under NUnit."""

import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from tools.dotnet import compile_csharp

from support.cli import playspec
from support.exports import check_as_port
from support.paths import EXAMPLES

ASHDECK = EXAMPLES / "ashdeck"
NUNIT = "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll"

# Its generator is not the spec's, and it prints as it plays.
OTHER_MAIN = """
static class Other {
    static void Main() {
        PlayspecHost.Host.OwnGenerator = true;
        PlayspecHost.Host.Serve("ashdeck", () => {
            System.Console.WriteLine("a new fight");
            return new AshdeckPort.FightPort();
        });
    }
}
"""


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("csharp")
    sources = (ASHDECK / "ports" / "csharp").glob("*.cs")
    library = shutil.copy(NUNIT, folder)
    return compile_csharp(folder / "port.exe", sources, f"-r:{library}", runtime="mono")


def test_it_passes_check_with_every_ability(command):
    result = check_as_port(ASHDECK, {"mono": command}, "--seeds", "1..5")
    assert result["divergences"] + result["failures"] == []
    assert [line for line in result["not_checked"] if "mono" in line] == []


def test_a_game_may_keep_its_generator_and_print(tmp_path):
    folder = ASHDECK / "ports" / "csharp"
    fight = (folder / "Fight.cs").read_text("utf-8")
    assert "48271" in fight
    (tmp_path / "Fight.cs").write_text(fight.replace("48271", "69621") + OTHER_MAIN, "utf-8")
    sources = [
        tmp_path / "Fight.cs",
        *(folder / f"{it}.cs" for it in ("FightPort", "Host", "Json")),
    ]
    port = compile_csharp(tmp_path / "port.dll", sources, "-main:Other")
    result = check_as_port(ASHDECK, {"own": port}, "--seeds", "1", "--policy", "first")
    assert result["divergences"] + result["failures"] == []
    assert [line for line in result["not_checked"] if "its generator" in line]


def test_nunit_plays_each_recorded_case_and_fails_a_wrong_one(command, tmp_path):
    cases = tmp_path / "cases.jsonl"
    assert playspec("record", ASHDECK, "-o", cases, "--seeds", "1", "--policy", "first").status == 0
    lines = cases.read_text("utf-8").splitlines()
    wrong = next(it for it in lines if '"struck",6' in it).replace('"struck",6', '"struck",7')
    cases.write_text("\n".join([*lines, wrong]), "utf-8")
    nunit = ["nunit-console", "-nologo", "-noshadow", "-result=result.xml", command[-1]]
    environment = os.environ | {"PLAYSPEC_CASES": str(cases)}
    done = subprocess.run(nunit, cwd=tmp_path, env=environment, capture_output=True, timeout=300)
    totals = ElementTree.parse(tmp_path / "result.xml").getroot().attrib
    assert (totals["total"], totals["failures"], totals["errors"]) == (
        str(len(lines) + 1),
        "1",
        "0",
    )
    assert b"events at step" in done.stdout
