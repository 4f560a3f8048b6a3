"""Lua expressions as text, each kept small enough for a Lua function to hold."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playspec._codegen.names import UNPRINTED

KEYWORDS = frozenset(
    """and break do else elseif end false for function goto if in local nil not or repeat return
    then true until while""".split()  # noqa: SIM905
)

# How tightly an expression binds, as in Lua's grammar. Only a PREFIX may be indexed.
OR, AND, COMPARISON, CONCAT, SUM, PRODUCT, UNARY, ATOM, PREFIX = range(9)
_LEVELS = {"": OR, "and": AND, "comparison": COMPARISON, "sum": SUM, "product": PRODUCT}
_LEVELS |= {"unary": UNARY, "atom": ATOM, "prefix": PREFIX}

# A function has 250 registers, and LuaJIT's jumps span 32,767 instructions.
_MAX_REGISTERS = 70
_MAX_SIZE = 1000
_PENDING_ITEMS = 50
"""Lua keeps so many of a list's items in registers at a time."""

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Source(NamedTuple):
    """`size` counts its parts, and `registers` is how many it takes to compute, at most."""

    text: str
    binds: int = PREFIX
    size: int = 1
    registers: int = 1

    def __format__(self, place: str) -> str:
        """`{x:sum}` has brackets unless it binds at least as tightly as a sum."""
        return self.text if self.binds >= _LEVELS[place] else f"({self.text})"


def built(text: str, binds: int, parts: Sequence[Source], pending: int = _MAX_REGISTERS) -> Source:
    """An expression of these parts, of which `pending` wait in registers at most.

    One that is too large gets a function of its own.
    """
    size = 2 + sum(part.size for part in parts)
    registers = 2 + max((min(i, pending) + it.registers for i, it in enumerate(parts)), default=0)
    if size > _MAX_SIZE or registers > _MAX_REGISTERS:
        return Source(f"(function() return {text} end)()", PREFIX, 2, 2)
    return Source(text, binds, size, registers)


def pieces(parts: Sequence[Source]) -> list[list[Source]]:
    """The parts in runs, none of which is much too large for one expression."""
    found: list[list[Source]] = [[]]
    size = 0
    for part in parts:
        if size > _MAX_SIZE:
            found.append([])
            size = 0
        found[-1].append(part)
        size += part.size
    return found


def string(text: str) -> str:
    """A literal in which any text stays text."""
    quote = "'" if '"' in text and "'" not in text else '"'
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}").replace("\n", "\\n")
    return quote + UNPRINTED.sub(_escaped, text) + quote


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"\\{byte:03}" for byte in found[0].encode())


def _is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text not in KEYWORDS


def member(name: str) -> str:
    """What follows a table to read this key."""
    return f".{name}" if _is_name(name) else f"[{string(name)}]"


def key(name: str) -> str:
    return name if _is_name(name) else f"[{string(name)}]"


def list_of(items: Sequence[Source]) -> Source:
    runs = pieces(items)
    if len(runs) > 1:
        whole = list_of([list_of(run) for run in runs])
        return built(f"lists.pieced({whole})", PREFIX, [whole])
    return built("{" + ", ".join([it.text for it in items]) + "}", ATOM, items, _PENDING_ITEMS)


def table_of(entries: Iterable[tuple[str, Source]]) -> Source:
    named = [it._replace(text=f"{key(name)} = {it.text}") for name, it in entries]
    runs = [
        built("{" + ", ".join([it.text for it in run]) + "}", ATOM, run, 1) for run in pieces(named)
    ]
    if len(runs) == 1:
        return runs[0]
    whole = list_of(runs)
    return built(f"lists.merged({whole})", PREFIX, [whole])
