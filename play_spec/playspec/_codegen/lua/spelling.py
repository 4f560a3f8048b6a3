"""How Lua spells the names that a program's functions share."""

from playspec._codegen import ir
from playspec._codegen.lua.operations import HELPERS
from playspec._codegen.lua.source import KEYWORDS, Source, member, string
from playspec._codegen.names import Names
from playspec._codegen.program import Program
from playspec.spec._shared import types as t

MAX_ARGUMENTS = 24
"""A function with more takes them as one list. `runtime/machine.lua` knows this too."""

LOCAL_HELPERS = (
    *("trap", "int_text", "checked", "mul", "item", "set_item", "push", "emit", "take", "clear"),
    *("roomy", "tick", "floor", "min", "max"),
)
"""The rest are read from their modules. A large expression becomes a function, whose 60 upvalues
must hold these 15, ten tables, and the 35 locals that the function around it may name."""

RESERVED = frozenset(
    {*KEYWORDS, *LOCAL_HELPERS, *HELPERS.values()}
    | {"g", "rules", "cases", "made", "tables", "params", "args", "table", "ipairs", "tostring"}
    | {"_", "_ENV"}
)
"""No local may have one of these names."""


def helper(name: str) -> str:
    return name if name in LOCAL_HELPERS else f"{HELPERS[name]}.{name}"


class Spelling:
    """Variables are fields of the run `g`, and functions of `rules`, so there may be any number."""

    def __init__(self, program: Program) -> None:
        self.spec = program.spec
        slots, names = Names({*KEYWORDS, "fixed"}), Names(KEYWORDS)
        self.slots = {var: slots.take(var.name or "_held") for var in program.variables}
        self.streams = {name: slots.take(name) for name in (*self.spec.streams, "policy")}
        self.names = {it: names.take(it.name) for it in program.functions}
        self.made: dict[str, Source] = {}

    def function(self, function: ir.Function) -> str:
        return f"rules.{self.names[function]}"

    def variable(self, var: ir.Var) -> str:
        """All runs with the same params share one table of constants."""
        return f"g.{'fixed.' * (var.kind == 'constant')}{self.slots[var]}"

    def reused(self, kind: str, name: str, count: int) -> str:
        """An action or event that has no argument, or else a table of them by their only one."""
        text = f"lists.reused({string(name)})" if count else f"{{{string(name)}}}"
        self.made[f"{kind}_{name}"] = Source(text, size=4)
        return f"made{member(f'{kind}_{name}')}"

    def table(self, row: ir.Type) -> str:
        assert isinstance(row, t.RowType)
        return f"tables{member(row.table)}"
