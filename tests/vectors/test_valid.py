"""Every valid vector, on every host."""

from contextlib import closing
from functools import cache

import pytest

from playspec.conformance._hosts.builtin import open_builtin
from playspec.sim._host import Session
from playspec.spec._load import load_from
from support.vector_runs import mismatches
from support.vectors import SPEC_PATH, valid_groups

GROUPS = {f"{group.topic}:{group.name}": group for group in valid_groups()}


@cache
def spec_of(name):
    return load_from(SPEC_PATH, GROUPS[name].files.__getitem__)


@pytest.fixture(scope="module", params=["py", "ts", "web"])
def host(request):
    with closing(open_builtin(request.param)) as opened:
        yield opened


@pytest.mark.parametrize("name", GROUPS)
def test_group(host, name):
    spec = spec_of(name)
    host.load(spec)
    wrong = [
        line
        for case in GROUPS[name].cases
        for line in mismatches(host.request, spec.flattened, case)
    ]
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize(
    "claim",
    [
        {"state": {"n": 2}},
        {"state": {"n": True}},
        {"state": {"absent": 1}},
        {"digest": '{"n": 1}'},
        {"fault": "overflow"},
        {"refused": 1},
        {"error": True},
        {"legal": []},
        {"misspelt": 1},
        {"actions": [["set", 9]]},
    ],
    ids=str,
)
def test_a_wrong_vector_fails(claim):
    spec = spec_of("digest:a digest section and metrics")
    request = Session(spec).answer
    right = {"name": "right", "actions": [], "state": {"n": 1}}
    assert not mismatches(request, spec.flattened, right)
    assert mismatches(request, spec.flattened, right | claim)
