"""What `check` works on and what it finds, as plain data that can be pickled."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from playspec.sim._shared import policy_label
from playspec.spec import Problem

Action = list[Any]
"""As in JSON: `["play", 0]`."""

Params = Mapping[str, int | bool]

Progress = Callable[[str, int, int], None]
"""Hears what is being worked on, how much is done, and of how much."""

FailureKind = Literal[
    "scenario", "fault", "lock", "target", "playthrough", "host", "redeal", "export"
]


@dataclass(frozen=True)
class Case:
    """One way to play a spec, which many seeds share."""

    policy: str
    preset: str | None
    params: Params
    """Every param's value, after the preset and `overrides`."""
    max_steps: int
    overrides: Params = field(default_factory=dict)

    @property
    def label(self) -> str:
        return case_label(self.policy, self.preset)


def case_label(policy: str, preset: str | None) -> str:
    return policy_label(policy) + (f", preset {preset}" if preset else "")


@dataclass(frozen=True)
class Replay:
    """A run as a list of actions. The last may be an illegal one, which a host must refuse."""

    seed: int
    params: Params
    actions: list[Action]
    given: Mapping[str, Any] | None = None
    """What takes the place of the state after setup, as in the port protocol."""
    draws: Mapping[str, Sequence[Any]] | None = None
    """The results of every draw, where they do not come from the seed."""
    reloads: Sequence[int] = ()
    """The steps after which a port saves, and goes on from the save."""
    save: str | None = None
    """Where a restored game's log begins, in place of setup."""

    @property
    def needs(self) -> list[str]:
        """The abilities without which a port cannot play all of it."""
        parts = {"save": self.reloads or None, "given": self.given, "draws": self.draws}
        return [ability for ability, part in parts.items() if part is not None]

    @property
    def first_step(self) -> int:
        """The game's count of steps before the first action."""
        return int(json.loads(self.save)["steps"]) if self.save else 0

    def cut(self, steps: int) -> "Replay":
        reloads = tuple(step for step in self.reloads if step <= steps)
        return dataclasses.replace(self, actions=self.actions[:steps], reloads=reloads)

    def showing(self, difference: "Difference") -> "Replay":
        """As much of it as shows the difference."""
        return self.cut(difference.step if difference.length is None else difference.length)


@dataclass(frozen=True)
class Difference:
    """The first step at which a host and the reference part."""

    step: int
    field: str
    """A path into the state (`hand[2]`) or the digest, or a word such as `fault` or `refused`."""
    expected: Any
    actual: Any
    expected_state: Any = None
    """What was compared at that step (the full state, or the digest), to show side by side."""
    actual_state: Any = None
    note: str | None = None
    """What else was seen of it, in words."""
    length: int | None = None
    """How many actions it takes to show it, if that may not be `step`."""
    needs_saves: bool = False
    """Whether a port shows it only after a "reload"."""


@dataclass(frozen=True)
class Place:
    """A line of a spec's file."""

    file: str
    line: int
    text: str


@dataclass(frozen=True)
class LikelyEdit:
    """A change to the spec with which it plays as a port does."""

    at: str
    before: str
    after: str
    words: str
    """What follows "the port"."""
    place: Place
    likewise: Sequence[Mapping[str, str]] = ()
    """What it changes in further places."""


@dataclass(frozen=True)
class Feeder:
    """A line that fed a field, or the clause of it that decided, with the values that it read."""

    at: str
    place: Place
    text: str
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Divergence:
    """A host that does not play as the reference does. Replaying `actions` shows it at `step`."""

    host: str
    seed: int
    policy: str | None
    preset: str | None
    params: Params
    step: int
    field: str
    expected: Any
    actual: Any
    actions: list[Action]
    at: str | None = None
    """The spec line that last wrote `field`."""
    likely_cause: str | None = None
    likely_edits: Sequence[LikelyEdit] = ()
    """Simplest first."""
    edit_note: str | None = None
    """What they rest on, or why there are none."""
    fed: Sequence[Feeder] = ()
    place: Place | None = None
    runs: int = 1
    """How many runs of this policy and preset differ on this host."""
    found_at_step: int | None = None
    """The step in the policy's own run, when `actions` has been shrunk."""
    repeats: bool = True
    """False if the host answered one request in two ways."""
    expected_state: Any = None
    actual_state: Any = None
    note: str | None = None
    length: int | None = None
    needs_saves: bool = False
    log: str = ""
    reproduce: str | None = None
    replay: str | None = None
    """The replay's file, once it is written."""
    moves: list[str] = dataclasses.field(default_factory=list)
    """`actions` as a designer writes them."""

    @property
    def run(self) -> Replay:
        return Replay(self.seed, self.params, self.actions)


@dataclass(frozen=True)
class Failure:
    """Anything else that turns `check` red."""

    kind: FailureKind
    message: str
    host: str | None = None
    seed: int | None = None
    policy: str | None = None
    preset: str | None = None
    params: Params | None = None
    step: int | None = None
    at: str | None = None
    place: Place | None = None
    fault: str | None = None
    scenario: str | None = None
    target: str | None = None
    actions: list[Action] | None = None
    runs: int | None = None
    details: list[str] = field(default_factory=list)
    reproduce: str | None = None
    replay: str | None = None
    moves: list[str] = field(default_factory=list)
    likely_edits: Sequence[LikelyEdit] = ()
    """For a scenario that fails on a port which has no divergence to name them."""
    edit_note: str | None = None
    run_flags: list[str] = field(default_factory=list)
    """What `run --replay` needs besides, to come to it."""


Finding = Divergence | Failure


@dataclass(frozen=True)
class Unreached:
    name: str
    at: str
    place: Place


@dataclass(frozen=True)
class Coverage:
    total: int
    unreached: list[Unreached]


@dataclass(frozen=True)
class Grid:
    """How each host did on the first seeds of one case."""

    case: Case
    runs: int
    seeds: list[int]
    marks: dict[str, dict[int, str]]
    """By host and seed; a seed without a mark ended and agreed."""
    counts: dict[str, dict[str, int]]
    """By host and mark, over all the runs."""


@dataclass
class PortSummary:
    """How much of a spec one port was compared on."""

    compared: list[str] = field(default_factory=list)
    """Its abilities, and `trace`."""
    untested: list[tuple[str, str]] = field(default_factory=list)
    """What, and how to add it."""
    edge_runs: int = 0
    edge_runs_lacking: int = 0
    """Those that it could not be given, for their params."""
    scenarios_lacking: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    """Those that it could not play in full, by the abilities that it would need."""
    has_other_rules: bool = False
    """Whether it has been seen to differ without saves. Known failures do not count."""


@dataclass
class SpecResult:
    """All that `check` found out about one spec."""

    id: str
    file: str
    runs: int = 0
    edge_runs: int = 0
    shard: str | None = None
    hosts: list[str] = field(default_factory=list)
    """Those that played it."""
    skipped: dict[str, str] = field(default_factory=dict)
    broken_hosts: set[str] = field(default_factory=set)
    """Those that could not start, died or hung."""
    scenarios: list[str] = field(default_factory=list)
    locked: bool = False
    """Whether there was a lock to hold it to."""
    exports: list[str] = field(default_factory=list)
    """The listed files that were compared with what `export` would write."""
    shares_id: bool = False
    """Whether another spec has its id, as a base and its overlay may."""
    scenarios_run: dict[str, set[str]] = field(default_factory=dict)
    """By host, but for those that failed as known failures."""
    reference: str = "the reference"
    """What the hosts were compared with."""
    ports: dict[str, PortSummary] = field(default_factory=dict)
    excused: dict[str, int] = field(default_factory=dict)
    """By host: how many of its runs and scenarios failed as known failures."""
    not_checked: list[str] = field(default_factory=list)
    """What a pass says nothing of, each as a phrase."""
    gave_up_at: str | None = None
    is_long: bool = False
    """Whether the check is so long that a port gets no more runs once it differs."""
    stopped: bool = False
    """Whether it ended early, as every host was such a port."""
    divergences: list[Divergence] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    targets: list[dict[str, Any]] = field(default_factory=list)
    """A verdict on each, as `simulate` gives them."""
    grids: list[Grid] = field(default_factory=list)
    coverage: dict[str, Coverage] | None = None
    quirks: Mapping[str, Any] | None = None
    """The quirks `caught`, `missed` and `inapplicable`, and how many `runs` were tried."""

    def excuse(self, host: str, count: int) -> None:
        if count:
            self.excused[host] = self.excused.get(host, 0) + count

    @property
    def name(self) -> str:
        """What tells it from every other spec."""
        return f"{self.id} ({self.file})" if self.shares_id else self.id

    @property
    def ok(self) -> bool:
        return not (self.divergences or self.failures)


@dataclass
class Report:
    """All that one `check` found."""

    specs: list[SpecResult] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    """Bad input. A spec with any has no result."""
    warnings: list[str] = field(default_factory=list)
    """Those that concern no one spec."""

    @property
    def status(self) -> int:
        if self.errors:
            return 2
        if any(spec.broken_hosts for spec in self.specs):
            return 3
        return 0 if all(spec.ok for spec in self.specs) else 1
