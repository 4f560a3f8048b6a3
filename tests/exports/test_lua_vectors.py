"""The Lua export on the vectors, on generated specs and on the examples, in each Lua."""

import os

import pytest

from exports.luas import LUAS
from generated.search import sample_from, search
from playspec.conformance._ports.scenarios import scenario_runs
from playspec.spec import load
from playspec.spec._load import load_data, load_from
from support.cli import playspec
from support.exports import answers_for, check_as_port, differences, wrong_vectors
from support.paths import EXAMPLES
from support.vectors import SPEC_PATH, valid_groups

GROUPS = {f"{group.topic}:{group.name}": group for group in valid_groups()}
SLOW = ("numbers:built-ins",)
CHUNK = 100
SPECS = int(os.environ.get("GENERATED_SPECS", 1000))


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=[pytest.mark.deep] * (it in SLOW)) for it in GROUPS]
)
def test_vectors(luas, name):
    spec = load_from(SPEC_PATH, GROUPS[name].files.__getitem__)
    wrong = [
        f"{host}: {line}"
        for host, request in luas.loaded(spec)
        for line in wrong_vectors(request, spec, GROUPS[name])
    ]
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize(
    ("seed", "count"),
    [(1000, 10)]
    + [pytest.param(it, CHUNK, marks=pytest.mark.deep) for it in range(-(-SPECS // CHUNK))],
)
def test_generated_specs(luas, seed, count):
    wrong = []
    for number, sample in enumerate(map(sample_from, search(count, seed))):
        spec = load_data(sample.spec)
        answers = answers_for(sample, spec)
        for host, request in luas.loaded(spec):
            wrong += [f"spec {number}, {host}: {it}" for it in differences(request, answers)]
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


def check_export(spec_path, folder, *flags):
    file = folder / "game.lua"
    assert playspec("export", spec_path, "--to", "lua", "-o", file).status == 0
    return check_as_port(spec_path, {it: [it, file] for it in LUAS}, *flags)


def examples():
    for path in sorted(EXAMPLES.glob("*/play_spec.json")):
        name = path.parent.name
        yield pytest.param(name, marks=[pytest.mark.deep] * (name != "drift_probe"))


@pytest.mark.parametrize("name", list(examples()))
def test_an_example_passes_check_with_its_export_as_a_port(tmp_path, name):
    result = check_export(EXAMPLES / name, tmp_path, "--seeds", f"0..3,{2**53 - 1}")
    assert result["divergences"] + result["failures"] == []
    assert [line for line in result["not_checked"] if "lua" in line] == []


@pytest.mark.parametrize(
    "name", [k for k, it in GROUPS.items() if any("scenario" in c for c in it.cases)]
)
def test_the_vectors_scenarios(tmp_path, name):
    for path, text in GROUPS[name].files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, "utf-8")
    result = check_export(tmp_path / SPEC_PATH, tmp_path, "--seeds", "1", "--max-steps", "5")
    ids = [case["scenario"] for case in GROUPS[name].cases if case.get("ok")]
    # One that faults in its `given` has no state to hand to a port.
    passing = sum(run is not None for _, run in scenario_runs(load(tmp_path / SPEC_PATH), ids))
    assert result["divergences"] == []
    assert [it for it in result["failures"] if it.get("host") in LUAS] == []
    assert min(result["scenarios_run"][it] for it in LUAS) >= passing, result["not_checked"]
