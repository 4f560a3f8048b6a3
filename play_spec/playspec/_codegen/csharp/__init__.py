"""Prints a program as C#, for the runtime in `runtime/`."""

from playspec._codegen.csharp.module import PRAGMAS, game_source, runtime_source, write_file
from playspec._codegen.csharp.spelling import default_namespace, is_namespace

__all__ = ["PRAGMAS", "default_namespace", "game_source", "is_namespace", "runtime_source", "write_file"]
