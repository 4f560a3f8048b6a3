"""Many edits in one spec, of which a param picks one. To compile each alone would take too long."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from .._analysis import Analysis, Owner, rewrite, rewrite_code, rewrite_parts
from .._analysis.sections import with_constants
from .._model import code as c, types as t
from .._model.frozen import Frozen
from .._model.sections import Param
from .._model.spec import CheckedSpec
from .blocks import acts
from .edit import Edit
from .nodes import constant, is_written, unused_name

_Choices = Sequence[tuple[int, Any]]
"""Edits' numbers, rising, each with what it puts in one place."""


class Switched:
    """`spec` plays as edit n under `params(n, value)`. It is for compiling, and has no JSON.

    It lacks the edits whose numbers are `left_out`.
    """

    def __init__(self, analysis: Analysis, edits: Sequence[Edit]) -> None:
        self._analysis, self._edits = analysis, edits
        spec = analysis.spec
        self._switch, self._value = (unused_name(spec, it) for it in ("editNumber", "editValue"))
        self._choices: dict[Owner | None, dict[int, list[tuple[int, Any]]]] = defaultdict(dict)
        self._cells: dict[str, list[tuple[int, Any]]] = {}
        self._calls: defaultdict[Owner, set[Owner]] = defaultdict(set)
        """What the edits so far make each routine use."""
        self.left_out = {number for number, edit in enumerate(edits) if not self._add(number, edit)}
        added = {it: Param(it, "", t.INT, -1, None, None) for it in (self._switch, self._value)}
        spec = rewrite_code(spec, self._switched, {it.section for it in self._choices if it})
        spec = spec.replace(params={**spec.params, **added}, tables=self._tables(spec))
        self.spec = with_constants(spec)

    def params(self, number: int, value: int | None) -> dict[str, int]:
        """`value` is what an edit that has `with_value` is given."""
        edit, params = self._edits[number], {self._switch: number, self._value: value or 0}
        if edit.kind == "param" and edit.subject:
            params[edit.subject] = edit.new.value if value is None else value
        return params

    def _add(self, number: int, edit: Edit) -> bool:
        if edit.parts:
            return all(self._add(number, it._replace(holding=None)) for it in edit.parts)
        new = edit.holding(c.ParamRef(t.INT, self._value)) if edit.holding else edit.new
        if edit.subject:
            for cell, value in ((edit.subject, new), *edit.others) if edit.owner else ():
                self._cells.setdefault(cell, []).append((number, value))
            return True
        if (site := edit.site) is None:
            return False
        swaps: list[tuple[Frozen, Any]] = [(site.node, new), *edit.others]
        if isinstance(site.node, c.Expr) and (
            is_written(site) or acts(self._analysis, (site.node, new))
        ):
            # What changes state may not stand in a conditional, so its whole line is switched.
            line = next((it for it in site.ancestors() if isinstance(it, c.Statement)), None)
            if line is None:
                return False
            swaps = [(line, rewrite(line, lambda it: new if it is site.node else None))]
        # A `let` inside a branch would not reach the lines after it.
        if any(isinstance(old, c.Let) and not _adds_to(old, other) for old, other in swaps):
            return False
        if edit.owner and edit.owner.role == "routine" and not self._may_use(edit.owner, new):
            return False
        for old, other in swaps:
            self._choices[edit.owner].setdefault(id(old), []).append((number, other))
        return True

    def _may_use(self, owner: Owner, code: Any) -> bool:
        """Two edits that are valid alone may together make routines call each other."""
        used = set(self._analysis.used_in(code)).difference(self._analysis.uses(owner))
        reached, pending = set(used), list(used - self._calls[owner])
        while pending:
            each = pending.pop()
            fresh = self._calls[each].union(self._analysis.uses(each)) - reached
            reached |= fresh
            pending += fresh
        if owner not in reached:
            self._calls[owner] |= used
        return owner not in reached

    def _switched(self, owner: Owner, root: Any) -> Any:
        choices = self._choices.get(owner)
        return rewrite(root, partial(self._switched_node, choices)) if choices else root

    def _switched_node(self, choices: dict[int, Any], node: Frozen) -> Any:
        if id(node) not in choices:
            return None
        usual = rewrite_parts(node, partial(self._switched_node, choices))
        if not isinstance(node, c.Let):
            return self._one_of(choices[id(node)], usual)
        sides = (
            [(n, it[side]) for n, it in choices[id(node)] if it[side] is not node]
            for side in (0, 1)
        )
        before, after = ([self._one_of(it, (), node)] if it else [] for it in sides)
        return (*before, usual, *after)

    def _tables(self, spec: CheckedSpec) -> dict[str, Any]:
        tables = dict(spec.tables)
        for subject, choices in self._cells.items():
            name, row, column = subject.split(".")
            table = tables[name]
            cells, index = list(table.columns[column].cells), table.rows.index(row)
            cells[index] = cells[index].replace(expr=self._one_of(choices, cells[index].expr))
            changed = table.columns[column].replace(cells=tuple(cells))
            tables[name] = table.replace(columns={**table.columns, column: changed})
        return tables

    def _one_of(self, choices: _Choices, usual: Any, like: Any = None) -> Any:
        """One test when the edit is another line's, as it nearly always is."""
        like = like or usual
        numbers = c.ListLiteral(t.ListType(t.INT), tuple(constant(it) for it, _ in choices))
        is_here = c.Comparison(t.BOOL, c.ParamRef(t.INT, self._switch), (("in", numbers),))
        return _either(is_here, self._halved(choices, like), usual, like)

    def _halved(self, choices: _Choices, like: Any) -> Any:
        if not (half := len(choices) // 2):
            return choices[0][1]
        link = "<", constant(choices[half][0])
        is_early = c.Comparison(t.BOOL, c.ParamRef(t.INT, self._switch), (link,))
        sides = (self._halved(it, like) for it in (choices[:half], choices[half:]))
        return _either(is_early, next(sides), next(sides), like)


def _adds_to(line: c.Let, new: Any) -> bool:
    """Whether the line stays, with one other put before or after it."""
    return isinstance(new, tuple) and len(new) == 2 and any(it is line for it in new)


def _either(condition: c.Expr, then: Any, otherwise: Any, like: c.Expr | c.Statement) -> Any:
    if isinstance(like, c.Expr):
        return c.Conditional(like.type, ((condition, then),), otherwise)
    first, second = (it if isinstance(it, tuple) else (it,) for it in (then, otherwise))
    if not first:
        first, second, condition = second, first, c.Not(t.BOOL, condition)
    return c.If(like.at, (c.Branch(like.at, condition, first),), second)
