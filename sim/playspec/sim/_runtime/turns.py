"""Reads a save's winners and waiting questions."""

import json
from collections.abc import Mapping
from typing import Any

from playspec.sim._runtime.canonical import Json
from playspec.sim._runtime.errors import SaveError
from playspec.sim._runtime.machine import MAX_QUESTIONS, CompiledMachine
from playspec.sim._runtime.shapes import Reading, mismatch, read_int, read_object


def _read_list(saved: Json, at: str) -> list[Json]:
    if not isinstance(saved, list):
        mismatch(at, "a list", saved)
    return saved


def read_winners(machine: CompiledMachine, stored: Mapping[str, Json]) -> list[int]:
    if not machine.blueprint.players:
        return []
    saved = _read_list(stored.get("winners", [0] if stored["won"] else []), "/winners")
    winners = [read_int(it, f"/winners/{i}", 0, machine.seats - 1) for i, it in enumerate(saved)]
    if winners != sorted(set(winners)):
        raise SaveError("the winners must be seats in rising order", "/winners")
    if winners and not stored["over"]:
        raise SaveError("a run that is not over has no winners", "/winners")
    if (0 in winners) != stored["won"]:
        raise SaveError('"won" must say whether seat 0 is among the winners', "/winners")
    return winners


def read_questions(
    machine: CompiledMachine, stored: Mapping[str, Json], reading: Reading
) -> list[tuple[Any, ...]]:
    saved = _read_list(stored.get("questions", []), "/questions")
    if len(saved) > MAX_QUESTIONS:
        raise SaveError(f"at most {MAX_QUESTIONS:,} questions can wait", "/questions")
    if saved and stored["over"]:
        raise SaveError("no question waits in a run that is over", "/questions")
    return [_read_question(machine, it, f"/questions/{i}", reading) for i, it in enumerate(saved)]


def _read_question(
    machine: CompiledMachine, saved: Json, at: str, reading: Reading
) -> tuple[Any, ...]:
    if read_object(saved, at).keys() != {"name", "seat", "with"}:
        raise SaveError('a question has the keys "name", "seat" and "with"', at)
    name, questions = saved["name"], machine.blueprint.questions or {}
    if not isinstance(name, str) or name not in questions:
        mismatch(f"{at}/name", "one of the spec's questions", name)
    seat = read_int(saved["seat"], f"{at}/seat", 0, machine.seats - 1)
    given, shapes = read_object(saved["with"], f"{at}/with"), questions[name]
    if given.keys() != shapes.keys():
        raise SaveError(f"{name} is asked with {json.dumps(list(shapes))}", f"{at}/with")
    values = [it.read(given[key], f"{at}/with/{key}", reading) for key, it in shapes.items()]
    return (name, seat, *values)
