"""From a differing field to the line of the spec that last wrote it."""

import contextlib
from dataclasses import replace
from itertools import islice
from typing import Any

from playspec.conformance._difference import Path, differing_fields, field_path
from playspec.conformance._findings import Difference, Place, Replay
from playspec.conformance._ports.reference import Reference, begin
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import Action, BadDraw, Observer
from playspec.spec._shared import Analysis, CheckedSpec, code, sites

_MAX_FIELDS_WEIGHED = 200

Write = tuple[int, str]
"""When (counted in reports of the observer), and by which line."""


def place_of(spec: CheckedSpec, at: str) -> Place:
    location = spec.locate(at)
    return Place(location.file, location.line, location.text.strip())


def blame(
    spec: CheckedSpec, replay: Replay, difference: Difference
) -> tuple[Difference, str | None]:
    """The line that last wrote the field.

    Of several fields that differ, the one written first is named: the others may follow from it.
    """
    history = _History(spec, replay, difference.step)
    if not isinstance(difference.expected_state, dict):
        return difference, _blame_outcome(spec, replay, difference, history)

    def rank(found: tuple[str, Any, Any]) -> tuple[bool, bool, int]:
        is_state, write = history.last_write(field_path(found[0]))
        when = write[0] if write else 0
        return when < history.step_began, not is_state, when

    fields = differing_fields(difference.expected_state, difference.actual_state)
    first = min(islice(fields, _MAX_FIELDS_WEIGHED), key=rank, default=None)
    if first is None:
        return difference, None
    name, expected, actual = first
    _, write = history.last_write(field_path(name))
    named = replace(difference, field=name, expected=expected, actual=actual)
    return named, write[1] if write else _declaration(spec, field_path(name))


def _blame_outcome(
    spec: CheckedSpec, replay: Replay, difference: Difference, history: "_History"
) -> str | None:
    """For a difference that is not in a value: a fault, a refusal, the events."""
    kind, _, name = difference.field.partition(".")
    if kind == "perceived":
        return f"/perceived/{name}"
    if kind == "events":
        theirs = difference.actual
        odd = [at for i, (at, event) in enumerate(history.events) if theirs[i : i + 1] != [event]]
        if odd:
            return odd[0]
    if kind == "draws" and difference.actual is None:
        return history.bad_draw_at
    if kind == "draws":
        theirs = difference.actual
        odd = [at for i, (at, draw) in enumerate(history.draws) if theirs[i : i + 1] != [draw]]
        if odd:
            return odd[0]
    if kind == "legal":
        return _blame_legal(spec, difference, history)
    if kind == "refused" and history.refused_at:
        return history.refused_at
    if kind == "fault":
        sides = (difference.expected, difference.actual)
        places = [history.fault_at, *(side.get("at") for side in sides if isinstance(side, dict))]
        if at := next(filter(None, places), None):
            return str(at)
    if kind in ("digest", "action", "save"):
        return None
    if not 0 < difference.step <= len(replay.actions):
        return "/setup" if difference.step == 0 and spec.setup else None
    verb = spec.verbs.get(replay.actions[difference.step - 1][0])
    if verb is None:
        return None
    return verb.when.at if kind == "refused" and verb.when else verb.at


def _blame_legal(spec: CheckedSpec, difference: Difference, history: "_History") -> str | None:
    """The guard that refuses an action which the host allows, else the verb that they part on."""
    ours, theirs = difference.expected, difference.actual
    for action in (it for it in (*theirs, *ours) if (it in ours) != (it in theirs)):
        verb = spec.verbs.get(str(action[0])) if isinstance(action, list) and action else None
        if verb:
            return history.refusing_line(tuple(action)) or (verb.when.at if verb.when else verb.at)
    return None


def _declaration(spec: CheckedSpec, path: Path) -> str | None:
    name = str(path[0]) if path else ""
    if name in spec.variables:
        return spec.variables[name].at
    # The default digest is written nowhere, so it has no line to show.
    is_written = name in spec.digest and "digest" in spec.flattened
    return spec.digest[name].at if is_written else None


class _History(Observer):
    """The last write to each place, as the reference plays a replay up to a step."""

    def __init__(self, spec: CheckedSpec, replay: Replay, last_step: int) -> None:
        self.step_began = 0
        self.events: list[tuple[str, list[Any]]] = []
        self.draws: list[tuple[str, list[Any]]] = []
        self.fault_at: str | None = None
        self.bad_draw_at: str | None = None
        self.refused_at: str | None = None
        self._spec = spec
        self._analysis = Analysis(spec)
        self._clock = 0
        self._writes: dict[Path, Write] = {}
        self._lines: dict[str, int] = {}
        self._drawing = {
            it.at for it in sites(self._analysis.code) if isinstance(it.node, code.Draw)
        }
        self._drawing_line = ""
        reference = Reference(spec, self)
        self._dealer = reference.dealer
        self._machine = machine = reference.machine(replay.params)
        self._dealer.begin(replay.draws)
        with contextlib.suppress(GaveUp):
            try:
                begin(machine, replay)
                for action in map(tuple, replay.actions[:last_step]):
                    if not machine.allows(action):
                        self.refused_at = self.refusing_line(action)
                        break
                    machine.act(action)
            except Fault as fault:
                self.fault_at = fault.at
            except BadDraw:
                self.bad_draw_at = self._drawing_line
        self._note_draws()

    def refusing_line(self, action: Action) -> str | None:
        """The guard that refuses the action where the run now stands, if one does."""
        verb = self._spec.verbs.get(action[0])
        before = self._clock
        with contextlib.suppress(Fault, GaveUp):
            if verb and not self._machine.allows(action):
                guards = [(when, at) for at, when in self._lines.items() if when > before]
                own = [guard for guard in guards if guard[1].startswith(f"{verb.at}/")]
                return max(own)[1] if own else None
        return None

    def _note_draws(self) -> None:
        self.draws += [(self._drawing_line, draw) for draw in self._dealer.take_asked()]

    def step(self, number: int, action: Action | None) -> None:
        self.step_began = self._clock + 1
        self._note_draws()
        self.events, self.draws = [], []

    def line(self, at: str) -> None:
        self._clock += 1
        self._lines[at] = self._clock
        if at in self._drawing:
            self._note_draws()
            self._drawing_line = at

    def event(self, at: str, event: list[Any]) -> None:
        self.events.append((at, list(event)))

    def write(self, at: str, path: Path, value: int | bool | str | None) -> None:
        self._clock += 1
        self._writes[path] = self._clock, at

    def last_write(self, path: Path) -> tuple[bool, Write | None]:
        """Also says whether the field is state itself, and not computed from it."""
        name = path[0] if path else ""
        if name in self._spec.streams:
            return False, self._last_draw(str(name))
        formula = self._spec.digest.get(str(name))
        if formula is None or name in self._spec.variables:
            return True, self._last_write_to([path])
        if isinstance(formula.expr, code.StateRef | code.RunRef):
            return True, self._last_write_to([(formula.expr.name, *path[1:])])
        facts = self._analysis.facts(formula)
        return False, self._last_write_to([(each,) for each in facts.state | facts.run])

    def _last_write_to(self, paths: list[Path]) -> Write | None:
        writes = (
            write
            for written, write in self._writes.items()
            if any(written[: len(path)] == path[: len(written)] for path in paths)
        )
        return max(writes, default=None)

    def _last_draw(self, stream: str) -> Write | None:
        drawing = {
            site.at
            for site in sites(self._analysis.code)
            if isinstance(site.node, code.Draw) and site.node.stream == stream
        }
        return max(((when, at) for at, when in self._lines.items() if at in drawing), default=None)
