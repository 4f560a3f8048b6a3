"""Traces, a page at a time: each frame holds a whole state, so a long run's would fill memory."""

from collections.abc import Callable, Iterator

from playspec.conformance._difference import compare_traces
from playspec.conformance._findings import Action, Difference
from playspec.conformance._seeds import MAX_SEED
from playspec.sim import GaveUp
from playspec.sim._shared import Frame, Page, Trace, TraceRequest
from playspec.spec._shared import CheckedSpec

PAGE_CHARS = 4_000_000
NO_FRAMES: Page = {"from": MAX_SEED}
# Most runs that part do so early.
_FIRST_PAGE_SHARE = 16

Tracing = Callable[[Page], Trace]
"""Traces one run, with these fields added to the request."""


def paged(request: TraceRequest, page: Page) -> TraceRequest:
    return {**request, **page}


def first_parting(
    spec: CheckedSpec, reference: Tracing, host: Tracing, start: int = 0
) -> tuple[Difference, list[Action]] | None:
    """Where two traces first differ from step `start` on, and the reference's actions up to there.

    Raises GaveUp if the reference gives up before they do.
    """
    chars = PAGE_CHARS // _FIRST_PAGE_SHARE
    while True:
        expected = reference({"from": start, "max_chars": chars})
        gave_up = expected["end"] == "gave_up"
        if gave_up and not expected["frames"]:
            raise GaveUp(expected["at"])
        page: Page = {"from": start, "max_chars": 2 * chars}
        if gave_up or expected.get("more"):
            start = page["max_steps"] = expected["frames"][-1]["full"]["steps"]
        actual = host(page)
        if gave_up and len(actual["frames"]) == len(expected["frames"]):
            actual = {**expected, "frames": actual["frames"]}
        if found := compare_traces(spec, expected, actual):
            return found, [list(action) for action in expected["actions"][: found.step]]
        if gave_up:
            raise GaveUp(expected["at"])
        if not expected.get("more"):
            return None
        chars = PAGE_CHARS


def whole_trace(trace: Tracing) -> tuple[Trace, Iterator[Frame]]:
    """The run as it ends, and all its frames, which are fetched as they are needed."""
    first = trace({"max_chars": PAGE_CHARS})
    ending = trace(NO_FRAMES) if first.get("more") else first
    return ending, _frames(trace, first)


def _frames(trace: Tracing, page: Trace) -> Iterator[Frame]:
    yield from page["frames"]
    while page.get("more"):
        page = trace({"from": page["steps"] + 1, "max_chars": PAGE_CHARS})
        yield from page["frames"]
        if page["end"] == "gave_up":
            raise GaveUp(page["at"])
