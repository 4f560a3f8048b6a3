"""The requests that the built-in hosts answer, and their replies.

They are plain dicts when the program runs, so they cross a pipe as they are and cost nothing.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

from playspec.sim._runtime.canonical import Json

Message = dict[str, Any]
"""A JSON object from another process or the page, before it is known which reply it is."""

End = Literal["over", "unfinished", "fault", "gave_up", "refused"]


class Run(TypedDict):
    """How one run ended."""

    end: End
    steps: int
    digest: str | None
    """The fault's if it ended in one, and None if it was given up on."""
    at: NotRequired[str]
    """Where it was given up on."""
    hash: NotRequired[int]
    perceived: NotRequired[list[list[float | None]]]
    seed: NotRequired[int]
    """Added by whoever asked for the run."""


class Frame(TypedDict):
    """One step of a traced run. Setup has no action."""

    action: list[Json] | None
    events: list[list[Json]]
    full: dict[str, Json]
    digest: str
    perceived: NotRequired[list[float | None]]


class Trace(Run):
    """The reply to `trace`."""

    actions: list[list[Json]]
    frames: list[Frame]
    save: str | None
    refused: NotRequired[int]
    """The step whose action was not legal."""
    more: NotRequired[bool]
    """The run stopped only because its frames filled `max_chars`."""


class Batch(TypedDict):
    runs: list[Run]


class ScenarioProblem(TypedDict):
    at: str
    message: str


class ScenarioResult(TypedDict):
    id: str
    ok: bool
    problems: list[ScenarioProblem]
    digest: str | None
    full: dict[str, Json] | None
    gave_up: NotRequired[bool]


class Scenarios(TypedDict):
    scenarios: list[ScenarioResult]


class MeasuredFault(TypedDict):
    index: int
    fault: str
    at: str
    step: int


class MeasuredAccount(TypedDict):
    """A resource's sums, as text, since they can outgrow a double."""

    start: str
    end: str
    lines: dict[str, list[str]]
    """By pointer: the gains and the losses."""


class Measurement(TypedDict):
    """The reply to `measure`."""

    ends: str
    """A letter for each run: over, unfinished, fault, gave up, or `t` for a target's `until`."""
    faults: list[MeasuredFault]
    steps: NotRequired[list[int]]
    metrics: NotRequired[dict[str, list[int | None]]]
    counts: NotRequired[dict[str, list[list[int]]]]
    """In place of `metrics`, if `counted`: each metric's values, and how many runs gave each."""
    actions: NotRequired[list[list[list[Json]]]]
    """Those of the first `sample` runs."""
    ledger: NotRequired[dict[str, MeasuredAccount]]
    gave_up_at: NotRequired[str]


class Inspection(TypedDict):
    """The reply to `inspect`."""

    legal: Sequence[Json]
    feedback: list[list[Json]]
    refusals: list[str | None]
    metrics: Mapping[str, Json]
    view: Json
    mover: NotRequired[int | None]
    """This and the rest are for a spec with players or questions."""
    question: NotRequired[Json]
    scores: NotRequired[list[int]]
    observed: NotRequired[Mapping[str, Json]]


class Playing(TypedDict, total=False):
    """How runs are played, in any request that plays them."""

    params: Mapping[str, int | bool]
    policy: str
    seats: Sequence[str]
    """In place of `policy`, one for each seat."""
    max_steps: int


class HelloRequest(TypedDict):
    cmd: Literal["hello"]
    protocol: int


class LoadRequest(TypedDict):
    """Has either a flattened `spec`, or the text of its `files` and the `path` of the first."""

    cmd: Literal["load"]
    spec: NotRequired[Mapping[str, Json]]
    path: NotRequired[str]
    files: NotRequired[Mapping[str, str]]


class RunRequest(Playing):
    """The one request to play that ports answer too."""

    cmd: Literal["run"]
    seed: int
    actions: Sequence[Sequence[Json]]
    trace: NotRequired[bool]


class BatchRequest(Playing):
    cmd: Literal["batch"]
    seeds: Sequence[int]
    hash: NotRequired[bool]


Page = TypedDict("Page", {"from": int, "max_chars": int, "max_steps": int}, total=False)
"""Which frames of a trace are wanted."""


class TraceRequest(Playing, Page):
    cmd: Literal["trace"]
    seed: int
    actions: NotRequired[Sequence[Sequence[Json]]]
    save: NotRequired[str]
    save_at: NotRequired[Sequence[int]]
    draws: NotRequired[Mapping[str, Sequence[Json]]]
    """A log's own results, which only the reference takes."""


class ScenariosRequest(TypedDict):
    cmd: Literal["scenarios"]
    ids: NotRequired[Sequence[str]]


class MeasureRequest(Playing):
    cmd: Literal["measure"]
    base_seed: int
    count: int
    start: NotRequired[int]
    target: NotRequired[str | None]
    ledger: NotRequired[bool]
    counted: NotRequired[bool]


class InspectRequest(Playing):
    cmd: Literal["inspect"]
    seed: int
    actions: NotRequired[Sequence[Sequence[Json]]]
    refusals: NotRequired[Sequence[Sequence[Json]]]
    seat: NotRequired[int]
    """Who is looking. The default is the seat to move, or 0."""


Request = (
    HelloRequest
    | LoadRequest
    | RunRequest
    | BatchRequest
    | TraceRequest
    | ScenariosRequest
    | MeasureRequest
    | InspectRequest
)


def fault_of(run: Run) -> dict[str, Json]:
    """The `fault`, `at` and `step` of a run that ended in a fault."""
    assert run["end"] == "fault" and run["digest"]
    return dict(json.loads(run["digest"]))
