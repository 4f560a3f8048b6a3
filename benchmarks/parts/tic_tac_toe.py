"""Random playouts of tic-tac-toe, against two game frameworks."""

import importlib
import math
import random
import sys
from collections.abc import Iterator
from typing import Any

from benchmarks.hosts import Node
from benchmarks.timing import ROOT, TOOLS, Bench, Lap, Row, require, timed
from playspec.spec._load import load_file

SPEC = ROOT / "tests" / "balance" / "games" / "tic_tac_toe.json"
FIRST_PLAYER_WINS = 737 / 1260


def _open_spiel_game() -> Any:
    sys.path.append(str(TOOLS / "rivals"))
    return importlib.import_module("pyspiel").load_game("tic_tac_toe")


def _open_spiel_wins(game: Any, runs: int) -> int:
    wins = 0
    for _ in range(runs):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        wins += state.returns()[0] > 0
    return wins


def _plays_the_same_game(lap: Lap) -> bool:
    spread = math.sqrt(lap.runs * FIRST_PLAYER_WINS * (1 - FIRST_PLAYER_WINS))
    return abs(lap.outcome - lap.runs * FIRST_PLAYER_WINS) <= 5 * spread


def measure(bench: Bench) -> Iterator[Row]:
    spec, game, size = load_file(SPEC), _open_spiel_game(), bench.size
    with Node(spec) as kernel, Node() as api, Node() as client, Node() as bots:
        laps = bench.race(
            5,
            lambda: kernel.lap("playouts", size(300_000)),
            lambda: api.lap("playoutsByGame", size(30_000), text=spec.files[spec.path]),
            lambda: timed(size(15_000), lambda: _open_spiel_wins(game, size(15_000))),
            lambda: client.lap("boardgameIo", size(600), way="byClient"),
            lambda: bots.lap("boardgameIo", size(600), way="bySimulate"),
        )
    require(all(map(_plays_the_same_game, laps)), f"a win rate is not that of tic-tac-toe: {laps}")
    ts, by_game, open_spiel, by_client, by_bots = laps
    for label, ours, theirs, target in [
        ("ts ahead of OpenSpiel's Python API", ts, open_spiel, 3),
        ("ts ahead of boardgame.io's Client", ts, by_client, 300),
        ("ts ahead of boardgame.io's Simulate", ts, by_bots, 300),
        ("ts by Game.legal and .act, ahead of OpenSpiel", by_game, open_spiel, None),
    ]:
        detail = f"{1 / ours.each:,.0f} against {1 / theirs.each:,.0f} a second"
        yield Row(label, theirs.each / ours.each, detail, at_least=target)
