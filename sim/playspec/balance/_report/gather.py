"""Runs each analysis within a budget. One that cannot be made says why, and the rest go on."""

import contextlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from playspec.balance._exact.explore import explore
from playspec.balance._exact.limits import Limits, TooLarge
from playspec.balance._exact.solve import Question, solve
from playspec.balance._experience.study import Study
from playspec.balance._playing import Playing
from playspec.balance._report.curves import curves
from playspec.balance._report.ladder import ladder, seats
from playspec.balance._results import Result
from playspec.balance._sampling.budget import affordable_runs
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._setting import Params, Setting
from playspec.balance._simulate import DEFAULT_LINES, DEFAULT_RUNS, Extras, simulate
from playspec.balance._sweep.bench import Bench
from playspec.balance._sweep.mechanics import sweep_mechanics
from playspec.balance._sweep.sensitivity import sweep_sensitivity
from playspec.balance._variants import by_interest, focused
from playspec.balance._watching.batches import Batch
from playspec.balance._watching.choices import choices
from playspec.balance._watching.over_time import over_time
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import names_in, players_of, searches
from playspec.spec import SpecError
from playspec.spec._shared import INT

LINES_A_SECTION = 600_000_000
MIN_RUNS = 50
EXACT_LIMITS = Limits(states=20_000, seconds=6.0)
MAX_MECHANICS = 24
# Each mechanic that is taken out makes a spec to load and compile.
MAX_CHARACTERS_LOADED = 400_000
_MAX_PLAYERS = 24
WATCHED_LINES = 10_000_000
MAX_WATCHED_RUNS = 2000
_MAX_FOLLOWED = 6


def gather(
    sampler: Sampler,
    setting: Setting,
    tuning: Params,
    metric: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    followed: Sequence[str] = (),
) -> Result:
    """`runs` is for the main simulation, and caps those of the other analyses.

    `followed` names what to plot over time, if not the resources.
    """
    spec = setting.spec
    seed = spec.seed if seed is None else seed
    base, metric = focused(setting, metric)
    # Settled now, so that one --runs repeats both the metrics and the targets.
    runs = runs or affordable_runs(base, DEFAULT_LINES, DEFAULT_RUNS)
    watched = range(affordable_runs(base, WATCHED_LINES, min(runs, MAX_WATCHED_RUNS), MIN_RUNS))
    bench = Bench(sampler, base, metric, seed, None, lines=LINES_A_SECTION, fewest_runs=MIN_RUNS)
    bench = replace(bench, most_runs=min(bench.most_runs, runs))
    result = simulate(sampler, base, runs, seed, Extras(tuning))
    # Small changes show nothing in a metric that is the same in every run.
    varied = (name for name in (metric, *by_interest(base)) if result["metrics"][name]["sd"])
    close_up = replace(bench, metric=next(varied, metric))
    chosen_by = "won" if close_up.metric == "wins.0" else close_up.metric
    sections: dict[str, Callable[[], object]] = {
        "run": lambda: one_run(setting, seed),
        "over_time": lambda: over_time(
            sampler, Batch(setting, seed, watched), followed or _moving(setting, report["run"])
        ),
        "choices": lambda: choices(sampler, Batch(base, seed, watched), chosen_by),
        "seats": lambda: seats(bench),
        "ladder": lambda: ladder(bench),
        "players": lambda: _players(bench),
        "curves": lambda: curves(bench),
        "sensitivity": lambda: sweep_sensitivity(close_up) if spec.params else None,
        "mechanics": lambda: _mechanics(close_up),
        "solve": lambda: _solution(setting),
        "explore": lambda: _exploration(setting),
        "experience": lambda: Study(
            base, sampler, seed, close_up.metric, runs=bench.most_runs
        ).to_json(),
    }
    report: Result = {"spec": spec.id, "title": spec.title, "metric": metric, "rate": bench.rate}
    report |= {"max_steps": setting.max_steps, "most_runs": bench.most_runs}
    report |= {"simulate": result, "skipped": {}}
    for done, (name, analyse) in enumerate(sections.items()):
        sampler.progress(f"report: {name}", done, len(sections))
        report[name] = None
        try:
            report[name] = analyse()
        except SpecError as error:
            report["skipped"][name] = error.errors[0].message
        except GaveUp as error:
            # Each further section could take as long.
            for left in list(sections)[done:]:
                report[left], report["skipped"][left] = None, str(error)
            break
        except TooLarge:
            report["skipped"][name] = "the game is too large to solve in a few seconds"
    return report


def one_run(setting: Setting, seed: int) -> Result:
    """Each resource after each step or, where the spec has none, each int of the state."""
    spec, playing = setting.spec, Playing(setting)
    machine = playing.machine
    ints = [name for name, it in spec.state.items() if it.type == INT]
    levels: dict[str, list[int]] = {name: [] for name in spec.resources or ints}

    def note() -> None:
        values = machine.rules.read()
        for name, series in levels.items():
            series.append(values[name])

    end = "faulted"
    with contextlib.suppress(Fault):
        playing.start(seed)
        for _ in playing.choices():
            note()
        note()
        end = "unfinished" if not machine.over else "won" if machine.won else "lost"
    return {"seed": seed, "steps": machine.steps, "end": end, "levels": levels}


def _moving(setting: Setting, run: Result | None) -> list[str]:
    """What changed in one run. Where seats have a score of the spec's making, that comes first."""
    levels = run["levels"].items() if run else ()
    is_scored = "score" in (setting.spec.flattened.get("players") or {})
    scores = [f"score.{seat}" for seat in range(setting.seats)] * is_scored
    return [*scores, *(name for name, series in levels if len(set(series)) > 1)][:_MAX_FOLLOWED]


def _players(bench: Bench) -> list[Result]:
    """The spec's policies and random play, under each preset."""
    base = bench.base
    plain = (name for name in names_in(base.policy_name) if not searches(name))
    policies = dict.fromkeys([*plain, *base.spec.policies, "random"])
    presets = dict.fromkeys([base.preset, None, *base.spec.presets])
    points = [
        ({"policy": policy, "preset": preset}, replace(base, policy=policy, preset=preset))
        for preset, policy in product(presets, policies)
    ]
    points = [point for point in points if point[1].binds()][:_MAX_PLAYERS]
    return bench.play(points, bench.runs_each(points))


def _mechanics(bench: Bench) -> Result | None:
    """Rules, and tables with columns, as many whole groups as are affordable."""
    spec = bench.base.spec
    room = min(MAX_MECHANICS, MAX_CHARACTERS_LOADED // len(json.dumps(spec.flattened)))
    sizes = {name: len(it.rows) for name, it in spec.tables.items() if it.columns or it.functions}
    chosen = []
    for name, size in {"rules": len(spec.rules), **sizes}.items():
        if 0 < size <= room:
            chosen.append(name)
            room -= size
    if not chosen:
        return None
    return sweep_mechanics(bench, chosen) | {"groups": chosen}


def _solution(setting: Setting) -> Result:
    question = Question(players_of(setting.policy), setting.preset, setting.params)
    return solve(setting.spec, question, EXACT_LIMITS).to_json()


def _exploration(setting: Setting) -> Result:
    found = explore(setting.spec, setting.preset, setting.params, EXACT_LIMITS).to_json()
    # How far a search gets in its time differs from machine to machine.
    return found if found["complete"] else {"complete": False, "findings": found["findings"]}
