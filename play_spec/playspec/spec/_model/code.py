"""Expressions and statements, with every name resolved and every type known.

Chains (`a + b - c`, `a or b or c`, `elif`) are flat and may be thousands long.
"""

from collections.abc import Iterator
from typing import TypeAlias, overload

from .frozen import Frozen
from .types import Type


class Expr(Frozen):
    """A call that gives nothing stands only in `Perform`, where its type means nothing."""

    type: Type


class Literal(Expr):
    value: int | bool | str | float


class RowLiteral(Expr):
    table: str
    id: str
    index: int


class AllRows(Expr):
    table: str


class LocalRef(Expr):
    """A `let`, a loop variable, an argument, or `self`."""

    name: str


class ParamRef(Expr):
    name: str


class StateRef(Expr):
    """A state field, a resource, or one of a migration's `old` fields."""

    name: str


class DerivedRef(Expr):
    name: str


class PerceivedRef(Expr):
    name: str


class RunRef(Expr):
    """`over`, `won` or `steps`; with players also `me`, `mover` or `winners`."""

    name: str


class ListLiteral(Expr):
    items: tuple[Expr, ...]


class RecordLiteral(Expr):
    """Fields in the order written; the rest take `Field.default`."""

    record: str
    fields: tuple[tuple[str, Expr], ...]


class MapLiteral(Expr):
    """Only in constants. Rows without an entry take a copy of `fill` (None if there are none)."""

    table: str
    entries: tuple[tuple[str, Expr], ...]
    fill: Expr | None


class ForClause(Frozen):
    index: str | None
    name: str
    source: Expr


class IfClause(Frozen):
    condition: Expr


class Comprehension(Expr):
    item: Expr
    clauses: tuple[ForClause | IfClause, ...]


class FieldOf(Expr):
    record: Expr
    name: str


class CellOf(Expr):
    row: Expr
    table: str
    column: str


class IdOf(Expr):
    row: Expr
    table: str


class ItemOf(Expr):
    items: Expr
    index: Expr


class EntryOf(Expr):
    entries: Expr
    row: Expr


class Negate(Expr):
    operand: Expr


class Not(Expr):
    operand: Expr


class Widen(Expr):
    """An int made real. All operands of an operation on reals are real."""

    operand: Expr


class Arithmetic(Expr):
    """Left to right, all of this node's type: `+ -`, or `* // %` (`* /` on reals)."""

    first: Expr
    rest: tuple[tuple[str, Expr], ...]


class Concat(Expr):
    """`+` on lists or on texts."""

    parts: tuple[Expr, ...]


class Comparison(Expr):
    """A chain of `== != < <= > >= in`, `not in`."""

    first: Expr
    rest: tuple[tuple[str, Expr], ...]


class Logic(Expr):
    operator: str
    operands: tuple[Expr, ...]


class Conditional(Expr):
    """The value of the first (condition, value) whose condition holds."""

    branches: tuple[tuple[Expr, Expr], ...]
    otherwise: Expr


class BuiltinCall(Expr):
    """Overloads (`min`, `range`, `int`, `text`, real `pow`) are told apart by the arguments."""

    name: str
    args: tuple[Expr, ...]


class FunctionCall(Expr):
    name: str
    args: tuple[Expr, ...]


class ColumnCall(Expr):
    row: Expr
    table: str
    column: str
    args: tuple[Expr, ...]


class Draw(Expr):
    """`roll pick chance weighted shuffle bag`. The first argument of `bag` is a place in state."""

    stream: str
    method: str
    args: tuple[Expr, ...]


class Intrinsic(Expr):
    """A call to a tool's own code. No spec can spell one: a tool puts it into a checked spec.

    It calls the method `name` of that stream or, without one, of the machine's observer. It runs
    every time that it is reached, and reads only its arguments, which it gets uncopied.
    `changes` has the positions of the arguments that it may change in place. `shares` has those
    whose lists and records the result may hold; with none, the caller owns the result.
    """

    stream: str | None
    name: str
    args: tuple[Expr, ...]
    changes: tuple[int, ...] = ()
    shares: tuple[int, ...] = ()


class ListMethod(Expr):
    """`push insert extend take pop remove clear` on a place (see `Assign`)."""

    target: Expr
    method: str
    args: tuple[Expr, ...]


class Legal(Expr):
    verb: str
    args: tuple[Expr, ...]


class Asking(Expr):
    """Whether this question is the first that waits or, without one, whether any waits."""

    question: str | None


class AskedValue(Expr):
    """`bid.most`: a `with` value of the first waiting question."""

    question: str
    name: str


class Formula(Frozen):
    """An expression that stands by itself in the spec, with its pointer and its source text."""

    expr: Expr
    at: str
    text: str


class Statement(Frozen):
    at: str


Block: TypeAlias = tuple[Statement, ...]


class Let(Statement):
    name: str
    type: Type
    value: Expr


class Assign(Statement):
    """`= += -= *=` on a place: a LocalRef or StateRef under any FieldOf, ItemOf and EntryOf.

    `+=` also joins lists and texts.
    """

    target: Expr
    operator: str
    value: Expr


class Perform(Statement):
    """A call whose result, if any, is dropped."""

    call: Expr


class Branch(Frozen):
    at: str
    condition: Expr
    body: Block


class If(Statement):
    branches: tuple[Branch, ...]
    otherwise: Block


class For(Statement):
    index: str | None
    name: str
    source: Expr
    body: Block


class While(Statement):
    condition: Expr
    limit: Expr
    body: Block


class Break(Statement):
    pass


class Continue(Statement):
    pass


class Return(Statement):
    value: Expr | None


class Emit(Statement):
    event: str
    args: tuple[Expr, ...]


class Ask(Statement):
    """Without a `seat`, the question is put to `me`."""

    question: str
    args: tuple[Expr, ...]
    seat: Expr | None


class Choose(Statement):
    verb: str
    args: tuple[Expr, ...]


class HandOver(Statement):
    """`choose other`: a policy of the spec, else the built-in `first` or `random`."""

    policy: str


class Template(Frozen):
    """Plain text and holes, in order."""

    parts: tuple[str | Expr, ...]
    at: str


class Action(Frozen):
    """An action whose arguments are expressions, in a scenario or a view."""

    verb: str
    args: tuple[Expr, ...]
    at: str
    text: str


AnyExpr: TypeAlias = (
    Literal
    | RowLiteral
    | AllRows
    | LocalRef
    | ParamRef
    | StateRef
    | DerivedRef
    | PerceivedRef
    | RunRef
    | ListLiteral
    | RecordLiteral
    | MapLiteral
    | Comprehension
    | FieldOf
    | CellOf
    | IdOf
    | ItemOf
    | EntryOf
    | Negate
    | Not
    | Widen
    | Arithmetic
    | Concat
    | Comparison
    | Logic
    | Conditional
    | BuiltinCall
    | FunctionCall
    | ColumnCall
    | Draw
    | ListMethod
    | Legal
    | Asking
    | AskedValue
    | Intrinsic
)
AnyStatement: TypeAlias = (
    Let
    | Assign
    | Perform
    | If
    | For
    | While
    | Break
    | Continue
    | Return
    | Emit
    | Ask
    | Choose
    | HandOver
)


@overload
def known(node: Expr) -> AnyExpr: ...
@overload
def known(node: Statement) -> AnyStatement: ...
def known(node: object) -> object:
    """The node, typed so that a `match` ending in `assert_never` has to name every kind."""
    return node


def walk(root: object) -> Iterator[Frozen]:
    """Every node in a node, tuple or dict of the model, parents first, without recursion."""
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            pending.extend(reversed(item))
        elif isinstance(item, dict):
            pending.extend(reversed(item.values()))
        elif isinstance(item, Frozen) and not isinstance(item, Type):
            yield item
            pending.extend(reversed(item.field_values()))


def place_root(place: Expr) -> Expr:
    """What a chain of fields and indexes starts from: `enemies` for `enemies[i].hp`."""
    while isinstance(place, FieldOf | ItemOf | EntryOf):
        place = place.field_values()[1]
    return place
