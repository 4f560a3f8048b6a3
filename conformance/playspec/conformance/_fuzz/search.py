"""Lets Hypothesis search for a divergence or a fault, and shrink what it finds."""

import contextlib
import json
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky

from playspec._workers.errors import HostError
from playspec.conformance._cases import all_policies
from playspec.conformance._explain.shrink import shrink
from playspec.conformance._findings import Difference, Divergence, Failure, Finding, Replay
from playspec.conformance._fuzz.plans import Plan, Played, Trouble, plans, play
from playspec.conformance._hosts.builtin import BuiltinHost, PythonHost
from playspec.conformance._hosts.host import Host
from playspec.sim import GaveUp
from playspec.spec._shared import CheckedSpec

MAX_SHRINK_PLANS = 300
MAX_SHRINK_SEC = 20.0
_SEED = 1

Excused = Callable[[str, Replay], bool]
"""Whether the host of that name is known to fail a run, and is spared it."""


def fuzz(
    spec: CheckedSpec,
    hosts: Sequence[Host],
    examples: int,
    max_steps: int,
    excused: Excused = lambda *_: False,
) -> list[Finding]:
    """At most one finding for each host and each fault. The same call always gives the same."""
    reference = PythonHost()
    reference.load(spec)
    search = _Search(spec, [reference, *hosts], max_steps, excused)
    with _no_files_left():
        while search.tried < examples and search.find_one(examples - search.tried):
            if search.gave_up:
                break
    return search.findings


@dataclass(frozen=True)
class _Lead:
    """A plan that shows something wrong: on `host`, or else in the game itself."""

    plan: Plan
    played: Played
    host: Host | None = None
    difference: Difference | None = None


class _Found(Exception):
    """Tells Hypothesis that a plan is worth shrinking."""


class _Search:
    def __init__(
        self, spec: CheckedSpec, hosts: list[Host], max_steps: int, excused: Excused
    ) -> None:
        self.tried = 0
        self.gave_up = False
        """Then nothing more is played, not even to shrink: each plan could take as long."""
        self.findings: list[Finding] = []
        self._spec = spec
        self._hosts = hosts
        self._max_steps = max_steps
        self._excused = excused
        self._known_faults: set[tuple[str, str]] = set()
        self._lead: _Lead | None = None
        self._verdicts: dict[Plan, _Lead | None] = {}

    def find_one(self, examples: int) -> bool:
        @hypothesis.seed(_SEED + self.tried)
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(plans(self._spec, all_policies(self._spec), self._max_steps))
        def nothing_is_wrong(plan: Plan) -> None:
            if self._shows_something(plan):
                raise _Found

        self._lead, self._verdicts = None, {}
        with contextlib.suppress(_Found, Flaky):
            nothing_is_wrong()
        return self._report()

    def _shows_something(self, plan: Plan) -> bool:
        if self.gave_up:
            return self._verdicts.get(plan) is not None
        if self._lead is None:
            self.tried += 1
            found = self._examine(plan)
        elif plan in self._verdicts or len(self._verdicts) >= MAX_SHRINK_PLANS:
            found = self._verdicts.get(plan)
        else:
            found = self._follow(self._lead, plan)
        if found or self._lead:
            self._verdicts[plan] = found
        self._lead = found or self._lead
        return found is not None

    def _play(self, plan: Plan) -> Played:
        played = play(self._spec, plan, self._max_steps)
        self.gave_up |= played.fault is not None and played.fault.gave_up
        return played

    def _examine(self, plan: Plan) -> _Lead | None:
        played = self._play(plan)
        if played.fault and played.fault.kind not in self._known_faults:
            return _Lead(plan, played)
        leads = (self._on_host(host, plan, played) for host in list(self._hosts))
        return next(filter(None, leads), None)

    def _follow(self, lead: _Lead, plan: Plan) -> _Lead | None:
        """Looks only for the same fault, or for a divergence on the same host."""
        played = self._play(plan)
        if lead.host:
            return self._on_host(lead.host, plan, played)
        same = played.fault and lead.played.fault and played.fault.kind == lead.played.fault.kind
        return _Lead(plan, played) if same else None

    def _on_host(self, host: Host, plan: Plan, played: Played) -> _Lead | None:
        if not played.comparable or host not in self._hosts:
            return None
        if self._excused(host.name, played.replay):
            return None
        try:
            difference = _comparer(host, plan.save_at)(played.replay)
        except GaveUp as error:
            self.gave_up = True
            trouble = Trouble(str(error), None, error.at, len(played.replay.actions), gave_up=True)
            return _Lead(plan, Played(played.replay, trouble))
        except HostError as error:
            self._hosts.remove(host)
            failure = Failure("host", str(error), host.name, details=error.details())
            self.findings.append(_with_run(failure, played.replay))
            return None
        return _Lead(plan, played, host, difference) if difference else None

    def _report(self) -> bool:
        lead = self._lead
        if lead is None:
            return False
        if lead.host and lead.difference:
            self._hosts = [host for host in self._hosts if host is not lead.host]
            self.findings.append(_divergence(self._spec, lead, lead.host, lead.difference))
        elif lead.played.fault:
            self._known_faults.add(lead.played.fault.kind)
            self.findings.append(_fault(self._spec, lead.played))
        return True


def _comparer(host: Host, save_at: Sequence[int]) -> Callable[[Replay], Difference | None]:
    """The port protocol has no saves."""
    if isinstance(host, BuiltinHost):
        return partial(host.compare, save_at=save_at)
    return host.compare


def _divergence(spec: CheckedSpec, lead: _Lead, host: Host, difference: Difference) -> Finding:
    replay, save_at = lead.played.replay, lead.plan.save_at
    if save_at and isinstance(host, BuiltinHost) and host.compare(replay) is None:
        # A replay has no saves, so as a divergence this could not be shown again.
        steps = ", ".join(str(step) for step in save_at if step <= difference.step)
        message = (
            f"on host {host.name}, saving and restoring at step {steps} changes {difference.field} "
            f"from {json.dumps(difference.expected)} to {json.dumps(difference.actual)}"
        )
        return _with_run(Failure("fault", message, host.name, step=difference.step), replay)
    replay, difference = shrink(spec, replay, difference, host.compare, _deadline())
    return Divergence(
        host=host.name,
        seed=replay.seed,
        policy=None,
        preset=None,
        params=replay.params,
        actions=replay.actions,
        **vars(difference),
    )


def _fault(spec: CheckedSpec, played: Played) -> Failure:
    replay, fault = played.replay, played.fault
    assert fault is not None
    kind = fault.kind

    def same_fault(shorter: Replay) -> Difference | None:
        plan = Plan(shorter.seed, tuple(shorter.params.items()))
        again = play(spec, plan, len(shorter.actions) + 1, shorter.actions)
        if again.fault is None or again.fault.kind != kind:
            return None
        return Difference(len(again.replay.actions), "fault", again.fault.step, None)

    if played.comparable and (found := same_fault(replay)):
        replay, found = shrink(spec, replay, found, same_fault, _deadline())
        fault = replace(fault, step=found.expected)
    failure = Failure(
        "fault", fault.message, policy=fault.policy, step=fault.step, at=fault.at, fault=fault.code
    )
    return _with_run(failure, replay)


def _with_run(failure: Failure, replay: Replay) -> Failure:
    return replace(failure, seed=replay.seed, params=replay.params, actions=replay.actions)


def _deadline() -> float:
    return time.monotonic() + MAX_SHRINK_SEC


@contextlib.contextmanager
def _no_files_left() -> Iterator[None]:
    """Even with no database, Hypothesis keeps caches in a folder of its own."""
    with tempfile.TemporaryDirectory(prefix="playspec-fuzz-") as home:
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
