"""The IR: typed functions of plain statements, with every copy, check and tick spelt out.

There are no closures, comprehensions or recursion. Arguments run left to right. Lists, maps and
records are references, and nothing is copied unless the IR says so. Every int stays within
±(2^53 - 1), so a double holds it. Nodes compare by identity, and the passes change them in place.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, TypeAlias, cast

from playspec.spec._shared import MAX_INT, MAX_LENGTH, Frozen, types as t


class Opaque(Frozen):
    """A type whose form each target picks. Only the operations made for it look inside."""

    name: Literal["nothing", "action", "event", "question", "metrics", "host"]


Type: TypeAlias = t.Type | Opaque

NOTHING: Final = Opaque("nothing")
ACTION: Final = Opaque("action")
EVENT: Final = Opaque("event")
QUESTION: Final = Opaque("question")
METRICS: Final = Opaque("metrics")
HOST: Final = Opaque("host")
"""A value that is only handed to a Hook."""


def list_of(item: Type) -> t.ListType:
    return t.ListType(cast("t.Type", item))


def is_mutable(type_: Type) -> bool:
    return isinstance(type_, (t.ListType, t.MapType, t.RecordType))


def item_type(type_: Type) -> Type:
    """What a list or a map holds. A map is a list with an item for each row."""
    assert isinstance(type_, t.ListType | t.MapType)
    return type_.item if isinstance(type_, t.ListType) else type_.value


def is_flat(type_: Type) -> bool:
    """Whether it is a list or a map of values that cannot change."""
    return isinstance(type_, (t.ListType, t.MapType)) and not is_mutable(item_type(type_))


def most_decided(types: Iterable[Type]) -> Type:
    """Of the types of values that must have one.

    Where nothing says what a `[]` holds it is a list of ints, as in `repeat([], 3)` for a
    `[[Card]]`. Such a value holds no int, and may stand where the other type is wanted.
    """

    def how_decided(type_: Type) -> tuple[int, bool]:
        depth = 0
        while isinstance(type_, t.ListType):
            depth, type_ = depth + 1, type_.item
        return depth, type_ != t.INT

    return max(types, key=how_decided, default=t.INT)


def record_in(type_: Type) -> str | None:
    """The record that is at the bottom of any lists and maps."""
    while isinstance(type_, t.ListType | t.MapType):
        type_ = item_type(type_)
    return type_.record if isinstance(type_, t.RecordType) else None


class Bounds(NamedTuple):
    """`low` and `high` bound an int, or every int in nested lists. `size` bounds the length of a
    list or text, and `inner` that of any list or text inside it."""

    low: int = -MAX_INT
    high: int = MAX_INT
    size: int = MAX_LENGTH
    inner: int = MAX_LENGTH


ANY: Final = Bounds()

LOW, HIGH, ALL = 1, 2, 3
"""An operation's `checks`: that a result or an index is not too low, not too high, or all."""


@dataclass(eq=False, repr=False)
class Const:
    """A row is its position. None is an absent text."""

    type: Type
    value: int | bool | str | float | None
    depth = 0


@dataclass(eq=False, repr=False)
class Var:
    """A variable, and the expression that reads it. `name` is a hint, and need not be unique.

    | local | an argument, a loop variable or a `let` |
    | temporary | a local that is read only once it is complete, and stored at most once |
    | shared | one that all functions see: state, and what goes with it |
    | constant | shared, and never changed once it has a value, so copies of a run may share it |

    A shared one starts as `initial`, if it has one. A local only takes values that `like` does.
    To change a temporary in place is to change the variable that it is `part_of`.
    """

    type: Type
    name: str
    kind: Literal["local", "temporary", "shared", "constant"] = "local"
    initial: "Expr | None" = None
    bounds: Bounds = ANY
    like: "Var | None" = None
    part_of: "Var | None" = None
    depth = 0

    @property
    def is_shared(self) -> bool:
        return self.kind in ("shared", "constant")


@dataclass(eq=False, repr=False)
class Op:
    """One of `OPERATIONS`, which says what its arguments and its `label` are.

    While `checks` is not 0 it may fault, at the pointer `at`. `known` bounds its arguments.
    """

    type: Type
    name: str
    args: "list[Expr]"
    label: str = ""
    at: str | None = None
    checks: int = 0
    depth: int = 1
    known: Sequence[Bounds] = ()


@dataclass(eq=False, repr=False)
class Call:
    type: Type
    function: "Function"
    args: "list[Expr]"
    depth: int = 1


@dataclass(eq=False, repr=False)
class Hook:
    """A call to a tool's code, as `Intrinsic` describes. An exported game has none."""

    type: Type
    stream: str | None
    name: str
    args: "list[Expr]"
    changes: tuple[int, ...] = ()
    shares: tuple[int, ...] = ()
    depth: int = 1


Expr: TypeAlias = Const | Var | Op | Call | Hook


@dataclass(eq=False, repr=False)
class _Statement:
    """`at` is its place in the spec. Code that has none takes its caller's."""

    at: str | None


@dataclass(eq=False, repr=False)
class Declare(_Statement):
    """A local, until its block ends. Without a value, it is set before it is read."""

    var: Var
    value: Expr | None


@dataclass(eq=False, repr=False)
class Set(_Statement):
    """`place` is a Var, or a `field`, `item` or `entry`. Either side may run first."""

    place: Var | Op
    value: Expr


@dataclass(eq=False, repr=False)
class Do(_Statement):
    """Runs an expression, and drops its value if it has one."""

    value: Expr


@dataclass(eq=False, repr=False)
class Branch:
    at: str | None
    test: Expr
    body: "Block"


@dataclass(eq=False, repr=False)
class If(_Statement):
    branches: list[Branch]
    otherwise: "Block"


@dataclass(eq=False, repr=False)
class Each(_Statement):
    """A loop over a list that its body leaves alone. `passes` is the most that it can make."""

    item: Var
    index: Var | None
    source: Expr
    body: "Block"
    passes: int = MAX_LENGTH


@dataclass(eq=False, repr=False)
class Count(_Statement):
    """`item`, an int or a row, goes from `start` to just before `stop`. Each runs once."""

    item: Var
    start: Expr
    stop: Expr
    body: "Block"
    passes: int = MAX_LENGTH


@dataclass(eq=False, repr=False)
class While(_Statement):
    """`limit` is only for the passes: the body has its own test of it."""

    test: Expr
    body: "Block"
    limit: Const | Var
    passes: int = MAX_INT


@dataclass(eq=False, repr=False)
class Jump(_Statement):
    word: Literal["break", "continue"]


@dataclass(eq=False, repr=False)
class Return(_Statement):
    value: Expr | None


@dataclass(eq=False, repr=False)
class Fail(_Statement):
    """Ends the run with this fault, at `at`."""

    code: str


@dataclass(eq=False, repr=False)
class Tick(_Statement):
    """Lets the host give up here. Between two ticks, about `TICK_WORK` values are handled at most.

    One that opens a loop's body may be skipped when the loop has no more than `spare` passes.
    """

    spare: int = 0


@dataclass(eq=False, repr=False)
class Unreachable(_Statement):
    """For targets that cannot see that every path has returned."""


Statement: TypeAlias = (
    Declare | Set | Do | If | Each | Count | While | Jump | Return | Fail | Tick | Unreachable
)
Loop: TypeAlias = Each | Count | While
Block: TypeAlias = list[Statement]

TICK_WORK = 500_000


@dataclass(eq=False, repr=False)
class Function:
    """With `cases` it has no body: it hands all its arguments to the case that the first one names,
    by a row's id (in the table's order), an action's verb, or an event's or question's name.

    `pace` says who ticks for its work. A `helper` has no site, copies only what it must and has its
    ticks, so the passes leave it alone. An `optional` one may return an absent text.
    """

    name: str
    args: list[Var]
    returns: Type
    body: Block
    cases: "dict[str, Function] | None" = None
    pace: Literal["caller", "itself", "once", "helper"] = "itself"
    optional: bool = False
    may_inline: bool = False
    work: float = 0
    writes: set[Var] = field(default_factory=set)


def blocks_of(statement: Statement) -> Sequence[Block]:
    if isinstance(statement, If):
        return [*(branch.body for branch in statement.branches), statement.otherwise]
    return (statement.body,) if isinstance(statement, (Each, Count, While)) else ()


def values_of(statement: Statement) -> Sequence[Expr]:
    """The expressions of the statement itself, without those in its blocks."""
    match statement:
        case Declare() | Do() | Return():
            return () if statement.value is None else (statement.value,)
        case Set():
            return statement.value, statement.place
        case If():
            return [branch.test for branch in statement.branches]
        case Each():
            return (statement.source,)
        case Count():
            return statement.start, statement.stop
        case While():
            return (statement.test,)
        case Jump() | Fail() | Tick() | Unreachable():
            return ()


def statements_in(block: Block) -> Iterator[Statement]:
    """Every statement, however deep, in no set order."""
    pending = [block]
    while pending:
        for statement in pending.pop():
            yield statement
            pending += blocks_of(statement)


def parts_of(values: Sequence[Expr]) -> list[Expr]:
    """These expressions and all inside them, in no set order."""
    found = list(values)
    for value in found:
        if not isinstance(value, (Const, Var)):
            found += value.args
    return found


def root_of(place: Expr) -> Var | None:
    """The variable that a chain of fields and indexes leads into."""
    while isinstance(place, Op) and place.name in ("field", "item", "entry"):
        place = place.args[0]
    return (place.part_of or place) if isinstance(place, Var) else None


def ends(block: Block) -> bool:
    """Whether control plainly never passes the end of the block."""
    last = block[-1] if block else None
    if isinstance(last, If):
        return all(map(ends, blocks_of(last)))
    return isinstance(last, Return | Fail | Unreachable)
