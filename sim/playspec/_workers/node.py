"""The TypeScript kernel, running under Node."""

import functools
import shutil
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, cast

from playspec._workers.errors import HostError
from playspec._workers.process import JsonLinesProcess
from playspec.sim._shared import LoadRequest, Measurement, MeasureRequest, Message
from playspec.spec._shared import CheckedSpec

KERNEL_BUNDLE = Path(__file__).parent / "bundles" / "kernel.cjs"
OLDEST_NODE = 20
MAX_REPLY_BYTES = 512 * 2**20
LOAD_TIMEOUT_SEC = 120.0
# The kernel gives up on an endless step by itself, so this only ends a wait for a stopped process.
MEASURE_TIMEOUT_SEC = 3600.0


def find_node() -> str:
    """The `node` on PATH if it is recent enough, else the one in Playwright's wheel."""
    if (node := shutil.which("node")) and _is_recent(node):
        return node
    try:
        from playwright._impl._driver import compute_driver_executable

        return compute_driver_executable()[0]
    # The function is private, so it may fail in any way in another version of Playwright.
    except Exception as error:
        cause = f"no Node {OLDEST_NODE} or later on PATH, and {error}"
        raise HostError("ts", f"could not start: {cause}") from None


@functools.cache
def _is_recent(node: str) -> bool:
    try:
        version = subprocess.check_output(
            [node, "--version"], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30
        )
        return int(version.removeprefix(b"v").partition(b".")[0]) >= OLDEST_NODE
    except (OSError, ValueError, subprocess.SubprocessError):
        return False


class NodeKernel(JsonLinesProcess):
    """Answers the built-in hosts' requests. It starts at the first; `close` ends it.

    After a failure, the next request starts it again with the spec that `load` last gave it.
    """

    def __init__(self, bundle: Path | None = None) -> None:
        self._bundle = bundle or KERNEL_BUNDLE
        self._spec: CheckedSpec | None = None
        super().__init__("ts", [find_node(), str(self._bundle)], max_line_bytes=MAX_REPLY_BYTES)

    def request(
        self,
        message: Mapping[str, Any],
        timeout_sec: float | None = None,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Message:
        if message["cmd"] == "load":
            self._spec = None
        if not self.running:
            if not self._bundle.is_file():
                cure = "run `node core_ts/build.mjs`, or install playspec again"
                raise HostError(self.name, f"could not start: {self._bundle} is missing; {cure}")
            super().request({"cmd": "hello", "protocol": 1})
            if self._spec:
                self._send(self._spec)
        return super().request(message, timeout_sec, meanwhile)

    def load(self, spec: CheckedSpec) -> None:
        """Does nothing if this is the spec that it has."""
        if spec is not self._spec:
            self._send(spec)

    def compile(self, spec: CheckedSpec, target: Literal["page", "typescript"]) -> str:
        self.load(spec)
        reply = self.request({"cmd": "compile", "target": target}, LOAD_TIMEOUT_SEC)
        if "source" not in reply:
            self.fail(f"could not compile the spec: {reply.get('error')}")
        return str(reply["source"])

    def pointers(self, spec: CheckedSpec) -> list[str]:
        """The places where the compiled spec can fault."""
        self.load(spec)
        return list(self.request({"cmd": "pointers"})["pointers"])

    def measure(self, spec: CheckedSpec, request: MeasureRequest) -> Measurement:
        self.load(spec)
        reply = self.request(request, MEASURE_TIMEOUT_SEC)
        if "error" in reply:
            self.fail(f"broke on `measure`: {reply['error']}")
        return cast(Measurement, reply)

    def _send(self, spec: CheckedSpec) -> None:
        """The kernel reads the spec's own text, so it owes nothing to the Python front end."""
        message: LoadRequest = {"cmd": "load", "path": spec.path, "files": dict(spec.files)}
        reply = self.request(message, LOAD_TIMEOUT_SEC)
        if not reply.get("ok"):
            errors = [f"{error['message']} at {error['at']}" for error in reply.get("errors", ())]
            self.fail(f"could not load the spec: {'; '.join(errors) or reply.get('error')}")
        self._spec = spec
