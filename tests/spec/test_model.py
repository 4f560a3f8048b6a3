"""What the checked model tells the compiler and the tools."""

import pickle

import pytest

from playspec.spec import load
from playspec.spec._model import code as c
from playspec.spec._model.sections import Effects
from playspec.spec._model.types import INT, REAL
from support.loading import spec_of
from support.paths import ASHDECK


def test_a_spec_is_immutable_and_survives_pickling():
    spec = load(ASHDECK)
    with pytest.raises(AttributeError):
        spec.id = "other"
    copy = pickle.loads(pickle.dumps(spec))
    assert copy.verbs == spec.verbs
    assert copy.locate("/verbs/play/do/1").text == "energy -= card.cost"


def test_statements_carry_their_pointers():
    lines = ["# start", "if max(1,", "  2) > 1: return", "elif true:", "  return"]
    spec = spec_of(setup=lines, verbs={"go": {"do": "return"}})
    nodes = c.walk((spec.setup, spec.verbs))
    assert [node.at for node in nodes if isinstance(node, c.Branch | c.Return)] == [
        *("/setup/1", "/setup/1", "/setup/3", "/setup/4"),
        "/verbs/go/do",
    ]


def test_constants_come_in_dependency_order_cell_by_cell():
    rows = [{"id": "a", "v": "T.b.v + twice"}, {"id": "b", "v": 1}]
    spec = spec_of(
        tables={"T": {"columns": {"v": "int"}, "rows": rows}},
        records={"R": ["x: int = T.a.v"]},
        state={"r": "R"},
        derived={"twice": "T.b.v * 2", "live": "r.x"},
    )
    assert [(constant.kind, constant.name, constant.row) for constant in spec.constants] == [
        ("cell", "v", 1),
        ("derived", "twice", None),
        ("cell", "v", 0),
        ("default", "x", None),
        ("start", "r", None),
    ]


def test_effects_pass_through_calls_and_public_stops_secrets():
    spec = spec_of(
        state={"mine": {"type": "int", "hidden": True}},
        functions={
            "own": {"do": ["let xs = [1]", "xs.push(2)"]},
            "clue": {"returns": "int", "public": True, "do": "return mine"},
            "gamble": {"returns": "int", "do": "return main.roll(0, clue())"},
        },
    )
    assert spec.functions["own"].effects == Effects()
    assert spec.functions["gamble"].effects == Effects(draws=True, reads_state=True)


def test_ints_stay_ints_until_they_meet_a_real():
    one, two = c.Literal(INT, 1), c.Literal(INT, 2)
    ints = c.Arithmetic(INT, one, (("+", two),))
    expected = c.Arithmetic(REAL, c.Widen(REAL, ints), (("-", c.Literal(REAL, 0.5)),))
    assert spec_of(perceived={"p": "1 + 2 - 0.5"}).perceived["p"].value.expr == expected


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("{{a}} {} } {", ["{a} {} } {"]),
        ("it's {'}'}!", ["it's ", "}", "!"]),
        ("{{{'a'}}} {{", ["{", "a", "} {"]),
    ],
)
def test_templates(text, parts):
    found = spec_of(feedback={"e": {"text": text}}).feedback["e"].text.parts
    assert [part if isinstance(part, str) else part.value for part in found] == parts
