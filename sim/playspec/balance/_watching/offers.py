"""Which rows of a table the legal actions offer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from playspec.sim._runtime.canonical import Action
from playspec.spec._model import code as c
from playspec.spec._model.sections import VerbArgument
from playspec.spec._model.spec import CheckedSpec
from playspec.spec._model.types import ListType, RowType


class RowArgument(NamedTuple):
    """An argument that is a row or, with `slots_of`, a position in that state list of rows."""

    verb: str
    name: str
    position: int
    table: str
    slots_of: str | None

    def row(self, spec: CheckedSpec, action: Action, state: Mapping[str, Any]) -> str:
        value: Any = action[self.position]
        rows = spec.tables[self.table].rows
        return str(rows[state[self.slots_of][value]] if self.slots_of else value)

    def rows(
        self, spec: CheckedSpec, actions: Sequence[Action], state: Mapping[str, Any]
    ) -> Counter[str]:
        """How many of the actions take each row."""
        return Counter(self.row(spec, it, state) for it in actions if it[0] == self.verb)


def row_arguments(spec: CheckedSpec) -> list[RowArgument]:
    return [
        RowArgument(verb.name, argument.name, position, *found)
        for verb in spec.verbs.values()
        for position, argument in enumerate(verb.args, 1)
        if (found := _table_of(argument))
    ]


def _table_of(argument: VerbArgument) -> tuple[str, str | None] | None:
    if isinstance(argument.type, RowType):
        return argument.type.table, None
    match argument.source.expr:
        case c.BuiltinCall(name="range", args=(c.BuiltinCall(name="len", args=(items,)),)):
            match items:
                case c.StateRef(type=ListType(item=RowType(table=table))):
                    return table, items.name
    return None
