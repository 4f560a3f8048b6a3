"""The file and line of everything that can fault, for a page to name."""

import os
from collections.abc import Iterable
from pathlib import Path

from playspec.spec._shared import CheckedSpec


def places_of(spec: CheckedSpec, pointers: Iterable[str]) -> dict[str, dict[str, str]]:
    """By file, then by pointer. A page is passed around, so no name shows the spec's own folder."""
    owners = [it.at for it in spec.verbs.values()] + [it.at for it in spec.policies.values()]
    folder = Path(spec.path).parent
    places: dict[str, dict[str, str]] = {}
    for at in sorted({*pointers, *owners} - {""}):
        place = spec.locate(at)
        cell = f", cell {place.cell}" if place.cell else ""
        places.setdefault(place.file, {})[at] = f"{place.line}{cell}"
    return {_shown(file, folder): lines for file, lines in places.items()}


def _shown(file: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return Path(file).name
