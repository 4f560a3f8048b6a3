"""The `[[exports]]` of playspec.toml."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from playspec.conformance._exports import TARGETS, Export
from playspec.conformance._project.paths import CONFIG_FILE, find_config, shortest
from playspec.conformance._project.survey import Outline, outlines
from playspec.conformance._project.toml import Keys, TomlFile
from playspec.spec import Problem, SpecError
from playspec.spec._shared import SPEC_FILE, did_you_mean, git_root, listed

_OPTIONS = sorted({name for target in TARGETS.values() for name in target.options})
_KEYS = ("spec", "to", "output", *_OPTIONS)


class Listed(NamedTuple):
    """`spec` is the real path of the spec's file."""

    spec: Path
    export: Export


def listed_exports(file: TomlFile) -> list[Listed]:
    """Those of every spec. What is wrong with them is added to the file's problems."""
    tables = file.data.get("exports", [])
    if not isinstance(tables, list):
        file.complain(("exports",), "begin each entry with [[exports]]")
        return []
    return list(_Reader(file).read(tables)) if tables else []


class _Reader:
    def __init__(self, file: TomlFile) -> None:
        self._file = file
        self._folder = file.path.parent.resolve()
        self._outputs: set[Path] = set()

    def read(self, tables: list[Any]) -> Iterator[Listed]:
        entries = []
        for index, table in enumerate(tables):
            keys, before = ("exports", index), len(self._file.problems)
            fields = self._file.table(keys, table, _KEYS)
            for key, value in fields.items():
                if not isinstance(value, str) or not value or "\0" in value:
                    self._file.complain((*keys, key), f"bad `{key}`: it must be text")
            if len(self._file.problems) == before and (export := self._export(keys, fields)):
                entries.append((keys, fields.get("spec"), export))
        # A flattened spec has the id of the one that it was made from.
        specs = [
            it for it in outlines(self._folder) if it.file not in self._outputs and self._reads(it)
        ]
        for keys, name, export in entries:
            if spec := self._spec(keys, name, specs):
                yield Listed(spec, export)

    def _reads(self, spec: Outline) -> bool:
        config = find_config(spec.file)
        return config is not None and config.parent.resolve() == self._folder

    def _export(self, keys: Keys, fields: dict[str, str]) -> Export | None:
        complain = self._file.complain
        if missing := [key for key in ("to", "output") if key not in fields]:
            complain(keys, f"`{missing[0]}` is missing here")
            return None
        to, options = fields["to"], {key: fields[key] for key in _OPTIONS if key in fields}
        if to not in TARGETS:
            hint = did_you_mean(to, TARGETS) or f"the targets are {', '.join(TARGETS)}"
            complain((*keys, "to"), f"there is no target `{to}`", hint)
            return None
        for key in options.keys() - TARGETS[to].options:
            complain((*keys, key), f"`{key}` has no meaning for {to}")
        output = Path(os.path.realpath(self._folder / fields["output"].replace("\\", "/")))
        if flaw := self._flaw(output, TARGETS[to].suffix):
            complain((*keys, "output"), f"bad `output`: {flaw}")
        self._outputs.add(output)
        return Export(to, shortest(output), options)

    def _flaw(self, output: Path, suffix: str) -> str | None:
        """`export` writes what the file says, and a pull request may have written the file."""
        root = git_root(self._folder)
        if root and (not output.is_relative_to(root) or ".git" in output.relative_to(root).parts):
            return "it leads outside the project"
        # TypeScript also has .mts and .cts.
        if not output.suffix.lower().endswith(suffix.removeprefix(".")):
            return f"it must name a {suffix} file"
        return "another export writes this file" if output in self._outputs else None

    def _spec(self, keys: Keys, name: str | None, specs: list[Outline]) -> Path | None:
        meant = [it.file for it in specs if name is None or it.is_called(name, self._folder)]
        # An overlay beside a game has its id, and is named by its path.
        meant = [it for it in meant if it.name == SPEC_FILE] or meant
        if len(meant) == 1:
            return meant[0]
        if meant:
            paths = [Path(os.path.relpath(it, self._folder)).as_posix() for it in meant]
            message, hint = f"this may mean {listed(paths)}", "give the path of one as `spec`"
            self._file.complain((*keys, "spec"), message, hint)
        elif name is None:
            self._file.complain(keys, "no spec reads this file")
        else:
            ids = [each for it in specs if it.sure for each in it.names["spec"]]
            message = f"no spec that reads this file is called `{name}`"
            self._file.complain((*keys, "spec"), message, did_you_mean(name, ids))
        return None


def exports_around(spec: Path | None) -> list[Listed]:
    """Those of one spec; or else all that are listed for the working folder and the specs in it.

    Raises SpecError, also if there are none.
    """
    specs = [spec] if spec else [Path(SPEC_FILE), *(it.file for it in outlines(Path()))]
    found: list[Listed] = []
    for path in dict.fromkeys(filter(None, map(find_config, specs))):
        file = TomlFile(path)
        found += listed_exports(file)
        if file.problems:
            raise SpecError(file.problems)
    found = [it for it in found if spec is None or it.spec == spec.resolve()]
    if not found:
        hint = "give a spec, --to and -o, or add [[exports]] with `to` and `output` to that file"
        whose = f" of {spec.as_posix()}" if spec else ""
        raise SpecError([Problem(f"no {CONFIG_FILE} lists an export{whose}", hint=hint)])
    return found
