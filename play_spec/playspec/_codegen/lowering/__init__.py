"""Turns a checked spec into the IR. It checks and copies wherever the language might need it, and
leaves it to the passes to drop what is needless."""

from playspec._codegen.lowering import constants, outputs, shown, step, trials, verbs
from playspec._codegen.lowering.helpers import Helpers
from playspec._codegen.lowering.migrations import lift
from playspec._codegen.lowering.routines import write_routines
from playspec._codegen.lowering.scope import Unit
from playspec._codegen.lowering.view import write_view
from playspec._codegen.program import Options, Program, Target
from playspec.spec._shared import CheckedSpec


def lower(spec: CheckedSpec, target: Target, options: Options) -> tuple[Program, Helpers]:
    unit = Unit(spec, options, Helpers(spec, target))
    constants.declare(unit)
    constants.write_reset(unit)
    outputs.write_event_json(unit)
    write_routines(unit)
    verbs.write_verbs(unit)
    verbs.write_policies(unit)
    step.write_step(unit)
    shown.write_shown(unit)
    lifts = [lift(unit, migration) for migration in spec.migrations]
    if options.probed or options.readable:
        shown.write_derived(unit)
    if options.probed:
        trials.write_probes(unit)
        if spec.view:
            write_view(unit, spec.view)
    outputs.write_outputs(unit)
    constants.write_constants(unit)
    program = Program(
        spec,
        options,
        unit.helpers.records,
        unit.variables,
        unit.functions,
        unit.entries,
        dict(unit.tables),
        unit.kept(),
        unit.events,
        lifts,
        verbs.steady_policies(unit),
        list(unit.lines),
        unit.seating,
        unit.queue.waiting if unit.queue else None,
        unit.columns,
        {it.name: function for it, function in unit.routines.items() if it.section == "derived"},
    )
    return program, unit.helpers
