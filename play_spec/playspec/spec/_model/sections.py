"""The checked form of each section. Every `at` is a JSON pointer into the flattened spec."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from .code import Action, Block, Expr, ForClause, Formula, Template
from .frozen import Frozen
from .types import Type

Settings: TypeAlias = Mapping[str, int | bool]


class Effects(Frozen):
    """What a piece of code may do, however deeply. Changing a local is no effect.

    Code that `asks` also `changes`, and code that `draws_policy` also `draws`. `reads_own` is for
    `field[me]` of an `own` field, which does not count as `reads_hidden`.
    """

    changes: bool = False
    emits: bool = False
    draws: bool = False
    reads_state: bool = False
    reads_hidden: bool = False
    reads_own: bool = False
    reads_me: bool = False
    draws_policy: bool = False
    asks: bool = False

    @property
    def pure(self) -> bool:
        return not (self.changes or self.emits or self.draws)

    @property
    def constant(self) -> bool:
        return self.pure and not self.reads_state


class Param(Frozen):
    name: str
    at: str
    type: Type
    value: int | bool
    min: int | None
    max: int | None
    follows_spec: bool = False


class Argument(Frozen):
    name: str
    type: Type


class Function(Frozen):
    name: str
    at: str
    args: tuple[Argument, ...]
    returns: Type | None
    public: bool
    body: Block
    effects: Effects


class FunctionColumn(Frozen):
    """`bodies` has one block for each row, in order; rows that give none share `default`."""

    name: str
    at: str
    args: tuple[Argument, ...]
    returns: Type | None
    bodies: tuple[Block, ...]
    default: Block
    effects: Effects


class Column(Frozen):
    """`cells` has one constant for each row, in order, the column's default filled in."""

    name: str
    at: str
    type: Type
    cells: tuple[Formula, ...]


class Table(Frozen):
    name: str
    at: str
    rows: tuple[str, ...]
    columns: Mapping[str, Column]
    functions: Mapping[str, FunctionColumn]


class Field(Frozen):
    """`default` is the type's own where the spec gives none."""

    name: str
    type: Type
    default: Formula


class Record(Frozen):
    name: str
    at: str
    fields: Mapping[str, Field]


class Variable(Frozen):
    """A state field or a resource. `start` is the type's default where the spec gives none."""

    name: str
    at: str
    type: Type
    start: Formula
    hidden: bool = False
    min: Formula | None = None
    max: Formula | None = None
    own: bool = False
    """Whether it has an item for each seat. It is then `hidden` too."""


class Derived(Frozen):
    name: str
    value: Formula
    public: bool
    effects: Effects


class Constant(Frozen):
    """One value that binding params computes.

    | kind | owner | name | row |
    | cell | table | column | position |
    | default | record | field | None |
    | start | "" | state field or resource | None |
    | derived | "" | derived value (it faults only when read) | None |
    """

    kind: str
    owner: str
    name: str
    row: int | None
    value: Formula


class VerbArgument(Frozen):
    name: str
    type: Type
    source: Formula


class Requirement(Frozen):
    that: Formula
    otherwise: Template | None


class Question(Frozen):
    """`given` has the `with` values, which are locals of all the question's code."""

    given: tuple[Argument, ...]
    text: Template | None
    otherwise: Block


class Verb(Frozen):
    """With a `question`, it is legal only while it is being asked."""

    name: str
    at: str
    args: tuple[VerbArgument, ...]
    when: Formula | None
    requires: tuple[Requirement, ...]
    body: Block
    question: Question | None = None


class Players(Frozen):
    """`score` is the default where the spec gives none."""

    count: Formula
    current: Formula
    score: Formula


class Search(Frozen):
    redeal: Block | None
    rollout: str | None
    value: Formula | None
    depth: Formula | None


class Rule(Frozen):
    """With `on`, the event's arguments are locals of `when` and `body`."""

    id: str
    at: str
    on: str | None
    when: Formula | None
    body: Block
    stop: bool


class Goal(Frozen):
    id: str
    at: str
    when: Formula
    won: Formula


class Invariant(Frozen):
    """`kind` is `always`, `never`, `conserved`, `never_falls` or `never_rises`."""

    name: str
    at: str
    kind: str
    value: Formula


class Feedback(Frozen):
    name: str
    at: str
    args: tuple[Argument, ...]
    text: Template | None
    tone: str
    size: Formula | None
    seen: Formula | None = None


class Policy(Frozen):
    name: str
    at: str
    body: Block


class Check(Frozen):
    name: str
    at: str
    loop: ForClause | None
    that: Formula
    otherwise: Template | None


class Metric(Frozen):
    """In a metric for each row, the row stands in the formulas as a RowLiteral.

    With a `loop` over a constant range, or `per_seat`, it stands for `name.int.seat`, for as many
    ints and seats as the params give.
    """

    name: str
    value: Formula
    when: Formula | None
    loop: VerbArgument | None = None
    per_seat: bool = False


class Target(Frozen):
    id: str
    at: str
    metric: str
    min: int | float | None
    max: int | float | None
    stat: str
    per: str | None
    policy: str | None
    preset: str | None
    params: Settings
    from_scenario: str | None
    until: Formula | None
    exact: bool
    maximize: str | None
    hard: bool
    known_miss: str | None
    seats: tuple[str, ...] | None = None


class Expect(Frozen):
    at: str
    checks: tuple[Formula, ...]


class Chooses(Frozen):
    at: str
    policy: str
    action: Action


class PlayPolicy(Frozen):
    at: str
    policy: str


class Reload(Frozen):
    at: str


ScenarioStep: TypeAlias = Action | Expect | Chooses | PlayPolicy | Reload


class EventPattern(Frozen):
    """`args` is None for a bare name, which matches any arguments."""

    event: str
    args: tuple[Expr, ...] | None
    at: str
    text: str


class Scenario(Frozen):
    id: str
    at: str
    seed: int
    preset: str | None
    params: Settings
    given: Block | None
    draws: Mapping[str, tuple[int | bool | str, ...]]
    play: tuple[ScenarioStep, ...]
    expect: tuple[Formula, ...]
    events: tuple[EventPattern, ...]
    no_events: tuple[EventPattern, ...]
    refused: tuple[Action, ...]
    digest: Mapping[str, Any] | None
    fault: str | None


class Perceived(Frozen):
    name: str
    value: Formula
    tolerance: float


class Widget(Frozen):
    """A widget, or (with `type` "item") an item or a button. Mappings hold only the keys given.

    `texts` has the templates, and a shown `value` as a template of one hole. `values` has
    `shake glow min max columns selected covered` and a meter's `value`.
    """

    type: str
    at: str
    loop: ForClause | None
    when: Formula | None
    texts: Mapping[str, Template]
    values: Mapping[str, Formula]
    actions: Mapping[str, Action]
    confirm_when: Formula | None
    layout: str | None
    widgets: "tuple[Widget, ...] | None"
    item: "Widget | None"
    buttons: "tuple[Widget, ...] | None"


class View(Frozen):
    """`texts` has whichever of `help`, `won` and `lost` are given."""

    icon: str | None
    accent: str | None
    texts: Mapping[str, Template]
    widgets: tuple[Widget, ...]


class Migration(Frozen):
    to: int
    at: str
    rename: Mapping[str, str]
    rows: Mapping[str, str]
    old: Mapping[str, Variable]
    body: Block
