"""What fed a differing field in its step: the lines, with the cells, draws and values they read."""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from playspec.conformance._difference import field_path
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Difference, Feeder, Replay
from playspec.conformance._ports.outcome import disputed_action
from playspec.conformance._ports.reference import Reference, begin
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import Line, Recorder, bind
from playspec.spec._shared import Analysis, CheckedSpec, code as c, spell

MAX_LINES = 8
MAX_VALUES = 8
_WORK = 300_000
_FAR = float("inf")


def fed_by(spec: CheckedSpec, replay: Replay, found: Difference, at: str | None) -> list[Feeder]:
    """Nearest the field first. `at` is the line that is blamed."""
    if replay.draws is not None or found.field in ("digest", "action", "run", "end"):
        return []
    if found.field == "legal" or is_about_refusing(spec, replay, found.field, found.step):
        return _deciding_guard(spec, replay, found)
    recorder = _before(spec, replay, found.step)
    if recorder is None:
        return []
    try:
        with contextlib.suppress(Fault):
            if found.step:
                recorder.act(tuple(replay.actions[found.step - 1]))
            else:
                recorder.start(replay.seed)
        roots = _roots(spec, recorder, found, at)
    except GaveUp:
        return []
    return _feeders(spec, recorder, roots)


def is_about_refusing(spec: CheckedSpec, replay: Replay, field: str, step: int) -> bool:
    """Whether just one side refuses. A port may break on an action that it should have refused."""
    if field not in ("fault", "error"):
        return field == "refused"
    with contextlib.suppress(GaveUp):
        return Reference(spec).outcome(replay.cut(step)).end == "refused"
    return False


def _before(spec: CheckedSpec, replay: Replay, step: int) -> Recorder | None:
    """The compiled reference plays up to the step, since it is far quicker."""
    if step > len(replay.actions) or (step == 0 and (replay.given or replay.save)):
        return None
    machine = bind(spec, replay.params)
    recorder = Recorder(spec, machine.params)
    recorder.run.max_work = _WORK
    if step:
        try:
            begin(machine, replay)
            for action in replay.actions[: step - 1]:
                machine.act(tuple(action))
        except (Fault, GaveUp):
            return None
        recorder.take_up(machine.seed, machine.full_state(), machine.mover)
    return recorder


def _deciding_guard(spec: CheckedSpec, replay: Replay, found: Difference) -> list[Feeder]:
    """The clause that refuses the action or, if the spec allows it, that comes nearest to it."""
    if found.field == "legal":
        disputed = filter(None, [disputed_action(found.expected, found.actual)])
        replay = replace(replay, actions=[*replay.actions[: found.step], *disputed])
    step = found.step + (found.field == "legal")
    recorder = _before(spec, replay, step)
    action = replay.actions[step - 1] if recorder and step else None
    if recorder is None or not action:
        return []
    try:
        is_legal = recorder.allows(tuple(action))
    except (Fault, GaveUp):
        return []
    guards = [line for line in recorder.lines if line.outer is None]
    if not guards:
        return []
    line = min(guards[::-1], key=_nearness) if is_legal else guards[-1]
    first, *rest = _feeders(spec, recorder, [line])
    tests = [it for it in line.tests if it[1] == is_legal]
    if is_legal:
        tests.sort(key=lambda it: -_FAR if it[2] is None else -it[2])
    clause = spell(tests[-1][0]) if tests and isinstance(line.value, bool) else first.text
    return [replace(first, text=clause), *rest]


def _nearness(line: Line) -> tuple[float, bool]:
    gaps = (gap for _, _, gap in line.tests if gap is not None)
    return min(gaps, default=_FAR), not isinstance(line.value, bool)


def _roots(spec: CheckedSpec, recorder: Recorder, found: Difference, at: str | None) -> list[Line]:
    played = recorder.lines[::-1]
    if recorder.running:
        return [recorder.running]
    blamed = [line for line in played if line.at == at][:1]
    name = str(next(iter(field_path(found.field)), ""))
    names, shown = {name}, []
    if name in spec.digest and name not in spec.variables:
        formula = spec.digest[name]
        facts = Analysis(spec).facts(formula)
        names = {*facts.state, *facts.run}
        if not isinstance(formula.expr, c.StateRef | c.RunRef):
            with contextlib.suppress(Fault):
                recorder.read(formula)
            shown = [line for line in recorder.lines if line.at == formula.at][-1:]
    elif name == "events" or name == "draws" or name in spec.streams:
        return blamed + [line for line in played if _makes(line, name)]
    goals = list(_goals(spec, played)) if names & {"over", "won", "winners"} else []
    writers = [line for each in sorted(names) for line in recorder.writers.get(each, ())[::-1]]
    return [*goals, *blamed, *shown, *writers, *([] if writers else _barriers(spec, played, names))]


def _makes(line: Line, what: str) -> bool:
    if what == "events":
        return isinstance(line.node, c.Emit)
    return any(
        isinstance(node, c.Draw) and what in ("draws", node.stream) for node, _ in line.reads
    )


def _goals(spec: CheckedSpec, played: Sequence[Line]) -> Iterator[Line]:
    """The goal that ended the run, or else all of them, the nearest first."""
    tried = {line.at: line for line in played if line.outer is None}
    for goal in spec.goals:
        if goal.when.at in tried and tried[goal.when.at].value:
            yield tried[goal.when.at]
            if goal.won.at in tried and not isinstance(goal.won.expr, c.Literal):
                yield tried[goal.won.at]
            return
    yield from sorted(
        (tried[it.when.at] for it in spec.goals if it.when.at in tried), key=_nearness
    )


def _barriers(spec: CheckedSpec, played: Sequence[Line], names: set[str]) -> Iterator[Line]:
    """The conditions that kept a step from writing to these fields."""
    analysis = Analysis(spec)
    rules = {it.when.at for it in spec.rules if it.when and analysis.changed_by(it.body) & names}
    for line in played:
        is_branch = isinstance(line.node, c.If | c.For | c.While)
        if line.at in rules or (is_branch and analysis.changed_by(line.node) & names):
            yield line


def _feeders(spec: CheckedSpec, recorder: Recorder, roots: Sequence[Line]) -> list[Feeder]:
    conditions = {f"{rule.at}/do": rule.when.at for rule in spec.rules if rule.when}
    last = {line.at: line for line in recorder.lines if line.value}
    found: dict[str, Line] = {}
    pending = deque(roots)
    while pending and len(found) < MAX_LINES:
        line = pending.popleft()
        if line.at in found or (line not in roots and _is_constant(line)):
            continue
        found[line.at] = line
        fired = last.get(conditions.get("/".join(line.at.split("/")[:4]), ""))
        pending += filter(None, [*line.sources, line.outer or fired])
    return [_feeder(spec, line) for line in found.values()]


def _is_constant(line: Line) -> bool:
    """Its value is shown where it is read."""
    return isinstance(line.node, c.Expr) and not line.reads


def _feeder(spec: CheckedSpec, line: Line) -> Feeder:
    values: dict[str, Any] = {}
    for what, value in line.reads:
        if len(values) < MAX_VALUES:
            name = what if isinstance(what, str) else spell(what)
            is_another = isinstance(what, c.Draw) and name in values
            values.setdefault(f"{name} #{len(values) + 1}" if is_another else name, value)
    place = place_of(spec, line.at)
    return Feeder(line.at, place, place.text, values)
