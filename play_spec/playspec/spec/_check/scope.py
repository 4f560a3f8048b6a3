"""Where a piece of code stands: its locals, what it may do, and where its errors point."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from .._hints import a, did_you_mean, suggest
from .._model import code as c
from .._model.frozen import Frozen
from .._model.origins import Origin, origin_of, placed
from .._model.types import ListType, Type
from .._report import Search
from .._syntax.tree import Snippet, Syntax
from .effects import POLICY, Context, Key, Site, Unit, Use
from .inference import (
    BROKEN,
    BROKEN_EXPR,
    conversion_hint,
    is_open,
    is_undecided,
    settled,
    spelled,
    unify,
)
from .world import Signature, World

Node = TypeVar("Node", bound=Frozen)


class Local:
    """`role` is "local" for a `let`; any other is read-only. Times count reads and loop starts."""

    def __init__(self, value: c.Expr, role: str, loops: int, declared: Origin | None) -> None:
        self.declared = declared
        self.value = value
        self.role = role
        self.loops = loops
        self.last_read = 0
        self.change: Site | None = None
        self.must_be_read_from = 0


class Scope:
    def __init__(self, world: World, context: Context, unit: Unit | None = None) -> None:
        self.world = world
        self.context = context
        self.unit = unit or world.graph.unnamed
        self.snippet = Snippet("")
        self.locals: dict[str, Local] = {}
        self.returns: Type | None = None
        self.reals = False
        self.in_policy = context is POLICY
        # Whether all the locals are known: not so under an unknown event, for one.
        self.whole = True
        self.loop_starts: list[int] = []
        self._time = 0

    def placed(self, made: Node, node: Syntax, declared: Origin | None = None) -> Node:
        """Notes where a new node is written."""
        if made is BROKEN_EXPR:
            return made
        return placed(made, Origin(self.snippet, node.start, node.offset, node.last, declared))

    def error(self, offset: int, message: str, hint: str | None = None) -> c.Expr:
        at, index = self.snippet.place(offset)
        self.world.report.error(at, message, hint, index=index)
        return BROKEN_EXPR

    def unknown(
        self, node: Syntax, message: str, candidates: Iterable[str], search: Search = suggest
    ) -> c.Expr:
        return self.error(
            node.offset, message, self.world.report.suggest(node.text, candidates, search)
        )

    def warn(self, offset: int, message: str, hint: str) -> None:
        at, index = self.snippet.place(offset)
        self.world.report.warn(at, message, hint, index)

    def nearest(self, name: str, candidates: Iterable[str]) -> str | None:
        return self.world.report.suggest(name, candidates, did_you_mean)

    def fit(self, expr: c.Expr, wanted: Type, node: Syntax, what: str) -> c.Expr:
        """`expr` as the type wanted, or else an error about `what`."""
        if expr.type is wanted:
            return expr
        if unify(expr.type, wanted) is None:
            message = f"{what} must be {spelled(wanted)}, but this is {spelled(expr.type)}"
            return self.error(node.start, message, conversion_hint(expr.type, wanted))
        return settled(expr, wanted)

    def decided(self, found: Type, node: Syntax) -> Type:
        """A type that is about to be given to a name."""
        if not is_undecided(found):
            return found
        self.error(node.start, "nothing says what type this [] holds", "write 'let xs: [int] = []'")
        return BROKEN

    def item_type(self, source: c.Expr, node: Syntax) -> Type:
        """The type of a variable that runs through `source`."""
        found = source.type
        if isinstance(found, ListType) or is_open(found):
            return self.decided(found.item if isinstance(found, ListType) else found, node)
        hint = "count with range(n); for a map, go through its table"
        self.error(node.start, f"'in' needs a list, but this is {spelled(found)}", hint)
        return BROKEN

    def shallow(self, found: Type, node: Syntax) -> Type:
        if isinstance(found, ListType):
            return self.world.within_depth(found, *self.snippet.place(node.offset))
        return found

    def effect(self, effect: str, deed: str, node: Syntax) -> None:
        self.world.graph.note(self.unit, self.context, effect, deed, Site(self.snippet, node.start))

    def use(self, key: Key, node: Syntax, *, alone: bool = False) -> None:
        self.unit.uses.append(Use(key, Site(self.snippet, node.offset), self.context, alone))

    @contextmanager
    def under(self, context: Context) -> Iterator[None]:
        outer, self.context = self.context, context
        yield
        self.context = outer

    def bind(self, name: str, found: Type, role: str, declared: Origin | None = None) -> None:
        self.locals[name] = Local(c.LocalRef(found, name), role, len(self.loop_starts), declared)

    def bind_arguments(self, signature: Signature) -> None:
        self.returns = signature.returns
        self.whole = signature.args is not None
        for argument in signature.args or ():
            self.bind(argument.name, argument.type, "argument", origin_of(argument))

    def declare(self, node: Syntax, found: Type, role: str) -> None:
        name = node.text
        taken = self.locals[name].role if name in self.locals else self.world.kinds.get(name)
        if taken:
            hint = "choose another name"
            if role == "local" and taken in ("local", "state field", "resource"):
                hint += ", or leave out 'let' to change it"
            self.error(
                node.offset, f"'{name}' is already {a(taken)}, and may not be shadowed", hint
            )
        declared = Origin.of_word(self.snippet, node.offset)
        self.bind(name, BROKEN if taken else found, "local" if taken else role, declared)

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Locals that are declared inside end with it."""
        outer = len(self.locals)
        yield
        while len(self.locals) > outer:
            name, local = self.locals.popitem()
            if local.change and local.last_read < local.must_be_read_from:
                at, index = local.change.snippet.place(local.change.offset)
                message = f"the local '{name}' is changed and never read afterwards"
                hint = "a 'let' holds a copy: change the original, or store the copy back"
                self.world.report.warn(at, message, hint, index)

    @contextmanager
    def loop(self) -> Iterator[None]:
        self._time += 1
        self.loop_starts.append(self._time)
        yield
        self.loop_starts.pop()

    def mention(self, local: Local, node: Syntax) -> c.Expr:
        return self.placed(local.value.replace(), node, local.declared)

    def read(self, local: Local, node: Syntax) -> c.Expr:
        self._time += 1
        local.last_read = self._time
        return self.mention(local, node)

    def changed(self, local: Local, node: Syntax) -> None:
        """In a loop that the local outlives, an earlier line can read it on the next pass."""
        starts = self.loop_starts[local.loops :]
        local.change = Site(self.snippet, node.start)
        local.must_be_read_from = starts[0] if starts else self._time + 1
