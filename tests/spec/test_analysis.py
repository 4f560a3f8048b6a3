"""The walker, the table of sections, spans and the printer."""

from typing import get_args

import pytest

from generated.search import sample_from, search
from playspec.spec._analysis import SETUP, Analysis, Owner, code_of, rewrite, rewrite_code, walk
from playspec.spec._load import load_data, load_partly
from playspec.spec._model import code as c
from playspec.spec._spans import Position, definition_of, name_span, site_at, span_of
from playspec.spec._spelling import spell
from support.loading import spec_of, spec_text, written_at


def test_the_unions_name_every_kind_of_node():
    assert set(get_args(c.AnyExpr)) == set(c.Expr.__subclasses__())
    assert set(get_args(c.AnyStatement)) == set(c.Statement.__subclasses__())


def test_the_table_of_sections_reaches_all_code():
    def code_in(root):
        return {id(node) for node in walk(root) if isinstance(node, c.Expr | c.Statement)}

    for tape in search(15, 3):
        spec = load_data(sample_from(tape).spec)
        assert code_in(code_of(spec)) == code_in(spec.field_values())


def test_a_rewrite_splices_statements_and_keeps_the_rest():
    spec = spec_of(state={"n": "int = 1"}, setup=["n = 1", "if n > 0: return"])

    def change(node):
        if isinstance(node, c.Assign):
            return node, node
        return node.replace(value=5) if node == spec.state["n"].start.expr else None

    changed = rewrite_code(spec, lambda _, root: rewrite(root, change))
    assert spell(changed.setup) == "n = 1\nn = 1\nif n > 0:\n  return"
    assert changed.setup[2] is spec.setup[1]
    assert [spell(it.value.expr) for it in changed.constants] == ["5"]


def test_facts_pass_through_everything_that_is_used():
    rows = [{"id": "a", "v": "T.b.v + size"}, {"id": "b", "v": 1}]
    spec = spec_of(
        params={"size": 1, "idle": 2},
        tables={"T": {"columns": {"v": "int"}, "rows": rows}},
        state={"x": "int", "y": "int", "pile": "[int]", "z": "int"},
        derived={"twice": "y * T.a.v + steps"},
        functions={"deal": {"do": ["let k = main.bag(pile, [1])", "x = twice + k"]}},
        setup=["let mine = [1]", "if true:", "  deal()", "  mine.push(mine[0])"],
    )
    analysis = Analysis(spec)
    facts = analysis.facts(SETUP)
    assert (facts.reads, facts.writes) == ({"y", "pile"}, {"x", "pile"})
    assert (facts.params, facts.cells, facts.run) == ({"size"}, {"T.v"}, {"steps"})
    assert analysis.changed_by(spec.setup[1]) == {"x", "pile", "mine"}
    assert analysis.routines == [Owner("derived", "twice"), Owner("functions", "deal")]


@pytest.mark.parametrize(
    "text",
    [
        "1 - (2 - 3) * -(4 // (5 % 6)) + --7",
        "(1 if true else 2) if not (true or false) and (1 < 2) == true else 3",
        "[x for i, x in ([1] if true else [2]) + [3] if x not in [i]][0]",
        "'it\\'s \\\\ \\n' + text(1 < 2 <= 3)",
    ],
)
def test_an_expression_is_printed_as_it_was_written(text):
    assert spell(spec_of(derived={"d": text}).derived["d"].value.expr) == text


def test_spans_take_in_their_brackets_and_keywords():
    lines = ["if (1 + 2) * f() > 0: let xs = [(3), # (", "  4]"]
    spec = spec_of(functions={"f": {"returns": "int", "do": "return 1"}}, setup=lines)
    spans = [span for node in walk(spec.setup) if (span := span_of(spec, node))]
    assert [" ".join(span.text.split()) for span in spans] == [
        *("if (1 + 2) * f() > 0", "(1 + 2) * f() > 0", "(1 + 2) * f()", "1 + 2", "1", "2", "f()"),
        *("0", "let xs = [(3), 4]", "[(3), 4]", "3", "4"),
    ]
    assert spans[-3][:2] == (("/setup/0", 31), ("/setup/1", 4))


def test_spans_do_not_make_equal_code_differ():
    derived = spec_of(derived={"a": "1+2", "b": " (1) + 2"}).derived
    assert len({derived["a"].value.expr, derived["b"].value.expr}) == 1


SHOP = {
    "tables": {"Gem": {"columns": {"cost": "int = 1"}, "rows": ["ruby"]}},
    "state": {"gold": "int"},
    "feedback": {"paid": {"args": ["sum: int"], "text": "it's {sum}"}},
    "verbs": {
        "buy": {
            "args": ["gem in Gem"],
            "do": ["let due = gem.cost + Gem.ruby.cost", "gold -= due", "emit paid(due)"],
        }
    },
}


@pytest.mark.parametrize(
    ("at", "offset", "word", "definition"),
    [
        ("/verbs/buy/do/0", 10, "gem", "gem in Gem"),
        ("/verbs/buy/do/0", 15, "cost", '"cost": '),
        ("/verbs/buy/do/0", 26, "ruby", '"ruby"'),
        ("/verbs/buy/do/1", 0, "gold", '"gold": '),
        ("/verbs/buy/do/1", 9, "due", "due = gem"),
        ("/verbs/buy/do/2", 6, "paid", '"paid": '),
        ("/feedback/paid/text", 7, "sum", "sum: int"),
    ],
)
def test_from_a_place_to_its_definition(at, offset, word, definition):
    spec = spec_of(**SHOP)
    node = site_at(spec, Position(at, offset)).node
    assert name_span(spec, node).text == word
    assert written_at(spec_text(**SHOP), definition_of(spec, node)).startswith(definition)


def test_a_spec_with_errors_keeps_what_is_sound():
    text = spec_text(**SHOP, setup=["gold = ", "gold = nothing + 1", "gold += 2"], rules=3)
    spec, errors = load_partly("a.json", {"a.json": text}.__getitem__)
    assert [error.at for error in errors] == ["/setup/0", "/setup/1", "/rules"]
    node = site_at(spec, Position("/setup/2", 1)).node
    assert (node.name, str(node.type)) == ("gold", "int")
    assert load_partly("a.json", {"a.json": "{"}.__getitem__).spec is None
