"""The `web` host: the built page, answering the built-in hosts' requests in the browser."""

import json
import tempfile
from pathlib import Path

from playspec._workers.errors import HostError
from playspec._workers.node import NodeKernel
from playspec.sim._shared import Message, Request
from playspec.spec._shared import CheckedSpec
from playspec.web._browser import TIMEOUT_SEC, Browser, Tab
from playspec.web._page import build_page


class PageHost:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._kernel = NodeKernel()
        self._folder = tempfile.TemporaryDirectory(prefix="playspec-")
        self._opened = 0
        self._file: Path | None = None
        self._tab: Tab | None = None

    def open(self, spec: CheckedSpec) -> None:
        """Builds the spec's page and opens it in place of the last."""
        if self._file:
            self._file.unlink()
            self._file = None
        page = build_page(spec, self._kernel)
        # Going to the same address again would not load the file again.
        self._opened += 1
        self._file = Path(self._folder.name, f"{self._opened}.html")
        self._file.write_bytes(page.encode())
        self._visit(self._file)

    def request(self, message: Request, timeout_sec: float | None = None) -> Message:
        """One request and its reply. After a HostError, the next one opens the page afresh."""
        if self._file is None:
            raise HostError("web", "has no page open")
        tab = self._tab or self._visit(self._file)
        try:
            # As text, since Playwright is slow at carrying large objects.
            script = "line => playspec._request(line)"
            reply = tab.evaluate(script, json.dumps(message), timeout_sec or TIMEOUT_SEC)
        except HostError:
            self._drop_tab()
            raise
        return dict(json.loads(reply))

    def close(self) -> None:
        self._drop_tab()
        self._kernel.close()
        self._folder.cleanup()

    def _visit(self, file: Path) -> Tab:
        tab = self._tab = self._tab or self._browser.open_tab(offline=True)
        try:
            tab.goto(f"{file.as_uri()}#idle")
            if tab.errors:
                raise HostError("web", f"could not start the page: {tab.errors[0]}")
        except HostError:
            self._drop_tab()
            raise
        return tab

    def _drop_tab(self) -> None:
        if self._tab:
            self._tab.close()
        self._tab = None
