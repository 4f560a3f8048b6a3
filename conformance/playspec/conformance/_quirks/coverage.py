"""Which quirks a check's runs would catch in a port, would miss, or cannot apply to the spec."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from playspec.conformance._findings import Case, Replay
from playspec.conformance._ports.reference import actions_of
from playspec.conformance._quirks.applicable import applicable_quirks
from playspec.conformance._quirks.trial import Laboratory
from playspec.conformance._seeds import BOUNDARY_SEEDS, Seeds
from playspec.sim import GaveUp
from playspec.sim._shared import QUIRKS, Switch, bind
from playspec.spec._shared import CheckedSpec

# In the interpreter's units, of which it does roughly a million a second.
COVERAGE_WORK = 8_000_000
RUN_WORK = 1_000_000


def quirk_coverage(spec: CheckedSpec, plays: Sequence[tuple[Case, Seeds]]) -> dict[str, Any]:
    """A quirk is caught when its usual form changes a digest, a fault or a refusal in some run.

    `runs` counts the runs tried: fewer than all when nothing is left to catch, or time runs out.
    """
    applicable = applicable_quirks(spec)
    uncaught = [name for name in QUIRKS if name in applicable]
    lab = Laboratory(spec, refuses=True, work=COVERAGE_WORK)
    runs = 0
    with contextlib.suppress(GaveUp):
        for replay in _replays(spec, plays):
            if not uncaught:
                break
            for name in _caught(lab, replay, list(uncaught)):
                uncaught.remove(name)
            runs += 1
    return {
        "caught": [name for name in QUIRKS if name in applicable and name not in uncaught],
        "missed": uncaught,
        "inapplicable": [name for name in QUIRKS if name not in applicable],
        "runs": runs,
    }


def _caught(lab: Laboratory, replay: Replay, names: Sequence[str]) -> Iterator[str]:
    forms = [QUIRKS[name].forms[0] for name in names]
    watch = lab.watch((), replay, forms, RUN_WORK)
    for form in filter(watch.chances.__contains__, forms):
        # The watch has already compared what another writer gives.
        only_writes = form.changes.keys() == {"write"}
        if only_writes or lab.departs((Switch(form),), replay, watch.moments):
            yield form.quirk


def _replays(spec: CheckedSpec, plays: Sequence[tuple[Case, Seeds]]) -> Iterator[Replay]:
    """Each case in turn, so that all get their share of the time."""
    turns = zip_longest(*(_replays_of(spec, case, seeds) for case, seeds in plays))
    return filter(None, chain.from_iterable(turns))


def _replays_of(spec: CheckedSpec, case: Case, seeds: Seeds) -> Iterator[Replay]:
    machine = bind(spec, case.params)
    boundary = [seed for seed in BOUNDARY_SEEDS if seed in seeds]
    for seed in chain(boundary, (seed for seed in seeds if seed not in boundary)):
        yield Replay(seed, case.params, actions_of(machine, seed, case.policy, case.max_steps))
