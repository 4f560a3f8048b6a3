"""The ways to play a spec: each policy under each preset."""

from collections.abc import Sequence

from playspec.conformance._findings import Case, Params
from playspec.sim._program import bind
from playspec.sim._runtime.machine import MAX_STEPS
from playspec.spec import Problem, SpecError
from playspec.spec._hints import did_you_mean
from playspec.spec._model.spec import CheckedSpec

BUILT_IN_POLICIES = ("random", "first")
# A built-in policy can go round in circles, in a game that was never meant to end under it.
PROBE_MAX_STEPS = 500


def default_policy(spec: CheckedSpec) -> str:
    return "default" if "default" in spec.policies else "random"


def all_policies(spec: CheckedSpec) -> list[str]:
    return list(dict.fromkeys([default_policy(spec), *spec.policies, *BUILT_IN_POLICIES]))


def is_probe(spec: CheckedSpec, policy: str) -> bool:
    """Whether the policy is only played because it is built in."""
    return policy not in spec.policies and policy != default_policy(spec)


def resolve_policy(spec: CheckedSpec, name: str | None) -> str:
    if name is None or name == "default":
        return default_policy(spec)
    known = all_policies(spec)
    if name not in known:
        hint = did_you_mean(name, known) or f"it has {', '.join(known)}"
        raise SpecError([Problem(f"there is no policy {name!r}", file=spec.path, hint=hint)])
    return name


def make_case(
    spec: CheckedSpec,
    policy: str | None = None,
    preset: str | None = None,
    overrides: Params | None = None,
    max_steps: int | None = None,
) -> Case:
    """Raises SpecError for an unknown policy or preset, or a bad param."""
    overrides = dict(overrides or {})
    params = dict(bind(spec, overrides, preset).params)
    steps = MAX_STEPS if max_steps is None else max_steps
    return Case(resolve_policy(spec, policy), preset, params, steps, overrides)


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
            steps = max_steps
            if not policies and is_probe(spec, policy):
                steps = PROBE_MAX_STEPS if steps is None else min(steps, PROBE_MAX_STEPS)
            cases.append(make_case(spec, policy, preset, overrides, steps))
    return cases


def case_flags(case: Case) -> list[str]:
    """The flags that ask a command for this case."""
    flags = ["--policy", case.policy, *(["--preset", case.preset] if case.preset else [])]
    for name, value in case.overrides.items():
        flags += ["--set", f"{name}={str(value).lower()}"]
    if case.max_steps != MAX_STEPS:
        flags += ["--max-steps", str(case.max_steps)]
    return flags
