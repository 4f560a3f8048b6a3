"""Serves a spec's page on loopback, and builds it again when one of the spec's files changes."""

import contextlib
import math
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playspec._workers.errors import HostError
from playspec._workers.node import NodeKernel
from playspec.sim._shared import check_bindings
from playspec.spec import Problem, SpecError
from playspec.spec._shared import file_error, load_file, spec_file
from playspec.web._page import build_page, error_page

LOOPBACK = "127.0.0.1"
# Saves belong to an origin, so the same port each time lets a game go on after a restart.
USUAL_PORT = 8642
_RETRY_SEC = 1.0


class LivePage:
    """The page for a spec's files as they are now. It looks at them only when asked."""

    def __init__(self, path: Path, on_build: Callable[[list[str]], None]) -> None:
        """`on_build` is told each build's errors."""
        self._path = spec_file(path)
        if not self._path.is_file():
            raise file_error(self._path, "there is no such file")
        self._on_build = on_build
        self._kernel = NodeKernel()
        self._lock = threading.Lock()
        self._seen: dict[Path, tuple[int, int] | None] = {}
        self._errors: list[str] = []
        self._revision = self._html = ""
        self._retry_at = -math.inf

    def current(self) -> tuple[str, str]:
        """The revision and its page."""
        with self._lock:
            if time.monotonic() >= self._retry_at or self._seen != _stamps(self._seen):
                self._build()
            return self._revision, self._html

    def close(self) -> None:
        self._kernel.close()

    def _build(self) -> None:
        revision = secrets.token_hex(8)
        # Stamped before reading, so that a save during the build is seen next time.
        self._seen = _stamps([self._path, *self._seen])
        errors: list[str] = []
        self._retry_at = math.inf
        try:
            spec = load_file(self._path)
            self._seen = _stamps(map(Path, spec.paths)) | self._seen
            check_bindings(spec)
            html = build_page(spec, self._kernel, revision)
        except (SpecError, HostError) as error:
            problems = error.errors if isinstance(error, SpecError) else None
            errors = [problem.render() for problem in problems] if problems else [str(error)]
            # The mistake may lie in a file that no build has named yet, so keep trying.
            self._retry_at = time.monotonic() + _RETRY_SEC
            if errors == self._errors:
                return
            html = error_page(errors, revision)
        self._revision, self._html, self._errors = revision, html, errors
        self._on_build(errors)


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    stamps: dict[Path, tuple[int, int] | None] = {}
    for path in paths:
        stamps[path] = None
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


class _Server(ThreadingHTTPServer):
    # On Windows this option would let a second server take a port that is in use.
    allow_reuse_address = sys.platform != "win32"


def listen(page: LivePage, port: int | None = None) -> ThreadingHTTPServer:
    """A server on `port`; without one, on the usual port if that is free, else on any."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # A site that points its own name at this machine must not read the spec.
            if self.headers.get("Host", "").partition(":")[0] not in (LOOPBACK, "localhost"):
                self.send_error(HTTPStatus.FORBIDDEN)
            elif self.path == "/revision":
                self.reply("text/plain", page.current()[0])
            elif self.path.partition("?")[0] == "/":
                self.reply("text/html", page.current()[1])
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

        def reply(self, kind: str, text: str) -> None:
            body = text.encode()
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            with contextlib.suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: Any, **__: Any) -> None:
            """The page polls, so a line for each request would bury the spec's errors."""

    if port is None:
        with contextlib.suppress(OSError):
            return _Server((LOOPBACK, USUAL_PORT), Handler)
    try:
        return _Server((LOOPBACK, port or 0), Handler)
    except OSError as error:
        message = f"cannot listen on port {port or 0} of {LOOPBACK}: {error.strerror}"
        raise SpecError([Problem(message, hint="name another --port, or leave it out")]) from None


def address_of(server: ThreadingHTTPServer, seed: int | None = None, *, dev: bool = False) -> str:
    fields = [f"seed={seed}"] * (seed is not None) + ["dev"] * dev
    return f"http://{LOOPBACK}:{server.server_port}/#{'&'.join(fields)}".removesuffix("#")
