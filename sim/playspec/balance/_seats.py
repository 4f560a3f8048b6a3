"""How each seat and each policy fares in a game for several players."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from playspec.balance._results import Result, describe
from playspec.balance._sampling.chunks import Job, Ratio
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Sample, Tally
from playspec.balance._setting import Setting
from playspec.balance._statistics import Estimate, as_rate, contrast, estimate_json, is_rate
from playspec.sim._shared import names_in

# The work of paired intervals grows with the square of this.
_MOST_RATIOS = 256
_ALWAYS = ("wins", "score")

_Place = tuple[int, int]
"""A rotation, and a seat in it."""


class Seated(NamedTuple):
    """`sample` is that of the seats as they were given."""

    result: Result
    sample: Sample


def rotations(setting: Setting) -> list[Setting]:
    """Each policy moves on by one seat at a time. Rotations that are alike count once."""
    names = names_in(setting.policy_name)
    orders = (",".join(names[-i:] + names[:-i]) for i in range(len(names)))
    return [replace(setting, policy=order) for order in dict.fromkeys(orders)]


def play_seats(sampler: Sampler, job: Job, label: str) -> Seated:
    """The job's settings are rotations. Their runs are pooled, with intervals that go by seeds."""
    first, seats = job.settings[0], job.settings[0].seats
    stems = [name[:-2] for name, it in first.metrics.items() if it.per_seat and name[-2:] == ".0"]
    stems = [*dict.fromkeys([*_ALWAYS, *stems])]
    stems = stems[: max(len(_ALWAYS), _MOST_RATIOS // seats // len(job.settings))]
    ratios = [
        Ratio(turn, f"{stem}.{seat}")
        for turn, stem, seat in product(range(len(job.settings)), stems, range(seats))
    ]
    [tally] = sampler.sample([replace(job, ratios=ratios)], label)
    table = _Table(job, tally, ratios, stems)
    pooled = copy.deepcopy(tally.samples[0])
    for sample in tally.samples[1:]:
        pooled.absorb(sample)
    result = describe(first, pooled, job.seed, repeats=len(job.settings))
    if len(job.settings) > 1:
        for stem, seat in product(stems, range(seats)):
            paired = table.means(table.places_of(seat))[stem]
            result["metrics"][f"{stem}.{seat}"] |= {key: paired[key] for key in ("low", "high")}
        result["rotations"] = [
            describe(setting, sample, job.seed)
            for setting, sample in zip(job.settings, tally.samples, strict=True)
        ]
    result["by_seat"] = [
        {
            "seat": seat,
            "metrics": {stem: _brief(result["metrics"][f"{stem}.{seat}"]) for stem in stems},
            "advantage": table.advantage(table.places_of(seat)),
        }
        for seat in range(seats)
    ]
    places: dict[str, list[_Place]] = {}
    for turn, setting in enumerate(job.settings):
        for seat, name in enumerate(names_in(setting.policy_name)):
            places.setdefault(name, []).append((turn, seat))
    if len(job.settings) > 1:
        result["by_policy"] = [
            {"policy": name, "metrics": table.means(own), "advantage": table.advantage(own)}
            for name, own in places.items()
        ]
    return Seated(result, tally.samples[0])


def _brief(summary: Result) -> Result:
    return {key: summary[key] for key in ("mean", "low", "high", "rate")}


class _Table:
    def __init__(self, job: Job, tally: Tally, ratios: Sequence[Ratio], stems: list[str]) -> None:
        self._job, self._tally, self._stems = job, tally, stems
        self._positions = {ratio: i for i, ratio in enumerate(ratios)}
        self._places = [*product(range(len(job.settings)), range(job.settings[0].seats))]

    def places_of(self, seat: int) -> list[_Place]:
        return [place for place in self._places if place[1] == seat]

    def means(self, places: Sequence[_Place]) -> Result:
        found = {}
        for stem in self._stems:
            rate = is_rate(self._job.settings[0].spec, f"{stem}.0")
            mean = self._weighted(stem, Counter(places), len(places))
            mean = as_rate(mean, self._job.runs) if mean and rate else mean
            found[stem] = {**estimate_json(mean, "mean"), "rate": rate}
        return found

    def advantage(self, places: Sequence[_Place]) -> Result:
        """Their win rate, less the average of all the others."""
        others = [place for place in self._places if place not in places]
        weights = dict.fromkeys(places, len(others)) | dict.fromkeys(others, -len(places))
        found = self._weighted("wins", weights, len(places) * len(others)) if others else None
        if found and found.low is not None and found.high is not None:
            found = Estimate(found.value, max(-1, found.low), min(1, found.high))
        return estimate_json(found)

    def _weighted(self, stem: str, weights: dict[_Place, int], whole: int) -> Estimate | None:
        by_ratio = {
            self._positions[Ratio(turn, f"{stem}.{seat}")]: weight
            for (turn, seat), weight in weights.items()
        }
        found = contrast(self._tally, by_ratio)
        if found and found.low is not None and found.high is not None:
            return Estimate(found.value / whole, found.low / whole, found.high / whole)
        return found and Estimate(found.value / whole)
