"""Reading files as people save them, and writing files so that nothing is lost."""

import json
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from ._errors import Problem, SpecError
from ._json import parse_json, parse_plain_json
from ._limits import MAX_FILE_BYTES, MAX_NESTING
from ._sources import SourceFile

FilePath: TypeAlias = str | os.PathLike[str]

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
ROW_SUFFIXES = (*SHEET_SUFFIXES, ".json")
PART_SUFFIXES = (".play", *SHEET_SUFFIXES)


def file_error(path: FilePath, message: str, hint: str | None = None) -> SpecError:
    return SpecError([Problem(message, file=os.fspath(path), hint=hint)])


def read_text(path: FilePath, limit: int = MAX_FILE_BYTES, *, name: str | None = None) -> str:
    """A UTF-8, UTF-16 or UTF-32 file's text, with its line ends as they are. Raises SpecError."""
    name = name or os.fspath(path)
    return decode(read_bytes(path, limit, name=name), name, limit)


def read_bytes(path: FilePath, limit: int = MAX_FILE_BYTES, *, name: str | None = None) -> bytes:
    """Stops a byte past the limit, so that the caller can tell. Raises SpecError."""
    name = name or os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise file_error(name, "there is no such file") from None
    except IsADirectoryError:
        raise file_error(name, "this is a folder, not a file") from None
    except (OSError, ValueError) as error:
        raise file_error(name, f"cannot read the file: {_reason(error)}") from None


def decode(
    data: bytes,
    name: str,
    limit: int = MAX_FILE_BYTES,
    *,
    encoding: str | None = None,
    hint: str = "save it with the UTF-8 encoding",
) -> str:
    """The text of a file's bytes, without a byte order mark. Raises SpecError."""
    if len(data) > limit:
        raise file_error(name, f"the file is larger than the limit of {limit / 2**20:g} MB")
    encoding = encoding or json.detect_encoding(data)
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        before, around = (
            error.object[:end].decode(encoding, "replace").lstrip("\ufeff")
            for end in (error.start, error.start + 400)
        )
        place = SourceFile(name, around).locate(len(before))
        byte = error.object[error.start]
        message = f"the file is not valid {error.encoding.upper()} (byte 0x{byte:02x})"
        raise SpecError([place.problem("", message, hint)]) from None


def json_value(text: str, name: str, nesting: int = MAX_NESTING) -> Any:
    """Raises SpecError, placed in the file `name`, also for a duplicate key or deep nesting."""
    text = text.lstrip("\ufeff")
    with suppress(ValueError, RecursionError):
        return parse_plain_json(text, nesting)
    problems: list[Problem] = []
    tree = parse_json(SourceFile(name, text), problems, nesting)
    if problems or tree is None:
        raise SpecError(problems)
    return tree.plain()


def spare_spec(output: FilePath, spec_files: Iterable[FilePath]) -> None:
    """Raises SpecError if `output` is one of a spec's files, by whatever name or link."""
    for file in spec_files:
        with suppress(OSError, ValueError):
            # Writing would make any missing folder, so `new/../play_spec.json` is the spec too.
            if Path(os.path.realpath(output)).samefile(file):
                raise file_error(output, "this would overwrite the spec", "name another file")


def unlinked(path: Path) -> Path:
    """For an output that the user did not name: a link that a pull request planted is refused."""
    if os.path.islink(path):  # noqa: PTH114 (Path.is_symlink raises on a name that is too long)
        raise file_error(path, "this is a link, and writing would follow it", "remove the link")
    return path


def write_atomic(path: FilePath, content: str | bytes) -> None:
    """Writes a whole file or none of it, making its folder. Raises SpecError.

    An existing file keeps its mode, a symbolic link stays one, and text is written as UTF-8.
    """
    data = content.encode() if isinstance(content, str) else content
    try:
        given = Path(path)
        if given.exists() and not given.is_file():
            given.write_bytes(data)  # A pipe or a device, such as /dev/stdout, cannot be replaced.
        else:
            _replace(Path(os.path.realpath(given)), data)
    except (OSError, ValueError) as error:
        raise file_error(path, f"cannot write the file: {_reason(error)}") from None


def _replace(target: Path, data: bytes) -> None:
    # Windows can neither replace a read-only file nor remove a read-only copy of it.
    if sys.platform == "win32" and target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only; check it out, or make it writable")
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".playspec-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
