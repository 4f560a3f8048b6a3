"""Saves of the examples as they were released, and saves that cross to another spec."""

import json

import pytest

from playspec.sim import Game
from playspec.spec import load
from playspec.spec._load import load_data
from support.paths import EXAMPLES, ROOT

SAVES = json.loads((ROOT / "tests/formats/save-1.examples.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("saved_by", "opened_by"),
    [
        ("ashdeck", "ashdeck"),
        ("treasure_dive", "treasure_dive"),
        ("dice_house", "dice_house"),
        ("lucky_dice", "lucky_dice"),
        ("lucky_dice", "lucky_dice/harvest"),
        ("lucky_dice_harvest", "lucky_dice/harvest/own_id.json"),
    ],
)
def test_a_released_save_opens_and_plays_to_the_end(saved_by, opened_by):
    save = SAVES[saved_by]
    game = Game.restore(load(EXAMPLES / opened_by), save)
    kept = save["state"].keys() - {"timesMatched"}
    assert {name: game.state[name] for name in kept} == {name: save["state"][name] for name in kept}
    game.play()
    assert game.over


def test_the_emergency_switch_reaches_a_released_save():
    spec = load(EXAMPLES / "dice_house")
    params = spec.flattened["params"]
    switched = params | {"paidGamesOn": params["paidGamesOn"] | {"value": False}}
    closed = load_data({**spec.flattened, "params": switched})
    assert Game.restore(spec, SAVES["dice_house"]).refusal("bet(Tier.small)") is None
    assert Game.restore(closed, SAVES["dice_house"]).refusal("bet(Tier.small)") is not None
