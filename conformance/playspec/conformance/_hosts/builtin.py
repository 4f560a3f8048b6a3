"""The three hosts that ship with playspec. All answer the same requests."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast, overload

from playspec._workers.errors import HostError
from playspec.conformance._difference import runs_agree
from playspec.conformance._findings import Case, Difference, Replay
from playspec.conformance._hosts.host import Verdict
from playspec.conformance._hosts.traces import Tracing, first_parting, paged
from playspec.sim._shared import (
    Batch,
    BatchRequest,
    Message,
    Playing,
    Request,
    Run,
    Scenarios,
    ScenariosRequest,
    Session,
    Trace,
    TraceRequest,
    request_keys,
)
from playspec.spec._shared import CheckedSpec

BUILT_IN_HOSTS = ("py", "ts", "web")
# A host may take 30 s to give up on one step, and must not be called hung for that.
BASE_TIMEOUT_SEC = 90.0
TIMEOUT_SEC_PER_STEP = 0.05


class BuiltinHost(ABC):
    """A Host that also plays policies, shows its full state, and takes raw requests."""

    name: str
    log = ""
    spec: CheckedSpec
    _reference: Session

    def load(self, spec: CheckedSpec) -> str | None:
        self.spec, self._reference = spec, Session(spec)
        self._open()
        return None

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def request(self, message: Request, timeout_sec: float = BASE_TIMEOUT_SEC) -> Message: ...

    @abstractmethod
    def close(self) -> None: ...

    @overload
    def ask(self, message: BatchRequest, steps: int = 0) -> Batch: ...
    @overload
    def ask(self, message: TraceRequest, steps: int = 0) -> Trace: ...
    @overload
    def ask(self, message: ScenariosRequest, steps: int = 0) -> Scenarios: ...
    def ask(self, message: Request, steps: int = 0) -> object:
        """A request that has no reason to be refused, and plays about so many steps."""
        reply = self.request(message, BASE_TIMEOUT_SEC + TIMEOUT_SEC_PER_STEP * min(steps, 10**6))
        if "error" in reply:
            raise HostError(self.name, f"broke on `{message['cmd']}`: {reply['error']}")
        return reply

    def batch(self, case: Case, seeds: Sequence[int], *, hashed: bool, steps: int) -> list[Run]:
        """A run for each seed, up to the first that is given up on."""
        message: BatchRequest = {
            "cmd": "batch",
            "seeds": list(seeds),
            "hash": hashed,
            **_playing(case),
        }
        runs = self.ask(message, steps)["runs"]
        if len(runs) != len(seeds) and not (runs and runs[-1]["end"] == "gave_up"):
            raise HostError(self.name, f"answered {len(seeds)} seeds with {len(runs)} runs")
        for seed, run in zip(seeds, runs, strict=False):
            run["seed"] = seed
        return runs

    def screen(self, case: Case, runs: Sequence[Run]) -> Iterator[Verdict]:
        steps = sum(run["steps"] for run in runs)
        ours = self.batch(case, [run["seed"] for run in runs], hashed=True, steps=steps)
        for expected, actual in zip(runs, ours, strict=False):
            agrees = runs_agree(self.spec, expected, actual)
            yield Verdict(expected["seed"], agrees, None if agrees else actual.get("at"))

    def tracing(self, message: TraceRequest) -> Tracing:
        return lambda page: self.ask(paged(message, page), message["max_steps"])

    def reference_tracing(self, message: TraceRequest) -> Tracing:
        return lambda page: cast(Trace, self._reference.answer(paged(message, page)))

    def locate(self, case: Case, seed: int) -> tuple[Replay, Difference] | None:
        message = seed_request(case, seed)
        found = first_parting(self.spec, self.reference_tracing(message), self.tracing(message))
        return found and (Replay(seed, case.params, found[1]), found[0])

    def compare(self, replay: Replay, save_at: Sequence[int] = ()) -> Difference | None:
        """With `save_at`, this host goes on from a save at those steps; the reference does not."""
        message = trace_request(replay)
        ours = self.tracing({**message, "save_at": list(save_at)})
        found = first_parting(self.spec, self.reference_tracing(message), ours)
        return found and replace(found[0], step=found[0].step - replay.first_step)

    def notes(self) -> list[str]:
        return []


def _playing(case: Case) -> Playing:
    return {"params": dict(case.params), **request_keys(case.policy), "max_steps": case.max_steps}


def seed_request(case: Case, seed: int) -> TraceRequest:
    return cast(TraceRequest, {"cmd": "trace", "seed": seed, **_playing(case)})


def trace_request(replay: Replay, steps_before: int = 0) -> TraceRequest:
    request: TraceRequest = {
        "cmd": "trace",
        "seed": replay.seed,
        "params": dict(replay.params),
        "actions": replay.actions,
        "max_steps": replay.first_step + steps_before + len(replay.actions) + 1,
    }
    if replay.save is not None:
        request["save"] = replay.save
    if replay.draws is not None:
        request["draws"] = replay.draws
    return request


class PythonHost(BuiltinHost):
    name = "py"

    def _open(self) -> None:
        pass

    def request(self, message: Request, timeout_sec: float = BASE_TIMEOUT_SEC) -> Message:
        return self._reference.answer(message)

    def close(self) -> None:
        pass


class NodeHost(BuiltinHost):
    """Is handed the spec's files as text, and reads them with its own front end."""

    name = "ts"

    def __init__(self) -> None:
        from playspec._workers.node import NodeKernel

        self._kernel = NodeKernel()

    def _open(self) -> None:
        self._kernel.load(self.spec)

    def request(self, message: Request, timeout_sec: float = BASE_TIMEOUT_SEC) -> Message:
        self._open()  # Tries again if the last load failed.
        return self._kernel.request(message, timeout_sec)

    def close(self) -> None:
        self._kernel.kill()


class BrowserHost(BuiltinHost):
    """The real page, in Chromium."""

    name = "web"

    def __init__(self) -> None:
        from playspec.web._shared import Browser, PageHost

        self.browser: Browser = Browser()
        self._page = PageHost(self.browser)

    def _open(self) -> None:
        try:
            self._page.open(self.spec)
        except HostError as error:
            if error.host == self.name:
                raise
            # The page is compiled under Node, whose failure is here this host's.
            raise HostError(self.name, f"could not build its page: {error}", error.log) from None

    def request(self, message: Request, timeout_sec: float = BASE_TIMEOUT_SEC) -> Message:
        return self._page.request(message, timeout_sec)

    def close(self) -> None:
        try:
            self.browser.close()
        finally:
            self._page.close()


def open_builtin(name: str) -> BuiltinHost:
    """The host `py`, `ts` or `web`. Nothing starts until it is given a spec."""
    if name == "py":
        return PythonHost()
    return NodeHost() if name == "ts" else BrowserHost()
