"""One long-lived headless Chromium, and its tabs.

Playwright's blocking API cannot time out an `evaluate`, and is tied to one thread. So its async
API runs on a private thread, and every call into it has a deadline.
"""

import asyncio
import contextlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from playspec._workers.errors import HostError

if TYPE_CHECKING:
    from playwright import async_api

BROWSER_SETTING = "PLAYSPEC_BROWSER"
TIMEOUT_SEC = 90.0
_CLOSE_TIMEOUT_SEC = 10.0
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_INSTALLED = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_DISABLED_FEATURES = (
    # A full Chrome loads these for each new window, which triples what a tab costs.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    # This list replaces Playwright's, so it repeats what keeps a browser steady and offline.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "msEdgeUpdateLaunchServicesPreferredVersion",
    "msForceBrowserSignIn",
)
_FLAGS = (
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    # Pages come from files or loopback, so no name ever needs looking up.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_CURE = (
    "run `playwright install chromium`, install Chromium or Chrome, "
    f"or set {BROWSER_SETTING} to a browser's path"
)

T = TypeVar("T")


class Browser:
    """Starts when the first tab opens, and again if it has died."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._playwright: async_api.Playwright | None = None
        self._chromium: async_api.Browser | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def open_tab(self, **context_options: Any) -> "Tab":
        """A tab with storage of its own; the options are those of a Playwright context."""

        async def open_page() -> "async_api.Page":
            if not (self._chromium and self._chromium.is_connected()):
                self._chromium = await self._launch()
            context = await self._chromium.new_context(**context_options)
            context.set_default_timeout(0)
            return await context.new_page()

        return Tab(self, self.wait(open_page))

    def wait(self, work: Callable[[], Awaitable[T]], timeout_sec: float = TIMEOUT_SEC) -> T:
        """Does Playwright work to its end. Any failure of it is a HostError."""
        from playwright.async_api import Error

        async def bounded() -> T:
            return await asyncio.wait_for(work(), timeout_sec)

        future = asyncio.run_coroutine_threadsafe(bounded(), self._running_loop())
        try:
            return future.result()
        except TimeoutError:
            raise HostError("web", f"hung: no answer in {timeout_sec:g} s") from None
        except Error as error:
            summary, _, log = error.message.partition("\n")
            raise HostError("web", f"failed: {summary}", log) from None
        finally:
            future.cancel()

    def close(self) -> None:
        for stop in (
            self._chromium.close if self._chromium else None,
            self._playwright.stop if self._playwright else None,
        ):
            # After Ctrl-C the driver is already gone, and says so with a bare Exception.
            with contextlib.suppress(Exception):
                if stop:
                    self.wait(stop, _CLOSE_TIMEOUT_SEC)
        if self._loop:
            self._loop.call_soon_threadsafe(self._loop.stop)
        if self._folder:
            self._folder.cleanup()
        self._loop = self._playwright = self._chromium = self._folder = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _running_loop(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_serve, args=[self._loop], name="browser", daemon=True).start()
        return self._loop

    async def _launch(self) -> "async_api.Browser":
        from playwright.async_api import Error

        self._playwright = self._playwright or await self._start_driver()
        failures = []
        for program in _candidates():
            try:
                return await self._playwright.chromium.launch(
                    executable_path=program, args=_FLAGS, env={**os.environ}
                )
            except Error as error:
                reason = error.message.partition("\n")[0]
                failures.append(f"{program or 'the browser of Playwright'}: {reason}")
        raise HostError("web", f"could not start a browser; {_CURE}", "\n".join(failures))

    async def _start_driver(self) -> "async_api.Playwright":
        """Each launch that fails leaves folders behind, so they go in one that `close` removes."""
        from playwright.async_api import async_playwright

        self._folder = tempfile.TemporaryDirectory(prefix="playspec-", ignore_cleanup_errors=True)
        # Playwright takes its driver's environment from this process, and has no option for it.
        name = "TEMP" if sys.platform == "win32" else "TMPDIR"
        before = os.environ.get(name)
        os.environ[name] = self._folder.name
        try:
            return await async_playwright().start()
        finally:
            if before is None:
                del os.environ[name]
            else:
                os.environ[name] = before


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.closing(loop):
        loop.run_forever()


def _candidates() -> Iterator[str | None]:
    """The setting alone if there is one; else Playwright's own (None), then the system's."""
    if chosen := os.environ.get(BROWSER_SETTING):
        yield shutil.which(chosen) or chosen
        return
    yield None
    yield from filter(None, map(shutil.which, _PROGRAMS))
    yield from (path for path in _INSTALLED if Path(path).is_file())


class Tab:
    """A page, with what it has complained of or asked the network for."""

    def __init__(self, browser: Browser, page: "async_api.Page") -> None:
        self._browser = browser
        self.errors: list[str] = []
        self.requests: list[str] = []
        self._page = page
        self.do(self._listen)

    def do(
        self, work: Callable[["async_api.Page"], Awaitable[T]], timeout_sec: float = TIMEOUT_SEC
    ) -> T:
        return self._browser.wait(lambda: work(self._page), timeout_sec)

    def goto(self, url: str) -> None:
        self.do(lambda page: page.goto(url))

    def evaluate(self, script: str, argument: Any = None, timeout_sec: float = TIMEOUT_SEC) -> Any:
        return self.do(lambda page: page.evaluate(script, argument), timeout_sec)

    def close(self) -> None:
        """Ends even a hung page."""
        with contextlib.suppress(Exception):
            self.do(lambda page: page.context.close(), _CLOSE_TIMEOUT_SEC)

    async def _listen(self, page: "async_api.Page") -> None:
        def on_console(message: "async_api.ConsoleMessage") -> None:
            if message.type == "error":
                self.errors.append(message.text)

        def on_request(request: "async_api.Request") -> None:
            is_own = request.is_navigation_request() and request.url.startswith("file:")
            if not is_own and not request.url.startswith(("data:", "blob:")):
                self.requests.append(request.url)

        page.on("console", on_console)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("request", on_request)
