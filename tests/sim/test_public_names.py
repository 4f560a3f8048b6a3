"""Each of these names is a promise to users: add to them on purpose, and never take one away."""

import pytest

from playspec import sim, spec


def public(kind):
    names = {*dir(kind), *kind.__annotations__} - {*dir(tuple)}
    return " ".join(sorted(name for name in names if not name.startswith("_")))


def test_the_packages():
    assert spec.__all__ == ["Problem", "Spec", "SpecError", "load"]
    assert sim.__all__ == ["Event", "Fault", "Game", "GaveUp", "IllegalAction", "SaveError"]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (spec.Spec, "id title version"),
        (sim.Event, "args name size text tone"),
        (
            sim.Game,
            "act choose clone digest fault legal metrics over params perceived play refusal replay "
            "restore save seed state steps won",
        ),
    ],
)
def test_the_members(kind, names):
    assert public(kind) == names


def test_a_game_of_a_path_says_what_it_wants():
    with pytest.raises(TypeError, match=r"playspec\.spec\.load gives, not a str"):
        sim.Game("play_spec.json")
