"""From a checked spec to a program in the IR, which each target's printer turns into source."""

from playspec._codegen.lowering import lower
from playspec._codegen.passes import improve
from playspec._codegen.program import Options, Program, Target, sides_of
from playspec.spec._shared import CheckedSpec, deep_recursion

__all__ = ["Options", "Program", "Target", "program_for", "sides_of"]


def program_for(spec: CheckedSpec, target: Target, options: Options) -> Program:
    with deep_recursion():
        program, helpers = lower(spec, target, options)
        improve(program, target, helpers)
    return program
