"""What each seat is shown of a run."""

import json
from typing import Any, NamedTuple

from playspec.sim._runtime.canonical import Json
from playspec.sim._runtime.machine import CompiledMachine


class _Emitted(NamedTuple):
    name: str
    args: dict[str, Json]
    text: str | None
    tone: str
    size: int | None


class Event(_Emitted):
    """Something that a step emitted. Players are shown only those that have a `text`.

    As a tuple it is `(name, args, text, tone, size)`, for the seat that took the action.
    """

    _shown: list[tuple[str | None, int | None] | None] | None = None

    @property
    def seen_by(self) -> list[int]:
        """The seats that are shown it."""
        return [0] if self._shown is None else [seat for seat, it in enumerate(self._shown) if it]

    @property
    def texts(self) -> list[str | None]:
        """Its text for each seat; None for one that is not shown it."""
        return [self.text] if self._shown is None else [it[0] if it else None for it in self._shown]

    @property
    def sizes(self) -> list[int | None]:
        return [self.size] if self._shown is None else [it[1] if it else None for it in self._shown]


class Question(NamedTuple):
    """A question that waits for an answer. `args` has the values that it was asked with."""

    name: str
    seat: int
    args: dict[str, Json]
    text: str | None


def shown_event(machine: CompiledMachine, emitted: tuple[Any, ...], actor: int) -> Event:
    rules, (name, *values) = machine.rules, emitted
    kind = machine.blueprint.events[name]
    args = {key: it.write(held) for (key, it), held in zip(kind.args.items(), values, strict=True)}
    seen, text, size = rules.seen.get(name), rules.texts.get(name), rules.sizes.get(name)

    def to_me() -> tuple[str | None, int | None] | None:
        if seen and not machine.shown(seen, *values):
            return None
        return machine.shown(text, *values), machine.shown(size, *values)

    shown = [machine.as_seat(seat, to_me) for seat in range(machine.seats)]
    words, number = shown[actor] or (None, None)
    event = Event(name, args, words, kind.tone, number)
    if machine.blueprint.players:
        event._shown = shown
    return event


def first_question(machine: CompiledMachine) -> Question | None:
    if not machine.rules.questions:
        return None
    name, seat, *values = machine.rules.questions[0]
    text = machine.as_seat(seat, machine.shown, machine.rules.question_texts.get(name), *values)
    return Question(name, seat, machine.questions()[0]["with"], text)


def visible_values(machine: CompiledMachine) -> dict[str, Json]:
    """The derived values that `me` may read; None where one faults."""
    texts = {name: machine.shown(compute) for name, compute in machine.rules.derived.items()}
    return {name: json.loads(text or "null") for name, text in texts.items()}


def table_cells(machine: CompiledMachine) -> dict[str, Json]:
    cells = machine.rules.cells
    return {
        table.name: {
            name: {key: it.write(cells[f"{table.name}.{key}"][row]) for key, it in columns.items()}
            for row, name in enumerate(table.ids)
        }
        for table, columns in machine.blueprint.tables.items()
    }


def observation(machine: CompiledMachine, seat: int) -> dict[str, Json]:
    blueprint, known = machine.blueprint, {}
    for name, value in machine.state().items():
        if name in blueprint.own:
            # A run that faulted may have left the list too short.
            known[name] = value[seat] if seat < len(value) else None
        elif name not in blueprint.hidden:
            known[name] = value
    return known | machine.as_seat(seat, visible_values, machine)
