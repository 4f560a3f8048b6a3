"""Which variables each statement may change, however deeply."""

from typing import TypeAlias

from playspec._codegen import ir
from playspec._codegen.operations import OPERATIONS

Writes: TypeAlias = dict[ir.Statement | ir.Function, set[ir.Var]]
_CHANGES = {name: it.changes for name, it in OPERATIONS.items() if it.changes is not None}


def find_writes(function: ir.Function) -> Writes:
    """Of each statement, and of the whole function. Its callers see only the shared variables."""
    writes: Writes = {}
    cases = function.cases.values() if function.cases else ()
    found = writes[function] = _block(function.body, writes).union(*(it.writes for it in cases))
    function.writes = {var for var in found if var.kind == "shared"}
    return writes


def _block(block: ir.Block, writes: Writes) -> set[ir.Var]:
    everything: set[ir.Var] = set()
    for statement in block:
        found = writes[statement] = set()
        places: list[ir.Expr] = [statement.place] if isinstance(statement, ir.Set) else []
        for value in ir.parts_of(ir.values_of(statement)):
            if isinstance(value, ir.Op):
                if value.name in _CHANGES:
                    places.append(value.args[_CHANGES[value.name]])
            elif isinstance(value, ir.Call):
                found |= value.function.writes
            elif isinstance(value, ir.Hook):
                places += [value.args[position] for position in value.changes]
        found.update(root for root in map(ir.root_of, places) if root)
        for inner in ir.blocks_of(statement):
            found |= _block(inner, writes)
        everything |= found
    return everything
