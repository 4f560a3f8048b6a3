"""Python and TypeScript accept and refuse the same mutated specs, and neither crashes.

Set PLAYSPEC_MUTANTS to try more in the deep run.
"""

import os

import pytest

from playspec._workers.node import NodeKernel
from playspec.sim._program import check_bindings
from playspec.spec import SpecError
from playspec.spec._load import load_from
from support.mutations import mutant
from support.vectors import SPEC_PATH

MUTANTS = int(os.environ.get("PLAYSPEC_MUTANTS", "3000"))


def python_errors(files):
    try:
        # The kernel reads `checks` but does not run them.
        check_bindings(load_from(SPEC_PATH, files.__getitem__).replace(checks={}))
    except SpecError as error:
        return error.errors
    return []


@pytest.mark.parametrize("mutants", [150, pytest.param(MUTANTS, marks=pytest.mark.deep)])
def test_the_front_ends_agree_on_mutated_specs(mutants):
    accepted = 0
    with NodeKernel() as kernel:
        for seed in range(mutants):
            files = mutant(seed)
            errors = python_errors(files)
            reply = kernel.request({"cmd": "load", "path": SPEC_PATH, "files": files})
            assert reply.get("errors" if errors else "ok"), (seed, reply, errors[:1], files)
            assert all(error.line and error.render().encode() for error in errors), seed
            accepted += not errors
    assert mutants / 20 < accepted < mutants / 2
