"""Turns seeds that differ or fault into findings that say why."""

import contextlib
import json
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING

from playspec._workers.errors import HostError
from playspec.conformance._cases import case_flags
from playspec.conformance._check.plan import Plan, spec_argument
from playspec.conformance._check.units import Sample
from playspec.conformance._difference import field_path
from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain.places import blame, place_of
from playspec.conformance._explain.shrink import shrink
from playspec.conformance._findings import Case, Difference, Divergence, Failure, Replay, SpecResult
from playspec.conformance._hosts.host import Host
from playspec.conformance._playing import play
from playspec.conformance._ports import PortHost
from playspec.conformance._shell import command_line
from playspec.sim._shared import bind
from playspec.spec._shared import CheckedSpec

if TYPE_CHECKING:
    from playspec.web._shared import Problem

SHRINK_SEC_EACH = 2.5
SHRINK_SEC_PER_SPEC = 6.0
# For a divergence at a line and in a field that an earlier one has.
SHRINK_SEC_AGAIN = 0.6
# No further search for a cause begins once this is spent.
NAMING_SEC_PER_HOST = 20.0

_FAULT_MEANINGS = {
    "overflow": "a result is outside ±(2^53 − 1)",
    "division_by_zero": "a divisor is 0",
    "index": "a list has no such item",
    "domain": "an argument of a built-in or a draw is out of range",
    "limit": "a loop, a list, a text or the events of a step passed their limit",
    "bounds": "a resource left its bounds",
    "invariant": "an invariant does not hold",
    "policy": "the policy chose nothing, or an illegal action",
    "deadlock": "the game is not over, and no action is legal",
    "gave_up": "a step needs too much time or memory, so nothing more was played",
}


class Explainer:
    """Shares one budget of time among the divergences of a spec."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._spec = plan.spec
        self._seconds_left = SHRINK_SEC_PER_SPEC
        self._causes: dict[tuple[object, ...], str | None] = {}
        self._cases: dict[tuple[object, ...], Case] = {}
        """Of each divergence of a port that may get the long search for quirks."""
        self._shrunk: set[tuple[object, ...]] = set()
        self._naming_sec: defaultdict[str, float] = defaultdict(float)

    def explain_seeds(self, host: Host, case: Case, differing: Sample) -> Divergence:
        """Explains the lowest seed. The others may well be the same bug."""
        seed = differing.seeds[0]
        repeats = False
        unlocated = Difference(0, "run", "the same run every time", "it differed, and then did not")
        try:
            located = host.locate(case, seed)
        except HostError as error:
            # It may have broken on a request that it had not been sent before.
            located, repeats = None, True
            unlocated = Difference(0, "run", "an answer", f"it differed, and then {error.message}")
        if located is None:
            found = describe(self._spec, host.name, case, Replay(seed, case.params, []), unlocated)
            found = replace(found, repeats=repeats, at=None, place=None, fed=())
        else:
            found = self.explain(host, case, *located)
        command = self._plan.command(host.name, "--seeds", str(seed), *case_flags(case))
        return replace(found, runs=differing.count, reproduce=command, log=host.log)

    def explain(self, host: Host, case: Case, replay: Replay, difference: Difference) -> Divergence:
        described = partial(describe, self._spec, host.name, case)
        found = None
        with contextlib.suppress(HostError):
            if host.compare(replay) != difference:
                # A policy that chooses wrongly shows only when the policy plays.
                repeats = host.locate(case, replay.seed) == (replay, difference)
                found = described(replay, difference)
                return found if repeats else replace(found, repeats=False, note=None)
            short = self._shrink(host, replay, difference)
            if len(short[0].actions) < len(replay.actions):
                found = replace(described(*short), found_at_step=difference.step)
            found = found or described(replay, difference)
            return self._with_cause(host, case, found)
        return found or described(replay, difference)

    def complete(self, found: Divergence, hosts: Mapping[str, Host]) -> Divergence:
        """Adds the line and the cause to a divergence that is already as short as can be."""
        case = Case("random", None, found.params, len(found.actions))
        difference = Difference(*(getattr(found, each.name) for each in fields(Difference)))
        described = describe(self._spec, found.host, case, found.run, difference)
        with contextlib.suppress(HostError):
            if found.host in hosts:
                described = self._with_cause(hosts[found.host], case, described)
        return replace(described, policy=found.policy)

    def _with_cause(self, host: Host, case: Case, found: Divergence) -> Divergence:
        """A port gets the long search for quirks only once no edit has been found."""
        is_port = isinstance(host, PortHost)
        if is_port:
            self._cases[host.name, found.seed, repr(found.actions)] = case
        return replace(found, likely_cause=self._likely_cause(host, case, found, is_port))

    def _likely_cause(self, host: Host, case: Case, found: Divergence, quick: bool) -> str | None:
        from playspec.conformance._quirks import likely_cause

        if found.field == "draws" and isinstance(host, PortHost) and host.own_generator:
            return None  # From there on it takes results that were meant for other draws.
        key = *_kind(found.host, found.at, found.field), quick
        if key not in self._causes and self._naming_sec[found.host] < NAMING_SEC_PER_HOST:
            began = time.monotonic()
            others = [it for it, _ in self._plan.plays]
            cause = likely_cause(self._spec, host, found.run, case, others=others, quick=quick)
            self._causes[key] = cause
            self._naming_sec[found.host] += time.monotonic() - began
        return self._causes.get(key)

    def name_edits(self, port: PortHost, result: SpecResult, edge_runs: Sequence[EdgeRun]) -> None:
        from playspec.conformance._explain.naming import name_edits

        name_edits(self._plan, port, result, edge_runs)

    def name_quirks(self, port: PortHost, result: SpecResult) -> None:
        """The long search, for a port's divergences that have no cause yet."""
        for number, found in enumerate(result.divergences):
            case = self._cases.get((found.host, found.seed, repr(found.actions)))
            if case and found.host == port.name and not (found.likely_edits or found.likely_cause):
                with contextlib.suppress(HostError):
                    if cause := self._likely_cause(port, case, found, quick=False):
                        result.divergences[number] = replace(
                            found, likely_cause=cause, edit_note=None
                        )

    def _shrink(self, host: Host, replay: Replay, found: Difference) -> tuple[Replay, Difference]:
        blamed, at = blame(self._spec, replay, found)
        kind = _kind(host.name, at, blamed.field)
        seconds = SHRINK_SEC_AGAIN if kind in self._shrunk else SHRINK_SEC_EACH
        self._shrunk.add(kind)
        compare = host.compare
        if isinstance(host, PortHost) and not found.needs_saves:
            compare = host.examiner.without_saves
        began = time.monotonic()
        short = shrink(self._spec, replay, found, compare, began + min(seconds, self._seconds_left))
        self._seconds_left -= time.monotonic() - began
        return short


def _kind(host: str, at: str | None, field: str) -> tuple[object, ...]:
    """What divergences that are likely to be one mistake share."""
    return host, at, field_path(field)[:1]


def describe(
    spec: CheckedSpec, host: str, case: Case, replay: Replay, found: Difference
) -> Divergence:
    from playspec.conformance._explain.fed import fed_by

    found, at = blame(spec, replay, found)
    if found.field == "action" and at is None and case.policy in spec.policies:
        at = spec.policies[case.policy].at
    fed = fed_by(spec, replay, found, at)
    if fed and found.field in ("refused", "legal"):
        at = fed[0].at
    return Divergence(
        host=host,
        seed=replay.seed,
        policy=case.policy,
        preset=case.preset,
        params=replay.params,
        actions=replay.actions,
        at=at,
        place=place_of(spec, at) if at else None,
        fed=fed,
        **vars(found),
    )


def fault_failure(
    spec: CheckedSpec, case: Case, code: str, at: str, faulted: Sample, host: str = "py"
) -> Failure:
    seed = faulted.seeds[0]
    command = ["playspec", "run", spec_argument(spec), "--seed", str(seed), *case_flags(case)]
    command += ["--host", host] * (host != "py")
    failure = Failure(
        "fault",
        f"{'the host gave up' if code == 'gave_up' else code} at {at}: {_FAULT_MEANINGS[code]}",
        seed=seed,
        policy=case.policy,
        preset=case.preset,
        params=case.params,
        at=at,
        place=place_of(spec, at),
        runs=faulted.count,
        reproduce=command_line([*command, "--trace"]),
    )
    if code == "gave_up":
        return replace(failure, host=host)
    run = play(bind(spec, case.params), seed, case.policy, case.max_steps)
    return replace(failure, fault=code, step=json.loads(run.digest)["step"], actions=run.actions)


def give_up_failure(spec: CheckedSpec, at: str) -> Failure:
    """For code that only a later stage runs, such as a metric or the view."""
    message = f"the host gave up at {at}: {_FAULT_MEANINGS['gave_up']}"
    return Failure("fault", message, host="py", at=at, place=place_of(spec, at))


def host_failure(error: HostError) -> Failure:
    return Failure("host", str(error), host=error.host, details=error.details())


def playthrough_failure(spec: CheckedSpec, problem: "Problem") -> Failure:
    command = ["playspec", "playthrough", spec_argument(spec), "--seeds", str(problem.seed)]
    return Failure(
        "playthrough",
        f"{problem.kind} at viewport {problem.viewport}: {problem.message}",
        host="web",
        seed=problem.seed,
        params=dict(bind(spec).params),
        step=problem.step,
        actions=[list(action) for action in problem.actions],
        details=[f"see {file}" for file in problem.files],
        reproduce=command_line(command),
    )
