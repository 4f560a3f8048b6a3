"""Moves a spec's code from its JSON files into `.play` files."""

import json
import posixpath
from typing import Any, NamedTuple

from ._files import file_error
from ._limits import deep_recursion
from ._load import SPEC_FILE, load_from
from ._model.spec import CheckedSpec
from ._play.writer import same, split_off

_WIDTH = 110
_NOT_SECTIONS = {"$schema", "doc"}


class Conversion(NamedTuple):
    files: dict[str, str | bytes]
    """By path from the new folder."""
    kept: list[str]
    """What could not be said exactly, and so is still JSON."""
    is_flattened: bool
    """Whether a base, or a file outside the spec's folder, was written into the result."""


def convert(spec: CheckedSpec) -> Conversion:
    """Each JSON file gets a `.play` file beside it. Raises SpecError."""
    folder = posixpath.dirname(spec.path) or "."
    files = {posixpath.relpath(path, folder): it for path, it in spec.sources.files.items()}
    with deep_recursion():
        root = json.loads(files.pop(posixpath.basename(spec.path)))
        is_flattened = "extends" in root or any(
            path.startswith("../") or path == SPEC_FILE for path in files
        )
        if is_flattened:
            root, files = dict(spec.flattened), {}
        result = Conversion(files, [], is_flattened)
        parts = [posixpath.normpath(path.replace("\\", "/")) for path in root.pop("include", [])]
        rest, include = _move(root, "rules", result)
        for path in parts:
            if path.endswith(".play"):
                include.append(path)
                continue
            left, added = _move(json.loads(files.pop(path)), path.removesuffix(".json"), result)
            if left.keys() - _NOT_SECTIONS or not added:
                files[path] = _layout(left) + "\n"
                include.append(path)
            elif left.get("doc"):
                notes = "".join(f"# {line}\n" for line in str(left["doc"]).splitlines())
                files[added[0]] = f"{notes}\n{files[added[0]]!s}"
            include += added
        files[SPEC_FILE] = _layout(_with_include(rest, include)) + "\n"
        if not same(load_from(SPEC_FILE, files.__getitem__).flattened, spec.flattened):
            raise file_error(
                spec.path, "the converted spec would not be the same, so none is written"
            )
    return result


def _move(
    document: dict[str, Any], stem: str, into: Conversion
) -> tuple[dict[str, Any], list[str]]:
    """The JSON that is left, and the new file's path if there is one."""
    text, rest, kept = split_off(document)
    into.kept.extend(kept)
    if not text:
        return rest, []
    while f"{stem}.play" in into.files:
        stem += "_more"
    into.files[f"{stem}.play"] = text
    return rest, [f"{stem}.play"]


def _with_include(root: dict[str, Any], include: list[str]) -> dict[str, Any]:
    first = {key: it for key, it in root.items() if not isinstance(it, dict | list)}
    return first | ({"include": include} if include else {}) | root


def _layout(value: Any, indent: str = "", used: int = _WIDTH) -> str:
    """JSON in which whatever fits on a line stays on one."""
    flat = json.dumps(value, ensure_ascii=False)
    if not value or not isinstance(value, dict | list) or used + len(flat) <= _WIDTH:
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        items = [(f"{inner}{json.dumps(k, ensure_ascii=False)}: ", it) for k, it in value.items()]
    else:
        items = [(inner, it) for it in value]
    lines = ",\n".join(start + _layout(item, inner, len(start)) for start, item in items)
    return f"{flat[0]}\n{lines}\n{indent}{flat[-1]}"
