"""Prints a program as Python, for the runtime in `playspec.sim._runtime`."""

from playspec._codegen.python.module import HEADER, Module, write_module

__all__ = ["HEADER", "Module", "write_module"]
