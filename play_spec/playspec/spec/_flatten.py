"""Follows `include` and `extends`, and makes one tree of a spec's files."""

import posixpath
import re
from collections.abc import Callable

from ._errors import Problem, SpecError
from ._json import parse_json
from ._limits import MAX_FILE_BYTES, MAX_OVERLAY_CHAIN
from ._overlay import merge
from ._sources import Node, SourceFile, Sources, pointer

Reader = Callable[[str], str]

_NOT_IN_A_PART = ("spec_version", "id", "title", "version", "extends", "include")
_IN_ONE_FILE = ("setup", "random", "view")
_ABSOLUTE = re.compile(r"/|[A-Za-z][A-Za-z0-9+.-]*:")


def flatten(root: str, read: Reader, problems: list[Problem]) -> Sources | None:
    """None if a file is missing or unreadable: checking half a spec would only mislead."""
    flattener = _Flattener(read, problems)
    tree = flattener.spec(root, None, ())
    return Sources(root, flattener.files, tree) if tree and flattener.complete else None


class _Flattener:
    def __init__(self, read: Reader, problems: list[Problem]) -> None:
        self.read = read
        self.problems = problems
        self.files: dict[str, str] = {}
        self.complete = True

    def error(
        self, node: Node, at: str, message: str, hint: str | None = None, *, key: bool = False
    ) -> None:
        self.problems.append(node.locate(key=key).problem(at, message, hint))

    def give_up(self, node: Node, at: str, message: str, hint: str | None = None) -> None:
        self.error(node, at, message, hint)
        self.complete = False

    def spec(self, path: str, named_by: Node | None, overlays: tuple[str, ...]) -> Node | None:
        tree = self.document(path, named_by, "/extends")
        if tree is None:
            return None
        if include := tree.value.pop("include", None):
            self.join_parts(tree, include)
        link = tree.value.pop("extends", None)
        if link is None:
            return tree
        base_path = self.resolve(link, "/extends")
        chain = (*overlays, path)
        if base_path in chain:
            self.give_up(
                link, "/extends", f"a cycle of 'extends': {' -> '.join(chain)} -> {base_path}"
            )
        elif len(chain) > MAX_OVERLAY_CHAIN:
            message = (
                f"the chain of 'extends' is more than {MAX_OVERLAY_CHAIN} deep, which is the limit"
            )
            self.give_up(link, "/extends", message)
        elif base_path and (base := self.spec(base_path, link, chain)):
            return merge(base, tree, self.problems)
        return None

    def resolve(self, link: Node, at: str) -> str | None:
        if not isinstance(link.value, str):
            self.give_up(link, at, "expected the path of a .json file, as text")
            return None
        path = link.value.replace("\\", "/")
        if _ABSOLUTE.match(path):
            hint = "give it from this file's folder, as in ../base/play_spec.json"
            self.give_up(link, at, f"'{link.value}' is not a relative path", hint)
        elif not path.endswith(".json"):
            hint = "name the file itself, as in ../base/play_spec.json"
            self.give_up(link, at, f"'{link.value}' is not a .json file", hint)
        else:
            return posixpath.normpath(posixpath.join(posixpath.dirname(link.file.path), path))
        return None

    def document(self, path: str, named_by: Node | None, at: str) -> Node | None:
        text = self.text(path, named_by, at)
        tree = None if text is None else parse_json(SourceFile(path, text), self.problems)
        if tree and isinstance(tree.value, dict):
            return tree
        if tree:
            self.error(tree, "", "a spec file must hold a JSON object", "it starts with '{'")
        self.complete = False
        return None

    def text(self, path: str, named_by: Node | None, at: str) -> str | None:
        try:
            text = self.files[path] = self.read(path).lstrip("\ufeff")
        except SpecError as error:
            failures = error.errors
        except (OSError, KeyError):
            failures = [Problem("there is no such file", path)]
        else:
            if len(text) <= MAX_FILE_BYTES:
                return text
            failures = [Problem("the file is larger than the limit of 16 MB", path)]
        for failure in failures:
            if named_by is None or failure.line is not None:
                self.problems.append(failure)
            else:
                self.error(named_by, at, f"cannot use {path}: {failure.message}", failure.hint)
        return None

    def join_parts(self, tree: Node, include: Node) -> None:
        if not isinstance(include.value, list):
            self.give_up(include, "/include", "'include' must be an array of paths")
            return
        seen = {tree.file.path}
        for index, link in enumerate(include.value):
            at = f"/include/{index}"
            path = self.resolve(link, at)
            if path in seen:
                self.error(
                    link, at, f"{path} is included twice", "a file counts once, this one too"
                )
            elif path and (part := self.document(path, link, at)):
                seen.add(path)
                for section, node in part.value.items():
                    self.join_section(tree.value, section, node)

    def join_section(self, sections: dict[str, Node], section: str, node: Node) -> None:
        at = pointer("", section)
        own = sections.get(section)
        if section in ("doc", "$schema"):
            return
        if section in _NOT_IN_A_PART:
            message = f"an included part may not have '{section}'"
            self.error(node, at, message, "it belongs in the spec's own file", key=True)
        elif own is None:
            sections[section] = node
        elif section in _IN_ONE_FILE:
            message = f"'{section}' may stand in one file only"
            self.error(node, at, message, _also_in(own), key=True)
        elif isinstance(own.value, list) and isinstance(node.value, list):
            own.value.extend(node.value)
        elif isinstance(own.value, dict) and isinstance(node.value, dict):
            for name, item in node.value.items():
                if own.value.setdefault(name, item) is not item:
                    message = f"'{name}' is defined twice in '{section}'"
                    self.error(
                        item, pointer(at, name), message, _also_in(own.value[name]), key=True
                    )
        else:
            message = (
                f"'{section}' cannot be joined: it must be an object or an array in both files"
            )
            self.give_up(node, at, message, _also_in(own))


def _also_in(node: Node) -> str:
    place = node.locate(key=True)
    return f"it is also at {place.file}:{place.line}"
