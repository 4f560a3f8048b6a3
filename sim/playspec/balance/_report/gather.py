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
from playspec.balance._report.curves import CLOSER_POINTS, COARSE_POINTS, MAX_CURVES, curves
from playspec.balance._report.ladder import ladder, seats
from playspec.balance._results import Result
from playspec.balance._sampling.budget import affordable_runs, lines_per_run
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._setting import Params, Setting, bad_input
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
# A game with longer runs than this is seldom solved, so it gets a shorter try.
LARGE_RUN_LINES = 10_000
_SECONDS_WHEN_LARGE = 2.0
# A part is left out if even its fewest runs would take this many times its budget.
_MOST_OVERRUN = 4
_PAIRS = 22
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
    # Pairs are played after the single changes, and take about as long again.
    paired = replace(close_up, lines=close_up.lines // 2)
    costs = _Costs(bench)
    left_out: list[Result] = []
    sections: dict[str, Callable[[], object]] = {
        "run": lambda: one_run(setting, seed),
        "over_time": lambda: over_time(
            sampler, Batch(setting, seed, watched), followed or _moving(setting, report["run"])
        ),
        "choices": lambda: choices(sampler, Batch(base, seed, watched), chosen_by),
        "seats": lambda: seats(bench),
        "ladder": lambda: ladder(bench),
        "players": lambda: _players(bench, left_out),
        "curves": lambda: _curves(bench, left_out),
        "sensitivity": lambda: sweep_sensitivity(paired) if spec.params else None,
        "mechanics": lambda: _mechanics(paired, costs.room, left_out),
        "solve": lambda: _solution(setting, costs.exact_limits),
        "explore": lambda: _exploration(setting, costs.exact_limits),
        "experience": lambda: Study(
            base, sampler, seed, close_up.metric, runs=bench.most_runs
        ).to_json(),
    }
    report: Result = {"spec": spec.id, "title": spec.title, "metric": metric, "rate": bench.rate}
    report |= {"max_steps": setting.max_steps, "most_runs": bench.most_runs}
    report |= {"simulate": result, "skipped": {}, "left_out": left_out}
    for done, (name, analyse) in enumerate(sections.items()):
        sampler.progress(f"report: {name}", done, len(sections))
        report[name] = None
        try:
            costs.require(name)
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


class _Costs:
    """Judges by the work of a run, so that every machine leaves out the same parts."""

    def __init__(self, bench: Bench) -> None:
        self._base = base = bench.base
        self._fewest = min(MIN_RUNS, bench.most_runs)
        self._plain_lines = lines_per_run(base.without_search())
        self._lines = lines_per_run(base) if searches(base.policy) else self._plain_lines
        self.room = _MOST_OVERRUN * LINES_A_SECTION // (self._fewest * self._lines)
        """How many settings a part can play."""

    @property
    def exact_limits(self) -> Limits:
        is_large = self._plain_lines > LARGE_RUN_LINES
        return EXACT_LIMITS._replace(seconds=_SECONDS_WHEN_LARGE) if is_large else EXACT_LIMITS

    def require(self, section: str) -> None:
        """Raises SpecError if the part would take too long."""
        spec = self._base.spec
        params, policies = len(spec.params), len(spec.policies) + 1
        settings = {
            "seats": 3 * (self._base.seats > 1),
            "ladder": policies * self._base.seats,
            "players": min(_MAX_PLAYERS, policies * (len(spec.presets) + 1)),
            "curves": 2 * params + min(params, MAX_CURVES) * (COARSE_POINTS + CLOSER_POINTS),
            "sensitivity": params and 2 * params + _PAIRS,
        }.get(section, 0)
        # These are played on the reference, which is the slower host.
        is_watched = section in ("over_time", "choices", "experience")
        is_slow = self._fewest * self._plain_lines > _MOST_OVERRUN**2 * WATCHED_LINES
        if settings > self.room or (is_watched and is_slow):
            message = f"it takes too long for a report, as a run is about {self._lines:,} lines"
            raise bad_input(spec, message)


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


def _omission(what: str, names: Sequence[str], *flags: str) -> list[Result]:
    """`flags` make `sweep` play the first of them."""
    return [{"what": what, "names": [*names], "flags": [*flags]}]


def _curves(bench: Bench, left_out: list[Result]) -> list[Result]:
    found = curves(bench)
    drawn = {curve["param"] for curve in found}
    params = bench.base.spec.params.values()
    others = [it.name for it in params if it.type == INT and it.name not in drawn]
    if others and len(found) == MAX_CURVES:
        left_out += _omission("Plots of the weaker params", others, "--vary", others[0])
    return found


def _players(bench: Bench, left_out: list[Result]) -> list[Result]:
    """The spec's policies and random play, under each preset."""
    base = bench.base
    plain = (name for name in names_in(base.policy_name) if not searches(name))
    policies = dict.fromkeys([*plain, *base.spec.policies, "random"])
    presets = dict.fromkeys([base.preset, None, *base.spec.presets])
    points = [
        ({"policy": policy, "preset": preset}, replace(base, policy=policy, preset=preset))
        for preset, policy in product(presets, policies)
    ]
    points = [point for point in points if point[1].binds()]
    if cut := [*dict.fromkeys(it.preset or "none" for _, it in points[_MAX_PLAYERS:])]:
        flags = ("--vary", "preset", "--vary", "policy")
        left_out += _omission("Some policies under the presets", cut, *flags)
    del points[_MAX_PLAYERS:]
    return bench.play(points, bench.runs_each(points))


def _mechanics(bench: Bench, settings: int, left_out: list[Result]) -> Result | None:
    """Rules, and tables with columns, as many whole groups as are affordable."""
    spec = bench.base.spec
    room = min(MAX_MECHANICS, MAX_CHARACTERS_LOADED // len(json.dumps(spec.flattened)))
    room = min(room, settings - _PAIRS)
    sizes = {name: len(it.rows) for name, it in spec.tables.items() if it.columns or it.functions}
    chosen, others = [], []
    for name, size in {"rules": len(spec.rules), **sizes}.items():
        if 0 < size <= room:
            chosen.append(name)
            room -= size
        elif size:
            others.append(name)
    if others:
        left_out += _omission(
            "What each member of these groups adds", others, "--without", others[0]
        )
    if not chosen:
        return None
    return sweep_mechanics(bench, chosen) | {"groups": chosen}


def _solution(setting: Setting, limits: Limits) -> Result:
    question = Question(players_of(setting.policy), setting.preset, setting.params)
    return solve(setting.spec, question, limits).to_json()


def _exploration(setting: Setting, limits: Limits) -> Result:
    found = explore(setting.spec, setting.preset, setting.params, limits).to_json()
    # How far a search gets in its time differs from machine to machine.
    return found if found["complete"] else {"complete": False, "findings": found["findings"]}
