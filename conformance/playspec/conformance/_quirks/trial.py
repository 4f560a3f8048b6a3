"""Replays a sighting with some quirks on, and says how far they reproduce it."""

import contextlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from playspec.conformance._findings import Replay
from playspec.conformance._quirks.evidence import Sighting
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import Form, QuirkyInterpreter, Switch
from playspec.spec._shared import CheckedSpec

Theory = tuple[Switch, ...]

# What an illegal action may raise. Rules rely on their guards, as when they take a question to be
# waiting.
UNGUARDED = (LookupError, TypeError, ValueError)

# Setting up a replay takes about as long as this much of the interpreter's work.
_SETUP_WORK = 100
_NO_VALUE = re.compile(
    r"-?\b(?:undefined|nil|none|nan|inf|infinity)\b|(?<=[,:])(?=[,\]}])|(?<=\[)(?=,)", re.IGNORECASE
)


@dataclass(frozen=True)
class Moment:
    """One step of a replay with quirks. A port may do as any of these fields says."""

    step: int
    digest: str | None = None
    illegal: bool = False
    broken: bool = False
    """It faulted, or broke a rule that many ports never check, such as a bound."""


@dataclass(frozen=True)
class Trial:
    """`matched` counts the steps reproduced, setup included."""

    matched: int
    contradicted: bool = False
    lost: bool = False
    """The two part only after the replay broke a rule, from where a port may do anything."""
    broke_alike: bool = False
    """The port broke, at a step where the replay does."""


@dataclass(frozen=True)
class Watch:
    moments: list[Moment]
    chances: dict[Form, dict[str, None]]
    """The watched forms that might have changed the replay, and on which lines."""


class Laboratory:
    """Runs trials until `work_left` is spent, and raises GaveUp from then on."""

    def __init__(self, spec: CheckedSpec, refuses: bool, work: int) -> None:
        self.spec = spec
        self.work_left = work
        self._refuses = refuses

    @contextlib.contextmanager
    def allowance(self, work: int) -> Iterator[None]:
        """For work that is worth only so much: it ends quietly when that is spent."""
        before, self.work_left = self.work_left, work
        with contextlib.suppress(GaveUp):
            yield
        self.work_left = before

    def trial(self, theory: Theory, sighting: Sighting, last_step: int | None = None) -> Trial:
        """Stops after `last_step`, if one is given."""
        with self._interpreter(theory, sighting.replay) as machine:
            return self._judge(_moments(machine, sighting.replay), sighting, last_step)

    def watch(
        self,
        theory: Theory,
        replay: Replay,
        forms: Iterable[Form] = (),
        enough_work: int = sys.maxsize,
    ) -> Watch:
        """Stops after the step in which `enough_work` is passed."""
        with self._interpreter(theory, replay, forms) as machine:
            moments = []
            for moment in _moments(machine, replay):
                moments.append(moment)
                if machine.run.work > enough_work:
                    break
            return Watch(moments, machine.chances)

    def departs(self, theory: Theory, replay: Replay, moments: Iterable[Moment]) -> bool:
        """Whether a port that is wrong in this way would show anything but `moments`."""
        with self._interpreter(theory, replay) as machine:
            pairs = zip(moments, _moments(machine, replay), strict=False)
            return any(one.digest != other.digest or other.illegal for one, other in pairs)

    @contextlib.contextmanager
    def _interpreter(
        self, theory: Theory, replay: Replay, watched: Iterable[Form] = ()
    ) -> Iterator[QuirkyInterpreter]:
        if self.work_left <= 0:
            raise GaveUp("")
        machine = QuirkyInterpreter(self.spec, replay.params, theory, watched)
        machine.run.max_work = self.work_left
        try:
            yield machine
        finally:
            self.work_left -= machine.run.work + _SETUP_WORK

    def _judge(self, moments: Iterator[Moment], sighting: Sighting, last_step: int | None) -> Trial:
        port = sighting.outcome
        astray = False
        for moment in moments:
            step = moment.step
            ends_here = port.end != "played" and step >= port.step
            if ends_here and port.end == "refused" and moment.illegal:
                return Trial(step + 1)
            if moment.illegal and self._refuses and not ends_here:
                return Trial(step, contradicted=not astray, lost=astray)
            troubled = moment.broken or moment.illegal
            astray |= troubled
            seen = port.digest if step == port.step else port.trace.get(step)
            if troubled and ((ends_here and port.end != "refused") or is_garbage(seen, self.spec)):
                return Trial(step + 1, broke_alike=True)
            if ends_here or (seen is not None and seen != moment.digest):
                return Trial(step, contradicted=not astray, lost=astray)
            if step == last_step:
                break
        return Trial(step + 1, lost=step < port.step and step != last_step)


def _moments(machine: QuirkyInterpreter, replay: Replay) -> Iterator[Moment]:
    """An illegal action is taken all the same, as a port that does not check would take it."""
    for step, action in enumerate([None, *map(tuple, replay.actions)]):
        illegal = False
        try:
            if action is None:
                machine.start(replay.seed)
            else:
                illegal = not machine.allows(action)
                machine.act(action)
        except (Fault, *UNGUARDED) as error:
            if not (illegal or isinstance(error, Fault)):
                raise
            yield Moment(step, None, illegal, broken=True)
            return
        digest = None
        with contextlib.suppress(Fault):
            digest = machine.digest()
        broken = digest is None or bool(machine.run.slips)
        machine.run.slips.clear()
        yield Moment(step, digest, illegal, broken)


def is_garbage(digest: str | None, spec: CheckedSpec) -> bool:
    """As when JavaScript reads outside a list, and `undefined` or NaN reaches the digest.

    Text that is no JSON for another reason is the writer's mistake, and no sign of a broken run.
    """
    if digest is None:
        return False
    try:
        value = json.loads(_NO_VALUE.sub("null", digest))
        return not isinstance(value, dict) or value.keys() != spec.digest.keys() or _has_null(value)
    except (ValueError, RecursionError):
        return False


def _has_null(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_null, value.values() if isinstance(value, dict) else value))
    return value is None
