"""How much is the player, and how much the seat: the game up a ladder of skill."""

from dataclasses import replace

from playspec.balance._results import Result
from playspec.balance._sampling.budget import lines_per_run
from playspec.balance._sampling.chunks import Job
from playspec.balance._seats import play_seats, rotations
from playspec.balance._setting import Setting
from playspec.balance._sweep.bench import Bench
from playspec.sim._shared import names_in, searches
from playspec.spec import SpecError

_SEARCH_SIZES = ((100, 1000), (20, 200), (5, 50), (4, 16))
_MAX_POLICIES = 12


def search_sizes(bench: Bench) -> tuple[list[str], str | None]:
    """The largest two searches that the budget allows, or else why there are none."""
    lines = bench.lines // min(bench.fewest_runs, bench.most_runs)
    try:
        for sizes in _SEARCH_SIZES:
            names = [f"search:{size}" for size in sizes]
            setting = replace(bench.base, policy=names[-1])
            setting.machine()
            if lines_per_run(setting) <= lines:
                bench.sampler.try_redeal([setting])
                return names, None
    except SpecError as error:
        return [], error.errors[0].message
    return [], "searching this game takes too long for a report; try simulate --policy search:20"


def ladder(bench: Bench) -> Result:
    """With several seats, each rung is one player against random ones, in every seat by turns."""
    base = bench.base
    sizes, left_out = search_sizes(bench)
    own = [*dict.fromkeys(["random", *names_in(base.policy_name), *base.spec.policies])]
    plain = [name for name in own[:_MAX_POLICIES] if name not in sizes]
    rungs = []
    for name in [*plain, *sizes]:
        share = bench if searches(name) else replace(bench, lines=bench.lines // len(plain))
        if base.seats == 1:
            point = ({"policy": name}, replace(base, policy=name))
            [played] = share.play([point], share.runs_each([point]))
            found = played["metrics"][bench.metric]
        elif name != "random":
            played = _seated(share, rotations(base.against_random(name)))
            found = played["by_policy"][0]["metrics"]["wins"]
        else:
            played = _seated(share, [replace(base, policy=name)])
            wins = [seat["metrics"]["wins"]["mean"] for seat in played["by_seat"]]
            mean = None if None in wins else sum(wins) / len(wins)
            found = {"mean": mean, "low": None, "high": None}
        figures = {key: found[key] for key in ("mean", "low", "high")}
        rungs.append({"policy": name, **figures, "played": played})
    metric, rate = ("wins", True) if base.seats > 1 else (bench.metric, bench.rate)
    return {"metric": metric, "rate": rate, "rungs": rungs, "no_search": left_out}


def seats(bench: Bench) -> list[Result] | None:
    """Each seat's results when all seats play alike."""
    base = bench.base
    if base.seats == 1:
        return None
    names = ["random", *names_in(base.policy_name), *search_sizes(bench)[0][-1:]]
    return [_seated(bench, [replace(base, policy=name)]) for name in dict.fromkeys(names)]


def _seated(bench: Bench, settings: list[Setting]) -> Result:
    runs = bench.runs_each([({}, settings[0])], len(settings))
    job = Job(settings, runs, bench.seed)
    return play_seats(bench.sampler, job, f"playing {settings[0].policy}").result
