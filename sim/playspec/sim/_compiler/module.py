"""Puts a spec's Python module together. It needs only the runtime's names."""

from collections.abc import Iterator
from typing import NamedTuple

from playspec.sim._compiler import constants, migrations, verbs
from playspec.sim._compiler.analysis import steady_policies
from playspec.sim._compiler.code import call, dict_of, string
from playspec.sim._compiler.outputs import write_frame_json, write_outputs
from playspec.sim._compiler.probes import write_probes
from playspec.sim._compiler.routines import write_routines
from playspec.sim._compiler.shown import write_shown
from playspec.sim._compiler.step import write_step
from playspec.sim._compiler.unit import Line, Options, Unit
from playspec.spec._limits import deep_recursion
from playspec.spec._model.spec import CheckedSpec

_BUILD = """\
def build(
    params: Mapping[str, Any],
    streams: "Mapping[str, Stream]",
    pulse: Iterator[bool],
    observer: Any,
) -> "Rules":
    \"\"\"One game's variables, and the functions that share them.\"\"\""""

_OBSERVING = """\
def _used(table: Rows, row: int) -> int:
    observer.row(table.name, table.ids[row])
    return row

def _tried(report: Callable[[str, bool], None], name: str, holds: bool) -> bool:
    report(name, holds)
    return holds

def _emitted(at: str) -> None:
    observer.event(at, json.loads(_event_json[events[-1][0]](events[-1])))"""

_ALWAYS_DEFINED = (
    *("events", "progress", "reset", "setup", "legal", "act", "note", "check", "digest"),
    *("metrics", "state_json", "events_json", "read", "write", "snapshot", "restore"),
)


class Module(NamedTuple):
    """`build` may stand before the runtime's source; `description` needs it, and ends in BLUEPRINT.

    `lines` are the pointers that an observer can hear.
    """

    build: str
    description: str
    lines: list[str]


def write_module(spec: CheckedSpec, options: Options) -> Module:
    with deep_recursion():
        unit = Unit(spec, options)
        types = list(_types(unit))
        inside = _build(unit)
        header = _BUILD.split("\n")
        places = {number: it.at for number, it in enumerate(inside, len(header)) if it.at}
        body = [f"{'    ' * (it.indent + 1)}{it.text}" if it.text else "" for it in inside]
        description = "\n".join([*types, "", *_blueprint(unit, places)])
    return Module("\n".join([*header, *body]), description, list(unit.observed_lines))


def _types(unit: Unit) -> Iterator[str]:
    spec, values = unit.spec, unit.values
    for name, table in spec.tables.items():
        yield f"{unit.name[name]} = Rows({string(name)}, [{', '.join(map(string, table.rows))}])"
        for index, row in enumerate(table.rows if unit.options.readable else ()):
            unit.row_names[name, index] = unit.take(f"{name}_{row}")
            yield f"{unit.row_names[name, index]} = {index}"
    for name in values.records:
        fields, class_name = spec.records[name].fields, unit.name[name]
        yield from ("", "", "@dataclass(slots=True)", f"class {class_name}:")
        for field in fields.values():
            yield f"    {values.slots[name][field.name]}: {values.annotation(field.type)}"
        if not fields:
            yield "    pass"
        shapes = dict_of((key, values.shape(field.type)) for key, field in fields.items())
        yield from (
            "",
            "",
            f"_shape_{class_name} = RecordOf({string(name)}, {class_name}, {shapes})",
        )


def _build(unit: Unit) -> list[Line]:
    constants.declare(unit)
    write_routines(unit)
    fields = {"guards": verbs.write_verbs(unit), "policies": verbs.write_policies(unit)}
    write_step(unit)
    fields |= write_shown(unit)
    fields["migrations"] = migrations.write_migrations(unit)
    if unit.options.probed:
        fields["probes"] = write_probes(unit)
    write_outputs(unit)
    if not unit.options.readable:
        write_frame_json(unit)
        fields["frame_json"] = "frame_json"
    fields["defaults"] = constants.write_defaults(unit)
    constants.write_prepare(unit)
    constants.write_reset(unit)
    for helper in unit.values.helpers():
        unit.define(helper)
    if unit.options.observed:
        unit.define(_OBSERVING)
    given = [f"    {name}={name}," for name in _ALWAYS_DEFINED]
    given += [
        f"    {name}={text}," for name, text in fields.items() if text != "{}" or name == "guards"
    ]
    unit.define("\n".join(["prepare()", "reset()", "return Rules(", *given, ")"]))
    return unit.variables + unit.functions


def _blueprint(unit: Unit, places: dict[int, str]) -> Iterator[str]:
    spec, shape = unit.spec, unit.values.shape
    tables = {
        "params": {k: f"Param({it.value}, {it.min}, {it.max})" for k, it in spec.params.items()},
        "presets": {
            k: dict_of((p, str(v)) for p, v in it.items()) for k, it in spec.presets.items()
        },
        "state": {k: shape(it.type) for k, it in spec.variables.items()},
        "noted": {k: shape(spec.invariants[k].value.expr.type) for k in unit.noted},
        "verbs": {
            k: f"[{', '.join(shape(a.type) for a in it.args)}]" for k, it in spec.verbs.items()
        },
        "events": {
            k: call("EventKind", dict_of((a.name, shape(a.type)) for a in it.args), string(it.tone))
            for k, it in spec.feedback.items()
        },
    }
    yield "BLUEPRINT = Blueprint("
    yield from (
        f"    id={string(spec.id)},",
        f"    version={spec.version},",
        f"    seed={spec.seed},",
    )
    for name, entries in tables.items():
        yield from (
            f"    {name}={{",
            *(f"        {string(k)}: {v}," for k, v in entries.items()),
            "    },",
        )
    yield f"    streams=[{', '.join(map(string, spec.streams))}],"
    yield f"    steady_policies=[{', '.join(map(string, steady_policies(spec)))}],"
    yield f"    retired=[{', '.join(map(string, spec.retired))}],"
    yield f"    migrations=[{', '.join(migrations.describe(unit, it) for it in spec.migrations)}],"
    yield from (f"    frames={unit.frames},", "    build=build,", "    places={")
    yield from (f"        {number}: {string(at)}," for number, at in places.items())
    yield from ("    },", ")")
