"""Plays two versions of a spec on the same seeds."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from playspec.conformance._cases import (
    all_policies,
    is_probe,
    make_case,
    make_cases,
    resolve_policy,
)
from playspec.conformance._diff.edges import EdgeDiff, held_edges, quick_edges
from playspec.conformance._diff.edits import Edit, edits_between
from playspec.conformance._diff.paired import Movement, Pairs
from playspec.conformance._diff.parting import Parting, Version, parting_of
from playspec.conformance._findings import Case, Params, Progress
from playspec.conformance._playing import Played, play_hashed
from playspec.conformance._project.config import Config
from playspec.conformance._project.lock import Lock, LockOptions
from playspec.conformance._seeds import Seeds
from playspec.sim import Fault, Game, SaveError
from playspec.sim._actions import action_text
from playspec.sim._program import bind, blueprint_of
from playspec.sim._runs import replay
from playspec.sim._runtime.port import glimpse
from playspec.sim._runtime.saves import REPLAY_FORMAT, read_header, write_save
from playspec.sim._runtime.streams import batch_seed
from playspec.sim._stored import replay_text
from playspec.spec import SpecError
from playspec.spec._model.spec import CheckedSpec

DEFAULT_RUNS = 1000
MIN_DEFAULT_RUNS = 30
# A policy that playspec.toml gives fewer seeds than this is taken to be slow.
_FEW_SEEDS = 200
STORED_RUNS = 20
"""Of each case, how many runs are also tried as an old save and an old replay."""
_PARTINGS_TRACED = 5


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
    progress: Progress = lambda *_: None,
    stored: Lock | None = None,
) -> Diff:
    """`stored` is a lock of either version, if one is at hand."""
    diff = Diff(edits_between(old, new))
    diff.not_compared = _unshared("policy", all_policies(old), all_policies(new))
    diff.not_compared += _unshared("preset", list(old.presets), list(new.presets))
    cases = _shared_cases(old, new, options, config)
    for done, case in enumerate(cases):
        progress("comparing", done, len(cases))
        before = make_case(old, case.policy, case.preset, options.overrides, case.max_steps)
        seeds = _seeds(options, config.seeds_of(case.policy))
        diff.plays.append(_Comparison(old, new, before, case, diff).play(seeds))
    if diff.play_changed:
        diff.edges = quick_edges(old, new, max(case.max_steps for case in cases))
    elif diff.edits:
        locking = LockOptions(options.max_steps)
        diff.edges, diff.breaks_lock = held_edges(old, new, locking, config, stored, progress)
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


def _seeds(options: DiffOptions, configured: Seeds | None) -> Iterable[int]:
    """Mixed seeds, since the first draws of 1, 2, 3 march in step and would bias a rate."""
    if options.seeds:
        return options.seeds
    runs = DEFAULT_RUNS
    if configured and len(configured) < _FEW_SEEDS:
        runs = max(MIN_DEFAULT_RUNS, len(configured))
    return (batch_seed(1, index) for index in range(options.runs or runs))


class _Comparison:
    def __init__(
        self, old: CheckedSpec, new: CheckedSpec, old_case: Case, new_case: Case, diff: Diff
    ) -> None:
        self._old_spec, self._new_spec = old, new
        self._old, self._new = bind(old, old_case.params), bind(new, new_case.params)
        self._case = old_case
        self._diff = diff

    def play(self, seeds: Iterable[int]) -> PlayDiff:
        case = self._case
        result = PlayDiff(case.policy, case.preset)
        pairs: defaultdict[str, Pairs] = defaultdict(Pairs)
        for seed in seeds:
            old, old_hash = play_hashed(self._old, seed, case.policy, case.max_steps)
            new, new_hash = play_hashed(self._new, seed, case.policy, case.max_steps)
            result.runs += 1
            result.old_faults += old.fault is not None
            result.new_faults += new.fault is not None
            for name, before in old.metrics.items():
                if before is not None and (now := new.metrics.get(name)) is not None:
                    pairs[name].add(before, now)
            if old_hash != new_hash:
                result.differing += 1
                if result.differing <= _PARTINGS_TRACED:
                    parting = self._parting(seed, old, new)
                    if result.parting is None or parting.step < result.parting.step:
                        result.parting = parting
            if result.runs <= STORED_RUNS and not old.fault:
                self._try_save(seed, old)
                self._try_replay(seed, old)
        result.metrics = {name: each.movement() for name, each in pairs.items()}
        return result

    def _parting(self, seed: int, old: Played, new: Played) -> Parting:
        both = enumerate(zip(old.actions, new.actions, strict=False))
        shared = next((i for i, (a, b) in both if a != b), min(len(old.actions), len(new.actions)))
        versions = Version(self._old_spec, self._old), Version(self._new_spec, self._new)
        if parting := parting_of(*versions, seed, old.actions[:shared], part_later=True):
            return parting
        faults = [run.fault for run in (old, new) if run.fault and run.fault.step <= shared]
        if faults:
            codes = (run.fault.code if run.fault in faults else None for run in (old, new))
            return Parting(seed, min(fault.step for fault in faults), None, "fault", *codes)
        moves = (
            action_text(spec, run.actions[shared]) if run.actions[shared:] else None
            for spec, run in ((self._old_spec, old), (self._new_spec, new))
        )
        return Parting(seed, shared + 1, None, "action", *moves)

    def _try_save(self, seed: int, run: Played) -> None:
        saves = self._diff.saves
        self._old.start(seed)
        for action in run.actions[: len(run.actions) // 2]:
            self._old.act(tuple(action))
        saves.tried += 1
        try:
            restored = Game.restore(self._new_spec, write_save(self._old))
            saves.opened += 1
            saves.same += restored.digest() == glimpse(self._old)
        except (SaveError, Fault) as error:
            saves.problem = saves.problem or str(error)

    def _try_replay(self, seed: int, run: Played) -> None:
        replays = self._diff.replays
        replays.tried += 1
        text = replay_text(self._old_spec, seed, self._case.params, run.actions)
        try:
            stored = json.loads(text)
            read_header(blueprint_of(self._new_spec), stored, REPLAY_FORMAT, ["actions"])
            reply = replay(bind(self._new_spec, stored["params"]), seed, run.actions)
        except (SaveError, SpecError) as error:
            replays.problem = replays.problem or _reason(error)
            return
        if "digest" in reply:
            replays.opened += 1
            replays.same += reply["digest"] == run.digest
        elif replays.problem is None:
            step = reply.get("refused", reply.get("step"))
            what = "refuses its action" if "refused" in reply else f"faults ({reply['fault']})"
            replays.problem = f"seed {seed}: step {step} {what}"


def _reason(error: SaveError | SpecError) -> str:
    return error.errors[0].message if isinstance(error, SpecError) else str(error)
