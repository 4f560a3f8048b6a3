"""Holds a spec to its lock, and says what changed."""

import shlex
from collections.abc import Iterator

from playspec._workers.jobs import Jobs
from playspec.conformance._check.plan import Plan, spec_argument
from playspec.conformance._findings import Failure
from playspec.conformance._project.lock import lock_changes
from playspec.conformance._project.paths import lock_path
from playspec.spec._model.spec import CheckedSpec

_MAX_EDITS_SHOWN = 10


def check_lock(plan: Plan, jobs: Jobs) -> Failure | None:
    """Raises GaveUp."""
    spec = plan.spec
    file = lock_path(spec).as_posix()
    relock = shlex.join(["playspec", "lock", spec_argument(spec)])
    if plan.lock is None:
        missing = Failure("lock", f"there is no lock: run `{relock}` and commit {file}")
        return missing if plan.options.locked else None
    changes = list(lock_changes(spec, plan.lock, jobs))
    if not changes:
        return None
    first, *others = changes
    details = [*_edits_since_locked(spec), *(change.text for change in others)]
    return Failure(
        "lock",
        f"play has changed since {file} was written: {first.text}",
        seed=first.seed,
        policy=first.policy,
        preset=first.preset,
        runs=sum(change.runs for change in changes) or None,
        details=[*details, f"if that is meant, run `{relock}` and commit the lock"],
    )


def _edits_since_locked(spec: CheckedSpec) -> Iterator[str]:
    from playspec.conformance._diff.edits import edits_between
    from playspec.conformance._project.revisions import spec_when_locked

    commit, old = spec_when_locked(spec, lock_path(spec)) or ("", None)
    edits = edits_between(old, spec) if old else []
    for edit in edits[:_MAX_EDITS_SHOWN]:
        yield f"edited since {commit}: {edit.summary()}"
    if edits:
        path = spec_argument(spec)
        yield f"for all of it: {shlex.join(['playspec', 'diff', f'{commit}:{path}', path])}"
