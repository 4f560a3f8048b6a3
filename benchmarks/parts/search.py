"""The search: against OpenSpiel's at four in a row, and against its own rollout policies."""

import json
import math
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.hosts import Node
from benchmarks.timing import ROOT, Bench, Row, open_spiel, require, timed
from playspec.spec._load import load_file

FOUR_IN_A_ROW = ROOT / "examples" / "four_in_a_row" / "play_spec.json"
GAUNTLET = ROOT / "benchmarks" / "gauntlet.json"
MATCH_PLAYOUTS = 1000
TIMED_PLAYOUTS = 5000
PAIRED_PLAYOUTS = 200


def _rival(game: Any, playouts: int, seed: int) -> Any:
    """With the settings of OpenSpiel's own example: one random rollout, and its solver on."""
    pyspiel = open_spiel()
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, 2, playouts, 1000, True, seed, False)


def _points(kernel: Node, game: Any, seed: int) -> float:
    """What the search earns in one game. OpenSpiel keeps the board, and seats alternate."""
    state, seat, rival = game.new_initial_state(), seed % 2, _rival(game, MATCH_PLAYOUTS, seed)
    while not state.is_terminal():
        if state.current_player() == seat:
            actions = [["drop", column] for column in state.history()]
            lap = kernel.lap("searchedMove", 1, seed=seed, actions=actions, playouts=MATCH_PLAYOUTS)
            state.apply_action(lap.outcome)
        else:
            state.apply_action(rival.step(state))
    return float(state.returns()[seat] + 1) / 2


def _against_open_spiel(bench: Bench) -> Iterator[Row]:
    game, moves = open_spiel().load_game("connect_four"), bench.size(40)
    text = FOUR_IN_A_ROW.read_text(encoding="utf-8")

    def rival_moves() -> int:
        for seed in range(moves):
            _rival(game, TIMED_PLAYOUTS, seed).step(game.new_initial_state())
        return 0

    with Node() as searching:
        ours, theirs = bench.race(
            5,
            lambda: searching.lap("searches", moves, text=text, playouts=TIMED_PLAYOUTS),
            lambda: timed(moves, rival_moves),
        )
    detail = f"{TIMED_PLAYOUTS / ours.each:,.0f} against {TIMED_PLAYOUTS / theirs.each:,.0f}"
    yield Row("playouts a second, ahead of MCTSBot", theirs.each / ours.each, detail, at_least=1.5)
    with Node(load_file(FOUR_IN_A_ROW)) as kernel:
        points = [_points(kernel, game, seed) for seed in range(bench.size(300))]
    detail = f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost"
    yield Row("share of the points against MCTSBot", statistics.mean(points), detail, at_least=0.45)


def _against_its_policy(path: Path, runs: int, must_improve: bool) -> Iterator[Row]:
    """Seat 0's wins by search over its wins by the rollout policy, on the same seeds."""
    spec = load_file(path)
    with Node() as kernel:
        request = {"contender": "pairedWins", "runs": runs, "playouts": PAIRED_PLAYOUTS}
        reply = kernel.request({**request, "text": json.dumps(spec.flattened)})
    if "/search: search would see" in reply.get("error", ""):
        print(f"  {spec.id} has secrets and no redeal, so it cannot be searched")
        return
    require("error" not in reply, f"{spec.id}: {reply.get('error')}")
    both, only_policy, only_search = reply["outcome"].values()
    usual, searched = both + only_policy, both + only_search
    # Twice the standard error of the difference, were both equally good.
    margin = 2 * math.sqrt(only_policy + only_search) * (1 if must_improve else -1)
    detail = f"{searched / runs:.1%} against {usual / runs:.1%} of {runs:,} runs"
    base = max(usual, 1)
    label = f"wins by search over wins by policy, {spec.id}"
    yield Row(label, searched / base, detail, at_least=max(0, round((usual + margin) / base, 2)))


def measure(bench: Bench) -> Iterator[Row]:
    yield from _against_open_spiel(bench)
    yield from _against_its_policy(GAUNTLET, bench.size(300), must_improve=True)
    for folder in sorted((ROOT / "examples").iterdir()):
        yield from _against_its_policy(folder, bench.size(400), must_improve=False)
