"""The `checks` section."""

import json

from support.cli import playspec, write_spec

MONSTERS = {
    "params": {"limit": 9},
    "tables": {"Monster": {"columns": {"hit": "int"}, "rows": "monsters.csv"}},
    "checks": {
        "positive": "limit > 0",
        "fair": {"for": "m in Monster", "that": "60 // m.hit > 0 and m.hit <= limit"}
        | {"else": "It hits for {m.hit}."},
    },
}


def monsters(folder, rows, **more):
    (folder / "monsters.csv").write_text(f"id,hit\nrat,1\n{rows}")
    return write_spec(folder, **MONSTERS, **more)


def test_each_bad_row_is_named_at_its_line_of_the_sheet(tmp_path):
    outcome = playspec("validate", monsters(tmp_path, "ogre,12\nghost,0\n"), "--json")
    found = [(it["file"][-12:], it["line"], it["message"]) for it in outcome.json["errors"]]
    fault = "the fault division_by_zero at /checks/fair/that"
    assert outcome.status == 2
    assert found == [
        ("monsters.csv", 3, "cell A3: the check 'fair' fails for Monster.ogre: It hits for 12."),
        ("monsters.csv", 4, f"cell A4: the check 'fair' fails for Monster.ghost: {fault}"),
    ]


def test_presets_and_params_that_are_set_are_checked_too(tmp_path):
    spec = monsters(tmp_path, "ogre,9\n")
    assert playspec("validate", spec).status == 0
    assert "not true: limit > 0" in playspec("run", spec, "--set", "limit=0").err
    spec = monsters(tmp_path, "ogre,9\n", presets={"tame": {"limit": 5}})
    assert "Monster.ogre under the preset 'tame'" in playspec("validate", spec).err


def test_the_kernel_loads_a_spec_with_checks(tmp_path):
    outcome = playspec("run", monsters(tmp_path, ""), "--host", "ts", "--max-steps", 0)
    assert json.loads(outcome.out) == {"over": False, "won": False}
