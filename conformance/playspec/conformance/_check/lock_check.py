"""Holds a spec to its lock, and says what changed."""

from collections.abc import Iterator
from dataclasses import replace

from playspec._workers.jobs import Jobs
from playspec.conformance._check.plan import Plan, spec_argument
from playspec.conformance._findings import Failure
from playspec.conformance._project.lock_changes import lock_changes, replayed, weaknesses
from playspec.conformance._project.paths import lock_path
from playspec.conformance._shell import command_line
from playspec.sim._shared import bind
from playspec.spec._shared import CheckedSpec

_MAX_EDITS_SHOWN = 10


def check_lock(plan: Plan, jobs: Jobs, warnings: list[str]) -> Failure | None:
    """Adds to the warnings what the lock does not hold. Raises GaveUp."""
    spec, lock = plan.spec, plan.lock
    file = lock_path(spec).as_posix()
    relock = command_line(["playspec", "lock", spec_argument(spec)])
    if lock is None:
        missing = Failure("lock", f"there is no lock: run `{relock}` and commit {file}")
        return missing if plan.options.locked else None
    if not lock.plays:
        return Failure("lock", f"{file} has no runs, so it holds nothing: run `{relock}`")
    if lock.spec != spec.id:
        other = f"{file} was written for the spec {lock.spec!r}, not {spec.id!r}: run `{relock}`"
        if lock.format > 1:
            return Failure("lock", other)
        warnings.append(other)
    now = replayed(spec, lock, jobs)
    warnings += weaknesses(spec, lock, now, plan.config)
    changes = list(lock_changes(spec, lock, now))
    if not changes:
        return None
    first, *others = changes
    details = [*_edits_since_locked(spec), *(change.text for change in others)]
    failure = Failure(
        "lock",
        f"play has changed since {file} was written: {first.text}",
        seed=first.seed,
        policy=first.policy,
        preset=first.preset,
        runs=sum(change.runs for change in changes) or None,
        details=[*details, f"if that is meant, run `{relock}` and commit the lock"],
    )
    if run := first.edge_run:
        return replace(failure, params=bind(spec, run.overrides).params, actions=run.actions)
    return failure


def _edits_since_locked(spec: CheckedSpec) -> Iterator[str]:
    from playspec.conformance._diff.edits import edits_between
    from playspec.conformance._project.revisions import spec_when_locked

    commit, old = spec_when_locked(spec, lock_path(spec)) or ("", None)
    edits = edits_between(old, spec) if old else []
    for edit in edits[:_MAX_EDITS_SHOWN]:
        yield f"edited since {commit}: {edit.summary()}"
    if edits:
        path = spec_argument(spec)
        yield f"for all of it: {command_line(['playspec', 'diff', f'{commit}:{path}', path])}"
