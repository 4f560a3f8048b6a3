"""Puts meeting points between a step's draws, so that twenty dice are not 6^20 runs.

There is one before each pass of a loop that draws, one before each drawing statement of a block
that has several, and one after each item of a drawn list whose order is thrown away.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any, TypeVar, assert_never

from playspec.balance._exact.cards import is_flat
from playspec.balance._exact.intrinsics import Branching, intrinsic, rewrite_owners
from playspec.balance._exact.ordering import IGNORE_ORDER
from playspec.balance._exact.tree import Tree
from playspec.balance._exact.uses import Uses
from playspec.sim._shared import MAX_INT
from playspec.spec._shared import (
    CheckedSpec,
    Owner,
    code as c,
    places_written,
    rewrite,
    rewrite_parts,
    sections as s,
    types as t,
    walk,
)

_Item = TypeVar("_Item")
_Scope = Sequence[c.LocalRef]
"""The `let` locals that are declared at some point."""


def with_meetings(spec: CheckedSpec) -> CheckedSpec:
    uses = Uses(spec)
    return rewrite_owners(spec, uses.running, _Rewriter(uses).root)


class _Rewriter:
    def __init__(self, uses: Uses) -> None:
        self._sites = count()
        self._draws = Branching(uses.analysis).within
        self._changed_by = uses.analysis.changed_by
        self._facts = uses.analysis.facts
        self._state = [c.StateRef(it.type, name) for name, it in uses.spec.variables.items()]

    def _site(self) -> c.Literal:
        return c.Literal(t.INT, next(self._sites))

    def root(self, _: Owner, code: Any) -> Any:
        if isinstance(code, s.Rule):
            when = rewrite(code.when, self._expression)
            return code.replace(when=when, body=self._block(code.body, ()))
        if isinstance(code, tuple) and code and isinstance(code[0], c.Statement):
            return self._block(code, ())
        return rewrite(code, self._expression)

    def _block(self, block: c.Block, outer: _Scope) -> c.Block:
        drawing = {position for position, it in enumerate(block) if self._draws(it)}
        if not drawing:
            return block
        site = self._site() if len(drawing) > 2 else None
        changed = self._changed_by(block)
        last_use = {
            node.name: position
            for position, statement in enumerate(block)
            for node in walk(statement)
            if isinstance(node, c.LocalRef)
        }
        lines: list[c.Statement] = [_call(block[0], "begin", site)] if site else []
        own: list[c.LocalRef] = []
        for position, statement in enumerate(block):
            if site and position in drawing:
                held = [it for it in outer if it.name in changed]
                held += [it for it in own if last_use.get(it.name, -1) >= position]
                lines.append(_call(statement, "meet", site, *held))
            scope = [*outer, *own]
            lines += self._statement(statement, scope) if position in drawing else [statement]
            if isinstance(statement, c.Let):
                own.append(c.LocalRef(statement.type, statement.name))
        return tuple(lines)

    def _statement(self, statement: c.Statement, scope: _Scope) -> list[c.Statement]:
        match c.known(statement):
            case c.If(at, branches, otherwise):
                ways = [
                    rewrite(it.replace(body=()), self._expression).replace(
                        body=self._block(it.body, scope)
                    )
                    for it in branches
                ]
                return [c.If(at, tuple(ways), self._block(otherwise, scope))]
            case c.While() as loop if not ((facts := self._facts(loop)).events or facts.asks):
                return self._resumable(loop, scope)
            case c.For() | c.While() as loop:
                site, changed = self._site(), self._changed_by(loop)
                meeting = _call(loop, "meet", site, *(it for it in scope if it.name in changed))
                header = rewrite(loop.replace(body=()), self._expression)
                body = (meeting, *self._block(loop.body, scope))
                return [_call(loop, "begin", site), header.replace(body=body)]
            case c.Let() | c.Assign() | c.Perform() | c.Emit() | c.Ask() | c.Return() | c.Choose():
                return [rewrite(statement, self._expression)]
            case c.Break() | c.Continue() | c.HandOver():
                return [statement]
            case _ as other:
                assert_never(other)

    def _resumable(self, loop: c.While, scope: _Scope) -> list[c.Statement]:
        """A loop that a run can enter at a later pass, by setting all that it changes."""
        at, site, changed = loop.at, self._site(), self._changed_by(loop)
        own = [it for it in scope if it.name in changed]
        places = [*own, *(it for it in self._state if it.name in changed)]
        limit, skipped = (c.LocalRef(t.INT, f"_{it}{site.value}") for it in ("limit", "skipped"))
        setting = tuple(
            c.Assign(at, it, "=", intrinsic(it.type, "resumed", c.Literal(t.INT, position)))
            for position, it in enumerate(places)
        )
        resumes = c.Comparison(t.BOOL, skipped, ((">", c.Literal(t.INT, 0)),))
        meeting = intrinsic(t.BOOL, "meet_pass", site, c.Literal(t.INT, len(own)), *places)
        tested = (meeting, rewrite(loop.condition, self._expression))
        return [
            c.Let(at, limit.name, t.INT, loop.limit),
            c.Let(at, skipped.name, t.INT, intrinsic(t.INT, "resume", site)),
            c.If(at, (c.Branch(at, resumes, setting),), ()),
            loop.replace(
                condition=c.Conditional(t.BOOL, (tested,), c.Literal(t.BOOL, False)),
                limit=c.Arithmetic(t.INT, limit, (("-", skipped),)),
                body=self._block(loop.body, scope),
            ),
        ]

    def _expression(self, node: object) -> c.Expr | None:
        if not isinstance(node, c.BuiltinCall) or node.name not in IGNORE_ORDER:
            return None
        call = rewrite_parts(node, self._expression)
        items = call.args[0]
        if not isinstance(items, c.Comprehension):
            return call
        first, *clauses = items.clauses
        fits = is_flat(items.type) and self._draws(items.item) and not self._draws(items.clauses)
        if not fits or not isinstance(first, c.ForClause) or _changes_local(items):
            return call
        site, summed = self._site(), c.Literal(t.BOOL, call.name == "sum")
        source = intrinsic(first.source.type, "begin_items", site, first.source)
        item = intrinsic(items.item.type, "meet_item", site, summed, items.item)
        first = first.replace(source=source.replace(shares=(1,)))
        return call.replace(
            args=(items.replace(item=item, clauses=(first, *clauses)), *call.args[1:])
        )


def _changes_local(expr: c.Expr) -> bool:
    """Reading a local lazy deck does."""
    return any(isinstance(it, c.LocalRef) for node in walk(expr) for it in places_written(node))


def _call(beside: c.Statement, name: str, *args: c.Expr) -> c.Statement:
    return c.Perform(beside.at, intrinsic(t.INT, name, *args))


class MeetingPoints:
    """What the rewritten code calls. `site` tells the blocks, loops and lists apart."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def begin(self, site: int) -> None:
        self._tree.stretches.pop(site, None)

    def meet(self, site: int, *held: object) -> None:
        if self._tree.arrive(site):
            self._tree.meet(site, repr(held))

    def resume(self, site: int) -> int:
        return self._tree.resume(site)

    def resumed(self, position: int) -> Any:
        return self._tree.resumed(position)

    def meet_pass(self, site: int, own: int, *values: object) -> bool:
        """The first `own` values are locals, and the rest are state."""
        if self._tree.arrive(site):
            self._tree.meet(site, repr(values[:own]), values)
        return True

    def begin_items(self, site: int, source: _Item) -> _Item:
        self.begin(site)
        self._tree.arrive(site)
        return source

    def meet_item(self, site: int, summed: bool, item: int) -> int:
        """The next item of a list whose order will not matter, or of which only the sum will."""
        items = self._tree.stretches[site].items
        items.append(item)
        if self._tree.arrive(site):
            if not summed:
                self._tree.meet(site, tuple(sorted(items)))
            self._tree.meet(site, sum(items) if sum(map(abs, items)) <= MAX_INT else tuple(items))
        return item
