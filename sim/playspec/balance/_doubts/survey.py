"""The warnings that go with a sample: uneven draws, a worn-out generator, and jackpots."""

import math
from collections.abc import Iterator, Mapping

from playspec.balance._doubts.draws import DrawWatcher, Record
from playspec.balance._doubts.rare import Jackpot, JackpotSearch, numbers_named
from playspec.balance._render import wording as w
from playspec.balance._results import Result, place_json
from playspec.balance._setting import Setting
from playspec.sim._shared import batch_seed, searches
from playspec.spec._shared import GENERATOR_STATES, UNEVEN_HINT, draws_in, uneven

_WATCHED_RUNS = 32
_WATCHED_WORK = 30_000
# The search for jackpots does a small share of the sample's own work, within these limits.
_SEARCH_SHARE = 500
_LEAST_SEARCH = 100_000
_MOST_SEARCH = 2_000_000
_WORN_SHARE = 0.1


def doubts(setting: Setting, seed: int, runs: int, seen: Mapping[str, Result]) -> list[Result]:
    """`seen` has the summary of each metric whose jackpots would mislead."""
    if not any(draws_in(setting.spec)):
        return []
    if searches(setting.policy):
        # A jackpot that the stand-in can reach may be none that a search would go near.
        setting, seen = setting.without_search(), {}
    watcher = DrawWatcher(setting)
    played: list[Record] = []
    while len(played) < min(runs, _WATCHED_RUNS) and watcher.work < _WATCHED_WORK:
        played.append(watcher.play(batch_seed(seed, len(played))))
    found = [*_uneven(setting, watcher), *_worn(watcher, len(played), runs)]
    if counted := {name: it for name, it in seen.items() if it["runs"]}:
        share = watcher.work * runs // len(played) // _SEARCH_SHARE
        most_work = watcher.work + min(_MOST_SEARCH, max(_LEAST_SEARCH, share))
        numbers = numbers_named(setting.spec, setting.machine().params)
        for name, jackpots in (
            JackpotSearch(watcher, played, counted, numbers).find(most_work).items()
        ):
            found += [_unseen(setting, name, counted[name], it) for it in jackpots]
    return found


def doubts_of(setting: Setting, result: Result) -> list[Result]:
    """Of a `simulate` result. A rate's interval already allows for what was never seen."""
    means = {name: it for name, it in result["metrics"].items() if not it["rate"]}
    return doubts(setting, result["seed"], result["runs"], means)


def _uneven(setting: Setting, watcher: DrawWatcher) -> Iterator[Result]:
    for at, size in watcher.largest.items():
        if message := uneven(size):
            place = place_json(setting.spec, at)
            yield {"kind": "uneven_draw", "message": f"{message}; {UNEVEN_HINT}", **place}


def _worn(watcher: DrawWatcher, played: int, runs: int) -> Iterator[Result]:
    """Every run takes a stretch of one cycle, so the cycle holds only so many separate runs."""
    for stream, used in watcher.used.most_common(1):
        share = used / played * runs / GENERATOR_STATES
        if share >= _WORN_SHARE:
            enough = w.number(float(f"{runs * _WORN_SHARE / share:.1g}"))
            message = (
                f"these runs draw about {w.number(float(f'{used / played * runs:.2g}'))} numbers "
                f"from {stream}, and the generator's period is {GENERATOR_STATES:,}, so they share "
                f"draws and the intervals are too narrow: read them as {math.sqrt(1 + share):.2f} "
                f"times as wide. Up to about {enough} runs are free of this"
            )
            yield {"kind": "period", "message": message}


def _unseen(setting: Setting, metric: str, seen: Result, jackpot: Jackpot) -> Result:
    place = place_json(setting.spec, jackpot.at)
    branch = jackpot.branch and place_json(setting.spec, jackpot.branch)
    reaches = f"reach `{branch['text']}` ({w.place(branch)}) and " if branch else ""
    if branch and w.place(branch) == w.place(place):
        reaches = ""
    value = w.literal(bool(jackpot.value)) if seen["rate"] else w.number(jackpot.value)
    message = (
        f"this draw can {reaches}make {metric} {value}, which none of "
        f"{w.plural(seen['runs'], 'run')} showed, so the figures for {metric} leave it out. It "
        f"takes an outcome of about 1 in {w.number(float(f'{1 / jackpot.odds:.2g}'))}: play more "
        "runs, or use `playspec solve`"
    )
    facts = {"metric": metric, "value": jackpot.value, "odds": jackpot.odds}
    return {"kind": "rare_outcome", "message": message, **place, **facts}
