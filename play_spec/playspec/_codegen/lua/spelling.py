"""How Lua spells the names that a program's functions share."""

from playspec._codegen import ir
from playspec._codegen.lua.operations import HELPERS
from playspec._codegen.lua.source import KEYWORDS, member
from playspec._codegen.names import Names
from playspec._codegen.program import Program
from playspec.spec._model import types as t

MAX_ARGUMENTS = 24
"""A function with more takes them as one list. `runtime/machine.lua` knows this too."""

RESERVED = frozenset(
    {*KEYWORDS, *HELPERS, *HELPERS.values()}
    | {"g", "rules", "cases", "tables", "params", "args", "table", "ipairs", "tostring"}
    | {"_", "_ENV"}
)
"""No local may have one of these names."""

# A function has 60 upvalues, and these helpers are among them.
_MAX_LOCAL_HELPERS = 32


class Spelling:
    """Variables are fields of the run `g`, and functions of `rules`, so there may be any number."""

    def __init__(self, program: Program) -> None:
        self.spec = program.spec
        slots, names = Names(KEYWORDS), Names(KEYWORDS)
        self.slots = {var: slots.take(var.name or "_held") for var in program.variables}
        self.streams = {name: slots.take(name) for name in (*self.spec.streams, "policy")}
        self.names = {it: names.take(it.name) for it in program.functions}
        self.local_helpers: set[str] = set()

    def function(self, function: ir.Function) -> str:
        return f"rules.{self.names[function]}"

    def helper(self, name: str) -> str:
        if len(self.local_helpers) < _MAX_LOCAL_HELPERS:
            self.local_helpers.add(name)
        return name if name in self.local_helpers else f"{HELPERS[name]}.{name}"

    def table(self, row: ir.Type) -> str:
        assert isinstance(row, t.RowType)
        return f"tables{member(row.table)}"
