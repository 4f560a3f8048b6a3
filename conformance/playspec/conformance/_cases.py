"""The ways to play a spec: each policy under each preset."""

from collections.abc import Sequence

from playspec.conformance._findings import Case, Params
from playspec.sim._shared import (
    MAX_STEPS,
    SEARCH_HINT,
    bind,
    names_in,
    playouts_of,
    policy_flags,
    seats_of,
    settings_checked,
)
from playspec.spec import Problem, SpecError
from playspec.spec._shared import CheckedSpec, did_you_mean

BUILT_IN_POLICIES = ("random", "first")
# A built-in policy can go round in circles, in a game that was never meant to end under it.
PROBE_MAX_STEPS = 500


def default_policy(spec: CheckedSpec) -> str:
    return "default" if "default" in spec.policies else "random"


def all_policies(spec: CheckedSpec) -> list[str]:
    return list(dict.fromkeys([default_policy(spec), *spec.policies, *BUILT_IN_POLICIES]))


def is_probe(spec: CheckedSpec, policy: str) -> bool:
    """Whether the policy is only played because it is built in."""
    return policy in BUILT_IN_POLICIES and policy not in (*spec.policies, default_policy(spec))


def knows_policy(spec: CheckedSpec, policy: str) -> bool:
    return all(name in all_policies(spec) or playouts_of(name) for name in names_in(policy))


def resolve_policy(spec: CheckedSpec, policy: str | None) -> str:
    """A policy's real name. `a,b` names one for each seat."""
    names = [name.strip() for name in names_in("default" if policy is None else policy)]
    names = [default_policy(spec) if name == "default" else name for name in names]
    for name in names:
        if not knows_policy(spec, name):
            known = all_policies(spec)
            hint = did_you_mean(name, known) or f"it has {', '.join(known)} and search:N"
            hint = SEARCH_HINT if name.partition(":")[0] == "search" else hint
            raise SpecError([Problem(f"there is no policy {name!r}", file=spec.path, hint=hint)])
    return ",".join(names)


def make_case(
    spec: CheckedSpec,
    policy: str | None = None,
    preset: str | None = None,
    overrides: Params | None = None,
    max_steps: int | None = None,
) -> Case:
    """Raises SpecError for an unknown policy or preset, or a bad param."""
    overrides = dict(overrides or {})
    machine, policy = bind(spec, overrides, preset), resolve_policy(spec, policy)
    with settings_checked(spec):
        machine.policy(policy)
    steps = MAX_STEPS if max_steps is None else max_steps
    return Case(policy, preset, dict(machine.params), steps, overrides)


def make_cases(
    spec: CheckedSpec,
    policies: Sequence[str] | None = None,
    presets: Sequence[str | None] | None = None,
    overrides: Params | None = None,
    max_steps: int | None = None,
) -> list[Case]:
    """Every policy and preset unless some are named. The preset None is the plain params."""
    names = [resolve_policy(spec, name) for name in policies or all_policies(spec)]
    cases = []
    for preset in dict.fromkeys([None, *spec.presets] if presets is None else presets):
        for policy in dict.fromkeys(names):
            if presets is None and "," in policy and _seats_differ(spec, policy, preset, overrides):
                continue
            steps = max_steps
            if not policies and is_probe(spec, policy):
                steps = PROBE_MAX_STEPS if steps is None else min(steps, PROBE_MAX_STEPS)
            cases.append(make_case(spec, policy, preset, overrides, steps))
    return cases


def _seats_differ(
    spec: CheckedSpec, policy: str, preset: str | None, overrides: Params | None
) -> bool:
    """Whether these seats fit another preset, and not this one."""
    named = len(names_in(policy))
    fits = {it: seats_of(spec, overrides, it) == named for it in [None, *spec.presets]}
    return any(fits.values()) and not fits[preset]


def case_flags(case: Case) -> list[str]:
    """The flags that ask a command for this case."""
    flags = [*policy_flags(case.policy), *(["--preset", case.preset] if case.preset else [])]
    for name, value in case.overrides.items():
        flags += ["--set", f"{name}={str(value).lower()}"]
    if case.max_steps != MAX_STEPS:
        flags += ["--max-steps", str(case.max_steps)]
    return flags
