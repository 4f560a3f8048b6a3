"""From a file to a checked spec."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ._files import FilePath
from ._model.spec import Spec

SPEC_FILE = "play_spec.json"


def spec_file(path: FilePath) -> Path:
    """The file that a command's SPEC means: itself, or a folder's `play_spec.json`."""
    return Path(path) / SPEC_FILE if Path(path).is_dir() else Path(path)


def load(path: FilePath) -> Spec:
    raise NotImplementedError


def load_from(path: str, read: Callable[[str], str]) -> Spec:
    raise NotImplementedError


def load_text(text: str, path: str = SPEC_FILE) -> Spec:
    raise NotImplementedError


def load_data(data: Mapping[str, Any], path: str = SPEC_FILE) -> Spec:
    raise NotImplementedError
