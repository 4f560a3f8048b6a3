"""The Hypothesis strategy, a seeded search, and shrinking."""

import hypothesis
from hypothesis import strategies as st

from .specs import TAPE_SIZES, Builder

SIZES = [size for sizes in TAPE_SIZES.values() for size in sizes]

# A single draw: given several, Hypothesis spends most examples on near copies of earlier ones.
tapes = st.binary(min_size=sum(SIZES), max_size=sum(SIZES))


def sample_from(tape):
    pieces = (tape[start:stop] for start, stop in _spans())
    parts = {part: [next(pieces) for _ in sizes] for part, sizes in TAPE_SIZES.items()}
    return Builder().build(parts)


def search(count, seed):
    """`count` different tapes, always the same for one seed and version of Hypothesis."""
    found = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count + 1,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(tapes)
    def collect(tape):
        if any(tape):
            found[tape] = None

    collect()
    assert len(found) == count
    return [*found]


def shrunk(tape, fails):
    """Blanks each part, or else as much of its end as it can, while `fails(sample)` holds."""
    for start, stop in reversed([*_spans()]):
        low, high = start, stop
        cut = start
        while low < high:
            candidate = tape[:cut] + bytes(stop - cut) + tape[stop:]
            if fails(sample_from(candidate)):
                tape, high = candidate, cut
            else:
                low = cut + 1
            cut = (low + high) // 2
    return tape


def _spans():
    start = 0
    for size in SIZES:
        yield start, start + size
        start += size
