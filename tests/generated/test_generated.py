"""Generated specs: the hosts agree on them, and they are rich enough for that to mean something."""

import pytest

from generated import constructs
from generated.campaign import tally
from generated.comparison import Divergence, compare
from generated.search import sample_from, search
from playspec._workers.node import NodeKernel
from playspec.sim._compiler import integers
from playspec.sim._compiler.analysis import Analysis
from playspec.sim._compiler.code import Code
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.values import Values

SPECS = 100
SEED = 1000


@pytest.fixture(scope="module")
def kernel():
    with NodeKernel() as process:
        yield process


@pytest.fixture(scope="module")
def samples():
    return [sample_from(tape) for tape in search(SPECS, SEED)]


@pytest.fixture(scope="module")
def outcomes(samples, kernel):
    return [compare(sample, kernel) for sample in samples]


def test_hosts_agree_and_half_the_specs_run_past_five_steps(outcomes):
    assert sum(tally(outcome)["specs past five steps"] for outcome in outcomes) >= SPECS / 2


def test_every_section_is_written(samples):
    assert constructs.EVERY_SECTION - {key for sample in samples for key in sample.spec} == set()


def test_every_construct_is_written(outcomes):
    written = set().union(*(constructs.written_constructs(outcome.spec) for outcome in outcomes))
    assert constructs.EVERY_CONSTRUCT - written == set()


def test_every_construct_is_on_a_line_that_runs(samples, outcomes):
    missing = constructs.EVERY_CONSTRUCT - constructs.NEVER_IN_A_STEP
    for sample, outcome in zip(samples, outcomes, strict=True):
        if missing:
            missing -= constructs.executed_constructs(outcome.spec, sample.runs)
    assert missing == set()


def test_every_fault_ends_some_run(outcomes):
    assert {code for outcome in outcomes for code in outcome.faults} == constructs.EVERY_FAULT


def copies_nothing(patch):
    patch.setattr(Scope, "own", lambda _scope, code, _type: code)


def copies_only_the_outer_list(patch):
    deep = Values.copy

    def shallow(values, kind, code):
        is_list = hasattr(kind, "item")
        return f"list({code.text})" if is_list else deep(values, kind, code)

    patch.setattr(Values, "copy", shallow)


def overlooks_writes(patch):
    patch.setattr(Analysis, "writes", lambda *_: frozenset())


def never_checks_for_overflow(patch):
    patch.setattr(integers, "in_range", lambda _: True)


def reads_negative_indexes_from_the_end(patch):
    patch.setattr(integers, "forward", lambda _scope, index: index)


def truncates_division(patch):
    right_way = integers.operation

    def wrong_way(left, operator, right):
        if operator == "//":
            return Code(f"int(({left.text}) / ({right.text}))")
        return right_way(left, operator, right)

    patch.setattr(integers, "operation", wrong_way)


def runs_operands_right_to_left(patch):
    right_way = integers.operation

    def wrong_way(left, operator, right):
        code = right_way(left, operator, right)
        return code.renamed(f"(lambda b, a: a {operator} b)(({right.text}), ({left.text}))")

    patch.setattr(integers, "operation", wrong_way)


@pytest.mark.parametrize(
    "plant",
    [
        copies_nothing,
        copies_only_the_outer_list,
        overlooks_writes,
        never_checks_for_overflow,
        reads_negative_indexes_from_the_end,
        truncates_division,
        runs_operands_right_to_left,
    ],
)
@pytest.mark.usefixtures("outcomes")  # Without the bug, the hosts agree on the same samples.
def test_a_bug_planted_in_the_python_compiler_is_caught(plant, samples, kernel, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(Divergence):
        for sample in samples:
            compare(sample, kernel)
