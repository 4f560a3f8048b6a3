"""A changed copy of state that is never stored back gets a warning, and a sketch does not."""

import pytest

from support.loading import spec_of

GAME = {
    "records": {"Enemy": ["hp: int = 5", "tags: [int]"]},
    "state": {"foes": "[Enemy] = [Enemy()]", "boss": "Enemy", "board": "[int] = [0]", "n": "int"},
    "feedback": {"died": {"args": ["who: Enemy"]}},
    "functions": {
        "isDead": {"args": ["it: Enemy"], "returns": "bool", "do": "return it.hp <= 0"},
        "crown": {"args": ["it: Enemy"], "do": "boss = it"},
        "wouldDie": {"returns": "bool", "do": ["let e = boss", "e.hp -= 6", "return e.hp <= 0"]},
    },
}


def warned_at(*lines):
    return [it.at for it in spec_of(**GAME, verbs={"go": {"do": list(lines)}}).warnings]


@pytest.mark.parametrize(
    "lines",
    [
        ("let e = foes[0]", "e.hp -= 6"),
        ("let e = foes[0]", "e.hp -= 6", "if e.hp <= 0: emit died(e)"),
        ("let e = boss", "e.hp -= 6", "if isDead(e): n += e.hp"),
        ("let e = boss", "e.tags.push(1)", "n = len(e.tags)"),
        ("let all = foes", "all[0].hp = 1", "n = all[0].hp"),
    ],
)
def test_a_lost_write_gets_one_warning_at_its_line(lines):
    assert warned_at(*lines) == ["/verbs/go/do/1"]


@pytest.mark.parametrize(
    "lines",
    [
        ("let e = foes[0]", "e.hp -= 6", "foes[0] = e"),
        ("let e = foes[0]", "e.hp -= 6", "foes[0].hp = e.hp"),
        ("let e = boss", "e.hp = 1", "foes.push(e)"),
        ("let e = foes[0]", "e.hp = 1", "crown(e)"),
        ("let e = Enemy()", "e.hp = 1", "n = e.hp"),
        ("let left = n", "left -= 1", "board[0] = left"),
        ("let tried = board", "tried[0] = 1", "n = sum(tried)"),
        ("let pile = board", "n = pile.pop()", "n += pile[0]"),
    ],
)
def test_a_copy_that_is_stored_or_only_a_sketch_gets_none(lines):
    assert warned_at(*lines) == []
