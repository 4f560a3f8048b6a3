"""The readable and the observed build are held to the language's vectors too."""

import pytest

from playspec.sim import _program
from playspec.sim._compiler.module import write_module
from playspec.sim._host import Session
from playspec.sim._observer import Observer
from playspec.sim._runtime.machine import CompiledMachine
from playspec.spec._load import load_from
from support.vector_runs import mismatches
from support.vectors import SPEC_PATH, valid_groups

GROUPS = {f"{group.topic}:{group.name}": group for group in valid_groups()}


@pytest.mark.parametrize("name", GROUPS)
def test_a_readable_and_observed_build_passes(monkeypatch, name):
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
        lambda spec, options: write_module(spec, options._replace(readable=True, observed=True)),
    )
    spec = load_from(SPEC_PATH, GROUPS[name].files.__getitem__)
    request = Session(spec).answer
    cases = GROUPS[name].cases
    assert [line for case in cases for line in mismatches(request, spec.flattened, case)] == []
