"""Every valid vector, on every host."""

from contextlib import ExitStack, closing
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


def on_every_host():
    """The page runs the kernel's code again, so all but each topic's smallest group are deep."""
    by_size = sorted(GROUPS, key=lambda name: -len(GROUPS[name].cases))
    smallest = {GROUPS[name].topic: name for name in by_size}.values()
    for host in ("py", "ts", "web"):
        for name in GROUPS:
            repeats = host == "web" and name not in smallest
            yield pytest.param(host, name, marks=[pytest.mark.deep] * repeats)


@pytest.fixture(scope="module")
def hosts():
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(closing(open_builtin(name))))


@pytest.mark.parametrize(("host_name", "name"), list(on_every_host()))
def test_group(hosts, host_name, name):
    host, spec = hosts(host_name), spec_of(name)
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
