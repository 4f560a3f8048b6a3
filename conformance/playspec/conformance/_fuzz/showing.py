"""Which `run` shows a fault that the search found."""

from playspec.conformance._cases import all_policies
from playspec.conformance._findings import Failure
from playspec.sim._shared import Trace, bind, fault_of, trace
from playspec.spec import SpecError
from playspec.spec._shared import CheckedSpec


def run_flags(spec: CheckedSpec, failure: Failure) -> list[str] | None:
    """What `run --replay` needs besides the replay, or None if it cannot show the fault.

    A deadlock, or a fault in a guard or a policy, comes only when someone has to choose.
    """
    assert failure.seed is not None and failure.actions is not None
    try:
        machine = bind(spec, failure.params)
    except SpecError:
        return []
    if failure.fault is None:
        return None

    def shows(run: Trace) -> bool:
        fault = fault_of(run) if run["end"] == "fault" else None
        return fault is not None and (fault["fault"], fault["at"]) == (failure.fault, failure.at)

    steps = len(failure.actions) + 1
    replayed = trace(
        machine, failure.seed, actions=failure.actions, max_steps=steps, first_step=steps
    )
    if shows(replayed):
        return []
    for policy in [failure.policy] if failure.policy else all_policies(spec):
        if (save := replayed["save"]) and shows(
            trace(machine, failure.seed, policy=policy, save=save, max_steps=steps)
        ):
            return ["--then", policy]
    return None
