"""The C# export on the vectors, on generated specs and on the examples."""

import json
import os
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from tools.dotnet import RUNTIMES, compile_csharp

from generated.search import sample_from, search
from playspec._codegen import csharp
from playspec.spec._load import load_data, load_from
from support.cli import playspec
from support.exports import Driver, answers_for, check_as_port, differences, wrong_vectors
from support.paths import EXAMPLES
from support.vectors import SPEC_PATH, valid_groups

GROUPS = {f"{group.topic}:{group.name}": group for group in valid_groups()}
CHUNK = 100
SPECS = int(os.environ.get("GENERATED_SPECS", 1000))
# Those that lean most on the runtime. All take over half a minute to compile and run.
QUICK_TOPICS = {"arithmetic", "following", "migrations", "questions", "saves", "text"}
CHOICE = """
case {0}:
    blueprint = G{0}.GameBlueprint.Value;
    start = (seed, values) => new G{0}.Game(seed, new G{0}.GameParams(values));
    restore = G{0}.Game.Restore;
    break;"""


def compile_games(folder, specs, runtime):
    """One program for all, with one copy of the runtime, since the compiler is slow to start."""
    choices = "".join(map(CHOICE.format, range(len(specs))))
    select = (
        f"partial class Driver {{ void Select(long game) {{ switch (game) {{ {choices} }} }} }}"
    )
    sources = {f"G{i}": csharp.game_source(it, f"Tested.G{i}") for i, it in enumerate(specs)}
    sources["Runtime"] = csharp.runtime_source("Tested") + f"namespace Tested {{ {select} }}"
    for name, source in sources.items():
        (folder / f"{name}.cs").write_text(csharp.PRAGMAS + source, "utf-8")
    files = [Path(__file__).with_name("Driver.cs"), *(folder / f"{it}.cs" for it in sources)]
    flags = ["-define:PLAYSPEC_HOST", "-main:Tested.Driver", "-checked"]
    return compile_csharp(folder / "games.exe", files, *flags, runtime=runtime)


@contextmanager
def driving(command):
    """Gives a function that gives a game's `request`."""
    with closing(Driver(*command)) as driver:
        yield lambda game: lambda message: driver.request(message | {"game": game})


def fail_on(wrong):
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize(
    ("runtime", "topics"),
    [("mono", QUICK_TOPICS), *(pytest.param(it, None, marks=pytest.mark.deep) for it in RUNTIMES)],
)
def test_vectors(tmp_path, runtime, topics):
    groups = [it for it in GROUPS.values() if topics is None or it.topic in topics]
    assert topics is None or {it.topic for it in groups} == topics
    specs = [load_from(SPEC_PATH, it.files.__getitem__) for it in groups]
    with driving(compile_games(tmp_path, specs, runtime)) as game:
        fail_on(
            [
                f"{group.name}: {line}"
                for i, group in enumerate(groups)
                for line in wrong_vectors(game(i), specs[i], group)
            ]
        )


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(-(-SPECS // CHUNK)))
def test_generated_specs(tmp_path, seed):
    samples = list(map(sample_from, search(CHUNK, seed)))
    specs = [load_data(it.spec) for it in samples]
    with driving(compile_games(tmp_path, specs, RUNTIMES[seed % 2])) as game:
        fail_on(
            [
                f"G{i}: {line}"
                for i, pair in enumerate(zip(samples, specs, strict=True))
                for line in differences(game(i), answers_for(*pair))
            ]
        )


def check_export(spec_path, folder, runtimes, *flags):
    file = folder / "Game.cs"
    assert playspec("export", spec_path, "--to", "csharp", "-o", file).status == 0
    commands = {
        it: compile_csharp(folder / f"{it}.exe", [file], "-define:PLAYSPEC_HOST", runtime=it)
        for it in runtimes
    }
    return check_as_port(spec_path, commands, *flags)


def examples():
    yield "night_auction", ("dotnet",)
    for path in sorted(EXAMPLES.glob("*/play_spec.json")):
        yield pytest.param(path.parent.name, RUNTIMES, marks=pytest.mark.deep)


@pytest.mark.parametrize(("name", "runtimes"), list(examples()))
def test_an_example_passes_check_with_its_export_as_a_port(tmp_path, name, runtimes):
    result = check_export(EXAMPLES / name, tmp_path, runtimes, "--seeds", "1..3")
    assert result["divergences"] + result["failures"] == []
    assert [line for line in result["not_checked"] if any(it in line for it in runtimes)] == []


@pytest.mark.deep
@pytest.mark.parametrize(
    "name", [name for name, it in GROUPS.items() if any("scenario" in case for case in it.cases)]
)
def test_the_vectors_scenarios(tmp_path, name):
    for path, text in GROUPS[name].files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, "utf-8")
    flags = ["--seeds", "1", "--max-steps", "5"]
    result = check_export(tmp_path / SPEC_PATH, tmp_path, ["mono"], *flags)
    passing = sum(case["ok"] for case in GROUPS[name].cases if "scenario" in case)
    # A `given` that faults leaves no state to hand to a port.
    written = json.loads(GROUPS[name].files[SPEC_PATH]).get("scenarios", ())
    passing -= sum("given" in it and "fault" in it and "play" not in it for it in written)
    assert result["divergences"] == []
    assert [it for it in result["failures"] if it.get("host") == "mono"] == []
    assert result["scenarios_run"]["mono"] >= passing
