"""What a spec under construction has declared, and what code may do at one place in it.

A type is its own source text, such as `[Card]`.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

# Mostly words that a host language reserves or inherits, or that generated code might use itself.
SHARED_NAMES = (
    "hp gold class constructor toString None print eval arguments this lambda def valueOf from "
    "Object Math list state rt game params self_ async yield var new B a_b Z9 pass import "
    "null with try Array dict is del void enum static hasOwnProperty undefined NaN function length"
)
LOCAL_NAMES = "x y i max limit count len s t0 tmp item const default True index case switch of v_1"
MEMBER_NAMES = "a B cost constructor toString class length None name valueOf z_ Z1 keys items get"


class Power(IntEnum):
    """The most that some code does; each level allows those before it."""

    CONSTANT = 0
    READS = 1
    READS_HIDDEN = 2
    DRAWS = 3
    CHANGES = 4


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    power: Power = Power.CONSTANT
    changeable: bool = False
    needs_me: bool = False


@dataclass(frozen=True)
class Routine:
    """A function, or a function column of `table`."""

    name: str
    args: tuple[str, ...]
    returns: str | None
    power: Power
    events: frozenset[str]
    table: str | None = None
    asks: frozenset[str] = frozenset()
    needs_me: bool = False


class Question(NamedTuple):
    given: tuple[str, ...]
    needs_answer: bool


@dataclass(frozen=True)
class Scope:
    power: Power
    locals: tuple[Value, ...] = ()
    events: frozenset[str] = frozenset()
    asks: frozenset[str] = frozenset()
    has_me: bool = False
    returns: str | None = None
    in_loop: bool = False
    in_policy: bool = False

    def fresh_name(self, choices):
        taken = {local.name for local in self.locals}
        free = [name for name in LOCAL_NAMES.split() if name not in taken]
        return choices.pick(free) if free else f"local{len(taken)}"

    def declare(self, choices, kind, changeable=False):
        local = Value(self.fresh_name(choices), kind, changeable=changeable)
        return local.name, replace(self, locals=(*self.locals, local))

    def without_draws(self):
        return replace(self, power=min(self.power, Power.READS_HIDDEN), in_policy=False)


@dataclass
class World:
    """Grows in dependency order, so nothing that is generated from it can form a cycle."""

    risk_percent: int = 0
    types: list[str] = field(default_factory=lambda: ["int", "int", "bool", "text", "[int]"])
    rows: dict[str, list[str]] = field(default_factory=dict)
    members: dict[str, dict[str, str]] = field(default_factory=dict)
    values: list[Value] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    streams: list[str] = field(default_factory=lambda: ["main"])
    events: dict[str, tuple[str, ...]] = field(default_factory=dict)
    reports: dict[str, str] = field(default_factory=dict)
    verbs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    has_players: bool = False
    policies: list[str] = field(default_factory=lambda: ["first", "random"])
    free_names: list[str] = field(default_factory=SHARED_NAMES.split)

    def fresh_name(self, choices):
        return self.free_names.pop(choices.below(len(self.free_names)))

    def visible(self, scope):
        return [*scope.locals, *(value for value in self.values if _may_use(scope, value))]

    def callable(self, scope):
        return [
            r
            for r in self.routines
            if _may_use(scope, r) and r.events <= scope.events and r.asks <= scope.asks
        ]

    def is_record(self, kind):
        return kind in self.members and kind not in self.rows

    def is_compound(self, kind):
        return kind[0] in "[{" or self.is_record(kind)


def _may_use(scope, it):
    return it.power <= scope.power and it.needs_me <= scope.has_me


def member_names(choices, count):
    names = MEMBER_NAMES.split()
    return [names.pop(choices.below(len(names))) for _ in range(count)]


def item_type(kind):
    return kind[1:-1] if kind[0] == "[" else None


def map_types(kind):
    """The (table, value type) of a map."""
    return tuple(kind[1:-1].split(": ", 1)) if kind[0] == "{" else None
