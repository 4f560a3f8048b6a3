"""Plays two versions of a spec on the same seeds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from playspec.balance._shared import Job, Sampler, Setting, is_rate
from playspec.conformance._cases import (
    all_policies,
    is_probe,
    make_cases,
    resolve_policy,
)
from playspec.conformance._diff.edges import EdgeDiff, held_edges, quick_edges
from playspec.conformance._diff.edits import Edit, edits_between
from playspec.conformance._diff.paired import Movement
from playspec.conformance._diff.parting import Parting, Version, parting_of
from playspec.conformance._diff.seeds import Compared, Run, compare_chunk
from playspec.conformance._findings import Case, Params
from playspec.conformance._project.config import Config
from playspec.conformance._project.lock import Lock, LockOptions
from playspec.conformance._seeds import Seeds
from playspec.sim import Fault, Game, SaveError
from playspec.sim._shared import (
    REPLAY_FORMAT,
    action_text,
    bind,
    blueprint_of,
    glimpse,
    read_header,
    replay,
    replay_text,
    write_save,
)
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec

DEFAULT_RUNS = 1000
MIN_DEFAULT_RUNS = 30
# A policy that playspec.toml gives fewer seeds than this is taken to be slow.
_FEW_SEEDS = 200


@dataclass(frozen=True)
class DiffOptions:
    seeds: Seeds | None = None
    runs: int | None = None
    policies: Sequence[str] | None = None
    presets: Sequence[str] | None = None
    overrides: Params = field(default_factory=dict)
    max_steps: int | None = None


@dataclass
class PlayDiff:
    policy: str
    preset: str | None
    runs: int = 0
    differing: int = 0
    old_faults: int = 0
    new_faults: int = 0
    parting: Parting | None = None
    """The earliest among the first few seeds that differ."""
    metrics: dict[str, Movement] = field(default_factory=dict)


@dataclass
class Stored:
    """How old saves, or old replays, fare under the new spec."""

    tried: int = 0
    opened: int = 0
    same: int = 0
    """Those that also give the digest that they gave before."""
    problem: str | None = None


@dataclass
class Diff:
    edits: list[Edit]
    plays: list[PlayDiff] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)
    saves: Stored = field(default_factory=Stored)
    replays: Stored = field(default_factory=Stored)
    edges: EdgeDiff = field(default_factory=EdgeDiff)
    breaks_lock: list[str] = field(default_factory=list)
    """What else would break a lock of the old version, if none of `plays` differs."""

    @property
    def play_changed(self) -> bool:
        return any(it.differing for it in self.plays) or bool(
            self.edges.differing or self.breaks_lock
        )


def diff_specs(
    old: CheckedSpec,
    new: CheckedSpec,
    options: DiffOptions,
    config: Config,
    sampler: Sampler,
    stored: Lock | None = None,
) -> Diff:
    """`stored` is a lock of either version, if one is at hand."""
    diff = Diff(edits_between(old, new))
    diff.not_compared = _unshared("policy", all_policies(old), all_policies(new))
    diff.not_compared += _unshared("preset", list(old.presets), list(new.presets))
    cases = _shared_cases(old, new, options, config)
    jobs = [_job(old, new, case, options, config.seeds_of(case.policy)) for case in cases]
    for job, compared in zip(jobs, sampler.fold(jobs, compare_chunk, "comparing"), strict=True):
        diff.plays.append(_Comparison(job.settings[0], job.settings[1], diff).read(compared))
    if diff.play_changed:
        diff.edges = quick_edges(old, new, max(case.max_steps for case in cases))
    elif diff.edits:
        locking = LockOptions(options.max_steps)
        diff.edges, diff.breaks_lock = held_edges(old, new, locking, config, stored, sampler)
    return diff


def _unshared(kind: str, old: list[str], new: list[str]) -> list[str]:
    gone = [f"{kind} {name} is gone" for name in old if name not in new]
    return gone + [f"{kind} {name} is new" for name in new if name not in old]


def _shared_cases(
    old: CheckedSpec, new: CheckedSpec, options: DiffOptions, config: Config
) -> list[Case]:
    max_steps = config.max_steps if options.max_steps is None else options.max_steps
    cases = make_cases(new, options.policies, options.presets, options.overrides, max_steps)
    if not options.presets:
        wanted = new.presets if config.presets is None else config.presets
        presets = [None, *(name for name in wanted if name in old.presets)]
        cases = [case for case in cases if case.preset in presets]
    if options.policies:
        return cases
    policies = {resolve_policy(new, name) for name in config.policies or all_policies(new)}
    shared = [case for case in cases if case.policy in policies.intersection(all_policies(old))]
    # `first` is there to test hosts; how it fares tells a designer little.
    return [case for case in shared if case.policy != "first" or not is_probe(new, "first")]


def _job(
    old: CheckedSpec, new: CheckedSpec, case: Case, options: DiffOptions, configured: Seeds | None
) -> Job:
    """Mixed seeds, since the first draws of 1, 2, 3 march in step and would bias a rate."""
    settings = [
        Setting(spec, case.policy, case.preset, options.overrides, case.max_steps)
        for spec in (old, new)
    ]
    if options.seeds:
        return Job(settings, len(options.seeds), 1, seeds=options.seeds.nth)
    runs = DEFAULT_RUNS
    if configured and len(configured) < _FEW_SEEDS:
        runs = max(MIN_DEFAULT_RUNS, len(configured))
    return Job(settings, options.runs or runs, 1)


class _Comparison:
    def __init__(self, old: Setting, new: Setting, diff: Diff) -> None:
        self._old_spec, self._new_spec = old.spec, new.spec
        self._old, self._new = old.machine(), new.machine()
        self._setting = old
        self._diff = diff

    def read(self, compared: Compared) -> PlayDiff:
        for run in compared.first_runs:
            if not run.fault:
                self._try_save(run)
                self._try_replay(run)
        partings = (self._parting(*runs) for runs in compared.first_differing)
        specs = self._old_spec, self._new_spec
        return PlayDiff(
            self._setting.policy,
            self._setting.preset,
            compared.runs,
            compared.differing,
            compared.old_faults,
            compared.new_faults,
            min(partings, key=lambda it: it.step, default=None),
            {
                name: pairs.movement(all(is_rate(spec, name) for spec in specs))
                for name, pairs in compared.metrics.items()
            },
        )

    def _parting(self, old: Run, new: Run) -> Parting:
        seed = old.seed
        both = enumerate(zip(old.actions, new.actions, strict=False))
        shared = next((i for i, (a, b) in both if a != b), min(len(old.actions), len(new.actions)))
        versions = Version(self._old_spec, self._old), Version(self._new_spec, self._new)
        if parting := parting_of(*versions, seed, old.actions[:shared], part_later=True):
            return parting
        faults = [run.fault for run in (old, new) if run.fault and run.fault[0] <= shared]
        if faults:
            codes = (
                run.fault[1] if run.fault and run.fault in faults else None for run in (old, new)
            )
            return Parting(seed, min(faults)[0], None, "fault", *codes)
        moves = (
            action_text(spec, run.actions[shared]) if run.actions[shared:] else None
            for spec, run in ((self._old_spec, old), (self._new_spec, new))
        )
        return Parting(seed, shared + 1, None, "action", *moves)

    def _try_save(self, run: Run) -> None:
        saves = self._diff.saves
        self._old.start(run.seed)
        for action in run.actions[: len(run.actions) // 2]:
            self._old.act(tuple(action))
        saves.tried += 1
        try:
            restored = Game.restore(self._new_spec, write_save(self._old))
            saves.opened += 1
            saves.same += restored.digest() == glimpse(self._old)
        except (SaveError, Fault) as error:
            saves.problem = saves.problem or str(error)

    def _try_replay(self, run: Run) -> None:
        replays, seed = self._diff.replays, run.seed
        replays.tried += 1
        text = replay_text(self._old_spec, seed, self._old.params, run.actions)
        try:
            stored = json.loads(text)
            read_header(blueprint_of(self._new_spec), stored, REPLAY_FORMAT, ["actions"])
            reply = replay(bind(self._new_spec, stored["params"]), seed, run.actions)
        except (SaveError, SpecError) as error:
            replays.problem = replays.problem or _reason(error)
            return
        if "digest" in reply:
            replays.opened += 1
            replays.same += reply["digest"] == replay(self._old, seed, run.actions).get("digest")
        elif replays.problem is None:
            step = reply.get("refused", reply.get("step"))
            what = "refuses its action" if "refused" in reply else f"faults ({reply['fault']})"
            replays.problem = f"seed {seed}: step {step} {what}"


def _reason(error: SaveError | SpecError) -> str:
    return error.errors[0].message if isinstance(error, SpecError) else str(error)
