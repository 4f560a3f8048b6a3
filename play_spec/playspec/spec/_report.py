"""Collects the problems of one flattened spec."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from ._errors import Problem
from ._hints import suggest
from ._sources import Sources

# A search for the nearest name is linear, so doing one for every error would be quadratic.
_MAX_SEARCHES = 100
_MAX_ERRORS = 5000

Search: TypeAlias = Callable[[str, Iterable[str]], str | None]


class TooManyErrors(Exception):
    """Going on would fill the memory with errors that nobody will read."""


class Report:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.errors: dict[Problem, None] = {}
        self.warnings = list(sources.warnings)
        self._searches = 0

    def error(
        self,
        at: str,
        message: str,
        hint: str | None = None,
        *,
        index: int | None = None,
        key: bool = False,
    ) -> None:
        """An error at a value, at character `index` of a string, or at the value's key."""
        self.errors[self.sources.locate(at, index, key=key).problem(at, message, hint)] = None
        if len(self.errors) >= _MAX_ERRORS:
            raise TooManyErrors(f"the check stopped after {_MAX_ERRORS:,} errors")

    def warn(self, at: str, message: str, hint: str, index: int | None = None) -> None:
        self.warnings.append(self.sources.locate(at, index).problem(at, message, hint))

    def suggest(self, name: str, candidates: Iterable[str], search: Search = suggest) -> str | None:
        self._searches += 1
        return search(name, candidates) if self._searches <= _MAX_SEARCHES else None


def in_order(problems: Iterable[Problem], files: Iterable[str]) -> list[Problem]:
    """Each problem once, in the order of the files and their lines."""
    rank: dict[str | None, int] = {file: index for index, file in enumerate(files)}
    return sorted(
        dict.fromkeys(problems),
        key=lambda found: (rank.get(found.file, 0), found.line or 0, found.column or 0),
    )
