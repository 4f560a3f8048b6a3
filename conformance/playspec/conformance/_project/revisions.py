"""Specs as they were in a git revision."""

import os
import posixpath
import subprocess
from pathlib import Path

from playspec.conformance._project.paths import load_checked
from playspec.sim._shared import check_bindings
from playspec.spec import SpecError
from playspec.spec._shared import (
    MAX_FILE_BYTES,
    SPEC_FILE,
    CheckedSpec,
    file_error,
    git_root,
    listed,
    load_from,
)

GIT_TIMEOUT_SEC = 60


def load_version(argument: str) -> CheckedSpec:
    """A file, a folder, or `REV:path`: from the repository's top, else from the working folder."""
    revision, colon, path = argument.partition(":")
    if not colon and not os.path.lexists(argument) and _is_revision(argument):
        hint = f"add the spec's folder after a colon, as in {argument}:game or {argument}:."
        raise file_error(argument, "this is a git revision, and not a file", hint)
    if not colon or Path(argument).exists() or Path(argument).drive:
        return load_checked(argument)
    root = git_root(Path(path) if Path(path).is_absolute() else Path.cwd())
    if root is None:
        raise file_error(argument, "there is no such file, and this is not a git repository")
    repository = _Revision(root, revision)
    here = (Path.cwd() / path).resolve()
    places = [here.relative_to(root).as_posix()] if here.is_relative_to(root) else []
    if not path.startswith(("./", "../", "/")) and path not in (".", ".."):
        places.insert(0, posixpath.normpath(path))
    for place in places:
        for file in (place, posixpath.normpath(f"{place}/{SPEC_FILE}")):
            if repository.size(file) is not None:
                return repository.load(file)
    specs = repository.specs()
    found = f"it has {listed(specs)}" if specs else None
    raise file_error(argument, f"there is no such spec in {revision or 'the index'}", found)


def _is_revision(name: str) -> bool:
    try:
        root = git_root(Path.cwd())
        return bool(root and _tree(root, name))
    except SpecError:
        return False


def spec_when_locked(spec: CheckedSpec, lock: Path) -> tuple[str, CheckedSpec] | None:
    """The commit that last wrote the lock, and the spec as it was then, if git knows."""
    root = git_root(lock.parent)
    if root is None:
        return None
    try:
        commit = _git(root, "log", "-1", "--format=%h", "--", str(lock.resolve()))
        if not commit:
            return None
        name = commit.decode().strip()
        file = Path(spec.path).resolve().relative_to(root).as_posix()
        return name, _Revision(root, name).load(file)
    except (SpecError, ValueError):
        return None


class _Revision:
    """A commit, or the index for an empty name."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._name = name
        self._tree = _tree(root, name) if name else ""
        if name and not self._tree:
            raise _unknown_revision(root, name)

    def specs(self) -> list[str]:
        command = (
            ("ls-tree", "-rz", "--name-only", self._tree) if self._tree else ("ls-files", "-z")
        )
        files = (_git(self._root, *command) or b"").decode(errors="replace").split("\0")
        return [file for file in files if posixpath.basename(file) == SPEC_FILE]

    def size(self, path: str) -> int | None:
        """None unless the path is a file."""
        target = f"{self._tree or ':0'}:{path}"
        if path.startswith(("../", "/")) or _git(self._root, "cat-file", "-t", target) != b"blob\n":
            return None
        return int(_git(self._root, "cat-file", "-s", target) or 0)

    def load(self, path: str) -> CheckedSpec:
        try:
            spec = load_from(path, self._read)
            check_bindings(spec)
        except SpecError as error:
            named = (each.replace(file=f"{self._name}:{each.file}") for each in error.errors)
            raise SpecError(named) from None
        return spec

    def _read(self, path: str) -> bytes:
        size = self.size(path)
        if size is None:
            raise file_error(path, "there is no such file in this revision")
        if size > MAX_FILE_BYTES:
            raise file_error(path, "the file is larger than a spec may be")
        target = f"{self._tree or ':0'}:{path}"
        return _git(self._root, "cat-file", "blob", target) or b""


def _unknown_revision(root: Path, name: str) -> SpecError:
    """CI checks out one branch, and has the others only as a remote's."""
    for remote in (_git(root, "remote") or b"").decode(errors="replace").split() or ["origin"]:
        theirs = f"{remote}/{name}"
        if _tree(root, theirs):
            message = f"git knows no such revision: this checkout has only {theirs}"
            return file_error(name, message, f"write {theirs}:PATH")
    hint = "a shallow clone may lack it: fetch with `fetch-depth: 0`"
    if _git(root, "rev-parse", "--is-shallow-repository") != b"true\n":
        found = _git(root, "for-each-ref", "--format=%(refname:short)", "refs/heads") or b""
        branches = found.decode(errors="replace").split()
        hint = f"the branches here are: {listed(branches)}" if branches else "fetch or commit it"
    return file_error(name, "git knows no such revision", hint)


def _tree(root: Path, revision: str) -> str:
    """Empty if git knows no such revision."""
    found = _git(root, "rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{tree}}")
    return (found or b"").decode().strip()


def _git(root: Path, *arguments: str) -> bytes | None:
    """Always at the top: below it, a pull request could plant a repository with its own config."""
    command = ["git", "--literal-pathspecs", "-C", str(root), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, timeout=GIT_TIMEOUT_SEC, check=False)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise file_error(root, f"cannot run git: {error}") from None
    return done.stdout if done.returncode == 0 else None
