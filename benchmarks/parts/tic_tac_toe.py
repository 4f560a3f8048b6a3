"""Random playouts of tic-tac-toe, against two game frameworks; and the cost of `Game.clone`."""

import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.hosts import Node
from benchmarks.timing import ASHDECK, ROOT, Bench, Lap, Row, open_spiel, require, timed, versus
from playspec.spec._load import load_file

SPEC = ROOT / "tests" / "balance" / "games" / "tic_tac_toe.json"
FIRST_PLAYER_WINS = 737 / 1260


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


def _clone_cost(bench: Bench, name: str, path: Path, games: int) -> Row:
    text = path.read_text(encoding="utf-8")
    with Node() as playing, Node() as cloning:
        played, cloned = bench.race(
            5,
            lambda: playing.lap("steps", bench.size(games), text=text),
            lambda: cloning.lap("clones", bench.size(500_000), text=text),
        )
    require(cloned.outcome == 0, f"a clone of {name} is not in the state of its source")
    step = played.seconds / played.outcome
    label = f"Game.clone against .legal and .act, {name}"
    return Row(label, cloned.each / step, versus(cloned.each, step), at_most=2)


def measure(bench: Bench) -> Iterator[Row]:
    spec, game, size = load_file(SPEC), open_spiel().load_game("tic_tac_toe"), bench.size
    with Node(spec) as kernel, Node() as api, Node() as client, Node() as bots:
        laps = bench.race(
            5,
            lambda: kernel.lap("playouts", size(300_000)),
            lambda: api.lap("playoutsByGame", size(100_000), text=spec.files[spec.path]),
            lambda: timed(size(15_000), lambda: _open_spiel_wins(game, size(15_000))),
            lambda: client.lap("boardgameIo", size(600), way="byClient"),
            lambda: bots.lap("boardgameIo", size(600), way="bySimulate"),
        )
    require(all(map(_plays_the_same_game, laps)), f"a win rate is not that of tic-tac-toe: {laps}")
    ts, by_game, by_python, by_client, by_bots = laps
    for label, ours, theirs, target in [
        ("ts ahead of OpenSpiel's Python API", ts, by_python, 3),
        ("ts ahead of boardgame.io's Client", ts, by_client, 300),
        ("ts ahead of boardgame.io's Simulate", ts, by_bots, 300),
        ("ts by Game.legal and .act, ahead of OpenSpiel", by_game, by_python, 2),
    ]:
        detail = f"{1 / ours.each:,.0f} against {1 / theirs.each:,.0f} a second"
        yield Row(label, theirs.each / ours.each, detail, at_least=target)
    yield _clone_cost(bench, "tic-tac-toe", SPEC, 50_000)
    yield _clone_cost(bench, "Ashdeck", ASHDECK / "play_spec.json", 5_000)
