"""Every edit that may explain a port can be built, and plays the same in a build of many."""

import random

import pytest

from generated.search import sample_from, search
from playspec.conformance._cases import make_case
from playspec.conformance._likely_edit.habits import habits
from playspec.conformance._likely_edit.trial import Player
from playspec.sim._program import blueprint_of
from playspec.spec import load
from playspec.spec._edits import KINDS, Catalogue, Switched
from playspec.spec._load import load_data
from support.paths import EXAMPLES

EVERY_KIND = (*(it for it in KINDS if it != "param"), "slip", "mix-up", "shared", "addition")
LISTS = ("legal", "events", "asked")
# Its calls that change something give ints, and may not be made part of a sum.
PILE = {
    "state": {"pile": "[int] = [1, 2, 3, 4]", "rest": "[int]", "score": "int"},
    "functions": {"top": {"returns": "int", "do": ["score += 1", "return pile.pop()"]}},
    "verbs": {
        "turn": {"when": "len(pile) > 1", "do": ["let n = pile.take(0)", "score += top()"]},
        "fill": {"do": ["pile.push(main.bag(rest, [5, 6]))", "score -= len(pile) // 2"]},
    },
    "goals": [{"id": "end", "when": "steps == 9", "won": "score > 0"}],
}


def assert_play_as_applied(spec, built, applied):
    """Of each kind, so many are built and played together, and so many of those alone too."""
    catalogue, chance = Catalogue(spec), random.Random(1)
    case = make_case(spec)
    replay = Player(blueprint_of(spec), {}).play(case, 3, "random", 20, drawn=False)
    for habit in habits(spec):
        assert list(Player(blueprint_of(spec), {}, build=habit.machine).steps(replay, LISTS))
    for kind in EVERY_KIND:
        lines = chance.sample(sorted(catalogue.lines), min(len(catalogue.lines), 25))
        edits = [it for at in lines for it in catalogue.in_line(kind, at)]
        edits += catalogue.beyond_lines(kind)
        edits = chance.sample(edits, min(len(edits), built))
        switched = Switched(catalogue.analysis, edits)
        for number, edit in enumerate(edits):
            value = edit.value + (2 if edit.value < 9 else -2) if edit.with_value else None
            one = Player(blueprint_of(switched.spec), switched.params(number, value))
            steps = list(one.steps(replay, LISTS))
            if number < applied:
                alone = (edit.with_value(value) if edit.with_value else edit).apply()
                own = list(Player(blueprint_of(alone), {}).steps(replay, LISTS))
                assert number in switched.left_out or shown(steps) == shown(own), edit


def shown(steps):
    """An edit moves lines, and so the place of a fault."""
    return [it._replace(fault_at="") for it in steps]


def test_edits_around_calls_that_change_something():
    assert_play_as_applied(load_data({"spec_version": 1, "id": "game", **PILE}), 400, 10)


def test_edits_that_together_would_make_two_values_use_each_other():
    derived = {"low": "score + 1", "high": "score * 2"}
    verbs = {"go": {"do": "score += low + high"}}
    game = PILE | {"derived": derived, "verbs": verbs}
    assert_play_as_applied(load_data({"spec_version": 1, "id": "game", **game}), 400, 0)


@pytest.mark.parametrize("count", [2, pytest.param(60, marks=pytest.mark.deep)])
def test_edits_of_generated_specs(count):
    for tape in search(count, 11):
        assert_play_as_applied(load_data(sample_from(tape).spec), 100, 2)


@pytest.mark.deep
@pytest.mark.parametrize("name", sorted(it.parent.name for it in EXAMPLES.glob("*/play_spec.json")))
def test_edits_of_the_examples(name):
    assert_play_as_applied(load(EXAMPLES / name), 400, 8)
