"""Puts a spec's Lua module together: its rules, and then the runtime."""

import re
from collections.abc import Iterator
from importlib.resources import files
from textwrap import indent

from playspec._codegen import Options, Program, Target, program_for
from playspec._codegen.lua.blueprint import blueprint_entries
from playspec._codegen.lua.expressions import Expressions
from playspec._codegen.lua.functions import function_lines
from playspec._codegen.lua.operations import HELPERS
from playspec._codegen.lua.source import Source, member, pieces, string, table_of
from playspec._codegen.lua.spelling import LOCAL_HELPERS, Spelling
from playspec.spec._shared import CheckedSpec, deep_recursion

# Lua allows 200 levels of syntax, and expressions need some. See LOCAL_HELPERS for the locals.
LUA = Target(max_depth=24, max_loops=8, max_locals=38, max_size=6000)

RUNTIME = (
    "errors text json numbers lists streams watch shapes settings actions machine saves showing"
    " logs game port"
)
"""The files in `runtime/`, each after those that it requires."""

_REQUIRE = re.compile(r'^local (\w+) = require\("\1"\)\n', re.MULTILINE)
_FUNCTIONS_IN_A_CHUNK = 2000

_HEADER = """\
-- {id}, exported by playspec. To change the game, change its spec and export it again.
--
--   local game = Game.new({{ seed = 7 }})  -- where Game is what this file returns
--   game:act(game:legal()[1])
--
-- It needs Lua 5.1 to 5.4 or LuaJIT, and nothing else. Run as a program, it speaks the port
-- protocol, so `playspec check --host` can test it.
--
-- The rules come first. There `g` holds the variables of one run, and `g.fixed` its params and
-- cells. A row is its position in its table from 1, and a map is a list with an item for each row.
-- A text such as "/verbs/play/do/0" is the place in the spec of a fault, and `tick` lets the game
-- give up on an endless step.

local {modules}
"""

_FOOTER = """\
local blueprint = build()
if port.is_program() then port.serve(blueprint) end
return game.class(blueprint)
"""


def write_module(spec: CheckedSpec) -> str:
    with deep_recursion():
        program = program_for(spec, LUA, Options(readable=True))
        build = _build(program, Spelling(program))
    return "\n".join(
        [
            _HEADER.format(id=spec.id, modules=", ".join(RUNTIME.split())),
            f"local function build()\n{_indented(build)}end\n",
            "-- The runtime, which is the same for every game.\n",
            *map(_runtime_file, RUNTIME.split()),
            _FOOTER,
        ]
    )


def _indented(source: str) -> str:
    return indent(source, "  ")


def _runtime_file(name: str) -> str:
    source = files(__package__).joinpath("runtime", f"{name}.lua").read_text("utf-8")
    return f"{name} = (function()\n{_indented(_REQUIRE.sub('', source))}end)()\n"


def _build(program: Program, spelling: Spelling) -> str:
    functions = ["\n".join(function_lines(spelling, it)) + "\n" for it in program.functions]
    if len(functions) > _FUNCTIONS_IN_A_CHUNK:
        # Each is two of the 65,536 constants that LuaJIT allows the function around it.
        starts = range(0, len(functions), _FUNCTIONS_IN_A_CHUNK)
        chunks = ["\n".join(functions[i : i + _FUNCTIONS_IN_A_CHUNK]) for i in starts]
        functions = [f"do (function()\n{_indented(chunk)}end)() end\n" for chunk in chunks]
    declarations = _indented("".join(_declarations(program, spelling)))
    entries = [(name, Source(name)) for name in ("declarations", "new_run", "reseed")]
    entries += blueprint_entries(program, spelling)
    blueprint = "".join(f"  {key} = {it},\n" for key, it in entries)
    return "\n".join(
        [
            "".join(f"local {it} = {HELPERS[it]}.{it}\n" for it in LOCAL_HELPERS),
            "local rules, cases, tables = {}, {}, nil",
            f"local made = {table_of(spelling.made.items())}\n",
            f"local declarations = {{\n{declarations}}}\n",
            f"local function new_run(fixed)\n  return {_new_run(program, spelling)}\nend\n",
            "local function reseed(g, seed, positions, dealer)",
            f"{''.join(_streams(spelling))}end\n",
            *functions,
            f"local blueprint = {{\n{blueprint}}}",
            "tables = shapes.index_rows(blueprint.tables)\nreturn blueprint\n",
        ]
    )


def _streams(spelling: Spelling) -> Iterator[str]:
    for name, slot in spelling.streams.items():
        dealer = "" if name == "policy" else ", dealer"
        yield f"  g.{slot} = streams.new({string(name)}, seed, positions{member(name)}{dealer})\n"


def _new_run(program: Program, spelling: Spelling) -> Source:
    """Every slot is named, since a table that has to grow is slow."""
    expressions, unset = Expressions(spelling), Source("false")
    slots = {
        spelling.slots[it]: expressions.source(it.initial) if it.initial else unset
        for it in program.variables
        if it.kind != "constant"
    }
    streams = dict.fromkeys(spelling.streams.values(), unset)
    return table_of([("fixed", Source("fixed")), *slots.items(), *streams.items()])


def _declarations(program: Program, spelling: Spelling) -> Iterator[str]:
    """Functions that give the constants their first values."""
    expressions, lines = Expressions(spelling), []
    expressions.names_rows = False
    for var in program.variables:
        if var.kind == "constant" and var.initial:
            value = expressions.source(var.initial)
            lines.append(Source(f"  {expressions.name(var)} = {value}\n", size=value.size + 1))
    for run in pieces(lines):
        yield f"function(g, params)\n{''.join(it.text for it in run)}end,\n"
