"""Reading a run out, and putting one back: digest, metrics, state, events and snapshots."""

from playspec.sim._compiler.code import Code, dict_of, string, tuple_of
from playspec.sim._compiler.expressions import formula
from playspec.sim._compiler.scope import Scope
from playspec.sim._compiler.unit import Unit
from playspec.sim._compiler.values import is_mutable, json_pattern
from playspec.spec._model import sections as s
from playspec.spec._model import types as t


def write_outputs(unit: Unit) -> None:
    _digest(unit)
    _metrics(unit)
    _state_json(unit)
    _events_json(unit)
    _access(unit)
    unit.define("def progress() -> tuple[int, bool, bool]:\n    return steps, over, won")


def _digest(unit: Unit) -> None:
    scope = Scope(unit, "/digest", observed=False)
    with scope.bracketed(f"return {string(json_pattern(unit.spec.digest))} % (", ")"):
        for value in unit.spec.digest.values():
            scope.line(f"{unit.values.json(value.expr.type, formula(scope, value))},")
    scope.finish("digest", "str")


def _metrics(unit: Unit) -> None:
    scope = Scope(unit, observed=False)
    scope.line("values: dict[str, int | None] = {}")
    for name, metric in unit.spec.metrics.items():
        target = f"values[{string(name)}]"
        if metric.when is None:
            scope.line(f"{target} = {formula(scope, metric.value).text}")
            continue
        scope.line(f"{target} = None")
        with scope.nested(f"if {formula(scope, metric.when).text}:"):
            scope.line(f"{target} = {formula(scope, metric.value).text}")
    scope.line("return values")
    scope.finish("metrics", "dict[str, int | None]")


def _state_json(unit: Unit) -> None:
    scope = Scope(unit, "/state")
    variables = unit.spec.variables
    with scope.bracketed(f"return {string(json_pattern(variables))} % (", ")"):
        for name, variable in variables.items():
            scope.at = variable.at
            scope.line(f"{unit.values.json(variable.type, Code(unit.name[name]))},")
    scope.finish("state_json", "str")


def write_frame_json(unit: Unit) -> None:
    """What a batch hashes for each step: `[action, events, full state]`."""
    scope = Scope(unit, "/state")
    state = [_remembered(scope, variable) for variable in unit.spec.variables.values()]
    streams = unit.spec.streams
    pattern = (
        f'[%s,%s,{{"over":%s,"state":{json_pattern(unit.spec.variables)},'
        f'"steps":%s,"streams":{json_pattern(streams)},"won":%s}}]'
    )
    over, won = (unit.values.json(t.BOOL, Code(name)) for name in ("over", "won"))
    positions = [f"{unit.name[name]}.position" for name in streams]
    values = ["action", 'events_json() if events else "[]"', over, *state, "steps", *positions, won]
    scope.line(f"return {string(pattern)} % {tuple_of(values)}")
    scope.finish("frame_json", "str", "action: str")


def _remembered(scope: Scope, variable: s.Variable) -> str:
    """A field's JSON. Most lists stay as they are in most steps, and comparing is cheap."""
    unit, type_ = scope.unit, variable.type
    value = Code(unit.name[variable.name])
    if not is_mutable(type_):
        return unit.values.json(type_, value)
    seen, text = (unit.take(f"_{word}_{value.text}") for word in ("seen", "text"))
    scope.at = variable.at
    if isinstance(type_, t.ListType) and is_mutable(type_.item):
        copy = unit.values.copy(type_.item, Code("item"))
        write = unit.values.json(type_.item, Code("item"))
        unit.declare(f"{seen} = ItemTexts(lambda item: {copy}, lambda item: {write})")
        return f"{seen}.json({value.text})"
    unit.declare(f"{seen} = {text} = None")
    with scope.nested(f"if {value.text} != {seen}:"):
        scope.rebound |= {seen, text}
        pair = (unit.values.json(type_, value), unit.values.copy(type_, value))
        scope.line(f"{text}, {seen} = {', '.join(pair)}")
    return text


def _events_json(unit: Unit) -> None:
    writers = []
    for name, event in unit.spec.feedback.items():
        args = [
            unit.values.json(it.type, Code(f"event[{i}]")) for i, it in enumerate(event.args, 1)
        ]
        pattern = string(f'["{name}"{",%s" * len(args)}]')
        writers.append((name, f"lambda event: {pattern} % {tuple_of(args)}"))
    unit.define(
        "\n".join(
            [
                "_event_json: dict[str, Callable[[Any], str]] = {",
                *(f"    {string(name)}: {writer}," for name, writer in writers),
                "}",
                "",
                "def events_json() -> str:",
                "    if len(events) == 1:",
                '        return "[%s]" % (_event_json[events[0][0]](events[0]),)',
                '    return "[%s]" % (",".join([_event_json[it[0]](it) for it in events]),)',
            ]
        )
    )


def _access(unit: Unit) -> None:
    spec, values = unit.spec, unit.values
    kept = [(name, unit.name[name], it.type) for name, it in spec.variables.items()]
    kept += [
        (f"noted.{name}", noted, spec.invariants[name].value.expr.type)
        for name, noted in unit.noted.items()
    ]
    kept += [("over", "over", t.BOOL), ("won", "won", t.BOOL)]
    named = [*((key, name) for key, name, _ in kept), ("steps", "steps")]
    unit.define(f"def read() -> dict[str, Any]:\n    return {dict_of(named)}")
    scope = Scope(unit)
    for key, name in named:
        scope.assign(name, f"values[{string(key)}]")
    scope.finish("write", takes="values: Mapping[str, Any]")

    frozen = tuple_of(values.frozen(type_, Code(name)) for _, name, type_ in kept)
    unit.define(f"def snapshot() -> Hashable:\n    return {frozen}")
    scope = Scope(unit)
    for position, (_, name, type_) in enumerate(kept):
        scope.assign(name, values.thawed(type_, Code(f"saved[{position}]")))
    scope.assign("steps", "value")
    scope.finish("restore", takes="saved: Any, value: int")
