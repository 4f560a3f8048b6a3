"""Every measure of experience for one setting. Each is worked out when it is first asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

from playspec.balance._experience import loops
from playspec.balance._experience.dominance import Standing, standings
from playspec.balance._experience.jackknife import Estimates
from playspec.balance._experience.luck import is_winnable, stream_variance
from playspec.balance._experience.rhythm import Rhythm
from playspec.balance._experience.traces import Trace, trace_run
from playspec.balance._experience.variety import variety
from playspec.balance._playing import Playing
from playspec.balance._results import Result
from playspec.balance._sampling.budget import affordable_runs, lines_per_run, round_runs
from playspec.balance._sampling.chunks import Job, Ratio
from playspec.balance._sampling.sampler import Sampler
from playspec.balance._sampling.tally import Tally
from playspec.balance._setting import Setting
from playspec.balance._statistics import (
    Estimate,
    contrast,
    estimate_json,
    is_rate,
    mean_of,
    wilson,
)
from playspec.balance._variants import focused
from playspec.sim._shared import action_text, batch_seed
from playspec.spec import SpecError
from playspec.spec._shared import did_you_mean

FRUSTRATION_BUDGET = 3
MAX_RUNS = 1000
MIN_RUNS = 10
# For each family of measures that the reference plays: a second or two.
LINES = 15_000_000
MAX_TRACED_STEPS = 100_000
SKILL_LINES = 200_000_000
SKILL_RUNS = 5000
_RHYTHM = ("reward_gap", "reward_irregularity", "reward_period", "penalty_streak", "frustration")
_SEARCHED_RUNS = 200
_SEARCHED_STEPS = 200_000
_TRIES = 16
_MIN_TRIES = 4
_TESTED_DECISIONS = 200

_Family = Callable[[], Estimates]


class Study:
    """`runs` can only lower the number that the budget allows."""

    def __init__(
        self,
        setting: Setting,
        sampler: Sampler,
        seed: int,
        metric: str | None = None,
        frustration_budget: int | None = None,
        runs: int | None = None,
    ) -> None:
        self._setting, self._metric = focused(setting, metric)
        self._spec = self._setting.spec
        self._sampler = sampler
        self._seed = seed
        if frustration_budget is None:
            written = self._spec.flattened.get("experience") or {}
            frustration_budget = written.get("frustration_budget", FRUSTRATION_BUDGET)
        self._frustration_budget = frustration_budget
        self._most_runs = runs or SKILL_RUNS
        self._playing = Playing(self._setting)
        self._affordable = LINES // lines_per_run(self._setting)
        self._families = self._list_families()

    def measure(self, name: str, at: str = "") -> Estimate | None:
        """Raises SpecError, placed at `at`, for a name that is no measure."""
        if name not in self._families:
            names = [f"experience.{known}" for known in self._families]
            hint = did_you_mean(f"experience.{name}", names) or f"there are {', '.join(names)}"
            message = f"unknown measure 'experience.{name}'"
            raise SpecError([self._spec.problem(at, message, hint)])
        return self._families[name]()[name]

    def to_json(self) -> Result:
        measures = {}
        for done, name in enumerate(self._families, 1):
            measures[name] = estimate_json(self.measure(name))
            self._sampler.progress("measuring experience", done, len(self._families))
        won, lost, searched = self._searched
        return {
            "experimental": True,
            "metric": self._metric,
            "rate": is_rate(self._spec, self._metric),
            "runs": len(self._traces),
            "frustration_budget": self._frustration_budget,
            "measures": measures,
            "policies": self._policies_json(),
            "actions": [
                {
                    "action": action_text(self._spec, it.action),
                    "offered": it.offered,
                    "best": it.best,
                }
                for it in self._standings
            ],
            "seeds": {"winnable": won, "unwinnable": lost, "undecided": searched - won - lost},
            "reward_gaps": self._rhythm.gaps(),
            "reward_spectrum": self._rhythm.spectrum(),
        }

    def _list_families(self) -> dict[str, _Family]:
        streams = [f"stream_variance.{name}" for name in self._playing.machine.streams]
        listed: list[tuple[list[str], _Family]] = [
            (["policy_entropy", "emergence"], lambda: variety(self._spec, self._traces)),
            (["dominance"], self._dominance),
            (["skill_gap"], self._skill_gap),
            (["solvable_rate"], self._solvable_rate),
            ([*_RHYTHM], lambda: self._rhythm.measures()),
            *map(self._loop_family, self._spec.resources),
            (streams, self._stream_variance),
        ]
        families: dict[str, _Family] = {}
        for names, family in listed:
            families |= dict.fromkeys(names, cache(family))
        return families

    def _loop_family(self, resource: str) -> tuple[list[str], _Family]:
        names = [f"{name}.{resource}" for name in loops.NAMES]
        return names, lambda: loops.feedback_loop(resource, self._traces)

    def _seeds(self, runs_each: int = 1, most: int = MAX_RUNS) -> list[int]:
        count = round_runs(self._affordable // runs_each, MIN_RUNS, min(most, self._most_runs))
        return [batch_seed(self._seed, index) for index in range(count)]

    @cached_property
    def _traces(self) -> list[Trace]:
        traces: list[Trace] = []
        steps_left = MAX_TRACED_STEPS
        # Listing the legal actions at every step about triples the work.
        for seed in self._seeds(runs_each=3):
            traces.append(trace_run(self._playing, seed, MAX_TRACED_STEPS // MIN_RUNS))
            if (steps_left := steps_left - len(traces[-1].actions)) <= 0:
                break
        return traces

    @cached_property
    def _rhythm(self) -> Rhythm:
        return Rhythm(self._spec, self._traces, self._frustration_budget)

    @cached_property
    def _standings(self) -> list[Standing]:
        tries = max(_MIN_TRIES, min(_TRIES, self._affordable // 1000))
        seeds = self._seeds(most=_TESTED_DECISIONS)
        return standings(self._playing, self._metric, seeds, tries, self._affordable)

    def _dominance(self) -> Estimates:
        return {"dominance": next((wilson(it.best, it.offered) for it in self._standings), None)}

    def _stream_variance(self) -> Estimates:
        seeds = self._seeds(runs_each=len(self._playing.machine.streams) + 1)
        return stream_variance(self._playing, self._metric, seeds)

    @cached_property
    def _searched(self) -> tuple[int, int, int]:
        """How many seeds can be won, how many cannot, and how many were tried."""
        if self._setting.seats > 1:
            return 0, 0, 0  # The search would have the other seats help.
        seeds = self._seeds(runs_each=len(self._spec.policies) + 1, most=_SEARCHED_RUNS)
        steps_a_run = sum(len(trace.actions) for trace in self._traces) // len(self._traces) + 1
        steps = min(_SEARCHED_STEPS, self._affordable * steps_a_run // 4) // len(seeds)
        answers = [is_winnable(self._playing, seed, steps) for seed in seeds]
        return answers.count(True), answers.count(False), len(seeds)

    def _solvable_rate(self) -> Estimates:
        won, lost, searched = self._searched
        if not searched:
            return {"solvable_rate": None}
        least = wilson(won, searched)
        return {"solvable_rate": replace(least, high=wilson(searched - lost, searched).high)}

    @cached_property
    def _contest(self) -> tuple[list[str], Tally]:
        """Every policy on the same seeds. `random` is first."""
        names = [*dict.fromkeys(["random", *self._spec.policies, "first"])]
        settings = [self._setting.against_random(name) for name in names]
        lines, most = SKILL_LINES // len(names), min(SKILL_RUNS, self._most_runs)
        runs = min(affordable_runs(setting, lines, most, MIN_RUNS) for setting in settings)
        ratios = [Ratio(i, self._metric) for i in range(len(names))]
        job = Job(settings, runs, self._seed, ratios, metrics=[self._metric])
        return names, self._sampler.sample([job], "comparing policies")[0]

    def _skill_gap(self) -> Estimates:
        _, tally = self._contest
        sound = [i for i, sample in enumerate(tally.samples) if i and not sample.faulted]
        gaps = filter(None, (contrast(tally, {i: 1, 0: -1}) for i in sound))
        return {"skill_gap": max(gaps, key=lambda gap: gap.value, default=None)}

    def _policies_json(self) -> list[Result]:
        names, tally = self._contest
        rate = is_rate(self._spec, self._metric)
        return [
            {
                "policy": name,
                **estimate_json(mean_of(sample.columns[self._metric], rate), "mean"),
                "runs": sample.runs,
                "faulted": sample.faulted,
                "unfinished": sample.unfinished,
            }
            for name, sample in zip(names, tally.samples, strict=True)
        ]
