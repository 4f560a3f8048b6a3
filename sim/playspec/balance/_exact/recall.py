"""Has steps remember what a costly pure expression gave for the values that it reads.

Many draws and actions lead to one state, and each would search it again for a line or a move.
"""

from itertools import count
from typing import Any, NamedTuple

from playspec.balance._exact.cards import is_flat
from playspec.balance._exact.rewriting import descend, hook, rewritten
from playspec.balance._exact.uses import Owner, Uses, routine_code
from playspec.sim._compiler.analysis import Analysis, routine_called
from playspec.sim._compiler.values import is_mutable
from playspec.spec._model import code as c
from playspec.spec._model import types as t
from playspec.spec._model.frozen import Frozen
from playspec.spec._model.spec import CheckedSpec

_COSTLY_LOOP_DEPTH = 2
_STEP_SECTIONS = ("/verbs", "/rules", "/goals", "/resources", "/invariants")
_Read = c.StateRef | c.RunRef


class _Facts(NamedTuple):
    """Of some code and all that it calls. `loops` is how deeply they nest."""

    reads: frozenset[_Read] = frozenset()
    loops: int = 0
    pure: bool = True


def with_recall(spec: CheckedSpec) -> CheckedSpec:
    uses = Uses(spec)
    recall = _Recall(spec)
    in_steps = uses.reached(it for it in uses.roots if it[0] in _STEP_SECTIONS)
    return rewritten(spec, in_steps, lambda _, code: recall.change(code))


class _Recall:
    def __init__(self, spec: CheckedSpec) -> None:
        self._sites = count()
        self._routines: dict[Owner, _Facts] = {}
        self._known: dict[int, tuple[object, _Facts]] = {}
        for routine in Analysis(spec).order:
            self._routines[routine] = self._facts(routine_code(spec, routine))

    def change(self, node: Any) -> Any:
        if isinstance(node, c.Perform):
            return node.replace(call=descend(node.call, self.change))
        if isinstance(node, c.Expr):
            facts = self._facts(node)
            if facts.loops < _COSTLY_LOOP_DEPTH:
                return node
            # What reads no state may be part of a constant, which is computed without streams.
            if facts.pure and facts.reads and _can_be_kept(node):
                return self._recalled(node, facts.reads)
        return descend(node, self.change)

    def _recalled(self, node: c.Expr, reads: frozenset[_Read]) -> c.Expr:
        site = c.Literal(t.INT, next(self._sites))
        inputs = sorted({*reads, *_free_locals(node)}, key=lambda it: it.name)
        known = hook(t.BOOL, "knows", site, *inputs), hook(node.type, "recall", site)
        return c.Conditional(node.type, (known,), hook(node.type, "remember", site, node))

    def _facts(self, node: object) -> _Facts:
        if not isinstance(node, tuple | Frozen) or isinstance(node, t.Type):
            return _Facts()
        if id(node) not in self._known:
            self._known[id(node)] = node, self._gathered(node)
        return self._known[id(node)][1]

    def _gathered(self, node: tuple[object, ...] | Frozen) -> _Facts:
        if isinstance(node, _Read):
            return _Facts(frozenset([node]))
        parts = [
            self._facts(it) for it in (node if isinstance(node, tuple) else node.field_values())
        ]
        if routine := routine_called(node):
            parts.append(self._routines[routine])
        return _Facts(
            frozenset().union(*(it.reads for it in parts)),
            max((it.loops for it in parts), default=0) + _own_loops(node),
            all(it.pure for it in parts) and not _has_effect(node),
        )


def _own_loops(node: object) -> int:
    if isinstance(node, c.Comprehension):
        return sum(isinstance(it, c.ForClause) for it in node.clauses)
    return int(isinstance(node, c.For | c.While))


def _has_effect(node: object) -> bool:
    if isinstance(node, c.Assign | c.ListMethod):
        return not isinstance(c.place_root(node.target), c.LocalRef)
    return isinstance(node, c.Draw | c.Emit | c.Legal)


def _can_be_kept(node: c.Expr) -> bool:
    """A place has to stay one, and `pop` changes its local."""
    if isinstance(node, c.ItemOf | c.FieldOf | c.EntryOf | c.ListMethod):
        return False
    return not is_mutable(node.type) or (is_flat(node.type) and not isinstance(node, c.BuiltinCall))


def _free_locals(node: c.Expr) -> set[c.LocalRef]:
    nodes = list(c.walk(node))
    bound = {name for it in nodes if isinstance(it, c.ForClause) for name in (it.name, it.index)}
    return {it for it in nodes if isinstance(it, c.LocalRef) and it.name not in bound}
