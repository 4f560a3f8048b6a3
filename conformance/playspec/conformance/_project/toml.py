"""Reads a TOML file so that each complaint about it can name a line."""

import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from playspec.spec import Problem, SpecError
from playspec.spec._shared import SourceFile, did_you_mean, file_error, pointer, read_text

MAX_TOML_BYTES = 2**20

Keys = tuple[str | int, ...]

_NAME = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_DOTTED = rf"{_NAME}(?:[ \t]*\.[ \t]*{_NAME})*"
_STATEMENT = re.compile(rf"^[ \t]*(?:(\[\[?)[ \t]*({_DOTTED})[ \t]*\]|({_DOTTED})[ \t]*=)", re.M)
_SYNTAX_ERROR = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.S)


class TomlFile:
    """Gathers `problems`, so that all are reported at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: list[Problem] = []
        text = read_text(path, MAX_TOML_BYTES).replace("\r\n", "\n").replace("\r", "\n")
        self._source = SourceFile(path.as_posix(), text)
        try:
            self.data: dict[str, Any] = tomllib.loads(text)
        except ValueError as error:
            raise SpecError([self._syntax_problem(str(error))]) from None
        except RecursionError:
            raise file_error(path, "its values nest too deeply") from None

    def problem(self, keys: Keys, message: str, hint: str | None = None) -> Problem:
        """Placed at the statement that shares the most of `keys`."""
        best_depth, best_offset = 0, 0
        for found, offset in self._statements():
            depth = next((i for i, key in enumerate(keys) if found[i : i + 1] != (key,)), len(keys))
            if depth > best_depth:
                best_depth, best_offset = depth, offset
        return self._source.locate(best_offset).problem(pointer("", *keys), message, hint)

    def complain(self, keys: Keys, message: str, hint: str | None = None) -> None:
        self.problems.append(self.problem(keys, message, hint))

    def table(self, keys: Keys, value: Any, known: Collection[str] | None = None) -> dict[str, Any]:
        """The entries of a table, without those whose key is not `known`."""
        if not isinstance(value, dict):
            self.complain(keys, f"`{keys[-1]}` must be a table")
            return {}
        if known is None:
            return value
        for key in value:
            if key not in known:
                hint = did_you_mean(key, known) or f"the keys here are {', '.join(known)}"
                self.complain((*keys, key), f"unknown key `{key}`", hint)
        return {key: item for key, item in value.items() if key in known}

    def _statements(self) -> Iterator[tuple[Keys, int]]:
        table: Keys = ()
        counts: dict[Keys, int] = {}
        for found in _STATEMENT.finditer(self._source.text):
            names = tuple(name.strip("\"'") for name in re.findall(_NAME, found[2] or found[3]))
            if found[1] == "[[":
                counts[names] = counts.get(names, -1) + 1
                table = (*names, counts[names])
            elif found[1]:
                table = names
            yield (table, found.start(2)) if found[1] else ((*table, *names), found.start(3))

    def _syntax_problem(self, message: str) -> Problem:
        text = self._source.text
        offset = len(text.rstrip())
        if found := _SYNTAX_ERROR.fullmatch(message):
            message = found[1]
            if found[2]:
                lines_before = text.split("\n")[: int(found[2]) - 1]
                offset = sum(len(line) + 1 for line in lines_before) + int(found[3]) - 1
        place = self._source.locate(offset)
        return place.problem("", f"this is not TOML: {message}", _syntax_hint(place.excerpt))


def _syntax_hint(line: str) -> str | None:
    if found := re.search("[“”‘’＂［］｛｝，＝]", line):
        return f"write the ASCII character in place of {found[0]}"
    if re.search(r"[=\[,]\s*\d+\.\.", line):
        return 'a range of seeds is text: "1..200"'
    if re.search(r"=\s*(True|False)\b", line):
        return "write true or false"
    if "\\" in line:
        return "put a path with backslashes in 'single quotes'"
    return "a comment starts with #" if line.startswith("//") else None
