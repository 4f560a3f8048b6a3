"""Every invalid vector is refused by both front ends, for the reason it is named for."""

import pytest

from playspec._workers.node import NodeKernel
from playspec.sim._program import check_bindings
from playspec.spec import SpecError
from playspec.spec._load import load_from
from support.vectors import SPEC_PATH, file_texts, invalid_files, read_topics

TOPICS = read_topics("invalid")
every_case = pytest.mark.parametrize(
    ("spec", "case"),
    [
        pytest.param(file["spec"], case, id=f"{topic}:{case['name']}")
        for topic, file in TOPICS.items()
        for case in file["cases"]
    ],
)


@pytest.fixture(scope="module")
def kernel():
    with NodeKernel() as process:
        yield process


def python_errors(files):
    try:
        check_bindings(load_from(SPEC_PATH, files.__getitem__))
    except SpecError as error:
        return [problem.to_json() for problem in error.errors]
    return []


def kernel_errors(kernel, files):
    reply = kernel.request({"cmd": "load", "path": SPEC_PATH, "files": files})
    return [] if reply.get("ok") else reply["errors"]


def within(inner, outer):
    return f"{inner or ''}/".startswith(f"{outer or ''}/")


@every_case
def test_py_refuses(spec, case):
    files, places = invalid_files(spec, case)
    errors = python_errors(files)
    assert errors
    for error in errors:
        assert any(within(error["at"], place) for place in places), error
    said = " ".join(f"{error['message']} {error['hint'] or ''}" for error in errors).lower()
    assert case["says"].lower() in said


@every_case
def test_ts_refuses(kernel, spec, case):
    files, places = invalid_files(spec, case)
    errors = kernel_errors(kernel, files)
    assert any(
        within(error["at"], place) or within(place, error["at"])
        for error in errors
        for place in places
    ), errors


@pytest.mark.parametrize("topic", TOPICS)
def test_the_spec_is_valid_without_the_mistake(kernel, topic):
    files = file_texts({SPEC_PATH: TOPICS[topic]["spec"]})
    assert python_errors(files) == []
    assert kernel_errors(kernel, files) == []
