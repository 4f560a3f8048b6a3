"""From a file to a checked spec."""

import gc
import json
import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ._analysis.odds import uneven_draws
from ._analysis.secrets import unkept_secrets
from ._errors import Problem, SpecError
from ._files import FilePath, file_error
from ._flatten import Reader, flatten
from ._limits import deep_recursion
from ._model.spec import CheckedSpec, Spec
from ._project import ProjectReader
from ._report import Report, TooManyErrors, in_order

SPEC_FILE = "play_spec.json"


def spec_file(path: FilePath) -> Path:
    """The file that a command's SPEC means: itself, or a folder's `play_spec.json`."""
    # Unlike Path.is_dir, this does not raise on a name that is too long.
    return Path(path) / SPEC_FILE if os.path.isdir(path) else Path(path)  # noqa: PTH112


def load(path: FilePath) -> Spec:
    """Reads and checks the spec in a file, or in a folder's `play_spec.json`.

    Raises SpecError with every error found.
    """
    return load_file(path)


def load_file(path: FilePath) -> CheckedSpec:
    file = spec_file(path)
    if os.path.isdir(path) and not os.path.lexists(file):  # noqa: PTH112
        least = '{"spec_version": 1, "id": "game", "include": ["rules.play"]}'
        hint = f"name a game's folder, run `playspec init`, or create the file with {least}"
        raise file_error(file, "there is no such file", hint)
    reader = ProjectReader(file)
    return load_from(reader.root, reader)


def load_from(path: str, read: Reader) -> CheckedSpec:
    """Loads through `read`, which is given normalised POSIX paths and does its own confining."""
    spec, errors = load_partly(path, read)
    if spec is None or errors:
        raise SpecError(errors)
    return spec


class PartialSpec(NamedTuple):
    """With any errors, `spec` may be looked at but not run: what was wrong has the type `?`.

    There is no spec if a file cannot be read as JSON, or the errors are too many.
    """

    spec: CheckedSpec | None
    errors: list[Problem]


def load_partly(path: str, read: Reader, reporting: type[Report] = Report) -> PartialSpec:
    """As `load_from`, but keeps whatever could be checked, as an editor needs."""
    problems: list[Problem] = []
    with deep_recursion(), _collector_paused():
        # These bring in Lark and jsonschema, which a process that is handed a spec never needs.
        from ._check import check
        from ._schema.validation import validate

        sources = flatten(posixpath.normpath(path), read, problems)
        if sources is None:
            return PartialSpec(None, problems)
        report = reporting(sources)
        try:
            spec = check(validate(report), report)
        except TooManyErrors as stop:
            found = in_order([*problems, *report.errors], sources.files)
            return PartialSpec(None, [*found, Problem(str(stop), sources.root)])
    if problems or report.errors:
        return PartialSpec(spec, in_order([*problems, *report.errors], sources.files))
    warnings = in_order([*spec.warnings, *uneven_draws(spec), *unkept_secrets(spec)], sources.files)
    return PartialSpec(spec.replace(warnings=tuple(warnings)), [])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many objects and keeps them, so looking for garbage would only cost time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def load_text(text: str, path: str = SPEC_FILE) -> CheckedSpec:
    """Loads a spec that stands alone."""
    return load_from(path, {posixpath.normpath(path): text}.__getitem__)


def load_data(data: Mapping[str, Any], path: str = SPEC_FILE) -> CheckedSpec:
    return load_text(json.dumps(data, ensure_ascii=False, separators=(",\n", ":")), path)
