"""The `playspec` command."""

from playspec.cli._main import main

__all__ = ["main"]
