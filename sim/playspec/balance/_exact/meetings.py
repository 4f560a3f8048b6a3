"""Puts meeting points between a step's draws, so that twenty dice are not 6^20 runs.

There is one before each pass of a loop that draws, one before each drawing statement of a block
that has several, and one after each item of a drawn list whose order is thrown away.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

from playspec.balance._exact.cards import is_flat
from playspec.balance._exact.ordering import IGNORE_ORDER
from playspec.balance._exact.rewriting import descend, hook, rewritten
from playspec.balance._exact.uses import Uses
from playspec.sim._compiler.analysis import Analysis, routine_called
from playspec.spec._model import code as c
from playspec.spec._model import types as t
from playspec.spec._model.spec import CheckedSpec

_NEVER_BRANCH = ("in_any_order", "lazy_shuffle", "rising", "fire", "knows", "recall", "remember")


def with_meetings(spec: CheckedSpec) -> CheckedSpec:
    uses = Uses(spec)
    meetings = _Meetings(uses)
    return rewritten(spec, uses.code, lambda _, code: meetings.change(code, ()))


def _changed_locals(code: object) -> set[str]:
    places = [it.target for it in c.walk(code) if isinstance(it, c.Assign | c.ListMethod)]
    # Reading a place of a lazy deck changes the deck.
    places += [it.args[0] for it in c.walk(code) if isinstance(it, c.Draw) and it.args]
    return {root.name for it in places if isinstance(root := c.place_root(it), c.LocalRef)}


class _Meetings:
    def __init__(self, uses: Uses) -> None:
        self._sites = count()
        self._drawing: set[tuple[str, str]] = set()
        for routine in Analysis(uses.spec).order:
            if routine in uses.code and self._draws(uses.code[routine]):
                self._drawing.add(routine)

    def _draws(self, code: object) -> bool:
        return any(
            node.method not in _NEVER_BRANCH
            if isinstance(node, c.Draw)
            else routine_called(node) in self._drawing
            for node in c.walk(code)
        )

    def _site(self) -> c.Literal:
        return c.Literal(t.INT, next(self._sites))

    def change(self, node: Any, scope: Sequence[c.LocalRef]) -> Any:
        """`scope` has the `let` locals that are declared at this point."""
        if isinstance(node, tuple) and node and isinstance(node[0], c.Statement):
            return self._block(node, scope) if self._draws(node) else node
        changed = descend(node, lambda part: self.change(part, scope))
        return self._listed(changed) if isinstance(changed, c.BuiltinCall) else changed

    def _block(self, block: c.Block, outer: Sequence[c.LocalRef]) -> c.Block:
        drawing = {position for position, it in enumerate(block) if self._draws(it)}
        site = self._site() if len(drawing) > 2 else None
        changed = _changed_locals(block)
        last_use = {
            node.name: position
            for position, statement in enumerate(block)
            for node in c.walk(statement)
            if isinstance(node, c.LocalRef)
        }
        lines: list[c.Statement] = [_call(block[0], "begin", site)] if site else []
        own: list[c.LocalRef] = []
        for position, statement in enumerate(block):
            if site and position in drawing:
                held = [it for it in outer if it.name in changed]
                held += [it for it in own if last_use.get(it.name, -1) >= position]
                lines.append(_call(statement, "meet", site, *held))
            lines += self._statement(statement, [*outer, *own])
            if isinstance(statement, c.Let):
                own.append(c.LocalRef(statement.type, statement.name))
        return tuple(lines)

    def _statement(self, statement: c.Statement, scope: list[c.LocalRef]) -> list[c.Statement]:
        result = self.change(statement, scope)
        if not isinstance(statement, c.For | c.While) or not self._draws(statement):
            return [result]
        site, changed = self._site(), _changed_locals(statement)
        meeting = _call(statement, "meet", site, *(it for it in scope if it.name in changed))
        return [_call(statement, "begin", site), result.replace(body=(meeting, *result.body))]

    def _listed(self, call: c.BuiltinCall) -> c.Expr:
        items = call.args[0]
        if call.name not in IGNORE_ORDER or not isinstance(items, c.Comprehension):
            return call
        first, *clauses = items.clauses
        fits = is_flat(items.type) and self._draws(items.item) and not self._draws(items.clauses)
        if not fits or not isinstance(first, c.ForClause) or _reads_local_deck(items):
            return call
        site, summed = self._site(), c.Literal(t.BOOL, call.name == "sum")
        source = hook(first.source.type, "begin_items", site, first.source)
        item = hook(items.item.type, "meet_item", site, summed, items.item)
        items = items.replace(item=item, clauses=(first.replace(source=source), *clauses))
        return call.replace(args=(items, *call.args[1:]))


def _reads_local_deck(code: object) -> bool:
    reads = [it for it in c.walk(code) if isinstance(it, c.Draw) and it.method.startswith("lazy_")]
    return any(isinstance(it.args[0], c.LocalRef) for it in reads)


def _call(beside: c.Statement, method: str, *args: c.Expr) -> c.Statement:
    return c.Perform(beside.at, hook(t.INT, method, *args))
