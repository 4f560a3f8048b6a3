"""A spec as it stands in the editor, with its unsaved files."""

import os
from collections.abc import Mapping
from pathlib import Path

from playspec.conformance._shared import files_read, is_spec, specs_reading
from playspec.spec import Problem, SpecError
from playspec.spec._shared import (
    SPEC_FILE,
    CheckedSpec,
    ProjectReader,
    Report,
    load_partly,
    read_text,
)


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def spec_of(file: Path, text: str) -> Path | None:
    """The spec that an open file is, or is a part of."""
    if file.suffix == ".json" and is_spec(file, text):
        # tsconfig.json has an "extends" too, so an overlay counts only if it leads to a spec.
        texts = (text, *(saved_text(base) for base in files_read(file)))
        is_ours = file.name == SPEC_FILE or any('"spec_version"' in each for each in texts)
        return file if is_ours else None
    above = (folder / SPEC_FILE for folder in file.parents)
    nearest = next((spec for spec in above if spec.is_file() and file in files_read(spec)), None)
    return nearest or next(map(real, specs_reading(file)), None)


def saved_text(file: Path) -> str:
    try:
        return read_text(file) if file.is_file() else ""
    except SpecError:
        return ""


class Project:
    def __init__(self, root: Path, buffers: Mapping[Path, str]) -> None:
        self.root = root
        self.files: set[Path] = set()
        """Those that the last load asked for."""
        self.problems: list[tuple[Problem, bool]] = []
        """Each with whether it is an error."""
        self.spec: CheckedSpec | None = None
        """The last that could be checked at all. Its files may have changed since."""
        self.is_stale = True
        self._buffers = buffers

    def refresh(self) -> None:
        if self.is_stale:
            self.files = set()
            spec, errors = self.load({})
            warnings = spec.warnings if spec and not errors else ()
            self.problems = [(it, bool(errors)) for it in errors or warnings]
            self.spec, self.is_stale = spec or self.spec, False

    def load(
        self, edits: Mapping[Path, str], report: type[Report] = Report
    ) -> tuple[CheckedSpec | None, list[Problem]]:
        reader = ProjectReader(self.root)
        texts = {**self._buffers, **edits}

        def read(path: str) -> str | bytes:
            file = real(path.replace("\0", ""))
            self.files.add(file)
            return texts[file] if file in texts else reader(path)

        return load_partly(reader.root, read, report)
