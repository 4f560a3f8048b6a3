"""The harness tells runs apart by whose turn it is, who won and what waits."""

import pytest

from playspec.conformance._diff.parting import Version, parting_of
from playspec.conformance._difference import compare_traces
from playspec.conformance._playing import play_hashed
from playspec.sim._program import bind
from playspec.sim._runs import trace
from support.games import spec_of


def version(asked=1, value=5, winner=1):
    spec = spec_of(
        players={"count": 3, "current": 0},
        verbs={"go": {"do": f"ask pick({value}) of {asked}"}},
        questions={"pick": {"with": ["n: int"], "args": ["x in [0]"]}},
        goals=[{"id": "end", "when": "steps == 2", "won": f"me == {winner}"}],
        digest={"steps": "steps"},
    )
    return Version(spec, bind(spec))


@pytest.mark.parametrize(
    ("change", "step", "field", "between_hosts"),
    [
        ({"asked": 2}, 1, "mover", "questions[0].seat"),
        ({"value": 6}, 1, "questions[0].with.n", "questions[0].with.n"),
        ({"winner": 2}, 2, "winners[0]", "winners[0]"),
    ],
)
def test_a_change_that_the_digest_hides(change, step, field, between_hosts):
    old, new = version(), version(**change)
    locked = [play_hashed(it.machine, 1, "first", 9) for it in (old, new)]
    assert locked[0][0].digest == locked[1][0].digest and locked[0][1] != locked[1][1]
    parting = parting_of(old, new, 1, [["go"], ["pick", 0]])
    assert (parting.step, parting.field) == (step, field)
    found = compare_traces(old.spec, *(trace(it.machine, 1, policy="first") for it in (old, new)))
    assert (found.step, found.field) == (step, between_hosts)
