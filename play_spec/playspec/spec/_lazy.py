"""Loads each name of a package's `_shared` at its first use, so that commands start quickly."""

import ast
from collections.abc import Callable
from pathlib import Path


def names_in_stub(module: str, file: str) -> Callable[[str], object]:
    """A module's `__getattr__`, which gives what the `.pyi` beside it imports, and nothing else."""
    package = module.rpartition(".")[0]
    homes = {
        alias.name: f"{package}.{line.module}"
        for line in ast.parse(Path(file).with_suffix(".pyi").read_bytes()).body
        if isinstance(line, ast.ImportFrom)
        for alias in line.names
    }

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"{module} does not share {name!r}")
        return getattr(__import__(homes[name], fromlist=[name]), name)

    return find
