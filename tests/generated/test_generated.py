"""Generated specs: the hosts agree on them, and they are rich enough for that to mean something."""

import pytest

from generated import constructs
from generated.campaign import tally
from generated.comparison import Divergence, compare, compare_with_interpreter
from generated.search import sample_from, search
from playspec._codegen import ir, passes
from playspec._codegen.lowering.helpers import Helpers
from playspec._codegen.passes import bounds, writes
from playspec._codegen.passes.ownership import Ownership
from playspec._codegen.python.expressions import Expressions
from playspec._codegen.python.operations import FORMS, Form
from playspec._workers.node import NodeKernel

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


def test_the_interpreter_agrees(samples, outcomes):
    for sample, outcome in zip(samples[:25], outcomes, strict=False):
        compare_with_interpreter(sample, outcome.spec)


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
    patch.setattr(Ownership, "_copied", lambda _self, _copy, value: value)


def copies_only_the_outer_list(patch):
    deep = Helpers.copy

    def shallow(helpers, value):
        is_list = hasattr(value.type, "item")
        return ir.Op(value.type, "copy", [value]) if is_list else deep(helpers, value)

    patch.setattr(Helpers, "copy", shallow)


def overlooks_writes(patch):
    patch.setattr(passes, "find_writes", lambda it: {key: set() for key in writes.find_writes(it)})


def never_checks_for_overflow(patch):
    fitted = bounds._fitted

    def unchecked(op, low, high):
        op.checks = 0
        return fitted(op, low, high)

    patch.setattr(bounds, "_fitted", unchecked)


def reads_negative_indexes_from_the_end(patch):
    patch.setattr(Expressions, "_index", lambda self, op: self.source(op.args[1]).text)


def truncates_division(patch):
    patch.setitem(FORMS, "div", Form("int({0:atom} / {1:atom})"))


def runs_operands_right_to_left(patch):
    for name, sign in {"add": "+", "sub": "-", "mul": "*", "div": "//", "mod": "%"}.items():
        patch.setitem(FORMS, name, Form(f"(lambda b, a: a {sign} b)(({{1}}), ({{0}}))"))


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
