"""Every spec of a project, whatever its file is called, and the names that each declares."""

import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playspec.conformance._cases import BUILT_IN_POLICIES
from playspec.conformance._project.paths import confined, is_installed, shortest
from playspec.spec import SpecError
from playspec.spec._shared import (
    SPEC_FILE,
    CheckedSpec,
    ProjectReader,
    flatten,
    git_root,
    listed,
    read_text,
)

_SPEC_KEY = re.compile(r'"spec_version"\s*:|"extends"\s*:')


@dataclass(frozen=True)
class Outline:
    """What playspec.toml may name in one spec."""

    file: Path
    names: Mapping[str, Sequence[str]]
    """By kind: `spec` (its id), `policy`, `preset` and `scenario`."""
    sure: bool = True
    """False for a file too broken to read, in which any text may be a name."""

    def is_called(self, name: str, folder: Path) -> bool:
        """By its id, or by its path from the folder."""
        paths = (self.file, self.file.parent) if self.file.name == SPEC_FILE else (self.file,)
        named = "\0" not in name and Path(os.path.realpath(folder / name.replace("\\", "/")))
        return name in self.names["spec"] or named in paths


def outline_of(spec: CheckedSpec) -> Outline:
    return _outline(Path(spec.path).resolve(), spec.flattened)


def outlines(folder: Path) -> Iterator[Outline]:
    """Of the specs under the folder. They are not checked: one with a mistake keeps its names."""
    for file, text in _spec_texts(folder):
        if outline := _read_outline(file.resolve(), text):
            yield outline


def specs_reading(part: Path) -> list[Path]:
    """The specs of its project that read a file, even if they have mistakes."""
    part, here = part.resolve(), Path.cwd()
    top = git_root(part) or (here if part.is_relative_to(here) else part.parent)
    specs = (file for file, _ in _spec_texts(top))
    return [shortest(file) for file in specs if part in files_read(file)]


def files_read(spec: Path) -> set[Path]:
    reader = ProjectReader(spec)
    asked = set()

    def read(path: str) -> bytes:
        asked.add(Path(os.path.realpath(path.replace("\0", ""))))
        return reader(path)

    flatten(reader.root, read, [])
    return asked


def is_spec(file: Path, text: str) -> bool:
    """Whether a JSON file is a whole spec or an overlay, and not a part or something else."""
    return file.name == SPEC_FILE or _SPEC_KEY.search(text) is not None


def _spec_texts(folder: Path) -> Iterator[tuple[Path, str]]:
    for file in sorted(_json_files(folder), key=lambda file: file.name != SPEC_FILE):
        try:
            text = read_text(confined(file))
        except SpecError:
            continue
        if is_spec(file, text):
            yield file, text


def passed_over(folder: Path, found: Sequence[Path], checked: Sequence[CheckedSpec]) -> list[str]:
    """Warnings of the specs and locks under the folder that a search for specs did not lead to."""
    seen = {Path(file).resolve() for file in found}
    bases = {Path(file).resolve() for spec in checked for file in spec.paths}
    files = list(_json_files(folder))
    locked = {
        file.with_name(file.name.replace(".lock.json", ".json")): file
        for file in files
        if file.name.endswith(".lock.json")
    }
    # A base is played through its overlays, but its own lock is not held by them.
    seen |= bases - {file.resolve() for file in locked}
    left = [
        Path(os.path.relpath(each.file)).as_posix()
        for each in outlines(folder)
        if each.file not in seen
    ]
    orphans = [
        lock.as_posix()
        for file, lock in locked.items()
        if file.name == SPEC_FILE and not file.exists()
    ]
    reason = f"without SPEC, `check` takes only {SPEC_FILE}, outside hidden and linked folders"
    return [
        *([f"not checked: {listed(dict.fromkeys(left))} ({reason})"] if left else []),
        *(f"not checked: {lock}, which has no {SPEC_FILE} beside it" for lock in orphans),
    ]


def _json_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(it for it in folders if not is_installed(Path(parent, it)))
        yield from (Path(parent, it) for it in sorted(files) if it.lower().endswith(".json"))
        linked = (Path(parent, it) for it in folders if Path(parent, it).is_symlink())
        yield from (link / SPEC_FILE for link in linked if os.path.lexists(link / SPEC_FILE))


@functools.lru_cache(maxsize=256)
def _read_outline(file: Path, text: str) -> Outline | None:
    """Cached, since every spec of a check asks about the same others."""
    reader = ProjectReader(file)
    sources = flatten(reader.root, reader, [])
    if sources is not None:
        data = sources.tree.plain()
        return _outline(file, data) if "spec_version" in data or file.name == SPEC_FILE else None
    if file.name != SPEC_FILE and '"spec_version"' not in text:
        return None
    texts = ["default", *BUILT_IN_POLICIES, *re.findall(r'"([\w-]+)"', text)]
    return Outline(file, dict.fromkeys(("spec", "policy", "preset", "scenario"), texts), sure=False)


def _outline(file: Path, data: Mapping[str, Any]) -> Outline:
    def names(section: Any) -> list[str]:
        if isinstance(section, list | tuple):
            return [str(it["id"]) for it in section if isinstance(it, Mapping) and "id" in it]
        return list(section) if isinstance(section, Mapping) else []

    policies = ["default", *names(data.get("policies")), *BUILT_IN_POLICIES]
    return Outline(
        file,
        {
            "spec": names([data]),
            "policy": list(dict.fromkeys(policies)),
            "preset": names(data.get("presets")),
            "scenario": names(data.get("scenarios")),
        },
    )
