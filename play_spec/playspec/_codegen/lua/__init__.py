"""Prints a program as one Lua module, with the runtime in `runtime/`."""

from playspec._codegen.lua.module import write_module

__all__ = ["write_module"]
