"""All that the runtime needs to know of a game, as Lua tables."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from playspec._codegen import ir
from playspec._codegen.lua.expressions import literal
from playspec._codegen.lua.source import Source, list_of, table_of
from playspec._codegen.lua.spelling import Spelling
from playspec._codegen.program import Lift, Program
from playspec.spec._shared import sections as s, types as t

Data: TypeAlias = "Mapping[str, Data] | list[Data] | ir.Function | int | str | None"

_BY_NAME = """guards refusals policies texts sizes seen question_texts perceived defaults derived"""


def blueprint_entries(program: Program, spelling: Spelling) -> Iterator[tuple[str, Source]]:
    def source(data: Data) -> Source:
        if isinstance(data, Mapping):
            return table_of((key, source(it)) for key, it in data.items() if it is not None)
        if isinstance(data, list):
            return list_of([source(it) for it in data])
        if isinstance(data, ir.Function):
            return Source(spelling.function(data), size=2)
        return literal(data)

    entries = _Blueprint(program, spelling).entries()
    return ((key, source(it)) for key, it in entries.items() if it is not None)


def _shape(type_: ir.Type) -> Data:
    """As `runtime/shapes.lua` describes."""
    match type_:
        case t.ListType(item):
            return {"list": _shape(item)}
        case t.MapType(table, value):
            return {"map": table, "of": _shape(value)}
        case t.RecordType(record):
            return {"record": record}
        case t.RowType(table):
            return {"row": table}
    return str(type_)


def _arguments(args: Iterable[s.Argument]) -> Data:
    return [{"name": it.name, "shape": _shape(it.type)} for it in args]


class _Blueprint:
    def __init__(self, program: Program, spelling: Spelling) -> None:
        self._program = program
        self._spelling = spelling

    def _variable(self, var: ir.Var, **more: Data) -> Data:
        return {"slot": self._spelling.slots[var], "shape": _shape(var.type), **more}

    def _table(self, table: s.Table) -> Data:
        columns: dict[str, Data] = {}
        for name, column in table.columns.items():
            slot = self._spelling.slots[self._program.columns[table.name, name]]
            columns[name] = {"slot": slot, "shape": _shape(column.type)}
        return {"ids": [*table.rows], "columns": columns}

    def _migration(self, lift: Lift) -> Data:
        it = lift.migration
        old: dict[str, Data] = {name: {} for name in it.old}
        old |= {name: self._variable(var, start=start) for name, (var, start) in lift.old.items()}
        return {
            **{"to": it.to, "rename": it.rename, "rows": it.rows, "old": old, "block": lift.block},
            **{"reads": [*lift.reads], "writes": [*lift.writes]},
        }

    def entries(self) -> dict[str, Data]:
        program, spec, slots = self._program, self._program.spec, self._spelling.slots
        seating = program.seating
        questions = {name: _arguments(it.given) for name, it in spec.questions.items()}
        return {
            "id": spec.id,
            "version": spec.version,
            "seed": spec.seed,
            "params": {
                name: {"value": it.value, "min": it.min, "max": it.max}
                | {"follows_spec": it.follows_spec or None}
                for name, it in spec.params.items()
            },
            "presets": spec.presets,
            "tables": {name: self._table(it) for name, it in spec.tables.items()},
            "records": {
                name: {key: _shape(field.type) for key, field in it.fields.items()}
                for name, it in spec.records.items()
            },
            "state": {
                name: self._variable(
                    program.kept[name], hidden=it.hidden or None, own=it.own or None
                )
                for name, it in spec.variables.items()
            },
            "noted": {
                key.removeprefix("noted."): self._variable(var)
                for key, var in program.kept.items()
                if key.startswith("noted.")
            },
            "streams": self._spelling.streams,
            "verbs": {k: [_shape(arg.type) for arg in it.args] for k, it in spec.verbs.items()},
            "events": {
                name: {"args": _arguments(it.args), "tone": it.tone}
                for name, it in spec.feedback.items()
            },
            "players": {k: slots[it] for k, it in seating._asdict().items()} if seating else None,
            "questions": questions if spec.has_questions else None,
            "queue": slots[program.questions] if program.questions else None,
            "retired": dict.fromkeys(spec.retired, True),
            "migrations": [self._migration(it) for it in program.lifts],
            "entries": program.entries,
            **{name: program.tables.get(name, {}) for name in _BY_NAME.split()},
        }
