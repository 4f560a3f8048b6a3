"""The vectors again, on what a plain build leaves out: readable, observed and piecewise code,
lowered as for a target that has little room and cannot compare lists."""

import pytest

from playspec._codegen import Target
from playspec._codegen.python import module, write_module
from playspec.sim import _loading, _program
from playspec.sim._host import Session
from playspec.sim._observer import Observer
from playspec.sim._runtime.machine import CompiledMachine
from playspec.spec._load import load_from
from support.vector_runs import mismatches
from support.vectors import SPEC_PATH, valid_groups

GROUPS = {f"{group.topic}:{group.name}": group for group in valid_groups()}


@pytest.mark.parametrize("name", GROUPS)
def test_the_other_builds_pass(monkeypatch, name):
    bind = CompiledMachine.__init__
    monkeypatch.setattr(
        CompiledMachine,
        "__init__",
        lambda self, blueprint, params, wrap=None, _=None: bind(
            self, blueprint, params, wrap, Observer()
        ),
    )
    monkeypatch.setattr(
        _program,
        "write_module",
        lambda spec, options, taken: write_module(
            spec, options._replace(readable=True, observed=True), taken
        ),
    )
    monkeypatch.setattr(module, "PYTHON", Target(max_depth=3, max_loops=2, max_locals=14))
    monkeypatch.setattr(_loading, "MAX_FUNCTIONS_IN_A_SCOPE", 0)
    spec = load_from(SPEC_PATH, GROUPS[name].files.__getitem__)
    request = Session(spec).answer
    cases = GROUPS[name].cases
    assert [line for case in cases for line in mismatches(request, spec.flattened, case)] == []
