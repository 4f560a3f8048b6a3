"""An edited tree and the JSON that it prints are the same spec."""

import json
import random

import pytest

from generated.search import sample_from, search
from playspec._workers.node import NodeKernel
from playspec.sim._host import Session
from playspec.spec import SpecError, load
from playspec.spec._analysis import code_of, rewrite, rewrite_parts
from playspec.spec._edits import KINDS, RowNeeded, edits_of, only_play, with_cells, without_row
from playspec.spec._load import load_data, load_from
from playspec.spec._model import code as c
from playspec.spec._model.types import INT, ListType
from playspec.spec._spelling import spell
from support.loading import spec_of
from support.paths import ASHDECK

EXAMPLES = ASHDECK.parent
TRACE = {"cmd": "trace", "seed": 3, "policy": "random", "max_steps": 8}


def comparable(spec):
    """Its code, less the wording, and the type of an empty list, which its place decides."""

    def change(node):
        if isinstance(node, c.Formula | c.Action):
            return rewrite_parts(node, change).replace(text="")
        if isinstance(node, c.ListLiteral) and not node.items:
            return node.replace(type=ListType(INT))
        if isinstance(node, c.Negate) and isinstance(node.operand, c.Literal):
            return node.operand.replace(value=-node.operand.value)
        return None

    code = {owner: roots for owner, roots in code_of(spec).items() if owner.role != "trial"}
    words = [owner for owner in code if owner.section in ("feedback", "refusals")]
    return rewrite({owner: code[owner] for owner in code if owner not in words}, change)


def reloaded(edited):
    again = load_from(edited.path, edited.files.__getitem__)
    theirs, ours = comparable(again), comparable(edited)
    assert theirs.keys() == ours.keys()
    for owner, roots in ours.items():
        assert roots == theirs[owner], owner
    assert (again.params, again.metrics.keys()) == (edited.params, edited.metrics.keys())
    return again


def played(ask):
    reply = ask(TRACE)
    return "refused" if "error" in reply else json.loads(json.dumps(reply["frames"]))


def assert_plays_alike(edited, kernel):
    reloaded(edited)
    assert kernel.request({"cmd": "load", "path": edited.path, "files": edited.files})["ok"]
    # An edit may fail the spec's `checks`, which the kernel does not run.
    assert played(Session(edited.replace(checks={})).answer) == played(kernel.request)


@pytest.fixture(scope="module")
def kernel():
    with NodeKernel() as process:
        yield process


def some_of_each_kind(spec, count):
    pick = random.Random(1).sample
    edits = list(edits_of(spec))
    groups = [[edit for edit in edits if edit.kind == kind] for kind in KINDS]
    return [edit for group in groups for edit in pick(group, min(count, len(group)))]


@pytest.mark.parametrize("name", ["drift_probe", "treasure_dive", "ashdeck"])
def test_edits_of_each_kind_play_alike_from_tree_and_json(name, kernel):
    for edit in some_of_each_kind(load(EXAMPLES / name), 3):
        assert_plays_alike(edit.apply(), kernel)


@pytest.mark.deep
@pytest.mark.parametrize("name", ["drift_probe", "treasure_dive", "ashdeck", "lucky_dice"])
def test_every_edit_plays_alike_from_tree_and_json(name, kernel):
    for edit in edits_of(load(EXAMPLES / name)):
        assert_plays_alike(edit.apply(), kernel)


@pytest.mark.parametrize("count", [5, pytest.param(300, marks=pytest.mark.deep)])
def test_generated_specs_stay_valid(count):
    removed = 0
    for tape in search(count, 7):
        spec = load_data(sample_from(tape).spec)
        for edit in some_of_each_kind(spec, 1):
            reloaded(edit.apply())
        for table in spec.tables.values():
            for row in table.rows[:2]:
                try:
                    reloaded(without_row(only_play(spec), table.name, row))
                    removed += 1
                except RowNeeded:
                    continue
    assert removed


SMALL = {
    "params": {"most": {"value": 3, "max": 3}},
    "tables": {"Gem": {"columns": {"worth": "int = 2"}, "rows": ["ruby", {"id": "opal"}]}},
    "state": {"gold": "int", "secret": {"type": "int", "hidden": True}},
    "derived": {"half": "gold // 2"},
    "functions": {"worth": {"returns": "int", "do": ["gold = 0", "return Gem.opal.worth"]}},
    "verbs": {
        "go": {
            "when": "half < most and not over",
            "do": ["# pay", "let n = worth()", "if n > 1: gold += (n - 1)", "gold *= 2"],
        }
    },
    "goals": [
        {"id": "a", "when": "gold > 9", "won": True},
        {"id": "b", "when": False, "won": True},
    ],
}


def test_each_kind_is_offered_simplest_first():
    edits = list(edits_of(spec_of(**SMALL)))
    assert list(dict.fromkeys(edit.kind for edit in edits)) == list(KINDS)
    assert {(edit.kind, edit.at, edit.before, edit.after) for edit in edits} >= {
        ("cell", "/tables/Gem/rows/0/worth", "2", "3"),
        ("param", "/params/most", "3", "2"),
        ("constant", "/verbs/go/do/3", "2", "1"),
        ("comparison", "/verbs/go/when", "half < most", "half <= most"),
        ("operator", "/verbs/go/do/2", "gold += (n - 1)", "gold -= n - 1"),
        ("rounding", "/derived/half", "gold // 2", "ceil_div(gold, 2)"),
        ("negation", "/verbs/go/do/2", "n > 1", "not n > 1"),
        ("clause", "/verbs/go/when", "half < most and not over", "not over"),
        ("statement", "/verbs/go/do/3", "gold *= 2", ""),
        ("order", "/goals/0", "a, b", "b, a"),
        ("name", "/verbs/go/do/2", "n", "secret"),
    }


def test_no_edit_breaks_a_rule_of_the_language():
    edits = list(edits_of(spec_of(**SMALL)))
    offered = {(edit.at, edit.before, edit.after) for edit in edits}
    assert not offered & {
        ("/params/most", "3", "4"),
        ("/derived/half", "gold", "half"),
        ("/verbs/go/when", "half", "secret"),
        ("/verbs/go/do/1", "let n = worth()", ""),
        ("/functions/worth/do/1", "return Gem.opal.worth", ""),
    }
    for edit in edits:
        reloaded(edit.apply())


def test_a_constant_can_take_any_value_and_lines_keep_their_place():
    spec = spec_of(**SMALL)
    edit = next(it for it in edits_of(spec, kinds=["constant"]) if it.at == "/verbs/go/do/3")
    edited = edit.with_value(-40).apply()
    lines = ["", "let n = worth()", "if n > 1: gold += n - 1", "gold *= -40"]
    assert edited.flattened["verbs"]["go"]["do"] == lines
    assert edited.locate(edit.at).line == spec.locate(edit.at).line
    assert spec.flattened["verbs"]["go"]["do"] == SMALL["verbs"]["go"]["do"]


def test_a_cell_is_set_in_one_row_only():
    spec = spec_of(**SMALL)
    edited = reloaded(with_cells(spec, {"Gem.ruby.worth": -7}))
    assert [spell(it.expr) for it in edited.tables["Gem"].columns["worth"].cells] == ["-7", "2"]
    with pytest.raises(SpecError, match=r"did you mean 'Gem\.ruby\.worth'"):
        with_cells(spec, {"Gem.rubi.worth": 1})
    with pytest.raises(SpecError, match="holds int, and cannot be true"):
        with_cells(spec, {"Gem.ruby.worth": True})


def game_with(lines):
    return spec_of(
        tables={
            "Gem": {
                "columns": {"worth": "int = 2", "next": "[Gem] = []", "twin": "Gem = Gem.ruby"},
                "rows": [{"id": "ruby", "worth": 5}, {"id": "opal", "next": ["ruby", "opal"]}],
            }
        },
        records={"Slot": ["gem: Gem"]},
        state={"n": "int", "bag": "[Gem] = [Gem.ruby, Gem.opal]", "seen": "{Gem: int}", "g": "Gem"}
        | {"held": "Gem = Gem.ruby", "slot": "Slot = Slot(gem=Gem.ruby)"},
        functions={
            "prize": {"returns": "Gem", "do": ["if n == 0: return Gem.ruby", "return Gem.opal"]},
            "has": {"args": ["it: Gem"], "returns": "bool", "do": "return it in bag"},
            "gain": {"args": ["it: Gem", "k: int"], "do": ["bag.push(it)", "n += k"]},
        },
        setup=lines,
        digest={"n": "n"},
    )


@pytest.mark.parametrize(
    ("lines", "n"),
    [
        (["n = int(Gem.ruby == g) + 2 * int(g != Gem.ruby) + 4 * int(g == Gem.opal)"], 6),
        (["if Gem.ruby in bag: g = Gem.ruby", "elif Gem.ruby not in bag: n = 1"], 1),
        (["n = count(bag, Gem.ruby) * Gem.ruby.worth + index(bag, Gem.ruby)"], -1),
        (["bag.push(Gem.ruby)", "n = len(bag) + len(Gem.opal.next)"], 2),
        (["seen[Gem.ruby] += 3", "seen[Gem.opal] += 4", "n = seen[Gem.ruby] + seen[g]"], 4),
        (["if has(Gem.ruby) and int(Gem.ruby) > 0: n = 1", "else: n = 2"], 2),
        (["gain(Gem.ruby, 10)", "n += len(bag)"], 11),
        (["for it in [Gem.ruby] + repeat(Gem.ruby, max(1, 2)): n += it.worth"], 0),
        (["let it = Gem.ruby", "n = 3 if it in bag else len([Slot(gem=it), Slot()])"], 1),
        (["if not Gem.ruby in bag:", "  n = 8", "  return", "g = Gem.ruby"], 8),
        (["g = Gem.ruby", "n = g.worth"], 2),
        (["n = int(main.pick(Gem) != Gem.ruby)"], 1),
        (["n = int(Gem.ruby.id == 'ruby') + int(text(Gem.ruby) == g.id) + int(Gem.ruby)"], 1),
        (["n = int(int(g) == int(Gem.ruby)) + 2 * int(int(Gem.ruby) < int(g) < 5)"], 2),
        (["n = int(int(g) <= int(Gem.ruby)) + 2 * int(int(g) >= int(Gem.ruby))"], 2),
        (["n = len([Gem.ruby for i in range(3)] + bag)"], 1),
        (["let best = Gem.ruby", "if n > 0: best = g", "n = best.worth"], 2),
        (["g = Gem.ruby if main.chance(1, 2) else Gem.opal", "n = g.worth"], 2),
        (["n = prize().worth + held.worth + Gem.opal.twin.worth + slot.gem.worth"], 8),
    ],
)
def test_a_row_can_go_however_it_is_mentioned(lines, n, kernel):
    edited = without_row(only_play(game_with(lines)), "Gem", "ruby")
    assert_plays_alike(edited, kernel)
    assert json.loads(Session(edited).answer(TRACE)["frames"][0]["digest"])["n"] == n


@pytest.mark.parametrize("line", ["n = [4, 5][int(Gem.ruby)]", "seen[Gem.ruby] = main.roll(1, 2)"])
def test_a_line_that_needs_the_row_is_named(line):
    with pytest.raises(RowNeeded) as raised:
        without_row(only_play(game_with(["n = 1", line])), "Gem", "ruby")
    assert raised.value.at == "/setup/1"
