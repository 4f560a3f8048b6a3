"""Two ports, and no spec."""

import shlex

import pytest

from support.cli import playspec
from support.ports import counter_command, lua_port

PARAMS = "energyPerTurn=3 handSize=5 enemyStartHp=50 enemyAttack=9 playerStartHp=70 turnLimit=10"


def compare(tmp_path, *edits, first=(), params=PARAMS):
    flags = [word for setting in params.split() for word in ("--set", setting)]
    for name, changes in (("a", first), ("b", edits)):
        (tmp_path / name).mkdir()
        flags += ["--host", f"{name}={shlex.join(lua_port(tmp_path / name, *changes))}"]
    return playspec("compare", *flags, "--game", "ashdeck", "--seeds", "1..2", "--json")


def test_ports_that_agree(tmp_path):
    result = compare(
        tmp_path,
        ('"events", "save", ', '"save", '),
        ("can = can }", 'can = can, generator = "own" }'),
    )
    assert (result.status, result.json["runs"], result.json["divergences"]) == (0, 2, [])
    assert result.json["compared"]["b"] == ["refuse", "legal", "save", "draws", "trace"]
    assert [gap for gap in result.json["not_checked"] if "events" in gap]


@pytest.mark.parametrize(
    ("edit", "field", "actions"),
    [
        (("self.turn = self.turn + 1", "self.turn = 2"), "turn", [["endTurn"]] * 2),
        (('"attacked", wound', '"attacked", 0'), "events", [["endTurn"]]),
        (("over = self.over, won", "over = false, won"), None, None),
        (("if not self:can_end_turn() then", "if false then"), "refused", None),
    ],
    ids=["digest", "event", "save", "illegal action"],
)
def test_a_difference_is_found_and_shrunk(tmp_path, edit, field, actions):
    result = compare(tmp_path, edit)
    found = result.json["divergences"][0]
    assert (result.status, found["host"], found["repeats"]) == (1, "b", True)
    assert found["field"] == field if field else "reload" in found["note"]
    assert actions in (None, found["actions"])


def test_ports_that_break_alike_have_not_agreed(tmp_path):
    result = compare(tmp_path, params="")
    assert (result.status, result.json["divergences"][0]["field"]) == (1, "error")


def test_the_first_port_must_list_its_actions():
    hosts = [
        word for name in "ab" for word in ("--host", f"{name}={shlex.join(counter_command())}")
    ]
    result = playspec("compare", *hosts)
    assert (result.status, '"legal"' in result.err) == (2, True)
    assert playspec("compare", *hosts[:2]).status == 2
