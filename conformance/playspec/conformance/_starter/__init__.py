"""`init`: the files that a new game starts from."""

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playspec.conformance._project.lock import write_lock
from playspec.conformance._project.lock_file import runs_path
from playspec.spec import Problem, SpecError
from playspec.spec._shared import (
    SCHEMA_PATH,
    SPEC_FILE,
    file_error,
    git_root,
    load_file,
    write_atomic,
)

_HERE = Path(__file__).parent
_PARTS = ("rules.play", "finds.csv")
# The wheel carries the examples here. In a checkout they stay at the top.
_EXAMPLES = _HERE / "examples" if (_HERE / "examples").is_dir() else _HERE.parents[3] / "examples"
_BUILD_FOLDERS = {"bin", "obj", ".import", "__pycache__"}
_WORKFLOW = Path(".github/workflows/playspec.yml")
_UNKNOWN_SOURCE = "git+https://example.invalid/playspec.git"


def write_starter(folder: Path, source: str | None) -> tuple[list[Path], list[str]]:
    """Gives the files written, and warnings. Overwrites nothing."""
    spec = folder / SPEC_FILE
    lock = folder / "play_spec.lock.json"
    _refuse_existing([spec, lock, runs_path(lock), *(folder / name for name in _PARTS)])
    source = _git_url(source) if source else _installed_from()
    workflow = (_HERE / "workflow.yml").read_text("utf-8")
    if source:
        workflow = workflow.replace(json.dumps(_UNKNOWN_SOURCE), json.dumps(source))
    contents: dict[Path, str | bytes] = {
        spec: _starter_text(),
        **{folder / name: _part_bytes(name) for name in _PARTS},
        folder / SCHEMA_PATH.name: SCHEMA_PATH.read_text("utf-8"),
        folder / _WORKFLOW: workflow,
    }
    kept = [path for path in contents if os.path.lexists(path)]
    written = [path for path in contents if path not in kept]
    with _all_or_none({path: contents[path] for path in written}):
        written += [write_lock(load_file(spec)).path, runs_path(lock)]
    warnings = [f"kept {path.as_posix()}, which was already there" for path in kept]
    if folder / _WORKFLOW in written:
        warnings += _workflow_warnings(folder, source)
    return written, warnings


def copy_example(name: str, folder: Path) -> list[Path]:
    """Gives the files written. Overwrites nothing."""
    names = sorted(spec.parent.name for spec in _EXAMPLES.glob(f"*/{SPEC_FILE}"))
    if name not in names:
        hint = f"the examples are {', '.join(names)}"
        raise SpecError([Problem(f"there is no example named {name!r}", hint=hint)])
    example = _EXAMPLES / name
    files = sorted(path.relative_to(example) for path in example.rglob("*") if path.is_file())
    contents = {
        folder / file: (example / file).read_bytes()
        for file in files
        if _BUILD_FOLDERS.isdisjoint(file.parts)
    }
    _refuse_existing(contents)
    with _all_or_none(contents):
        return list(contents)


def _refuse_existing(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise file_error(path, "this file is already there", "name a new folder: init DIR")


@contextlib.contextmanager
def _all_or_none(contents: Mapping[Path, str | bytes]) -> Iterator[None]:
    """Takes the files back on a failure, or the next `init` would refuse the folder."""
    with contextlib.ExitStack() as undo:
        for path, content in contents.items():
            write_atomic(path, content)
            undo.callback(path.unlink)
        yield
        undo.pop_all()


def _part_bytes(name: str) -> bytes:
    """Without a byte order mark, Excel would garble the sheet's icons."""
    return (
        (_HERE / name).read_text("utf-8").encode("utf-8-sig" if name.endswith(".csv") else "utf-8")
    )


def _starter_text() -> str:
    """Points editors at the schema beside it."""
    text = re.sub(r'\s*"\$schema": ".*",', "", (_HERE / "starter.json").read_text("utf-8"), count=1)
    return text.replace("{", f'{{\n  "$schema": "./{SCHEMA_PATH.name}",', 1)


def _workflow_warnings(folder: Path, source: str | None) -> list[str]:
    workflow, warnings = (folder / _WORKFLOW).as_posix(), []
    if source is None or source.startswith("git+file:"):
        warnings.append(f"set PLAYSPEC_SOURCE in {workflow} to a git URL that your CI can reach")
    if git_root(folder) not in (None, folder.resolve()):
        warnings.append(f"GitHub reads workflows at the top of the repository: move {workflow}")
    return warnings


def _git_url(given: str) -> str:
    """As pip wants it, from any form that git takes."""
    url = given.removeprefix("git+")
    if Path(url).is_dir():
        url = Path(url).resolve().as_uri()
    elif scp_form := re.fullmatch(r"([\w.-]+@[\w.-]+):(?!//)(.+)", url):
        url = f"ssh://{scp_form[1]}/{scp_form[2]}"
    if not re.fullmatch(r"\w+://\S+", url):
        hint = "such as https://HOST/playspec.git@v0.2.0"
        raise SpecError([Problem(f"--from {given!r} is not a git URL or a folder", hint=hint)])
    return f"git+{url}"


def _installed_from() -> str | None:
    """The repository that pip recorded (PEP 610, which leaves passwords out), if any."""
    try:
        record = json.loads(metadata.distribution("playspec").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if "vcs_info" in record:
        return f"git+{record['url']}@{record['vcs_info']['commit_id']}"
    if "dir_info" in record and Path(url2pathname(urlsplit(record["url"]).path), ".git").exists():
        return f"git+{record['url']}"
    return None
