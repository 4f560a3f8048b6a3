"""Follows `include`, `extends` and sheets, and makes one tree of a spec's files."""

import posixpath
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._errors import Problem, SpecError
from ._files import PART_SUFFIXES, ROW_SUFFIXES, decode, file_error
from ._json import parse_json
from ._limits import MAX_FILE_BYTES, MAX_OVERLAY_CHAIN
from ._overlay import merge
from ._sources import Node, SourceFile, Sources, members, pointer

# The readers of sheets and .play files are imported where they are used, to keep start-up quick.
if TYPE_CHECKING:
    from ._play import Part

Reader = Callable[[str], str | bytes]

_NOT_IN_A_PART = ("spec_version", "id", "title", "version", "extends", "include")
_IN_ONE_FILE = ("setup", "random", "view", "players", "search", "experience")
_ABSOLUTE = re.compile(r"/|[A-Za-z][A-Za-z0-9+.-]*:")


def flatten(root: str, read: Reader, problems: list[Problem]) -> Sources | None:
    """None if a file is missing or unreadable: checking half a spec would only mislead."""
    if root.lower().endswith(PART_SUFFIXES):
        hint = "name the play_spec.json that reads it, or that file's folder"
        problems.append(Problem("this is a part of a spec, and not a whole one", root, hint=hint))
        return None
    flattener = _Flattener(read, problems)
    layers = flattener.layers(root, None, ())
    tree = flattener.merged(layers) if flattener.complete else None
    if tree is None or not flattener.complete:
        return None
    return Sources(root, flattener.files, tree, tuple(flattener.warnings), flattener.is_json)


class _Flattener:
    def __init__(self, read: Reader, problems: list[Problem]) -> None:
        self.read = read
        self.problems = problems
        self.files: dict[str, str | bytes] = {}
        self.warnings: list[Problem] = []
        self.is_json = True
        self.parts: dict[str, dict[str, Part | None]] = {}
        """The files that each spec file includes. Those of JSON have no Part."""
        self.complete = True

    def error(
        self, node: Node, at: str, message: str, hint: str | None = None, *, key: bool = False
    ) -> None:
        self.problems.append(node.locate(key=key).problem(at, message, hint))

    def give_up(self, node: Node, at: str, message: str, hint: str | None = None) -> None:
        self.error(node, at, message, hint)
        self.complete = False

    def layers(self, path: str, named_by: Node | None, overlays: tuple[str, ...]) -> list[Node]:
        """The first base, then each overlay on it, each joined with its parts."""
        tree = self.document(path, named_by, "/extends")
        if tree is None:
            return []
        if include := tree.value.pop("include", None):
            self.join_parts(tree, include)
        link = tree.value.pop("extends", None)
        if link is None:
            return [tree]
        base_path = self.resolve(link, "/extends", (".json",))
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
        elif base_path:
            return [*self.layers(base_path, link, chain), tree]
        return []

    def merged(self, layers: list[Node]) -> Node:
        # A base's sheet also fills the columns that an overlay adds, so those are found first.
        outlines = [layers[0]]
        if any(map(_sheet_links, layers)):
            for layer in layers[1:]:
                outlines.append(merge(outlines[-1], layer, []))
        tree: Node | None = None
        inherited: set[str] = set()
        for depth, layer in enumerate(layers):
            own_files = {layer.file.path, *self.parts.get(layer.file.path, ())}
            for name, link in _sheet_links(layer).items():
                own, last = (_tables(outlines[at]).get(name) for at in (depth, -1))
                is_patch = tree is not None and name in _tables(tree)
                rows = self.sheet(name, link, own, last or own, is_patch=is_patch)
                _tables(layer)[name].value["rows"] = rows or link.holding([])
                own_files.update(row.file.path for row in (rows.value if rows else ()))
            tree = merge(tree, layer, self.problems) if tree else layer
            parts = [part for part in self.parts.get(layer.file.path, {}).values() if part]
            if parts and self.complete:
                from ._play import add_to

                add_to(tree, parts, inherited, self.problems)
            inherited |= own_files
        assert tree
        if self.complete and not self.is_json:
            from ._sheets import settle_cells

            self.complete = settle_cells(tree, self.problems)
        return tree

    def sheet(
        self, name: str, node: Node, own: Node | None, last: Node | None, *, is_patch: bool
    ) -> Node | None:
        """`own` is the table where the sheet is named, and `last` what overlays make of it."""
        from ._sheets import columns_of, read_link, read_rows

        self.is_json = False
        needed = {key for key, column in columns_of(own).items() if column.required}
        columns = {
            key: column._replace(required=column.required and key in needed and not is_patch)
            for key, column in columns_of(last).items()
        }
        at, named_by = pointer("/tables", name, "rows"), node
        try:
            link = read_link(node, at)
            link.check_columns(columns_of(own) | columns)
            named_by = link.part("from")
            path = self.resolve(named_by, at, ROW_SUFFIXES)
            if path is not None:
                data = self.files[path] = self.files.get(path) or self.content(path)
                known = () if is_patch else columns_of(own).keys()
                return read_rows(link, path, data, columns, known, self.warnings)
        except SpecError as error:
            self.unusable(error, named_by, at)
        return None

    def resolve(self, link: Node, at: str, suffixes: tuple[str, ...]) -> str | None:
        *others, last = suffixes
        kinds = f"{', '.join(others)} or {last}" if others else last
        if not isinstance(link.value, str):
            self.give_up(link, at, f"expected the path of a {kinds} file, as text")
            return None
        path = link.value.replace("\\", "/")
        is_sheet = suffixes == ROW_SUFFIXES
        example = "data/cards.csv" if is_sheet else "../base/play_spec.json"
        if _ABSOLUTE.match(path):
            hint = f"give it from this file's folder, as in {example}"
            self.give_up(link, at, f"'{link.value}' is not a relative path", hint)
        elif not (path.lower() if is_sheet else path).endswith(suffixes):
            hint = f"name the file itself, as in {example}"
            if is_sheet:
                hint = "save the sheet in one of those formats, or write the rows in an array"
            self.give_up(link, at, f"'{link.value}' is not a {kinds} file", hint)
        else:
            return posixpath.normpath(posixpath.join(posixpath.dirname(link.file.path), path))
        return None

    def text(self, path: str, named_by: Node | None, at: str) -> str | None:
        try:
            data = self.content(path)
            text = data.lstrip("\ufeff") if isinstance(data, str) else decode(data, path)
        except SpecError as error:
            self.unusable(error, named_by, at)
            return None
        self.files[path] = text
        return text

    def document(self, path: str, named_by: Node | None, at: str) -> Node | None:
        text = self.text(path, named_by, at)
        tree = None if text is None else parse_json(SourceFile(path, text), self.problems)
        if tree and isinstance(tree.value, dict):
            return tree
        if tree:
            self.error(tree, "", "a spec file must hold a JSON object", "it starts with '{'")
        self.complete = False
        return None

    def content(self, path: str) -> str | bytes:
        try:
            data = self.read(path)
        except (OSError, KeyError):
            raise file_error(path, "there is no such file") from None
        if len(data) > MAX_FILE_BYTES:
            raise file_error(path, "the file is larger than the limit of 16 MB")
        return data

    def unusable(self, error: SpecError, named_by: Node | None, at: str) -> None:
        """What is wrong with a whole file is placed where the file is named."""
        self.complete = False
        for failure in error.errors:
            if named_by is None or failure.line is not None:
                self.problems.append(failure)
            else:
                message = f"cannot use {failure.file}: {failure.message}"
                self.error(named_by, at, message, failure.hint)

    def join_parts(self, tree: Node, include: Node) -> None:
        if not isinstance(include.value, list):
            self.give_up(include, "/include", "'include' must be an array of paths")
            return
        parts = self.parts[tree.file.path] = {}
        for index, link in enumerate(include.value):
            at = f"/include/{index}"
            path = self.resolve(link, at, (".json", ".play"))
            if path in parts or path == tree.file.path:
                self.error(
                    link, at, f"{path} is included twice", "a file counts once, this one too"
                )
            elif path:
                part = parts[path] = self.play(path, link, at) if path.endswith(".play") else None
                document = self.document(path, link, at) if path.endswith(".json") else None
                for section, node in members(part.sections if part else document).items():
                    self.join_section(tree.value, section, node)

    def play(self, path: str, named_by: Node, at: str) -> "Part | None":
        from ._play import parse_play

        self.is_json = False
        text = self.text(path, named_by, at)
        part = None if text is None else parse_play(path, text, self.problems)
        self.complete &= part is not None
        return part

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


def _tables(tree: Node) -> dict[str, Node]:
    return members(tree.value.get("tables"))


def _sheet_links(layer: Node) -> dict[str, Node]:
    rows = {name: members(table).get("rows") for name, table in _tables(layer).items()}
    return {name: it for name, it in rows.items() if it and isinstance(it.value, str | dict)}


def _also_in(node: Node) -> str:
    place = node.locate(key=True)
    return f"it is also at {place.file}:{place.line}"
