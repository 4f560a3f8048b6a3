"""What the functions of one program share, and what one of them knows as it is being written."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Function, Var
from playspec._codegen.lowering.builder import FALSE, Builder, depth_over, number, op, text
from playspec._codegen.lowering.helpers import Helpers
from playspec._codegen.program import Options, Seating
from playspec.spec._shared import Analysis, CheckedSpec, Owner, sections as s, types as t

MAX_SEATS = 16


class Queue(NamedTuple):
    """The last `older` of those `waiting` are from earlier steps, and a new one joins at `ahead`.
    `settled` counts those that left in this step without an answer."""

    waiting: Var
    older: Var
    ahead: Var
    settled: Var


class Unit:
    def __init__(self, spec: CheckedSpec, options: Options, helpers: Helpers) -> None:
        self.spec = spec
        self.options = options
        self.helpers = helpers
        self.analysis = Analysis(spec)
        self.variables: list[Var] = []
        self.functions: list[Function] = []
        self.entries: dict[str, Function] = {}
        self.tables: dict[str, dict[str, Function]] = defaultdict(dict)
        self.lines: dict[str, None] = {}
        self.steps = self.shared(t.INT, "steps", number(0))
        self.steps.bounds = ir.Bounds(low=0)
        self.over = self.shared(t.BOOL, "over", FALSE)
        self.won = self.shared(t.BOOL, "won", FALSE)
        self.events = self.shared(ir.list_of(ir.EVENT), "events", op(ir.list_of(ir.EVENT), "list"))
        self.named = {"steps": self.steps, "over": self.over, "won": self.won}
        """Those, and params, state and resources."""
        self.columns: dict[tuple[str, str], Var] = {}
        self.constants: dict[tuple[str, str], Var | None] = {}
        """Defaults by record and field, and starts under "". None is for one written in full."""
        self.noted: dict[str, Var] = {}
        self.routines: dict[Owner, Function] = {}
        self.cached: dict[Function, tuple[Var, Var]] = {}
        """For a function that runs once: whether it has, and what it gave."""
        self.verbs: dict[str, Function] = {}
        self.event_json: Function | None = None
        self.seating = self._seating() if spec.players else None
        self.queue = self._queue() if spec.questions else None
        self.me: Expr = self.seating.me if self.seating else number(0)

    def _seating(self) -> Seating:
        seats, me = self.constant(t.INT, "seat_count"), self.shared(t.INT, "me", number(0))
        seats.bounds, me.bounds = ir.Bounds(1, MAX_SEATS), ir.Bounds(0, MAX_SEATS - 1)
        winners = self.shared(ir.list_of(t.INT), "winners", op(ir.list_of(t.INT), "list"))
        self.named |= {"me": me, "winners": winners}
        return Seating(seats, me, winners)

    def _queue(self) -> Queue:
        type_ = ir.list_of(ir.QUESTION)
        counts = (self.shared(t.INT, name, number(0)) for name in Queue._fields[1:])
        return Queue(self.shared(type_, "questions", op(type_, "list")), *counts)

    def kept_lists(self) -> list[Var]:
        """The winners and the queue, of those that the game has."""
        winners = [self.seating.winners] if self.seating else []
        return [*winners, self.queue.waiting] if self.queue else winners

    def shared(self, type_: ir.Type, name: str, initial: Expr | None = None) -> Var:
        self.variables.append(Var(type_, name, "shared", initial))
        return self.variables[-1]

    def constant(self, type_: ir.Type, name: str, initial: Expr | None = None) -> Var:
        self.variables.append(Var(type_, name, "constant", initial))
        return self.variables[-1]

    def kept(self) -> dict[str, Var]:
        state = {name: self.named[name] for name in self.spec.variables}
        noted = {f"noted.{name}": var for name, var in self.noted.items()}
        return state | noted | {"over": self.over, "won": self.won, "steps": self.steps}

    def switch(
        self, name: str, args: Iterable[ir.Type], returns: ir.Type, cases: dict[str, Function]
    ) -> Function:
        takes = [Var(type_, "arg" if position else "key") for position, type_ in enumerate(args)]
        self.functions.append(Function(name, takes, returns, [], cases, "caller"))
        return self.functions[-1]


class Scope(Builder):
    """`once` is set in code that runs only once, where nothing is worth caching."""

    def __init__(self, unit: Unit, at: str | None = None, observed: bool = True) -> None:
        super().__init__(at)
        self.unit = unit
        self.helpers = unit.helpers
        self.observed = observed and unit.options.observed
        self.args: list[Var] = []
        self.locals: dict[str, Var] = {}
        self.old: dict[str, Var] = {}
        self.no_choice: Function | None = None
        self.once = False

    def bind(self, name: str, type_: ir.Type) -> Var:
        """Makes a local. The checker forbids shadowing, so one dict serves all nested blocks."""
        var = self.locals[name] = Var(type_, name)
        return var

    def argument(self, name: str, type_: ir.Type) -> Var:
        self.args.append(self.bind(name, type_))
        return self.args[-1]

    def take(self, args: Iterable[s.Argument]) -> list[Var]:
        return [self.argument(arg.name, arg.type) for arg in args]

    def unpack(self, packed: Expr, label: str, position: int, name: str, type_: t.Type) -> Var:
        """Makes a local of one argument of an action, an event or a question."""
        value = op(type_, "argument", packed, number(position), label=label)
        return self.declare(self.bind(name, type_), value)

    def report(self, method: str, *args: Expr | str) -> None:
        """Tells the observer, if there is one."""
        if self.observed:
            values = [text(arg) if isinstance(arg, str) else arg for arg in args]
            self.do(ir.Hook(ir.NOTHING, None, method, values, depth=depth_over(values)))

    def reach(self, at: str) -> None:
        """Goes to a line of the spec."""
        self.at = at
        if self.observed:
            self.unit.lines[at] = None
            self.report("line", at)

    def used(self, row: Expr) -> Expr:
        if not self.observed:
            return row
        assert isinstance(row.type, t.RowType)
        held = self.hold(row)
        self.report("row", row.type.table, op(t.TEXT, "id", held))
        return held

    def finish(
        self,
        name: str,
        returns: ir.Type = ir.NOTHING,
        pace: Literal["caller", "itself", "once"] = "itself",
    ) -> Function:
        if returns is not ir.NOTHING and not ir.ends(self.block):
            self.add(ir.Unreachable(None))
        self.unit.functions.append(Function(name, self.args, returns, self.block, pace=pace))
        return self.unit.functions[-1]

    def finish_with(self, name: str, value: Expr) -> Function:
        self.give(value)
        return self.finish(name, value.type)

    def finish_entry(self, name: str, returns: ir.Type = ir.NOTHING) -> Function:
        self.unit.entries[name] = self.finish(name, returns, "caller")
        return self.unit.entries[name]


def copied(value: Expr) -> Expr:
    """A value that shares nothing. The ownership pass drops the copy, or gives it its depth."""
    return op(value.type, "copy", value) if ir.is_mutable(value.type) else value


def spliced(items: Expr) -> Expr:
    """A list or text whose items are about to join another's."""
    return items if ir.is_flat(items.type) else copied(items)
