"""Each of these names is a promise to users: add to them on purpose, and never take one away."""

import pytest

from playspec import sim, spec


def public(kind):
    names = {*dir(kind), *kind.__annotations__} - {*dir(tuple)}
    return " ".join(sorted(name for name in names if not name.startswith("_")))


def test_the_packages():
    assert spec.__all__ == ["Problem", "Spec", "SpecError", "load"]
    assert sim.__all__ == [
        "Event",
        "Fault",
        "Game",
        "GaveUp",
        "IllegalAction",
        "Question",
        "SaveError",
    ]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (spec.Spec, "id title version"),
        (sim.Event, "args name seen_by size sizes text texts tone"),
        (sim.Question, "args name seat text"),
        (
            sim.Game,
            "act choose clone digest fault legal log metrics mover observe over params perceived "
            "play question refusal replay restore save scores seats seed state steps winners won",
        ),
    ],
)
def test_the_members(kind, names):
    assert public(kind) == names


def test_a_game_of_a_path_says_what_it_wants():
    with pytest.raises(TypeError, match=r"playspec\.spec\.load gives, not a str"):
        sim.Game("play_spec.json")
