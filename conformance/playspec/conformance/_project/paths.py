"""Finds specs and the files that go with them, without straying outside the project."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from playspec.sim._shared import check_bindings
from playspec.spec._shared import SPEC_FILE, CheckedSpec, file_error, git_root, load_file

CONFIG_FILE = "playspec.toml"
_FOREIGN_FOLDERS = {".git", "node_modules", "__pycache__", "site-packages"}


def load_checked(path: str | Path) -> CheckedSpec:
    """Loads a spec, and binds its defaults and every preset."""
    spec = load_file(path)
    check_bindings(spec)
    return spec


def find_specs(folder: Path, unreadable: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Every play_spec.json under the folder, but for hidden folders and installed packages."""
    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if _is_ours(Path(parent, name)))
        if SPEC_FILE in files:
            yield Path(parent, SPEC_FILE)


def _is_ours(folder: Path) -> bool:
    return not folder.name.startswith(".") and not is_installed(folder)


def is_installed(folder: Path) -> bool:
    """Whether a tool fills the folder, and not the project's people."""
    return folder.name in _FOREIGN_FOLDERS or os.path.lexists(folder / "pyvenv.cfg")


def confined(path: Path) -> Path:
    """Refuses a symbolic link that leads out of the project, as a pull request could plant.

    Also a pipe or a device, on which reading would wait for ever.
    """
    if path.is_symlink():
        folder = path.parent.resolve()
        here = Path.cwd()
        root = git_root(folder) or (here if folder.is_relative_to(here) else folder)
        target = Path(os.path.realpath(path))
        if not target.is_relative_to(root) or ".git" in target.relative_to(root).parts:
            raise file_error(path, "this link leads outside the project", "use a copy of the file")
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise file_error(path, "it is not a regular file")
    return path


def find_config(spec_path: Path) -> Path | None:
    """The nearest playspec.toml at or above the spec, within its git repository."""
    start = spec_path.parent.resolve()
    root = git_root(start)
    for folder in (start, *start.parents):
        file = folder / CONFIG_FILE
        if os.path.lexists(file) and (root or folder == start or _same_owner(file, start)):
            return confined(shortest(file))
        if folder == root:
            break
    return None


def _same_owner(file: Path, folder: Path) -> bool:
    """Outside a repository, a stranger's file in a shared folder such as /tmp is not ours."""
    return file.lstat().st_uid == folder.stat().st_uid


def shortest(path: Path) -> Path:
    """Relative to the working folder if it is inside it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def lock_path(spec: CheckedSpec) -> Path:
    file = Path(spec.path)
    stem = file.stem if file.suffix.lower() == ".json" else file.name
    return confined(file.with_name(f"{stem}.lock.json"))
