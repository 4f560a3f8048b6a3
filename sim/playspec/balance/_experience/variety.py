"""How varied play is: policy entropy and emergence."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from playspec.balance._experience.jackknife import Estimates, Values, jackknifed
from playspec.balance._experience.traces import Trace
from playspec.spec._shared import CheckedSpec

PHRASE_STEPS = 3

_Words = tuple[list[Hashable], list[Hashable]]


def entropy(items: Iterable[Hashable]) -> float | None:
    counts = Counter(items)
    total = counts.total()
    return math.fsum(n / total * math.log2(total / n) for n in counts.values()) if total else None


def variety(spec: CheckedSpec, traces: Sequence[Trace]) -> Estimates:
    parts = max(1, len(spec.verbs) + len(spec.rules))

    def measure(runs: Sequence[_Words]) -> Values:
        bits = entropy(chain.from_iterable(phrases for _, phrases in runs))
        return {
            "policy_entropy": entropy(chain.from_iterable(chosen for chosen, _ in runs)),
            "emergence": None if bits is None else 2**bits / parts,
        }

    return jackknifed(measure, [_words(trace) for trace in traces])


def _words(trace: Trace) -> _Words:
    """The actions that were real choices, and each stretch of a few steps."""
    pairs = zip(trace.actions, trace.choices, strict=True)
    kinds = [
        (action[0], frozenset(events))
        for action, events in zip(trace.actions, trace.events, strict=True)
    ]
    phrases = zip(*(kinds[i:] for i in range(PHRASE_STEPS)), strict=False)
    return [action for action, choices in pairs if choices > 1], [*phrases]
