"""Which rows of a table the legal actions offer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from playspec.sim._shared import Action, CompiledMachine
from playspec.spec._shared import CheckedSpec, ListType, RowType, Verb, VerbArgument, code as c


class RowList(NamedTuple):
    """A list of rows: a state field, the mover's item of one, or a question's `with` value."""

    name: str
    kind: Literal["state", "mover's", "with"]

    def read(self, spec: CheckedSpec, machine: CompiledMachine) -> Any:
        if self.kind == "with":
            name, _, *values = machine.rules.questions[0]
            question = spec.verbs[name].question
            assert question
            return values[[it.name for it in question.given].index(self.name)]
        field = machine.rules.read()[self.name]
        return field if self.kind == "state" else field[machine.mover]


class RowArgument(NamedTuple):
    """An argument that is a row or, with `slots_of`, a position in that list of rows."""

    verb: str
    name: str
    position: int
    table: str
    slots_of: RowList | None

    def rows(
        self, spec: CheckedSpec, machine: CompiledMachine, legal: Sequence[Action], chosen: Action
    ) -> tuple[Counter[str], str | None]:
        """How many of the legal actions take each row, and the row that the chosen one takes."""
        values: list[Any] = [it[self.position] for it in (*legal, chosen) if it[0] == self.verb]
        if values and self.slots_of:
            ids, slots = spec.tables[self.table].rows, self.slots_of.read(spec, machine)
            values = [ids[slots[value]] for value in values]
        taken = values.pop() if chosen[0] == self.verb else None
        return Counter(values), taken


def row_arguments(spec: CheckedSpec) -> list[RowArgument]:
    return [
        RowArgument(verb.name, argument.name, position, *found)
        for verb in spec.verbs.values()
        for position, argument in enumerate(verb.args, 1)
        if (found := _table_of(verb, argument))
    ]


def _table_of(verb: Verb, argument: VerbArgument) -> tuple[str, RowList | None] | None:
    if isinstance(argument.type, RowType):
        return argument.type.table, None
    match argument.source.expr:
        case c.BuiltinCall(name="range", args=(c.BuiltinCall(name="len", args=(items,)),)):
            kind, slots = items.type, _list_of(verb, items)
            if slots and isinstance(kind, ListType) and isinstance(kind.item, RowType):
                return kind.item.table, slots
    return None


def _list_of(verb: Verb, items: c.Expr) -> RowList | None:
    given = [it.name for it in verb.question.given] if verb.question else []
    match items:
        case c.StateRef(name=name):
            return RowList(name, "state")
        case c.ItemOf(items=c.StateRef(name=name), index=c.RunRef(name="me" | "mover")):
            return RowList(name, "mover's")
        case c.LocalRef(name=name) if name in given:
            return RowList(name, "with")
    return None
