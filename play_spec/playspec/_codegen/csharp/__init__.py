"""Prints a program as C#, for the runtime in `runtime/`."""

from playspec._codegen.csharp.module import PRAGMAS, game_source, runtime_source, write_file

__all__ = ["PRAGMAS", "game_source", "runtime_source", "write_file"]
