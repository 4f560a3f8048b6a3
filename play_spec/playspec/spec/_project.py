"""Reads a spec's files from disk, and none from outside its project."""

import os
import posixpath
from pathlib import Path

from ._files import file_error, read_bytes


class ProjectReader:
    """Reads by the normalised paths that `extends`, `include` and `rows` lead to."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.root = posixpath.normpath(file.as_posix())

    def __call__(self, path: str) -> bytes:
        folder = _real(self.file.parent)
        if path == self.root:
            self.confine_root(folder)
            return read_bytes(self.file)
        # From the real folder, so that `..` means the same when the spec is reached through a link.
        target = _real(folder / os.path.relpath(path, posixpath.dirname(self.root) or "."))
        if repository := git_root(folder):
            if not target.is_relative_to(repository):
                raise file_error(path, "it is outside the spec's git repository", "copy it inside")
        elif not any(map(target.is_relative_to, (folder.parent, _real(Path())))):
            hint = "keep it under the working folder, or the folder above the spec's"
            raise file_error(path, "it is outside the spec's project", hint)
        suffix = posixpath.splitext(path)[1].lower()
        if not target.name.lower().endswith(suffix):
            raise file_error(path, f"it is a link to something other than a {suffix} file")
        if os.path.lexists(target) and not target.is_file():
            raise file_error(path, "it is not a regular file")
        return read_bytes(target, name=path)

    def confine_root(self, folder: Path) -> None:
        """A link that came with a repository may not show what lies outside it."""
        repository = git_root(folder) if self.file.is_symlink() else None
        if repository and not _real(self.file).is_relative_to(repository):
            message = "it is a link to a file outside its git repository"
            raise file_error(self.root, message, "name the real file instead")


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError:
        raise file_error(path, "this is not a valid path") from None


def git_root(path: Path) -> Path | None:
    path = path.resolve()
    return next((top for top in (path, *path.parents) if os.path.lexists(top / ".git")), None)
