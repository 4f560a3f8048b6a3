"""What is done to a program between lowering and printing. Each pass takes callees first."""

from playspec._codegen.lowering.helpers import Helpers
from playspec._codegen.passes.fitting import fit
from playspec._codegen.passes.ownership import Ownership
from playspec._codegen.passes.pacing import Pacing
from playspec._codegen.passes.ranges import Ranges
from playspec._codegen.passes.writes import find_writes
from playspec._codegen.program import Program, Target


def improve(program: Program, target: Target, helpers: Helpers) -> None:
    ranges, ownership, pacing = Ranges(program.spec), Ownership(helpers), Pacing(helpers)
    for var in program.variables:
        ranges.start(var)
        ownership.start(var)
    for function in program.functions:
        writes = find_writes(function)
        ranges.run(function, writes)
        ownership.run(function, writes)
        pacing.run(function)
    whole = [*helpers.functions.values(), *program.functions]
    program.functions = [part for function in whole for part in fit(function, target, program)]
    program.frames = pacing.deepest + len(program.functions) - len(whole)
