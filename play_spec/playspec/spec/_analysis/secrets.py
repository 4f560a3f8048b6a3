"""Warns of hidden state that an event shows to all, or that `redeal` leaves as it is."""

from collections.abc import Iterator
from typing import TypeAlias

from .._errors import Problem
from .._model import code as c
from .._model.spec import CheckedSpec
from .sections import Owner, owners_in
from .tree import children
from .uses import Analysis, routine_called

_Local: TypeAlias = tuple[Owner, str]
_Source: TypeAlias = _Local | str
"""A local, or the words for a secret."""

_ADDING = ("push", "insert", "extend")


def unkept_secrets(spec: CheckedSpec) -> Iterator[Problem]:
    if (spec.players or spec.search) and any(it.hidden for it in spec.state.values()):
        analysis = Analysis(spec)
        if spec.players:
            yield from _Flow(analysis).leaks()
        yield from _never_redealt(analysis)


def _never_redealt(analysis: Analysis) -> Iterator[Problem]:
    spec = analysis.spec
    if spec.search is None or spec.search.redeal is None:
        return
    played = owners_in(analysis.code, "step", "guard")
    played = [it for it in played if it.section not in ("setup", "invariants")]
    read = {name for owner in played for name in analysis.facts(owner).reads}
    for name in sorted(read - analysis.facts(spec.search.redeal).writes):
        if spec.variables[name].hidden:
            message = f"'redeal' never writes the hidden field '{name}', so search sees it as it is"
            yield spec.problem("/search/redeal", message, "deal it afresh from what 'me' knows")


class _Flow:
    """Follows values through locals, arguments, events and questions, in any order of lines.

    A local that is also stored whole in state that all see is no secret: a played card, say.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._spec = analysis.spec
        self._into: dict[_Source, list[_Local]] = {}
        self._revealed: set[_Local] = set()
        self._emits: list[tuple[c.Emit, list[_Source]]] = []
        for owner in owners_in(analysis.code, "routine", "step"):
            for node in c.walk(analysis.code[owner]):
                self._note(owner, node)
        for name, verb in self._spec.verbs.items():
            for arg in verb.args:
                # A position in a hand says next to nothing.
                if (
                    not isinstance(arg.source.expr, c.BuiltinCall)
                    or arg.source.expr.name != "range"
                ):
                    self._link(
                        Owner("verbs", name), arg.source.expr, Owner("verbs", name), arg.name
                    )

    def leaks(self) -> Iterator[Problem]:
        secret: dict[_Source, str] = {it: it for it in self._into if isinstance(it, str)}
        pending = list(secret)
        while pending:
            source = pending.pop()
            for local in self._into.get(source, ()):
                if local not in secret and local not in self._revealed:
                    secret[local] = secret[source]
                    pending.append(local)
        hint = 'give the event a "seen", such as "me == by"; or true, if all are meant to know'
        for emit, sources in self._emits:
            causes = (it if isinstance(it, str) else secret.get(it) for it in sources)
            if cause := next(filter(None, causes), None):
                message = (
                    f"every seat sees '{emit.event}', and hidden state reaches it from {cause}"
                )
                yield self._spec.problem(emit.at, message, hint)

    def _note(self, owner: Owner, node: object) -> None:
        spec = self._spec
        match node:
            case c.Let():
                self._link(owner, node.value, owner, node.name)
            case c.For():
                self._link(owner, node.source, owner, node.name)
            case c.Assign():
                self._store(owner, node.value, node.target)
            case c.ListMethod() if node.method in _ADDING:
                self._store(owner, node.args[-1], node.target)
            case c.FunctionCall():
                names = [it.name for it in spec.functions[node.name].args]
                self._pass(owner, node.args, [Owner("functions", node.name)], names)
            case c.ColumnCall():
                names = [it.name for it in spec.tables[node.table].functions[node.column].args]
                column = Owner("columns", f"{node.table}.{node.column}")
                self._pass(owner, node.args, [column], names)
            case c.Ask():
                names = [it.name for it in spec.questions[node.question].given]
                blocks = [Owner(it, node.question) for it in ("verbs", "otherwise")]
                self._pass(owner, node.args, blocks, names)
            case c.Emit():
                event = spec.feedback[node.event]
                rules = [Owner("rules", it.id) for it in spec.rules if it.on == node.event]
                self._pass(owner, node.args, rules, [it.name for it in event.args])
                if event.seen is None:
                    self._emits.append((node, list(self._sources(owner, node.args))))

    def _store(self, owner: Owner, value: c.Expr, place: c.Expr) -> None:
        match c.place_root(place):
            case c.LocalRef(name=name):
                self._link(owner, value, owner, name)
            case c.StateRef(name=name) if not self._spec.variables[name].hidden:
                if isinstance(value, c.LocalRef):
                    self._revealed.add((owner, value.name))

    def _pass(
        self, owner: Owner, args: tuple[c.Expr, ...], takers: list[Owner], names: list[str]
    ) -> None:
        for taker in takers:
            for arg, name in zip(args, names, strict=True):
                self._link(owner, arg, taker, name)

    def _link(self, owner: Owner, value: c.Expr, taker: Owner, name: str) -> None:
        for source in self._sources(owner, value):
            self._into.setdefault(source, []).append((taker, name))

    def _sources(self, owner: Owner, code: object) -> Iterator[_Source]:
        pending = children((code,))
        while pending:
            node = pending.pop()
            if isinstance(node, c.LocalRef):
                yield owner, node.name
            elif isinstance(node, c.StateRef) and self._spec.variables[node.name].hidden:
                yield f"'{node.name}'"
            elif routine := routine_called(node):
                if isinstance(node, c.FunctionCall) and self._spec.functions[node.name].public:
                    continue
                effects = self._analysis.effects(routine)
                if effects.reads_hidden or effects.reads_own:
                    yield f"'{routine.name}'"
            pending += children(node)
