"""The protocol, on pygls: documents and positions in, and the editor's types out."""

import asyncio
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from playspec.conformance._shared import is_spec
from playspec.spec import Problem
from playspec.spec._shared import SHEET_SUFFIXES, deep_recursion, parse_play

from .completion import completions
from .lookup import Found, look_up, word_at
from .project import Project, real, saved_text, spec_of

_PAUSE_SEC = 0.15
_LINE_BREAK = re.compile(r"\r\n?|\n")
_Kind = types.CompletionItemKind
_KINDS = {
    **dict.fromkeys(("function", "verb", "question", "policy"), _Kind.Function),
    **dict.fromkeys(("column", "field"), _Kind.Field),
    **{"param": _Kind.Constant, "table": _Kind.Enum, "row": _Kind.EnumMember},
    **{"record": _Kind.Struct, "event": _Kind.Event, "keyword": _Kind.Keyword},
}


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are sent: specs are small, and no edit can then land in the wrong place.
        full = types.TextDocumentSyncKind.Full
        super().__init__("playspec", version("playspec"), text_document_sync_kind=full)
        self.buffers: dict[Path, str] = {}
        self.uris: dict[Path, str] = {}
        self.roots: dict[Path, Path | None] = {}
        self.projects: dict[Path, Project] = {}
        self.marked: set[Path] = set()
        self.timer: asyncio.TimerHandle | None = None

    def edited(self, uri: str, text: str | None) -> None:
        """None for a file that is closed."""
        if (file := _file_of(uri)) and text is not None:
            self.buffers[file], self.uris[file] = text.lstrip("\ufeff"), uri
        elif file:
            self.buffers.pop(file, None)
        self.changed(file)

    def changed(self, file: Path | None) -> None:
        for project in self.projects.values():
            project.is_stale |= file in project.files
        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_later(_PAUSE_SEC, self.publish)

    def saved(self, uri: str) -> None:
        """Which spec a file belongs to may change when a spec is saved."""
        file = _file_of(uri)
        if file and file.suffix == ".json" and is_spec(file, saved_text(file)):
            self.roots.clear()
        self.changed(file)

    def project_of(self, file: Path) -> Project | None:
        if self.roots.get(file) is None:
            reading = (it.root for it in self.projects.values() if file in it.files)
            own = spec_of(file, self.buffers[file]) if file not in self.roots else None
            self.roots[file] = own or next(reading, None)
        root = self.roots[file]
        if root is None:
            return None
        project = self.projects.setdefault(root, Project(root, self.buffers))
        project.refresh()
        return project

    def publish(self) -> None:
        projects = {file: self.project_of(file) for file in self.buffers}
        self.projects = {it.root: it for it in projects.values() if it}
        problems = [problem for it in self.projects.values() for problem in it.problems]
        for file, project in projects.items():
            if project is None and file.suffix == ".play":
                problems += _alone(file, self.buffers[file])
        found: dict[Path, list[types.Diagnostic]] = {
            file: [] for file in (*self.marked, *self.buffers)
        }
        lines: dict[Path, list[str]] = {}
        for problem, is_error in dict.fromkeys(problems):
            file = real(problem.file or "")
            if file not in lines:
                lines[file] = self.lines_of(file)
            diagnostic = types.Diagnostic(
                self.range_of(lines[file], problem.line or 1, problem.column or 1),
                problem.message + (f"\nhint: {problem.hint}" if problem.hint else ""),
                types.DiagnosticSeverity.Error if is_error else types.DiagnosticSeverity.Warning,
                source="playspec",
            )
            found.setdefault(file, []).append(diagnostic)
        self.marked = {file for file, diagnostics in found.items() if diagnostics}
        for file, diagnostics in found.items():
            params = types.PublishDiagnosticsParams(self.uri_of(file), diagnostics)
            self.text_document_publish_diagnostics(params)

    def uri_of(self, file: Path) -> str:
        return self.uris.get(file) or file.as_uri()

    def lines_of(self, file: Path) -> list[str]:
        """None of a sheet, whose columns are cells and not characters."""
        if file.suffix.lower() in SHEET_SUFFIXES:
            return []
        return _LINE_BREAK.split(self.buffers[file] if file in self.buffers else saved_text(file))

    def range_of(self, lines: list[str], line: int, column: int) -> types.Range:
        """Of the word there, or else one character."""
        text = lines[line - 1] if line <= len(lines) else ""
        ends = column - 1, max(word_at(text, column - 1)[1], column)
        units = self.workspace.position_codec.client_num_units
        start, end = (types.Position(line - 1, units(text[:it])) for it in ends)
        return types.Range(start, end)

    def place_of(self, params: Any) -> tuple[Path, str, int] | None:
        file = _file_of(params.text_document.uri)
        if file is None or file not in self.buffers:
            return None
        text = self.buffers[file]
        starts = [0, *(it.end() for it in _LINE_BREAK.finditer(text))]
        offset, left = starts[min(params.position.line, len(starts) - 1)], params.position.character
        while left > 0 and text[offset : offset + 1] not in ("", "\r", "\n"):
            left -= self.workspace.position_codec.client_num_units(text[offset])
            offset += 1
        return file, text, offset

    def found_at(self, params: Any) -> Found | None:
        place = self.place_of(params)
        project = place and self.project_of(place[0])
        with deep_recursion():
            return look_up(project.spec, *place) if place and project and project.spec else None


def _file_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return real(path) if path else None


def _alone(file: Path, text: str) -> list[tuple[Problem, bool]]:
    errors: list[Problem] = []
    with deep_recursion():
        parse_play(str(file), text, errors)
    hint = 'name it in the "include" of a play_spec.json'
    note = Problem("no spec includes this file, so its code is not checked", str(file), hint=hint)
    return [(note, False), *((error, True) for error in errors)]


def serve() -> None:
    server = Server()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.edited(params.text_document.uri, params.text_document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def typed(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.edited(uri, server.workspace.get_text_document(uri).source)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.edited(params.text_document.uri, None)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        # Not every editor watches files, so a save also takes in sheets that have changed.
        for project in server.projects.values():
            project.is_stale = True
        server.saved(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            server.saved(change.uri)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        found = server.found_at(params)
        if found is None:
            return None
        doc = re.sub(r"[\\`*_\[\]<>&#|]", r"\\\g<0>", found.symbol.doc)
        fence = "`" * max([3, *(len(it) + 1 for it in re.findall("`+", found.symbol.heading))])
        text = f"{fence}play\n{found.symbol.heading}\n{fence}\n{doc}".strip()
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text))

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> types.Location | None:
        found = server.found_at(params)
        if found is None or (place := found.declared) is None:
            return None
        file = real(place.file)
        where = server.range_of(server.lines_of(file), place.line, place.column)
        return types.Location(server.uri_of(file), where)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["."]))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
        place = server.place_of(params)
        return [
            types.CompletionItem(
                it.name,
                kind=_KINDS.get(it.keyword, _Kind.Variable),
                detail=it.heading or None,
                documentation=it.doc or None,
            )
            for it in (completions(server.project_of(place[0]), *place) if place else ())
        ]

    server.start_io()
