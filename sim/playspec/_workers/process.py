"""A child process that answers one JSON line with one JSON line, however badly it behaves."""

import atexit
import contextlib
import itertools
import json
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NoReturn, Self, cast

from playspec._workers.errors import HostError
from playspec.sim._shared import Message
from playspec.spec._shared import clipped

MAX_LINE_BYTES = 64 * 2**20
MAX_BANNER_LINES = 10_000
LOG_TAIL_BYTES = 4000
EXCERPT_CHARS = 400
DEFAULT_TIMEOUT_SEC = 60.0
EXIT_GRACE_SEC = 1.0
ADDRESS_MARK = "{address}"
_CHUNK_BYTES = 2**16

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class JsonLinesProcess:
    """Starts at the first request, and again at the next one after a failure or `close`.

    Every failure kills the whole process group and raises HostError. Where the command holds
    `{address}`, that becomes a loopback address to connect to and talk over, in place of the pipes.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        timeout_sec: float = DEFAULT_TIMEOUT_SEC,
        max_line_bytes: int = MAX_LINE_BYTES,
    ) -> None:
        self.name = name
        self.timeout_sec = timeout_sec
        self._command = list(command)
        self._cwd = cwd
        self._env = env
        self._max_line_bytes = max_line_bytes
        self._child: _Child | None = None
        self._last_id = 0
        self._last_request = b""
        self._last_reply = b""
        self._last_log = b""

    @property
    def log(self) -> str:
        """The tail of the banner and stderr of the process, or of the last one that ended."""
        child = self._child
        return (child.log if child else self._last_log).decode("utf-8", "replace").strip()

    @property
    def running(self) -> bool:
        return self._child is not None

    def request(
        self,
        message: Mapping[str, Any],
        timeout_sec: float | None = None,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Message:
        """Sends `message` with a fresh `id`, and gives the reply without its `id`.

        `meanwhile` runs while the process is at work. If it raises, the process is ended.
        """
        child = self._child or self._start()
        self._last_id += 1
        text = _encode({"id": self._last_id, **message})
        self._last_request = text.encode("utf-8", "backslashreplace")
        self._last_reply = b""
        try:
            child.send(self._last_request + b"\n")
            meanwhile()
            reply = self._await_reply(child, timeout_sec or self.timeout_sec)
        except BaseException:
            # After Ctrl-C the reply is still to come, and would answer the wrong request.
            self.kill()
            raise
        if reply.pop("id", self._last_id) != self._last_id:
            self.fail(f"answered request {self._last_id} with the id of another")
        return reply

    def fail(self, message: str) -> NoReturn:
        """Ends the process and raises, for a caller that finds a reply senseless."""
        self.kill()
        request, reply = _excerpt(self._last_request), _excerpt(self._last_reply)
        raise HostError(self.name, message, self.log, request, reply)

    def close(self) -> None:
        """Ends the input, and gives the process a moment to exit by itself."""
        self._stop(EXIT_GRACE_SEC)

    def kill(self) -> None:
        self._stop(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stop(self, grace_sec: float) -> None:
        child, self._child = self._child, None
        if child is not None:
            atexit.unregister(self.kill)
            child.stop(grace_sec)
            self._last_log = child.log

    def _start(self) -> "_Child":
        if not self._command:
            raise HostError(self.name, "could not start: its command is empty")
        try:
            self._child = _Child(self._command, self._cwd, self._env, self._max_line_bytes)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise HostError(self.name, f"could not start: {self._command[0]}: {cause}") from None
        atexit.register(self.kill)
        return self._child

    def _await_reply(self, child: "_Child", timeout_sec: float) -> Message:
        deadline = time.monotonic() + timeout_sec
        skipped = itertools.count()
        while True:
            line = self._last_reply = self._next_line(child, deadline, timeout_sec)
            reply = _parse(line)
            if reply is not None and (child.has_replied or _is_first_reply(reply, self._last_id)):
                child.has_replied = True
                return reply
            if line.strip():
                if child.has_replied:
                    self.fail("printed a line that is not a JSON object (logs belong on stderr)")
                child.note(line + b"\n")
            if next(skipped) >= MAX_BANNER_LINES:
                self.fail("flooded its output and never replied")

    def _next_line(self, child: "_Child", deadline: float, timeout_sec: float) -> bytes:
        while True:
            try:
                line = child.lines.get(timeout=0.2)
            except queue.Empty:
                # A grandchild can hold the pipe open long after the host has died.
                line = None if child.exited_quietly() else b""
                if line is not None and time.monotonic() < deadline:
                    continue
            if line is None:
                self.fail(f"{child.describe_end()} before it replied")
            if len(line) > self._max_line_bytes:
                self._last_reply = line
                self.fail(f"flooded its output: a line is over {self._max_line_bytes:,} bytes")
            if time.monotonic() >= deadline and _parse(line) is None:
                self.fail(f"hung: no reply in {timeout_sec:g} s (does it flush after each line?)")
            return line


class _Child:
    """One process, with a thread for each pipe so that a full pipe never blocks the caller."""

    def __init__(
        self, command: list[str], cwd: Path | None, env: Mapping[str, str] | None, limit: int
    ) -> None:
        server = _listen() if any(ADDRESS_MARK in word for word in command) else None
        address = "{}:{}".format(*server.getsockname()) if server else ""
        program, *arguments = [word.replace(ADDRESS_MARK, address) for word in command]
        try:
            self._process = subprocess.Popen(
                [_find_program(program, cwd), *arguments],
                stdin=subprocess.DEVNULL if server else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if server else subprocess.PIPE,
                bufsize=0,
                cwd=cwd,
                env=env,
                start_new_session=True,
            )
        except (OSError, ValueError):
            if server:
                server.close()
            raise
        self.has_replied = False
        self.log = b""
        # The bound makes a flooding child wait on its pipe instead of filling our memory.
        self.lines: queue.Queue[bytes | None] = queue.Queue(maxsize=2)
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._limit = limit
        self._stopped = False
        self._seen_dead = False
        if server:
            threading.Thread(target=self._accept, args=[server], daemon=True).start()
        else:
            _pump(self._write_requests, self._process.stdin)
            _pump(self._read_lines, self._process.stdout)
        self._log_reader = _pump(self._read_log, self._process.stderr or self._process.stdout)

    def send(self, line: bytes) -> None:
        self._outgoing.put(line)

    def note(self, text: bytes) -> None:
        self.log = (self.log + text)[-LOG_TAIL_BYTES:]

    def exited_quietly(self) -> bool:
        """True from the second time that it is seen dead, so its last words are read first."""
        was_dead, self._seen_dead = self._seen_dead, self._process.poll() is not None
        return was_dead

    def describe_end(self) -> str:
        try:
            status = self._process.wait(EXIT_GRACE_SEC)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def stop(self, grace_sec: float) -> None:
        self._stopped = True
        self._outgoing.put(None)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(grace_sec)
        finally:
            self._kill_group()
        self._process.wait()
        self._log_reader.join(EXIT_GRACE_SEC)

    def _kill_group(self) -> None:
        if sys.platform == "win32":
            tree = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def _accept(self, server: socket.socket) -> None:
        connection = None
        with server:
            while connection is None and not self._stopped:
                with contextlib.suppress(TimeoutError):
                    connection = server.accept()[0]
        if connection is not None:
            with connection, contextlib.suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                _pump(self._read_lines, cast(IO[bytes], connection.makefile("rb", 0)))
                while (line := self._outgoing.get()) is not None:
                    connection.sendall(line)
                connection.shutdown(socket.SHUT_WR)

    def _write_requests(self, pipe: IO[bytes]) -> None:
        while (line := self._outgoing.get()) is not None:
            rest = memoryview(line)
            while rest:
                rest = rest[pipe.write(rest) :]

    def _read_lines(self, pipe: IO[bytes]) -> None:
        pending = bytearray()
        while len(pending) <= self._limit and (chunk := pipe.read(_CHUNK_BYTES)):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                self._deliver(bytes(pending) + end)
                pending.clear()
            pending += rest
        if pending:
            self._deliver(bytes(pending))
        self._deliver(None)

    def _deliver(self, line: bytes | None) -> None:
        while not self._stopped:
            with contextlib.suppress(queue.Full):
                return self.lines.put(line, timeout=0.1)
        return None

    def _read_log(self, pipe: IO[bytes]) -> None:
        while chunk := pipe.read(_CHUNK_BYTES):
            self.note(chunk)


def _find_program(program: str, cwd: Path | None) -> str:
    """Left to itself, Windows does not look in `cwd`, and finds no `.cmd` such as `npx`."""
    if sys.platform != "win32":
        return program
    # Before Python 3.12, `shutil.which` tries no endings on a path with a folder.
    places = [(cwd or Path()).resolve() / program]
    if Path(program).name == program:
        places += [Path(folder, program) for folder in os.get_exec_path()]
    endings = os.environ.get("PATHEXT", ".EXE;.CMD;.BAT").lower().split(";")
    wanted = [""] if Path(program).suffix.lower() in endings else endings
    files = (f"{place}{ending}" for place in places for ending in wanted)
    return next((file for file in files if Path(file).is_file()), program)


def _listen() -> socket.socket:
    server = socket.create_server(("127.0.0.1", 0))
    server.settimeout(0.2)
    return server


def _pump(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    assert pipe is not None

    def run() -> None:
        # A broken pipe means that the child has gone, which the reader of its lines reports.
        with contextlib.suppress(OSError), pipe:
            work(pipe)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def _parse(line: bytes) -> Message | None:
    try:
        reply = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


def _is_first_reply(reply: Message, request_id: int) -> bool:
    """Tells the first reply from a banner that happens to be JSON."""
    return reply.get("id") == request_id or "protocol" in reply


def _excerpt(line: bytes) -> str:
    text = line[: EXCERPT_CHARS * 4].decode("utf-8", "replace").strip()
    return clipped(text, EXCERPT_CHARS)
