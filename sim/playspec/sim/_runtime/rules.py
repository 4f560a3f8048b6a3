"""What the compiler makes of a spec."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from playspec.sim._runtime.canonical import Action
from playspec.sim._runtime.errors import Trap
from playspec.sim._runtime.shapes import Rows, Shape
from playspec.sim._runtime.streams import Stream

FAULTS = (Trap, IndexError, ValueError, ArithmeticError)
"""How a fault leaves compiled code."""

_Shown = TypeVar("_Shown")


class Param(NamedTuple):
    value: int
    low: int | None = None
    high: int | None = None
    follows_spec: bool = False


class EventKind(NamedTuple):
    args: Mapping[str, Shape]
    tone: str


class Migration(NamedTuple):
    """`reads` are the fields that its block may use, and `writes` those that it may change."""

    to: int
    rename: Mapping[str, str]
    rows: Mapping[str, str]
    old: Mapping[str, Shape]
    reads: Sequence[str]
    writes: Sequence[str]


@dataclass(frozen=True, slots=True)
class Rules:
    """The functions that share one game's variables.

    `read` and `write` move those variables by name, without copying: state and resources under
    their own, `over`, `won` and `steps`, and a noted value as `noted.NAME`. Each build has its
    own record classes, so between builds use `snapshot` and `restore` instead.

    `seat` gives `me` and `look` sets it. Between steps it is the seat to move, or 0 once the run is
    over: `check_seats` checks the own fields and `current`, and then leaves it so. `winners` and
    `questions` are changed in place. A question is `(name, seat, value, ...)`, and the first waits
    at the front. `cells` has each column, named as `Card.cost`, in an export alone.
    """

    events: list[tuple[Any, ...]]
    progress: Callable[[], tuple[int, bool, bool]]
    reset: Callable[[], None]
    setup: Callable[[], None]
    legal: Callable[[], list[Action]]
    guards: Mapping[str, Callable[..., bool]]
    act: Callable[[Action], bool]
    policies: Mapping[str, Callable[[], Action]]
    note: Callable[[], None]
    check: Callable[[bool], None]
    digest: Callable[[], str]
    metrics: Callable[[], dict[str, int | None]]
    state_json: Callable[[], str]
    events_json: Callable[[], str]
    read: Callable[[], dict[str, Any]]
    write: Callable[[Mapping[str, Any]], None]
    snapshot: Callable[[], Hashable]
    restore: Callable[[Any, int], None]
    defaults: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    refusals: Mapping[str, Callable[..., str | None]] = field(default_factory=dict)
    texts: Mapping[str, Callable[..., str]] = field(default_factory=dict)
    sizes: Mapping[str, Callable[..., int]] = field(default_factory=dict)
    perceived: Mapping[str, Callable[[], float]] = field(default_factory=dict)
    migrations: Mapping[int, Callable[[dict[str, Any]], None]] = field(default_factory=dict)
    derived: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    frame_json: Callable[[str], str] | None = None
    view: Callable[[], str] | None = None
    probes: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    seats: int = 1
    seat: Callable[[], int] = int
    look: Callable[[int], object] = int
    check_seats: Callable[[], object] = int
    winners: list[int] = field(default_factory=list)
    questions: list[tuple[Any, ...]] = field(default_factory=list)
    questions_json: Callable[[], str] | None = None
    score: Callable[[], int] | None = None
    seen: Mapping[str, Callable[..., bool]] = field(default_factory=dict)
    question_texts: Mapping[str, Callable[..., str]] = field(default_factory=dict)
    cells: Mapping[str, Sequence[Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Blueprint:
    """All that is known of a game before its params are bound.

    `places` gives the spec's pointer for a line of `build`, counted from its first. `frames` is
    how deep its calls may go. `steady_policies` never draw. `questions` has their `with` values,
    and is None without the section. Only an export has `tables`, with their columns.
    """

    id: str
    version: int
    seed: int
    params: Mapping[str, Param]
    presets: Mapping[str, Mapping[str, int]]
    streams: Sequence[str]
    steady_policies: Sequence[str]
    state: Mapping[str, Shape]
    noted: Mapping[str, Shape]
    verbs: Mapping[str, Sequence[Shape]]
    events: Mapping[str, EventKind]
    retired: Sequence[str]
    migrations: Sequence[Migration]
    frames: int
    build: Callable[[Mapping[str, Any], Mapping[str, Stream], Iterator[bool], Any], Rules]
    places: Mapping[int, str]
    players: bool = False
    questions: Mapping[str, Mapping[str, Shape]] | None = None
    hidden: Sequence[str] = ()
    own: Sequence[str] = ()
    tables: Mapping[Rows, Mapping[str, Shape]] = field(default_factory=dict)


def attempted(compute: Callable[..., _Shown], fallback: _Shown, *args: Any) -> _Shown:
    """What is only shown never faults a run: it is the fallback instead."""
    try:
        return compute(*args)
    except FAULTS:
        return fallback
