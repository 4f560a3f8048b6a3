"""What came of a list of actions, on a port or on the reference, and where two outcomes part."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from playspec.conformance._difference import compare_digests
from playspec.conformance._findings import Difference
from playspec.sim._shared import canonical
from playspec.spec._shared import clipped

End = Literal["played", "fault", "refused", "error"]

_MAX_DETAIL_CHARS = 2000
_MAX_NOTE_CHARS = 120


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
    ragged: Sequence[str] = ()
    """The reply's lists that are missing or of the wrong length, and so are left out."""
    lists: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """`legal`, `events` and `asked`, each with an entry a step. None is an unknown entry."""
    completed: int = 0
    """On the reference: how many steps came to their end, setup included."""
    at: str = ""
    """Where a port says that it faulted. It is never compared, but helps to name a mistake."""

    def after_setup(self) -> "Outcome":
        """For a given state, which takes the place of whatever setup emitted and drew."""
        lists = {k: it if k == "legal" else [None, *it[1:]] for k, it in self.lists.items()}
        return replace(self, lists=lists)

    def admits(self, step: int, digest: str) -> bool:
        """Whether that is the digest after the step, as far as the trace shows."""
        return self.trace.get(step, digest) == digest

    def digests(self) -> Iterator[tuple[int, str]]:
        yield from sorted(self.trace.items())
        if self.digest is not None:
            yield self.step, self.digest


class SenselessReply(Exception):
    """The reply has none of the protocol's shapes."""


def read_reply(reply: Mapping[str, Any], actions: int, lists: Iterable[str] = ()) -> Outcome:
    """Reads the answer to `run`. Empty members count as absent, as struct writers leave them."""
    digests = _array(reply.get("trace"), "its trace")
    trace = {step: read_digest(entry) for step, entry in enumerate(digests) if entry is not None}
    sent = {name: _entries(reply, name) for name in lists}
    if reply.get("error"):
        step = min(_step(reply, "step"), actions) if reply.get("step") is not None else actions
        text = str(reply["error"])[:_MAX_DETAIL_CHARS]
        return Outcome("error", step, trace, detail=text, lists=sent)
    if reply.get("fault"):
        code = str(reply["fault"])[:_MAX_DETAIL_CHARS]
        at = str(reply.get("at") or "")[:_MAX_DETAIL_CHARS]
        return Outcome("fault", _step(reply, "step"), trace, detail=code, lists=sent, at=at)
    if reply.get("refused"):
        return Outcome("refused", _step(reply, "refused"), trace, lists=sent)
    if reply.get("digest") is None:
        raise SenselessReply("it has no digest, fault, refused or error")
    whole = {name: entries for name, entries in sent.items() if len(entries) == actions + 1}
    ragged = [name for name in sent if name not in whole]
    if len(digests) not in (0, actions + 1):
        ragged, trace = ["trace", *ragged], {}
    return Outcome("played", actions, trace, read_digest(reply["digest"]), "", ragged, whole)


def first_difference(expected: Outcome, actual: Outcome) -> Difference | None:
    """Among the steps that `actual` shows. `expected` is the reference's.

    Within a step, what may be the cause of the rest comes first.
    """
    found = (
        _list_difference("asked", expected, actual),
        _digest_difference(expected, actual),
        _ending_difference(expected, actual),
        _list_difference("events", expected, actual),
        _list_difference("legal", expected, actual),
    )
    return min(filter(None, found), key=lambda difference: difference.step, default=None)


def _digest_difference(expected: Outcome, actual: Outcome) -> Difference | None:
    for step, digest in actual.digests():
        if step in expected.trace and digest != expected.trace[step]:
            return compare_digests(step, expected.trace[step], digest)
    return None


def _list_difference(name: str, expected: Outcome, actual: Outcome) -> Difference | None:
    right, entries = expected.lists.get(name, ()), actual.lists.get(name, ())
    for step, pair in enumerate(zip(right, entries, strict=False)):
        if pair[0] is None or canonical(pair[0]) == canonical(pair[1]):
            continue
        ours, theirs = ([canonical(plain(item)) for item in entry] for entry in pair)
        if name == "legal":
            ours, theirs = sorted(set(ours)), sorted(set(theirs))
        elif actual.end in ("error", "fault") and step == len(entries) - 1:
            ours = ours[: len(theirs)]  # The port may have broken off in this step.
        if ours != theirs:
            sides = json.loads(canonical(pair[0])), plain(pair[1])
            note = _legal_note(ours, theirs) if name == "legal" else None
            return Difference(step, "draws" if name == "asked" else name, *sides, note=note)
    return None


def disputed_action(ours: list[Any], theirs: list[Any]) -> list[Any] | None:
    """The first that only one of two lists of legal actions has, if a port sent an action."""
    action = next((it for it in (*theirs, *ours) if (it in ours) != (it in theirs)), None)
    return action if action and isinstance(action, list) and type(action[0]) is str else None


def _legal_note(ours: list[str], theirs: list[str]) -> str:
    sides = {"also allows": set(theirs) - set(ours), "leaves out": set(ours) - set(theirs)}
    shown = {says: clipped(" ".join(sorted(it)), _MAX_NOTE_CHARS) for says, it in sides.items()}
    return "it " + ", and ".join(f"{says} {actions}" for says, actions in shown.items() if actions)


def plain(value: Any) -> Any:
    """Without what JSON writers blur: 3.0 for 3, and {} for []."""
    if isinstance(value, dict) and value:
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, dict | list | tuple):
        return [plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _array(sent: Any, what: str) -> list[Any]:
    if sent and not isinstance(sent, list):
        raise SenselessReply(f"{what} is not an array")
    return sent or []


def _entries(reply: Mapping[str, Any], name: str) -> list[list[Any]]:
    entries = _array(reply.get(name), f'its "{name}"')
    return [_array(entry, f'an entry of its "{name}"') for entry in entries]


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


def read_digest(sent: object) -> str:
    if isinstance(sent, str):
        return sent
    if isinstance(sent, dict):
        return by_value(json.dumps(sent, default=float))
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
