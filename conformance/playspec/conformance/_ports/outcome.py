"""What came of a list of actions, on a port or on the reference, and where two outcomes part."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from playspec.conformance._difference import compare_digests
from playspec.conformance._findings import Difference
from playspec.sim._runtime.canonical import canonical

End = Literal["played", "fault", "refused", "error"]

_MAX_DETAIL_CHARS = 2000


@dataclass(frozen=True)
class Outcome:
    end: End
    step: int
    """The last step played, or the one that faulted, was refused or broke."""
    trace: Mapping[int, str]
    """The digest after each step, for the steps where it is known."""
    digest: str | None = None
    """The final digest of a run that was played to its last action."""
    detail: str = ""
    """A fault's code, or an error's text."""
    ragged: bool = False
    """The reply had a trace of the wrong length, which is left out."""

    def admits(self, step: int, digest: str) -> bool:
        """Whether that is the digest after the step, as far as the trace shows."""
        return self.trace.get(step, digest) == digest

    def digests(self) -> Iterator[tuple[int, str]]:
        yield from sorted(self.trace.items())
        if self.digest is not None:
            yield self.step, self.digest


class SenselessReply(Exception):
    """The reply has none of the protocol's shapes."""


def read_reply(reply: Mapping[str, Any], actions: int) -> Outcome:
    """Reads the answer to `run`. Empty members count as absent, as struct writers leave them."""
    entries = reply.get("trace") or []
    if not isinstance(entries, list):
        raise SenselessReply("its trace is not an array")
    trace = {step: _digest(entry) for step, entry in enumerate(entries) if entry is not None}
    if reply.get("error"):
        step = min(_step(reply, "step"), actions) if reply.get("step") is not None else actions
        return Outcome("error", step, trace, detail=str(reply["error"])[:_MAX_DETAIL_CHARS])
    if reply.get("fault"):
        code = str(reply["fault"])[:_MAX_DETAIL_CHARS]
        return Outcome("fault", _step(reply, "step"), trace, detail=code)
    if reply.get("refused"):
        return Outcome("refused", _step(reply, "refused"), trace)
    if reply.get("digest") is None:
        raise SenselessReply("it has no digest, fault, refused or error")
    ragged = len(entries) not in (0, actions + 1)
    return Outcome("played", actions, {} if ragged else trace, _digest(reply["digest"]), "", ragged)


def first_difference(expected: Outcome, actual: Outcome) -> Difference | None:
    """Among the steps that `actual` shows. `expected` is the reference's."""
    ended = _ending_difference(expected, actual)
    for step, digest in actual.digests():
        if ended and step > ended.step:
            break
        if step in expected.trace and digest != expected.trace[step]:
            return compare_digests(step, expected.trace[step], digest)
    return ended


def by_value(digest: str) -> str:
    """The digest without its spelling. Text that is not JSON is left as it is."""
    try:
        return canonical(json.loads(digest, parse_float=_whole))
    except (ValueError, RecursionError):
        return digest


def _ending_difference(expected: Outcome, actual: Outcome) -> Difference | None:
    if (expected.end, expected.step, expected.detail) == (actual.end, actual.step, actual.detail):
        return None
    unreadable = expected.end == "played" and expected.digest is None
    if unreadable and (actual.end, actual.step) == ("fault", expected.step):
        return None
    first = min((one for one in (actual, expected) if one.end != "played"), key=lambda o: o.step)

    def shown(outcome: Outcome) -> Any:
        if (outcome.end, outcome.step) != (first.end, first.step):
            return False if first.end == "refused" else None
        return outcome.detail or True

    return Difference(first.step, first.end, shown(expected), shown(actual))


def _digest(sent: object) -> str:
    if isinstance(sent, str):
        return sent
    if isinstance(sent, dict):
        return by_value(json.dumps(sent))
    # Lua's JSON writers cannot tell an empty object from an empty array.
    if sent == []:
        return "{}"
    raise SenselessReply("a digest is neither a string nor an object")


def _whole(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _step(reply: Mapping[str, Any], key: str) -> int:
    step = reply.get(key)
    if isinstance(step, bool) or not isinstance(step, int | float) or step < 0 or step % 1 != 0:
        raise SenselessReply(f'its "{key}" is not the number of a step')
    return int(step)
