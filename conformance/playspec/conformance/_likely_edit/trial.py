"""Plays a run with an edit, and says how far that reproduces the port."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from playspec.conformance._findings import Case, Params, Replay
from playspec.conformance._ports.outcome import Outcome, plain
from playspec.conformance._ports.reference import actions_of, begin
from playspec.conformance._quirks.trial import UNGUARDED, is_garbage
from playspec.sim import Fault, GaveUp, SaveError
from playspec.sim._shared import (
    BadDraw,
    Blueprint,
    CompiledMachine,
    Dealer,
    Moment,
    SettingError,
    canonical,
    legal_or_none,
)
from playspec.spec._shared import CheckedSpec

# These come when the step's work is done, and many ports never look for them.
WATCHING = ("bounds", "invariant")

_MACHINES_KEPT = 8
# An edit may make a loop all but endless.
_EDITED_STEP_SEC = 0.5


class Start(NamedTuple):
    """A run after some step."""

    step: int
    moment: Moment
    draws: Mapping[str, Sequence[Any]] | None


class Step(NamedTuple):
    """What a port that plays so might show of a step. Without a digest, the run broke off."""

    number: int
    digest: str | None
    lists: Mapping[str, Any]
    illegal: bool = False
    fault: tuple[str, int] | None = None
    """Its code and its step: a guard's fault belongs to the step before."""
    fault_at: str = ""
    is_out_of_draws: bool = False
    """It was handed no result that its last draw could give."""


class Player:
    """A build of the game. `settings` go over each run's own params."""

    def __init__(
        self,
        blueprint: Blueprint,
        settings: Params,
        observer: object = None,
        build: Callable[..., CompiledMachine] = CompiledMachine,
    ) -> None:
        self._blueprint, self._settings, self._observer = blueprint, settings, observer
        self._build = build
        self._dealer = Dealer()
        self._machines: dict[tuple[Any, ...], CompiledMachine] = {}

    def machine(self, params: Params) -> CompiledMachine:
        key = tuple(params.items())
        if key not in self._machines:
            if len(self._machines) == _MACHINES_KEPT:
                self._machines.popitem()
            values, wrap = {**params, **self._settings}, self._dealer.wrap
            self._machines[key] = self._build(self._blueprint, values, wrap, self._observer)
            if self._settings:
                self._machines[key].give_up_after(_EDITED_STEP_SEC)
        return self._machines[key]

    def play(self, case: Case, seed: int, policy: str, max_steps: int, *, drawn: bool) -> Replay:
        """A run by its own rules. If `drawn`, with the results of its draws."""
        self._dealer.begin()
        try:
            actions = actions_of(self.machine(case.params), seed, policy, max_steps)
        except (Fault, GaveUp, SettingError):
            actions = []
        draws = self._dealer.dealt(self._blueprint.streams) if drawn else None
        return Replay(seed, case.params, actions, draws=draws)

    def start_after(self, step: int, params: Params) -> Start:
        """Where the run that `steps` is playing now stands."""
        return Start(step, self.machine(params).moment(), self._dealer.left())

    def steps(
        self,
        replay: Replay,
        lists: Collection[str],
        start: Start | None = None,
        ignored: Collection[int] = (),
    ) -> Iterator[Step]:
        """An illegal action is taken all the same, unless its step is among the `ignored`."""
        try:
            machine = self.machine(replay.params)
        except (Fault, GaveUp, SettingError):
            yield Step(0, None, {})
            return
        self._dealer.begin(start.draws if start else replay.draws)
        if start:
            machine.go_to(start.moment)
        before = replay.given.get("steps", 0) if replay.given else 0
        for number in range(start.step + 1 if start else 0, len(replay.actions) + 1):
            illegal, fault, ended, at, is_out_of_draws = False, None, False, "", False
            try:
                if number == 0:
                    begin(machine, replay)
                else:
                    action = tuple(replay.actions[number - 1])
                    illegal = not machine.allows(action)
                    if not (illegal and number in ignored):
                        machine.act(action)
            except Fault as error:
                fault = error.code, error.step - before if number else 0
                at = error.at
                ended = error.code not in WATCHING or not _carries_on(machine)
            except (BadDraw, GaveUp, SaveError) as error:
                ended, is_out_of_draws = True, isinstance(error, BadDraw)
            except UNGUARDED:
                if not illegal:
                    raise
                ended = True
            shown: dict[str, Any] = {"asked": self._dealer.take_asked()}
            digest = None
            with contextlib.suppress(GaveUp):
                if not ended:
                    try:
                        digest = machine.digest()
                    except Fault as error:
                        fault = fault or (error.code, number)
                    shown |= _lists_of(machine, lists)
            shown = {name: shown[name] for name in lists if name in shown}
            yield Step(number, digest, shown, illegal, fault, at, is_out_of_draws)
            if digest is None:
                return


def _carries_on(machine: CompiledMachine) -> bool:
    """The fault came before some invariants had noted the values that the next step compares."""
    try:
        machine.call(machine.rules.note)
    except (Fault, GaveUp):
        return False
    return True


def _lists_of(machine: CompiledMachine, lists: Collection[str]) -> Iterator[tuple[str, Any]]:
    if "events" in lists:
        yield "events", machine.events()
    if "legal" in lists:
        legal = legal_or_none(machine)
        yield "legal", None if legal is None else frozenset(legal)


class Verdict(NamedTuple):
    """How a run with an edit stands to the port's.

    | agrees | in all that the port showed |
    | differs | at `step` |
    | broke | both break at `step`, and the port does not say how |
    | lost | the edit breaks at `step`, and the port plays on, which it may do in any way |
    | misdealt | as `lost`, where both have asked for a draw whose result is impossible |
    """

    kind: Literal["agrees", "differs", "broke", "lost", "misdealt"]
    step: int
    digest: str | None = None


@dataclass(eq=False)
class Fact:
    """One run on the port."""

    replay: Replay
    outcome: Outcome
    is_reported: bool
    usual: Verdict = field(default=Verdict("agrees", 0))
    """The verdict on the spec as it is."""
    starts: dict[str, Start | None] = field(default_factory=dict)
    """For some lines, rows, cells and params: how far the run goes before an edit there matters."""
    last_start: Start | None = None
    """Just before the port parts from the spec."""
    blamed: set[str] = field(default_factory=set)
    """The lines, rows, cells and params of the step at which it parts."""

    def __post_init__(self) -> None:
        outcome = self.outcome
        self.digests = digests = dict(outcome.digests())
        self.idle = {step for step, digest in digests.items() if digests.get(step - 1) == digest}
        self.lists: dict[str, list[Any]] = {
            name: [_as_set(it) if name == "legal" else plain(it) for it in entries]
            for name, entries in outcome.lists.items()
        }
        if self.replay.given is not None:
            for name in self.lists.keys() - {"legal"}:
                self.lists[name][:1] = [None]

    @property
    def parts_at(self) -> int | None:
        """Where the spec breaks and the port plays on, they part only if a check said so."""
        kind = self.usual.kind
        return (
            self.usual.step if kind == "differs" or (kind == "lost" and self.is_reported) else None
        )

    def is_met_by(self, verdict: Verdict) -> bool:
        if verdict.kind in ("agrees", "differs"):
            return verdict.kind == "agrees"
        if self.parts_at is None:
            return verdict[:2] == self.usual[:2]
        if verdict.kind == "misdealt":
            return verdict.step >= self.parts_at
        return verdict.kind == "broke" or verdict.step > self.parts_at

    def is_explained_by(self, verdict: Verdict) -> bool:
        """That both break says too little, as many edits break a run."""
        if self.parts_at is None or verdict.kind == "differs":
            return False
        return verdict.kind == "agrees" or verdict.step > self.parts_at


def _as_set(actions: list[Any]) -> frozenset[Any]:
    """What is no list of actions stays as text, which equals none."""
    with contextlib.suppress(TypeError):
        return frozenset(tuple(it) if isinstance(it, list) else it for it in actions)
    return frozenset(map(canonical, actions))


class Judge:
    """A port that `lists_wrongly` takes what the spec allows, whatever the edit says."""

    def __init__(self, spec: CheckedSpec, *, refuses: bool, lists_wrongly: bool) -> None:
        self.watched: set[str] = set()
        """Those of WATCHING that the port has been seen to report."""
        self._spec = spec
        self._watchers = {it.at for it in spec.invariants.values()}
        self._watchers |= {it.at for it in spec.resources.values()}
        self._refuses = refuses
        self._lists_wrongly = lists_wrongly

    def verdict(
        self,
        player: Player,
        fact: Fact,
        start: Start | None = None,
        *,
        hasty: bool = False,
        until: int | None = None,
    ) -> Verdict:
        """If `hasty`, legal actions are not listed, which in some games takes most of the time."""
        lists = fact.lists.keys() - ({"legal"} if hasty else set())
        port = fact.outcome
        ignored: Collection[int] = () if self._lists_wrongly else fact.idle
        if self._refuses:
            ignored = range(len(fact.replay.actions) + 1)
        is_off_the_rules = False
        for step in player.steps(fact.replay, lists, start, ignored):
            # What a port that cannot refuse makes of an illegal action is its own affair.
            is_off_the_rules |= step.illegal and not (self._refuses or self._lists_wrongly)
            if verdict := self._ending(step, fact):
                is_excused = is_off_the_rules and verdict.kind == "differs"
                return verdict._replace(kind="lost") if is_excused else verdict
            # The port has broken a bound or an invariant too, and its other code may rely on it.
            is_off_the_rules |= bool(step.fault) and step.digest == fact.digests.get(step.number)
            if step.number == until:
                return Verdict("agrees", until)
        return Verdict("agrees" if port.end == "played" else "differs", port.step)

    def _ending(self, step: Step, fact: Fact) -> Verdict | None:
        """The verdict, if this step settles it."""
        port, number = fact.outcome, step.number
        differs = Verdict("differs", number, step.digest)
        ends_here = port.end != "played" and number >= port.step
        if ends_here and port.end == "refused":
            return Verdict("agrees", number) if step.illegal else differs
        if step.illegal and self._refuses:
            return differs
        if not _lists_agree(step, fact, ends_here):
            return differs
        seen = fact.digests.get(number)
        is_troubled = step.illegal or step.fault or step.digest is None
        if ends_here and port.end == "fault":
            if step.fault == (port.detail, port.step):
                is_elsewhere = port.at in self._watchers and port.at != step.fault_at
                return differs if is_elsewhere else Verdict("agrees", number)
            if is_troubled or number > port.step:
                return differs
        elif ends_here:
            if step.is_out_of_draws and _asked(fact, number) == step.lists.get("asked"):
                return Verdict("agrees", number)
            return Verdict("broke", number) if is_troubled else differs
        elif step.fault and step.fault[0] in self.watched and number:  # Setup often goes unchecked.
            return differs
        if is_troubled and seen != step.digest and is_garbage(seen, self._spec):
            return Verdict("broke", number)
        if step.is_out_of_draws and _asked(fact, number):
            return Verdict("misdealt", number)
        if step.digest is None:
            return Verdict("lost", number)
        if seen not in (None, step.digest):
            return differs
        # Guards that fault give no list, and so do not explain the port's.
        is_lost = step.lists.get("legal", ()) is None and any(
            fact.lists["legal"][number : number + 1]
        )
        return Verdict("lost", number) if is_lost else None


def _asked(fact: Fact, step: int) -> list[Any]:
    return next(iter(fact.lists.get("asked", ())[step:]), None) or []


def _lists_agree(step: Step, fact: Fact, is_last: bool) -> bool:
    for name, ours in step.lists.items():
        entries = fact.lists[name]
        theirs = entries[step.number] if step.number < len(entries) else None
        if theirs is None or ours is None:
            continue
        if name != "legal" and (is_last or step.digest is None):
            ours, theirs = ours[: len(theirs)], theirs[: len(ours)]  # Either may have broken off.
        if ours != theirs:
            return False
    return True
