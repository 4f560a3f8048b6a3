"""Has steps remember what a costly pure expression gave for the values that it reads.

Many draws and actions lead to one state, and each would search it again for a line or a move.
"""

from itertools import count
from typing import Any, NamedTuple, TypeVar, cast

from playspec.balance._exact.cards import is_flat, is_scalar
from playspec.balance._exact.intrinsics import intrinsic, rewrite_owners
from playspec.spec._shared import (
    SETUP,
    Analysis,
    CheckedSpec,
    Owner,
    children,
    code as c,
    owners_in,
    place_root,
    places_written,
    rewrite,
    rewrite_parts,
    routine_called,
    types as t,
    walk,
)

_COSTLY_LOOP_DEPTH = 2
_MAX_REMEMBERED_CHARS = 20_000_000
_CHARS_AN_ENTRY = 150
_RUN = {"over": t.BOOL, "won": t.BOOL, "steps": t.INT, "me": t.INT, "winners": t.ListType(t.INT)}
_Value = TypeVar("_Value")


class _Cost(NamedTuple):
    """Of some code and all that it calls. `loops` is how deeply they nest."""

    loops: int
    pure: bool


def with_recall(spec: CheckedSpec) -> CheckedSpec:
    analysis = Analysis(spec)
    change = _Rewriter(analysis).change
    in_steps = analysis.reached(it for it in owners_in(analysis.code, "step") if it != SETUP)
    return rewrite_owners(spec, in_steps, lambda _, code: rewrite(code, change))


class _Rewriter:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._variables = analysis.spec.variables
        self._sites = count()
        self._routines: dict[Owner, _Cost] = {}
        self._costs: dict[int, tuple[object, _Cost]] = {}
        for routine in analysis.routines:
            self._routines[routine] = self._cost(analysis.code[routine])

    def change(self, node: Any) -> Any:
        if isinstance(node, c.Perform):
            return node.replace(call=rewrite_parts(node.call, self.change))
        if not isinstance(node, c.Expr):
            return None
        cost = self._cost(node)
        if cost.loops < _COSTLY_LOOP_DEPTH:
            return node
        return self._recalled(node) if cost.pure and _can_be_kept(node) else None

    def _recalled(self, node: c.Expr) -> c.Expr | None:
        facts = self._analysis.facts(node)
        # What reads no state may be part of a constant, which is computed only once.
        if not facts.state and not facts.run:
            return None
        if "questions" in facts.run and self._analysis.spec.has_questions:
            return None
        site = c.Literal(t.INT, next(self._sites))
        inputs = (
            *(c.StateRef(self._variables[name].type, name) for name in sorted(facts.state)),
            *(c.RunRef(type_, name) for name, type_ in _RUN.items() if name in facts.run),
            *free_locals(node),
        )
        known = intrinsic(t.BOOL, "knows", site, *inputs), intrinsic(node.type, "recall", site)
        return c.Conditional(node.type, (known,), intrinsic(node.type, "remember", site, node))

    def _cost(self, code: object) -> _Cost:
        if id(code) not in self._costs:
            parts = [self._cost(it) for it in children(code)]
            if routine := routine_called(code):
                parts.append(self._routines[routine])
            loops = max((it.loops for it in parts), default=0) + _own_loops(code)
            pure = all(it.pure for it in parts) and not _has_effect(code)
            self._costs[id(code)] = code, _Cost(loops, pure)
        return self._costs[id(code)][1]


def _own_loops(node: object) -> int:
    if isinstance(node, c.Comprehension):
        return sum(isinstance(it, c.ForClause) for it in node.clauses)
    return int(isinstance(node, c.For | c.While))


def _has_effect(node: object) -> bool:
    if isinstance(node, c.Draw | c.Intrinsic | c.Emit | c.Ask | c.Legal):
        return True
    return any(isinstance(place_root(it), c.StateRef) for it in places_written(node))


def _can_be_kept(node: c.Expr) -> bool:
    """A place has to stay one, and `pop` changes its local."""
    if isinstance(node, c.ItemOf | c.FieldOf | c.EntryOf | c.ListMethod):
        return False
    return is_scalar(node.type) or (is_flat(node.type) and not isinstance(node, c.BuiltinCall))


def free_locals(code: object) -> list[c.LocalRef]:
    """Those that the code names and does not declare."""
    declared: set[str | None] = set()
    named: dict[str, c.LocalRef] = {}
    for node in walk(code):
        if isinstance(node, c.ForClause | c.For):
            declared |= {node.name, node.index}
        elif isinstance(node, c.Let):
            declared.add(node.name)
        elif isinstance(node, c.LocalRef):
            named[node.name] = node
    return [named[name] for name in sorted(named) if name not in declared]


class Memory:
    """What the rewritten code calls. A list always comes back as a copy, for the step to keep."""

    def __init__(self) -> None:
        self._asked: dict[int, str] = {}
        self._values: dict[str, Any] = {}
        self._room = _MAX_REMEMBERED_CHARS

    def knows(self, site: int, *inputs: object) -> bool:
        key = self._asked[site] = f"{site}{inputs}"
        return key in self._values

    def recall(self, site: int) -> Any:
        value = self._values[self._asked[site]]
        return list(value) if type(value) is tuple else value

    def remember(self, site: int, value: _Value) -> _Value:
        key = self._asked[site]
        kept = tuple(value) if isinstance(value, list) else value
        self._room -= _CHARS_AN_ENTRY + len(key) + len(repr(kept))
        if self._room < 0:
            self._values.clear()
            self._room = _MAX_REMEMBERED_CHARS
        self._values[key] = kept
        return cast(_Value, self.recall(site))
