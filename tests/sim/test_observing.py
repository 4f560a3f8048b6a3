"""Observers, sources of chance and snapshots: what the analyses build on."""

import pytest

from playspec.sim import Fault
from playspec.sim._chance import Source
from playspec.sim._observer import Observer
from playspec.sim._program import bind, reachable_lines
from playspec.sim._runs import batch
from support.games import example, spec_doing, spec_of


class Diary(Observer):
    def __init__(self):
        self.heard = {}
        for kind in ("step", "line", "rule", "goal", "row", "event", "write"):
            self.heard[kind] = []
            setattr(self, kind, lambda *args, kind=kind: self.heard[kind].append(args))


FIGHT = spec_of(
    tables={"Kind": ["rat", "bat"]},
    records={"Enemy": ["hp: int = 3"]},
    state={"enemies": "[Enemy]", "slain": "{Kind: int}"},
    setup="enemies.push(Enemy())",
    verbs={
        "hit": {
            "args": ["kind in Kind"],
            "do": [
                "let i = len(enemies) - 1",
                "if i > 0: return",
                "elif i == 0: enemies[i].hp -= 3",
                "emit fell(kind)",
            ],
        }
    },
    feedback={"fell": {"args": ["what: Kind"]}},
    rules=[
        {"id": "never", "on": "fell", "when": "false", "do": "enemies.clear()"},
        {"id": "count", "on": "fell", "do": "slain[what] += 1"},
    ],
    goals=[{"id": "done", "when": "enemies[0].hp == 0", "won": True}],
)


def test_an_observer_hears_the_whole_run():
    diary = Diary()
    machine = bind(FIGHT, observer=diary)
    machine.start(1)
    machine.act(("hit", "bat"))
    heard = diary.heard
    assert heard["step"] == [(0, None), (1, ("hit", "bat"))]
    assert heard["rule"] == [("never", False), ("count", True)]
    assert heard["goal"] == [("done", False), ("done", True)]
    assert heard["row"] == [("Kind", "bat")]
    assert heard["event"] == [("/verbs/hit/do/3", ["fell", "bat"])]
    assert heard["write"] == [
        ("/setup", ("enemies",), None),
        ("/verbs/hit/do/2", ("enemies", 0, "hp"), 0),
        ("/rules/1/do", ("slain", "bat"), 1),
        ("/goals/0", ("won",), True),
        ("/goals/0", ("over",), True),
    ]
    unreached = set(reachable_lines(FIGHT)) - {at for (at,) in heard["line"]}
    assert unreached == {"/rules/0/do", "/verbs/hit/args/0"}


@pytest.mark.parametrize("name", ["ashdeck", "drift_probe"])
def test_an_observer_and_the_plain_source_change_nothing(name):
    spec = example(name)
    plain = batch(bind(spec), range(20), "random", hashed=True)
    watched = bind(spec, source=Source(), observer=Diary())
    assert batch(watched, range(20), "random", hashed=True) == plain


class Loaded(Source):
    def roll(self, stream, low, high):
        return high if stream.name == "loot" else super().roll(stream, low, high)


def test_a_source_answers_only_valid_draws():
    lines = ["n = loot.roll(steps, 1) * 10 + main.roll(1, 6)"]
    machine = bind(spec_doing(*lines, random={"streams": ["loot"]}), source=Loaded())
    machine.start(1)
    machine.act(("go",))
    assert machine.state() == {"n": 12}
    with pytest.raises(Fault, match="domain"):
        machine.act(("go",))


def test_one_stream_can_be_seeded_apart():
    machine = bind(spec_doing(random={"streams": ["loot"]}))
    machine.start(5, {"loot": 77})
    assert machine.full_state()["streams"] == {"loot": 77, "main": 5}


def test_a_snapshot_is_hashable_and_can_be_gone_back_to_twice():
    machine = bind(FIGHT)
    machine.start(1)
    before, snapshot = machine.full_state(), machine.snapshot()
    ends = set()
    for kind in ("rat", "bat", "rat"):
        machine.restore(snapshot, 0)
        assert machine.full_state() == before
        machine.act(("hit", kind))
        ends.add(machine.snapshot())
    assert len(ends) == 2
